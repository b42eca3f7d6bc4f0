"""Reading a table from CSV, JSON or SQLite."""

import contextlib
import csv
import io
import itertools
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from jtod import files
from jtod.corpora.own.records import as_text, plain_name
from jtod.dialogue.database import Row
from jtod.dialogue.values import quantity
from jtod.errors import UserError, nearest

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # rows
_TOTALS = ("total", "totals", "grand_total", "sum")


def read_table(folder: Path, address: str, columns: Collection[str]) -> list[Row]:
    """The rows of `address`, such as bikes.csv or shop.sqlite#bikes, which must have `columns`."""
    name, mark, inner = address.rpartition("#")
    is_sqlite = bool(mark) and not (folder / address).is_file()
    path = folder / (name if is_sqlite else address)
    if not path.is_file():
        raise UserError(f"the table {path} does not exist")
    if is_sqlite:
        return _from_sqlite(path, inner, columns)
    if path.suffix.lower() == ".json":
        return _from_json(path, columns)
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        return _from_csv(path, columns)
    raise UserError(f"{path}: a table is a .csv or .json file, or FILE.sqlite#TABLE")


def _header(path: Path, names: Iterable[str], columns: Collection[str]) -> list[str]:
    header = [plain_name(name) for name in names]
    for column in columns:
        if column not in header:
            raise UserError(f"{path} has no column '{column}'{nearest(column, header)}")
        if header.count(column) > 1:
            raise UserError(f"{path} has two columns named '{column}'")
    return header


def _row(header: Sequence[str], cells: Iterable[object]) -> Row:
    texts = (" ".join(str(as_text(cell)).split()) for cell in cells)
    row = {name: text for name, text in zip(header, texts, strict=False) if name and text}
    return row if any(map(str.isalnum, "".join(row.values()))) else {}  # a rule, or units


def _is_totals(row: Row) -> bool:
    label, *rest = row.values()
    return plain_name(label) in _TOTALS and all(map(quantity, rest))


def _from_json(path: Path, columns: Collection[str]) -> list[Row]:
    records = files.read_json(path)
    if not isinstance(records, list) or not all(isinstance(r, dict | None) for r in records):
        raise UserError(f"{path} should be a list of objects, one for each row")
    records = list(filter(None, records))
    if records:
        _header(path, {plain_name(name) for record in records for name in record}, columns)
    rows = (_row([plain_name(name) for name in record], record.values()) for record in records)
    return list(filter(None, rows))


def _from_sqlite(path: Path, table: str, columns: Collection[str]) -> list[Row]:
    quoted = table.replace('"', '""')
    try:
        address = f"{path.resolve().as_uri()}?mode=ro"
        with contextlib.closing(sqlite3.connect(address, uri=True)) as connection:
            cursor = connection.execute(f'SELECT * FROM "{quoted}"')
            header = _header(path, [column[0] for column in cursor.description], columns)
            return list(filter(None, (_row(header, cells) for cells in cursor)))
    except sqlite3.Error as error:
        raise UserError(f"{path}: {error}") from error


def _from_csv(path: Path, columns: Collection[str]) -> list[Row]:
    text = files.read_text(path)

    def lines(separator: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
        source = io.StringIO(text, newline="")
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise UserError(f"{path}, line {line}: {error}; check its quotes") from error

    # The header is the row that names the most of the schema's columns, whatever separates them.
    candidates = [
        (sum(plain_name(cell) in columns for cell in cells), -line, len(cells), separator, cells)
        for separator in _SEPARATORS
        for line, cells in itertools.islice(lines(separator, strict=False), _HEADER_WITHIN)
    ]
    if not candidates:
        raise UserError(f"{path} is empty")
    _, before, _, separator, names = max(candidates, key=lambda candidate: candidate[:3])
    header = _header(path, names, columns)
    rows = []
    for line, cells in lines(separator, strict=True):
        if line <= -before or cells == names or not (row := _row(header, cells)):
            continue
        if any(map(str.strip, cells[len(header) :])):
            raise UserError(
                f"{path}, line {line}: {len(cells)} cells under {len(header)} column names; "
                f"put quotes around a value that holds {separator!r}"
            )
        if _is_totals(row):
            raise UserError(f"{path}, line {line} looks like a row of totals; delete it")
        rows.append(row)
    return rows
