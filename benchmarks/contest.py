"""Timing several sides in turn, each in a process of its own and at its fastest setting."""

import contextlib
import logging
import math
import statistics
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from benchmarks.side import Entry, Round, Setting
from benchmarks.worker import Failed, Worker

logger = logging.getLogger(__name__)

OURS = "jtod"
_FOR_TRIALS = 0.6  # of a contest's time
_FOR_ROUNDS = 0.7  # of the rest, as planned from the trials, whose turns may be shorter
_HOPELESS, _SLACK_SECONDS = 2, 5  # times the best trial so far, and some more
_SURE_SECONDS = 1.5  # a shorter trial is run twice, so that no hiccup decides it
_FAR_BEHIND = 1.5  # a peer that is so much slower than another needs only one round


class Contest(NamedTuple):
    entries: Mapping[str, Entry]
    trial: Any  # a small sample
    sample: Callable[[float], Any]  # the full one, or a part that has about so many turns


class Result(NamedTuple):
    report: dict[str, Any]
    written: Mapping[str, Sequence[Any]]
    speed: float  # turns a second, or NaN for a side that was not timed
    untried: Sequence[Setting] = ()  # for lack of time, though they might have been faster


def spread(values: Sequence[float]) -> dict[str, float]:
    figures = {"median": statistics.median(values), "min": min(values), "max": max(values)}
    return {name: round(value, 3) for name, value in figures.items()} | {"rounds": len(values)}


def _environment(setting: Setting) -> dict[str, str]:
    return {name: str(value) for name, value in setting.items() if name.isupper()}


class Runner:
    """An entry and its worker, which is started again if it was cut off. Times are monotonic."""

    def __init__(self, name: str, entry: Entry) -> None:
        self._name, self.entry, self.setting = name, entry, entry.first_setting
        self._worker: Worker | None = None
        self._configured: Setting | None = None
        self._trials: list[dict[str, Any]] = []
        self._untried: list[Setting] = []
        self._facts: dict[str, Any] = {}
        self.rounds: list[Round] = []

    def choose(self, sample: Any, optional_until: float, deadline: float) -> float:
        """Goes through its choices one at a time, keeps the fastest, and returns that speed."""
        best = self._try(self.setting, sample, deadline, math.inf)
        for name, values in self.entry.choices.items():
            for value in values[1:]:
                setting = {**self.setting, name: value}
                patience = _HOPELESS * best.seconds + _SLACK_SECONDS
                try:
                    tried = self._try(setting, sample, optional_until, patience)
                except Failed:
                    if time.monotonic() >= optional_until:
                        self._untried.append({name: value})
                    continue
                if tried.speed > best.speed:
                    best, self.setting = tried, setting
        if self._worker and self._worker.is_open:
            self._ask(deadline, "rest")
        return best.speed

    def warm_up(self, sample: Any, deadline: float) -> None:
        self._configure(self.setting, deadline)
        if self.entry.rounds:
            self._ask(deadline, "warm_up", sample)

    def run(self, sample: Any, deadline: float) -> None:
        self.rounds.append(self._ask(deadline, "timed", sample))
        self._facts = self._ask(deadline + _SLACK_SECONDS, "report")
        logger.info("%s: %.2f turns/s", self._name, self.rounds[-1].speed)

    def result(self) -> Result:
        first = self.rounds[0]
        report: dict[str, Any] = {"turns": round(first.turns, 1), **self.setting, **self._facts}
        if not self.entry.rounds:
            return Result(report, first.written, math.nan)
        speeds = [each.speed for each in self.rounds]
        report = {"turns_per_second": spread(speeds), **report}
        if replies := [seconds for each in self.rounds for seconds in each.reply_seconds]:
            report["median_reply_ms"] = round(1000 * statistics.median(replies), 1)
        if len(self._trials) > 1:
            report["trials"] = self._trials
        return Result(report, first.written, statistics.median(speeds), self._untried)

    def close(self) -> None:
        if self._worker:
            self._worker.close()

    def start(self, setting: Setting) -> Callable[[float], None]:
        """Has the side load and take that setting, and returns what waits for that."""
        worker, steps = self._worker, []
        is_other = _environment(setting) != _environment(self._configured or {})
        if not worker or not worker.is_open or is_other:
            self.close()
            worker = self._worker = Worker(_environment(setting))
            steps.append(worker.load(self.entry.side, *self.entry.arguments))
        if steps or setting != self._configured:
            steps.append(worker.ask("configure", setting))
        self._configured = setting

        def wait(deadline: float) -> None:
            for step in steps:
                worker.wait(step, deadline - time.monotonic())

        return wait

    def _configure(self, setting: Setting, deadline: float) -> None:
        if time.monotonic() > deadline:
            raise Failed("there was no time for it")
        self.start(setting)(deadline)

    def _try(self, setting: Setting, sample: Any, deadline: float, patience: float) -> Round:
        """Loading and compiling may take until the deadline, and a run only `patience` seconds."""

        def soon() -> float:
            return min(deadline, time.monotonic() + patience)

        began, trial = time.monotonic(), dict(setting)
        self._trials.append(trial)
        try:
            self._configure(setting, deadline)
            self._ask(deadline if self.entry.compiles else soon(), "warm_up", sample)
            done = self._ask(soon(), "timed", sample)
            if done.seconds < _SURE_SECONDS:
                done = min(done, self._ask(soon(), "timed", sample), key=lambda each: each.seconds)
            trial["turns_per_second"] = round(done.speed, 2)
            return done
        except Failed as why:
            trial["failed"] = str(why)
            raise
        finally:
            trial["seconds"] = round(time.monotonic() - began, 1)
            logger.info("%s tried %s", self._name, trial)

    def _ask(self, deadline: float, method: str, *arguments: Any) -> Any:
        assert self._worker
        return self._worker.wait(self._worker.ask(method, *arguments), deadline - time.monotonic())


