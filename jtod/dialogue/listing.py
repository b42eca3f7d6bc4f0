"""A table as a bot uses it: searched as users spell values, and shown as its owner spells them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date

import numpy as np

from jtod.dialogue.database import Row, Table
from jtod.dialogue.dates import in_full
from jtod.dialogue.parsing import TRUTH, items, slot_type
from jtod.dialogue.text import normalize
from jtod.dialogue.value_types import UnreadableError, ValueType, plain
from jtod.dialogue.values import canonical, constrains, is_known, unaccented


class Listing:
    """`shown` has a row for each of the table's, if those were cleaned for searching.

    `said` has the values that dialogues give each slot. Making one builds the searches' indexes,
    so that no turn has to.
    """

    def __init__(
        self,
        table: Table,
        shown: Sequence[Row] | None = None,
        said: Mapping[str, Collection[str]] | None = None,
    ) -> None:
        self._said = said or {}
        self.domain = domain = table.domain
        self.rows = table.rows if shown is None else shown
        self.table = table
        self.columns = {c for c in domain.columns if any(c in row for row in self.rows)}
        searched = self.columns & {domain.key, *domain.slots}
        self._first_rows = {column: table.column(column).first_rows() for column in searched}
        for spellings in self._first_rows.values():
            for value, row in list(spellings.items()):
                spellings.setdefault(unaccented(value), row)
        for column in searched:
            self.amounts(column)
        self._by_name_word: dict[str, set[int]] = {}
        for name, row in self._first_rows.get(domain.key, {}).items():
            for word in name.split():
                self._by_name_word.setdefault(word, set()).add(row)
        self.yes_or_no = set(filter(self._is_yes_or_no, self.columns))

    def _is_yes_or_no(self, column: str) -> bool:
        """Most columns show by their first cell that they are not."""
        first = next(filter(is_known, (row.get(column, "") for row in self.table.rows)), "")
        return plain(first) in TRUTH and self.type_of(column) == "yes_no"

    def type_of(self, slot: str) -> ValueType:
        """By `types`, else by the column of that name, else as `slot_type` infers it."""
        kind = self.table.column(slot).type
        if kind != "text" or slot in self.columns - {*self.domain.book}:
            return kind
        return slot_type(self.domain, slot, self._said.get(slot, ()))

    def filters(self, slots: Mapping[str, str]) -> dict[str, str]:
        return {s: v for s, v in slots.items() if s not in self.domain.book and constrains(v)}

    def matches(self, slots: Mapping[str, str]) -> np.ndarray:
        """Row numbers. With no filter, that is all."""
        filters = self.filters(slots)
        return self.table.search(filters, date.today()) if filters else np.arange(len(self.rows))

    def unreadable(self, slots: Mapping[str, str]) -> dict[str, UnreadableError]:
        """By slot, the bounds that cannot be read. With any, no rows does not mean no match."""
        return self.table.unreadable(slots, date.today())

    def amounts(self, column: str) -> np.ndarray:
        """Each row's number, date or time, to sort by. An unknown one is NaN."""
        return self.table.measured(column, self.table.column(column).type)

    def find(self, column: str, value: str) -> int | None:
        """The first row with that value, or that item. The value may lack the cell's accents."""
        known = self._first_rows.get(column)
        return known.get(self.table.column(column).worded(value)) if known else None

    def find_any(self, column: str, phrases: Iterable[str]) -> int | None:
        """As `find`, for the first that is there of these canonical spellings."""
        known = self._first_rows.get(column, {})
        return next((known[phrase] for phrase in phrases if phrase in known), None)

    def only_one_named(self, words: Iterable[str]) -> int | None:
        """The entity whose name has all these words, unless there are several."""
        each = sorted((self._by_name_word.get(word, set()) for word in words), key=len)
        rows = each[0].intersection(*each[1:]) if each else set()
        return min(rows) if len(rows) == 1 else None

    def shown(self, row: int, column: str) -> str | None:
        """None for an unknown cell, and for a column that the schema does not name."""
        cell = self.rows[row].get(column, "") if column in self.columns else ""
        if not is_known(cell):
            return None
        if cell.isdigit() and column in (*self.domain.slots, *self.domain.types):
            is_date = self.type_of(column) == "date"  # a spreadsheet's serial number
            if is_date and not np.isnan(day := self.amounts(column)[row]):
                return in_full(date.fromordinal(int(day)))
        return self.table.column(column).worded(cell) if column in self.yes_or_no else cell

    def in_state(self, row: int, column: str, said: Collection[str] = ()) -> str:
        """The cell as a state would spell it. Of a list, only the items that are among `said`."""
        cell = self.table.rows[row].get(column, "")
        if column in self.yes_or_no:
            return self.table.column(column).worded(cell)
        if said and self.type_of(column) == "list":
            wanted = {unaccented(canonical(phrase)) for phrase in said}
            cell = "; ".join(i for i in items(cell) if unaccented(canonical(i)) in wanted) or cell
        return normalize(cell)
