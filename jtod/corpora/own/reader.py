"""An own corpus's files in our data model."""

import functools
import itertools
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from jtod.corpora.corpus import SPLITS, Corpus, Split, plain_id
from jtod.corpora.multiwoz.facts import DOMAINS as MULTIWOZ_DOMAINS
from jtod.corpora.own.labelling import Labeller
from jtod.corpora.own.records import DialogueRecord, TurnRecord
from jtod.corpora.own.schema_file import SchemaFile
from jtod.corpora.own.tables import OwnTable, read_table
from jtod.corpora.own.unmatched import unmatched_values
from jtod.dialogue.database import Database, LiteralTable
from jtod.dialogue.grammar import placeholders_in
from jtod.dialogue.listing import Listing
from jtod.dialogue.parsing import slot_type
from jtod.dialogue.phrasebook import Phrasebook, capitalized_words
from jtod.dialogue.schema import Domain, Schema
from jtod.dialogue.text import normalize
from jtod.dialogue.types import COUNT, REFERENCE, Dialogue
from jtod.dialogue.value_types import ValueType
from jtod.errors import ManyErrors, Problems, UserError
from jtod.utils import cache, files

_FIRST_DIALOGUES = 1000  # enough to show how names and slots are written
_DOCUMENTS = ("documents", "documents.jsonl", "documents.jsonl.gz")


