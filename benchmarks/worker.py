"""A process that does what it is asked, and is killed if that takes too long."""

import contextlib
import multiprocessing
import os
import pkgutil
import signal
import threading
from collections.abc import Mapping
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Self

from jtod.errors import UserError


class Failed(Exception):
    """Why something has no result, which is a result too."""


_kept: Any


def _start(environment: Mapping[str, str]) -> None:
    os.setpgid(0, 0)  # so that its compilers can be killed with it
    os.dup2(2, 1)  # standard output is for the report alone
    os.environ.update(environment)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.killpg(os.getpid(), signal.SIGKILL)


def _call(function: str, *arguments: Any) -> Any:
    return pkgutil.resolve_name(function)(*arguments)


def _load(kind: str, *arguments: Any) -> None:
    global _kept
    _kept = _call(kind, *arguments)


def _ask(method: str, *arguments: Any) -> Any:
    return getattr(_kept, method)(*arguments)


class Worker:
    """Functions and classes are named as module:name, so that only its process imports them."""

    def __init__(self, environment: Mapping[str, str] = {}) -> None:
        context = multiprocessing.get_context("forkserver")  # whose children start with a low peak
        context.set_forkserver_preload(["benchmarks.ours"])
        self._pool = ProcessPoolExecutor(1, context, _start, (environment,))
        self._process = self._pool.submit(os.getpid).result()
        self.is_open = True

    def call(self, function: str, *arguments: Any) -> Future[Any]:
        return self._submit(_call, function, *arguments)

    def load(self, kind: str, *arguments: Any) -> Future[Any]:
        """Makes the object that `ask` speaks to."""
        return self._submit(_load, kind, *arguments)

    def ask(self, method: str, *arguments: Any) -> Future[Any]:
        return self._submit(_ask, method, *arguments)

    def wait(self, answer: Future[Any], seconds: float) -> Any:
        """Any failure closes the worker."""
        try:
            return answer.result(max(seconds, 0))
        except UserError:
            self.close()
            raise
        except Exception as error:  # such as the lack of a compiler
            is_late = not answer.done()
            self.close()
            if isinstance(error, BrokenProcessPool):
                raise Failed("its process died, perhaps for lack of memory") from error
            why = f"it was cut off after {max(seconds, 0):.0f} s"
            raise Failed(why if is_late else f"{type(error).__name__}: {error!s:.300}") from error

    def _submit(self, *call: Any) -> Future[Any]:
        try:
            return self._pool.submit(*call)
        except BrokenProcessPool as error:  # it died while it was idle
            failed: Future[Any] = Future()
            failed.set_exception(error)
            return failed

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process, signal.SIGKILL)
            self._pool.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
