"""MultiWOZChat: the authors' chat turns, between task turns that come from MultiWOZ itself."""

import functools
import itertools
import json
import logging
from dataclasses import replace
from pathlib import Path

from jtod.config import DataConfig
from jtod.corpora.chat_sets.formats import Chat, Exchange
from jtod.corpora.corpus import SPLITS, Corpus, Split
from jtod.corpora.multiwoz.chat_files import ChatTurn, Outline, all_files, find_files, read_outlines
from jtod.corpora.multiwoz.defects import Defects
from jtod.corpora.multiwoz.reader import MultiWoz
from jtod.corpora.multiwoz.release import RawDialogue, Release
from jtod.dialogue.types import Dialogue, State, Turn, chat_turn
from jtod.errors import UserError
from jtod.utils import cache, files

logger = logging.getLogger(__name__)

_USUAL_TRAIN = 100  # dialogues
_TRAIN_TO_DEV = 10


class _Regrouped(Release):
    """The dialogues that the chat files name, in splits of their own. Nothing is read till used."""

    def __init__(self, whole: Release, data: DataConfig) -> None:
        super().__init__(whole.path)
        self._source_release, self._data = whole, data
        self.splits = tuple(
            split for split in SPLITS if self._is_own(split) or split in whole.splits
        )

    def dialogues(self, split: Split, limit: int | None = None) -> dict[str, RawDialogue]:
        if self._is_own(split):
            return {name: self._raw[name] for name in self._ids[split][:limit]}
        tested, usual = set(self._ids["test"]), self._source_release.dialogues(split)
        return {name: usual[name] for name in [n for n in usual if n not in tested][:limit]}

    def fingerprint(self, split: Split) -> str:
        ids = self._ids[split if self._is_own(split) else "test"]
        return cache.digest(self._digest, self._data.chats_for, split, *ids)

    def known_splits(self) -> dict[str, Split]:
        """What either MultiWOZ or these splits hold out is held out."""
        held_out = {name: split for split in SPLITS[1:] for name in self._ids.get(split, ())}
        return self._source_release.known_splits() | held_out

    def outline(self, split: Split, name: str) -> Outline | None:
        """None where only the dialogue's task turns are used."""
        return self.outlines[name] if self._data.chats_for in ("all", split) else None

    def spare_chats(self) -> list[Chat]:
        if self._is_own("train"):
            return []
        splits = self.known_splits()
        return [
            Chat(name, tuple(Exchange(*turn) for turn in turns if turn), "train")
            for file in all_files(Path(str(self._data.chats)))
            for name, outline in read_outlines(file).items()
            if splits.get(name) == "train"
            for is_chat, turns in itertools.groupby(outline, bool)
            if is_chat
        ]

    def _is_own(self, split: Split) -> bool:
        return self._data.chats_for != "test" or split == "test"

    @functools.cached_property
    def outlines(self) -> dict[str, Outline]:
        outlines: dict[str, Outline] = {}
        for named in self._by_file.values():
            for name in sorted(outlines.keys() & named.keys()):
                raise UserError(f"{self._data.chats} has the dialogue {name} in two splits")
            outlines |= named
        return outlines

    @functools.cached_property
    def left_out(self) -> dict[str, int]:
        absent = len(self.outlines) - len(self._raw)
        causes = {"not_in_multiwoz": absent, "other_turns": len(self._raw) - len(self._usable)}
        if self._data.chats_for == "test":
            causes["in_multiwoz_train"] = len(self._tested) - len(self._untrained)
        return causes

    @functools.cached_property
    def _tested(self) -> list[str]:
        """Those of the test file, or of any file if there is none."""
        return [name for name in self._by_file.get("test", self.outlines) if name in self._usable]

    @functools.cached_property
    def _untrained(self) -> list[str]:
        splits = self._source_release.known_splits()
        return [name for name in self._tested if splits[name] != "train"]

    @functools.cached_property
    def _files(self) -> dict[Split, Path]:
        return find_files(Path(str(self._data.chats)), self._data.setting)

    @functools.cached_property
    def _by_file(self) -> dict[Split, dict[str, Outline]]:
        return {split: read_outlines(file) for split, file in self._files.items()}

    @functools.cached_property
    def _digest(self) -> str:
        whole = self._source_release
        chats = map(files.read_text, self._files.values())
        return cache.digest(*map(whole.fingerprint, whole.splits), *chats)

    @functools.cached_property
    def _raw(self) -> dict[str, RawDialogue]:
        """Cached, as they are spread over all of MultiWOZ."""
        whole = self._source_release

        def gather() -> bytes:
            every = (pair for split in whole.splits for pair in whole.dialogues(split).items())
            return json.dumps({n: raw for n, raw in every if n in self.outlines}).encode()

        return json.loads(cache.entry("chats", cache.key(self._digest), gather))

    @functools.cached_property
    def _usable(self) -> set[str]:
        return {
            n for n, d in self._raw.items() if len(d["log"]) // 2 == self.outlines[n].count(None)
        }

    @functools.cached_property
    def _ids(self) -> dict[Split, list[str]]:
        if len(self._usable) < len(self.outlines):
            logger.info(
                "Left out of MultiWOZChat: %(not_in_multiwoz)d dialogue(s) that this MultiWOZ "
                "lacks, and %(other_turns)d with another number of task turns",
                self.left_out,
            )
        if self._data.chats_for == "test":
            return {"test": self._untrained}
        wanted = self._data.train_sample
        if len(self._files) < len(SPLITS):
            return self._split_by_seed(wanted or _USUAL_TRAIN)
        ids = {s: [n for n in named if n in self._usable] for s, named in self._by_file.items()}
        if (wanted or 0) > len(ids["train"]):
            raise UserError(f"data.train_sample is {wanted}, but train has {len(ids['train'])}")
        return ids

    def _split_by_seed(self, train: int) -> dict[Split, list[str]]:
        """By id alone, so that the settings' files, which share their ids, are split alike."""
        ids = sorted(self._usable, key=lambda name: cache.digest(str(self._data.split_seed), name))
        first_test = train + max(1, train // _TRAIN_TO_DEV)
        if first_test >= len(ids):
            raise UserError(
                f"{self._data.chats} has {len(ids)} usable dialogues, so {train} for training "
                f"and {first_test - train} for dev leave none for test; lower data.train_sample"
            )
        return {"train": ids[:train], "dev": ids[train:first_test], "test": ids[first_test:]}


class MultiWozChat(MultiWoz):
    """Its `release` has the task turns alone, and MultiWOZ's scorers read those."""

    release: _Regrouped

    def __init__(self, release: Release, defects: Defects, data: DataConfig) -> None:
        super().__init__(_Regrouped(release, data), defects)
        chats = Path(str(data.chats))
        self.name += f" with the chats of {chats.name if chats.is_file() else data.setting}"

    @property
    def left_out(self) -> dict[str, int]:
        return self.release.left_out

    def dialogues(self, split: Split, limit: int | None = None) -> list[Dialogue]:
        return [self._mixed(split, dialogue) for dialogue in super().dialogues(split, limit)]

    def spare_chats(self) -> list[Chat]:
        return self.release.spare_chats()

    def chat_replies(self, split: Split, limit: int | None = None) -> dict[str, dict[int, str]]:
        return Corpus.chat_replies(self, split, limit)

    def _mixed(self, split: Split, dialogue: Dialogue) -> Dialogue:
        tasks = iter(dialogue.turns)
        turns: list[Turn] = []
        for chat in self.release.outline(split, dialogue.id) or [None] * len(dialogue.turns):
            state = turns[-1].state if turns else {}
            turns.append(self._chat_turn(chat, state) if chat else next(tasks))
        return replace(dialogue, turns=tuple(turns))

    def _chat_turn(self, chat: ChatTurn, state: State) -> Turn:
        user, system = map(self.read_chat, (chat.user, chat.system))
        return chat_turn(user, system, state, chat.query, chat.knowledge)
