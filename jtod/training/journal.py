"""Training's figures: a progress bar, TensorBoard logs and a file of learning curves."""

import json
import time
from collections.abc import Mapping
from typing import Self

import numpy as np
from tensorboardX import SummaryWriter

from jtod import files
from jtod.progress import progress_bar
from jtod.workdir import Workdir


class Journal:
    def __init__(self, workdir: Workdir, start: int, steps: int, every: int) -> None:
        # Steps after the checkpoint are about to be taken again.
        kept = [point for point in workdir.curves() if point["step"] <= start]
        files.write(workdir.curves_file, "".join(json.dumps(point) + "\n" for point in kept))
        self._curves = workdir.curves_file.open("a", buffering=1)
        self._board = SummaryWriter(str(workdir.logs), purge_step=start + 1)
        self._bar = progress_bar("train", "step", steps, start)
        self._steps, self._every = steps, every
        self._window: list[Mapping[str, float]] = []
        self._turns = 0
        self._since = time.perf_counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()
        self._board.close()
        self._curves.close()

    def trained(self, step: int, figures: Mapping[str, float], turns: int) -> None:
        self._window.append(figures)
        self._turns += turns
        self._bar.set_postfix(loss=f"{figures['loss']:.3f}", refresh=False)
        self._bar.update()
        if step % self._every == 0 or step == self._steps:
            means = {name: float(np.mean([f[name] for f in self._window])) for name in figures}
            now = time.perf_counter()
            self._record(
                "train", step, means | {"turns_per_second": self._turns / (now - self._since)}
            )
            self._window, self._turns, self._since = [], 0, now

    def validated(self, step: int, figures: Mapping[str, float], seconds: float) -> None:
        self._since += seconds
        if figures:
            self._record("dev", step, figures)

    def _record(self, split: str, step: int, figures: Mapping[str, float]) -> None:
        for name, value in figures.items():
            self._board.add_scalar(f"{split}/{name}", value, step)
        self._board.flush()
        self._curves.write(json.dumps({"split": split, "step": step, **figures}) + "\n")
