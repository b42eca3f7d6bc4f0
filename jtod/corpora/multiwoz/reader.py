"""MultiWOZ's dialogues in our data model."""

import functools
import re
from pathlib import Path

from jtod.corpora.corpus import Corpus, Split
from jtod.corpora.multiwoz import labels
from jtod.corpora.multiwoz.authors_table import AuthorsTable
from jtod.corpora.multiwoz.cleaning import Cleaner
from jtod.corpora.multiwoz.defects import Defect, Defects
from jtod.corpora.multiwoz.display import load_phrasebook, shown_row
from jtod.corpora.multiwoz.facts import DOMAINS, FACTS, SEARCHABLE, SLOT_NAMES, make_schema
from jtod.corpora.multiwoz.placeholders import Delexicalizer, value_slots
from jtod.corpora.multiwoz.release import RawDialogue, Release
from jtod.dialogue.database import Database, LiteralTable, Row, Table
from jtod.dialogue.listing import Listing
from jtod.dialogue.phrasebook import Phrasebook
from jtod.dialogue.schema import Schema
from jtod.dialogue.spans import aligned_spans
from jtod.dialogue.text import split_words
from jtod.dialogue.types import GENERAL, Dialogue, Goal, State, Turn, changed_domains
from jtod.utils import cache, files

_BEFORE_A_CLITIC = re.compile(r"(?<=\w) (?=(?:n't|'(?:s|m|d|ll|re|ve))\b)")


class MultiWoz(Corpus):
    benchmark = "multiwoz"
    target_slots = tuple(FACTS["target_slots"])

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
        table = AuthorsTable if Defect.QUERY in self.defects else LiteralTable
        return Database({d: table(self.schema.domains[d], self._rows(d)) for d in SEARCHABLE})

    def dialogues(self, split: Split, limit: int | None = None) -> list[Dialogue]:
        self.require(split)
        dialogues = []
        for name, raw in self.release.dialogues(split, limit).items():
            with self.release.blaming(name):
                dialogues.append(self._dialogue(name, raw))
        return dialogues

    def known_splits(self) -> dict[str, Split]:
        return self.release.known_splits()

    def chat_replies(self, split: Split, limit: int | None = None) -> dict[str, dict[int, str]]:
        return {}

    def fingerprint(self, split: Split) -> str:
        return cache.digest(self.release.fingerprint(split), *sorted(d.name for d in self.defects))

    def listings(self) -> dict[str, Listing]:
        """With the right query under either rules. The taxis' file is no table."""
        listings = {}
        for name in DOMAINS.keys() - {"taxi"}:
            rows = self._rows(name)
            shown = list(map(shown_row, self.release.table(name), rows))
            listings[name] = Listing(Table(DOMAINS[name], rows), shown)
        return listings

    def write_tables(self, folder: Path) -> None:
        """Those that a bot answers from, with only the columns that the schema names."""
        for name in DOMAINS.keys() - {"taxi"}:
            public = DOMAINS[name].columns
            rows = [
                {c: v for c, v in row.items() if SLOT_NAMES.get(c.lower(), c.lower()) in public}
                for row in self.release.table(name)
            ]
            files.write_json(folder / f"{name}_db.json", rows)

    def phrasebook(self) -> Phrasebook:
        return load_phrasebook()

    def read_typed(self, text: str) -> str:
        joined = _BEFORE_A_CLITIC.sub("", text.replace("’", "'"))
        return self._cleaner.text(" ".join(split_words(joined)))

    def _cleaned_rows(self, domain: str) -> list[Row]:
        rows = self.release.table(domain)
        texts = (
            {name.lower(): cell for name, cell in row.items() if isinstance(cell, str)}
            for row in rows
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
            marked = functools.partial(self._delexicalize, user, said)
            turns.append(
                Turn(
                    user=said,
                    system=reply,
                    delexicalized=self._delexicalize(system, reply),
                    state=self.schema.ordered(state),
                    domain=active,
                    acts=labels.read_acts(annotation, domains, self.defects),
                    spans=aligned_spans(said, marked, active, states, self.schema.span_slots),
                    booking=labels.read_booking(annotation),
                    user_acts=labels.read_user_acts(user.get("dialog_act") or {}),
                )
            )
        return Dialogue(name, tuple(turns), goal)
