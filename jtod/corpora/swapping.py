"""Copies of a dialogue with other values, from which a model learns to copy and not to recall."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from jtod.dialogue.database import Database
from jtod.dialogue.targets import mentions
from jtod.dialogue.text import normalize
from jtod.dialogue.types import Dialogue, State, Turn, changes
from jtod.dialogue.values import constrains, is_known

_TRIES = 6
_FEWEST_VALUES = 3  # two are often each other's opposite, and said in many ways


class Swapper:
    """A slot's other values are its column's, and those that it has in `dialogues`."""

    def __init__(
        self, database: Database, dialogues: Sequence[Dialogue], chance: random.Random
    ) -> None:
        self._database, self._chance = database, chance
        values: dict[tuple[str, str], set[str]] = {}
        for dialogue in dialogues:
            for turn, domain, slot, value in _entering(dialogue.turns):
                if mentions(turn.user, value):
                    values.setdefault((domain, slot), set()).add(value)
        for domain, table in database.tables.items():
            for slot in table.domain.slots:
                cells = {normalize(row.get(slot, "")) for row in table.rows}
                values.setdefault((domain, slot), set()).update(filter(is_known, cells))
        self._values = {
            place: sorted(filter(_may_swap, known))
            for place, known in values.items()
            if sum(map(_may_swap, known)) >= _FEWEST_VALUES
        }

    def swapped(self, dialogue: Dialogue) -> Dialogue:
        """Each look-up finds about as many rows as before, so the replies still fit."""
        turns = dialogue.turns
        places = {value: (domain, slot) for _, domain, slot, value in _entering(turns)}
        taken = set(places)
        for old, place in places.items():
            if place not in self._values or not _is_swappable(old, turns, taken):
                continue
            for new in self._chance.choices(self._values[place], k=_TRIES):
                if new not in taken and all(self._finds_alike(turn, old, new) for turn in turns):
                    turns = tuple(_with_value(turn, old, new) for turn in turns)
                    taken.add(new)
                    break
        return replace(dialogue, turns=turns)

    def _finds_alike(self, turn: Turn, old: str, new: str) -> bool:
        if old not in turn.state.get(turn.domain, {}).values():
            return True
        states = turn.state, _state_with(turn.state, old, new)
        return len({self._database.summarize(turn.domain, state) for state in states}) == 1


def _may_swap(value: str) -> bool:
    return constrains(value) and value not in ("yes", "no")


def _entering(turns: Sequence[Turn]) -> Iterator[tuple[Turn, str, str, str]]:
    """(turn, domain, slot, value) for each value that is new in its turn."""
    for before, turn in zip([{}, *(turn.state for turn in turns)], turns, strict=False):
        for domain, slots in changes(before, turn.state).items():
            yield from ((turn, domain, slot, value) for slot, value in slots.items() if value)


def _is_swappable(value: str, turns: Sequence[Turn], others: set[str]) -> bool:
    """It is said as it is labelled, and is no part of another value or the name of a domain."""
    entries = [turn for turn, _, _, new in _entering(turns) if new == value]
    due = entries if value.isdigit() else entries[:1]  # the same number may be said as a word
    return (
        _may_swap(value)
        and all(mentions(turn.user, value) for turn in due)
        and not any(other != value and mentions(other, value) for other in others)
        and not any(value == turn.domain for turn in turns)
    )


def _state_with(state: State, old: str, new: str) -> State:
    return {d: {s: new if v == old else v for s, v in slots.items()} for d, slots in state.items()}


def _with_value(turn: Turn, old: str, new: str) -> Turn:
    """A reply with placeholders needs no change, but any other text does."""
    word = re.compile(rf"(?<!\S){re.escape(old)}(?!\S)")

    def said(text: str) -> str:
        return word.sub(lambda _: new, text)

    def moved(place: int) -> int:
        return len(said(" ".join(turn.user.split()[:place])).split())

    return replace(
        turn,
        user=said(turn.user),
        system=said(turn.system),
        delexicalized=said(turn.delexicalized),
        query=said(turn.query),
        state=_state_with(turn.state, old, new),
        spans=tuple(s._replace(start=moved(s.start), end=moved(s.end)) for s in turn.spans),
    )
