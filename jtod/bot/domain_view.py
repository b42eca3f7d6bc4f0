"""One domain in one turn, as the booking policy sees it."""

from collections.abc import Callable, Mapping

from jtod.dialogue.values import constrains
from jtod.policy.knowledge import Knowledge
from jtod.policy.search import Search
from jtod.policy.statements import Templates


class DomainView:
    """`slots` are the state's. `spell` writes a slot's value as a person would."""

    def __init__(
        self,
        name: str,
        known: Knowledge,
        search: Search | None,
        slots: Mapping[str, str],
        spell: Callable[[str, str], str | None],
    ) -> None:
        self.name, self.search, self.slots, self._spell = name, search, slots, spell
        self.domain, self.listing = known.domains[name], known.listings.get(name)
        self.phrasebook, self.detail_types = known.phrasebook, known.details[name]
        self.templates = Templates(known, name)
        self.in_focus = search.in_focus if search else []
        self.is_open = bool(search and search.is_open)
        self.has_no_match = bool(search and not len(search.rows))

    def wanted(self, slot: str) -> str | None:
        value = self.slots.get(slot, "")
        return self._spell(slot, value) if constrains(value) else None
