"""The shapes that the engine pads to. Each is one compiled program."""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from jtod.decoding.padding import rounded_up
from jtod.decoding.stages import Stages
from jtod.errors import UserError
from jtod.recipes.jobs import Job

_GROUPS_A_BATCH = 4
_SHORT_CACHE = 64  # tokens. Of MultiWOZ's states and replies, 0.2% are longer
_WEIGHTS_AS_TOKENS = 192  # attending to so many costs a row about as much as its products do


class Shape(NamedTuple):
    rows: int
    width: int  # input tokens
    cache_length: int = 0
    window: int = 1  # tokens that a pass takes in each row

    @property
    def cost(self) -> int:
        return self.rows * (self.width + self.cache_length + _WEIGHTS_AS_TOKENS)


def fitting(shapes: Sequence[Shape], needed: Shape) -> Shape:
    """The cheapest shape that holds all the needed rows, or else the one that holds most."""
    wide = [s for s in shapes if s.width >= needed.width and s.cache_length >= needed.cache_length]
    return min(wide, key=lambda shape: (max(needed.rows - shape.rows, 0), shape.cost))


def _shapes(rows: Iterable[int], widths: Iterable[int], cache_length: int = 0) -> list[Shape]:
    return [Shape(*each, cache_length) for each in sorted(set(itertools.product(rows, widths)))]


class Buckets(NamedTuple):
    encode: Sequence[Shape]  # of rows in which several turns may be packed
    generate: Sequence[Shape]
    batch_size: int
    group: int  # turns enter a pool in groups, and a pool waits for room for a whole one
    least_fill: float  # the share of a shape's rows under which a smaller shape should take turns
    reuses: bool = False  # encodings. Not in a server, whose speed would show what others asked

    @classmethod
    def for_prediction(cls, stages: Stages, batch_size: int) -> Self:
        """Shapes for throughput: at most twelve programs, most of them for a full batch."""
        group, longest = max(1, batch_size // _GROUPS_A_BATCH), rounded_up(stages.max_input, 16)
        step = 32 * math.ceil(longest / 1024)
        widths = _up_to(longest, *(n * step for n in (3, 6, 10)))
        full = _shapes([batch_size], widths, min(_SHORT_CACHE, stages.length))
        small = _shapes(
            [1 if stages.is_on_cpu else group], _up_to(longest, 3 * step), stages.length
        )
        widths = _up_to(longest, *(n * step // 2 for n in (5, 8, 12, 16, 24)))
        encode = _encoder_shapes(stages, group, widths)
        return cls(encode, full + small, batch_size, group, _least_fill(stages), reuses=True)

    @classmethod
    def for_serving(cls, stages: Stages, batch_size: int) -> Self:
        """Shapes for latency: narrow ones for a lone turn, and no wait for a long output."""
        group, longest = max(1, batch_size // _GROUPS_A_BATCH), rounded_up(stages.max_input, 16)
        encode = _encoder_shapes(stages, group, _up_to(longest, 32, 48, 64, 80, 96, 128, 192, 256))
        widths = _up_to(longest, 96, 192)
        if stages.is_on_cpu:
            generate = _shapes([batch_size], widths, min(_SHORT_CACHE, stages.length))
        else:
            generate = _shapes([group, batch_size], widths, stages.length)
        generate += _shapes([1], widths, stages.length)
        return cls(encode, list(dict.fromkeys(generate)), batch_size, group, _least_fill(stages))

    def for_rows(self, needed: Shape) -> Shape:
        """The shape in which to generate those rows, or as many of them as it has."""
        sizes = {shape.rows for shape in self.generate}
        rows = max(size for size in sizes if needed.rows > self.too_few(size))
        return fitting(self.generate, needed._replace(rows=min(rows, needed.rows)))

    def too_few(self, rows: int) -> int:
        """The most turns that are better off in a shape with fewer rows than this."""
        smaller = max((shape.rows for shape in self.generate if shape.rows < rows), default=0)
        return smaller and max(smaller, int(self.least_fill * rows))

    @property
    def longest_input(self) -> int:
        return max(shape.width for shape in self.encode)

    def require_room(self, job: Job) -> None:
        """A user's recipe may make a longer input for a live turn than for any in training."""
        if (length := len(job.input_ids)) > self.longest_input:
            raise UserError(
                f"the recipe made an input of {length} tokens, more than recipe.max_input_tokens"
            )

    @property
    def fewest_rows(self) -> int:
        return min(shape.rows for shape in self.generate)

    @property
    def short_cache(self) -> int:
        return min(shape.cache_length for shape in self.generate)


def _least_fill(stages: Stages) -> float:
    """An empty row costs a CPU as much as a full one. With guesses, a lone turn is quick."""
    return (0.4 if stages.ngrams else 0.2) if stages.is_on_cpu else 0


def _up_to(longest: int, *widths: int) -> list[int]:
    return [*(width for width in widths if width < longest), longest]


def _encoder_shapes(stages: Stages, group: int, widths: Sequence[int]) -> list[Shape]:
    """One row keeps a CPU busy. An accelerator needs many, and padding costs it little."""
    if stages.is_on_cpu:
        return _shapes([1], widths)
    return _shapes({1, *(max(1, group // part) for part in (2, 4, 8, 32))}, widths[-1:])
