"""T5's encoder and decoder stacks, between embeddings and final states.

Shapes: B rows, S input tokens, T target tokens, D model width, H heads, K head width.
`segments` number the turns packed into a row from 1; 0 is padding.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import jax.numpy as jnp
from flax import nnx
from jax import Array
from jax.typing import DTypeLike

from jtod.model.architecture import Architecture
from jtod.model.dropout import Dropout
from jtod.model.layers import Attention, FeedForward, PositionBias, mask_bias, norm


class Encoded(NamedTuple):
    states: Array  # [B, S, D]
    segments: Array  # [B, S]


# Applies a block to the stream. A trainer's own may recompute it, or say how the stream is sharded.
BlockRunner = Callable[[Callable[[Array], Array], Array], Array]


def run_plainly(block: Callable[[Array], Array], x: Array) -> Array:
    return block(x)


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
        x += dropout(self.self_attention(normed, normed, bias, dropout))
        return x + dropout(self.feed_forward(self.feed_norm(x), dropout))


class Encoder(nnx.Module):
    def __init__(self, arch: Architecture, dtype: DTypeLike, rngs: nnx.Rngs) -> None:
        self.position_bias = PositionBias(arch, causal=False, rngs=rngs)
        self.blocks = nnx.List(EncoderBlock(arch, dtype, rngs) for _ in range(arch.encoder_layers))
        self.final_norm = norm(arch, dtype, rngs)

    def __call__(self, x: Array, segments: Array, dropout: Dropout, run: BlockRunner) -> Encoded:
        bias = self.position_bias(x.shape[1]) + _same_turn(segments, segments)
        x = dropout(x)
        for block in self.blocks:
            x = run(functools.partial(block, bias=bias, dropout=dropout), x)
        return Encoded(dropout(self.final_norm(x)), segments)


class DecoderBlock(nnx.Module):
    def __init__(self, arch: Architecture, dtype: DTypeLike, rngs: nnx.Rngs) -> None:
        self.self_norm = norm(arch, dtype, rngs)
        self.self_attention = Attention(arch, rngs)
        self.cross_norm = norm(arch, dtype, rngs)
        self.cross_attention = Attention(arch, rngs)
        self.feed_norm = norm(arch, dtype, rngs)
        self.feed_forward = FeedForward(arch, rngs)

    def __call__(
        self, x: Array, self_bias: Array, source: Array, source_bias: Array, dropout: Dropout
    ) -> Array:
        normed = self.self_norm(x)
        x += dropout(self.self_attention(normed, normed, self_bias, dropout))
        x += dropout(self.cross_attention(self.cross_norm(x), source, source_bias, dropout))
        return x + dropout(self.feed_forward(self.feed_norm(x), dropout))


class Decoder(nnx.Module):
    def __init__(self, arch: Architecture, dtype: DTypeLike, rngs: nnx.Rngs) -> None:
        self.position_bias = PositionBias(arch, causal=True, rngs=rngs)
        self.blocks = nnx.List(DecoderBlock(arch, dtype, rngs) for _ in range(arch.decoder_layers))
        self.final_norm = norm(arch, dtype, rngs)

    def __call__(
        self, x: Array, segments: Array, encoded: Encoded, dropout: Dropout, run: BlockRunner
    ) -> Array:
        """All positions at once: [B, T, D] to the same."""
        self_bias = self.causal_bias(x.shape[1]) + _same_turn(segments, segments)
        source_bias = _same_turn(segments, encoded.segments)
        x = dropout(x)
        context = {"self_bias": self_bias, "source": encoded.states, "source_bias": source_bias}
        for block in self.blocks:
            x = run(functools.partial(block, **context, dropout=dropout), x)
        return dropout(self.final_norm(x))

    def causal_bias(self, length: int) -> Array:
        """[H, length, length]."""
        return self.position_bias(length) + mask_bias(jnp.tri(length, dtype=bool))
