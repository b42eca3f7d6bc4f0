"""Setting a process up for its devices, and choosing the precision that suits them."""

import math
import os
import sys
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
from jax.sharding import Mesh

from jtod.errors import UserError
from jtod.model.compute import Compute
from jtod.runtime import hosts
from jtod.runtime.heap import HEAP
from jtod.utils import cache

GPU_MEMORY_SHARE = 0.9  # JAX would take three quarters


def platform_of(mesh: Mesh) -> str:
    """One of cpu, gpu and tpu."""
    return mesh.devices.flat[0].platform


def for_decoding(precision: str, platform: str) -> Compute:
    """`auto` is bfloat16, except on CPU, where float32 gives the same tokens in any batch."""
    if precision == "int8":
        if platform != "cpu":
            raise UserError("predict.precision=int8 is for a CPU; leave it unset on this machine")
        return Compute(jnp.float32, platform, int8=True, vnni=_has("avx512_vnni"))
    is_wide = precision == "float32" or (precision == "auto" and platform == "cpu")
    return Compute(jnp.float32 if is_wide else jnp.bfloat16, platform)


def for_training(precision: str, platform: str) -> Compute:
    """`auto` is bfloat16 wherever the processor has instructions for it."""
    if precision == "auto" and cpu_has_bfloat16():
        return Compute(jnp.bfloat16, platform)
    return for_decoding(precision, platform)


def cpu_has_bfloat16() -> bool:
    return _has("avx512_bf16")


def _has(instructions: str) -> bool:
    cpu = Path("/proc/cpuinfo")
    return cpu.exists() and instructions in cpu.read_text()


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def device_bytes(mesh: Mesh) -> float:
    """What a program may use of a device. A CPU names no limit."""
    return (mesh.local_devices[0].memory_stats() or {}).get("bytes_limit", math.inf)


def compiler_options(platform: str) -> dict[str, Any]:
    """On a GPU, cuBLAS does the products, which spares compiling many Triton kernels for each."""
    return {"xla_gpu_enable_triton_gemm": False} if platform == "gpu" else {}


def tune_process() -> None:
    """Process-wide settings, which are for a program's entry point to choose."""
    if "XLA_PYTHON_CLIENT_MEM_FRACTION" not in os.environ:  # its old name; JAX refuses both
        os.environ.setdefault("XLA_CLIENT_MEM_FRACTION", str(GPU_MEMORY_SHARE))
    hosts.join()
    HEAP.keep_freed_memory()
    keep_compiled_programs()


def keep_compiled_programs() -> None:
    # Processes with GPUs share the tuning of kernels, and only the first writes to the cache.
    # One that compiles would wait in vain for another that has found the program there.
    if jax.distributed.is_initialized() and jax.default_backend() == "gpu":
        return
    if jax.config.jax_compilation_cache_dir is None:  # type: ignore[attr-defined]
        jax.config.update("jax_compilation_cache_dir", str(cache.folder("compiled")))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
