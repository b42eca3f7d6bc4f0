"""Writing any corpus in the own-corpus format, so that it reads back as the same dialogues."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from jtod import files
from jtod.corpora.corpus import Corpus
from jtod.corpora.own.records import FORMAT_VERSION
from jtod.corpora.own.schema_file import SCHEMA_FILE
from jtod.dialogue.types import Dialogue, Turn


def write_corpus(corpus: Corpus, folder: Path) -> None:
    domains = {}
    for name, domain in corpus.schema.domains.items():
        record = asdict(domain)
        record["order"] = record.pop("slots")
        record["search"] = [slot for slot in domain.slots if slot not in domain.book]
        if table := corpus.database.tables.get(name):
            record["table"] = f"{name}.json"
            blank = dict.fromkeys([domain.key, *record["search"], *domain.answer], "")
            files.write_json(folder / record["table"], [blank | row for row in table.rows])
        domains[name] = record
    schema = {
        "format_version": FORMAT_VERSION,
        "normalized": True,
        "spans": corpus.schema.span_slots,
        "domains": domains,
    }
    files.write(folder / SCHEMA_FILE, yaml.safe_dump(schema, sort_keys=False, allow_unicode=True))
    for split in corpus.splits:
        lines = (json.dumps(_record(d), ensure_ascii=False) + "\n" for d in corpus.dialogues(split))
        files.write(folder / f"{split}.jsonl", "".join(lines))


def _record(dialogue: Dialogue) -> dict[str, Any]:
    record = asdict(dialogue)
    for turn, written in zip(dialogue.turns, record["turns"], strict=True):
        written["spans"] = _character_spans(turn)
    return record


def _character_spans(turn: Turn) -> list[tuple[str, int, int]]:
    words = turn.user.split()
    return [
        (slot, len(" ".join([*words[:start], ""])), len(" ".join(words[:end])))
        for slot, start, end in turn.spans
    ]
