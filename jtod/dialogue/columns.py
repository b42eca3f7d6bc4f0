"""One column of a table: its type, and the rows that have a value or meet a bound."""

import contextlib
import functools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date

import numpy as np

from jtod.dialogue.dates import weekdays_in
from jtod.dialogue.number_scale import NumberScale
from jtod.dialogue.parsing import TRUTH, items, type_by_name
from jtod.dialogue.scales import DateScale, Scale, TimeScale
from jtod.dialogue.schema import Domain
from jtod.dialogue.value_types import UnreadableError, ValueType, plain
from jtod.dialogue.values import canonical, has_digit, is_known, stems

SCALES: dict[ValueType, type[Scale]] = {"number": NumberScale, "time": TimeScale, "date": DateScale}

_TRIED_FIRST = 20  # cells, so that a column is not read as a type that it plainly is not
_LONGEST_ITEM = 4  # words; a sentence with a semicolon is no list
_CODE = re.compile(r"^(?:\+|0\d)|\d{15}")  # a phone or card number, not an amount
# Under such a name, 46085 is a spreadsheet's serial date.
_EVENT = re.compile(
    r"^(?:opened|built|created|updated|added|listed|registered|released|published|born|due|deadline"
    r"|available|starts?|ends?|expires|expiry|arrival|departure)$|_(?:on|from|since|until)$"
)
_RATE = re.compile(r"(?:^|_)(?:per|a|price|cost|rate|fee|salary)(?:$|_)")  # price_per_day
_REMARK = re.compile(r"[(,:*].*| - .*")
_DURATION = re.compile(r"\d{1,3}(?: ?hours| ?hrs)?")  # in such as prep_time
_POINTED_TIME = re.compile(r"\d\d?\.[0-5]\d")


