"""An own corpus with generated dialogues beside any that its owner wrote."""

import functools
import itertools
import logging
import random
from dataclasses import replace
from pathlib import Path
from typing import Any

from jtod.config import DataConfig
from jtod.corpora.corpus import SPLITS, Split
from jtod.corpora.generator.self_play import play
from jtod.corpora.generator.written import own_sentences, with_roles
from jtod.corpora.own.reader import OwnCorpus
from jtod.dialogue.phrasebook import Phrasebook
from jtod.dialogue.prose import Sentence
from jtod.dialogue.schema import Schema
from jtod.dialogue.types import Act, Dialogue
from jtod.policy import statements, wording
from jtod.policy.knowledge import Knowledge
from jtod.utils import cache
from jtod.utils.progress import progress_bar

logger = logging.getLogger(__name__)

_HELD_OUT = {"dev": 40, "test": 100}  # dialogues
_WRITTEN_SHARE, _MOST_REPEATS = 0.1, 4  # a few written dialogues are repeated, up to this share


class GeneratedCorpus(OwnCorpus):
    """A written dev or test split is used alone, as it says more about real users."""

    def __init__(self, folder: Path, name: str | None, data: DataConfig) -> None:
        super().__init__(folder, name)
        self._data, self._written, self.splits = data, self.splits, SPLITS
        self._fitting = functools.cache(self._own_wording)
        self._played: dict[str, Dialogue] = {}

    @functools.cached_property
    def schema(self) -> Schema:
        own = OwnCorpus.schema.func(self)  # type: ignore[attr-defined]
        return replace(
            own,
            intents=tuple(sorted({*own.intents, *statements.INTENTS})),
            placeholders=tuple(sorted({*own.placeholders, statements.WORD})),
        )

    def dialogues(self, split: Split, limit: int | None = None) -> list[Dialogue]:
        written = super().dialogues(split, limit) if split in self._written else []
        written = [with_roles(self._known, each) for each in written]
        if written and split != "train":
            return written
        count = min(_HELD_OUT.get(split) or self._data.generate or 0, self._data.generate or 0)
        generated = self._generated(split, min(count, limit or count))
        repeats = min(_MOST_REPEATS, int(_WRITTEN_SHARE * count / (len(written) or 1)))
        again = [replace(d, id=f"{d.id}-again-{n}") for n in range(1, repeats) for d in written]
        mixed = itertools.chain(*itertools.zip_longest(generated, [*written, *again]))
        return [*filter(None, mixed)][:limit]

    def as_written(self, split: Split) -> dict[str, dict[str, Any]] | None:
        return None

    def fingerprint(self, split: Split) -> str:
        written = (super(GeneratedCorpus, self).fingerprint(each) for each in self._written)
        data = self._data
        return cache.key(
            *self._declarations(),
            *written,
            split,
            repr((data.generate, data.paraphraser, data.paraphraser_url, data.paraphrases)),
        )

    @functools.cached_property
    def _known(self) -> Knowledge:
        return Knowledge(self.domains, self.listings(), Phrasebook())

    @functools.cached_property
    def _sentences(self) -> dict[str, list[list[str]]]:
        return own_sentences(super().dialogues("train") if "train" in self._written else ())

    def _generated(self, split: Split, count: int) -> list[Dialogue]:
        names = [f"generated-{split}-{number}" for number in range(1, count + 1)]
        if missing := [name for name in names if name not in self._played]:
            with progress_bar("generate", "dialogue", len(missing)) as bar:
                for name in missing:
                    self._played[name] = play(self._known, name, self._worded)
                    bar.update()
        dialogues = [self._played[name] for name in names if self._played[name].turns]
        if split == "train" and self._data.paraphraser:
            from jtod.corpora.generator.paraphrasing import paraphrased  # it loads httpx

            return paraphrased(self._known, dialogues, self._data)
        return dialogues

    def _worded(self, statement: statements.Statement, chance: random.Random) -> Sentence:
        own = self._fitting(statement.acts[0]) if statement.is_free else []
        return wording.worded(self._known, statement, chance.sample(own, len(own)))

    def _own_wording(self, act: Act) -> list[list[str]]:
        own = self._sentences.get(act.domain, [])
        return [words for words in own if wording.fits(self._known, act, words, True)][:3]
