"""What simulated users want. Each goal is drawn around a row, so that it can be met."""

import functools
import math
import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np

from jtod.bot.simulation.details import Detail, draw_detail
from jtod.bot.simulation.facts import Condition, Facts, Ordering, folded
from jtod.corpora.corpus import Corpus
from jtod.corpora.multiwoz.facts import DOMAINS, SEARCHABLE
from jtod.dialogue.dates import LEAP_YEAR, CalendarDate
from jtod.dialogue.times import MINUTES_A_DAY, clock
from jtod.dialogue.values import constrains
from jtod.errors import UserError

_LONGEST_VALUE = 5  # words; nobody searches by typing a description
_DIALOGUES_SAMPLED = 200
_ONE_NUMBER = re.compile(r"(\D*)\d[\d,.]*(\D*)")


@dataclass(frozen=True)
class Goal:
    domain: str
    conditions: tuple[Condition, ...] = ()
    ordering: Ordering | None = None
    requests: tuple[str, ...] = ()
    details: Mapping[str, Detail] = field(default_factory=dict)  # with any, the user books
    first_thought: Condition | None = None  # said at first, for the condition on its column
    first_detail: tuple[str, Detail] | None = None  # said at first, and changed at the read-back
    wants_another: bool = False  # turns down the first offer that fits

    def __str__(self) -> str:
        details = ", ".join(f"{slot} {detail.text}" for slot, detail in self.details.items())
        parts = [*self.conditions, self.ordering, *(f"ask for {slot}" for slot in self.requests)]
        return "; ".join(map(str, filter(None, [*parts, details and f"book with {details}"])))

    def features(self, facts: Facts) -> Iterator[str]:
        """What it asks of a bot."""
        for column, operator, values in self.conditions:
            if column == facts.domain.key or facts.types[column] == "list":
                yield "name" if column == facts.domain.key else "has"
            else:
                yield "one of" if operator == "is" and values[1:] else operator
        flags = {
            "order": self.ordering,
            "request": self.requests,
            "booking": self.details,
            "change of mind": self.first_thought or self.first_detail,
            "another": self.wants_another,
        }
        yield from (name for name, flag in flags.items() if flag)


def is_multiwoz(corpus: Corpus) -> bool:
    return corpus.domains.keys() == DOMAINS.keys()


