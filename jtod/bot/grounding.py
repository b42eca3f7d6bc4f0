"""Correcting the model's state, so that it has only what the user said and the bot offered.

A model reads its own offers as placeholders, so it can only guess at the name behind "that one". It
also drops slots now and then, and misspells what it has never seen.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from jtod.bot.plain_values import plainly_said
from jtod.bot.references import referred
from jtod.bot.utterance import Utterance
from jtod.dialogue.listing import Listing
from jtod.dialogue.prose import WEEKDAYS
from jtod.dialogue.schema import Domain
from jtod.dialogue.types import State, with_changes
from jtod.dialogue.values import constrains, quantity, unaccented
from jtod.policy.knowledge import Knowledge
from jtod.policy.policy import Policy

_REQUEST = (
    "instead|rather|actually|change|make it|(?:how|what) about|something|somewhere|prefer|try"
    "|want|need|like|look(?:ing)?|find|same|is there|are there|any|do you have"
)
_COULD_BE_NAME = re.compile(r"the .{6,}|(?!the ).{5,}")  # "ask" and "the place" are mostly words
_INDIFFERENCE = "matter|care|mind|preference|any|either|whatever|whichever"


@dataclass(frozen=True)
class Grounding:
    known: Knowledge
    policy: Policy
    utterance: Utterance
    agreed: str | None = None  # the domain of a read-back to which the message only says yes

    def __call__(self, before: State, written: State, topic: str) -> tuple[State, str]:
        """The state and the turn's domain to go on with. This changes nothing."""
        if self.agreed:
            return before, self.agreed
        taken = {name: self._taken(name, before, written, topic) for name in self.known.domains}
        changed = [name for name, slots in taken.items() if slots]
        topic = changed[0] if len(changed) == 1 else topic
        if meant := self._meant_by_it(before, taken, topic):
            topic = self._move(taken, topic, meant)
        if overlooked := self._overlooked_name(written, taken, topic):
            owner, name = overlooked
            if owner != topic:
                topic = self._move(taken, topic, owner)
            taken[owner][self.known.domains[owner].key] = name
        if topic in self.known.domains:
            plain = plainly_said(self.known, topic, self.utterance, taken[topic])
            taken[topic] = {s: v for s, v in taken[topic].items() if v not in plain.values()}
            taken[topic] |= {s: v for s, v in plain.items() if v != before.get(topic, {}).get(s)}
        for domain, listing in self.known.listings.items():
            old, new = before.get(domain, {}), taken[domain]
            if listing.filters(new):  # only a new search may do without a slot of the old one
                dropped = old.keys() - written.get(domain, {}).keys() - set(listing.domain.book)
                new |= dict.fromkeys(dropped - new.keys(), "")
            if self._leaves_old_name(listing, old, new) or (
                domain == topic and self.utterance.wants_another(domain)
            ):
                new.setdefault(listing.domain.key, "")
        return with_changes(before, taken), topic

    def _move(self, taken: State, topic: str, meant: str) -> str:
        """Of the changes that went to the wrong domain, only a booking's details are kept."""
        wrong, taken[topic] = taken.get(topic, {}), {}
        taken[meant] |= {s: wrong[s] for s in self.known.domains[meant].book if s in wrong}
        return meant

    def _taken(self, name: str, before: State, written: State, topic: str) -> dict[str, str]:
        """The changes to one domain that are borne out."""
        domain, old, new = self.known.domains[name], before.get(name, {}), written.get(name, {})
        elsewhere = {value for slots in before.values() for value in slots.values()}
        taken = {}
        for slot in (s for s in domain.slots if new.get(s) and new[s] != old.get(s)):
            value = self._recopied(new[slot], written)
            # One can imply "the same day" or "just me", but no other day, time or number.
            is_a_guess = (quantity(value) or value in WEEKDAYS) and value not in (*elsewhere, "1")
            may_be_implied = (
                name == topic and not is_a_guess and self._may_be_implied(name, slot, old)
            )
            grounded = self._value(name, slot, value, may_be_implied)
            if grounded and grounded != old.get(slot):
                taken[slot] = grounded
        if name == topic or taken:
            guessed = new.keys() - old.keys() - taken.keys()
            taken |= referred(self.known, self.policy, self.utterance, domain, old | taken, guessed)
        return taken

    def _meant_by_it(self, before: State, taken: State, topic: str) -> str | None:
        """The domain of the last entity, if the model takes "book it" to open another."""
        listing, entities = self.known.listings.get(topic), self.policy.entities()
        if not listing or not entities or topic in before or self.policy.in_focus(topic):
            return None
        is_meant = self.utterance.wants_booking and self.utterance.has("it|that|this")
        return entities[0][0] if is_meant and not listing.filters(taken[topic]) else None

    def _overlooked_name(self, written: State, taken: State, topic: str) -> tuple[str, str] | None:
        """An entity that the user named, and that the model missed or put in another domain."""
        listings, spec = self.known.listings, self.known.domains.get(topic, Domain())
        own = taken.get(topic, {})
        found = listings[topic].find(spec.key, own.get(spec.key, "")) if topic in listings else None
        if spec.refers or found is not None:
            return None
        names = [
            p
            for p in self.utterance.phrases
            if _COULD_BE_NAME.fullmatch(p) and not self.utterance.denies(p)
        ]
        # A day fits "Book Pippin for Saturday" whatever Pippin is.
        shared = () if self.utterance.has("it|that|this|there|same") else spec.book
        stays = own.keys() - {spec.key, *shared} or any(
            map(self.utterance.says, self.known.phrasebook.words_for(topic))
        )
        guess = written.get(topic, {}).get(spec.key, "")
        for name in sorted(listings.keys() & {topic} if stays else listings, key=topic.__ne__):
            listing, key = listings[name], listings[name].domain.key
            row = listing.find_any(key, names)
            if row is None and guess and self.utterance.says(guess):
                row = listing.only_one_named(word for word in guess.split() if word != "the")
            if row is not None:
                return name, listing.in_state(row, key)
        return None

    def _value(self, name: str, slot: str, value: str, may_be_implied: bool) -> str | None:
        domain, listing = self.known.domains[name], self.known.listings.get(name)
        is_said = self.utterance.says(value)
        if not constrains(value):
            return value if may_be_implied or self.utterance.has(_INDIFFERENCE) else None
        if slot in domain.refers:
            return value if is_said else None
        if not listing or slot in (*domain.book, *domain.bounds):
            return value if is_said or may_be_implied else None
        if slot == domain.key:
            return self._name(listing, value)
        row = listing.find(slot, domain.synonyms.get(value, value))
        if slot in listing.yes_or_no:
            is_said = any(map(self.utterance.says, self.known.phrasebook.words_for(slot)))
        elif row is None or not is_said:
            spoken = listing.find_any(slot, self.utterance.phrases)
            if spoken is not None:
                return listing.in_state(spoken, slot, self.utterance.phrases)
        if row is None:
            return value if is_said and value not in WEEKDAYS else None
        return listing.in_state(row, slot, [value]) if is_said or may_be_implied else None

    def _may_be_implied(self, name: str, slot: str, old: Mapping[str, str]) -> bool:
        """As "downtown" implies "centre". It takes a request to give up an offer or a value."""
        utterance = self.utterance
        if name not in self.known.listings or slot in self.known.domains[name].book:
            return slot not in old or utterance.has(
                _REQUEST
            )  # a booking confirms what was not said
        if not self.policy.in_focus(name):
            return True
        return utterance.has(_REQUEST) and not utterance.wants_booking

    def _recopied(self, value: str, written: State) -> str:
        """A number or time that was not said, in place of the only one that was and has no slot."""
        if self.utterance.says(value) or not (miscopied := quantity(value)):
            return value
        placed = {quantity(each) for slots in written.values() for each in slots.values()}
        spare = [
            word
            for word in self.utterance.text.split()
            if (said := quantity(word)) and said.kind == miscopied.kind and said not in placed
        ]
        return spare[0] if len(spare) == 1 else value

    def _name(self, listing: Listing, value: str) -> str | None:
        """In the table's spelling, if the words that the user said of it single an entity out."""
        key, is_said = listing.domain.key, self.utterance.says(value)
        said = [unaccented(w) for w in value.split() if w != "the" and self.utterance.says_word(w)]
        # The "road" of "a road bike" is a kind, and does not name Road King.
        if all(any(listing.find(s, w) is not None for s in listing.domain.slots) for w in said):
            said = []
        rows = (
            listing.find(key, value) if is_said else None,
            listing.find_any(key, self.utterance.phrases),
            listing.only_one_named(said),
        )
        found = (listing.in_state(row, key) for row in rows if row is not None)
        return next(found, value if is_said else None)

    @staticmethod
    def _leaves_old_name(listing: Listing, old: dict[str, str], new: dict[str, str]) -> bool:
        """A name wins over the other slots, so it has to go when the user asks for another kind."""
        key = listing.domain.key
        if key not in listing.filters(old) or not listing.filters(new):
            return False
        return not np.isin(listing.matches({key: old[key]}), listing.matches(new)).any()
