"""The training loop. A run's position is its step: batches and dropout follow from the seed."""

import functools
import logging
import math
import threading
import time
from collections.abc import Callable, Mapping

import jax
import numpy as np
from jax.typing import ArrayLike

from jtod.config import Config
from jtod.errors import DivergedError, UserError
from jtod.model.flops import TRAINING_PASSES, forward_flops
from jtod.model.t5 import Weights
from jtod.runtime import compilations, hosts
from jtod.runtime.heap import HEAP
from jtod.runtime.profiling import Profiler
from jtod.training import memory
from jtod.training.checkpoints import Checkpoints
from jtod.training.interrupts import deferred_interrupt
from jtod.training.loss import Terms, mean_losses
from jtod.training.metrics import Callback, MetricsWriter
from jtod.training.step import (
    TrainState,
    compacted,
    compile_evaluation,
    first_state,
    learning_rate,
    state_shapes,
)
from jtod.training.stream import Stream
from jtod.workdir import Workdir

logger = logging.getLogger(__name__)

Figures = dict[str, float]

_STEPS_BETWEEN_VOTES = 10  # on whether to stop, which make several hosts wait for each other


class Trainer:
    """`score_dev` decodes and scores dev with the given weights, if checkpoints are chosen so.

    A later stage of a run has a schedule and batches of its own, and comes `after` so many steps.
    """

    def __init__(
        self,
        config: Config,
        setup: memory.Setup,
        dev: Stream | None,
        score_dev: Callable[[Weights], Figures],
        after: int = 0,
    ) -> None:
        self._setup, self._profile, self._after = setup, config.profile, after
        self._blueprint, self._train, self._mesh, self._losses, stream_for = setup
        stream = stream_for(config.train)
        self._stream, self._dev, self._score_dev = stream, dev, score_dev
        self._key = jax.random.key(config.seed)
        self._evaluate = compile_evaluation(self._blueprint, self._train, self._mesh, self._losses)
        own_steps = config.train.max_steps or config.train.epochs * stream.plan.steps_an_epoch
        self.steps = after + own_steps
        self._every = config.train.checkpoint_every or stream.plan.steps_an_epoch

    @functools.cached_property
    def _step(self) -> Callable[..., tuple[TrainState, Terms]]:
        return memory.checked_step(self._setup, self._stream)

    def first_state(self, weights: Weights) -> TrainState:
        _ = self._step  # refuses a step that will not fit, before the weights fill the devices
        return first_state(weights, self._train, self._mesh)

    def run(self, workdir: Workdir, state: TrainState | None, callback: Callback | None) -> None:
        """Trains to the last step, from the newest whole checkpoint or else from `state`."""
        with Checkpoints(workdir.checkpoints) as checkpoints:
            start = 0
            if state is None or checkpoints.latest is not None:
                if (checkpoints.latest or 0) < self.steps:
                    _ = self._step  # as in `first_state`
                shapes = state_shapes(self._blueprint, self._train)
                start, state = checkpoints.resume(shapes, self._mesh)
                if start < self._after:  # the checkpoint that it begins from was damaged
                    raise UserError(f"run the command again, to resume from step {start}")
            lacks_dev_score = (
                self._is_due(start) and self._dev and checkpoints.dev_score(start) is None
            )
            if not lacks_dev_score and (
                start >= self.steps or self._stops_early(start, checkpoints)
            ):
                logger.info("Training is complete at step %d", start)
                return
            logger.info(
                "Training steps %d to %d on %d %s device(s) (%s), "
                "in %d shape(s), %.0f%% real tokens",
                *(start + 1, self.steps, self._mesh.size, jax.default_backend()),
                " × ".join(f"{axis} {size}" for axis, size in self._mesh.shape.items()),
                *(len(self._stream.plan.shapes), 100 * self._stream.plan.fill),
            )
            with (
                MetricsWriter(
                    workdir, start, self.steps, self._train.log_every, callback
                ) as metrics,
                Profiler(self._profile, "train", workdir.logs) as profiler,
                deferred_interrupt() as interrupted,
            ):
                if lacks_dev_score:  # the last process ended before it scored dev
                    self._evaluate_dev(state, start, checkpoints, metrics)
                    if self._stops_early(start, checkpoints):
                        return
                HEAP.release()
                self._take_steps(state, start, checkpoints, metrics, profiler, interrupted)

    def _is_due(self, step: int) -> bool:
        return step > 0 and ((step - self._after) % self._every == 0 or step == self.steps)

    def _stops_early(self, step: int, checkpoints: Checkpoints) -> bool:
        """Whether to stop early. It follows from the checkpoints, so a resumed run agrees."""
        if not self._train.patience or not self._is_due(step):
            return False
        checkpoints.wait()
        since_best = step - checkpoints.best if hosts.is_leader() else 0
        if stops := hosts.on_any(since_best >= self._train.patience * self._every):
            logger.info("Dev has not improved for %d checkpoint(s)", self._train.patience)
        return stops

    def _take_steps(
        self,
        state: TrainState,
        start: int,
        checkpoints: Checkpoints,
        metrics: MetricsWriter,
        profiler: Profiler,
        interrupted: threading.Event,
    ) -> None:
        running: list[tuple[int, Mapping[str, ArrayLike], Figures]] = []
        batches = self._stream.batches(start - self._after, self.steps - self._after)
        for done in range(start + 1, self.steps + 1):
            profiler.before_step(state)
            began = time.perf_counter()
            with jax.profiler.TraceAnnotation("input"):
                batch = next(batches)
            taken = done - 1 - self._after
            work = self._work(taken) | {"input_wait": time.perf_counter() - began}
            rate = learning_rate(self._train, taken, self.steps - self._after)
            key = jax.random.fold_in(self._key, done)
            with (
                compilations.logged(f"at step {done}"),
                jax.profiler.StepTraceAnnotation("train", step_num=done),
            ):
                state, terms = self._step(state, batch, rate, key)
            running.append((done, {**terms, "learning_rate": rate}, work))
            is_due = self._is_due(done)
            may_stop = jax.process_count() == 1 or is_due or done % _STEPS_BETWEEN_VOTES == 0
            is_stopping = may_stop and hosts.on_any(interrupted.is_set())

            # Reading a step's figures one step late keeps the devices busy.
            while len(running) > (0 if is_due or is_stopping else 1):
                step, figures, work = running.pop(0)
                metrics.trained(step, _finite(figures, step, checkpoints), work)
            HEAP.release_surplus()
            checkpoints.raise_failure()
            if done == self.steps and self._train.compact:
                state = compacted(state, self._mesh)
            if is_due or is_stopping:
                self._save(state, done, checkpoints, metrics)
            if is_stopping:
                checkpoints.record_dev_score(done, None)
                checkpoints.wait()
                logger.info("Stopped at step %d; the same command resumes from there", done)
                raise KeyboardInterrupt
            if is_due:
                self._evaluate_dev(state, done, checkpoints, metrics)
                if self._stops_early(done, checkpoints):
                    break
        checkpoints.wait()  # while a signal is still put off

    def _work(self, step: int) -> Figures:
        lengths = self._stream.lengths(step)
        return {
            "turns": len(lengths["input"]),
            "tokens": sum(int(each.sum()) for each in lengths.values()),
            "model_flops": TRAINING_PASSES * forward_flops(self._blueprint.arch, lengths),
        }

    def _save(
        self, state: TrainState, step: int, checkpoints: Checkpoints, metrics: MetricsWriter
    ) -> None:
        """Weights that give no finite loss are never saved."""
        began = time.perf_counter()
        HEAP.release()
        sample = self._dev if self._dev and self._train.best_by == "loss" else self._stream
        _finite(self._mean_losses(state.weights, sample, 1), step, checkpoints)
        metrics.flush()
        checkpoints.save(step, state._asdict())
        metrics.validated(step, {}, time.perf_counter() - began)

    def _evaluate_dev(
        self, state: TrainState, step: int, checkpoints: Checkpoints, metrics: MetricsWriter
    ) -> None:
        began = time.perf_counter()
        scores: Figures = {}
        if self._dev and self._train.best_by == "loss":
            losses = self._mean_losses(state.weights, self._dev, self._dev.plan.steps_an_epoch)
            scores = _finite(losses, step, checkpoints)
        elif self._dev:
            scores = self._score_dev(state.weights)
        if scores:
            logger.info(
                "Dev at step %d: %s", step, ", ".join(f"{k} {v:.4g}" for k, v in scores.items())
            )
        HEAP.release()
        metrics.validated(step, scores, time.perf_counter() - began)
        best_by = self._train.best_by
        sign = -1 if best_by == "loss" else 1
        checkpoints.record_dev_score(step, sign * scores[best_by] if scores else None)

    def _mean_losses(self, weights: Weights, stream: Stream, batches: int) -> Terms:
        results = jax.device_get([self._evaluate(weights, b) for b in stream.batches(0, batches)])
        sums, counts = jax.tree.map(lambda *parts: np.sum(parts), *results)
        return mean_losses(self._losses, sums, counts)


def _finite(terms: Mapping[str, ArrayLike], step: int, checkpoints: Checkpoints) -> Figures:
    figures = {name: float(value) for name, value in jax.device_get(terms).items()}
    if not all(map(math.isfinite, figures.values())):
        checkpoints.wait()
        kept = checkpoints.latest
        raise DivergedError(
            f"the loss stopped being finite at step {step}; "
            + (f"the checkpoint of step {kept} is kept" if kept else "no checkpoint was saved")
            + ". Try a lower train.learning_rate in a new workdir"
        )
    return figures
