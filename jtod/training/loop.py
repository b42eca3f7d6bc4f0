"""The training loop. A run's position is its step: batches and dropout follow from the seed."""

import contextlib
import logging
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping

import jax
import numpy as np
from jax.sharding import Mesh
from jax.typing import ArrayLike

from jtod import devices
from jtod.config import Config
from jtod.errors import DivergedError
from jtod.heap import HEAP
from jtod.model.t5 import Blueprint, Weights
from jtod.training.checkpoints import Checkpoints
from jtod.training.journal import Journal
from jtod.training.loss import Terms, mean_losses
from jtod.training.step import (
    TrainState,
    compile_evaluation,
    compile_step,
    learning_rate,
    make_optimizer,
)
from jtod.training.stream import Stream
from jtod.workdir import Workdir

logger = logging.getLogger(__name__)

Figures = dict[str, float]


@contextlib.contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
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


class Trainer:
    """`score_dev` decodes and scores dev with the given weights, if checkpoints are chosen so."""

    def __init__(
        self,
        config: Config,
        blueprint: Blueprint,
        mesh: Mesh,
        stream: Stream,
        dev: Stream | None,
        score_dev: Callable[[Weights], Figures],
    ) -> None:
        self._train = config.train
        self._blueprint, self._mesh = blueprint, mesh
        self._stream, self._dev, self._score_dev = stream, dev, score_dev
        self._key = jax.random.key(config.seed)
        self._step = compile_step(blueprint, config.train, mesh)
        self._evaluate = compile_evaluation(blueprint, mesh)
        self.steps = config.train.max_steps or config.train.epochs * stream.plan.steps_an_epoch

    def run(self, workdir: Workdir, initial: Callable[[], Weights]) -> None:
        """Trains to the last step, from the newest checkpoint or else from `initial()`."""
        with Checkpoints(workdir.checkpoints) as checkpoints:
            start = checkpoints.latest or 0
            if start >= self.steps:
                logger.info("Training is complete at step %d", start)
                return
            logger.info(
                "Training steps %d to %d on %d %s device(s), in %d shape(s), %.0f%% real tokens",
                *(start + 1, self.steps, self._mesh.size, jax.default_backend()),
                *(self._stream.plan.shapes, 100 * self._stream.fill),
            )
            with (
                Journal(workdir, start, self.steps, self._train.log_every) as journal,
                _deferred_interrupt() as interrupted,
            ):
                state = self._first_state(checkpoints, initial)
                HEAP.release()
                self._take_steps(state, start, checkpoints, journal, interrupted)

    def _first_state(self, checkpoints: Checkpoints, initial: Callable[[], Weights]) -> TrainState:
        optimizer, whole = make_optimizer(self._train), devices.replicated(self._mesh)
        if checkpoints.latest is None:
            weights = jax.device_put(initial(), whole)
            return TrainState(weights, jax.jit(optimizer.init, out_shardings=whole)(weights))
        shapes = self._blueprint.shapes
        wanted = TrainState(shapes, jax.eval_shape(optimizer.init, shapes))
        return checkpoints.load_state(checkpoints.latest, wanted, whole)

    def _take_steps(
        self,
        state: TrainState,
        start: int,
        checkpoints: Checkpoints,
        journal: Journal,
        interrupted: threading.Event,
    ) -> None:
        every = self._train.checkpoint_every or self._stream.plan.steps_an_epoch
        running: list[tuple[int, Mapping[str, ArrayLike], int]] = []
        for done, batch in enumerate(self._stream.batches(start, self.steps), start + 1):
            rate = learning_rate(self._train, done - 1, self.steps)
            state, terms = self._step(state, batch, rate, jax.random.fold_in(self._key, done))
            turns = int(batch["input"]["segments"].max(-1).sum())
            running.append((done, {**terms, "learning_rate": rate}, turns))
            is_due, is_stopping = done % every == 0 or done == self.steps, interrupted.is_set()

            # Reading a step's figures one step late keeps the devices busy.
            while len(running) > (0 if is_due or is_stopping else 1):
                step, figures, turns = running.pop(0)
                journal.trained(step, _finite(figures, step, checkpoints), turns)
            HEAP.release_surplus()
            if is_due or is_stopping:
                HEAP.release()
                began = time.perf_counter()
                scores = self._validate(state.weights, done, checkpoints, in_full=is_due)
                HEAP.release()
                checkpoints.save(done, state, self._merit(scores))
                journal.validated(done, scores, time.perf_counter() - began)
            if is_stopping:
                logger.info("Stopping at step %d; the same command resumes from there", done)
                raise KeyboardInterrupt

    def _validate(
        self, weights: Weights, step: int, checkpoints: Checkpoints, in_full: bool
    ) -> Figures:
        """Dev figures, if any are due. Weights that give no finite loss are never saved."""
        if in_full and self._dev and self._train.best_by == "loss":
            scores = _finite(
                self._losses(weights, self._dev, self._dev.plan.steps_an_epoch), step, checkpoints
            )
        else:
            _finite(self._losses(weights, self._stream, 1), step, checkpoints)
            scores = self._score_dev(weights) if in_full and self._dev else {}
        if scores:
            logger.info(
                "Dev at step %d: %s", step, ", ".join(f"{k} {v:.4g}" for k, v in scores.items())
            )
        return scores

    def _losses(self, weights: Weights, stream: Stream, batches: int) -> Terms:
        results = jax.device_get([self._evaluate(weights, b) for b in stream.batches(0, batches)])
        sums, counts = jax.tree.map(lambda *parts: np.sum(parts), *results)
        return mean_losses(sums, counts, self._train)

    def _merit(self, scores: Figures) -> float | None:
        best_by = self._train.best_by
        return (-scores[best_by] if best_by == "loss" else scores[best_by]) if scores else None


def _finite(terms: Mapping[str, ArrayLike], step: int, checkpoints: Checkpoints) -> Figures:
    figures = {name: float(value) for name, value in jax.device_get(terms).items()}
    if not all(map(math.isfinite, figures.values())):
        kept = checkpoints.latest
        raise DivergedError(
            f"the loss stopped being finite at step {step}; "
            + (f"the checkpoint of step {kept} is kept" if kept else "no checkpoint was saved")
            + ". Try a lower train.learning_rate in a new workdir"
        )
    return figures
