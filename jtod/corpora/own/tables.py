"""A domain's table: the rows of its file that are entities, with cells that can be read."""

import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from jtod.corpora.own.footers import no_entities
from jtod.corpora.own.table_files import Columns, TableFile
from jtod.dialogue.amounts import read_amount
from jtod.dialogue.columns import SCALES
from jtod.dialogue.database import Table
from jtod.dialogue.number_scale import NumberScale
from jtod.dialogue.schema import Domain
from jtod.dialogue.value_types import Convention
from jtod.errors import ManyErrors, UserError, first_few

logger = logging.getLogger(__name__)

_LISTED = 20  # of a table's notes, and of a column's faults
_ROWS_SAMPLED = 1000

Said = Callable[[str], Collection[str]]  # the values that the training dialogues give a slot


class OwnTable(Table):
    """Knows where each row stands in its file."""

    def __init__(self, domain: Domain, file: TableFile, numbers: Sequence[int]) -> None:
        super().__init__(domain, [file.rows[number] for number in numbers])
        self._place, self._numbers = file.place, numbers

    def faults(self, name: str) -> tuple[list[str], list[str]]:
        """Of the cells that cannot be read as the column's type, and of those in another unit."""
        column = self.column(name)
        is_unordered = name in self.domain.bounds and column.type == "text"
        faults = column.faults("number" if is_unordered else column.type)
        apart = column.scale(column.type).apart if column.type in SCALES else ()
        reasons = {cell: f"{faults.pop(cell)}, so it meets no bound" for cell in apart}
        return self._placed(name, faults), self._placed(name, reasons)

    def doubts(self, name: str) -> list[str]:
        """Of the cells that are given as they stand, but have no amount to compare."""
        column = self.column(name)
        if column.type not in SCALES and name not in self.domain.bounds:
            return []
        measured = column.scale(column.type).amounts if column.type in SCALES else {}
        unknown = (cell for cell in column.known if cell not in measured)
        reasons = dict.fromkeys(unknown, "has no amount, so it meets no bound")
        return self._placed(name, reasons | column.faults(column.type))

    def _placed(self, name: str, reasons: dict[str, str]) -> list[str]:
        rows = sorted((self.column(name).first_row(cell), cell) for cell in reasons)
        placed = [
            f"{self._place(self._numbers[row])}: '{cell}' in column '{name}' {reasons[cell]}"
            for row, cell in rows
        ]
        return first_few(placed, _LISTED)


def read_table(
    folder: Path, address: str, domain: Domain, columns: Columns, said: Said
) -> OwnTable:
    """Raises what could make a search wrong, and logs what is passed over."""
    lists = {name for name, kind in domain.types.items() if kind == "list"}
    file = TableFile(folder, address, columns, lists)
    left_out = dict(no_entities(file, domain, columns))
    numbers = [number for number in file.rows if number not in left_out]
    if left_out and not numbers:
        raise UserError(f"{file.path}: no row has a {domain.key}")
    units = {name: unit for name, unit in file.units.items() if name in columns} | domain.units
    domain = replace(domain, conventions=file.conventions | domain.conventions, units=units)
    table = OwnTable(domain, file, numbers)
    if shown := _conventions_shown(table, said):
        table = OwnTable(replace(domain, conventions=shown | domain.conventions), file, numbers)
    compared = dict.fromkeys([*domain.bounds, *(name for name in domain.types if name in columns)])
    found = list(map(table.faults, compared))
    if faults := [fault for unread, _ in found for fault in unread]:
        raise ManyErrors(faults)
    notes = [f"{file.place(number)} {why}, so it is left out" for number, why in left_out.items()]
    listed = first_few(notes, _LISTED) + first_few(file.notes, _LISTED)
    for note in listed + [note for _, apart in found for note in apart]:
        logger.warning("%s", note)
    return table


def _conventions_shown(table: Table, said: Said) -> dict[str, Convention]:
    """For the bounds whose own cells, such as 1,125 or 1.125, do not show the decimal mark.

    Another column's comma shows it. Its point does not: an engine is 1.6 beside 45.000 km.
    """
    numbers = (c for c in map(table.column, table.domain.bounds) if c.type == "number")
    scales = (column.scale("number") for column in numbers)
    unsure = [scale for scale in scales if isinstance(scale, NumberScale) and scale.unsettled]
    rows = table.rows[: _ROWS_SAMPLED if unsure else 0]
    cells = (cell for row in rows for cell in table.domain.public(row).values() if "," in cell)
    if any(amount and amount.by_point is None for amount in map(read_amount, cells)):
        return {scale.name: "decimal_comma" for scale in unsure}
    return {s.name: "decimal_point" for s in unsure if _is_small(s, said(s.name))}


def _is_small(scale: NumberScale, bounds: Collection[str]) -> bool:
    """Whether the dialogues' bounds and the other cells are far below 1.125 read as 1125."""
    asked = [amount.as_typed() for amount in map(read_amount, bounds) if amount]
    grouped = min(abs(amount.as_typed("decimal_comma")) for amount in scale.unsettled)
    return bool(asked) and 10 * max(map(abs, [*asked, *scale.amounts.values()])) < grouped
