"""The lexicon in english/, and the little English grammar that goes with it."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from jtod.dialogue.targets import COMMON_WORDS
from jtod.dialogue.units import dimensions_of
from jtod.dialogue.values import stems

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_FILE: dict[str, Any] = {
    key: entry
    for file in sorted(Path(__file__).with_name("english").glob("*.yaml"))
    for key, entry in yaml.load(file.read_text("utf-8"), _LOADER).items()
}
_SHORT = re.compile(r"[^aeiouy]*[aeiouy]+[^aeiouy]*e?|\w{2,6}e?y|quiet|narrow|simple|gentle")
_DOUBLES = re.compile(r"[^aeiou]+[aeiou][bdgmnpt]")
_SAME_IN_PLURAL = re.compile(r"(?:[^su]s|staff|fish|sheep|equipment|furniture|stock|food)$")


def _entries(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


@functools.cache
def patterns(group: str) -> dict[str, re.Pattern[str]]:
    """By name. english/patterns.yaml describes the notation."""
    parts, phrases, verbatim = (
        {name: text.replace("\n", "") for name, text in _FILE[group].get(kind, {}).items()}
        for kind in ("parts", "phrases", "verbatim")
    )
    texts = {name: rf"\b(?:{text})\b" for name, text in phrases.items()} | verbatim
    return {
        name: re.compile(re.sub(r"@(\w+)", lambda part: parts[part[1]], text))
        for name, text in texts.items()
    }


@dataclass(frozen=True)
class Concept:
    name: str = ""
    names: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    asks: tuple[str, ...] = ()
    high: tuple[str, ...] = ()
    low: tuple[str, ...] = ()
    best: int = 1
    bare: str = ""


def _concept(name: str, given: dict[str, str]) -> Concept:
    lists = {key: _entries(text) for key, text in given.items() if key not in ("best", "bare")}
    return Concept(name, **lists, best=int(given.get("best", 1)), bare=given.get("bare", ""))


CONCEPTS = {name: _concept(name, given) for name, given in _FILE["concepts"].items()}
SYNONYMS = [_entries(group) for group in _FILE["synonyms"]]
LADDERS = [_entries(ladder) for ladder in _FILE["ladders"]]
SIGNS = dict.fromkeys(_entries(_FILE["more"]), 1) | dict.fromkeys(_entries(_FILE["less"]), -1)
MERITS = dict.fromkeys(_entries(_FILE["better"]), 1) | dict.fromkeys(_entries(_FILE["worse"]), -1)
PLACES = {word: int(place) for word, place in _FILE["places"].items()}
PERIODS: dict[str, list[str]] = _FILE["periods"]
DAYS = {name: _entries(days) for name, days in _FILE["days"].items()}
NEGATIONS, EARLIER, PARTICLES, NEUTRAL, MEASURES = (
    frozenset(_entries(_FILE[key]))
    for key in ("negations", "earlier", "particles", "neutral", "measures")
)
OPERATORS = frozenset(_entries(_FILE["operators"])) | SIGNS.keys()
BEFORE_A_NUMBER, AFTER_A_NUMBER = (
    {phrase: role for role, phrases in _FILE[key].items() for phrase in _entries(phrases)}
    for key in ("before_a_number", "after_a_number")
)
OPPOSITES = {word: _entries(others) for word, others in _FILE["opposites"].items()}
SHARES: dict[str, str] = _FILE["shares"]
SUMS: dict[str, str] = _FILE["sums"]
PATTERNS = patterns("reading")
JOURNEYS: dict[str, dict[str, str]] = _FILE["journeys"]
CHATTER = frozenset(_entries(_FILE["chatter"]))
REFUSALS = frozenset(_entries(_FILE["refusals"]))
DISLIKES = frozenset(_entries(_FILE["dislikes"])) | REFUSALS
WORD_SETS = {name: frozenset(_entries(words)) for name, words in _FILE["word_sets"].items()}
_HEAD_COUNTS, _STAYS = (frozenset(stems(_FILE[key])) for key in ("head_counts", "stays"))
VAGUE = frozenset(_entries(_FILE["vague"])) | PARTICLES | NEUTRAL
ORDINARY = COMMON_WORDS | PARTICLES | NEGATIONS | frozenset(_entries(_FILE["ordinary"]))
_KNOWN = ORDINARY.union(
    CHATTER, *SYNONYMS, *((*each.words, *each.high, *each.low) for each in CONCEPTS.values())
)


def is_telling(word: str) -> bool:
    """Whether it could be a value, or a part of one."""
    return any(map(str.isalnum, word)) and word not in ORDINARY and not word.startswith("'")


def is_known(word: str) -> bool:
    """Such a word is never taken for a slip."""
    return word in _KNOWN or singular(word) in _KNOWN or bool(dimensions_of(word))


def is_strange(word: str) -> bool:
    """Whether it could be a wish or a name, if no table has it."""
    return len(word) > 2 and word.isalpha() and is_telling(word) and word not in CHATTER


def is_opening_hour(column: str) -> bool:
    """Such a time makes no timetable of its table."""
    return not WORD_SETS["opening_hours"].isdisjoint(column.split("_"))


def is_a_head_count(slot: str) -> bool:
    return not _HEAD_COUNTS.isdisjoint(stems(slot))


def is_a_stay(slot: str) -> bool:
    """Whether it counts days or nights."""
    return slot.split("_")[-1] in ("stay", "nights", "days")


def counted_words(slot: str) -> frozenset[str]:
    """The stems of the words that say that a number is for this detail of a booking."""
    own = frozenset(stems(slot)) - {*stems("number of")}
    return own.union(*(words for words in (_HEAD_COUNTS, _STAYS) if own & words))


def concept_of(column: str, kind: str) -> Concept:
    """`price_per_day` is a price, and no day. A duration has amounts, and a day has none."""
    words = column.partition("_per_")[0].split("_")
    if kind == "yes_no":  # `delivery_available` is no stock
        words = [word for word in words if word not in WORD_SETS["participles"]] or words
    if kind == "number" and "to" in words[1:-1] and dimensions_of(words[0]):  # minutes_to_station
        return CONCEPTS["distance"]
    if "age" in words and {"min", "minimum", "limit", "rating", "from"} & {*words}:
        return CONCEPTS["age_limit"]
    is_a_length = "length" in words and "length" in dimensions_of(words[-1])
    if kind == "number" and (is_a_length or words[:-1] == ["distance"]):
        return CONCEPTS["length" if is_a_length else "distance"]
    if kind == "number" and ({"time", "length"} & {*words} and "experience" not in words):
        return CONCEPTS["duration"]
    if kind == "number" and "area" in words:
        return CONCEPTS["size"]
    if kind == "number" and words[-1] == "rate":
        return CONCEPTS["price"]
    if kind == "time" and "departure" in words:
        return CONCEPTS["start"]
    fitting = [each for each in CONCEPTS.values() if not {*words}.isdisjoint(each.names)]
    if kind in ("date", "time"):  # `available_from` is no stock
        fitting = [each for each in fitting if each.name in ("start", "end", "time", "day", "year")]
    if kind == "list":  # `good_for_rooms` is no number of rooms
        fitting = [each for each in fitting if not each.bare]
    if kind == "yes_no":  # `age_restricted` is no age
        fitting = [each for each in fitting if not each.asks and each.name != "kind"]
    # In `battery_hours` and `distance_miles`, the last word is a unit.
    leading = [each for each in fitting if not {*words[:-1]}.isdisjoint(each.names)]
    is_unit = kind == "number" and fitting and fitting[0].name in ("duration", "mileage", "weight")
    return next(iter(leading if is_unit and leading else fitting), Concept())


def degrees(adjective: str) -> tuple[str, ...]:
    """The comparative and the superlative, and then any other forms."""
    if adjective in _FILE["irregular"]:
        return _entries(_FILE["irregular"][adjective])
    if not _SHORT.fullmatch(adjective):
        return f"more {adjective}", f"most {adjective}"
    stem = re.sub(r"e?y$", "i", adjective).removesuffix("e")
    stem += stem[-1] if _DOUBLES.fullmatch(adjective) else ""
    return f"{stem}er", f"{stem}est"


def degree_of(words: Sequence[str]) -> int:
    """0 for "cheap", 1 for "cheaper" and 2 for "cheapest"."""
    if any(word.endswith("est") or word in ("most", "least", "top", "first") for word in words):
        return 2
    return int(any(word.endswith("er") or word in ("more", "less") for word in words))


def plural(noun: str) -> str:
    if _SAME_IN_PLURAL.search(noun):
        return noun
    if re.search(r"(?:s|x|z|ch|sh)$", noun):
        return f"{noun}es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


def is_plural(noun: str) -> bool:
    return singular(noun) != noun


def singular(noun: str) -> str:
    if noun in _FILE["plurals"]:
        return str(_FILE["plurals"][noun])
    return re.sub(r"(?<=ss|ch|sh)es$|(?<=[^sui])s$", "", re.sub(r"(?<!mov)(?<!ser)ies$", "y", noun))


def synonyms_of(text: str) -> set[str]:
    return {word for group in SYNONYMS if text in group for word in group} - {text}
