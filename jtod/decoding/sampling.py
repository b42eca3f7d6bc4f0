"""Choosing a token from its logits. Shapes: B rows, W positions, V vocabulary."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

_BLOCK = 128  # logits
_HALVINGS = 20  # bisection steps in the search for the nucleus's lowest logit
_DEEPEST = 30.0  # a logit further than this below the best is never in the nucleus


class Sampling(NamedTuple):
    top_p: float = 1.0
    temperature: float = 1.0


def argmax(logits: Array, platform: str = "cpu") -> Array:
    """Over the last axis. On CPU it goes by blocks: a maximum is vectorised, and an argmax not."""
    if platform != "cpu":
        return logits.argmax(-1).astype(jnp.int32)
    columns = logits.reshape(-1, logits.shape[-1]).T  # as the output product leaves them
    filled = jnp.pad(columns, ((0, -len(columns) % _BLOCK), (0, 0)), constant_values=-jnp.inf)
    blocks = filled.reshape(-1, _BLOCK, columns.shape[1])
    block = blocks.max(1).argmax(0)
    within = jnp.take_along_axis(blocks, block[None, None], 0)[0].argmax(0)
    return (block * _BLOCK + within).reshape(logits.shape[:-1]).astype(jnp.int32)


def sample(
    logits: Array, sampling: Sampling, seeds: Array, at: Array, platform: str = "cpu"
) -> Array:
    """Draws tokens [B, W] from `logits` [B, W, V] for the positions `at` [B, W].

    The random noise depends only on a row's seed and the position, and not on the other rows.
    """
    logits = nucleus(logits / sampling.temperature, sampling.top_p)

    def noise(seed: Array, position: Array) -> Array:
        key = jax.random.fold_in(jax.random.key(seed), position)
        return jax.random.gumbel(key, logits.shape[-1:])

    return argmax(logits + jax.vmap(jax.vmap(noise, (None, 0)))(seeds, at), platform)


def nucleus(logits: Array, top_p: float) -> Array:
    """Keeps the fewest likeliest tokens that hold `top_p`. Bisection is cheaper than a sort."""
    if top_p >= 1:
        return logits
    shifted = logits - logits.max(-1, keepdims=True)
    chances = jax.nn.softmax(shifted)

    def halve(number: Array, floor: Array) -> Array:
        higher = floor + _DEEPEST / 2.0 ** (number + 1)
        held = jnp.where(shifted >= higher, chances, 0).sum(-1, keepdims=True)
        return jnp.where(held >= top_p, higher, floor)

    floor = jax.lax.fori_loop(0, _HALVINGS, halve, jnp.full_like(shifted[..., :1], -_DEEPEST))
    return jnp.where(shifted >= floor, logits, -jnp.inf)