class OwnCorpus(Corpus):
    def __init__(self, folder: Path, name: str | None = None) -> None:
        self.name = name or str(folder)
        self._folder = folder
        self._schema_file = SchemaFile(folder)
        self._record = self._schema_file.record
        self._files: dict[Split, Path] = {}
        for split in SPLITS:
            for file in filter(
                Path.is_file, [folder / f"{split}.jsonl", folder / f"{split}.jsonl.gz"]
            ):
                if self._files.setdefault(split, file) != file:
                    raise UserError(f"{folder} has both {split}.jsonl and {file.name}; keep one")
        self.splits = tuple(self._files)
        self.domains = self._declared.domains
        self.documents = next(filter(Path.exists, (folder / name for name in _DOCUMENTS)), None)

    @functools.cached_property
    def _declared(self) -> Schema:
        domains = {
            name: Domain(
                slots=record.slots,
                synonyms={normalize(said): cell for said, cell in record.synonyms.items()},
                **record.model_dump(exclude={"table", "search", "order", "synonyms"}),
            )
            for name, record in self._record.domains.items()
        }
        slots = tuple(dict.fromkeys(slot for domain in domains.values() for slot in domain.slots))
        columns = {column for domain in domains.values() for column in (domain.key, *domain.answer)}
        span_slots = slots if self._record.spans is None else self._record.spans
        return Schema(domains, (), tuple(sorted({*slots, *columns, COUNT, REFERENCE})), span_slots)

    @functools.cached_property
    def schema(self) -> Schema:
        """What schema.yaml declares, with the intents and placeholders of the training split."""
        problems = Problems()
        turns = [turn for _, record in self._records("train", problems) for turn in record.turns]
        problems.raise_any()
        given = {s for turn in turns for s in placeholders_in((turn.delexicalized or "").lower())}
        return replace(
            self._declared,
            intents=tuple(sorted({intent for turn in turns for _, intent, _ in turn.acts})),
            placeholders=tuple(sorted(given.union(self._declared.placeholders))),
        )

    @functools.cached_property
    def database(self) -> Database:
        """A copy of MultiWOZ, such as a synthesis writes, keeps that corpus's look-ups."""
        untyped = {name: replace(domain, types={}) for name, domain in self.domains.items()}
        is_copy = self.is_normalized and untyped == MULTIWOZ_DOMAINS
        tables = self._tables.items()
        return Database({n: LiteralTable(t.domain, t.rows) if is_copy else t for n, t in tables})

    @functools.cached_property
    def _tables(self) -> dict[str, OwnTable]:
        tables, problems = {}, Problems()
        for name, domain in self.domains.items():
            if address := self._record.domains[name].table:
                with problems.noted():
                    columns = self._schema_file.columns(name)
                    said = functools.partial(self._values_said, name)
                    tables[name] = read_table(self._folder, address, domain, columns, said)
        problems.raise_any()
        return tables

    def dialogues(self, split: Split, limit: int | None = None) -> list[Dialogue]:
        self.require(split)
        problems = Problems()
        dialogues = [d for _, d in self._labelled(split, limit, self._labeller, problems)]
        problems.raise_any()
        return dialogues

    @property
    def is_normalized(self) -> bool:
        return self._record.normalized

    def as_written(self, split: Split) -> dict[str, dict[str, Any]] | None:
        """By id, the sound lines with only what they give themselves."""
        records = (record for _, record in self._records(split, Problems()))
        return {plain_id(r.id): r.model_dump(mode="json", exclude_unset=True) for r in records}

    def fingerprint(self, split: Split) -> str:
        return cache.digest(*self._declarations(), files.read_text(self._files[split]))

    def _declarations(self) -> tuple[str, str]:
        """The schema and the tables. Keys that came later count only where they are used."""
        domains = self._record.domains.items()
        unused = {name: {k for k in ("words", "units") if not getattr(d, k)} for name, d in domains}
        tables = json.dumps([table.rows for table in self.database.tables.values()])
        left_out: dict[str, Any] = {"domains": unused, "capitalized": True}
        return self._record.model_dump_json(exclude=left_out), tables

    def listings(self) -> dict[str, Listing]:
        return {name: Listing(table, said=self._said[name]) for name, table in self._tables.items()}

    def phrasebook(self) -> Phrasebook:
        turns = self._first_turns()
        # Synthesized chat has no capitals, which says nothing about how a name is written.
        replies = (t.system for t in turns if t.mode != "chat" or not t.system.islower())
        return Phrasebook(names=(*self._record.capitalized, *capitalized_words(replies)))

    def read_typed(self, text: str) -> str:
        return normalize(text)

    def check(self, limit: int | None = None) -> dict[Split, list[str]]:
        problems, database = Problems(), Database({})
        with problems.noted():
            database = self.database
        labeller = Labeller(self._declared, database, self._record.normalized)
        unmatched = {
            split: [
                f"{place}, turn {number}: {what}"
                for place, dialogue in self._labelled(split, limit, labeller, problems)
                for number, what in unmatched_values(dialogue, self._declared, database)
            ]
            for split in self.splits
        }
        problems.raise_any()
        return unmatched

    def doubtful_cells(self) -> list[str]:
        tables = self._tables.values()
        return [doubt for t in tables for name in t.domain.columns for doubt in t.doubts(name)]

    def types(self) -> dict[str, dict[str, ValueType]]:
        listings, types = self.listings(), {}
        for name, domain in self.domains.items():
            if listing := listings.get(name):
                named = (n for n in (*domain.columns, *domain.book) if n != REFERENCE)
                types[name] = {slot: listing.type_of(slot) for slot in named}
            else:
                types[name] = {s: slot_type(domain, s, self._said[name][s]) for s in domain.slots}
        return types

    @functools.cached_property
    def _said(self) -> dict[str, dict[str, set[str]]]:
        """By domain and slot, the values that states have."""
        said: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for turn in self._first_turns():
            for name, slots in (turn.state or {}).items():
                for slot, value in slots.items():
                    said[name][slot].add(value)
        return said

    def _values_said(self, domain: str, slot: str) -> set[str]:
        return self._said[domain][slot]

    def _first_turns(self) -> Iterator[TurnRecord]:
        """Of training. A bot can do without dialogues, so their problems are passed over."""
        records = itertools.islice(self._records("train", Problems()), _FIRST_DIALOGUES)
        return (turn for _, record in records for turn in record.turns)

    @functools.cached_property
    def _labeller(self) -> Labeller:
        return Labeller(self._declared, self.database, self._record.normalized)

    def _labelled(
        self, split: Split, limit: int | None, labeller: Labeller, problems: Problems
    ) -> Iterator[tuple[str, Dialogue]]:
        seen = set()
        for place, record in itertools.islice(self._records(split, problems), limit):
            if plain_id(record.id) in seen:
                problems.add(f"{place}: an earlier dialogue has the id '{record.id}' too")
            seen.add(plain_id(record.id))
            with problems.noted():
                yield place, labeller.dialogue(record, place)

    def _records(self, split: Split, problems: Problems) -> Iterator[tuple[str, DialogueRecord]]:
        with problems.noted():
            for place, line in (
                files.numbered_lines(self._files[split]) if split in self._files else ()
            ):
                with problems.noted():
                    yield place, _parsed(line, place)


def _parsed(line: str, place: str) -> DialogueRecord:
    with files.reading(place):
        try:
            return DialogueRecord.model_validate(json.loads(line))
        except ValidationError as error:
            raise ManyErrors(f"{place}: {files.described(e)}" for e in error.errors()) from error
