"""Normalising MultiWOZ's utterances and slot values."""

import functools
import re
from collections.abc import Callable, Mapping

from jtod.corpora.multiwoz.defects import Defect, Defects
from jtod.corpora.multiwoz.facts import FACTS, SLOT_NAMES, corrections
from jtod.dialogue.text import split_words
from jtod.dialogue.values import constrains

Rewrite = tuple[str, str | Callable[[re.Match[str]], str]]

_CHARACTERS = str.maketrans({"`": "", "’": "'", "‘": "'", ";": ",", '"': " ", "/": " and "})
_CODES: list[Rewrite] = [
    (r"c\.b (\d), (\d) ([a-z])\.([a-z])", r"cb\1\2\3\4"),
    (r"c.b. ?1 7 d.y", "cb17dy"),
    (r"c.b 25, 9 a.q", "cb259aq"),
    (r"c.b2, 1 u.f", "cb21uf"),
    (r"c.b 1,2 q.a", "cb12qa"),
    (r"0-122-336-5664", "01223365664"),
    (r"postcodecb21rs", "postcode cb21rs"),
]
_SPELLINGS = {
    "depature": "departure",
    "depearting": "departing",
    "-type": " type",
    "b and b": "bed and breakfast",
    "guesthouses": "guest house",
    "guesthouse": "guest house",
    "swimmingpools": "swimming pool",
    "swimmingpool": "swimming pool",
    "wo n't": "will not",
    " 'd ": " would ",
    " 'm ": " am ",
    " 've ": " have ",
}
_DIGIT = re.compile(r"\d")
_B_AND_B = re.compile(r"b\s?&\s?b")
_STOP_INSIDE = re.compile(r"([a-z])\.([a-z])")
_STOP_AFTER = re.compile(r"\.(?<=\w\.)\.? ")
_DONT_CARE = corrections(FACTS["dont_care"])


def _time_rules(careless: bool) -> list[Rewrite]:
    end = "" if careless else r"\b"

    def afternoon(hour: str) -> int:
        return int(hour) + 12 * (careless or int(hour) < 12)

    return [
        (rf"(\d+) ([ap]\.?m){end}", r"\1\2"),
        (rf"((?<!\d)\d:\d+)(?:am{end})?", r"0\1"),
        (rf"(?<!\d)(\d)am{end}", r"0\1:00"),
        (rf"(?<!\d)(\d)pm{end}", lambda found: f"{afternoon(found[1])}:00"),
        (rf"(\d+)(:\d+)pm{end}", lambda found: f"{afternoon(found[1])}{found[2]}"),
        (rf"(\d+)a\.?m{end}", r"\1"),
    ]


class Cleaner:
    def __init__(self, defects: Defects) -> None:
        self._defects = defects
        numeric = _time_rules(Defect.TIMES_INSIDE_WORDS in defects) + _CODES
        self._numeric = [(re.compile(pattern), new) for pattern, new in numeric]
        if Defect.CONTRACTIONS in defects:
            self._spellings = {"i.d": "id", " i d ": "id", **_SPELLINGS}
        else:
            spelled_out = {" 're ": " are ", " 'll ": " will "}
            self._spellings = {"i.d": "id", " i d ": " id ", **_SPELLINGS, **spelled_out}
        tables = [FACTS["values"]]
        if Defect.TIMES_UNCORRECTED not in defects:
            tables.append(FACTS["time_values"])
        self._corrections = {
            (domain, slot): corrections(variants)
            for table in tables
            for domain, slots in table.items()
            for slot, variants in slots.items()
        }
        self.value = functools.cache(self._value)
        self.rewrite = functools.lru_cache(maxsize=1024)(self._rewrite)

    def text(self, text: str) -> str:
        return " ".join(self.rewrite(text).split())

    def _rewrite(self, text: str) -> str:
        """As `text`, but runs of spaces stay."""
        text = text.strip().lower().translate(_CHARACTERS).replace("don't", "do n't")
        if _DIGIT.search(text):
            for pattern, new in self._numeric:
                text = pattern.sub(new, text)
        for old, spelling in self._spellings.items():
            text = text.replace(old, spelling)
        text = _B_AND_B.sub("bed and breakfast", text).removeprefix("'").removesuffix("'")
        if "." in text[:-1]:
            text = _STOP_AFTER.sub(" . ", _STOP_INSIDE.sub(r"\1 . \2", text))
        return text

    def slots(self, domain: str, values: Mapping[str, object]) -> dict[str, str]:
        """Part of a state, a goal or a table's row. Its values may come out empty."""
        cleaned = {}
        for name, value in values.items():
            slot = SLOT_NAMES.get(name, name)
            first = value[0] if isinstance(value, list) and value else value
            if isinstance(first, str):
                cleaned[slot] = first and self.value(domain, slot, first)
        return cleaned

    def _value(self, domain: str, slot: str, value: str) -> str:
        value = self.text(value)
        known = self._corrections.get((domain, slot), {})
        if value in known:
            value = known[value]
        elif value == "not mentioned" or self._is_foreign(domain, slot, value):
            return ""
        value = _DONT_CARE.get(value, value)
        return " ".join(split_words(value)) if " " in value else value

    def _is_foreign(self, domain: str, slot: str, value: str) -> bool:
        allowed = FACTS["closed_slots"].get(domain, {}).get(slot)
        if allowed is None or value in allowed or value in FACTS["dont_care"]:
            return False
        return Defect.DONT_CARE_WIPED in self._defects or constrains(value) or value == "none"
