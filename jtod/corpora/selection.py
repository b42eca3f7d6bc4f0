"""Which of a split's dialogues a run uses."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self, TypeVar

from jtod.config import Config
from jtod.corpora.corpus import Corpus, Split
from jtod.dialogue.types import Dialogue


class _HasGoal(Protocol):
    @property
    def goal(self) -> Mapping[str, object]: ...


D = TypeVar("D", bound=_HasGoal)


@dataclass(frozen=True)
class Selection:
    """Drops the dialogues that touch an excluded domain, keeps the first `limit`, then draws."""

    limit: int | None = None
    excluded: tuple[str, ...] = ()
    sample: int | None = None
    seed: int = 0

    @classmethod
    def of(cls, config: Config, split: Split, limit: int | None = None) -> Self:
        data = config.data
        least = min(filter(None, [data.max_dialogues, limit]), default=None)
        if split == "train" and data.train_sample:
            return cls(least, data.exclude_domains, data.train_sample, config.seed)
        return cls(least, data.exclude_domains)

    def __str__(self) -> str:
        first = f"the first {self.limit}" if self.limit else "all"
        without = f" without {', '.join(self.excluded)}" if self.excluded else ""
        return f"{first} dialogues{without}"

    @property
    def read_limit(self) -> int | None:
        """How many dialogues it takes to make the choice."""
        return None if self.excluded else self.limit

    def apply(self, dialogues: Sequence[D]) -> list[D]:
        kept = [d for d in dialogues if d.goal.keys().isdisjoint(self.excluded)][: self.limit]
        if self.sample is None or self.sample >= len(kept):
            return kept
        return random.Random(self.seed).sample(kept, self.sample)

    def read(self, corpus: Corpus, split: Split) -> list[Dialogue]:
        return self.apply(corpus.dialogues(split, self.read_limit))
