"""The domains of a corpus and what their slots mean."""

from dataclasses import dataclass, field

from jtod.dialogue.types import State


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

    @property
    def bounds(self) -> tuple[str, ...]:
        return self.at_least + self.at_most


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
