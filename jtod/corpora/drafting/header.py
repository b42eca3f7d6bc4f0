"""Finding a table's header when no schema says which columns it has."""

import itertools
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jtod.corpora.own.cells import Lines, cell_text, first_csv_lines, read_sheets
from jtod.corpora.own.records import plain_name
from jtod.corpora.own.table_files import SEPARATORS, TEXT_FILES, WORKBOOKS
from jtod.dialogue.values import quantity
from jtod.errors import UserError
from jtod.utils import files

_ROWS_READ = 200

Grid = list[list[str]]


def find_header(path: Path, part: str | None) -> tuple[list[str], str | None]:
    """The columns' plain names, and the sheet. JSON and SQLite name their own, so they get none."""
    if path.suffix.lower() in WORKBOOKS:
        sheets = {n: _grid(enumerate(rows)) for n, rows in read_sheets(path, part).items()}
        tables = [name for name, grid in sheets.items() if len(grid) > 1]
        tables = [name for name in tables if _width(sheets[name]) > 1] or tables
        if len(tables) > 1:
            raise UserError(
                f"{path} has the sheets {' and '.join(map(repr, tables))}; "
                f"name one, as in --from '{path}#{tables[0]}'"
            )
        return _header(path, sheets[tables[0]] if tables else []), tables[0]
    if part is not None or path.suffix.lower() not in TEXT_FILES:
        return [], part
    text = files.read_exported_text(path)[0]
    grids = [_grid(first_csv_lines(text, separator)) for separator in SEPARATORS]
    return _header(path, max(grids, key=_regularity)), None


def _grid(lines: Lines) -> Grid:
    rows = ([*map(cell_text, cells)] for _, cells in itertools.islice(lines, _ROWS_READ))
    return [row for row in rows if any(row)]


def _filled(row: Sequence[Any]) -> int:
    return sum(map(bool, row))


def _width(grid: Grid) -> int:
    """How many cells a row usually fills."""
    return sorted(map(_filled, grid))[len(grid) * 3 // 4] if grid else 0


def _regularity(grid: Grid) -> tuple[int, int]:
    """The right separator parts the most lines, the header among them, into as many cells."""
    lengths = Counter(len(row) for row in grid if len(row) > 1)
    return max(((count, length) for length, count in lengths.items()), default=(0, 0))


def _header(path: Path, grid: Grid) -> list[str]:
    """The first row that is about as full as the others. A title above it is not."""
    if len(grid) < 2:
        raise UserError(f"{path} needs a row of column names, and at least one row below it")
    width = _width(grid)
    at = next(n for n, row in enumerate(grid) if _filled(row) > 0.6 * width)
    for n, row in enumerate(grid[at : at + 3], at):  # such as "Exported:, 4 March" may come first
        if _filled(row) > _filled(grid[at]) and not any(map(quantity, row)):
            at = n if _filled(grid[at]) < width else at
    names = [cell for cell in grid[at] if cell]
    amounts = [name for name in names if quantity(name)]
    if amounts and not all(name.isdigit() and len(name) == 4 for name in amounts):  # years
        below = [cell for row in grid[at + 1 : at + 2] for cell in row if quantity(cell)]
        if len(amounts) >= len(below):
            raise UserError(
                f"{path} has no row of column names: its first row has the value '{amounts[0]}'"
            )
    return [name for name in map(plain_name, names) if name]
