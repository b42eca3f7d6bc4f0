"""Looking a state up in a domain's table."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from jtod.dialogue.grammar import Marker, marker
from jtod.dialogue.schema import Domain
from jtod.dialogue.types import State
from jtod.dialogue.values import canonical, constrains, is_unset, quantity

Row = dict[str, str]

NOT_LOOKED_UP = marker("db_null")
DB_MARKERS = (NOT_LOOKED_UP, *(marker(f"db_{bucket}") for bucket in range(4)))

_MINUTES_A_DAY = 24 * 60


class Table:
    """Rows as their owner wrote them, with an index of each column that is asked about."""

    def __init__(self, domain: Domain, rows: Sequence[Row]) -> None:
        self.domain = domain
        self.rows = rows
        self._codes: dict[str, tuple[dict[str, int], np.ndarray]] = {}
        self._amounts: dict[tuple[str, str], np.ndarray] = {}

    def search(self, constraints: Mapping[str, str]) -> np.ndarray:
        """The numbers of the matching rows. A state without any value matches none."""
        if all(is_unset(value) for value in constraints.values()):
            return np.empty(0, int)
        filters = {
            slot: self.domain.synonyms.get(value, value)
            for slot, value in constraints.items()
            if constrains(value) and slot not in self.domain.book
        }
        name = filters.pop(self.domain.key, None)
        fits = np.ones(len(self.rows), bool)
        for slot, value in filters.items():
            fits &= self._fits(slot, value)
        if name is None:
            return np.flatnonzero(fits)
        # Whoever names an entity means it; the other constraints only choose among namesakes.
        named = self._fits(self.domain.key, name)
        return np.flatnonzero(named & fits if (named & fits).any() else named)

    def first_rows(self, column: str) -> dict[str, int]:
        """Where each canonical value of the column first stands."""
        numbering, codes = self._coded(column)
        rows = np.unique(codes, return_index=True)[1].tolist()
        return {value: row for value, row in zip(numbering, rows, strict=True) if value}

    def _fits(self, slot: str, value: str) -> np.ndarray:
        if slot not in self.domain.bounds:
            numbering, codes = self._coded(slot)
            return codes == numbering.get(canonical(value), -1)
        if (bound := quantity(value)) is None:
            return np.zeros(len(self.rows), bool)
        amounts = self.measured(slot, bound.kind)
        return amounts >= bound.amount if slot in self.domain.at_least else amounts <= bound.amount

    def _coded(self, column: str) -> tuple[dict[str, int], np.ndarray]:
        if column not in self._codes:
            numbering: dict[str, int] = {}
            cells = (canonical(row.get(column, "")) for row in self.rows)
            codes = [numbering.setdefault(cell, len(numbering)) for cell in cells]
            self._codes[column] = numbering, np.array(codes, np.int32)
        return self._codes[column]

    def measured(self, column: str, kind: Literal["time", "number"]) -> np.ndarray:
        """The column's amounts of that kind. The others are NaN, which meets no bound."""
        if (column, kind) not in self._amounts:
            numbering, codes = self._coded(column)
            found = map(quantity, numbering)
            distinct = [q.amount if q and q.kind == kind else np.nan for q in found]
            amounts = np.array(distinct, float)[codes]
            if kind == "time" and (earlier := self.domain.rolls_over.get(column)):
                amounts += _MINUTES_A_DAY * (amounts < self.measured(earlier, kind))
            self._amounts[column, kind] = amounts
        return self._amounts[column, kind]


class Database:
    """The tables of the domains that have one."""

    def __init__(self, tables: Mapping[str, Table]) -> None:
        self.tables = tables

    def search(self, domain: str, constraints: Mapping[str, str]) -> list[Row]:
        table = self.tables.get(domain)
        return [table.rows[number] for number in table.search(constraints)] if table else []

    def summarize(self, domain: str, state: State) -> Marker:
        """All that the model is told: roughly how many rows of `domain` match."""
        if domain not in self.tables or not state.get(domain):
            return NOT_LOOKED_UP
        table = self.tables[domain]
        count = len(table.search(state[domain]))
        return marker(f"db_{sum(count > most for most in (0, *table.domain.buckets))}")
