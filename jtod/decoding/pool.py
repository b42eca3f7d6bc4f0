"""The batch of turns that one decoder is writing on one device. A finished row is refilled.

The key-value cache stays on the device. The tokens are few, so the host keeps them.
"""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import jax
import numpy as np

from jtod.decoding.buckets import Buckets, Shape
from jtod.decoding.encodings import Encoding, Encodings
from jtod.decoding.padding import batch_of
from jtod.decoding.programs import Chosen, SplitCache, described, programs_of
from jtod.decoding.stages import DecodeBatch, DecoderWeights, Stages
from jtod.recipes.jobs import DecodeRequest

Owner = TypeVar("Owner")


class Pool(Generic[Owner]):
    def __init__(
        self,
        stages: Stages,
        decoder: DecoderWeights,
        most: int,
        buckets: Buckets,
        encodings: Encodings,
        cache: SplitCache,
    ) -> None:
        self._programs, self._decoder, self._most = programs_of(stages), decoder, most
        self._buckets, self._encodings, self._cache = buckets, encodings, cache
        self._size, self._window = buckets.batch_size, stages.window
        # Each array has one extra, empty row, which pads a program's batch.
        self._batch: Any = batch_of([], self._size + 1, most, stages.length)
        self._slots, self._lengths = np.zeros((2, self._size + 1), np.int32)
        self._owners: dict[int, Owner] = {}  # by row

    def __len__(self) -> int:
        return len(self._owners)

    def admit(
        self,
        owners: Sequence[Owner],
        encodings: Sequence[Encoding],
        requests: Sequence[DecodeRequest],
    ) -> None:
        rows = np.array(
            [row for row in range(self._size) if row not in self._owners][: len(owners)]
        )
        self._owners |= zip(rows.tolist(), owners, strict=True)
        self._store(rows, batch_of(requests, len(rows), self._most, self._batch.tokens.shape[1]))
        self._slots[rows], self._lengths[rows] = np.array([each[:2] for each in encodings]).T

    def generate(self, finishes: int) -> list[tuple[Owner, list[int]]]:
        """Decodes until about `finishes` rows end, and returns their owners with their tokens."""
        batch, buckets = self._batch, self._buckets
        rows = np.array(list(self._owners), int)  # oldest first
        rows = rows[batch.position[rows] < batch.limit[rows]]
        is_long = batch.position[rows] >= buckets.short_cache
        # Rows that have outgrown the short cache wait until they fill a small batch.
        if len(rows) > buckets.fewest_rows:
            rows = rows[is_long] if is_long.sum() >= buckets.fewest_rows else rows[~is_long]
        if len(rows):
            shape = buckets.for_rows(self._needed(rows))
            rows = rows[: shape.rows]
            # Also stop where a smaller program should go on.
            leave = min(max(len(rows) - finishes, buckets.too_few(shape.rows)), len(rows) - 1)
            self._run(shape, rows, leave)
        done = [row for row in self._owners if batch.position[row] >= batch.limit[row]]
        return [
            (self._owners.pop(row), batch.tokens[row, : batch.position[row]].tolist())
            for row in done
        ]

    def compile(self, shape: Shape) -> None:
        shape, decoder, *arrays, chosen = self._arguments(shape, np.full(shape.rows, self._size))
        self._programs.generate.lower(
            shape, decoder, *described(arrays), chosen, np.int32(0)
        ).compile()

    def _needed(self, rows: np.ndarray) -> Shape:
        return Shape(len(rows), self._lengths[rows].max(), self._batch.position[rows].max() + 1)

    def _run(self, shape: Shape, rows: np.ndarray, leave: int) -> None:
        # A program of the pool's own size leaves the cache in place, so each row keeps its own.
        places = rows if shape.rows == self._size else np.arange(len(rows))
        chosen = np.full(shape.rows, self._size)
        chosen[places] = rows
        self._cache, batch = self._programs.generate(
            *self._arguments(shape, chosen), np.int32(leave)
        )
        self._store(rows, DecodeBatch._make(x[places] for x in jax.device_get(batch)))

    def _arguments(self, shape: Shape, rows: Any) -> tuple[Any, ...]:
        batch = DecodeBatch._make(x[rows] for x in self._batch)
        if shape.rows == self._size:  # an idle row writes where its cache has nothing yet
            batch = batch._replace(position=self._batch.position[:-1].copy())
        if self._decoder.ngrams is not None or batch.drafts.any():  # or no guess can be right
            shape = shape._replace(window=self._window(shape.rows))
        chosen = Chosen(batch, rows.astype(np.int32), self._slots[rows], self._lengths[rows])
        return shape, self._decoder, self._encodings.array, self._cache, chosen

    def _store(self, rows: np.ndarray, batch: DecodeBatch) -> None:
        for own, new in zip(self._batch, batch, strict=True):
            own[rows] = new
