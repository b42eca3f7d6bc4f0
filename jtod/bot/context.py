"""Where one conversation stands: its policy, its state and the latest message."""

import re
from collections.abc import Callable
from datetime import date

from jtod.bot.domain_view import DomainView
from jtod.bot.utterance import Utterance
from jtod.dialogue.database import Row
from jtod.dialogue.prose import Prose, has_debris
from jtod.dialogue.types import State
from jtod.policy.knowledge import Knowledge
from jtod.policy.policy import Policy


class DialogueContext:
    def __init__(self, known: Knowledge, today: Callable[[], date]) -> None:
        self.known, self.policy = known, Policy(known, today)
        self.prose = Prose(known.phrasebook)
        self.utterance = Utterance("", "")
        self.state: State = {}
        self.is_lost = False  # the user remembers turns that this does not
        self._said: dict[str, str] = {}  # the state's values that the user said, as typed

    def advance(self, state: State) -> None:
        self.state, values = state, {v for slots in state.values() for v in slots.values()}
        self._said = {
            value: self._said.get(value) or self._as_typed(value)
            for value in values
            if value in self._said or self.utterance.says(value)
        }

    def view(self, name: str | None = None) -> DomainView:
        """By default the topic."""
        name = name or self.policy.topic
        search, slots = self.policy.searches.get(name), self.state.get(name, {})
        return DomainView(name, self.known, search, slots, self._spell)

    def matches(self) -> list[Row]:
        name = self.policy.topic
        search = self.policy.searches.get(name)
        if not search or search.is_open or not self.policy.topics:
            return []
        return list(map(self.known.public_rows[name].__getitem__, search.candidates.tolist()))

    def _as_typed(self, value: str) -> str:
        pattern = r"\s*".join(map(re.escape, value.split()))
        found = re.search(rf"(?<!\w){pattern}(?!\w)", self.utterance.typed, re.IGNORECASE)
        has_own_capitals = found and not found[0].islower() and not self.utterance.typed.isupper()
        return found[0] if found and has_own_capitals else self.prose.phrase(value.split())

    def _spell(self, slot: str, value: str) -> str | None:
        """As a table has it, or else the user. One that mimics a placeholder is never written."""
        for listing in () if value.isdigit() else self.known.listings.values():
            for column in (slot, listing.domain.key):
                if (row := listing.find(column, value)) is not None:
                    return listing.shown(row, column)
        return (
            None if has_debris(value) else self._said.get(value) or self.prose.phrase(value.split())
        )
