"""How a reading moves a search on: its query, and the rows that the user means."""

import numpy as np

from jtod.dialogue.query import Filter
from jtod.policy.reading import Reading
from jtod.policy.search import Search

MOST_LISTED = 8
_COMPARED = 3
_TAKES_THE_NEAREST = {"affirm", "book", "describe", "more", "list", "compare"}


def follow(search: Search, reading: Reading) -> None:
    """It leaves in `reading` only what is still to be answered."""
    intents = reading.intents
    if "restart" in intents:
        search.restart()
    if reading.order and not reading.order.column:
        reading.order = search.order and reading.order._replace(column=search.order.column)
    if not (search.in_focus or search.miss or reading.picks):  # "are any free?" is then a search
        guesses = [each.guess for each in reading.questions if each.guess]
        reading.filters = [
            *reading.filters,
            *(f for f in guesses if search.attributes[f.column].is_searched),
        ]
    if "all" in intents and len(search.shown) > 1:
        search.chosen = None
    if "more" in intents and reading.order == search.order:  # "the next cheapest"
        reading.order = None
    is_lost = any(gap.kind == "name" for gap in reading.gaps)
    if search.miss and not reading.is_search and not is_lost:
        named = (search.meeting(each)[search.miss.rows].any() for each in reading.entities)
        if all(named) and (reading.picks or reading.questions or intents & _TAKES_THE_NEAREST):
            search.accept_nearest()
            if not (reading.picks or reading.questions or intents & {"book", "compare"}):
                reading.intents = intents = {"nearest", *(intents & {"describe", "list"})}
    before = search.in_focus
    picked = _picked(search, reading)
    if "compare" in intents or (len(picked) > 1 and (reading.order or reading.beyond)):
        group = _compared(search, picked, before)
        order = reading.order or reading.beyond
        if len(group) > 1 and not (order and reading.filters):
            intents.add("compare")
            reading.order, reading.beyond = order, None
            _show(search, group)
            return
        intents.discard("compare")
        reading.order, reading.beyond = order, None
    if reading.beyond:
        further = search.beyond(reading.beyond, picked or before)
        reading.filters = [*reading.filters, *filter(None, [further])]
        reading.order, picked = reading.order or reading.beyond, []
        reading.entities, reading.places, reading.goes_back = [], [], False
    if reading.is_search:
        search.change(reading.filters, reading.alternatives, reading.dropped, reading.order)
    if picked:
        _show(search, picked, reading)
    elif "more" in intents and not is_lost:
        if search.pinned and not len(search.unseen()):
            seen = search.seen
            search.change()
            search.seen = seen
        if len(search.unseen()):
            search.shown, search.chosen = [], None


def _show(search: Search, rows: list[int], reading: Reading | None = None) -> None:
    """A row that the search does not have is shown in its place, and so is a row's namesake."""
    key, listing = search.listing.domain.key, search.listing
    is_named = reading and len(rows) == len(reading.entities) == 1 and rows[0] not in search.shown
    name = Filter(key, "is", (listing.rows[rows[0]].get(key, ""),))
    namesakes = np.flatnonzero(search.meeting([name])) if is_named else np.empty(0, int)
    fitting = namesakes[np.isin(namesakes, search.rows)]
    if len(namesakes) > 1:
        rows = (fitting if len(fitting) else namesakes).tolist()
        search.pin(rows)
        rows = rows[:1]
    elif not np.isin(rows, search.rows).all() or (
        search.is_open and not (reading and reading.places)
    ):
        search.pin(rows)
    search.show(rows)


def _picked(search: Search, reading: Reading) -> list[int]:
    """An entity that could be many rows, as "the Golf" could, becomes a filter instead."""
    rows = []
    is_single = (
        len(reading.entities) == 1 and "compare" not in reading.intents and not reading.beyond
    )
    for filters in [*reading.entities]:
        fits = search.meeting(filters)
        is_a_name = [(f.column, f.operator) for f in filters] == [(search.listing.domain.key, "is")]
        named = [row for row in (*search.in_focus, *search.shown, *search.seen[::-1]) if fits[row]]
        among = [row for row in search.shown if fits[row]] if search.chosen is None else []
        matching = search.rows[fits[search.rows]]
        found = named or (matching if len(matching) else np.flatnonzero(fits)).tolist()
        if is_single and len(among) > 1:
            rows += among
        elif found and (named or is_a_name or not is_single or len(found) == 1):
            rows.append(found[0])
        else:
            if not len(matching) and found:
                search.restart()
            reading.entities.remove(filters)
            reading.filters = [*reading.filters, *filters]
    listed = search.shown if len(search.shown) > 1 else search.rows
    if any(not -len(listed) <= place < len(listed) for place in reading.places):
        reading.intents.add("which")
        return [*map(int, listed[:MOST_LISTED])]
    if reading.places == [-1] and len(search.shown) == 1:
        listed = np.array(search.seen)
    rows += (int(listed[place]) for place in reading.places)
    if reading.goes_back:
        others = [row for row in (*search.seen, *search.shown) if row not in search.in_focus]
        rows += others[-1:] or search.unseen()[:1].tolist()
    return list(dict.fromkeys(rows))


def _compared(search: Search, picked: list[int], before: list[int]) -> list[int]:
    if picked:
        return picked if len(picked) > 1 else list(dict.fromkeys([*before[:1], *picked]))
    if len(search.shown) > 1:
        return search.shown
    return search.rows.tolist() if 1 < len(search.rows) <= _COMPARED else search.seen[-2:]
