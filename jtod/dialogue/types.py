"""The data model that every reader produces. All text in it is normalised."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

State = dict[str, dict[str, str]]  # domain -> slot -> value
Mode = Literal["task", "chat"]

GENERAL = "general"  # the domain of greetings, thanks and farewells
COUNT = "choice"  # the placeholder for the number of matches
REFERENCE = "reference"  # the placeholder for a booking's reference


class Act(NamedTuple):
    domain: str
    intent: str
    slot: str = ""


class Span(NamedTuple):
    """The words `start` to `end` (exclusive) of a user's text give a value of `slot`."""

    slot: str
    start: int
    end: int


class Source(NamedTuple):
    """A passage that a search found."""

    title: str
    url: str
    text: str


@dataclass(frozen=True)
class Booking:
    ok: bool
    reference: str = ""


@dataclass(frozen=True)
class Turn:
    """What the user said, and everything that the system did about it."""

    user: str
    system: str
    delexicalized: str  # `system` with placeholders
    state: State  # the whole state after the user spoke
    domain: str  # what the reply is about, and so what is looked up
    acts: tuple[Act, ...] = ()
    spans: tuple[Span, ...] = ()
    booking: Booking | None = None
    mode: Mode = "task"
    query: str = ""
    knowledge: str = ""
    # Not in the repr, of which a synthesis stores a digest that must stay valid.
    user_acts: tuple[Act, ...] = field(default=(), repr=False)
    roles: tuple[Span, ...] = field(default=(), repr=False)  # of the user's words, such as "not"
    cue: str = field(default="", repr=False)  # the kind of the last reply, if the turn has roles


def chat_turn(user: str, system: str, state: State, query: str = "", knowledge: str = "") -> Turn:
    """`state` is that of the last task turn."""
    return Turn(user, system, system, state, GENERAL, mode="chat", query=query, knowledge=knowledge)


@dataclass(frozen=True)
class Goal:
    """What the user wants of one domain."""

    constraints: dict[str, str] = field(default_factory=dict)
    requests: tuple[str, ...] = ()
    book: bool = False


@dataclass(frozen=True)
class Dialogue:
    id: str
    turns: tuple[Turn, ...]
    goal: dict[str, Goal]


@dataclass(frozen=True)
class Prediction:
    """What a system made of one turn. Other people's files may lack all but the response."""

    response: str
    state: State | None = None
    active_domains: tuple[str, ...] | None = None
    domain: str | None = None
    db: str | None = None
    acts: tuple[Act, ...] = ()
    spans: tuple[Span, ...] | None = None
    mode: Mode | None = None  # None from a system that has no modes
    query: str = ""
    sources: tuple[Source, ...] = ()
    search_failed: bool = False
    user_acts: tuple[Act, ...] = ()


def changes(before: State, after: State) -> State:
    """The slots whose values differ. One that was removed has the empty value."""
    differences = {}
    for domain in after | before:
        old, new = before.get(domain, {}), after.get(domain, {})
        if slots := {s: new.get(s, "") for s in new | old if new.get(s, "") != old.get(s, "")}:
            differences[domain] = slots
    return differences


def with_changes(before: State, differences: State) -> State:
    merged = {d: before.get(d, {}) | differences.get(d, {}) for d in before | differences}
    filled = {d: {s: value for s, value in slots.items() if value} for d, slots in merged.items()}
    return {domain: slots for domain, slots in filled.items() if slots}


def changed_domains(before: State, after: State) -> list[str]:
    return [domain for domain, slots in after.items() if slots and slots != before.get(domain)]
