"""Checking the state that a model wrote against the user's words and the table, for `predict.snap`.

A decoder that writes only changes never comes back to a slot that it has missed or misspelt.
"""

import difflib
import functools
import re

from jtod.dialogue.database import Database, Table
from jtod.dialogue.text import normalize
from jtod.dialogue.types import State, changes
from jtod.dialogue.values import constrains, is_known

Slots = dict[str, str]

_LEAST_LIKENESS = 0.85  # "north african" and "north american" have 0.81
# A word that rules a value out, and at most two more of the same clause.
_NEGATION = re.compile(r"(\b(no|not|never|without|except|than|instead|any\w* but)|n't)( \w+){,2}$")


def snapped(before: State, written: State, domain: str, text: str, database: Database) -> State:
    """The state after the user's `text`, in a turn about `domain`."""
    state, changed = dict(written), changes(before, written)
    for name in [name for name in database.tables if name == domain or name in changed]:
        table, new = database.tables[name], changed.get(name, {})
        slots = {
            slot: _nearest(table, slot, value) if slot in new else value
            for slot, value in written.get(name, {}).items()
        }
        if changed.keys() <= {domain}:  # or a value could belong to another domain
            slots = _with_overlooked(table, name, slots, new, text)
        state[name] = _without_outdated(table, name, before.get(name, {}), slots)
    return {name: slots for name, slots in state.items() if slots}


@functools.lru_cache(maxsize=64)
def _values(table: Table) -> dict[str, dict[str, str]]:
    """By slot, the cells that a user can name, each under its form without an article."""
    rules = table.domain
    cells = {
        slot: filter(is_known, sorted({normalize(row.get(slot, "")) for row in table.rows}))
        for slot in rules.slots
        if slot not in (*rules.book, *rules.bounds)
    }
    return {
        slot: {_bare(cell): cell for cell in known if not cell.isdigit()}
        for slot, known in cells.items()
    }


def _bare(value: str) -> str:
    return value.removeprefix("the ")


def _nearest(table: Table, slot: str, value: str) -> str:
    cells = _values(table).get(slot, {})
    if not constrains(value) or any(map(str.isdigit, value)) or len(table.search({slot: value})):
        return value
    close = difflib.get_close_matches(_bare(value), cells, 1, _LEAST_LIKENESS)
    return cells[close[0]] if close else value


def _with_overlooked(table: Table, domain: str, slots: Slots, new: Slots, text: str) -> Slots:
    """Adds a value that the user said, if only one slot can have it and some row still matches.

    Once the user has named an entity, a value is more likely part of a question about it.
    """
    values, key, rest = _values(table), table.domain.key, f" {text} "
    for slot in sorted(values, key=key.__ne__):  # a name may have another slot's value in it
        said = [
            v for v, cell in values[slot].items() if v != domain and _is_asked_for(v, cell, rest)
        ]
        for name in said if slot == key else ():
            rest = rest.replace(name, "")
        if len(said) != 1 or slot in new or constrains(slots.get(key, "")):
            continue
        value = values[slot][said[0]]
        is_plain = value not in ("yes", "no") and sum(said[0] in v for v in values.values()) == 1
        if is_plain and len(table.search(slots | {slot: value})):
            slots = slots | {slot: value}
    return slots


def _is_asked_for(value: str, cell: str, text: str) -> bool:
    """A name of one word needs its article, as "the place" does. A negation rules a value out."""
    opening, found, _ = text.partition(f" {value if ' ' in value else cell} ")
    return bool(found) and not _NEGATION.search(opening)


def _without_outdated(table: Table, domain: str, before: Slots, slots: Slots) -> Slots:
    key = table.domain.key
    # "A 4-star hotel" may mean any place to stay, and does if no hotel proper matches.
    for slot in [slot for slot, value in slots.items() if value == domain]:
        other = {
            s: v for s, v in (slots | {slot: before.get(slot, "")}).items() if v and v != domain
        }
        if not len(table.search(slots)) and len(table.search(other)):
            slots = other
    # A name from an earlier turn gives way to a new search that it does not meet.
    if key in slots and slots[key] == before.get(key) and slots != before:
        search = {slot: value for slot, value in slots.items() if slot != key}
        found = set(table.search(search))
        if found and found.isdisjoint(table.search({key: slots[key]})):
            return search
    return slots
