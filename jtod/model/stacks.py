"""T5's encoder and decoder stacks, between embeddings and final states.

Shapes: B rows, S input tokens, T target tokens, D model width, H heads, K head width.
`segments` number the turns packed into a row from 1; 0 is padding.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array
from jax.typing import DTypeLike

from jtod.model.architecture import Architecture
from jtod.model.dropout import NO_DROPOUT, Dropout
from jtod.model.layers import Attention, FeedForward, PositionBias, mask_bias, norm

KeysAndValues = tuple[Array, Array]  # each [B, H, length, K]


class Encoded(NamedTuple):
    states: Array  # [B, S, D]
    segments: Array  # [B, S]


class Memory(NamedTuple):
    """What stays fixed while a decoder writes."""

    sources: list[KeysAndValues]  # the encoding, as each layer reads it
    source_bias: Array  # [B, 1, 1, S]
    self_bias: Array  # [H, T, T]


def _same_turn(queries: Array, keys: Array) -> Array:
    """[B, T] and [B, S] segments to a bias [B, 1, T, S]."""
    return mask_bias(queries[:, None, :, None] == keys[:, None, None, :])


class EncoderBlock(nnx.Module):
    def __init__(self, arch: Architecture, dtype: DTypeLike, rngs: nnx.Rngs) -> None:
        self.self_norm = norm(arch, dtype, rngs)
        self.self_attention = Attention(arch, rngs)
        self.feed_norm = norm(arch, dtype, rngs)
        self.feed_forward = FeedForward(arch, rngs)

    def __call__(self, x: Array, bias: Array, dropout: Dropout) -> Array:
        normed = self.self_norm(x)
        keys, values = self.self_attention.keys_and_values(normed)
        x += dropout(self.self_attention(normed, keys, values, bias, dropout))
        return x + dropout(self.feed_forward(self.feed_norm(x), dropout))


class Encoder(nnx.Module):
    def __init__(self, arch: Architecture, dtype: DTypeLike, rngs: nnx.Rngs) -> None:
        self.position_bias = PositionBias(arch, causal=False, rngs=rngs)
        self.blocks = nnx.List(EncoderBlock(arch, dtype, rngs) for _ in range(arch.encoder_layers))
        self.final_norm = norm(arch, dtype, rngs)

    def __call__(self, x: Array, segments: Array, dropout: Dropout) -> Encoded:
        bias = self.position_bias(x.shape[1]) + _same_turn(segments, segments)
        x = dropout(x)
        for block in self.blocks:
            x = block(x, bias, dropout)
        return Encoded(dropout(self.final_norm(x)), segments)


class DecoderBlock(nnx.Module):
    def __init__(self, arch: Architecture, dtype: DTypeLike, rngs: nnx.Rngs) -> None:
        self.self_norm = norm(arch, dtype, rngs)
        self.self_attention = Attention(arch, rngs)
        self.cross_norm = norm(arch, dtype, rngs)
        self.cross_attention = Attention(arch, rngs)
        self.feed_norm = norm(arch, dtype, rngs)
        self.feed_forward = FeedForward(arch, rngs)

    def keys_and_values(self, x: Array) -> KeysAndValues:
        return self.self_attention.keys_and_values(self.self_norm(x))

    def __call__(
        self,
        x: Array,
        written: KeysAndValues,
        self_bias: Array,
        source: KeysAndValues,
        source_bias: Array,
        dropout: Dropout = NO_DROPOUT,
    ) -> Array:
        x += dropout(self.self_attention(self.self_norm(x), *written, self_bias, dropout))
        x += dropout(self.cross_attention(self.cross_norm(x), *source, source_bias, dropout))
        return x + dropout(self.feed_forward(self.feed_norm(x), dropout))


class Decoder(nnx.Module):
    def __init__(self, arch: Architecture, dtype: DTypeLike, rngs: nnx.Rngs) -> None:
        self.position_bias = PositionBias(arch, causal=True, rngs=rngs)
        self.blocks = nnx.List(DecoderBlock(arch, dtype, rngs) for _ in range(arch.decoder_layers))
        self.final_norm = norm(arch, dtype, rngs)

    def __call__(self, x: Array, segments: Array, encoded: Encoded, dropout: Dropout) -> Array:
        """All positions at once: [B, T, D] to the same."""
        self_bias = self._causal_bias(x.shape[1]) + _same_turn(segments, segments)
        source_bias = _same_turn(segments, encoded.segments)
        x = dropout(x)
        for block in self.blocks:
            source = block.cross_attention.keys_and_values(encoded.states)
            x = block(x, block.keys_and_values(x), self_bias, source, source_bias, dropout)
        return dropout(self.final_norm(x))

    def start(self, encoded: Encoded, length: int) -> tuple[Memory, list[KeysAndValues]]:
        """The memory and the empty cache for writing up to `length` tokens, one turn a row."""
        sources = [block.cross_attention.keys_and_values(encoded.states) for block in self.blocks]
        rows, heads, _, width = sources[0][0].shape
        empty = jnp.zeros((rows, heads, length, width), encoded.states.dtype)
        source_bias = mask_bias(encoded.segments[:, None, None, :] > 0)
        memory = Memory(sources, source_bias, self._causal_bias(length))
        return memory, [(empty, empty) for _ in self.blocks]

    def step(
        self, x: Array, position: Array, memory: Memory, cache: list[KeysAndValues]
    ) -> tuple[Array, list[KeysAndValues]]:
        """One position: [B, 1, D] to the same, and the cache with that position added."""
        self_bias = jax.lax.dynamic_slice_in_dim(memory.self_bias, position, 1, axis=1)
        new_cache = []
        for block, cached, source in zip(self.blocks, cache, memory.sources, strict=True):
            keys, values = (
                jax.lax.dynamic_update_slice_in_dim(old, new, position, axis=2)
                for old, new in zip(cached, block.keys_and_values(x), strict=True)
            )
            new_cache.append((keys, values))
            x = block(x, (keys, values), self_bias, source, memory.source_bias)
        return self.final_norm(x), new_cache

    def _causal_bias(self, length: int) -> Array:
        return self.position_bias(length) + mask_bias(jnp.tri(length, dtype=bool))
