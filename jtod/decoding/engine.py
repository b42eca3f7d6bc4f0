"""Continuous batching on one device: a waiting turn takes the row of each that finishes.

A turn is encoded, and then passes through one `Pool` of rows for each decoder.
"""

import functools
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from jax.profiler import TraceAnnotation

from jtod.decoding.buckets import Buckets
from jtod.decoding.encodings import Encoding, Encodings
from jtod.decoding.pool import Pool
from jtod.decoding.programs import programs_of
from jtod.decoding.stages import Loaded, Stages
from jtod.recipes.jobs import Decoded, Job
from jtod.runtime import devices
from jtod.utils.progress import progress_bar

J = TypeVar("J", bound=Job)


@dataclass
class _Ticket(Generic[J]):
    job: J
    encoding: Encoding
    written: list[list[int]] = field(default_factory=list)


def run_all(compilations: Sequence[Callable[[], None]]) -> None:
    with (
        ThreadPoolExecutor(min(8, devices.cores())) as threads,
        progress_bar("compile", "shape", len(compilations)) as bar,
    ):
        for _ in threads.map(lambda each: each(), compilations):
            bar.update()


class Engine(Generic[J]):
    """Give it up to `room` jobs with `start`, and call `step` while it is busy."""

    def __init__(self, stages: Stages, loaded: Loaded, buckets: Buckets) -> None:
        self._names, self._buckets = list(stages.lengths), buckets
        self._batch_size, self._group = buckets.batch_size, buckets.group
        programs, slots = programs_of(stages), len(self._names) * self._batch_size + 2 * self._group
        array, caches = programs.empty(loaded.encoder["embedding"], slots, buckets)
        self._encodings = Encodings(programs, loaded.encoder, buckets, array)
        self._pools: list[Pool[_Ticket[J]]] = [
            Pool(stages, loaded.decoders[name], most, buckets, self._encodings, cache)
            for (name, most), cache in zip(stages.lengths.items(), caches, strict=True)
        ]
        self._queues: list[deque[_Ticket[J]]] = [deque() for _ in self._pools]

    @property
    def is_busy(self) -> bool:
        return any(self._pools) or any(self._queues)

    @property
    def room(self) -> int:
        """How many more jobs `start` can take now."""
        return 0 if any(map(self._is_full, range(len(self._pools)))) else self._group

    def start(self, jobs: Sequence[J]) -> None:
        """Encodes them, without waiting for the device."""
        for job in jobs:
            self._buckets.require_room(job)
        with TraceAnnotation("encoder"):
            encodings = self._encodings.add([job.input_ids for job in jobs])
        self._queues[0] += map(_Ticket, jobs, encodings)

    def step(self) -> list[tuple[J, Decoded]]:
        """Lets one decoder write for a while, and returns the jobs that are done."""
        stages = range(len(self._pools))
        full = [stage for stage in stages if self._is_full(stage)]
        # A pool that is not full runs only when nothing before it could still fill it.
        stage = full[-1] if full else next(s for s in stages if self._pools[s] or self._queues[s])
        pool, queue = self._pools[stage], self._queues[stage]
        count = min(len(queue), self._batch_size - len(pool))
        tickets = [queue.popleft() for _ in range(count)]
        with TraceAnnotation("look_up"):
            requests = [ticket.job.next_request(ticket.written) for ticket in tickets]
        with TraceAnnotation(f"{self._names[stage]}_decoder"):
            if tickets:
                pool.admit(tickets, [ticket.encoding for ticket in tickets], requests)
            finished = pool.generate(self._group)

        done = []
        for ticket, tokens in finished:
            ticket.written.append(tokens)
            if pool is self._pools[-1]:
                done.append((ticket.job, Decoded(ticket.written, ticket.encoding.tags())))
                self._encodings.remove(ticket.encoding)
            else:
                self._queues[stage + 1].append(ticket)
        return done

    def compilations(self) -> list[Callable[[], None]]:
        """One function for each program that the engine may need, a lone short turn's first.

        They may be called from any thread, while it decodes. All decoders share the same programs.
        """
        work = [
            *((shape, self._encodings.compile) for shape in self._buckets.encode),
            *((shape, self._pools[0].compile) for shape in self._buckets.generate),
        ]
        return [functools.partial(run, shape) for shape, run in sorted(work, key=lambda x: x[0])]

    def _is_full(self, stage: int) -> bool:
        return len(self._pools[stage]) + len(self._queues[stage]) >= self._batch_size
