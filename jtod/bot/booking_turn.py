"""What the booking policy is told of a turn, what it decides, and what it remembers."""

from typing import NamedTuple

from jtod.bot.orders import Proposal
from jtod.dialogue.prose import Sentence
from jtod.dialogue.types import Act, State


class Question(NamedTuple):
    """The last reply, if it asked about a booking."""

    domain: str
    is_own: bool = True  # the policy asked it, and not the model
    proposal: Proposal | None = None
    offers_others: bool = False  # after a booking that failed


class TurnSignals(NamedTuple):
    """What else is known of a turn."""

    changes: State  # that the model made
    is_searching: bool  # the message changes the search
    tells_of_booking: bool  # the model takes the turn for a booking
    names_another: bool  # the message picked or named another entity


class BookingDecision(NamedTuple):
    domain: str
    sentences: list[Sentence]
    acts: tuple[Act, ...] = ()
    rows: tuple[int, ...] = ()  # the entities that it names
