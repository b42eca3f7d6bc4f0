"""The devices that a run uses, and how arrays lie on them."""

import ctypes
import platform

import jax
import jax.numpy as jnp
from jax.sharding import AxisType, Mesh, NamedSharding, PartitionSpec
from jax.typing import DTypeLike

from jtod import cache

DATA_AXIS = "data"

# mallopt(3): one heap, nothing mapped apart from it, and nothing given back.
_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8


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
    if jax.default_backend() == "cpu" and platform.libc_ver()[0] == "glibc":
        # XLA on CPU allocates a step's scratch memory anew each time. If the allocator returns
        # it to the system in between, page faults take a quarter of the step.
        libc = ctypes.CDLL(None)
        for option, value in ((_M_ARENA_MAX, 1), (_M_MMAP_MAX, 0), (_M_TRIM_THRESHOLD, -1)):
            libc.mallopt(option, value)
    if jax.config.jax_compilation_cache_dir is None:  # type: ignore[attr-defined]
        jax.config.update("jax_compilation_cache_dir", str(cache.folder("compiled")))
