"""What all of a bot's conversations share: its tables, and what each column is about."""

import functools
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from jtod.dialogue.columns import SCALES
from jtod.dialogue.database import Row
from jtod.dialogue.listing import Listing
from jtod.dialogue.parsing import slot_type
from jtod.dialogue.phrasebook import Phrasebook
from jtod.dialogue.schema import Domain
from jtod.dialogue.types import REFERENCE
from jtod.dialogue.units import CURRENCIES, dimensions_of
from jtod.dialogue.value_types import ValueType
from jtod.policy.lexicon import CONCEPTS, LADDERS, concept_of, is_opening_hour, singular

_AROUND_A_NUMBER = re.compile(r"([$£€¥₹]?) ?[\d.,]+( ?[^\d.,]*)")
_SYMBOLS = {"gbp": "£", "usd": "$", "eur": "€", "pcm": "a month", "pw": "a week", "pct": "%"}
_SYMBOLS |= {"in": "in", "gb": "GB", "tb": "TB", "db": "dB"}
_COUNTED = ("years", "months", "weeks", "days", "nights", "hours", "minutes", "miles")
_CELLS_SAMPLED = 50

Encode = Callable[[Sequence[str]], np.ndarray]  # gives [texts, width], each of length 1


def _without_its_unit(label: str) -> tuple[str, str]:
    """Of `weight_kg`. The year of `release_year` is no unit, and `est_hours` needs its own."""
    words = label.split()
    size = 1 + (words[-2:-1] == ["sq"])
    rest, unit = words[:-size], " ".join(words[-size:])
    is_a_unit = unit in _SYMBOLS or (dimensions_of(unit.replace(" ", "")) and unit != "year")
    if (
        not rest
        or "per" in rest
        or not is_a_unit
        or (len(rest) == 1 and len(rest[0]) <= 3 < len(unit) and rest != ["age"])
    ):
        return label, ""
    return " ".join(rest).removesuffix(" in"), _SYMBOLS.get(unit, unit)


class Attribute:
    """A column that a bot may tell."""

    def __init__(self, listing: Listing, name: str, phrasebook: Phrasebook) -> None:
        domain = listing.domain
        self.name, self._listing, self.column = name, listing, listing.table.column(name)
        self.kind: ValueType = self.column.type
        self.is_key = name == domain.key
        self.is_searched = self.is_key or name in domain.slots
        self.label, unit = phrasebook.label(name), domain.units.get(name, "")
        if self.kind == "number":
            self.label, named = _without_its_unit(self.label)
            unit = unit or named
        self.label = re.sub("^(?:has|is) ", "", self.label) if self.kind == "yes_no" else self.label
        self.prefix = unit[0] if unit[:1] in CURRENCIES else ""
        self.suffix = unit.removeprefix(self.prefix).strip()
        self.concept = concept_of(name, self.kind)
        if name == "origin" and "destination" not in domain.columns:  # of a cheese, not a train
            self.concept = CONCEPTS["place"]
        if not self.concept.name and self.kind == "number" and self.typical_unit[0]:
            self.concept = CONCEPTS["price"]
        if not self.concept.name and self.kind in ("date", "time"):
            self.concept = CONCEPTS["day" if self.kind == "date" else "time"]

    @functools.cached_property
    def typical_unit(self) -> tuple[str, str]:
        """What stands before and after the number in all of its cells."""
        found = map(_AROUND_A_NUMBER.fullmatch, self.column.known[:_CELLS_SAMPLED])
        units = {(each[1], each[2]) for each in found if each}
        before, after = units.pop() if len(units) == 1 else ("", "")
        return before or self.prefix, "" if after.strip().lower() in ("k", "m") else after

    @functools.cached_property
    def ladder(self) -> dict[str, int]:
        """The rank of each value, if they are such as small, medium and large."""
        values = self.column.values if self.kind == "text" and not self.is_key else {}
        for ladder in LADDERS:
            ranks = {v: ladder.index(v.lower()) for v in values if v.lower() in ladder}
            if len(ranks) > 1 and len(values) - len(ranks) <= (len(ranks) > 2):  # "all levels"
                return ranks
        return {}

    @property
    def is_opening_hour(self) -> bool:
        is_an_end = self.concept.name in ("start", "end")
        return self.kind == "time" and self.is_searched and is_an_end and is_opening_hour(self.name)

    @property
    def holds_people(self) -> bool:
        return self.concept.name == "capacity" and self.is_searched and self.kind == "number"

    @property
    def is_a_minimum(self) -> bool:
        return not {"min", "minimum"}.isdisjoint(self.name.split("_")[:-1] or self.name.split("_"))

    @property
    def is_ordered(self) -> bool:
        return self.kind in SCALES or bool(self.ladder)

    @functools.cached_property
    def amounts(self) -> np.ndarray:
        """Each row's, to sort by. An unknown one is NaN."""
        amounts = self._listing.amounts(self.name).copy()
        for value, rank in self.ladder.items():
            amounts[self.column.spelled(value)] = rank
        return amounts

    @functools.cached_property
    def span(self) -> tuple[float, float]:
        known = self.amounts[~np.isnan(self.amounts)]
        return (known.min(), known.max()) if len(known) else (np.nan, np.nan)

    def middle(self) -> str | None:
        """The cell that halves the rows."""
        known = np.flatnonzero(~np.isnan(self.amounts))
        ranked = known[np.argsort(self.amounts[known], kind="stable")]
        return self._listing.shown(ranked[len(ranked) // 2], self.name) if len(known) else None

    def with_unit(self, text: str) -> str:
        if not text[-1:].isdigit():
            return text
        suffix = self.suffix if self.suffix == "%" else f" {self.suffix}"
        suffix = singular(suffix) if text == "1" and suffix.strip() in _COUNTED else suffix
        return (self.prefix * text[0].isdigit() + text + suffix).strip()

    def shown(self, row: int) -> str | None:
        """None for an unknown cell."""
        cell = self._listing.shown(row, self.name)
        return cell and self.with_unit(cell)


@dataclass(frozen=True, eq=False)
class Knowledge:
    domains: Mapping[str, Domain]
    listings: Mapping[str, Listing]
    phrasebook: Phrasebook
    dictionary: Collection[str] = ()  # real words, which are no slips
    encode: Encode | None = None  # with which unknown words are taken by their meaning

    @functools.cached_property
    def public_rows(self) -> dict[str, list[Row]]:
        return {n: list(map(each.domain.public, each.rows)) for n, each in self.listings.items()}

    @functools.cached_property
    def attributes(self) -> dict[str, dict[str, Attribute]]:
        """By domain and column. A domain without a table has none."""
        return {name: {} for name in self.domains} | {
            name: {
                column: Attribute(listing, column, self.phrasebook)
                for column in listing.domain.columns
                if column != REFERENCE or column in listing.columns
            }
            for name, listing in self.listings.items()
        }

    @functools.cached_property
    def details(self) -> dict[str, dict[str, ValueType]]:
        """By domain, the type of each slot that a booking needs. Without a table, that is all."""
        return {
            name: {slot: listing.type_of(slot) for slot in domain.book}
            if (listing := self.listings.get(name))
            else {slot: slot_type(domain, slot) for slot in domain.slots}
            for name, domain in self.domains.items()
        }

    def noun(self, domain: str) -> str:
        return singular(domain.replace("_", " "))
