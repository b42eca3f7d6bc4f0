"""Training's figures: a progress bar, TensorBoard logs and a file of learning curves."""

import collections
import json
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np

from jtod.runtime import hosts
from jtod.utils import files
from jtod.utils.progress import progress_bar
from jtod.workdir import Workdir

_SECONDS_BETWEEN_WRITES = 10

Callback = Callable[[int, dict[str, float]], object]  # gets a step, and figures such as train/loss


def _tensorboard() -> Any:
    """It would import any PyTorch that it finds, which takes seconds, only to name a type."""
    torch = sys.modules.setdefault("torch", None)  # type: ignore[arg-type]
    try:
        import tensorboardX
    finally:
        if torch is None:
            del sys.modules["torch"]
    return tensorboardX


class MetricsWriter:
    """Shows and saves training's figures. Of several hosts, only the first writes anything."""

    def __init__(
        self, workdir: Workdir, start: int, steps: int, every: int, callback: Callback | None
    ) -> None:
        self._file, self._callback = workdir.curves_file, callback
        # Steps after the checkpoint are about to be taken again.
        self._curves = [point for point in workdir.curves() if point["step"] <= start]
        self._board = _tensorboard().SummaryWriter(
            str(workdir.logs), purge_step=start + 1, write_to_disk=hosts.is_leader()
        )
        self._bar = progress_bar("train", "step", steps, start)
        self._steps, self._every = steps, every
        self._window: list[Mapping[str, float]] = []
        self._work: collections.Counter[str] = collections.Counter()
        self._shown: dict[str, str] = {}
        self._since = self._written = time.perf_counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()
        self._board.close()
        self.flush()

    def trained(self, step: int, figures: Mapping[str, float], work: Mapping[str, float]) -> None:
        """`work` has the step's `turns`, `tokens`, `model_flops` and `input_wait`, in seconds."""
        self._window.append(figures)
        self._work.update(work)
        if step % self._every == 0 or step == self._steps:
            means = {name: float(np.mean([f[name] for f in self._window])) for name in figures}
            seconds = time.perf_counter() - self._since
            waited = self._work.pop("input_wait")
            rates = {f"{name}_per_second": done / seconds for name, done in self._work.items()}
            self._record(
                "train", step, means | rates | {"input_wait_seconds": waited, "seconds": seconds}
            )
            self._shown = {
                "tokens/s": f"{rates['tokens_per_second']:.0f}",
                "GFLOP/s": f"{rates['model_flops_per_second'] / 1e9:.3g}",
                "input wait": f"{waited / seconds:.1%}",
            }
            self._window, self._work = [], collections.Counter()
            self._since += seconds
        self._bar.set_postfix({"loss": f"{figures['loss']:.3f}"} | self._shown, refresh=False)
        self._bar.update()

    def validated(self, step: int, figures: Mapping[str, float], seconds: float) -> None:
        self._since += seconds
        if figures:
            # A step may be scored again, or by its loss and then by Combined.
            for point in [p for p in self._curves if (p["split"], p["step"]) == ("dev", step)]:
                self._curves.remove(point)
                figures = {n: v for n, v in point.items() if n not in ("split", "step")} | {
                    **figures
                }
            self._record("dev", step, figures)
            self.flush()

    def flush(self) -> None:
        self._written = time.perf_counter()
        if hosts.is_leader():  # whole, as a bucket's file cannot be appended to
            files.write(self._file, "".join(json.dumps(point) + "\n" for point in self._curves))

    def _record(self, split: str, step: int, figures: Mapping[str, float]) -> None:
        named = {f"{split}/{name}": value for name, value in figures.items()}
        for name, value in named.items():
            self._board.add_scalar(name, value, step)
        self._curves.append({"split": split, "step": step, **figures})
        if time.perf_counter() - self._written > _SECONDS_BETWEEN_WRITES:
            self._board.flush()
            self.flush()
        if self._callback and hosts.is_leader():
            self._callback(step, named)
