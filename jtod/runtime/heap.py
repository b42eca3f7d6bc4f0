"""Keeping XLA's scratch memory mapped between steps, on CPU under glibc.

XLA allocates a step's scratch memory anew each time. glibc hands so large a block back to the
system when it is freed, and page faults then take a quarter of the next step.
"""

import ctypes
import importlib.util
import mmap
import platform
from pathlib import Path

import jax

_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8  # see mallopt(3)
_SLACK = 3 * 2**29  # bytes


def _expects_an_accelerator() -> bool:
    """Without starting JAX's backend, after which the limit on arenas cannot be changed.

    With one arena, the threads that compile for an accelerator and feed it would share one lock.
    """
    has_plugin = any(map(importlib.util.find_spec, ("jax_plugins", "libtpu")))
    return has_plugin and jax.config.jax_platforms != "cpu"  # type: ignore[attr-defined]


def trim() -> None:
    """Hands freed memory back to the system. glibc would keep blocks of up to 32 MB."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


class _Heap:
    def __init__(self) -> None:
        self._libc: ctypes.CDLL | None = None
        self._needed: int | None = None  # resident bytes, as far as the present work needs them
        self._just_trimmed = False

    def keep_freed_memory(self) -> None:
        """Call before anything has used a device."""
        if platform.libc_ver()[0] != "glibc" or _expects_an_accelerator():
            return
        libc = ctypes.CDLL(None)
        # Before the backend starts its threads: one with its own arena maps large blocks anyway.
        libc.mallopt(_M_ARENA_MAX, 1)
        if jax.default_backend() == "cpu":
            libc.mallopt(_M_MMAP_MAX, 0)
            libc.mallopt(_M_TRIM_THRESHOLD, -1)
            self._libc = libc

    def release_surplus(self) -> None:
        """Trims the heap if it has grown too far. Call it after each step.

        The heap grows when a new block fits no freed gap, as those gaps stay resident.
        """
        if self._libc is None:
            return
        resident = int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE
        if self._needed is None:
            self._needed = resident
        elif self._just_trimmed:  # what is resident now is needed, unless a block moved again
            self._needed = min(resident, self._needed + _SLACK)
        self._just_trimmed = resident > self._needed + _SLACK
        if self._just_trimmed:
            self._libc.malloc_trim(0)

    def release(self) -> None:
        """Call before work of another kind, which needs blocks of other sizes."""
        if self._libc is not None:
            self._libc.malloc_trim(0)
            self._needed = None


HEAP = _Heap()
