"""MultiWOZ's dialogues in our data model."""

import difflib
import functools
import itertools
import re
from collections.abc import Sequence

import numpy as np

from jtod import cache
from jtod.corpora.corpus import Corpus, Split
from jtod.corpora.multiwoz import labels
from jtod.corpora.multiwoz.cleaning import Cleaner
from jtod.corpora.multiwoz.defects import Defect, Defects
from jtod.corpora.multiwoz.facts import DOMAINS, FACTS, SEARCHABLE, SLOT_NAMES, make_schema
from jtod.corpora.multiwoz.placeholders import Delexicalizer, value_slots
from jtod.corpora.multiwoz.release import RawDialogue, Release
from jtod.dialogue.database import Database, Row, Table
from jtod.dialogue.grammar import placeholder
from jtod.dialogue.schema import Schema
from jtod.dialogue.types import GENERAL, Dialogue, Goal, Span, State, Turn, changed_domains
from jtod.dialogue.values import Quantity


class _AuthorsTable(Table):
    """Compares values letter by letter, and passes over a name that no row has."""

    @staticmethod
    def _canonical(value: str) -> str:  # type: ignore[override]
        return value

    @staticmethod
    def _quantity(value: str) -> Quantity | None:
        found = re.fullmatch(r"(\d+) ?: ?(\d+)", value)
        return Quantity("time", 60 * float(found[1]) + float(found[2])) if found else None

    def _named(self, name: str, fits: np.ndarray) -> np.ndarray:
        named = self._fits(self.domain.key, name)
        return named if named.any() else fits


class MultiWoz(Corpus):
    def __init__(self, release: Release, defects: Defects) -> None:
        self.name = str(release.path)
        self.splits = release.splits
        self.release = release
        self.defects = defects
        self.domains = self.schema.domains
        self._cleaner = Cleaner(defects)
        self._rows = functools.cache(self._cleaned_rows)

    @functools.cached_property
    def schema(self) -> Schema:
        return make_schema(self.defects)

    @functools.cached_property
    def database(self) -> Database:
        table = _AuthorsTable if Defect.UNKNOWN_NAME_IGNORED in self.defects else Table
        return Database({d: table(self.schema.domains[d], self._rows(d)) for d in SEARCHABLE})

    def dialogues(self, split: Split, limit: int | None = None) -> list[Dialogue]:
        self.require(split)
        dialogues = []
        for name, raw in itertools.islice(self.release.dialogues(split).items(), limit):
            with self.release.blaming(name):
                dialogues.append(self._dialogue(name, raw))
        return dialogues

    def fingerprint(self, split: Split) -> str:
        return cache.digest(self.release.fingerprint(split), *sorted(d.name for d in self.defects))

    def _cleaned_rows(self, domain: str) -> list[Row]:
        rows = self.release.table(domain)
        texts = (
            {name: cell for name, cell in row.items() if isinstance(cell, str)} for row in rows
        )
        return [self._cleaner.slots(domain, row) for row in texts]

    @functools.cached_property
    def _delexicalize(self) -> Delexicalizer:
        tables = {domain: self._rows(domain) for domain in FACTS["dictionary"]["unused_columns"]}
        return Delexicalizer(self._cleaner, value_slots(tables, self.release.cars()), self.defects)

    def _dialogue(self, name: str, raw: RawDialogue) -> Dialogue:
        goal = {
            domain: Goal(
                self._cleaner.slots(domain, wanted.get("info", {})),
                tuple(SLOT_NAMES.get(slot, slot) for slot in wanted.get("reqt", ())),
                "book" in wanted,
            )
            for domain, wanted in raw["goal"].items()
            if domain in DOMAINS and wanted
        }
        users, systems = raw["log"][::2], raw["log"][1::2]
        states: list[State] = [{}]
        for entry in systems:
            states.append(
                labels.read_state(
                    entry["metadata"], states[-1], list(goal), self._cleaner, self.defects
                )
            )

        turns = []
        domains = [GENERAL]
        for user, system, before, state in zip(users, systems, states, states[1:], strict=False):
            annotation = system.get("dialog_act") or {}
            domains = labels.turn_domains(changed_domains(before, state), annotation, domains)
            active = domains[:2][-1]
            said, reply = self._cleaner.text(user["text"]), self._cleaner.text(system["text"])
            ever = [anytime[active] for anytime in states if active in anytime]
            turns.append(
                Turn(
                    user=said,
                    system=reply,
                    delexicalized=self._delexicalize(system, reply),
                    state=self.schema.ordered(state),
                    domain=active,
                    acts=labels.read_acts(annotation, domains, self.defects),
                    spans=self._spans(user, said, ever),
                    booking=labels.read_booking(annotation),
                )
            )
        return Dialogue(name, tuple(turns), goal)

    def _spans(self, entry: RawDialogue, text: str, ever: Sequence[Row]) -> tuple[Span, ...]:
        """The words that a placeholder replaces, if its slot ever has them as its value."""
        values = {
            (placeholder(slot), slots[slot]): slot
            for slots in ever
            for slot in self.schema.span_slots
            if slot in slots and slots[slot] in text
        }
        if not values:
            return ()
        words, marked = text.split(), self._delexicalize(entry, text).split()
        spans = {}
        for _, start, end, first, last in difflib.SequenceMatcher(
            None, words, marked
        ).get_opcodes():
            if slot := values.get((" ".join(marked[first:last]), " ".join(words[start:end]))):
                spans[slot] = Span(slot, start, end)
        return tuple(sorted(spans.values(), key=lambda span: span.start))
