"""The devices that a run uses, and how arrays lie on them."""

import jax
import jax.numpy as jnp
from jax.sharding import AxisType, Mesh, NamedSharding, PartitionSpec
from jax.typing import DTypeLike

from jtod import cache
from jtod.heap import HEAP

DATA_AXIS = "data"


def make_mesh() -> Mesh:
    # Automatic axes: explicit ones would need an output sharding for each embedding look-up.
    return jax.make_mesh((jax.device_count(),), (DATA_AXIS,), axis_types=(AxisType.Auto,))


def replicated(mesh: Mesh) -> NamedSharding:
    return NamedSharding(mesh, PartitionSpec())


def by_rows(mesh: Mesh, axis: int = 0) -> NamedSharding:
    return NamedSharding(mesh, PartitionSpec(*[None] * axis, DATA_AXIS))


def compute_dtype(precision: str) -> DTypeLike:
    """`auto` is bfloat16, except on CPUs, most of which emulate it."""
    is_cpu = jax.default_backend() == "cpu"
    return (
        jnp.float32 if precision == "float32" or (precision == "auto" and is_cpu) else jnp.bfloat16
    )


def tune_process() -> None:
    """Process-wide settings, which are for a program's entry point to choose."""
    HEAP.keep_freed_memory()
    if jax.config.jax_compilation_cache_dir is None:  # type: ignore[attr-defined]
        jax.config.update("jax_compilation_cache_dir", str(cache.folder("compiled")))