class Goals:
    """Those of MultiWOZ ask only what its dialogues teach: values, and a train's times."""

    def __init__(self, corpus: Corpus, world: Mapping[str, Facts]) -> None:
        self._corpus, self._world, self._is_plain = corpus, world, is_multiwoz(corpus)
        self._named = {
            name: [row for row, cell in enumerate(facts.cells.get(facts.domain.key, ())) if cell]
            for name, facts in world.items()
        }
        self._domains = [
            name
            for name, facts in world.items()
            if self._named[name] or (not facts.has_table and facts.details)
            if not self._is_plain or name in (*SEARCHABLE, "taxi")
        ]
        if not self._domains:
            raise UserError(
                f"{corpus.name} has no named rows and no bookings to simulate a user of"
            )

    def draw(self, rng: random.Random) -> list[Goal]:
        count = rng.choice([1, 2, 2, 3] if self._is_plain else [1, 1, 1, 2])
        names = rng.sample(self._domains, min(count, len(self._domains)))
        worlds = sorted((self._world[name] for name in names), key=lambda f: not f.has_table)
        return [(self._search if f.has_table else self._service)(f, rng) for f in worlds]

    def _search(self, facts: Facts, rng: random.Random) -> Goal:
        row, key = rng.choice(self._named[facts.name]), facts.domain.key
        conditions = [] if rng.random() < 0.1 else self._conditions(facts, row, rng)
        if self._is_plain and facts.name == "train":  # whose ids nobody knows
            conditions = self._journey(facts, row, rng)
        goal = Goal(facts.name, tuple(conditions or [Condition(key, "is", (facts.name_of(row),))]))
        if conditions and not self._is_plain:
            goal = _with_a_twist(goal, facts, rng)
        rows = facts.select(goal.conditions, goal.ordering)
        settled = {c.column for c in goal.conditions if c.operator == "is" and not c.values[1:]}
        askable = [
            column
            for column in facts.columns
            if column in facts.domain.answer and column not in {key, *settled}
            if all(facts.cells[column][each] for each in rows)
        ]
        books = bool(facts.details) and rng.random() < 0.6
        count = min(len(askable), rng.choice([0, 1, 1, 2] if books else [1, 1, 2]))
        goal = replace(goal, requests=tuple(rng.sample(askable, count)))
        return self._booking(goal, facts, list(facts.details), rng) if books else goal

    def _service(self, facts: Facts, rng: random.Random) -> Goal:
        """A booking without a table. A taxi needs one of its two times."""
        needed = (*facts.domain.book, *facts.domain.refers)
        times = [s for s in facts.details if facts.types[s] == "time" and s not in needed]
        spare = rng.sample(times, max(len(times) - 1, 0))
        slots = [slot for slot in facts.details if slot not in spare]
        requests = tuple(slot for slot in facts.domain.answer if slot not in facts.details)
        return self._booking(Goal(facts.name, requests=requests), facts, slots, rng)

    def _booking(self, goal: Goal, facts: Facts, slots: list[str], rng: random.Random) -> Goal:
        details: dict[str, Detail] = {}

        def draw(slot: str) -> Detail:
            taken = {detail.text for detail in details.values()}
            is_text = facts.types[slot] in ("text", "list")
            known = [v for v in self._values(facts.name, slot) if v not in taken] if is_text else []
            return draw_detail(facts, slot, known, rng, self._is_plain)

        for slot in slots:
            details[slot] = draw(slot)
        other = draw(slot := rng.choice(slots))
        changes = rng.random() < 0.15 and other.value != details[slot].value
        return replace(goal, details=details, first_detail=(slot, other) if changes else None)

    def _values(self, domain: str, slot: str) -> list[str]:
        """For a slot of text: places for a journey, or else what the corpus's users gave it."""
        if slot not in self._world[domain].domain.refers:
            return sorted(self._said.get((domain, slot), ()))
        places = (f for f in self._world.values() if f.name in self._domains and f.has_table)
        names = (facts.name_of(row) for facts in places for row in self._named[facts.name])
        return [name for name in names if re.fullmatch(r"[^\W\d]+(?: [^\W\d]+)*", name)]

    @functools.cached_property
    def _said(self) -> dict[tuple[str, str], set[str]]:
        said: dict[tuple[str, str], set[str]] = {}
        has_dialogues = "train" in self._corpus.splits
        for dialogue in (
            self._corpus.dialogues("train", _DIALOGUES_SAMPLED) if has_dialogues else ()
        ):
            for domain, slots in dialogue.turns[-1].state.items():
                for slot in (slot for slot, value in slots.items() if constrains(value)):
                    said.setdefault((domain, slot), set()).add(slots[slot])
        return said

    def _conditions(self, facts: Facts, row: int, rng: random.Random) -> list[Condition]:
        found: list[Condition] = []
        count = rng.choice([2, 2, 3, 3] if self._is_plain else [1, 2, 2, 3])
        for column in rng.sample(facts.searched, len(facts.searched)):
            if len(found) == count or not (values := facts.values(column, row)):
                continue
            condition: Condition | None = Condition(column, "is", (rng.choice(values),))
            if self._is_plain:
                condition = None if values == ("no",) else condition
            elif column in facts.ordered:
                condition = _on_a_scale(facts, column, row, rng)
            elif facts.types[column] == "text" and (other := _other(facts, column, values, rng)):
                either = Condition(column, "is", tuple(rng.sample([*values, other], 2)))
                excluded = Condition(column, "is not", (other,))
                condition = rng.choices([condition, either, excluded], [3, 1, 1])[0]
            if condition and all(len(v.split()) <= _LONGEST_VALUE for v in condition.values):
                fits = facts.meets(condition)
                found += [condition] if fits[row] and not fits.all() else []
        return found

    def _journey(self, facts: Facts, row: int, rng: random.Random) -> list[Condition]:
        found = [
            Condition(column, "is", facts.values(column, row))
            for column in facts.searched
            if column not in facts.ordered
        ]
        is_late = facts.amounts("arrive")[row] > MINUTES_A_DAY - 30
        column = "leave" if is_late else rng.choice(facts.domain.bounds)
        is_lower = column in facts.domain.at_least
        bound = _rounded(facts, column, row, is_lower)
        return [*found, Condition(column, "at least" if is_lower else "at most", (bound,))]


