"""Running a causal Hugging Face model on many rows that all begin with the same tokens.

Its own cache would hold a copy of those tokens' keys in each row, and copy them all at each step.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import torch
import transformers
from torch import Tensor

IMPLEMENTATION = "jtod_shared_prefix"

Layers = dict[int, tuple[Tensor, Tensor]]  # keys and values, as [key heads, rows, tokens, width]


@dataclass
class Rows:
    """The tokens that a model has read in each row, after those of a `prefix` of one row."""

    model: Any
    prefix: "Rows | None"
    positions: Tensor  # [rows, tokens], with -1 for padding
    layers: Layers = field(default_factory=dict)

    @classmethod
    def empty(cls, model: Any, rows: int, prefix: "Rows | None" = None) -> "Rows":
        return cls(model, prefix, torch.zeros(rows, 0, dtype=torch.long, device=model.device))

    def take(self, rows: Tensor) -> "Rows":
        layers = {n: (keys[:, rows], values[:, rows]) for n, (keys, values) in self.layers.items()}
        return replace(self, positions=self.positions[rows], layers=layers)

    def read(self, tokens: Sequence[Sequence[int]]) -> Tensor:
        """Adds each row's tokens, and gives the logits after its last, as [rows, vocabulary].

        The model gets them all in one row, so that its layers compute no padding.
        """
        device = self.model.device
        lengths = torch.tensor(list(map(len, tokens)), device=device)
        steps = torch.arange(int(lengths.max()), device=device)
        start = (self.positions >= 0).sum(1) + (
            self.prefix.positions.shape[1] if self.prefix else 0
        )
        positions = torch.where(steps < lengths[:, None], start[:, None] + steps, -1)
        self.positions = torch.cat([self.positions, positions], 1)
        logits = self.model(
            input_ids=torch.tensor([[token for row in tokens for token in row]], device=device),
            position_ids=positions[positions >= 0][None],
            use_cache=False,
            logits_to_keep=lengths.cumsum(0) - 1,
            step=_Step(self, positions),
        ).logits
        return logits[0].float()


class _Step:
    """What the layers share while they read the tokens at `positions`, as [rows, tokens]."""

    def __init__(self, rows: Rows, positions: Tensor) -> None:
        self._rows, self._is_token = rows, positions >= 0
        keys = rows.positions
        if rows.prefix:
            keys = torch.cat([rows.prefix.positions.expand(len(keys), -1), keys], 1)
        self._distances = torch.where(keys[:, None] < 0, -1, positions[..., None] - keys[:, None])
        self._biases: dict[int | None, Tensor] = {}

    def attend(
        self, layer: int, query: Tensor, own: Sequence[Tensor], window: int | None
    ) -> Tensor:
        """Each argument is [heads, all tokens, width], and the result has its first two swapped."""
        keys, values = map(self._by_row, own)
        if earlier := self._rows.layers.get(layer):
            keys, values = torch.cat([earlier[0], keys], 2), torch.cat([earlier[1], values], 2)
        self._rows.layers[layer] = keys, values
        heads, rows, width = len(keys), len(self._is_token), query.shape[-1]
        # With the query heads that share a key head: [key heads, rows, tokens * group, width]
        query = self._by_row(query.unflatten(0, (heads, -1)).transpose(1, 2)).flatten(2, 3)
        scores = query @ keys.mT
        if prefix := self._rows.prefix:
            shared_keys, shared_values = (each[:, 0] for each in prefix.layers[layer])
            shared = query.flatten(1, 2) @ shared_keys.mT
            scores = torch.cat([shared.unflatten(1, (rows, -1)), scores], -1)
        scores.unflatten(2, (self._is_token.shape[1], -1)).add_(self._bias(window, scores.dtype))
        weights, split = scores.softmax(-1), scores.shape[-1] - keys.shape[2]
        mixed = weights[..., split:] @ values
        if prefix:
            mixed += (weights[..., :split].flatten(1, 2) @ shared_values).view_as(mixed)
        tokens = mixed.unflatten(2, (self._is_token.shape[1], -1))[:, self._is_token]
        return tokens.transpose(0, 1).reshape(tokens.shape[1], -1, width)

    def _by_row(self, flat: Tensor) -> Tensor:
        """[heads, all tokens, ...] as [heads, rows, tokens, ...]."""
        padded = flat.new_zeros(len(flat), *self._is_token.shape, *flat.shape[2:])
        padded[:, self._is_token] = flat
        return padded

    def _bias(self, window: int | None, dtype: torch.dtype) -> Tensor:
        if window not in self._biases:
            is_seen = (self._distances >= 0) & (self._distances < (window or torch.inf))
            bias = torch.where(is_seen, 0, torch.finfo(dtype).min / 2)
            self._biases[window] = bias.to(dtype)[:, :, None]
        return self._biases[window]


def _attention(
    module: Any, query: Tensor, key: Tensor, value: Tensor, _: object, **given: Any
) -> tuple[Tensor, None]:
    scaled = query[0] * (given.get("scaling") or query.shape[-1] ** -0.5)
    own, window = (key[0], value[0]), given.get("sliding_window")
    return given["step"].attend(module.layer_idx, scaled, own, window)[None], None


transformers.AttentionInterface.register(IMPLEMENTATION, _attention)
