"""Dropout whose masks are a hash of the element's index.

XLA fuses the hash into the neighbouring arithmetic, so no random bits are stored. An element's
mask depends neither on the sharding nor on rows appended to the batch.
"""

import math

import jax
import jax.numpy as jnp
from jax import Array


def _scramble(bits: Array) -> Array:
    """MurmurHash3's 32-bit finaliser."""
    bits = (bits ^ (bits >> 16)) * jnp.uint32(0x85EBCA6B)
    bits = (bits ^ (bits >> 13)) * jnp.uint32(0xC2B2AE35)
    return bits ^ (bits >> 16)


class Dropout:
    """One forward pass's dropout. Each call draws a new mask; without a key it does nothing."""

    def __init__(self, rate: float = 0.0, key: Array | None = None) -> None:
        self._rate = rate
        self._seed = None if key is None or rate == 0 else jax.random.bits(key, (2,), jnp.uint32)
        self._calls = 0

    def __call__(self, x: Array) -> Array:
        if self._seed is None:
            return x
        self._calls += 1
        offset, stride = _scramble(self._seed + jnp.uint32(self._calls))
        index = jax.lax.iota(jnp.uint32, math.prod(x.shape)).reshape(x.shape)
        keep = _scramble(index * (stride | 1) + offset) >= jnp.uint32(self._rate * 2**32)
        return jnp.where(keep, x * (1 / (1 - self._rate)), 0)


NO_DROPOUT = Dropout()
