"""What a dialogue has settled and what is still open, which one turn of history does not show."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from jtod.dialogue.grammar import placeholders_in
from jtod.dialogue.schema import Schema
from jtod.dialogue.types import Act, State
from jtod.dialogue.values import constrains

REQUEST = "request"
NAMED = "named"


def _search(schema: Schema, state: State, domain: str) -> dict[str, str]:
    book = schema.domains[domain].book
    return {s: v for s, v in state.get(domain, {}).items() if s not in book and constrains(v)}


@dataclass(frozen=True)
class Agenda:
    # By domain, the search for which a reply last named an entity.
    offers: State = field(default_factory=dict)
    requests: tuple[Act, ...] = ()  # the user's, which no reply has answered

    def is_named(self, schema: Schema, state: State, domain: str) -> bool:
        """An entity that was named for another search may not fit this one."""
        return domain in self.offers and self.offers[domain] == _search(schema, state, domain)

    def heard(self, user_acts: Iterable[Act]) -> "Agenda":
        asked = (act for act in user_acts if act.intent == REQUEST and act.slot)
        return replace(self, requests=tuple(dict.fromkeys([*self.requests, *asked])))

    def answered(
        self, schema: Schema, state: State, domain: str, acts: Iterable[Act], reply: str
    ) -> "Agenda":
        shown = placeholders_in(reply)
        given = {*shown, *(act.slot for act in acts if act.intent != REQUEST)}
        names = domain in schema.domains and schema.domains[domain].key in shown
        return Agenda(
            self.offers | ({domain: _search(schema, state, domain)} if names else {}),
            tuple(request for request in self.requests if request.slot not in given),
        )

    def without_offer(self, domain: str) -> "Agenda":
        return replace(self, offers={d: s for d, s in self.offers.items() if d != domain})

    def as_acts(self, schema: Schema, state: State) -> list[Act]:
        named = (Act(d, NAMED) for d in schema.domains if self.is_named(schema, state, d))
        return [*named, *self.requests]


NO_AGENDA = Agenda()
