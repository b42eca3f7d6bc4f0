"""A published BERT or RoBERTa encoder, run in NumPy.

It reads a few short texts of any length at a time. NumPy needs neither padding nor compilation
for that, so a bot starts as quickly with it as without.
"""

import contextlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import safetensors.numpy
from tokenizers import Encoding, Tokenizer

from jtod.errors import UserError
from jtod.utils import files, hub

_FIRST_POSITION = {"bert": 0, "roberta": 2}


def _gelu(x: np.ndarray) -> np.ndarray:
    """By tanh, which is within 0.001 of the exact form and several times as fast."""
    return x * (0.5 + 0.5 * np.tanh(x * (0.7978846 + 0.03567741 * x * x)))


def _file(model: str, name: str) -> Path:
    """A cached one is taken without asking the hub, which would be slow with no network."""
    from huggingface_hub import errors, try_to_load_from_cache  # slow to import

    with contextlib.suppress(errors.HFValidationError):  # of a folder
        if not Path(model).is_dir() and isinstance(
            cached := try_to_load_from_cache(model, name), str
        ):
            return Path(cached)
    return hub.find_file(model, name)


class Bert:
    """It may be called from many threads."""

    def __init__(self, model: str, max_tokens: int) -> None:
        described = _file(model, "config.json")
        config = files.read_json(described)
        kind = config.get("model_type")
        if kind not in _FIRST_POSITION or config.get("hidden_act") != "gelu":
            raise UserError(f"{model} is not a BERT or a RoBERTa")
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._epsilon, self._first = config["layer_norm_eps"], _FIRST_POSITION[kind]
        pieces, tensors = _file(model, "tokenizer.json"), _file(model, "model.safetensors")
        self.files = described, pieces, tensors
        self.tokenizer = Tokenizer.from_file(str(pieces))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(max_tokens)
        self.tokenizer.encode_special_tokens = True  # so that a text cannot spell one
        saved = safetensors.numpy.load_file(tensors)
        self.weights = {
            name.removeprefix(f"{kind}."): tensor.astype(np.float32, copy=False)
            for name, tensor in saved.items()
        }

    def states(self, texts: Sequence[Encoding]) -> list[np.ndarray]:
        """The last layer's [tokens, width] for each text."""
        ends = np.cumsum([len(text) for text in texts])[:-1]
        x = self._norm("embeddings.LayerNorm", np.concatenate(list(map(self._embed, texts))))
        for layer in (f"encoder.layer.{number}" for number in range(self._layers)):
            parts = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
            by_text = (np.split(self.linear(part, x), ends) for part in parts)
            mixed = np.concatenate(list(map(self._attend, *by_text)))
            x += self.linear(f"{layer}.attention.output.dense", mixed)
            x = self._norm(f"{layer}.attention.output.LayerNorm", x)
            wide = _gelu(self.linear(f"{layer}.intermediate.dense", x))
            x += self.linear(f"{layer}.output.dense", wide)
            x = self._norm(f"{layer}.output.LayerNorm", x)
        return np.split(x, ends)

    def linear(self, name: str, x: np.ndarray) -> np.ndarray:
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _embed(self, text: Encoding) -> np.ndarray:
        words, places, types = (
            self.weights[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )
        own_types = np.minimum(text.type_ids, len(types) - 1)  # RoBERTa has only one
        return words[text.ids] + places[self._first :][: len(text)] + types[own_types]

    def _norm(self, name: str, x: np.ndarray) -> np.ndarray:
        x = x - x.mean(-1, keepdims=True)
        x /= np.sqrt((x * x).mean(-1, keepdims=True) + self._epsilon)
        return x * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def _attend(self, *projections: np.ndarray) -> np.ndarray:
        """Query, key and value are [tokens, width]."""
        query, key, value = (p.reshape(len(p), self._heads, -1).swapaxes(0, 1) for p in projections)
        logits = query @ key.swapaxes(1, 2) * query.shape[-1] ** -0.5  # [heads, tokens, tokens]
        shares = np.exp(logits - logits.max(-1, keepdims=True))
        mixed = shares @ value / shares.sum(-1, keepdims=True)
        return mixed.swapaxes(0, 1).reshape(projections[0].shape)
