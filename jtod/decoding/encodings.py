"""The encodings of the turns that an engine is decoding. They never leave the device."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from jax import Array

from jtod.decoding.buckets import Buckets, Shape, fitting
from jtod.decoding.programs import Programs, described
from jtod.model.t5 import Weights

_PRODUCTS_AS_TOKENS = 640  # attending to so many costs a token about as much as its products do


class Encoding(NamedTuple):
    slot: int
    length: int
    tags: Callable[[], list[int] | None]  # reading them waits for the encoder
    ids: tuple[int, ...]


class Encodings:
    """A store of encoder outputs. `array` is [slots, input tokens, width], a slot for each turn.

    With `buckets.reuses`, an encoding stays until its slot is needed, for a turn's second pass.
    """

    def __init__(self, programs: Programs, weights: Weights, buckets: Buckets, array: Array):
        self._programs, self._weights, self._shapes = programs, weights, buckets.encode
        self._reuses = buckets.reuses
        self.array = array
        self._free = list(range(len(array)))
        self._idle: dict[tuple[int, ...], Encoding] = {}  # by input, oldest first

    def add(self, inputs: Sequence[Sequence[int]]) -> list[Encoding]:
        """Encodes the inputs, packing as many into a row as fit, and stores the results."""
        found = [self._idle.pop(tuple(ids), None) for ids in inputs]
        new = [ids for ids, kept in zip(inputs, found, strict=True) if kept is None]
        encoded = iter(self._add(new) if new else ())
        return [kept or next(encoded) for kept in found]

    def remove(self, encoding: Encoding) -> None:
        if not self._reuses or self._idle.setdefault(encoding.ids, encoding) is not encoding:
            self._free.append(encoding.slot)

    def _add(self, inputs: Sequence[Sequence[int]]) -> list[Encoding]:
        while len(self._free) < len(inputs):
            self._free.append(self._idle.pop(next(iter(self._idle))).slot)
        lengths = list(map(len, inputs))
        done: dict[int, Encoding] = {}
        widths = {shape.width for shape in self._shapes if shape.width >= max(lengths)}
        packings = (_first_fit(lengths, width) for width in sorted(widths))
        rows = min(packings, key=lambda rows: sum(self._cost(lengths, row) for row in rows))
        while rows:
            most = max(shape.rows for shape in self._shapes)
            filled = [sum(lengths[number] for number in row) for row in rows[:most]]
            shape = fitting(self._shapes, Shape(len(filled), max(filled)))
            done |= self._encode(inputs, rows[: shape.rows], shape)
            del rows[: shape.rows]
        return [done[number] for number in range(len(inputs))]

    def _cost(self, lengths: Sequence[int], row: Sequence[int]) -> int:
        width = fitting(self._shapes, Shape(1, sum(lengths[number] for number in row))).width
        return width * (width + _PRODUCTS_AS_TOKENS)

    def compile(self, shape: Shape) -> None:
        empty = np.zeros((shape.rows, shape.width), np.int32)
        self._programs.encode.lower(
            self._weights, described(self.array), empty, empty, empty
        ).compile()

    def _encode(
        self, inputs: Sequence[Sequence[int]], rows: Sequence[Sequence[int]], shape: Shape
    ) -> dict[int, Encoding]:
        slots, width, _ = self.array.shape
        ids, segments = np.zeros((2, shape.rows, shape.width), np.int32)
        places = np.full_like(ids, slots * width)
        spans = {}
        for row, numbers in enumerate(rows):
            end = 0
            for number in numbers:
                slot, length = self._free.pop(), len(inputs[number])
                span, end = (row, slice(end, end + length)), end + length
                ids[span], segments[span] = inputs[number], number + 1
                places[span] = np.arange(slot * width, slot * width + length)
                spans[number] = slot, length, span
        self.array, tags = self._programs.encode(self._weights, self.array, ids, segments, places)

        def read(span: tuple[int, slice]) -> list[int] | None:
            return None if tags is None else np.asarray(tags)[span].tolist()

        return {
            number: Encoding(slot, length, functools.partial(read, span), tuple(inputs[number]))
            for number, (slot, length, span) in spans.items()
        }


def _first_fit(lengths: Sequence[int], width: int) -> list[list[int]]:
    """Packs the lengths into rows, longest first, and returns the indexes in each row."""
    rows: list[list[int]] = []
    room: list[int] = []
    for number in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        row = next((n for n, free in enumerate(room) if free >= lengths[number]), len(rows))
        if row == len(rows):
            rows.append([])
            room.append(width)
        rows[row].append(number)
        room[row] -= lengths[number]
    return rows
