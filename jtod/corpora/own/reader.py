"""An own corpus's files in our data model."""

import functools
import itertools
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from jtod import cache, files
from jtod.corpora.corpus import SPLITS, Corpus, Split, plain_id
from jtod.corpora.own.labelling import Labeller
from jtod.corpora.own.records import DialogueRecord, SchemaRecord
from jtod.corpora.own.tables import read_table
from jtod.dialogue.database import Database, Row, Table
from jtod.dialogue.grammar import placeholders_in
from jtod.dialogue.schema import Domain, Schema
from jtod.dialogue.text import normalize
from jtod.dialogue.types import COUNT, GENERAL, REFERENCE, Dialogue
from jtod.dialogue.values import quantity
from jtod.errors import UserError

SCHEMA_FILE = "schema.yaml"

_RESERVED = re.compile(rf"{GENERAL}|db_(null|\d)|value_.*")


def _check_amounts(table: Path, column: str, rows: list[Row]) -> None:
    """A cell without digits is an unknown value. One with digits must not pass for that."""
    for cell in dict.fromkeys(row.get(column, "") for row in rows):
        if any(map(str.isdigit, cell)) and quantity(cell) is None:
            raise UserError(
                f"{table}: '{cell}' in column '{column}' cannot be compared; "
                "write a number such as 1200.50 or a time such as 09:15"
            )


class OwnCorpus(Corpus):
    def __init__(self, folder: Path, name: str | None = None) -> None:
        self.name = name or str(folder)
        self._folder = folder
        with files.reading(folder / SCHEMA_FILE):
            self._record = SchemaRecord.model_validate(files.read_yaml(folder / SCHEMA_FILE))
        for domain in filter(_RESERVED.fullmatch, self._record.domains):
            raise UserError(f"{folder / SCHEMA_FILE}: a domain cannot be named '{domain}'")
        self._files: dict[Split, Path] = {}
        for split in SPLITS:
            for file in filter(
                Path.is_file, [folder / f"{split}.jsonl", folder / f"{split}.jsonl.gz"]
            ):
                if self._files.setdefault(split, file) != file:
                    raise UserError(f"{folder} has both {split}.jsonl and {file.name}; keep one")
        self.splits = tuple(self._files)
        self.domains = self._declared.domains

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
        records = self._records("train") if "train" in self.splits else ()
        turns = [turn for _, record in records for turn in record.turns]
        given = {s for turn in turns for s in placeholders_in((turn.delexicalized or "").lower())}
        return replace(
            self._declared,
            intents=tuple(sorted({intent for turn in turns for _, intent, _ in turn.acts})),
            placeholders=tuple(sorted(given.union(self._declared.placeholders))),
        )

    @functools.cached_property
    def database(self) -> Database:
        tables = {}
        for name, record in self._record.domains.items():
            if record.table:
                columns = dict.fromkeys([record.key, *record.search, *record.answer])
                columns.pop(REFERENCE, None)
                rows = read_table(self._folder, record.table, columns)
                for column in (*record.at_least, *record.at_most):
                    _check_amounts(self._folder / record.table, column, rows)
                tables[name] = Table(self._declared.domains[name], rows)
        return Database(tables)

    def dialogues(self, split: Split, limit: int | None = None) -> list[Dialogue]:
        self.require(split)
        labeller = Labeller(self._declared, self.database, self._record.normalized)
        dialogues: dict[str, Dialogue] = {}
        for place, record in itertools.islice(self._records(split), limit):
            if plain_id(record.id) in dialogues:
                raise UserError(f"{place}: an earlier dialogue has the id '{record.id}' too")
            dialogues[plain_id(record.id)] = labeller.dialogue(record, place)
        return list(dialogues.values())

    def fingerprint(self, split: Split) -> str:
        tables = json.dumps([table.rows for table in self.database.tables.values()])
        return cache.digest(
            self._record.model_dump_json(), tables, files.read_text(self._files[split])
        )

    def _records(self, split: Split) -> Iterator[tuple[str, DialogueRecord]]:
        # Not splitlines(): JSON may hold U+2028 inside a string.
        for number, line in enumerate(
            re.split("[\r]?\n|\r", files.read_text(self._files[split])), 1
        ):
            if line.strip():
                place = f"{self._files[split]}, line {number}"
                with files.reading(place):
                    record = DialogueRecord.model_validate(json.loads(line))
                yield place, record
