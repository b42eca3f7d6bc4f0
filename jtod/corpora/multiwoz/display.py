"""MultiWOZ's tables, which are mostly in lower case, as a person would write them."""

import re
from collections.abc import Mapping
from pathlib import Path

from pydantic import TypeAdapter

from jtod.corpora.multiwoz.facts import SLOT_NAMES, load_facts
from jtod.dialogue.database import Row
from jtod.dialogue.phrasebook import Phrasebook

_PROPER = ("name", "address", "departure", "destination", "day", "food")
_CATEGORIES = ("type", "area", "pricerange")  # whose cleaned spelling is the better one
_STAYS_LOWER = frozenset(
    "and at by of on the barbeque fusion gastropub international modern seafood".split()
)
_WORD = re.compile(r"(?<![\w'])[a-z]+")


def load_phrasebook() -> Phrasebook:
    facts = load_facts(Path(__file__).with_name("phrasebook.yaml"))
    return TypeAdapter(Phrasebook).validate_python(facts)


def _capitalized(text: str, column: str) -> str:
    def capitalize(word: re.Match[str]) -> str:
        opens_a_name = word.start() == 0 and column != "food"
        return word[0] if word[0] in _STAYS_LOWER and not opens_a_name else word[0].capitalize()

    return _WORD.sub(capitalize, text)


def shown_row(raw: Mapping[str, object], cleaned: Row) -> Row:
    row = {}
    for name, cell in raw.items():
        column = SLOT_NAMES.get(name.lower(), name.lower())
        if isinstance(cell, dict):  # a hotel's prices
            row[column] = ", ".join(f"{price} for a {room} room" for room, price in cell.items())
        elif isinstance(cell, str):
            text = " ".join((cleaned[column] if column in _CATEGORIES else cell).split())
            text = _capitalized(text, column) if column in _PROPER else text
            row[column] = text.upper() if column == "postcode" else text
    return row
