"""The rows of a CSV, Excel, JSON or SQLite file, as text."""

import contextlib
import itertools
import json
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from jtod.corpora.own.cells import Lines, cell_text, csv_lines, first_csv_lines, read_sheets
from jtod.corpora.own.records import plain_name
from jtod.dialogue.database import Row
from jtod.dialogue.value_types import Convention
from jtod.errors import Problems, UserError, nearest
from jtod.utils import files

SEPARATORS = ",;\t|"
TEXT_FILES = (".csv", ".tsv", ".txt")
_HEADER_WITHIN = 50  # rows
WORKBOOKS = (".xlsx", ".xlsm")
_GROUPED = re.compile(r"\d(?:,\d|\.\d{3}(?!\d))")
_UNIT = re.compile(r"[$£€¥₹%]")
_SYMBOL = re.compile(r"[^\w\s.()\[\]-]")

Columns = Mapping[str, str]  # those that a table must have, each with the place that says so


def locate(folder: Path, address: str) -> tuple[Path, str | None]:
    """The file, and any sheet or table that follows a #. A file's own name may have one too."""
    path, part = folder / address, None
    for mark in re.finditer("#", "" if path.is_file() else address):
        if part is None or not path.is_file():
            path, part = folder / address[: mark.start()], address[mark.end() :]
    if not path.is_file():
        raise UserError(f"the table {path} does not exist")
    return path, part


