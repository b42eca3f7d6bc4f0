"""An order that is read back to a user, and the booking that may follow from it.

An order identifies its row by cells and not by row number, as the table may be edited.
"""

import re
import secrets
import time as clock
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, time
from typing import Literal

import numpy as np
from pydantic import TypeAdapter

from jtod.dialogue.listing import Listing
from jtod.dialogue.parsing import Value
from jtod.dialogue.value_types import ValueType
from jtod.policy.lexicon import concept_of, is_opening_hour

_CODE_LETTERS = "23456789BCDFGHJKMNPQRSTVWXZ"  # spell no word, and none looks like another
_CODE = re.compile(rf", as order ([{_CODE_LETTERS}]{{8}})(?=\?)")
_OF_A_TIMETABLE = ("day", "origin", "destination")
_VALUES: Mapping[ValueType, TypeAdapter[Value]] = {
    "date": TypeAdapter(date),
    "time": TypeAdapter(time),
    "list": TypeAdapter(tuple[str, ...]),
}

Status = Literal["booking", "booked", "failed", "cancelling", "cancelled"]


@dataclass
class Detail:
    text: str
    kind: ValueType
    value: Value

    def __post_init__(self) -> None:
        if self.kind in _VALUES:  # JSON has dates and times as text
            self.value = _VALUES[self.kind].validate_python(self.value)


@dataclass(frozen=True)
class Order:
    domain: str
    entity: dict[str, str] | None  # the cells that tell it from all other rows
    details: dict[str, Detail]
    row: int | None = None  # where it stood. The table may have been edited since

    @property
    def identity(self) -> str:
        """The same for two orders that are one booking, however they were worded."""
        values = {slot: str(detail.value).lower() for slot, detail in self.details.items()}
        return repr([self.domain, sorted((self.entity or {}).items()), sorted(values.items())])

    def find_row(self, listing: Listing) -> int | None:
        def is_it(row: int) -> bool:
            has_cells = (self.entity or {}).items() <= listing.rows[row].items()
            return has_cells and identifying_cells(listing, row) == self.entity

        rows = range(len(listing.rows))
        if self.row is not None and self.row in rows and is_it(self.row):
            return self.row
        return next(filter(is_it, rows), None)


def identifying_cells(listing: Listing, row: int) -> dict[str, str]:
    """Its name, its place in a timetable, and as many other cells as tell it from namesakes."""
    domain, cells = listing.domain, listing.domain.public(listing.rows[row])
    if not listing.shown(row, domain.key):
        return cells
    telling = {domain.key}
    if any(
        listing.type_of(slot) in ("date", "time")
        for slot in domain.bounds
        if not is_opening_hour(slot)
    ):
        kinds = {slot: listing.type_of(slot) for slot in domain.slots}
        telling |= {s for s, kind in kinds.items() if concept_of(s, kind).name in _OF_A_TIMETABLE}
        telling |= {slot for slot, kind in kinds.items() if kind in ("date", "time")}
    named = np.flatnonzero(
        listing.table.column(domain.key).spelled(listing.in_state(row, domain.key))
    )
    others = [listing.rows[number] for number in named.tolist() if number != row]
    for column in sorted(cells, key=lambda column: column not in telling):
        if any(other.get(column) != cells[column] for other in others):
            telling.add(column)
            others = [other for other in others if other.get(column) == cells[column]]
    return {column: cell for column, cell in cells.items() if column in telling}


@dataclass(frozen=True)
class Proposal:
    """A read-back. A yes to it books exactly this order, or cancels exactly this booking."""

    conversation: str
    key: str  # the booking's
    order: Order
    action: Literal["book", "cancel"] = "book"


@dataclass(frozen=True)
class Booking:
    key: str
    order: Order
    status: Status
    receipt: dict[str, str] = field(default_factory=dict)
    reason: str = ""  # why the last call was refused
    deadline: float = 0  # until when a call is awaited, in seconds since 1970

    @property
    def is_unsettled(self) -> bool:
        """Whether a call has not said how it went. Past the deadline, the outcome is unknown."""
        return self.status in ("booking", "cancelling")

    @property
    def is_awaited(self) -> bool:
        return self.is_unsettled and clock.time() < self.deadline


def new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(8))


def with_code(read_back: str, code: str) -> str:
    return f"{read_back.removesuffix('?')}, as order {code}?"


def split_code(reply: str) -> tuple[str, str | None]:
    """The reply without its code, and the code."""
    found = _CODE.search(reply)
    return _CODE.sub("", reply), found[1] if found else None