class Column:
    """Each distinct cell is read once, and only when it is first needed."""

    def __init__(self, name: str, domain: Domain, cells: Iterable[str]) -> None:
        self.name, self._domain = name, domain
        self._numbering: dict[str, int] = {}
        codes = [self._numbering.setdefault(cell, len(self._numbering)) for cell in cells]
        self._codes = np.array(codes, np.int32)
        self._scales: dict[ValueType, Scale] = {}
        self._amounts: dict[ValueType, np.ndarray] = {}

    @functools.cached_property
    def known(self) -> list[str]:
        """The distinct cells, without such as "n/a"."""
        return list(filter(is_known, self._numbering))

    @functools.cached_property
    def type(self) -> ValueType:
        """As the schema sets it, or else as the whole column shows it."""
        domain, cells = self._domain, self.known
        if self.name in domain.types:
            return domain.types[self.name]
        if self.name in domain.bounds:
            likely = self._likely() or ["text"]
            return min(likely, key=lambda kind: len(self.faults(kind))) if likely[1:] else likely[0]
        if self.name == domain.key or not cells:
            return "text"
        if _are_truths(cells):
            return "yes_no"
        whole = next(filter(self._is_wholly, self._likely()), None)
        return whole or ("list" if self._has_lists() else "text")

    def _likely(self) -> list[ValueType]:
        """The ordered types that some cells have. 14.00 is a number, unless more says time."""
        tried = list(filter(has_digit, self.known[:: len(self.known) // _TRIED_FIRST + 1]))
        scales = [kind(self.name, tried or self.known[:1], None) for kind in SCALES.values()]
        named = "date" if _EVENT.search(self.name) else type_by_name(self.name)
        if all(map(_POINTED_TIME.fullmatch, tried)) and any(map(_CODE.match, tried)):  # 09.30
            named = "time"
        is_duration = named == "time" and all(map(_DURATION.fullmatch, tried))
        if is_duration or (named == "date" and _RATE.search(self.name)):
            named = "number"
        kinds = [scale.type for scale in scales if scale.amounts or scale.faults]
        return sorted(kinds, key=named.__ne__)

    def _is_wholly(self, kind: ValueType) -> bool:
        scale = self.scale(kind)
        read = scale.amounts.keys() | (scale.faults.keys() if kind != "time" else ())
        if isinstance(scale, NumberScale):
            # Addresses begin with a number too, but each has another word after it.
            words = {unit.removesuffix("s") for unit in scale.odd_units}
            if len(words) > 1 or any(map(_CODE.search, read)):
                return False
        others = [cell for cell in self.known if cell not in read]
        return len(others) < len(read) and not any(map(has_digit, others))

    def _has_lists(self) -> bool:
        """Commas and slashes part items only where users search, as addresses have them too."""
        is_searched = self.name in self._domain.slots
        lists = [
            parts
            for cell in self.known
            if (";" in cell or "|" in cell or (is_searched and ("," in cell or "/" in cell)))
            and len(parts := items(cell)) > 1
        ]
        lengths = (len(item.split()) for parts in lists for item in parts)
        return bool(lists) and (is_searched or all(size <= _LONGEST_ITEM for size in lengths))

    def scale(self, kind: ValueType) -> Scale:
        if kind not in self._scales:
            convention = self._domain.conventions.get(self.name)
            self._scales[kind] = SCALES[kind](self.name, self.known, convention)
        return self._scales[kind]

    def faults(self, kind: ValueType) -> dict[str, str]:
        """The cells that cannot be read as that type, each with the reason.

        Among amounts, a cell without digits is an unknown value, such as "on request".
        """
        if kind == "yes_no":
            return {
                cell: "is neither yes nor no" for cell in self.known if plain(cell) not in TRUTH
            }
        if kind not in SCALES:
            return {}
        scale = self.scale(kind)
        advice = f"cannot be compared; write a {kind} such as {scale.example}"
        unread = (cell for cell in self.known if cell not in scale.amounts and has_digit(cell))
        return dict.fromkeys(unread, advice) | scale.faults

    def first_row(self, cell: str) -> int:
        return int(self._first_rows[self._numbering[cell]])

    @functools.cached_property
    def _first_rows(self) -> np.ndarray:
        return np.unique(self._codes, return_index=True)[1]

    def first_rows(self) -> dict[str, int]:
        """Where each canonical value, or item of a list, first stands."""
        rows = self._first_rows.tolist()
        return {value: rows[codes[0]] for value, codes in self._index.items() if value}

    @functools.cached_property
    def _spellings(self) -> dict[str, list[int]]:
        spellings: dict[str, list[int]] = {}
        for cell, code in self._numbering.items():
            spellings.setdefault(canonical(cell), []).append(code)
        return spellings

    @functools.cached_property
    def _index(self) -> dict[str, list[int]]:
        """The distinct cells that have each canonical value."""
        if self.type not in ("list", "yes_no"):
            return self._spellings
        index: dict[str, list[int]] = {}
        for cell, code in self._numbering.items():
            for value in self._values_of(cell):
                index.setdefault(value, []).append(code)
        return index

    def _values_of(self, text: str) -> list[str]:
        if self.type == "list":
            return list(map(canonical, items(text)))
        return [self.worded(text)]

    def worded(self, text: str) -> str:
        """Of a yes_no column, "yes" for TRUE or 1. Any other text is made canonical."""
        truth = TRUTH.get(plain(text)) if self.type == "yes_no" else None
        return canonical(text) if truth is None else "yes" if truth else "no"

    def spelled(self, value: str) -> np.ndarray:
        """Whether each row's whole cell is spelled so, whatever the column's type."""
        return self._among(self._spellings.get(canonical(value), ()))

    def has(self, value: str, today: date | None = None) -> np.ndarray:
        """Whether each row has the value. A list must have all the items that it names."""
        if self.type in ("list", "text") and (days := weekdays_in(value)) and self._weekdays:
            return self._among([code for code, own in self._weekdays.items() if days <= own])
        if self.type in ("list", "yes_no"):
            wanted = self._values_of(value)
            if self.type == "list" and not all(map(self._index.__contains__, wanted)):
                wanted = self._values_of(value.replace(" and ", ";"))
            each = [self._among(self._index.get(item, ())) for item in wanted or [value]]
            return np.logical_and.reduce(each)
        found = self.spelled(value)
        if value in ("yes", "no") and self.name != self._domain.key:
            found |= self._says(value == "yes")
        if self.type in SCALES and self.scale(self.type).is_alike(value):
            with contextlib.suppress(UnreadableError):
                found |= self.amounts(self.type) == self.scale(self.type).read(value, today)
        return found

    def is_item(self, value: str) -> bool:
        return canonical(value) in self._index

    @functools.cached_property
    def has_any(self) -> np.ndarray:
        """Whether each row's cell is known."""
        return self._among([self._numbering[cell] for cell in self.known])

    @functools.cached_property
    def values(self) -> dict[str, int]:
        """How many rows have each value, or each item of a list, as it is first spelled."""
        return self.values_in(np.arange(len(self._codes)))

    def values_in(self, rows: np.ndarray) -> dict[str, int]:
        counts, values = np.bincount(self._codes[rows]), Counter[str]()
        for code in np.flatnonzero(counts).tolist():
            values.update(dict.fromkeys(self._values_by_code[code], int(counts[code])))
        return dict(values)

    @functools.cached_property
    def _values_by_code(self) -> list[list[str]]:
        spelled: dict[str, str] = {}

        def values(cell: str) -> list[str]:
            found = items(cell) if self.type == "list" else [cell]
            found = [self.worded(cell)] if self.type == "yes_no" else found
            return [spelled.setdefault(value.lower(), value) for value in found]

        return [values(cell) if is_known(cell) else [] for cell in self._numbering]

    @functools.cached_property
    def by_stem(self) -> dict[str, set[str]]:
        """The values that have each word."""
        index: dict[str, set[str]] = {}
        for value in self.values:
            for word in stems(value):
                index.setdefault(word, set()).add(value)
        return index

    def with_words(self, text: str) -> set[str]:
        """The values that have all its words, in any order and any inflection."""
        each = sorted((self.by_stem.get(word, set()) for word in stems(text)), key=len)
        return each[0].intersection(*each[1:]) if each else set()

    def has_words(self, text: str) -> np.ndarray:
        found = (self._index.get(canonical(value), ()) for value in self.with_words(text))
        return self._among([code for codes in found for code in codes])

    @functools.cached_property
    def _weekdays(self) -> dict[int, set[int]]:
        """By distinct cell, the days of such as "Mon-Fri, Sun". Empty if most cells have none."""
        if self.name == self._domain.key:
            return {}
        days = {self._numbering[c]: set().union(*map(weekdays_in, items(c))) for c in self.known}
        return days if 2 * sum(map(bool, days.values())) >= len(days) else {}

    def _says(self, truth: bool) -> np.ndarray:
        """Whether each row says so, in a column that has more: "Y", "yes (paid)" or 2 spaces."""
        if self.type == "number":
            return self.amounts("number") > 0 if truth else self.amounts("number") == 0
        heads = ((plain(_REMARK.sub("", cell)), code) for cell, code in self._numbering.items())
        return self._among([code for head, code in heads if TRUTH.get(head) is truth])

    def _among(self, codes: Sequence[int]) -> np.ndarray:
        if len(codes) <= 1:
            return self._codes == (codes[0] if codes else -1)
        chosen = np.zeros(len(self._numbering), bool)
        chosen[codes] = True
        return chosen[self._codes]

    def amounts(self, kind: ValueType) -> np.ndarray:
        """Each row's, as that type. An unknown one is NaN, which meets no bound."""
        if kind not in self._amounts:
            known = self.scale(kind).amounts if kind in SCALES else {}
            distinct = [known.get(cell, np.nan) for cell in self._numbering]
            self._amounts[kind] = np.array(distinct, float)[self._codes]
        return self._amounts[kind]

    def bound(self, text: str, today: date | None = None) -> tuple[ValueType, float]:
        """The type to compare as, and the amount. Raises `UnreadableError`."""
        if not self.known:
            return "number", np.nan  # nothing matches, whatever it says
        if self.type not in SCALES:
            raise UnreadableError(text, "cannot be compared with words")
        try:
            return self.type, self.scale(self.type).read(text, today)
        except UnreadableError:
            if kind := self._other_type:
                with contextlib.suppress(UnreadableError):
                    return kind, self.scale(kind).read(text, today)
            raise

    @functools.cached_property
    def _other_type(self) -> ValueType | None:
        """14.00, and a spreadsheet's serial dates, pass for numbers until a bound is none."""
        if self.type != "number" or self.name in self._domain.types:
            return None
        is_pointed = all(map(_POINTED_TIME.fullmatch, filter(has_digit, self.known)))
        kind: ValueType = "time" if is_pointed else "date"
        tried = SCALES[kind](self.name, self.known[:_TRIED_FIRST], None)
        return kind if tried.amounts and not self.faults(kind) else None


def _are_truths(cells: Sequence[str]) -> bool:
    """A column of only F, or of only 1, says something else."""
    if not all(plain(cell) in TRUTH for cell in cells):
        return False
    return len({TRUTH[plain(cell)] for cell in cells}) > 1 or all(
        cell.lower() not in "ftn01" for cell in cells
    )
