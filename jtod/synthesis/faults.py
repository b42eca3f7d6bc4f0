"""Why a simulated utterance cannot be kept."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Literal

from jtod.dialogue.database import Database
from jtod.dialogue.targets import mentions, named_values
from jtod.dialogue.text import respace
from jtod.dialogue.types import Dialogue, Turn

Fault = Literal["missed_target", "repeated", "contradicted", "unfinished", "refused"]

_MOST_SHARED = 0.8  # of the words that two utterances have between them
_STUTTER = 4  # words


def _words(text: str) -> list[str]:
    return [word for word in respace(text).split() if any(map(str.isalnum, word))]


def is_blank(text: str) -> bool:
    return not _words(text)


def repeats(text: str, others: Iterable[str]) -> bool:
    """Whether it has a run of words twice, or nearly the words of one of `others`."""
    words = _words(text)
    runs = [tuple(words[n : n + _STUTTER]) for n in range(len(words) - _STUTTER + 1)]
    own = set(words)
    return len(set(runs)) < len(runs) or any(
        len(own & other) >= _MOST_SHARED * len(own | other)
        for other in map(set, map(_words, others))
    )


class KnownValues:
    """The values of each slot: its column's, or else those that `dialogues` give it."""

    def __init__(self, database: Database, dialogues: Sequence[Dialogue]) -> None:
        listed = _by_slot(
            entry
            for name, table in database.tables.items()
            for row in table.rows
            for entry in named_values({name: row}, table.domain.slots)
        )
        states = (turn.state for dialogue in dialogues for turn in dialogue.turns)
        self._values = _by_slot(itertools.chain.from_iterable(map(named_values, states))) | listed
        self._domains = {domain for domain, _ in self._values}

    def rivals(self, turn: Turn) -> set[str]:
        """Values that would contradict the turn's state, such as "north" where it has "east"."""
        filled, said = list(named_values(turn.state)), respace(turn.user)
        others = {other for d, slot, _ in filled for other in self._values.get((d, slot), ())}
        agreed = [said, *self._domains, *(value for _, _, value in filled)]
        return {other for other in others if not any(mentions(text, other) for text in agreed)}


def contradicts(text: str, rivals: Iterable[str]) -> bool:
    uniform = respace(text)
    return any(mentions(uniform, rival) for rival in rivals)


def _by_slot(entries: Iterable[tuple[str, str, str]]) -> dict[tuple[str, str], set[str]]:
    values: dict[tuple[str, str], set[str]] = {}
    for domain, slot, value in entries:
        values.setdefault((domain, slot), set()).add(value)
    return values
