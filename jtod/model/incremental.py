"""A decoder that goes on from a cache, a few tokens at a time. Its blocks are those of training.

In a batch, cross-attention reads the encoding itself: the key and value matrices are applied on the
query's side. So a turn needs no cross-attention cache. A lone turn has its encoding projected.

Shapes: B rows, W new tokens, T cached tokens, S input tokens, D width, H heads, K head width.
"""

import dataclasses
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array

from jtod.model.attention import PLAIN, Masks
from jtod.model.compute import Matrix
from jtod.model.layers import Attention
from jtod.model.stacks import Block, Encoded, Stack
from jtod.model.t5 import Blueprint, Weights

Cache = list[tuple[Array, Array]]  # each layer's keys and values, [B, H, T, K]

_ALL_VISIBLE = Masks(1, np.int32(1))  # type: ignore[arg-type]


class Source(NamedTuple):
    states: Array  # [B, S, D]
    segments: Array  # [B, S]
    projected: tuple[Array, Array] | None  # one layer's keys and values, [B, H, S, K]


class StepWeights(NamedTuple):
    """One decoder's, as `Compute.stored` gives them. Most matrices are [outputs, inputs]."""

    stack: Weights
    projections: list[Matrix]  # of each layer, [D, 2 * H * K]: a lone turn's keys and values
    self_bias: Array  # [T, H, T], by the query's position
    output: Matrix  # [V, D]


class CachedDecoder:
    """For writing up to `length` tokens."""

    def __init__(self, blueprint: Blueprint, length: int) -> None:
        self._blueprint, self._length, self._arch = blueprint, length, blueprint.arch
        self._compute = compute = dataclasses.replace(blueprint.compute, few_rows=True)
        self._graph = nnx.graphdef(
            nnx.eval_shape(lambda: Stack(blueprint.arch, compute, True, nnx.Rngs(0)))
        )

    def lay_out(self, weights: Weights, decoder: str) -> StepWeights:
        model, dtype = self._blueprint.bind(weights), self._compute.dtype

        def turned(path: Any, x: Array) -> Matrix:
            names = [key.key for key in path]
            if names[-3:-1] in (["cross_attention", "k"], ["cross_attention", "v"]):
                by_head = x.reshape(len(x), self._arch.heads, -1).swapaxes(0, 1).astype(dtype)
                return by_head.mT if names[-2] == "k" else by_head  # [H, K, D] and [H, D, K]
            return self._compute.stored(x.T) if names[-1] == "kernel" else x

        stack = jax.tree.map(lambda x: x, weights["decoders"][decoder])  # a copy to change
        projections = []
        for number in range(self._arch.decoder_layers):
            block = stack["blocks"][number]
            both = jnp.concatenate([block["cross_attention"][name]["kernel"] for name in "kv"], 1)
            projections.append(self._blueprint.compute.stored(both))
            # q makes all three, which is quicker.
            layers = [block["self_attention"][name] for name in "qkv"]
            joined = jnp.concatenate([layer["kernel"] for layer in layers], 1)
            for layer, kernel in zip(layers, (joined, None, None), strict=True):
                layer["kernel"] = kernel
        stack = jax.tree.map_with_path(turned, stack)
        stack["final_norm"]["scale"] *= self._arch.d_model**-0.5 if self._arch.scaled_output else 1
        table = model.output_table(decoder)
        if self._compute.int8:  # the final norm's largest features meet the table's smallest
            size = jnp.sqrt(jnp.square(table).mean(0)) + 1e-12
            stack["final_norm"]["scale"] *= size
            table /= size
        bias = model.decoders[decoder].position_bias(self._length).swapaxes(0, 1)
        return StepWeights(stack, projections, bias, self._compute.stored(table))

    def empty_cache(self, rows: int, length: int) -> Cache:
        shape, dtype = (rows, self._arch.heads, length, self._arch.d_kv), self._compute.cache_dtype
        return [(jnp.zeros(shape, dtype),) * 2 for _ in range(self._arch.decoder_layers)]

    def sources(self, weights: StepWeights, encoded: Encoded) -> list[Source]:
        """What each layer's cross-attention reads.

        Projecting costs as much as several passes, which only a lone turn is sure to make.
        """
        states, segments = encoded

        def project(matrix: Matrix) -> tuple[Array, Array]:
            both = self._blueprint.compute.matmul(states, matrix)
            both = both.reshape(*segments.shape, 2, self._arch.heads, -1).transpose(2, 0, 3, 1, 4)
            return both[0], both[1]

        is_lone = len(states) == 1
        return [Source(*encoded, project(x) if is_lone else None) for x in weights.projections]

    def step(
        self, weights: StepWeights, embedded: Array, at: Array, sources: list[Source], cache: Cache
    ) -> tuple[Array, Cache]:
        """Float32 logits [B, W, V] after `embedded` [B, W, D], at the positions `at` [B, W].

        What the cache holds from a row's first position on is never read.
        """
        stack: Stack = nnx.merge(self._graph, weights.stack)
        bias = weights.self_bias[:, :, : cache[0][0].shape[2]].at[at].get(mode="clip")
        x, new_cache = embedded.reshape(at.size, -1), []
        for block, source, cached in zip(stack.blocks, sources, cache, strict=True):
            x, updated = _run_block(block, x, at, bias.swapaxes(1, 2), source, cached)
            new_cache.append(updated)
        logits = self._compute.matmul_transposed(stack.final_norm(x), weights.output, wide=True)
        return logits.reshape(*at.shape, -1), new_cache


