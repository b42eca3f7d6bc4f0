"""Writing any corpus in the own-corpus format, so that it reads back as the same dialogues."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from jtod.corpora.corpus import Corpus, Split
from jtod.corpora.own.records import FORMAT_VERSION
from jtod.corpora.own.schema_file import SCHEMA_FILE
from jtod.dialogue.listing import Listing
from jtod.dialogue.parsing import slot_type
from jtod.dialogue.types import Dialogue, Turn
from jtod.dialogue.value_types import ValueType
from jtod.utils import files

Line = dict[str, Any]  # of a dialogue file


def write_corpus(corpus: Corpus, folder: Path) -> None:
    for split in corpus.splits:
        write_split(folder, split, as_lines(corpus, split, corpus.dialogues(split)))
    write_schema(corpus, folder)


def as_lines(corpus: Corpus, split: Split, dialogues: Sequence[Dialogue]) -> list[Line]:
    """An own corpus's keep their wording. Any other's get all their labels."""
    if (written := corpus.as_written(split)) is not None:
        return [written[dialogue.id] for dialogue in dialogues]
    return list(map(_record, dialogues))


def write_split(folder: Path, split: Split, lines: Iterable[Line]) -> None:
    text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
    files.write(folder / f"{split}.jsonl", text)


def write_schema(corpus: Corpus, folder: Path, without_dialogues: bool = False) -> None:
    """With the tables' public columns. Only this makes the folder a corpus, so it comes last.

    `without_dialogues`, the schema also gets what a bot would have learned from them.
    """
    domains, listings = {}, corpus.listings() if without_dialogues else {}
    for name, domain in corpus.schema.domains.items():
        record = asdict(domain)
        record["order"] = record.pop("slots")
        record["search"] = [slot for slot in domain.slots if slot not in domain.book]
        if table := corpus.database.tables.get(name):
            record["table"] = f"tables/{name}.json"
            blank = dict.fromkeys(domain.columns, "")
            rows = [blank | domain.public(row) for row in table.rows]
            files.write_json(folder / record["table"], rows)
            record["conventions"] = table.domain.conventions  # the copy has its numbers as text
        if listing := listings.get(name):
            record["units"] = listing.domain.units  # also those in the table's header
            record["types"] |= _types_said(listing)
        domains[name] = record
    schema = {
        "format_version": FORMAT_VERSION,
        "normalized": corpus.is_normalized,
        "spans": corpus.schema.span_slots,
        **({"capitalized": corpus.phrasebook().names} if without_dialogues else {}),
        "domains": domains,
    }
    files.write(folder / SCHEMA_FILE, yaml.safe_dump(schema, sort_keys=False, allow_unicode=True))


def _types_said(listing: Listing) -> dict[str, ValueType]:
    """Of the slots that have no column, where the dialogues' values say more than their names."""
    domain = listing.domain
    found = {slot: listing.type_of(slot) for slot in domain.slots if slot not in listing.columns}
    return {slot: kind for slot, kind in found.items() if kind != slot_type(domain, slot)}


def _record(dialogue: Dialogue) -> Line:
    record = asdict(dialogue)
    for turn, written in zip(dialogue.turns, record["turns"], strict=True):
        written["spans"] = _character_spans(turn)
        del written["roles"], written["cue"]
    return record


def _character_spans(turn: Turn) -> list[tuple[str, int, int]]:
    words = turn.user.split()
    return [
        (slot, len(" ".join([*words[:start], ""])), len(" ".join(words[:end])))
        for slot, start, end in turn.spans
    ]
