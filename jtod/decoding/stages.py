"""The pure, jitted stages of decoding. Shapes: B dialogues, S input tokens, T output tokens."""

import functools
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from jtod.model.layers import mask_bias
from jtod.model.stacks import Encoded, KeysAndValues
from jtod.model.t5 import Blueprint, Weights


class _Writing(NamedTuple):
    position: Array  # []
    last: Array  # [B]
    tokens: Array  # [B, T]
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
        stack = model.decoders[decoder]
        rows, length = prefix.shape
        memory, cache = stack.start(encoded, length)
        allowed = mask_bias(jnp.asarray(self._emittable))

        def is_unfinished(now: _Writing) -> Array:
            return (now.position < length) & now.active.any()

        def write_one(now: _Writing) -> _Writing:
            states, cache = stack.step(
                model.embed(now.last[:, None]), now.position, memory, now.cache
            )
            forced = prefix[:, now.position]
            best = (model.logits(decoder, states)[:, 0] + allowed).argmax(-1).astype(jnp.int32)
            token = jnp.where(now.active, jnp.where(forced > 0, forced, best), 0)
            tokens = now.tokens.at[:, now.position].set(token)
            return _Writing(
                now.position + 1, token, tokens, now.active & (token != self._stop), cache
            )

        start = jnp.zeros(rows, jnp.int32)
        first = _Writing(
            jnp.int32(0), start, jnp.zeros_like(prefix), encoded.segments[:, 0] > 0, cache
        )
        with jax.named_scope(f"{decoder}_decoder"):
            return jax.lax.while_loop(is_unfinished, write_one, first).tokens
