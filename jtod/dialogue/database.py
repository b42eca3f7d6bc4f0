"""Looking a state up in a domain's table."""

import contextlib
from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np

from jtod.dialogue.columns import Column
from jtod.dialogue.grammar import Marker, marker
from jtod.dialogue.query import Filter, bare_operator, read_filters
from jtod.dialogue.schema import Domain
from jtod.dialogue.times import MINUTES_A_DAY
from jtod.dialogue.types import State
from jtod.dialogue.value_types import UnreadableError, ValueType
from jtod.dialogue.values import canonical, clock_minutes, constrains, is_unset

Row = dict[str, str]

NOT_LOOKED_UP = marker("db_null")
NO_MATCH = marker("db_0")
DB_MARKERS = (NOT_LOOKED_UP, *(marker(f"db_{bucket}") for bucket in range(4)))

_COMPARISONS = {
    "at_least": np.greater_equal,
    "at_most": np.less_equal,
    "above": np.greater,
    "below": np.less,
}


class Table:
    """Rows as their owner wrote them, with an index of each column that is asked about.

    Only a bot gives `today`, by which "tomorrow" is read. What a model is trained on and scored
    by must not depend on the day.
    """

    def __init__(self, domain: Domain, rows: Sequence[Row]) -> None:
        self.domain = domain
        self.rows = rows
        self._columns: dict[str, Column] = {}
        self._rolled_over: dict[str, np.ndarray] = {}

    def column(self, name: str) -> Column:
        if name not in self._columns:
            cells = (row.get(name, "") for row in self.rows)
            self._columns[name] = Column(name, self.domain, cells)
        return self._columns[name]

    def search(self, constraints: Mapping[str, str], today: date | None = None) -> np.ndarray:
        """The numbers of the matching rows. A state without any value matches none.

        Neither does one with a bound that cannot be read: ask `unreadable` before saying so.
        """
        if all(is_unset(value) for value in constraints.values()):
            return np.empty(0, int)
        filters = self._filters(constraints)
        is_partial = filters.get(self.domain.key, "").startswith(("contains ", "not "))
        name = None if is_partial else filters.pop(self.domain.key, None)
        fits = np.ones(len(self.rows), bool)
        for slot, value in filters.items():
            fits &= self._fits(slot, value, today)
        if name is None:
            return np.flatnonzero(fits)
        # Whoever names an entity means it; the other constraints only choose among namesakes.
        named = self._fits(self.domain.key, name, today)
        return np.flatnonzero(named & fits if (named & fits).any() else named)

    def unreadable(
        self, constraints: Mapping[str, str], today: date | None = None
    ) -> dict[str, UnreadableError]:
        """By slot, the bounds that cannot be compared with their columns."""
        errors = {}
        for slot, value in self._filters(constraints).items():
            try:
                for each in self.filters_of(slot, value, today):
                    if each.is_bound:
                        self.column(slot).bound(each.values[0], today)
            except UnreadableError as error:
                errors[slot] = error
        return errors

    def measured(self, column: str, kind: ValueType) -> np.ndarray:
        """The column's amounts as that type. The others are NaN, which meets no bound."""
        amounts = self.column(column).amounts(kind)
        if kind != "time" or not (earlier := self.domain.rolls_over.get(column)):
            return amounts
        if column not in self._rolled_over:
            is_next_day = amounts < self.measured(earlier, kind)
            self._rolled_over[column] = amounts + MINUTES_A_DAY * is_next_day
        return self._rolled_over[column]

    def _filters(self, constraints: Mapping[str, str]) -> dict[str, str]:
        return {
            slot: self.domain.synonyms.get(value, value)
            for slot, value in constraints.items()
            if constrains(value) and slot not in self.domain.book
        }

    def filters_of(self, slot: str, value: str, today: date | None = None) -> list[Filter]:
        """What a state's value asks for."""

        def is_value(text: str) -> bool:
            if slot not in self.domain.bounds:
                return bool(self.column(slot).spelled(text).any()) or self.column(slot).is_item(
                    text
                )
            with contextlib.suppress(UnreadableError):
                return bool(self.column(slot).bound(text, today))
            return False

        return read_filters(self.domain, slot, self.domain.synonyms.get(value, value), is_value)

    def meets(self, wanted: Filter, today: date | None = None) -> np.ndarray:
        """Whether each row does. An unknown cell meets nothing, not even `not`."""
        column = self.column(wanted.column)
        if wanted.is_bound:
            try:
                kind, bound = column.bound(wanted.values[0], today)
            except UnreadableError:
                return np.zeros(len(self.rows), bool)
            return _COMPARISONS[wanted.operator](self.measured(column.name, kind), bound)
        if wanted.operator == "contains":
            return np.logical_or.reduce([*map(column.has_words, wanted.values)])
        has = np.logical_or.reduce([column.has(value, today) for value in wanted.values])
        if wanted.operator == "not":
            return ~has & column.has_any
        return has

    def _fits(self, slot: str, value: str, today: date | None) -> np.ndarray:
        filters = self.filters_of(slot, value, today)
        return np.logical_and.reduce([self.meets(each, today) for each in filters])


class LiteralTable(Table):
    """Takes values as they are spelled, and bounds only as clock times such as 09:15.

    A benchmark's look-ups are part of its scores, so they cannot gain from a better reading.
    """

    def unreadable(
        self, constraints: Mapping[str, str], today: date | None = None
    ) -> dict[str, UnreadableError]:
        return {}

    def _fits(self, slot: str, value: str, today: date | None) -> np.ndarray:
        if slot not in self.domain.bounds:
            return self.column(slot).spelled(value)
        minutes = clock_minutes(canonical(value))
        compare = _COMPARISONS[bare_operator(self.domain, slot)]
        return compare(self.measured(slot, "time"), np.nan if minutes is None else minutes)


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
        if not count and table.unreadable(state[domain]):
            return NOT_LOOKED_UP
        return marker(f"db_{sum(count > most for most in (0, *table.domain.buckets))}")
