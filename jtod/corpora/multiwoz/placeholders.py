"""Replacing values by placeholders: by the annotated spans, or else by the tables' values."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from jtod.corpora.multiwoz.cleaning import Cleaner
from jtod.corpora.multiwoz.defects import Defect, Defects
from jtod.corpora.multiwoz.facts import ACT_SLOT_NAMES, FACTS, corrections
from jtod.dialogue.database import Row
from jtod.dialogue.grammar import placeholder

_PRICE_RANGES = ("cheap", "moderate", "expensive")
_MERGES = {
    "[value_address] , [value_address] , [value_address]": "[value_address]",
    "[value_address] , [value_address]": "[value_address]",
    "[value_name] [value_name]": "[value_name]",
    "[value_name]([value_phone] )": "[value_name] ( [value_phone] )",
}
_DIGIT = re.compile(r"\d")
_SHAPES = {
    "phone": re.compile(r"\d{5}\s?\d{5,7}"),
    "stars": re.compile(r"\d[\s-]stars?"),
    "price": re.compile(r"\$\d+|\$?\d+.?\d*\s(?:pound|gbp)s?"),
    "id": re.compile(r"tr\d{4}"),
    "postcode": re.compile(r"(?:[a-z][. ]?){2}\d\d?[, ]+\d(?:[. ]?[a-z]){2}|[a-z]{2}\d\d[a-z]{2}"),
}
# What a cue makes of an ambiguous value that follows it: (a place, a time).
_CUES = {
    **dict.fromkeys(
        "arrival arrive arrived arrives arriving before by destination reach there to".split(),
        ("destination", "arrive"),
    ),
    **dict.fromkeys(
        "after depart departing departs departure from leave leaves leaving pulls".split(),
        ("departure", "leave"),
    ),
}


def value_slots(tables: Mapping[str, Sequence[Row]], cars: Iterable[str]) -> dict[str, set[str]]:
    """The slots that each value of the cleaned tables stands for."""
    rules = FACTS["dictionary"]
    slots: dict[str, set[str]] = {car: {"car"} for car in cars}
    for domain, rows in tables.items():
        for column, value in dict.fromkeys(cell for row in rows for cell in row.items()):
            if value and column not in rules["unused_columns"][domain]:
                slots.setdefault(value, set()).add(column)
    slots |= {value: {slot} for value, slot in corrections(rules["extra_values"]).items()}
    return {value: found for value, found in slots.items() if value not in rules["unused_values"]}


class Delexicalizer:
    def __init__(self, cleaner: Cleaner, slots: dict[str, set[str]], defects: Defects) -> None:
        self._cleaner = cleaner
        self._defects = defects
        certain = {
            value: placeholder(*slots[value])
            for value in sorted(slots, key=len, reverse=True)
            if len(slots[value]) == 1
        }
        self._phrases = {value: mark for value, mark in certain.items() if " " in value}
        self._words = {value: mark for value, mark in certain.items() if " " not in value}
        self._ambiguous = [f" {value}" for value in slots if value not in certain]

    def __call__(self, entry: dict[str, Any], normalized: str) -> str:
        """`entry` is an item of a dialogue's log, and `normalized` its cleaned text."""
        if entry.get("span_info"):
            return self._by_spans(entry["text"].split(), entry["span_info"])
        if Defect.SPACES_HIDE_VALUES in self._defects:
            return self._by_dictionary(self._cleaner.rewrite(entry["text"]))
        return self._by_dictionary(normalized)

    def _by_spans(self, words: list[str], spans: list[list[Any]]) -> str:
        for _, name, value, first, last in spans:
            slot = ACT_SLOT_NAMES.get(name, name)
            if slot == "open":
                continue
            if slot == "price" and any(word in value for word in _PRICE_RANGES):
                slot = "pricerange"
            for position in range(first, min(last + 1, len(words))):
                words[position] = ""
            if first < len(words):
                words[first] = placeholder(slot)
            elif Defect.STRAY_SPANS in self._defects and len(words) > 5:
                words[5] = placeholder(slot)
        text = " ".join(filter(None, words))
        for several, one in _MERGES.items():
            text = text.replace(several, one)
        return self._cleaner.text(text)

    def _by_dictionary(self, text: str) -> str:
        if _DIGIT.search(text):
            for slot, shape in _SHAPES.items():
                text = shape.sub(placeholder(slot), text)
        for phrase in [phrase for phrase in self._phrases if phrase in text]:
            text = self._pattern(phrase).sub(self._phrases[phrase], text)
        text = " ".join(self._words.get(word, word) for word in text.split())
        for value in [value for value in self._ambiguous if value in text]:
            before = text.partition(value)[0].split()
            if cue := next((_CUES[word] for word in reversed(before) if word in _CUES), None):
                text = text.replace(value, f" {placeholder(cue[':' in value])}")
        return text.replace("[value_car] [value_car]", "[value_car]")

    def _pattern(self, phrase: str) -> re.Pattern[str]:
        if Defect.PHRASES_INSIDE_WORDS in self._defects:
            return re.compile(re.escape(phrase))
        return re.compile(rf"(?<!\w){re.escape(phrase)}(?!\w)")
