"""Which turns share a row and a batch, so that little is padding and few shapes compile.

A row holds two turns, a long one and a short one, whose inputs and targets add up to about the
same lengths in every row. The rows then fall into a few shapes.
"""

import functools
import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

_ENOUGH_FILL = 0.88  # a further shape is compiled only while fewer tokens than this are real
_POOL_ROWS = 512  # paired at a time; the cost is cubic in this
_CUTS_TRIED = 24
_LENGTH_STEP = 4
NO_TURN = -1


class Layout(NamedTuple):
    rows: np.ndarray  # [rows, turns a row] of turn numbers
    widths: dict[str, int]  # tokens a row, by sequence


def _pair(lengths: np.ndarray, pool: np.ndarray) -> np.ndarray:
    """The pairs [len(pool) / 2, 2] with the least sum of squared row lengths."""
    by_size = pool[np.argsort(lengths[pool].sum(1), kind="stable")]
    short, long = np.split(by_size, 2)
    # Dividing by the spread evens out short targets as much as long inputs.
    scaled = (lengths - lengths[pool].mean(0)) / np.sqrt(lengths[pool].std(0) + 1)
    first, second = linear_sum_assignment(scaled[long] @ scaled[short].T)
    return np.stack([long[first], short[second]], axis=1)


def _rounded_up(lengths: np.ndarray) -> np.ndarray:
    return -(-lengths // _LENGTH_STEP) * _LENGTH_STEP


def _padded(loads: np.ndarray, classes: Sequence[np.ndarray], rows_a_batch: int) -> int:
    """An epoch's tokens, padding included."""
    return sum(
        -(-len(rows) // rows_a_batch) * rows_a_batch * _rounded_up(loads[rows].max(0)).sum()
        for rows in classes
    )


def _cut(loads: np.ndarray, order: np.ndarray, rows_a_batch: int, shapes: int) -> list[np.ndarray]:
    """`order` in that many runs of whole batches, with the least padding."""
    widths = _rounded_up(np.maximum.accumulate(loads[order])).sum(1).tolist()
    # The cuts tried are denser among the longest rows, whose sizes vary most.
    shares = 1 - np.linspace(0, 1, _CUTS_TRIED + 2)[1:-1] ** 2
    cuts = sorted({int(share * len(order) / rows_a_batch) * rows_a_batch for share in shares} - {0})

    def padded(some: Sequence[int]) -> int:
        return sum((b - a) * widths[b - 1] for a, b in itertools.pairwise([0, *some, len(order)]))

    return np.split(order, min(itertools.combinations(cuts, shapes - 1), key=padded, default=()))


def _classes(loads: np.ndarray, rows_a_batch: int, max_shapes: int) -> list[np.ndarray]:
    """The row numbers of each shape, given each row's lengths [rows, sequences]."""
    sizes = loads.sum(1), (loads - np.median(loads, axis=0)).max(1), (loads / loads.mean(0)).max(1)
    orders = [np.argsort(size, kind="stable") for size in sizes]
    padded = functools.partial(_padded, loads, rows_a_batch=rows_a_batch)
    best = [np.arange(len(loads))]
    for shapes in range(2, max_shapes + 1):
        if loads.sum() < _ENOUGH_FILL * padded(best):
            best = min([best, *(_cut(loads, o, rows_a_batch, shapes) for o in orders)], key=padded)
    return best


class Plan:
    """The batch of each step, from the turns' lengths and the seed alone.

    An epoch has each turn once. Its batches have `batch_size` turns, but for the last row of an
    odd number of turns and the last rows that fill no batch.
    """

    def __init__(
        self,
        lengths: Mapping[str, np.ndarray],
        batch_size: int,
        seed: int,
        max_shapes: int = 4,
        pairs: bool = True,
    ) -> None:
        self._names = list(lengths)
        self._seed = seed
        # A last row of zeros is the length of NO_TURN.
        table = np.pad(np.stack(list(lengths.values()), axis=1), ((0, 1), (0, 0)))
        turns = np.random.default_rng([seed]).permutation(len(table) - 1)
        if batch_size % 2 or not pairs:
            self._rows = turns[:, None]
        else:
            turns = np.append(turns, [NO_TURN] * (len(turns) % 2)).astype(int)
            pools = np.array_split(turns.reshape(-1, 2), -(-len(turns) // (2 * _POOL_ROWS)))
            self._rows = np.concatenate([_pair(table, pool.ravel()) for pool in pools])
        self.rows_a_batch = batch_size // self._rows.shape[1]
        self.steps_an_epoch = -(-len(self._rows) // self.rows_a_batch)
        loads = table[self._rows].sum(1)
        classes = _classes(loads, self.rows_a_batch, max_shapes)
        self._classes = [(rows, _rounded_up(loads[rows].max(0))) for rows in classes]
        self.shapes = len({tuple(widths) for _, widths in self._classes})
        self.fill = loads.sum() / _padded(loads, classes, self.rows_a_batch)
        self._epoch = functools.lru_cache(maxsize=2)(self._plan_epoch)

    def __getitem__(self, step: int) -> Layout:
        epoch, index = divmod(step, self.steps_an_epoch)
        return self._epoch(epoch)[index]

    def _plan_epoch(self, epoch: int) -> list[Layout]:
        random = np.random.default_rng([self._seed, epoch + 1])
        layouts = []
        for members, widths in self._classes:
            rows = self._rows[random.permutation(members)]
            named = dict(zip(self._names, widths.tolist(), strict=True))
            starts = range(0, len(rows), self.rows_a_batch)
            layouts += [Layout(rows[start : start + self.rows_a_batch], named) for start in starts]
        return [layouts[index] for index in random.permutation(len(layouts))]


Batch = dict[str, dict[str, np.ndarray]]  # sequence -> ids, segments or tags -> [rows, width]


def pack(layout: Layout, examples: Sequence[Mapping[str, np.ndarray]], rows: int) -> Batch:
    """The layout's turns as arrays, with empty rows up to `rows`."""
    batch: Batch = {
        name: {kind: np.zeros((rows, width), np.int32) for kind in ("ids", "segments")}
        for name, width in layout.widths.items()
    }
    batch["input"]["tags"] = np.zeros_like(batch["input"]["ids"])
    for row, turns in enumerate(layout.rows):
        used = dict.fromkeys(batch, 0)
        for segment, turn in enumerate(turns[turns != NO_TURN], 1):
            example = examples[int(turn)]
            for name, arrays in batch.items():
                place = row, slice(used[name], used[name] + len(example[name]))
                arrays["ids"][place], arrays["segments"][place] = example[name], segment
                if "tags" in arrays and "tags" in example:
                    arrays["tags"][place] = example["tags"]
                used[name] += len(example[name])
    return batch
