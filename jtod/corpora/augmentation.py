"""More to train on than a corpus has: copies with other values, and chats between the turns."""

import functools
import random
from dataclasses import replace

from jtod.config import DataConfig
from jtod.corpora.chat_sets.sources import ChatSet
from jtod.corpora.chat_sets.weaving import Weaver
from jtod.corpora.corpus import Corpus, Split
from jtod.corpora.selection import Selection
from jtod.corpora.swapping import Swapper
from jtod.dialogue.types import Dialogue
from jtod.utils import cache


class Augmentation:
    def __init__(self, corpus: Corpus, data: DataConfig) -> None:
        self._corpus, self._data = corpus, data
        # The vocabulary and the examples are made from the same dialogues.
        self.dialogues = functools.cache(self._dialogues)

    @functools.cached_property
    def fingerprint(self) -> str:
        """Which lead-ins are held out follows from all the splits."""
        splits = map(self._corpus.fingerprint, self._corpus.splits)
        sets = (each.fingerprint() for each in self._sets)
        return cache.digest(self._kind, *splits, *sets, *map(repr, self._corpus.spare_chats()))

    @property
    def _kind(self) -> str:
        return f"{self._data.copies} {self._data.weave}"

    @functools.cached_property
    def _sets(self) -> list[ChatSet]:
        """Not opened until they are trained on, as a trained run does without them."""
        return [ChatSet(given) for given in dict.fromkeys(self._data.chat_sets) if self._data.weave]

    def _dialogues(self, split: Split, selection: Selection) -> list[Dialogue]:
        """Dev gets chats that training never has, and no copies."""
        corpus, data, chance = self._corpus, self._data, random.Random(self._kind)
        dialogues = selection.read(corpus, split)
        if split == "train" and data.copies > 1:
            swapper = Swapper(corpus.database, dialogues, chance)
            dialogues = dialogues + [
                replace(swapper.swapped(dialogue), id=f"{dialogue.id}/{number}")
                for number in range(1, data.copies)
                for dialogue in dialogues
            ]
        if not data.weave:
            return dialogues
        weaver = Weaver(corpus, self._sets, split, chance)
        return [weaver.woven(dialogue, data.weave) for dialogue in dialogues]
