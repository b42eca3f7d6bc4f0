"""Compiling a bot's programs while it already answers."""

import contextlib
import itertools
import threading
from collections.abc import Callable, Iterator, Sequence


@contextlib.contextmanager
def in_background(
    compilations: Sequence[Callable[[], None]], head_start: float = 0
) -> Iterator[None]:
    """Waits at most `head_start` seconds for them. A turn compiles any that it needs sooner."""
    has_ended = threading.Event()

    def compile_each() -> None:
        for each in itertools.takewhile(lambda _: not has_ended.is_set(), compilations):
            each()

    # Not a daemon: XLA would crash if Python ended during a compilation.
    thread = threading.Thread(target=compile_each, name="jtod-compiler")
    thread.start()
    try:
        thread.join(head_start)
        yield
    finally:
        has_ended.set()
        thread.join()
