"""What a user is doing in one turn: as the model labels it, and as code then resolves it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from jtod.dialogue.query import Filter, Order

# What the model says of the whole message.
INTENTS = (
    *("greet", "help", "search", "count", "list", "more", "describe", "compare", "restart"),
    *("ask", "book", "affirm", "deny", "defer", "cancel", "status", "thank", "bye", "other"),
)
# The policy adds its own: "nearest" once those rows are taken, and "which" if it must ask.
# What the model says of a run of words; docs/generated-dialogues.md has an example of each.
ROLES = (
    *("topic", "is", "not", "also", "any", "at_least", "at_most", "above", "below", "about"),
    *("exactly", "prefer", "avoid", "beyond", "too", "entity", "ask", "values", "detail"),
)
# All that it is told of the last reply.
Cue = Literal["open", "offer", "list", "no_match", "another", "read_back", "details", "booked"]
CUES: tuple[Cue, ...] = get_args(Cue)
GapKind = Literal[
    "value", "name", "column", "near", "order", "unsorted", "unsearched", "unreadable"
]


class Question(NamedTuple):
    column: str
    guess: Filter | None = None  # the "automatic" of "is it automatic?"


class Gap(NamedTuple):
    """Words that the tables cannot answer for."""

    kind: GapKind
    text: str  # the words, or for the last three kinds a column


@dataclass
class Reading:
    domain: str | None = None  # None if the message does not show one
    intents: set[str] = field(default_factory=set)
    filters: list[Filter] = field(default_factory=list)  # in place of those on their columns
    alternatives: list[Filter] = field(default_factory=list)  # beside those
    dropped: list[Question] = field(default_factory=list)  # columns, or values of them
    order: Order | None = None
    beyond: Order | None = None  # than the entity in focus, as in "anything cheaper?"
    entities: list[list[Filter]] = field(default_factory=list)  # each by its name or its values
    places: list[int] = field(default_factory=list)  # in the last list
    goes_back: bool = False  # to "the other one"
    questions: list[Question] = field(default_factory=list)
    wants_yes_or_no: bool = False  # to the guess of its only question
    is_about_each: bool = False  # of the last list
    is_elliptical: bool = False  # as "which ones do?" is, which searches by the last question
    asks_the_same: bool = False  # as "and the Badger?" does
    is_lenient: bool = False  # as "dairy is fine" is, which only takes back a "not"
    of_the_last: int = 0  # rows that were named, as in "the cheapest of the three"
    same: list[str] = field(default_factory=list)  # columns to be as the entity in focus has them
    listed: list[str] = field(default_factory=list)  # the columns whose values the user asks for
    details: dict[str, str] = field(default_factory=dict)  # of a booking
    other_words: set[int] = field(default_factory=set)  # those with a role that is no detail's
    gaps: list[Gap] = field(default_factory=list)
    taken: dict[str, str] = field(default_factory=dict)  # unknown words, each with its value
    doubt: Filter | None = None  # what the user may want, and is to be asked about
    requests: list[str] = field(default_factory=list)  # the slots that a model proposes to ask for

    @property
    def is_search(self) -> bool:
        changes = self.filters, self.alternatives, self.dropped, self.order, self.beyond
        return any(changes) or "restart" in self.intents

    @property
    def is_empty(self) -> bool:
        """Whether it has no wish and no question."""
        return not (self.is_search or self.questions or self.listed or self.gaps or self.doubt)

    @property
    def picks(self) -> bool:
        return bool(self.entities or self.places or self.goes_back)
