"""What the two ways of decoding a turn take and give."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from jtod.decoding.stages import Script


class Cue(NamedTuple):
    """What a decoder starts from."""

    prefix: Sequence[int] = ()  # written as it is
    draft: Sequence[int] = ()  # a guess at what follows, which changes only the speed
    limit: int | None = None  # the most tokens, if fewer than the decoder's


class Job(Protocol):
    """A turn that is ready to be decoded."""

    @property
    def input_ids(self) -> Sequence[int]: ...

    def cue(self, written: Sequence[Sequence[int]]) -> Cue:
        """For the next decoder, given what the earlier ones wrote. This must change nothing."""


class Decoded(NamedTuple):
    written: list[list[int]]  # by each decoder, its prefix included
    tags: list[int] | None  # one for each input token


def rounded_up(size: int, step: int) -> int:
    return -(-size // step) * step


def padded(rows: Sequence[Sequence[int]], count: int, width: int) -> np.ndarray:
    array = np.zeros((count, width), np.int32)
    for target, row in zip(array, rows, strict=False):
        target[: len(row)] = row[:width]
    return array


def unpadded(row: np.ndarray) -> list[int]:
    return np.trim_zeros(row, "b").tolist()


def script_of(cues: Sequence[Cue], rows: int, most: int, width: int) -> Script:
    """Of `rows` rows, those after the cues' stand for no turn. None writes over `most` tokens."""
    tokens = padded([[*cue.prefix, *cue.draft] for cue in cues], rows, width)
    forced, limit = padded([[len(c.prefix), min(c.limit or most, most)] for c in cues], rows, 2).T
    return Script(tokens, forced, limit)
