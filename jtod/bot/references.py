"""The entities behind "from there" and "to the hotel"."""

import itertools
import re
from collections.abc import Collection

from jtod.bot.utterance import Utterance
from jtod.dialogue.schema import Domain
from jtod.policy.knowledge import Knowledge
from jtod.policy.policy import Policy


def referred(
    known: Knowledge,
    policy: Policy,
    utterance: Utterance,
    domain: Domain,
    slots: dict[str, str],
    guessed: Collection[str],
) -> dict[str, str]:
    """Values for the domain's `refers`. The model filled the `guessed` ones with an unsaid name."""
    entities = {
        name: known.listings[name].in_state(row, known.domains[name].key)
        for name, row in policy.entities()
        if domain.refers.keys().isdisjoint(known.domains[name].slots)  # a journey is no place
    }
    found: dict[str, str] = {}
    for (slot, preposition), name in itertools.product(domain.refers.items(), entities):
        nouns = "|".join(map(re.escape, known.phrasebook.words_for(name)))
        if utterance.has(f"{preposition} (?:the|my|our|that|this) (?:{nouns})(?! of)"):
            found.setdefault(slot, entities[name])
    pointed = [
        slot for slot, word in domain.refers.items() if utterance.has(f"{word} (?:there|it)")
    ]
    unsaid = domain.refers.keys() - slots.keys() if utterance.has("between") else guessed
    # A journey ends at the place that was spoken of last.
    for slot in [*pointed, *(slot for slot in reversed(domain.refers) if slot in unsaid)]:
        others = {value for other, value in (slots | found).items() if other != slot}
        if free := [entity for entity in entities.values() if entity not in others]:
            found.setdefault(slot, free[0])
    return found
