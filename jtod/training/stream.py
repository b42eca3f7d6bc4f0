"""The Grain pipeline from tokenized turns to batches."""

from collections.abc import Iterator, Sequence

import grain
import jax

from jtod.config import TrainConfig
from jtod.corpora.builder import TokenizedSplit
from jtod.training.packing import Batch, Plan, pack

_READ_AHEAD = grain.ReadOptions(num_threads=1, prefetch_buffer_size=4)


class Stream:
    """Batches as [microbatches, rows, width], whose rows divide evenly among the devices."""

    def __init__(
        self,
        split: TokenizedSplit,
        decoders: Sequence[str],
        train: TrainConfig,
        seed: int,
        devices: int,
    ) -> None:
        lengths = {name: split.lengths[name] for name in ("input", *decoders)}
        pairs = train.batch_size // train.microbatches % 2 == 0
        self.plan = Plan(lengths, train.batch_size, seed, train.max_shapes, pairs)
        self._examples = split.examples
        self._microbatches = train.microbatches
        unit = devices * train.microbatches
        self._rows = -(-self.plan.rows_a_batch // unit) * unit
        self.fill = self.plan.fill * self.plan.rows_a_batch / self._rows  # the share of real tokens

    def batch(self, step: int) -> Batch:
        packed = pack(self.plan[step], self._examples, self._rows)
        # Dealing rows out in turn leaves each in the same place however many empty ones follow.
        return jax.tree.map(
            lambda rows: rows.reshape(-1, self._microbatches, rows.shape[1]).swapaxes(0, 1), packed
        )

    def batches(self, start: int, stop: int) -> Iterator[Batch]:
        steps = grain.MapDataset.range(start, stop)
        return iter(steps.map(self.batch).to_iter_dataset(_READ_AHEAD))
