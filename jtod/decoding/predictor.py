"""Decoding many turns: shortest first, and with the driver that suits the devices."""

import heapq
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

import numpy as np
from jax.sharding import Mesh

from jtod.decoding.buckets import Buckets
from jtod.decoding.engine import Engine, run_all
from jtod.decoding.stages import Loaded, Stages
from jtod.decoding.turn import CompiledTurn
from jtod.recipes.jobs import Decoded, Job
from jtod.runtime import devices, hosts
from jtod.runtime.heap import HEAP

J = TypeVar("J", bound=Job)

_NEEDS_ALL_SHAPES = 100  # jobs
# A pass is too small for XLA to share well among cores, so each core gets an engine. Python cannot
# keep more than this many busy.
_MOST_ENGINES = 4


def engine_count(stages: Stages) -> int:
    return min(devices.cores(), _MOST_ENGINES) if stages.is_on_cpu else 1


def default_batch_size(stages: Stages, mesh: Mesh) -> int:
    """On an accelerator, up to 512 turns a device, as far as a third of its memory holds them."""
    if stages.is_on_cpu:
        return 16 if stages.ngrams else 32  # a pass then has 32 tokens
    arch, width = stages.blueprint.arch, stages.max_input
    caches = 2 * len(stages.lengths) * arch.decoder_layers * stages.length * arch.heads * arch.d_kv
    numbers = 2 * caches + 4 * width * arch.d_model + arch.heads * width**2  # with working copies
    a_turn = numbers * np.dtype(stages.blueprint.compute.dtype).itemsize
    room = devices.device_bytes(mesh) / 3 / a_turn
    return mesh.size * max((2**n for n in range(10) if 2**n <= room), default=1)


class Backlog(Generic[J]):
    """The jobs that wait, shortest input first, so that a batch's inputs are about equally long."""

    def __init__(self) -> None:
        self._heap: list[tuple[int, int, J]] = []
        self._added = 0

    def __len__(self) -> int:
        return len(self._heap)

    def add(self, job: J) -> None:
        self._added += 1
        heapq.heappush(self._heap, (len(job.input_ids), self._added, job))

    def take(self, most: int) -> list[J]:
        return [heapq.heappop(self._heap)[2] for _ in range(min(most, len(self)))]


class Predictor:
    """On one device, finished rows are refilled. On a mesh, each batch is one compiled turn."""

    def __init__(self, stages: Stages, mesh: Mesh, batch_size: int, refills: bool = True) -> None:
        self.stages, self._batch_size = stages, batch_size
        self._turn = (
            CompiledTurn(stages, mesh, batch_size) if mesh.size > 1 or not refills else None
        )

    def decode(
        self, loaded: Loaded, backlog: Backlog[J], before_step: Callable[[], None] = lambda: None
    ) -> Iterator[tuple[J, Decoded]]:
        """Yields each job when it is done, until none waits. Jobs may be added meanwhile.

        On several hosts, each has a backlog of its own: its `sharding.host_share` of the work.
        """
        if self._turn:
            while True:
                jobs = backlog.take(len(self._turn.own_rows))
                longest = hosts.maximum(max((len(job.input_ids) for job in jobs), default=0))
                if not longest:
                    return
                before_step()
                yield from zip(jobs, self._turn.decode(loaded, jobs, longest), strict=True)
                HEAP.release_surplus()
        buckets = Buckets.for_prediction(self.stages, self._batch_size)
        count = min(engine_count(self.stages), len(backlog) // self._batch_size)
        idle = [Engine[J](self.stages, loaded, buckets) for _ in range(max(count, 1))]
        if not self.stages.is_on_cpu and len(backlog) >= _NEEDS_ALL_SHAPES:
            run_all(idle[0].compilations())  # side by side, on cores that would otherwise be idle
        # The engines go in a fixed order, so that the batches do not depend on timing.
        steps: deque[tuple[Engine[J], Future[list[tuple[J, Decoded]]]]] = deque()
        with ThreadPoolExecutor(len(idle)) as threads:
            while backlog or steps or (idle and idle[-1].is_busy):
                if idle and (backlog or idle[-1].is_busy):
                    engine = idle.pop()
                    before_step()
                    while jobs := backlog.take(engine.room):
                        engine.start(jobs)
                    steps.append((engine, threads.submit(engine.step)))
                else:
                    engine, step = steps.popleft()
                    yield from step.result()
                    idle.append(engine)
                    HEAP.release_surplus()
