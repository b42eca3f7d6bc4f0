"""The ontology and the corrections in facts.yaml, as look-up tables."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter

from jtod.corpora.multiwoz.defects import Defect, Defects
from jtod.dialogue.schema import Domain, Schema
from jtod.dialogue.types import COUNT, REFERENCE


def load_facts(path: Path) -> dict[str, Any]:
    return yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)


def corrections(variants: dict[str, list[str]]) -> dict[str, str]:
    """Turns {right: [wrong, ...]} into {wrong: right}."""
    return {wrong: right for right, wrongs in variants.items() for wrong in wrongs}


FACTS = load_facts(Path(__file__).with_suffix(".yaml"))
DOMAINS = TypeAdapter(dict[str, Domain]).validate_python(FACTS["domains"])
SEARCHABLE: list[str] = FACTS["searchable"]
SLOT_NAMES = corrections(FACTS["slot_names"])
ACT_SLOT_NAMES = corrections(FACTS["act_slot_names"])


def make_schema(defects: Defects) -> Schema:
    slots = {REFERENCE, *(slot for d in DOMAINS.values() for slot in d.slots + d.answer)}
    if Defect.CHOICE_SPELLED_OUT not in defects:
        slots.add(COUNT)
    return Schema(
        DOMAINS, tuple(FACTS["intents"]), tuple(sorted(slots)), tuple(FACTS["span_slots"])
    )
