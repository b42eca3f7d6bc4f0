"""The pure, jitted stages of decoding. Shapes: B dialogues, S input tokens, T output tokens."""

import functools
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from jtod.model.layers import mask_bias
from jtod.model.stacks import Encoded, KeysAndValues, Memory
from jtod.model.t5 import T5, Blueprint, Weights

_NARROWING = 4  # when one row in so many is still being written, the others are left out
_FEWEST_ROWS = 2


class _Rows(NamedTuple):
    last: Array  # [B]
    tokens: Array  # [B, T]; past the position, what remains of the prefix
    active: Array  # [B]
    cache: list[KeysAndValues]


class Stages:
    """`emittable` [vocabulary] says which ids may be written, and `stop` ends a sequence."""

    def __init__(self, blueprint: Blueprint, emittable: np.ndarray, stop: int) -> None:
        self._blueprint = blueprint
        self._emittable = emittable
        self._stop = stop

    @functools.partial(jax.jit, static_argnums=0)
    def encode(self, weights: Weights, ids: Array) -> Encoded:
        """`ids` [B, S] are padded with 0. A row of nothing else stands for no dialogue."""
        return self._blueprint.bind(weights).encode(ids, (ids > 0).astype(jnp.int32))

    @functools.partial(jax.jit, static_argnums=0)
    def tag(self, weights: Weights, encoded: Encoded) -> Array:
        """The span tag [B, S] of each input token."""
        return self._blueprint.bind(weights).span_logits(encoded).argmax(-1)

    @functools.partial(jax.jit, static_argnums=(0, 1))
    def write(self, decoder: str, weights: Weights, encoded: Encoded, prefix: Array) -> Array:
        """Continues each row of `prefix` [B, T] greedily, up to its stop token. 0 pads both."""
        model = self._blueprint.bind(weights)
        memory, cache = model.decoders[decoder].start(encoded, prefix.shape[1])
        rows = _Rows(jnp.zeros(len(prefix), jnp.int32), prefix, encoded.segments[:, 0] > 0, cache)
        write_on = functools.partial(self._write_on, model, decoder)
        few = len(prefix) // _NARROWING
        if few < _FEWEST_ROWS:
            return write_on(memory, jnp.int32(0), rows, until=0)[1].tokens
        # The longest outputs are far longer than most, and go on in a batch of their own.
        position, rows = write_on(memory, jnp.int32(0), rows, until=few)
        longest = jnp.argsort(~rows.active)[:few]
        rest = jax.tree.map(lambda part: part[longest], rows)
        _, rest = write_on(memory.of_rows(longest), position, rest, until=0)
        return rows.tokens.at[longest].set(rest.tokens)

    def _write_on(
        self, model: T5, decoder: str, memory: Memory, position: Array, rows: _Rows, until: int
    ) -> tuple[Array, _Rows]:
        """Writes from `position` until no more than `until` rows are active."""
        allowed = mask_bias(jnp.asarray(self._emittable))

        def is_unfinished(now: tuple[Array, _Rows]) -> Array:
            position, rows = now
            return (position < rows.tokens.shape[1]) & (rows.active.sum() > until)

        def write_one(now: tuple[Array, _Rows]) -> tuple[Array, _Rows]:
            position, rows = now
            last = model.embed(rows.last[:, None])
            states, cache = model.decoders[decoder].step(last, position, memory, rows.cache)
            best = (model.logits(decoder, states)[:, 0] + allowed).argmax(-1).astype(jnp.int32)
            forced = rows.tokens[:, position]
            token = jnp.where(rows.active & (forced == 0), best, forced)
            tokens = rows.tokens.at[:, position].set(token)
            return position + 1, _Rows(token, tokens, rows.active & (token != self._stop), cache)

        with jax.named_scope(f"{decoder}_decoder"):
            return jax.lax.while_loop(is_unfinished, write_one, (position, rows))
