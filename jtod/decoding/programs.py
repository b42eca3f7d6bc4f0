"""The engine's compiled programs, and the arrays that stay on its device between them.

Each program gathers the rows that it needs from those arrays and writes them back, so changing from
one batch shape to another needs no extra program.

Shapes: N turns, B rows, S input tokens, D width.
"""

import functools
import weakref
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from jtod.decoding.buckets import Buckets, Shape
from jtod.decoding.stages import DecodeBatch, DecoderWeights, DecodeState, Stages
from jtod.model.incremental import Cache
from jtod.model.stacks import Encoded
from jtod.model.t5 import Weights
from jtod.runtime import devices


class SplitCache(NamedTuple):
    """A key-value cache in two parts: the first positions, and the rest.

    A decoding step reads all of the cache that it is given. Most outputs end within the head, so
    most steps need not read the tail.
    """

    head: Cache
    tail: Cache


class Chosen(NamedTuple):
    """The rows of a pool that a program works on. Each array is [B]."""

    batch: DecodeBatch
    rows: Array  # in the pool's cache; past its end for no row
    slots: Array  # among the encodings
    lengths: Array  # of the inputs


class Programs:
    def __init__(self, stages: Stages) -> None:
        self._stages = weakref.proxy(stages)
        options = devices.compiler_options(stages.blueprint.compute.platform)
        compiled = functools.partial(jax.jit, compiler_options=options)
        self.allocate = compiled(self._allocate, static_argnums=(1, 2, 3, 4), keep_unused=True)
        self.encode = compiled(self._encode, donate_argnums=1)
        self.generate = compiled(self._generate, static_argnums=0, donate_argnums=3)

    def empty(self, beside: Array, slots: int, buckets: Buckets) -> tuple[Array, list[SplitCache]]:
        """Room for encodings [N, S, D], and a cache for each decoder, on the device of `beside`."""
        sizes = buckets.longest_input, buckets.batch_size, buckets.short_cache
        return self.allocate(beside, slots, *sizes)

    def _allocate(
        self, beside: Array, slots: int, width: int, rows: int, head: int
    ) -> tuple[Array, list[SplitCache]]:
        stages, blueprint = self._stages, self._stages.blueprint
        parts = [stages.decoder.empty_cache(rows, n) for n in (head, stages.length - head)]
        encodings = jnp.zeros((slots, width, blueprint.arch.d_model), blueprint.compute.cache_dtype)
        return encodings, [SplitCache(*parts) for _ in stages.lengths]

    def _encode(
        self, weights: Weights, encodings: Array, ids: Array, segments: Array, places: Array
    ) -> tuple[Array, Array | None]:
        """`places` [B, S] count the tokens of all encodings. Also gives any tags [B, S]."""
        encoded, tags = self._stages.encode(weights, ids, segments)
        tokens = encodings.reshape(-1, encodings.shape[2])
        tokens = tokens.at[places].set(encoded.states.astype(tokens.dtype), mode="drop")
        return tokens.reshape(encodings.shape), tags

    def _generate(
        self,
        shape: Shape,
        decoder: DecoderWeights,
        encodings: Array,
        cache: SplitCache,
        chosen: Chosen,
        leave: Array,
    ) -> tuple[SplitCache, DecodeBatch]:
        source, state = _taken(shape, encodings, cache, chosen)
        state = self._stages.generate(decoder, source, state, shape.window, leave)
        return _put_back(cache, state.cache, chosen.rows), state.batch


_PROGRAMS: weakref.WeakKeyDictionary[Stages, Programs] = weakref.WeakKeyDictionary()


def programs_of(stages: Stages) -> Programs:
    """The programs for these stages. Engines share them, so that each shape compiles once."""
    if stages not in _PROGRAMS:
        _PROGRAMS[stages] = Programs(stages)
    return _PROGRAMS[stages]


def described(arrays: Any) -> Any:
    """Their shapes and places, from which a program compiles while another consumes them."""
    return jax.tree.map(
        lambda x: jax.ShapeDtypeStruct(x.shape, x.dtype, sharding=x.sharding), arrays
    )


def _taken(
    shape: Shape, encodings: Array, cache: SplitCache, chosen: Chosen
) -> tuple[Encoded, DecodeState]:
    """The encodings and the cache of the chosen rows. The cache of a whole pool is not copied."""
    visible = jnp.arange(shape.width) < chosen.lengths[:, None]
    source = Encoded(encodings[chosen.slots, : shape.width], visible.astype(jnp.int32))

    def joined(head: Array, tail: Array) -> Array:
        parts = [head, tail] if shape.cache_length > head.shape[2] else [head]
        if shape.rows < len(head):
            parts = [part.at[chosen.rows].get(mode="clip") for part in parts]
        return jnp.concatenate(parts, axis=2)

    return source, DecodeState(chosen.batch, jax.tree.map(joined, *cache))


def _put_back(cache: SplitCache, written: Cache, rows: Array) -> SplitCache:
    def updated(start: int, old: Array, new: Array) -> Array:
        new = new[:, :, start : start + old.shape[2]]
        if not new.size:
            return old
        return new if len(new) == len(old) else old.at[rows].set(new, mode="drop")

    starts = 0, cache.head[0][0].shape[2]
    return SplitCache._make(
        jax.tree.map(functools.partial(updated, start), part, written)
        for start, part in zip(starts, cache, strict=True)
    )
