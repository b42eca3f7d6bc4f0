"""What a program must offer to take part in a contest."""

import ctypes
import gc
import platform
import resource
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

# One value for each of a side's choices. A name in capitals is a variable of the environment.
Setting = Mapping[str, Any]


class Round(NamedTuple):
    turns: float
    written: Mapping[str, Sequence[Any]] = {}  # by dialogue and turn
    reply_seconds: Sequence[float] = ()
    seconds: float = 0.0

    @property
    def speed(self) -> float:
        return self.turns / self.seconds


class Side(ABC):
    """One program at one task. A sample is a list of dialogues, or a number of training steps."""

    facts: dict[str, Any]  # for the report

    def configure(self, setting: Setting) -> None:
        if setting:
            raise NotImplementedError("this side has no choices")

    def warm_up(self, sample: Any) -> None:
        """Does what only a first run of this sample would have to."""
        self.run(sample)

    @abstractmethod
    def run(self, sample: Any) -> Round:
        """Does the sample, and waits for the result."""

    def timed(self, sample: Any) -> Round:
        began = time.perf_counter()
        return self.run(sample)._replace(seconds=time.perf_counter() - began)

    def rest(self) -> None:
        """Gives back the memory that it has freed, which another side may need."""
        gc.collect()
        if platform.libc_ver()[0] == "glibc":
            ctypes.CDLL(None).malloc_trim(0)

    def report(self) -> dict[str, Any]:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        return self.facts | {"peak_host_memory_gib": round(peak, 2)}


class Entry(NamedTuple):
    side: str  # module:class
    arguments: tuple[Any, ...]
    choices: Mapping[str, Sequence[Any]] = {}  # the first value of each is one that always works
    rounds: int = 3  # with 0, it runs once and only for what it writes
    compiles: bool = False  # in its warm-up, which therefore says nothing of its speed

    @property
    def first_setting(self) -> Setting:
        return {name: values[0] for name, values in self.choices.items()}
