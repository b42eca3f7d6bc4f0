"""Timing several sides in turn, each in a process of its own."""

import contextlib
import logging
import multiprocessing
import pkgutil
import resource
import statistics
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

logger = logging.getLogger(__name__)

ROUNDS = 3


class Side(ABC):
    """One program at one task. Making it loads its model."""

    facts: dict[str, Any]  # for the report

    @abstractmethod
    def warm_up(self, setting: int) -> None: ...

    @abstractmethod
    def run(self, setting: int) -> object:
        """Does all the turns, waits for the result, and returns what it wrote."""


class Entry(NamedTuple):
    side: str  # module:class, so that only its own process imports it
    arguments: tuple[Any, ...]
    turns: int
    batch_sizes: Sequence[int]  # each is tried in the first round, and the fastest goes on


class Result(NamedTuple):
    report: dict[str, Any]
    written: Any

    @property
    def speed(self) -> float:
        return self.report["turns_per_second"]["median"]


_side: Side


def _load(entry: Entry) -> None:
    global _side
    _side = pkgutil.resolve_name(entry.side)(*entry.arguments)


def _warm_up(setting: int) -> None:
    _side.warm_up(setting)


def _timed(setting: int) -> tuple[float, object]:
    began = time.perf_counter()
    written = _side.run(setting)
    return time.perf_counter() - began, written


def _facts() -> dict[str, Any]:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return _side.facts | {"peak_host_memory_gib": round(peak, 2)}


def spread(values: Sequence[float]) -> dict[str, float]:
    figures = {"median": statistics.median(values), "min": min(values), "max": max(values)}
    return {name: round(value, 3) for name, value in figures.items()} | {"rounds": len(values)}


def race(entries: Mapping[str, Entry], seconds: float, rounds: int = ROUNDS) -> dict[str, Result]:
    """Rounds go from side to side, so that a slow spell of the machine hits all alike.

    A round after the first is left out if it would end later than `seconds` from now.
    """
    deadline = time.monotonic() + seconds
    context = multiprocessing.get_context("forkserver")  # whose children start with a low peak
    with contextlib.ExitStack() as stack:
        workers = {name: stack.enter_context(ProcessPoolExecutor(1, context)) for name in entries}
        tried: dict[str, dict[int, float]] = {name: {} for name in entries}
        written = {}
        for name, entry in entries.items():
            workers[name].submit(_load, entry).result()
            workers[name].submit(_warm_up, entry.batch_sizes[0]).result()
        for name, entry in entries.items():
            for size in entry.batch_sizes:
                tried[name][size], written[name] = workers[name].submit(_timed, size).result()
                logger.info(
                    "%s, batch %d: %.2f turns/s", name, size, entry.turns / tried[name][size]
                )
        best = {name: min(times, key=times.__getitem__) for name, times in tried.items()}
        times = {name: [tried[name][best[name]]] for name in entries}
        for _ in range(rounds - 1):
            if time.monotonic() + sum(each[-1] for each in times.values()) > deadline:
                break
            for name in entries:
                times[name].append(workers[name].submit(_timed, best[name]).result()[0])
        return {
            name: Result(
                {
                    "turns": entry.turns,
                    "turns_per_second": spread([entry.turns / t for t in times[name]]),
                    "batch_size": best[name],
                    "first_round_by_batch_size": {
                        size: round(entry.turns / t, 3) for size, t in tried[name].items()
                    },
                    **workers[name].submit(_facts).result(),
                },
                written[name],
            )
            for name, entry in entries.items()
        }