def race(contest: Contest, seconds: float) -> dict[str, Result | str]:
    """Each side's result, or why it has none, within so many seconds.

    Rounds go from side to side, so that a slow spell of the machine hits all alike.
    """
    began = time.monotonic()
    deadline, trials_end = began + seconds, began + _FOR_TRIALS * seconds
    runners = {name: Runner(name, entry) for name, entry in contest.entries.items()}
    failures: dict[str, str] = {}

    @contextlib.contextmanager
    def noting_failure(name: str) -> Iterator[None]:
        try:
            yield
        except Failed as why:
            failures[name] = str(why)

    try:
        speeds: dict[str, float] = {}
        choosing = [name for name, each in runners.items() if each.entry.choices]
        for name in (name for name, each in runners.items() if each.entry.rounds):
            share = (trials_end - time.monotonic()) / max(1, len(set(choosing) - {*speeds}))
            with noting_failure(name):
                until = time.monotonic() + share
                speeds[name] = runners[name].choose(contest.trial, until, deadline)
        leading = max((speed for name, speed in speeds.items() if name != OURS), default=0)
        rounds = {name: max(1, each.entry.rounds) for name, each in runners.items()}
        rounds |= {n: 1 for n in speeds if n != OURS and _FAR_BEHIND * speeds[n] < leading}
        a_turn = sum((1 + rounds[name]) / speed for name, speed in speeds.items()) or math.inf
        sample = contest.sample(_FOR_ROUNDS * max(0, deadline - time.monotonic()) / a_turn)
        for number in range(max(rounds.values())):
            # Those with few rounds go first, and their memory is then free.
            due = [n for n in sorted(rounds, key=rounds.__getitem__) if number < rounds[n]]
            due = [name for name in due if name not in failures]
            needed = sum(runners[name].rounds[-1].seconds for name in due) if number else 0
            if number and time.monotonic() + needed > deadline:
                break
            for name in due:
                with noting_failure(name):
                    if not number:
                        runners[name].warm_up(sample, deadline)
                    runners[name].run(sample, deadline)
                if number + 1 == rounds[name]:
                    runners[name].close()
        return {n: each.result() if each.rounds else failures[n] for n, each in runners.items()}
    finally:
        for runner in runners.values():
            runner.close()


def one_by_one(
    entries: Mapping[str, Entry], sample: Any, seconds: float
) -> Iterator[tuple[str, Result | str]]:
    """For sides that each need a whole accelerator. Gives each one's result, or why it has none.

    All load and compile at once. Each is then timed alone at its first setting, and ends.
    """
    deadline = time.monotonic() + seconds
    runners = {name: Runner(name, entry) for name, entry in entries.items()}
    try:
        for name, wait in [(name, each.start(each.setting)) for name, each in runners.items()]:
            try:
                wait(deadline - 0.4 * seconds)
            except Failed as why:
                del runners[name]
                yield name, str(why)
        for name, runner in runners.items():
            try:
                runner.warm_up(sample, deadline)
                for _ in range(runner.entry.rounds):
                    runner.run(sample, deadline)
                yield name, runner.result()
            except Failed as why:
                yield name, str(why)
            runner.close()
    finally:
        for runner in runners.values():
            runner.close()
