"""Putting SIGTERM and Ctrl-C off until the state is saved."""

import contextlib
import signal
import threading
from collections.abc import Iterator


@contextlib.contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Notes the first SIGTERM or Ctrl-C instead of acting on it. The second acts at once."""
    asked = threading.Event()
    is_main = threading.current_thread() is threading.main_thread()
    usual = {n: signal.getsignal(n) for n in (signal.SIGINT, signal.SIGTERM) if is_main}

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def note(*_: object) -> None:
        asked.set()
        restore()

    for number in usual:
        signal.signal(number, note)
    try:
        yield asked
    finally:
        restore()
