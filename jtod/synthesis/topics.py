"""What a chat is about: the subject that it opens on, and the target that it steers towards."""

import itertools
import random
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from jtod.dialogue.listing import Listing
from jtod.dialogue.prose import WEEKDAYS, article
from jtod.dialogue.targets import is_telling, mentions, named_values, said_values
from jtod.dialogue.text import respace
from jtod.dialogue.types import GENERAL, Turn
from jtod.policy.lexicon import plural
from jtod.synthesis.words import speaks_of

# Columns whose value says what an entity is, as "museum" does, and those that say "Thai food".
_KINDS, _FOODS = ("type", "kind", "category"), ("food", "cuisine")
_PREPOSITIONS = {"departure": "from", "destination": "to", "day": "on"}  # by slot
_EMERGENCIES = ("police", "hospital", "ambulance", "emergency")  # domains that nobody plans for
_UNCOUNTED = ("ure", "ment", "ing", "s")  # endings of kinds, as in "architecture"
_WISH = re.compile(r"(?i)\b(looking|need|find|want|like to|recommend|suggest|places?|where)\b")
_BEFORE_A_PLACE = r"\b(in|by|near)( the)? "


class Topic(NamedTuple):
    word: str  # that an utterance must have to be about it; it has passed `respace`
    phrase: str  # as one would say it: "Ely", or "a train to Ely"
    domain: str
    slot: str = ""  # whose value `word` is
    kind: str = ""  # of an entity: "museum"
    is_name: bool = False

    @property
    def broader(self) -> list[str]:
        """What a search may find where it knows nothing of an entity."""
        return [self.kind, _noun(self.domain)] if self.kind or self.slot in _FOODS else []


class Topics:
    def __init__(self, listings: Mapping[str, Listing], slots: Collection[str] | None) -> None:
        """`slots` are those whose values may be targets. None is all."""
        self._slots = slots
        self._entities: dict[str, Topic] = {}
        self._spellings: dict[str, str] = {}
        for domain, listing in listings.items():
            key = listing.domain.key
            for row, shown in zip(listing.table.rows, listing.rows, strict=True):
                for _, slot, value in named_values({domain: row}, listing.domain.slots):
                    self._spellings.setdefault(value, shown.get(slot, value))
                for *_, name in named_values({domain: row}, [key]):
                    kind = _kind(domain, shown)
                    self._entities[name] = Topic(name, shown[key], domain, key, kind, is_name=True)

    def subject(self, earlier: Sequence[Turn]) -> Topic | None:
        """The entity last spoken of in this domain, or else its place, or else the domain."""
        tasks = [turn for turn in earlier if turn.mode == "task" and turn.domain != GENERAL]
        if not tasks:
            return None
        domain = tasks[-1].domain
        for turn in itertools.takewhile(lambda each: each.domain == domain, reversed(tasks)):
            for text in map(respace, (turn.system, turn.user)):
                if named := [name for name in self._entities if mentions(text, name)]:
                    return self._entities[max(named, key=len)]
        for _, slot, value in named_values({domain: tasks[-1].state.get(domain, {})}):
            spelled = self._spellings.get(value, value)
            if slot in _FOODS:
                return Topic(value, _food(spelled), domain, slot)
            is_to_be_seen = slot not in (*_KINDS, "departure") and value not in WEEKDAYS
            if spelled[0].isupper() and is_to_be_seen:
                return self._entities.get(value, Topic(value, spelled, domain, is_name=True))
        return Topic(_noun(domain), plural(_noun(domain)), domain)

    def target(
        self, turn: Turn, earlier: Sequence[Turn], subject: Topic | None, chance: random.Random
    ) -> Topic | None:
        """A new value that the user says in `turn`, or else a domain that comes up in it."""
        if any(each.domain in _EMERGENCIES for each in (*earlier[-1:], turn)):
            return None
        if values := said_values(turn, earlier[-1].state if earlier else {}, self._slots):
            value = chance.choice(values)
            places = [(d, s) for d, s, v in named_values(turn.state, self._slots) if v == value]
            domain, slot = max(places, key=lambda place: place[0] == turn.domain)
            if value in self._entities and slot not in _PREPOSITIONS:
                return self._entities[value]
            if value in WEEKDAYS and subject and subject.kind and subject.domain == domain:
                return Topic(
                    value, f"{subject.phrase} on {value.title()}", domain, slot, subject.kind
                )
            phrase = self._phrase(domain, slot, value, respace(turn.user))
            # Or "a college" would be a place to study at.
            kind = _noun(domain) if slot in _KINDS and _noun(domain) not in phrase else ""
            return Topic(value, phrase, domain, slot, kind)
        is_new = turn.domain not in (GENERAL, *(other.domain for other in earlier))
        if is_new and (speaks_of(turn.user, _noun(turn.domain)) or _WISH.search(turn.user)):
            return Topic(_noun(turn.domain), _one(_noun(turn.domain)), turn.domain)
        return None

    def _phrase(self, domain: str, slot: str, value: str, said: str) -> str:
        spelled, noun = self._spellings.get(value, value), _noun(domain)
        if slot in _FOODS:
            return _food(spelled)
        if slot in _KINDS:
            is_a_thing = not (mentions(said, f"{value} {noun}") or value.endswith(_UNCOUNTED))
            return _one(spelled if is_a_thing else f"{spelled} {noun}")
        if slot in _PREPOSITIONS:
            return _one(f"{noun} {_PREPOSITIONS[slot]} {spelled}")
        if found := re.search(_BEFORE_A_PLACE + re.escape(value) + r"\b(?! price)", said):
            return _one(f"{noun} {found[1]}{found[2] or ''} {spelled}")
        return _one(f"{noun} in the {spelled}" if slot == "area" else f"{spelled} {noun}")


def _noun(domain: str) -> str:
    return domain.replace("_", " ")


def _food(kind: str) -> str:
    return kind if kind.endswith("food") else f"{kind} food"


def _one(noun: str) -> str:
    return f"{article(noun)} {noun}"


def _kind(domain: str, row: Mapping[str, str]) -> str:
    def first(columns: Iterable[str]) -> str:
        cells = (row.get(column, "") for column in columns)
        return next((cell for cell in cells if any(map(is_telling, cell.lower().split()))), "")

    return f"{food} {_noun(domain)}" if (food := first(_FOODS)) else first(_KINDS) or _noun(domain)
