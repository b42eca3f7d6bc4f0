"""Checking a model's sentence against the act that it is to word."""

import itertools
from collections.abc import Iterable, Sequence

from jtod.dialogue.grammar import slot_of
from jtod.dialogue.prose import Sentence, Value
from jtod.dialogue.types import Act
from jtod.dialogue.values import stems
from jtod.policy.knowledge import Knowledge
from jtod.policy.lexicon import MEASURES, NEUTRAL, WORD_SETS
from jtod.policy.statements import Statement

_LONGEST = 20  # words
_MARKS = (".", ",", "!", "?", ":")


def worded(known: Knowledge, statement: Statement, candidates: Iterable[list[str]]) -> Sentence:
    """The first of the model's sentences that fits, with its values, or else the template."""
    values = {word.slot: word for word in statement.words if isinstance(word, Value)}
    for words in candidates if statement.is_free else ():
        has_values = values.keys() >= {*filter(None, map(slot_of, words))}
        if has_values and fits(known, statement.acts[0], words, statement.is_about_it):
            return [values.get(slot_of(word) or "", word) for word in words]
    return statement.words


def fits(known: Knowledge, act: Act, words: Sequence[str], is_about_it: bool) -> bool:
    """It has the act's placeholders, once each, and no word of its own that could claim more.

    Only an offer and the value of one column can be worded. The second may leave out the name of
    the entity if the user asked about "it".
    """
    if not (attribute := known.attributes.get(act.domain, {}).get(act.slot)):
        return False
    domain = known.domains[act.domain]
    slots = sorted(filter(None, map(slot_of, words)))
    allowed = [known.noun(act.domain)]
    if attribute.is_key:
        has_slots = act.intent == "recommend" and slots == [domain.key]
    else:
        is_named = slots == sorted([domain.key, act.slot]) or (is_about_it and slots == [act.slot])
        has_slots = act.intent == "inform" and is_named and words[-1] != "?"
        allowed += [attribute.label, *domain.words.get(act.slot, ()), *attribute.concept.words]
        allowed += MEASURES if attribute.concept.name == "price" and not attribute.suffix else ()
    leads = {before for before, word in itertools.pairwise(words) if slot_of(word) == act.slot}
    is_hedged = attribute.is_ordered and leads & WORD_SETS["hedges"]  # "up to 30" is not 30
    if is_hedged or not has_slots or not 2 < len(words) <= _LONGEST:
        return False
    permitted = {stem for text in allowed for stem in stems(text)}
    own = (word for word in words if not slot_of(word) and word not in (*_MARKS, *NEUTRAL))
    return all(stems(word) and permitted.issuperset(stems(word)) for word in own)