class TableFile:
    """Reads `address`, such as bikes.csv, stock.xlsx#Bikes or shop.sqlite#bikes."""

    def __init__(
        self, folder: Path, address: str, columns: Columns, lists: Collection[str]
    ) -> None:
        self.path, part = locate(folder, address)
        self.rows: dict[int, Row] = {}  # by line or row number
        self.notes: list[str] = []  # what its owner should know, though it can be read
        self.conventions: dict[str, Convention] = {}  # that the file's own types settle
        self.units: dict[str, str] = {}  # the symbols that its header has, as in `Price (£)`
        self._floats: dict[str, set[int]] = defaultdict(set)  # rows with one such as 1.125
        self._columns, self._problems, self._where = columns, Problems(), f"{self.path}, row"
        self._lists = lists  # the columns in whose cells a line break parts items
        suffix = self.path.suffix.lower()
        with self._problems.noted():
            if suffix in WORKBOOKS:
                self._read_workbook(part)
            elif part is not None:
                self._read_sqlite(part)
            elif suffix == ".json":
                self._read_json()
            elif suffix in TEXT_FILES:
                self._read_csv()
            else:
                raise UserError(
                    f"{self.path}: a table is a .csv, .xlsx or .json file, or FILE.sqlite#TABLE"
                )
        self._problems.raise_any()
        self._settle_floats()

    def place(self, number: int) -> str:
        return f"{self._where} {number}"

    def _header(self, names: Iterable[object]) -> list[str]:
        written = [cell_text(name) for name in names]
        header, problems = [*map(plain_name, written)], Problems()
        self.units = {plain_name(name): unit[0] for name in written if (unit := _UNIT.search(name))}
        for column, place in self._columns.items():
            if column not in header:
                hint = nearest(column, filter(None, header))
                problems.add(f"{place}: {self.path} has no column '{column}'{hint}")
            if header.count(column) > 1:
                problems.add(f"{self.path} has two columns named '{column}'")
        problems.raise_any()
        return header

    def _add(self, number: int, header: Sequence[str], cells: Iterable[object]) -> None:
        row = {}
        for name, cell in zip(header, cells, strict=False):
            if name in self._lists and isinstance(cell, str):
                cell = cell.splitlines()
            if name and (text := cell_text(cell)):
                row[name] = text
                if type(cell) is float and text[-4:-3] == "." and name in self._columns:
                    self._floats[name].add(number)
        if any(map(str.isalnum, "".join(row.values()))):  # not a rule, or a row of units
            self.rows[number] = row

    def _settle_floats(self) -> None:
        """A stored 1.125 must not pass for thousands, nor decide what a typed 1.200 means."""
        for name, numbers in self._floats.items():
            others = (row.get(name, "") for n, row in self.rows.items() if n not in numbers)
            if not any(map(_GROUPED.search, others)):
                self.conventions[name] = "decimal_point"
                continue
            for number in numbers:
                self.rows[number][name] += "0"

    def _likeliest_header(self, lines: Lines) -> tuple[int, int, int, Sequence[Any]]:
        """The first line that names the most of the columns, after a key to compare it by."""
        return max(
            (
                (
                    sum(plain_name(str(cell)) in self._columns for cell in cells),
                    -n,
                    len(cells),
                    cells,
                )
                for n, cells in itertools.islice(lines, _HEADER_WITHIN)
            ),
            key=lambda candidate: candidate[:3],
            default=(-1, 0, 0, []),
        )

    def _decoded(self) -> str:
        text, encoding = files.read_exported_text(self.path)
        if not encoding.startswith("utf"):
            self.notes.append(f"{self.path} is not UTF-8, and is read as {encoding}")
        return text

    def _read_csv(self) -> None:
        self._where, text = f"{self.path}, line", self._decoded()
        headers = {mark: self._likeliest_header(first_csv_lines(text, mark)) for mark in SEPARATORS}
        separator = max(headers, key=lambda mark: headers[mark][:3])
        _, before, _, names = headers[separator]
        if not text.strip():
            raise UserError(f"{self.path} is empty")
        header = self._header(names)
        for number, cells in csv_lines(text, separator, self._where):
            if number <= -before or cells == names:
                continue
            if any(map(str.strip, cells[len(header) :])):
                self._problems.add(
                    f"{self.place(number)}: {len(cells)} cells under {len(header)} column names; "
                    f"put quotes around a value that holds {separator!r}"
                )
            self._add(number, header, cells)

    def _read_workbook(self, wanted: str | None) -> None:
        sheets = read_sheets(self.path, wanted)
        headers = {name: self._likeliest_header(enumerate(g, 1)) for name, g in sheets.items()}
        fitting = [name for name, found in headers.items() if found[0] >= len(self._columns)]
        if len(fitting) > 1:
            raise UserError(
                f"{self.path}: the sheets {' and '.join(map(repr, fitting))} have the schema's "
                f"columns; name one, as in `table: {self.path.name}#{fitting[0]}`"
            )
        if not any(sheets.values()):
            raise UserError(f"{self.path} is empty")
        sheet = max(headers, key=lambda name: headers[name][0])
        _, before, _, names = headers[sheet]
        self._where, header = f"{self.path}#{sheet}, row", self._header(names)
        for number, cells in enumerate(sheets[sheet], 1):
            if number > -before and cells != names:
                # Excel shows 15 digits, and so never the 0.30000000000000004 that it stores.
                shown = (float(f"{cell:.15g}") if type(cell) is float else cell for cell in cells)
                self._add(number, header, shown)

    def _read_json(self) -> None:
        with files.reading(self.path):
            records = json.loads(self._decoded(), object_pairs_hook=self._without_repeats)
        if not isinstance(records, list) or not all(isinstance(r, dict | None) for r in records):
            raise UserError(f"{self.path} should be a list of objects, one for each row")
        counts = Counter(itertools.chain.from_iterable(filter(None, records)))
        plain = {key: plain_name(key) for key in counts}
        if plain:  # `Price` and `price` may be one column; `Price (£)` and `Price (€)` are two
            self._header(n for n, _ in {(plain[k], "".join(_SYMBOL.findall(k))) for k in plain})
        rare = {
            k for k, n in counts.items() if 2 * n <= len(records) and plain[k] not in self._columns
        }
        headers: dict[tuple[str, ...], list[str]] = {}
        for number, record in enumerate(records, 1):
            if (keys := tuple(record or ())) not in headers:
                headers[keys] = [plain[key] for key in keys]
                self._check_keys(number, headers[keys], [key for key in keys if key in rare])
            self._add(number, headers[keys], (record or {}).values())

    def _without_repeats(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(record := dict(pairs)) < len(pairs):
            ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
            raise UserError(f"{self.path}: the row with {pairs[0][1]!r} has '{key}' twice")
        return record

    def _check_keys(self, number: int, header: Sequence[str], rare: Sequence[str]) -> None:
        for column in self._columns:
            if header.count(column) > 1:
                self._problems.add(f"{self.place(number)} has two columns named '{column}'")
        lacking = [column for column in self._columns if column not in header]
        self.notes += [
            f"{self.place(number)}: the key '{key}' is in few rows and not in the schema, "
            f"so it is not used{nearest(plain_name(key), lacking)}"
            for key in rare
        ]

    def _read_sqlite(self, table: str) -> None:
        quoted = table.replace('"', '""')
        try:
            address = f"{self.path.resolve().as_uri()}?mode=ro"
            with contextlib.closing(sqlite3.connect(address, uri=True)) as connection:
                cursor = connection.execute(f'SELECT * FROM "{quoted}"')
                header = self._header(column[0] for column in cursor.description)
                for number, cells in enumerate(cursor, 1):
                    self._add(number, header, cells)
        except sqlite3.Error as error:
            raise UserError(f"{self.path}: {error}") from error
