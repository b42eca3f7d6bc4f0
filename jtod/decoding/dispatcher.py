"""A few engines for many threads, whose turns they decode together."""

import functools
import threading
from collections.abc import Callable
from concurrent.futures import Future

from jtod.decoding.buckets import Buckets
from jtod.decoding.engine import Engine, run_all
from jtod.decoding.predictor import default_batch_size, engine_count
from jtod.decoding.stages import Loaded, Stages
from jtod.recipes.jobs import Decoded, Job
from jtod.runtime import sharding

_MOST_ROWS = 32


class Dispatcher:
    """An engine has a thread only while it has work, so nothing needs closing."""

    def __init__(self, stages: Stages, loaded: Loaded, batch_size: int | None) -> None:
        fitting = default_batch_size(stages, sharding.one_device())
        self._buckets = Buckets.for_serving(stages, batch_size or min(_MOST_ROWS, fitting))
        self._new_engine = functools.partial(Engine[Job], stages, loaded, self._buckets)
        self._first: Engine[Job] | None = self._new_engine()  # none after a failure
        # The last is taken first. One that has never run, or has failed, is made when it is needed.
        self._idle = [*[None] * (engine_count(stages) - 1), self._first]
        self._lock = threading.Lock()
        self._waiting: dict[Job, Future[Decoded]] = {}  # first come, first served

    def compilations(self) -> list[Callable[[], None]]:
        """All engines share these programs."""
        return (self._first or self._new_engine()).compilations()

    def warm_up(self) -> None:
        run_all(self.compilations())

    def decode(self, job: Job) -> Decoded:
        self._buckets.require_room(job)  # here, where it fails no other turn
        future: Future[Decoded] = Future()
        with self._lock:
            self._waiting[job] = future
            if self._idle:
                engine = self._idle.pop()
                threading.Thread(target=self._run, args=[engine], name="jtod-decoder").start()
        return future.result()

    def _run(self, engine: Engine[Job] | None) -> None:
        started: dict[Job, Future[Decoded]] = {}
        while True:
            with self._lock:
                if not self._waiting and not (engine and engine.is_busy):
                    self._idle.append(engine)
                    return
                jobs = list(self._waiting)[: engine.room if engine else 1]
                started |= {job: self._waiting.pop(job) for job in jobs}
            try:
                engine = engine or self._new_engine()  # a full device can refuse
                if jobs:
                    engine.start(jobs)
                    continue
                for job, decoded in engine.step():
                    started.pop(job).set_result(decoded)
            except Exception as error:  # the turns in the batch fail, and later ones start afresh
                while started:
                    started.popitem()[1].set_exception(error)
                engine = self._first = None