def _other(facts: Facts, column: str, values: tuple[str, ...], rng: random.Random) -> str | None:
    others = [rows[0] for key, rows in facts.rows_with(column).items() if key != folded(values[0])]
    return facts.cells[column][rng.choice(others)] if others else None


def _with_a_twist(goal: Goal, facts: Facts, rng: random.Random) -> Goal:
    rows, twist = facts.select(goal.conditions), rng.random()
    scales = [c for c in facts.searched if c in facts.ordered]
    scales = [c for c in scales if len({*np.nan_to_num(facts.amounts(c)[sorted(rows)])}) > 1]
    texts = [c for c in goal.conditions if facts.types[c.column] == "text" and c.operator == "is"]
    if twist < 0.25 and scales:
        ordering = Ordering(rng.choice(scales), rng.choice(["lowest", "highest"]))
        is_price = ordering.column in facts.prices and rng.random() < 0.7
        return replace(goal, ordering=ordering._replace(end="lowest") if is_price else ordering)
    if 0.25 <= twist < 0.4 and texts and not texts[0].values[1:]:
        other = _other(facts, texts[0].column, texts[0].values, rng)
        return replace(goal, first_thought=texts[0]._replace(values=(other,)) if other else None)
    return replace(goal, wants_another=twist > 0.9 and len({*map(facts.name_of, rows)}) > 1)


def _on_a_scale(facts: Facts, column: str, row: int, rng: random.Random) -> Condition | None:
    amounts = facts.amounts(column)
    if np.isnan(amounts[row]):
        return None
    sides = (np.flatnonzero(amounts <= amounts[row]), np.flatnonzero(amounts >= amounts[row]))
    low, high = (
        _rounded(facts, column, int(side[rng.randrange(len(side))]), is_lower)
        for side, is_lower in zip(sides, (True, False), strict=True)
    )
    options = {
        Condition(column, "at least", (low,)): 4 if column in facts.domain.at_least else 2,
        Condition(column, "at most", (high,)): 4 if column in facts.domain.at_most else 2,
        Condition(column, "between", (low, high)): 2 * (low != high),
        Condition(column, "is", facts.values(column, row)): 2 * (column not in facts.domain.bounds),
    }
    return rng.choices([*options], [*options.values()])[0]


def _rounded(facts: Facts, column: str, row: int, is_lower: bool) -> str:
    """A round bound that the row meets, in the column's own unit; failing that, its cell."""
    amounts, cell, kind = facts.amounts(column), facts.cells[column][row], facts.types[column]
    span = np.nanmax(amounts) - np.nanmin(amounts)
    step = 10.0 ** math.floor(math.log10(span / 5)) if span and kind == "number" else 1.0
    step = 15 if kind == "time" else max(step, 1) if amounts[row].is_integer() else step
    bound = round((math.floor if is_lower else math.ceil)(round(amounts[row] / step, 6)) * step, 6)
    if kind == "date":
        day = date.fromordinal(int(bound))
        text = str(CalendarDate(None if day.year == LEAP_YEAR else day.year, day.month, day.day))
    elif kind == "time":
        text = clock(int(bound))
    else:
        around = _ONE_NUMBER.fullmatch(cell)
        digits = f"{bound:,.12g}" if "," in cell else f"{bound:.12g}"
        text = f"{around[1]}{digits}{around[2]}" if around else cell
    return text if facts.amount(column, text) == bound else cell
