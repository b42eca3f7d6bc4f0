"""Lists of tokens as arrays of a fixed shape."""

from collections.abc import Sequence

import numpy as np

from jtod.decoding.stages import DecodeBatch
from jtod.recipes.jobs import DecodeRequest

_LEAST_DRAFT = 8  # tokens. A shorter one guesses no better than n-grams do


def rounded_up(size: int, step: int) -> int:
    return -(-size // step) * step


def padded(rows: Sequence[Sequence[int]], count: int, width: int) -> np.ndarray:
    array = np.zeros((count, width), np.int32)
    for target, row in zip(array, rows, strict=False):
        target[: len(row)] = row[:width]
    return array


def batch_of(requests: Sequence[DecodeRequest], rows: int, most: int, width: int) -> DecodeBatch:
    """The requests as a batch, padded with empty rows. No row may write over `most` tokens."""
    tokens = padded([each.prefix for each in requests], rows, width)
    drafts = [[*r.prefix, *r.draft] if len(r.draft) >= _LEAST_DRAFT else () for r in requests]
    numbers = [[len(each.prefix), min(each.limit or most, most), each.seed] for each in requests]
    forced, limit, seed = padded(numbers, rows, 3).T
    position = np.where(forced >= limit, limit, 0)  # a prefix that fills its row needs no pass
    return DecodeBatch(tokens, padded(drafts, rows, width), forced, limit, seed, position)
