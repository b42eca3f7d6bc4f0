"""Why a simulated utterance cannot be kept."""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import Literal

from jtod.dialogue.database import Database
from jtod.dialogue.targets import mentions, named_values
from jtod.dialogue.text import respace
from jtod.dialogue.types import Dialogue, Turn
from jtod.search.english import NUMBER
from jtod.synthesis.words import key_words, speaks_of, words

Fault = Literal[
    "missed_target",
    "repeated",
    "contradicted",
    "unfinished",
    "refused",
    "invented",
    "wrong_speaker",
]

_MOST_SHARED = 0.8  # of the words that two utterances have between them
_STUTTER, _ECHO = 4, 6  # words
_SPEECH = re.compile(r"[^\[\]<>{}*#_|\n]*[^\W_][^\[\]<>{}*#_|\n]*")
_NO_SPEECH = re.compile(r"\b[A-Z]\w*:|\b(AI|language model|(the|a) (user|assistant))\b")
_REQUEST = re.compile(
    r"(?i)\b((can|could|would|will) you|please|i(?: a|')m looking for|i need|help me|find me"
    r"|to book|reserv\w+|recommend\w*|suggest\w*)\b"
)
_ABOUT_THE_LISTENER = re.compile(r"(?i)(?<!thank )\b(?!you know)your?\b")
_ABOUT_THE_SPEAKER = re.compile(
    r"(?i)\b(my|mine|our|we|I(?:'ve| have)? (?:love|always|been|was|had))\b"
)
_NAME_OR_NUMBER = re.compile(rf"(?<=[\w,] )[A-Z]\w+|\b\d[\w:.]*|{NUMBER}")


def is_unfinished(text: str) -> bool:
    """Whether it is empty, or has markup or a speaker's label."""
    return not _SPEECH.fullmatch(text) or bool(_NO_SPEECH.search(text))


def asks_for_service(text: str) -> bool:
    """Such an utterance would teach a bot to answer a task with chat."""
    return bool(_REQUEST.search(text))


def takes_the_others_part(text: str, is_user: bool) -> bool:
    """A small model often loses track of who is who, and gives the user's cat to the chatbot."""
    return bool((_ABOUT_THE_LISTENER if is_user else _ABOUT_THE_SPEAKER).search(text))


def echoes(text: str, others: Iterable[str]) -> bool:
    """Whether it takes over a long run of words."""
    return bool({*_runs(words(text), _ECHO)} & {*_runs(words(" ".join(others)), _ECHO)})


def _runs(said: Sequence[str], length: int) -> list[tuple[str, ...]]:
    return [tuple(said[n : n + length]) for n in range(len(said) - length + 1)]


def invents(text: str, given: str) -> bool:
    """Whether it has a name or a number that `given` lacks."""
    return not {*key_words(" ".join(_NAME_OR_NUMBER.findall(text)))} <= {*key_words(given)}


def repeats(text: str, others: Iterable[str]) -> bool:
    """Whether it has a run of words twice, or nearly the words of one of `others`."""
    said = words(text)
    runs = _runs(said, _STUTTER)
    own = set(said)
    return len(set(runs)) < len(runs) or any(
        len(own & other) >= _MOST_SHARED * len(own | other)
        for other in map(set, map(words, others))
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


def contradicts(text: str, rivals: Iterable[str], known: str) -> bool:
    """A rival that has come up already may be spoken of again."""
    uniform = respace(text)
    return any(mentions(uniform, rival) and not speaks_of(known, rival) for rival in rivals)


def _by_slot(entries: Iterable[tuple[str, str, str]]) -> dict[tuple[str, str], set[str]]:
    values: dict[tuple[str, str], set[str]] = {}
    for domain, slot, value in entries:
        values.setdefault((domain, slot), set()).add(value)
    return values
