"""Replacing a misspelt value of a state with the one in the table that it must mean."""

import difflib

from jtod.dialogue.database import Database
from jtod.dialogue.text import normalize
from jtod.dialogue.types import State
from jtod.dialogue.values import constrains

_LEAST_LIKENESS = 0.85  # "north african" and "north american" have 0.81


def snapped(state: State, database: Database) -> State:
    return {
        domain: {slot: _nearest(database, domain, slot, value) for slot, value in slots.items()}
        for domain, slots in state.items()
    }


def _nearest(database: Database, domain: str, slot: str, value: str) -> str:
    table = database.tables.get(domain)
    if not table or slot in (*table.domain.book, *table.domain.bounds) or not constrains(value):
        return value
    if any(map(str.isdigit, value)) or len(table.search({slot: value})):
        return value
    cells = {_bare(cell): cell for cell in (normalize(row.get(slot, "")) for row in table.rows)}
    close = difflib.get_close_matches(_bare(value), cells, 1, _LEAST_LIKENESS)
    return cells[close[0]] if close else value


def _bare(name: str) -> str:
    return name.removeprefix("the ")
