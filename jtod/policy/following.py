"""How a reading moves a search on: its query, and the rows that the user means."""

from collections.abc import Sequence

import numpy as np

from jtod.dialogue.query import Filter
from jtod.policy.reading import Question, Reading
from jtod.policy.search import Search

MOST_LISTED = 8
_COMPARED = 3


def follow(search: Search, reading: Reading, asked: Sequence[Question]) -> None:
    """It leaves in `reading` only what is still to be answered. `asked` were the last questions."""
    _fill_in(search, reading, asked)
    if "restart" in reading.intents:
        search.restart()
    _put_in_context(search, reading)
    is_lost = any(gap.kind == "name" for gap in reading.gaps)
    if search.miss and not reading.is_search and not is_lost:
        _take_the_nearest(search, search.miss.rows, reading)
    is_done_with_it = not any(
        [reading.picks, reading.questions, reading.gaps, reading.details, reading.is_search]
    )
    if (
        len(search.pinned) == 1
        and is_done_with_it
        and reading.intents & {"search", "list", "count"}
    ):
        search.unpin()
    before = search.in_focus
    picked = _picked(search, reading)
    if _compares(search, reading, picked, before):
        return
    if reading.beyond:
        further = search.beyond(reading.beyond, picked or before)
        reading.filters = [*reading.filters, *filter(None, [further])]
        search.relative += filter(None, [further])
        reading.order, picked = reading.order or reading.beyond, []
        reading.entities, reading.places, reading.goes_back = [], [], False
    if reading.is_search:
        search.change(reading.filters, reading.alternatives, reading.dropped, reading.order)
    if picked:
        _show(search, picked, reading)
    elif "more" in reading.intents and not is_lost and (reading.is_search or not reading.gaps):
        search.seen = [*dict.fromkeys([*search.seen, *before * bool(reading.same)])]
        if search.pinned and not len(search.unseen()):
            search.unpin()
        if len(search.unseen()):
            search.shown, search.chosen = [], None


def _fill_in(search: Search, reading: Reading, asked: Sequence[Question]) -> None:
    """What the message leaves out, as the last one said it."""
    if reading.asks_the_same:
        reading.questions = [*asked]
    for wanted in (*reading.filters, *reading.alternatives) if reading.is_lenient else ():
        if wanted._replace(operator="not") in search.filters and wanted.operator == "is":
            search.filters.remove(wanted._replace(operator="not"))
            reading.filters = [each for each in reading.filters if each != wanted]
            reading.alternatives = [each for each in reading.alternatives if each != wanted]
            reading.dropped.append(Question(wanted.column, wanted))
    if reading.is_elliptical and not reading.questions and not reading.picks:
        spoken = {each.column for each in reading.filters}
        guesses = [q.guess for q in asked if q.guess and q.column not in spoken]
        if guesses := [each for each in guesses if search.attributes[each.column].is_searched]:
            reading.filters = [*reading.filters, *guesses]
            reading.intents = reading.intents - {"ask", "other", "describe", "compare"} | {"search"}


def _put_in_context(search: Search, reading: Reading) -> None:
    """Settles what depends on the search so far."""
    if reading.order and not reading.order.column:  # "and the fewest?"
        reading.order = search.order and reading.order._replace(column=search.order.column)
    if "more" in reading.intents and reading.order == search.order:  # "the next cheapest"
        reading.order = None
    if not (search.in_focus or search.miss or reading.picks):  # "are any free?"
        searched = [q for q in reading.questions if search.attributes[q.column].is_searched]
        reading.filters += (each.guess for each in searched if each.guess)
        reading.questions = [q for q in reading.questions if not (q.guess and q in searched)]
    if reading.is_about_each and reading.questions and len(search.shown) > 1:
        search.chosen = None
    if 1 < reading.of_the_last <= len(search.seen) and len(search.shown) < reading.of_the_last:
        search.shown, search.chosen = search.seen[-reading.of_the_last :], None
        reading.intents |= {"compare"} if reading.order else set()
    alike = search.in_focus
    if reading.same and len(reading.entities) == 1:  # "something like the Badger"
        alike = np.flatnonzero(search.meeting(reading.entities[0]))[:1].tolist()
        if alike and not reading.beyond:
            _show(search, alike)
            reading.entities = []
    for column in reading.same if len(alike) == 1 else ():
        if cell := search.listing.shown(alike[0], column):
            reading.filters.append(Filter(column, "is", (cell,)))


def _take_the_nearest(search: Search, nearest: list[int], reading: Reading) -> None:
    """If the message is about the rows that were named in place of a match."""
    is_among_them = all(search.meeting(each)[nearest].any() for each in reading.entities)
    is_specific = reading.picks or reading.questions or reading.intents & {"book", "compare"}
    if is_among_them and (is_specific or reading.intents & {"affirm", "describe", "more", "list"}):
        search.accept_nearest()
        reading.intents = reading.intents if is_specific else {"nearest"}


def _compares(search: Search, reading: Reading, picked: list[int], before: list[int]) -> bool:
    """If so, it shows the rows to compare. With too few, "which is cheaper?" is a search."""
    order = reading.order or reading.beyond
    if "compare" not in reading.intents and not (len(picked) > 1 and order):
        return False
    reading.order, reading.beyond = order, None
    group = _compared(search, picked, before)
    if len(group) < 2 or (order and reading.filters):
        reading.intents = reading.intents - {"compare"} | (set() if order else {"describe"})
        return False
    reading.intents.add("compare")
    _show(search, group)
    return True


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
