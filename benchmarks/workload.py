"""The turns and weights that all sides are given."""

import collections
import functools
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from jtod.config import Config, loading
from jtod.corpora.corpus import Corpus, Split
from jtod.dialogue.types import Dialogue
from jtod.errors import UserError
from jtod.model.architecture import Architecture
from jtod.model.flops import TRAINING_PASSES, forward_flops
from jtod.pipeline.initial import planned_architecture
from jtod.pipeline.preparation import new_recipe
from jtod.recipes.base import Example
from jtod.workdir import Workdir

BATCH = 8  # the paper's
DECODERS = ("belief", "response")
PREFIX = 3  # the tokens of the look-up's result, with which the response is made to start
_POOL = 8  # batches, whose inputs are about equally long

T = TypeVar("T")
Lengths = Mapping[str, np.ndarray]  # of each sequence, by turn


def evenly(items: Sequence[T], size: Callable[[T], Any], count: int) -> list[T]:
    """So many of them, at even steps from the smallest to the largest."""
    ordered, count = sorted(items, key=size), min(count, len(items))
    return [ordered[int((number + 0.5) * len(items) / count)] for number in range(count)]


def chunks(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


@dataclass(frozen=True)
class Workload:
    """Turns with their labels, for a model that has not been trained."""

    config: Config
    architecture: Architecture
    turns: list[Example]
    folder: Path  # holds the weights as a stock T5 for each decoder

    @functools.cached_property
    def lengths(self) -> Lengths:
        return {name: np.array([len(t[name]) for t in self.turns]) for name in ("input", *DECODERS)}

    @functools.cached_property
    def training_gflop_a_turn(self) -> float:
        whole = forward_flops(self.architecture, self.lengths)
        return TRAINING_PASSES * whole / len(self.turns) / 1e9

    def as_average_turns(self, lengths: Lengths) -> float:
        """How many average turns need as many model FLOPs as turns of these lengths."""
        gflop = TRAINING_PASSES * forward_flops(self.architecture, lengths) / 1e9
        return gflop / self.training_gflop_a_turn

    def sorted_batches(self, size: int) -> list[Sequence[int]]:
        """Turn numbers, by the length of their input and then of their targets."""
        targets = np.sum([self.lengths[name] for name in DECODERS], axis=0)
        pools = chunks(np.argsort(self.lengths["input"], kind="stable").tolist(), _POOL * size)
        return chunks([n for pool in pools for n in sorted(pool, key=lambda n: targets[n])], size)


class Trained(NamedTuple):
    """A trained run, with the settings to decode it by."""

    workdir: Path
    settings: Mapping[str, object]

    @property
    def config(self) -> Config:
        return loading.overridden(Workdir(self.workdir).settings(), self.settings)

    def with_settings(self, settings: Mapping[str, object]) -> "Trained":
        return self._replace(settings={**self.settings, **settings})


def shipped(name: str, data: str, **settings: object) -> Config:
    changes = {key.replace("__", "."): value for key, value in settings.items()}
    return loading.build(loading.read_settings(loading.find(name)) | {"data.path": data} | changes)


def turn_count(dialogues: Sequence[Dialogue]) -> int:
    return sum(len(dialogue.turns) for dialogue in dialogues)


class Sampler:
    """Draws the same dialogues for any recipe."""

    def __init__(self, corpus: Corpus) -> None:
        corpus.require("test")
        self._corpus = corpus
        self.test = corpus.dialogues("test")
        random.Random(0).shuffle(self.test)

    def trial(self, dialogues: int, turns: int | None = None) -> list[Dialogue]:
        """The first turns of dev dialogues, so that no setting is chosen on what is timed."""
        return [replace(d, turns=d.turns[:turns]) for d in self._first("dev", dialogues)]

    def test_dialogues(self, most: int, turns: float) -> list[Dialogue]:
        """At least one, and no more than have so many turns."""
        ends = np.cumsum([len(dialogue.turns) for dialogue in self.test[:most]])
        return self.test[: max(1, int((ends <= turns).sum()))]

    def for_training(self, config: Config, folder: Path, batches: int | None = None) -> Workload:
        """In the order of the paper's batches: one turn of 8 dialogues of equal length.

        These are all such batches of 1,000 training dialogues, or so many from short to long.
        """
        by_length = collections.defaultdict(list)
        for dialogue in self._first("train", 1000):
            by_length[len(dialogue.turns)].append(dialogue)
        groups = [g for alike in by_length.values() for g in chunks(alike, BATCH)]
        dialogues = [dialogue for group in groups if len(group) == BATCH for dialogue in group]
        if not dialogues:
            raise UserError(f"{self._corpus.name} has no {BATCH} dialogues of equal length")
        architecture, examples = self._examples(config, dialogues)
        every = [batch for group in chunks(examples, BATCH) for batch in zip(*group, strict=True)]
        if batches:
            every = evenly(every, lambda batch: sum(len(turn["input"]) for turn in batch), batches)
        return Workload(config, architecture, [turn for batch in every for turn in batch], folder)

    def for_decoding(self, config: Config, folder: Path, dialogues: int) -> Workload:
        architecture, examples = self._examples(config, self.test[:dialogues])
        return Workload(config, architecture, [turn for each in examples for turn in each], folder)

    def _first(self, split: Split, count: int) -> list[Dialogue]:
        return self._corpus.dialogues(split if split in self._corpus.splits else "test", count)

    def _examples(
        self, config: Config, dialogues: Sequence[Dialogue]
    ) -> tuple[Architecture, list[list[Example]]]:
        recipe = new_recipe(config, self._corpus)
        examples = [recipe.examples(dialogue, self._corpus.database) for dialogue in dialogues]
        return planned_architecture(config, recipe), examples
