"""What is true of a domain's table.

Conditions are evaluated here, and not by the bot's own search, so that a fault there shows.
"""

import contextlib
import functools
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from jtod.corpora.corpus import Corpus
from jtod.dialogue.database import Table
from jtod.dialogue.listing import Listing
from jtod.dialogue.parsing import items, slot_type
from jtod.dialogue.phrasebook import Phrasebook
from jtod.dialogue.schema import Domain
from jtod.dialogue.times import MINUTES_A_DAY
from jtod.dialogue.units import dimensions_of
from jtod.dialogue.value_types import UnreadableError, ValueType
from jtod.dialogue.values import unaccented

Operator = Literal["is", "is not", "at least", "at most", "above", "below", "between", "contains"]
ORDERED: tuple[ValueType, ...] = ("number", "date", "time")
TOKEN = re.compile(r"\d+(?:[.,:]\d+)+|\w+|\S")

_PRICE = re.compile(r"(?:^|_)(?:price|cost|fee|fare|rate|rent)(?:$|_)")


def folded(text: str) -> str:
    """One spelling, whatever the case, the accents and the spacing."""
    return " ".join(TOKEN.findall(unaccented(text.replace("’", "'")).lower()))


class Condition(NamedTuple):
    """`is` holds if the cell is one of the values or, in a list, has one of them."""

    column: str
    operator: Operator
    values: tuple[str, ...]

    def __str__(self) -> str:
        joined = (" and " if self.operator == "between" else " or ").join(self.values)
        return f"{self.column} {self.operator} {joined}"


class Ordering(NamedTuple):
    column: str
    end: Literal["lowest", "highest"]

    def __str__(self) -> str:
        return f"the {self.end} {self.column}"


class Facts:
    """Of one domain. Without a table, it has no rows, and all its slots are a booking's details."""

    def __init__(
        self, name: str, domain: Domain, listing: Listing | None, phrasebook: Phrasebook
    ) -> None:
        self.name, self.noun, self.phrasebook = name, name.replace("_", " "), phrasebook
        self.domain = domain = listing.domain if listing else domain
        self.has_table, self.rows = listing is not None, listing.rows if listing else ()
        self.columns = [c for c in domain.columns if listing and c in listing.columns]
        self.searched = [c for c in self.columns if c in domain.slots and c != domain.key]
        self.details = domain.book if listing else domain.slots
        self.types = {
            slot: listing.type_of(slot) if listing else slot_type(domain, slot)
            for slot in (*self.columns, *self.details)
        }
        self.cells = {
            column: [listing.shown(row, column) or "" for row in range(len(self.rows))]
            for column in self.columns
            if listing
        }
        self.ordered = [column for column in self.columns if self.types[column] in ORDERED]
        self.prices = [column for column in self.ordered if _PRICE.search(column)]
        self._table = Table(domain, self.rows)
        self.rows_with = functools.cache(self._rows_with)

    def label(self, slot: str) -> str:
        """Without the unit of `weight_kg`, or the verb of `has_garden`."""
        label, kind = self.phrasebook.label(slot), self.types.get(slot)
        *before, last = label.split()
        if before and kind == "number" and dimensions_of(last) and not {"per", "of"} & {*before}:
            return " ".join(before)
        return re.sub("^(?:has|is) ", "", label) if kind == "yes_no" else label

    def words_for(self, slot: str) -> list[str]:
        """Its label, and then the other words that the corpus has for it."""
        others = [*self.domain.words.get(slot, ()), *sorted(self.phrasebook.words_for(slot))]
        return list(dict.fromkeys([self.label(slot), *others]))

    def name_of(self, row: int) -> str:
        return self.cells[self.domain.key][row]

    def values(self, column: str, row: int) -> tuple[str, ...]:
        """The cell, or the items of a list. An unknown cell has none."""
        cell = self.cells[column][row]
        return items(cell) if self.types[column] == "list" else (cell,) if cell else ()

    def _rows_with(self, column: str) -> dict[str, list[int]]:
        """By folded value."""
        rows: dict[str, list[int]] = {}
        fold = functools.cache(folded)
        for row in range(len(self.rows)):
            for value in self.values(column, row):
                rows.setdefault(fold(value), []).append(row)
        return rows

    def amounts(self, column: str) -> np.ndarray:
        return self._table.measured(column, self.types[column])

    def amount(self, column: str, text: str) -> float:
        """On the column's scale. It is NaN, which meets nothing, in another unit or type."""
        if rows := self.rows_with(column).get(folded(text)):
            return float(self._table.column(column).amounts(self.types[column])[rows[0]])
        with contextlib.suppress(UnreadableError):
            kind, amount = self._table.column(column).bound(text)
            if kind == self.types[column]:
                return amount
        return np.nan

    def meets(self, condition: Condition, loosely: bool = False) -> np.ndarray:
        """Whether each row does.

        `loosely` is the other way to read a search: a bare number is the schema's bound, and an
        unknown cell is not the value that was ruled out.
        """
        column, operator, values = condition
        if loosely and operator == "is" and column in self.domain.bounds and not values[1:]:
            operator = "at least" if column in self.domain.at_least else "at most"
        if operator == "contains":
            parts, found = folded(values[0]).split(), self.rows_with(column).items()
            rows = [r for cell, own in found if all(p in cell.split() for p in parts) for r in own]
            return np.isin(np.arange(len(self.rows)), rows)
        if operator in ("is", "is not"):
            has = np.logical_or.reduce([self._has(column, value) for value in values])
            is_known = np.array(self.cells[column], bool) | loosely
            return has if operator == "is" else ~has & is_known
        amounts, bounds = self.amounts(column), [self.amount(column, value) for value in values]
        if operator == "between":
            return (amounts >= bounds[0]) & (amounts <= bounds[1])
        compare = {"at least": np.greater_equal, "at most": np.less_equal}
        return (compare | {"above": np.greater, "below": np.less})[operator](amounts, bounds[0])

    def _has(self, column: str, value: str) -> np.ndarray:
        has = np.zeros(len(self.rows), bool)
        has[self.rows_with(column).get(folded(value), [])] = True
        if column in self.ordered:
            gaps = self.amounts(column) - self.amount(column, value)
            has |= abs(gaps % MINUTES_A_DAY if self.types[column] == "time" else gaps) < 1e-9
        return has

    def select(
        self,
        conditions: Iterable[Condition],
        ordering: Ordering | None = None,
        loosely: bool = False,
        among: set[int] | None = None,
    ) -> set[int]:
        """The rows that meet all conditions. With an ordering, those that tie for first place."""
        fits = np.full(len(self.rows), among is None)
        fits[list(among or ())] = True
        for condition in conditions:
            fits &= self.meets(condition, loosely)
        if ordering:
            amounts = self.amounts(ordering.column) * (1 if ordering.end == "lowest" else -1)
            fits &= amounts == np.nanmin(amounts[fits], initial=np.inf)
        return set(np.flatnonzero(fits).tolist())


def facts_of(corpus: Corpus) -> dict[str, Facts]:
    listings, phrasebook = corpus.listings(), corpus.phrasebook()
    return {
        name: Facts(name, domain, listings.get(name), phrasebook)
        for name, domain in corpus.domains.items()
    }
