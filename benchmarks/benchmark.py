"""Holding the contests one after the other, each in its share of the time."""

import importlib.util
import logging
import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from benchmarks import report
from benchmarks.contest import OURS, Contest, Result, race
from benchmarks.contests import Contests, Sizes
from benchmarks.worker import Failed, Worker
from benchmarks.workload import Sampler, Trained, shipped
from jtod.corpora.load import open_corpus
from jtod.corpora.selection import Selection
from jtod.scoring.scorer import Scorer
from jtod.workdir import Workdir

logger = logging.getLogger(__name__)

# In the order in which they are held, with their shares of the time. What one leaves goes on.
SHARES = {"train": 10, "decode": 8, "latency": 4, "serve": 3}
USUAL = tuple(SHARES)
SHARES |= {"drafting": 3, "drafting_live": 2, "fast_recipe": 2, "host": 2}
_ON_A_TRAINED_RUN = {"decode", "latency", "serve", "drafting", "drafting_live"}
_OWN_RUN_SHARE, _OWN_RUN_STEPS = 8, 256
_NEEDS = {
    "reference": ["torch"],
    "torch_best": ["torch"],
    "generate": ["torch"],
    "ctranslate2": ["torch", "ctranslate2"],  # it converts with PyTorch
}


class Benchmark:
    """`model` has the settings of any new model, and `settings` those that jtod decodes by."""

    def __init__(
        self,
        data: str,
        workdir: Path | None,
        folder: Path,
        seconds: float,
        model: Mapping[str, Any],
        settings: Mapping[str, Any],
        sizes: Sizes,
    ) -> None:
        self._began = time.monotonic()
        self._end = self._deadline = self._began + seconds
        self._data, self._folder, self._model, self._has_run = data, folder, model, bool(workdir)
        own = {"data.path": data, "predict.temperature": 0, **settings}
        self._trained = Trained(workdir or folder / "run", own)
        if workdir:
            Workdir(workdir).load_model()
            Workdir(workdir).check(self._trained.config)
            self._trained.config.recipe.require_conversation("the benchmark")
        config = self._trained.config if workdir else shipped("mttod-fast", data, **model)
        self._corpus = open_corpus(config.data)
        sampler = Sampler(self._corpus)
        machine = self._do("benchmarks.untrained:describe_device")
        self._contests = Contests(data, sampler, folder, machine["backend"], sizes)
        self._serving_seconds = sizes.serving_seconds
        self._obstacles: dict[str, str] | None = None  # of the peers, once the run is exported
        self._results: dict[str, dict[str, Result]] = {}
        cores = len(os.sched_getaffinity(0))
        self._detail: dict[str, Any] = {
            "machine": machine | {"host": platform.platform(), "cores": cores},
            "data": self._corpus.name,
            "backbone": model["model.backbone"],
            "left_out": {},
            "seconds_by_part": {},
        }

    def run(self, names: Sequence[str]) -> dict[str, Any]:
        shares = {name: share for name, share in SHARES.items() if name in names}
        if not self._has_run and shares.keys() & _ON_A_TRAINED_RUN:
            shares = {"own_run": _OWN_RUN_SHARE, **shares}
        for name in list(shares):
            began, whole = time.monotonic(), sum(shares.values())
            self._deadline = began + (self._end - began) * shares.pop(name) / whole
            logger.info("== %s, in at most %.0f s", name, self._left)
            try:
                if name in _ON_A_TRAINED_RUN and not self._has_run:
                    raise Failed("there is no trained run")
                self._part(name)()
            except Failed as why:
                self._leave_out(name, str(why))
            self._detail["seconds_by_part"][name] = round(time.monotonic() - began)
        detail = self._detail | {"seconds": round(time.monotonic() - self._began)}
        return report.headlines(self._results, detail.get("serve")) | {"detail": detail}

    def _part(self, name: str) -> Callable[[], None]:
        contests, trained = self._contests, self._trained
        return {
            "own_run": self._train_own_run,
            "train": lambda: self._training(name, "mttod-small", has_peers=True),
            "decode": lambda: self._against_peers(name, contests.decode(trained), is_scored=True),
            "latency": lambda: self._against_peers(name, contests.latency(trained)),
            "serve": self._serve,
            "drafting": lambda: self._hold(name, contests.drafting(trained), is_scored=True),
            "drafting_live": lambda: self._hold(name, contests.drafting_live(trained)),
            "fast_recipe": lambda: self._training(name, "mttod-fast", has_peers=False),
            "host": lambda: self._hold(name, contests.host(self._model)),
        }[name]

    @property
    def _left(self) -> float:
        return self._deadline - time.monotonic()

    def _do(self, function: str, *arguments: Any) -> Any:
        """In a process of its own, as this one must not hold the accelerator."""
        with Worker() as worker:
            return worker.wait(worker.call(function, *arguments), self._left)

    def _train_own_run(self) -> None:
        """A run that is told to stop saves a checkpoint first."""
        workdir, steps = self._trained.workdir, _OWN_RUN_STEPS
        settings = {"data.path": self._data, "train.max_steps": steps, **self._model}
        command = [sys.executable, "-m", "jtod.main", "train", "--config=mttod-fast"]
        command += [f"--workdir={workdir}", *(f"--set={k}={v}" for k, v in settings.items())]
        with subprocess.Popen(command, stdout=sys.stderr) as training:
            for share, stop in ((0.85, training.terminate), (1, training.kill)):
                try:
                    training.wait(max(0, share * self._left))
                except subprocess.TimeoutExpired:
                    stop()
        if not Workdir(workdir).latest_step:
            raise Failed("training left no checkpoint; give a --workdir")
        self._has_run = True
        self._detail["own_run"] = {"config": "mttod-fast", "steps": Workdir(workdir).latest_step}

    def _training(self, name: str, config: str, has_peers: bool) -> None:
        contest = self._contests.train(config, self._model, has_peers)
        (work,) = contest.entries[OURS].arguments
        if has_peers:
            self._do("benchmarks.untrained:save_for_peers", work.config, work.folder)
        self._hold(name, contest)
        peaks = self._detail["machine"]["peak_gflops"]
        for side, result in self._results[name].items():
            use = report.use_of_device(result, work.training_gflop_a_turn, peaks)
            self._detail[name][side] |= use

    def _export(self) -> dict[str, str]:
        """Returns why a peer cannot read the run, for any that cannot."""
        folder, step = self._folder / "export", None
        try:
            step = self._do("benchmarks.ours:export_for_peers", self._trained, folder)
            self._detail["trained"] = {"workdir": str(self._trained.workdir), "step": step}
            if not self._obstacle("ctranslate2"):
                self._do("benchmarks.peer_ctranslate2:convert", folder)
        except Failed as why:
            peers = ["ctranslate2", *["generate"] * (step is None)]
            return dict.fromkeys(peers, f"its copy of the model was not made: {why}")
        return {}

    def _against_peers(self, name: str, contest: Contest, is_scored: bool = False) -> None:
        if self._obstacles is None:
            self._obstacles = self._export()
        self._hold(name, contest, is_scored)

    def _serve(self) -> None:
        # It lasts as long as 17 rounds, once the server has compiled.
        seconds = min(self._serving_seconds, self._left / 40)
        self._detail["serve"] = self._do("benchmarks.serving:measure", self._trained, seconds)

    def _hold(self, name: str, contest: Contest, is_scored: bool = False) -> None:
        scorer = Scorer(self._corpus, "test", "standard", Selection()) if is_scored else None
        outcomes = {side: why for side in contest.entries if (why := self._obstacle(side))}
        entries = {side: entry for side, entry in contest.entries.items() if side not in outcomes}
        self._results[name] = {}
        for side, outcome in (
            race(contest._replace(entries=entries), self._left) | outcomes
        ).items():
            if isinstance(outcome, str):
                self._leave_out(f"{name}.{side}", outcome)
            else:
                self._results[name][side] = outcome
                if outcome.untried:
                    self._leave_out(f"{name}.{side}", f"no time to try {outcome.untried}")
        self._detail[name] = report.side_by_side(self._results[name], scorer)

    def _obstacle(self, side: str) -> str | None:
        if side in _NEEDS and self._detail["machine"]["backend"] == "tpu":
            return "it would run on the CPU"
        known = (self._obstacles or {}).get(side)
        missing = (need for need in _NEEDS.get(side, ()) if not importlib.util.find_spec(need))
        return next((f"{need} is not installed" for need in missing), known)

    def _leave_out(self, name: str, why: str) -> None:
        self._detail["left_out"][name] = why
        logger.info("Leaving out %s: %s", name, why)
