"""A checksum of arrays that is the same wherever they lie. Orbax does not notice changed bytes."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array


def checksum(tree: Any) -> int:
    """The sum of all numbers' bits, modulo 2³²."""
    leaves = jax.tree.leaves(tree)
    if not all(map(_is_in_memory, leaves)):
        return int(_on_devices(leaves))
    words = (np.asarray(leaf).view(f"u{leaf.dtype.itemsize}") for leaf in leaves)
    return sum(int(each.sum(dtype=np.uint32)) for each in words) % 2**32


def _is_in_memory(leaf: Any) -> bool:
    """NumPy then reads it in place, and nothing is compiled."""
    return isinstance(leaf, np.ndarray) or [device.platform for device in leaf.devices()] == ["cpu"]


@jax.jit
def _on_devices(leaves: list[Array]) -> Array:
    words = (jax.lax.bitcast_convert_type(leaf, jnp.uint32) for leaf in leaves)
    return jnp.stack([word.sum() for word in words]).sum()
