"""The data model that every reader produces. All text in it is normalised."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

State = dict[str, dict[str, str]]  # domain -> slot -> value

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
    mode: Literal["task", "chat"] = "task"
    query: str = ""
    knowledge: str = ""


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


def changed_domains(before: State, after: State) -> list[str]:
    return [domain for domain, slots in after.items() if slots and slots != before.get(domain)]
