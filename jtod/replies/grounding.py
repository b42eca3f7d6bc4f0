"""Holding the state that a model writes to what the user said and the bot offered.

A model reads its own offers as placeholders, so it can only guess at the name behind "that one".
It also drops slots now and then, and misspells what it has never seen.
"""

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from jtod.dialogue.listing import Listing
from jtod.dialogue.phrasebook import Phrasebook
from jtod.dialogue.schema import Domain
from jtod.dialogue.types import State, with_changes
from jtod.dialogue.values import constrains, quantity, unaccented
from jtod.replies.focus import Focus
from jtod.replies.utterance import Utterance


@dataclass(frozen=True)
class Grounding:
    domains: Mapping[str, Domain]
    listings: Mapping[str, Listing]
    phrasebook: Phrasebook
    focus: Focus
    heard: Utterance

    def __call__(self, before: State, written: State, topic: str) -> State:
        """The state to go on with, in a turn about the domain `topic`. This changes nothing."""
        accepted = {}
        for name, domain in self.domains.items():
            old, new = before.get(name, {}), written.get(name, {})
            taken = {
                slot: grounded
                for slot, value in new.items()
                if value and value != old.get(slot) and slot in domain.slots
                if (grounded := self._value(name, slot, value, name == topic))
                if grounded != old.get(slot)
            }
            if name == topic or taken:
                taken |= self._referred(domain, old | taken, new.keys() - old.keys() - taken.keys())
            if name in self.listings and self.listings[name].filters(taken):
                # Only a new search may do without a slot of the old one.
                taken |= dict.fromkeys(old.keys() - new.keys() - set(domain.book), "")
                taken |= self._without_old_name(name, old, taken)
            accepted[name] = taken
        return with_changes(before, accepted)

    def _value(self, name: str, slot: str, value: str, is_topic: bool) -> str | None:
        domain, listing, is_said = (
            self.domains[name],
            self.listings.get(name),
            self.heard.says(value),
        )
        if not constrains(value):
            return value if is_topic else None
        if slot in domain.refers:
            return value if is_said else None
        if not listing or slot in domain.book:
            return value if is_said or is_topic else None  # a booking confirms what was not said
        if slot == domain.key:
            return self._name(listing, value)
        accepts_an_offer = self.focus.named(name) and (
            self.heard.wants_booking or self.heard.says_yes
        )
        may_be_implied = is_topic and not accepts_an_offer  # as "downtown" implies "centre"
        if slot in domain.bounds:
            return value if is_said or (may_be_implied and quantity(value)) else None
        row = listing.find(slot, domain.synonyms.get(value, value))
        if slot in listing.yes_or_no:
            is_said = any(map(self.heard.says, self.phrasebook.words_for(slot)))
        elif row is None or not is_said:
            spoken = listing.find_any(slot, self.heard.phrases)
            if spoken is not None and (is_topic or is_said):
                return listing.in_state(spoken, slot)
        if row is None:
            return value if is_said else None
        return listing.in_state(row, slot) if is_said or may_be_implied else None

    def _name(self, listing: Listing, value: str) -> str | None:
        """In the table's spelling, if the words that the user said of it single an entity out."""
        key, is_said = listing.domain.key, self.heard.says(value)
        said = [unaccented(w) for w in value.split() if w != "the" and self.heard.says_word(w)]
        rows = (
            listing.find(key, value) if is_said else None,
            listing.find_any(key, self.heard.phrases),
            listing.only_one_named(said),
        )
        found = (listing.in_state(row, key) for row in rows if row is not None)
        return next(found, value if is_said else None)

    def _without_old_name(
        self, name: str, old: dict[str, str], taken: dict[str, str]
    ) -> dict[str, str]:
        """A name wins over the other slots, so it has to go when the user asks for another kind."""
        listing = self.listings[name]
        key = listing.domain.key
        if key in taken or key not in listing.filters(old):
            return {}
        still_fits = np.isin(listing.matches({key: old[key]}), listing.matches(taken)).any()
        return {} if still_fits else {key: ""}

    def _referred(self, domain: Domain, slots: dict[str, str], guessed: set[str]) -> dict[str, str]:
        """The entities behind "from there" and "to the hotel", and behind the model's guesses."""
        if not domain.refers:
            return {}
        entities = {
            name: self.listings[name].in_state(row, self.domains[name].key)
            for name, row in self.focus.entities()
            if self.domains[name].key == "name"  # a train's number is no place
        }
        found: dict[str, str] = {}
        for (slot, preposition), name in itertools.product(domain.refers.items(), entities):
            nouns = "|".join(map(re.escape, self.phrasebook.words_for(name)))
            if self.heard.has(f"{preposition} (?:the|my|our|that|this) (?:{nouns})(?! of)"):
                found.setdefault(slot, entities[name])
        pointed = [s for s, word in domain.refers.items() if self.heard.has(f"{word} (?:there|it)")]
        unsaid = domain.refers.keys() - slots.keys() if self.heard.has("between") else guessed
        # A journey ends at the place that was spoken of last.
        for slot in [*pointed, *(slot for slot in reversed(domain.refers) if slot in unsaid)]:
            others = {value for other, value in (slots | found).items() if other != slot}
            if free := [entity for entity in entities.values() if entity not in others]:
                found.setdefault(slot, free[0])
        return found
