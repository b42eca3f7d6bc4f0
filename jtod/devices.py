"""The devices that a run uses, and how arrays lie on them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import jax
import jax.numpy as jnp
from jax.sharding import AxisType, Mesh, NamedSharding, PartitionSpec
from jax.typing import DTypeLike

from jtod import cache
from jtod.heap import HEAP

DATA_AXIS = "data"

T = TypeVar("T")


def make_mesh(on: Sequence[jax.Device] | None = None) -> Mesh:
    # Automatic axes: explicit ones would need an output sharding for each embedding look-up.
    return jax.make_mesh(
        (len(on or jax.devices()),), (DATA_AXIS,), axis_types=(AxisType.Auto,), devices=on
    )


def replicated(mesh: Mesh) -> NamedSharding:
    return NamedSharding(mesh, PartitionSpec())


def by_rows(mesh: Mesh, axis: int = 0) -> NamedSharding:
    return NamedSharding(mesh, PartitionSpec(*[None] * axis, DATA_AXIS))


def put_rows(tree: T, mesh: Mesh, axis: int = 0) -> T:
    """Arrays that every host has whole, split by rows over all devices."""
    sharding = by_rows(mesh, axis)
    return jax.tree.map(
        lambda x: jax.make_array_from_callback(x.shape, sharding, x.__getitem__), tree
    )


def decoding_dtype(precision: str) -> DTypeLike:
    """`auto` is bfloat16, except on CPU, where that is slower for a few tokens at a time."""
    if precision == "auto":
        return jnp.float32 if jax.default_backend() == "cpu" else jnp.bfloat16
    return jnp.float32 if precision == "float32" else jnp.bfloat16


def training_dtype(precision: str) -> DTypeLike:
    """`auto` is bfloat16 wherever the processor has instructions for it."""
    cpu = Path("/proc/cpuinfo")
    if precision == "auto" and cpu.exists() and "avx512_bf16" in cpu.read_text():
        return jnp.bfloat16
    return decoding_dtype(precision)


def tune_process() -> None:
    """Process-wide settings, which are for a program's entry point to choose."""
    HEAP.keep_freed_memory()
    if jax.config.jax_compilation_cache_dir is None:  # type: ignore[attr-defined]
        jax.config.update("jax_compilation_cache_dir", str(cache.folder("compiled")))