@jax.jit  # so that one block is traced for all
def _run_block(
    block: Block, x: Array, at: Array, bias: Array, source: Source, cached: tuple[Array, Array]
) -> tuple[Array, tuple[Array, Array]]:
    """[B * W, D] to the same, and the block's cache with those tokens. `bias` is [B, H, W, T]."""

    @jax.named_scope("attention")
    def to_self(layer: Attention, y: Array) -> Array:
        nonlocal cached
        projected = layer.q(y).reshape(*at.shape, 3, layer.heads, -1)
        queries, keys, values = jnp.unstack(projected, axis=2)
        place = jnp.arange(len(at))[:, None], slice(None), at
        cached = (
            cached[0].at[place].set(keys.astype(cached[0].dtype), mode="drop"),
            cached[1].at[place].set(values.astype(cached[1].dtype), mode="drop"),
        )
        given = queries.swapaxes(1, 2), *cached, bias
        mixed, *_ = PLAIN.forward(layer.compute, 0, given, _ALL_VISIBLE)
        return layer.o(mixed.swapaxes(1, 2).reshape(len(y), -1))

    @jax.named_scope("attention")
    def to_source(layer: Attention, y: Array) -> Array:
        (tokens, width), compute = y.shape, layer.compute
        if source.projected:
            queries = layer.q(y).reshape(*at.shape, layer.heads, -1).swapaxes(1, 2)
            given = queries, *source.projected, None
            mixed, *_ = PLAIN.forward(compute, 0, given, Masks(1, source.segments[:, None, None]))
            return layer.o(mixed.swapaxes(1, 2).reshape(tokens, -1))

        def by_head(z: Array, matrices: Array) -> Array:
            split = z.reshape(tokens, layer.heads, -1).swapaxes(0, 1)
            return compute.matmul(split, matrices).swapaxes(0, 1).astype(y.dtype)

        wide = by_head(layer.q(y), layer.k.kernel[...]).reshape(len(at), -1, width)  # [B, W * H, D]
        given = wide, source.states, source.states, None
        read, *_ = PLAIN.forward(compute, 0, given, Masks(1, source.segments[:, None]))
        mixed = by_head(read, layer.v.kernel[...])
        return layer.o(mixed.reshape(tokens, -1))

    return block(x, to_self, to_source), cached
