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
from jtod.dialogue.schema import Domain
from jtod.dialogue.types import State, with_changes
from jtod.dialogue.values import constrains, quantity, unaccented
from jtod.replies.focus import Focus
from jtod.replies.scene import Knowledge
from jtod.replies.utterance import Utterance

_REQUEST = (
    "instead|rather|actually|change|make it|(?:how|what) about|something|somewhere|prefer|try"
    "|want|need|like|look(?:ing)?|find|same|is there|are there|any|do you have"
)
_INDIFFERENCE = "matter|care|mind|preference|any|either|whatever|whichever"


@dataclass(frozen=True)
class Grounding:
    known: Knowledge
    focus: Focus
    heard: Utterance

    def __call__(self, before: State, written: State, topic: str) -> State:
        """The state to go on with, in a turn about the domain `topic`. This changes nothing."""
        accepted = {}
        for name, domain in self.known.domains.items():
            old, new = before.get(name, {}), written.get(name, {})
            taken = {}
            for slot in (s for s in domain.slots if new.get(s) and new[s] != old.get(s)):
                may_be_implied = name == topic and self._may_be_implied(name, slot, old)
                value = self._value(name, slot, self._recopied(new[slot], written), may_be_implied)
                if value and value != old.get(slot):
                    taken[slot] = value
            if name == topic or taken:
                taken |= self._referred(domain, old | taken, new.keys() - old.keys() - taken.keys())
            if name in self.known.listings and self.known.listings[name].filters(taken):
                # Only a new search may do without a slot of the old one.
                taken |= dict.fromkeys(old.keys() - new.keys() - set(domain.book), "")
                taken |= self._without_old_name(name, old, taken)
            accepted[name] = taken
        return with_changes(before, accepted)

    def _value(self, name: str, slot: str, value: str, may_be_implied: bool) -> str | None:
        domain, listing = self.known.domains[name], self.known.listings.get(name)
        is_said = self.heard.says(value)
        if not constrains(value):
            return value if may_be_implied or self.heard.has(_INDIFFERENCE) else None
        if slot in domain.refers:
            return value if is_said else None
        if not listing or slot in (*domain.book, *domain.bounds):
            return value if is_said or may_be_implied else None
        if slot == domain.key:
            return self._name(listing, value)
        row = listing.find(slot, domain.synonyms.get(value, value))
        if slot in listing.yes_or_no:
            is_said = any(map(self.heard.says, self.known.phrasebook.words_for(slot)))
        elif row is None or not is_said:
            spoken = listing.find_any(slot, self.heard.phrases)
            if spoken is not None:
                return listing.in_state(spoken, slot)
        if row is None:
            return value if is_said else None
        return listing.in_state(row, slot) if is_said or may_be_implied else None

    def _may_be_implied(self, name: str, slot: str, old: Mapping[str, str]) -> bool:
        """As "downtown" implies "centre". It takes a request to give up an offer or a value."""
        heard = self.heard
        if name not in self.known.listings or slot in self.known.domains[name].book:
            return slot not in old or heard.has(_REQUEST)  # a booking confirms what was not said
        if not self.focus.named(name):
            return True
        return heard.has(_REQUEST) and not heard.wants_booking

    def _recopied(self, value: str, written: State) -> str:
        """A number or time that was not said, in place of the only one that was and has no slot."""
        if self.heard.says(value) or not (miscopied := quantity(value)):
            return value
        placed = {quantity(each) for slots in written.values() for each in slots.values()}
        spare = [
            word
            for word in self.heard.text.split()
            if (said := quantity(word)) and said.kind == miscopied.kind and said not in placed
        ]
        return spare[0] if len(spare) == 1 else value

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
        listing = self.known.listings[name]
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
            name: self.known.listings[name].in_state(row, self.known.domains[name].key)
            for name, row in self.focus.entities()
            if domain.refers.keys().isdisjoint(self.known.domains[name].slots)  # no journey
        }
        found: dict[str, str] = {}
        for (slot, preposition), name in itertools.product(domain.refers.items(), entities):
            nouns = "|".join(map(re.escape, self.known.phrasebook.words_for(name)))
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
