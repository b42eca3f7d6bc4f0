"""The domains of a corpus and what their slots mean."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from jtod.dialogue.types import State
from jtod.dialogue.value_types import Convention, ValueType


@dataclass(frozen=True)
class Domain:
    slots: tuple[str, ...] = ()  # all state slots, in the order that the model writes them
    key: str = "name"  # the column that names an entity
    book: tuple[str, ...] = ()  # state slots that do not filter
    at_least: tuple[str, ...] = ()
    at_most: tuple[str, ...] = ()
    answer: tuple[str, ...] = ()  # columns that a reply may give
    buckets: tuple[int, int] = (1, 3)  # the most matches that [db_1] and [db_2] stand for
    rolls_over: dict[str, str] = field(default_factory=dict)  # a time -> the one that it follows
    synonyms: dict[str, str] = field(default_factory=dict)  # a state's value -> the table's
    refers: dict[str, str] = field(default_factory=dict)  # a slot for an entity -> its preposition
    # Not in the repr, of which a synthesis stores a digest that must stay valid.
    types: dict[str, ValueType] = field(default_factory=dict, repr=False)  # inferred if absent
    conventions: dict[str, Convention] = field(default_factory=dict, repr=False)
    words: dict[str, tuple[str, ...]] = field(default_factory=dict, repr=False)  # for a column
    units: dict[str, str] = field(default_factory=dict, repr=False)  # such as "£" or "a day"

    @property
    def bounds(self) -> tuple[str, ...]:
        return self.at_least + self.at_most

    @property
    def columns(self) -> tuple[str, ...]:
        """Those of its table that the schema names. No other may leave the process."""
        searched = (slot for slot in self.slots if slot not in self.book)
        return tuple(dict.fromkeys([self.key, *searched, *self.answer]))

    def public(self, row: Mapping[str, str]) -> dict[str, str]:
        """The row as a client, a rater or a copy may see it."""
        columns = self.columns
        return {column: cell for column, cell in row.items() if column in columns}


@dataclass(frozen=True)
class Schema:
    domains: dict[str, Domain]
    intents: tuple[str, ...]
    placeholders: tuple[str, ...]  # the slots that have a token of their own
    span_slots: tuple[str, ...]

    def ordered(self, state: State) -> State:
        """The filled slots of `state` that the schema knows, in its order."""
        known = {
            name: {slot: state[name][slot] for slot in domain.slots if state[name].get(slot)}
            for name, domain in self.domains.items()
            if name in state
        }
        return {name: slots for name, slots in known.items() if slots}
