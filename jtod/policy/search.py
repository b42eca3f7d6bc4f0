"""One domain's search in a conversation: its query, its rows, and those that have been named."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from jtod.dialogue.query import LOWER, Filter, Order, write_filters
from jtod.dialogue.value_types import UnreadableError
from jtod.policy.knowledge import Knowledge
from jtod.policy.lexicon import WORD_SETS
from jtod.policy.reading import Question

_NEAREST = 3  # rows


class Miss(NamedTuple):
    """What a search without a match comes closest to."""

    failed: list[Filter]
    rows: list[int]  # which meet all the other filters


class Search:
    def __init__(self, known: Knowledge, domain: str, today: Callable[[], date]) -> None:
        self.listing, self.attributes = known.listings[domain], known.attributes[domain]
        self._today = today
        self.restart()

    def restart(self) -> None:
        self.filters: list[Filter] = []
        self.given_up: list[Filter] = []  # by the last change, as nothing met them
        self.relative: list[Filter] = []  # those that "cheaper" and the like gave
        self.order: Order | None = None
        self.pinned: list[int] = []  # the rows that the user named, which no filter rules out
        self.shown: list[int] = []  # as they were last named
        self.chosen: int | None = None  # the one of them that "it" means
        self.seen: list[int] = []  # all that this search has named, the latest last
        self.miss: Miss | None = None
        self.rows = np.arange(len(self.listing.rows))  # the matches, in order

    @property
    def in_focus(self) -> list[int]:
        return self.shown if self.chosen is None else [self.chosen]

    @property
    def is_open(self) -> bool:
        """Whether nothing has been said that tells its rows apart."""
        return not (self.filters or self.order or self.pinned or self.shown) and len(self.rows) > 1

    @property
    def candidates(self) -> np.ndarray:
        """The matches, with those in focus first."""
        first = np.array(self.in_focus, int)
        return np.concatenate([first, self.rows[~np.isin(self.rows, first)]])

    def slots(self) -> dict[str, str]:
        key = self.listing.domain.key
        names = dict.fromkeys(self.listing.rows[row].get(key, "") for row in self.pinned)
        filters = [each for each in self.filters if not names or each.column != key]
        named = [Filter(key, "is", (*names,))] if names else []
        return write_filters(self.listing.domain, [*filters, *named])

    def meeting(self, filters: Iterable[Filter]) -> np.ndarray:
        """Whether each row meets them all."""
        fits = np.ones(len(self.listing.rows), bool)
        for each in filters:
            fits &= self.listing.table.meets(each, self._today())
        return fits

    def show(self, rows: Sequence[int]) -> None:
        """If one row of a list is chosen, the list stays, and "the second" keeps its meaning."""
        if len(rows) == 1 and rows[0] in self.shown:
            self.chosen = rows[0]
        else:
            self.shown, self.chosen = [*rows], None
        self.seen = [*(row for row in self.seen if row not in rows), *rows]

    def pin(self, rows: Sequence[int]) -> None:
        self.pinned, self.miss, self.rows = [*rows], None, np.array(rows, int)
        self.shown, self.chosen = [], None

    def unpin(self) -> None:
        seen, self.shown, self.chosen = self.seen, [], None
        self.change()
        self.seen = seen

    def unpinned(self) -> np.ndarray:
        """The rows that meet the filters, whichever the user has named."""
        return self.ordered(np.flatnonzero(self.meeting(self.filters)))

    def unseen(self) -> np.ndarray:
        return self.rows[~np.isin(self.rows, self.seen)]

    def change(
        self,
        filters: Sequence[Filter] = (),
        alternatives: Sequence[Filter] = (),
        dropped: Sequence[Question] = (),
        order: Order | None = None,
    ) -> None:
        """The entity in focus stays for as long as it matches, unless the order is new."""
        old = [each for each in self.filters if not _is_dropped(each, dropped)]
        new = [*filters, *(self._widened(each) for each in alternatives)]
        chosen = {each.column: each for each in old if each.operator == "is"}
        if any(f.operator == "is" and chosen.get(f.column, f) != f for f in filters):
            old = [each for each in old if each not in self.relative]  # it was of another kind
        if self.order and any(each.column == self.order.column for each in dropped):
            self.order = None
        if order and order.near:
            old = [each for each in old if each.column != order.column]
        is_settled = (
            self.order and self.order.near and any(f.column == self.order.column for f in new)
        )
        self.order = order or (None if is_settled else self.order)
        self.filters, self.given_up = self._combined(old, new), []
        if not (fits := self.meeting(self.filters)).any():
            # A filter that has failed once, or an old name, must not spoil every later search.
            kinds = {self.attributes[each.column].concept.name for each in new} - {"colour"}
            is_another_kind = any(map(self._is_name, new)) or kinds & WORD_SETS["kinds"]
            stale = [
                *(self.miss.failed if self.miss else ()),
                *(f for f in old if self._is_name(f) and (f.operator == "is" or is_another_kind)),
            ]
            fewer = self._combined([each for each in old if each not in stale], new)
            if stale and (more := self.meeting(fewer)).any():
                lost = (each for each in self.filters if each not in fewer)
                self.given_up = [each for each in lost if not self._is_name(each)]
                self.filters, fits = fewer, more
        is_timed = any(self._is_timed(each) for each in new)
        kept = [row for row in self.in_focus if fits[row]] if len(self.in_focus) == 1 else []
        self.pinned, self.chosen = [], None
        self.shown = [] if self.order or is_timed or dropped or alternatives else kept
        self.seen = [*self.shown]
        self.rows = self.ordered(np.flatnonzero(fits))
        self.miss = None if len(self.rows) or not len(fits) else self._nearest(new)

    def accept_nearest(self) -> None:
        assert self.miss
        failed, rows = self.miss
        self.filters = [each for each in self.filters if each not in failed]
        is_a_bound = len(failed) == 1 and failed[0].is_bound
        self.change(order=Order(failed[0].column, -1, failed[0].values[0]) if is_a_bound else None)
        self.show(rows)

    def ordered(self, rows: np.ndarray, order: Order | None = None) -> np.ndarray:
        """By default, a timetable is in the order of nearness to the time that was asked for."""
        timed = (
            Order(f.column, -1 if f.operator in LOWER else 1)
            for f in reversed(self.filters)
            if self._is_timed(f)
        )
        if not (order := order or self.order or next(timed, None)):
            return rows
        amounts = self.attributes[order.column].amounts[rows]
        keys = (
            np.abs(amounts - self._amount(order.column, order.near))
            if order.near
            else -order.sign * amounts
        )
        return rows[np.argsort(keys, kind="stable")]

    def beyond(self, order: Order, rows: Sequence[int]) -> Filter | None:
        """For the rows that outdo all of those, such as the cheaper ones."""
        attribute, best = self.attributes[order.column], self.ordered(np.array(rows, int), order)
        if not len(best) or np.isnan(amount := attribute.amounts[best[0]]):
            return None
        if attribute.ladder:
            further = [
                v for v, rank in attribute.ladder.items() if order.sign * (rank - amount) > 0
            ]
            return Filter(order.column, "is", (*further,)) if further else None
        cell = self.listing.shown(best[0], order.column)
        return Filter(order.column, "above" if order.sign > 0 else "below", (str(cell),))

    def _is_name(self, wanted: Filter) -> bool:
        return wanted.column == self.listing.domain.key

    def _is_timed(self, wanted: Filter) -> bool:
        return wanted.is_bound and self.attributes[wanted.column].kind == "time"

    def _amount(self, column: str, text: str) -> float:
        try:
            return self.attributes[column].column.bound(text, self._today())[1]
        except UnreadableError:
            return np.nan

    def _widened(self, wanted: Filter) -> Filter:
        same = (f for f in self.filters if (f.column, f.operator) == (wanted.column, "is"))
        values = [value for each in same for value in each.values]
        is_list = self.attributes[wanted.column].kind == "list"
        return (
            wanted
            if is_list
            else wanted._replace(values=(*dict.fromkeys([*values, *wanted.values]),))
        )

    def _combined(self, old: Sequence[Filter], new: Sequence[Filter]) -> list[Filter]:
        kept, added = [*old], [*new]
        for wanted in new:
            for each in [each for each in kept if each.column == wanted.column]:
                if not self._goes_with(each, wanted):
                    kept.remove(each)
                    left = tuple(value for value in each.values if value not in wanted.values)
                    if wanted.operator == "not" and left and wanted in added:
                        is_denial = each.operator == "not"
                        values = (*left, *wanted.values) if is_denial else left
                        added[added.index(wanted)] = each._replace(values=values)
        return list(dict.fromkeys([*kept, *added]))

    def _goes_with(self, old: Filter, new: Filter) -> bool:
        """Two bounds make a range, and a list may have two items. Otherwise the new one counts."""
        if old.is_bound and new.is_bound:
            is_range = (old.operator in LOWER) != (new.operator in LOWER)
            return is_range and bool(self.meeting([old, new]).any())
        if self.attributes[old.column].kind == "list":
            return {*old.values}.isdisjoint(new.values)
        return old.is_bound and new.operator == "not"

    def _nearest(self, new: Sequence[Filter]) -> Miss:
        """It gives up an old filter before a new one, a need last, and a bound by the least."""
        fails = np.array([~self.meeting([each]) for each in self.filters])  # [filters, rows]
        costs = np.zeros(fails.shape)
        for number, each in enumerate(self.filters):
            attribute, far = self.attributes[each.column], np.ones(fails.shape[1])
            if attribute.is_ordered and not attribute.ladder and each.operator != "not":
                least, most = attribute.span
                away = np.abs(attribute.amounts - self._amount(each.column, each.values[0]))
                far = np.nan_to_num(away / (away + (most - least or 1)), nan=1)
            is_a_need = attribute.kind == "list" and each.operator == "not"  # such as an allergy
            is_a_need |= attribute.kind == "yes_no" or attribute.holds_people
            costs[number] = fails[number] * (2 + (each in new) + far + 1.5 * is_a_need)
            costs[number] += fails[number] * 2 * (each in self.relative)  # or it is the same row
        ranked = self.ordered(np.arange(fails.shape[1]))
        ranked = ranked[np.argsort(costs.sum(0)[ranked], kind="stable")]
        best = fails[:, ranked[0]]
        alike = ranked[(fails[:, ranked] == best[:, None]).all(0)]
        failed = [each for each, has_failed in zip(self.filters, best, strict=True) if has_failed]
        return Miss(failed, alike[:_NEAREST].tolist())


def _is_dropped(wanted: Filter, dropped: Sequence[Question]) -> bool:
    return any(
        column == wanted.column
        and (not value or wanted.operator != "is" or {*value.values} & {*wanted.values})
        for column, value in dropped
    )
