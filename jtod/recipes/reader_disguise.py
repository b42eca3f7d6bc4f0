"""Putting random words in place of a table's own, in some of a reader's training messages.

A model that has seen only one table would learn its words by heart. With these, it has to go by
the hints and the shape of the sentence, and so it can read values and names that are new to it.
"""

import random
from collections.abc import Sequence

from jtod.dialogue.types import Turn
from jtod.policy import lexicon
from jtod.policy.mentions import Message

_SHARE = 0.4  # of the messages
_OF_COMMON_WORDS = 0.2  # of the names, as Just One is
_HINTS = ("name", "value", "part", "flag", "column", "topic")
_ROLES = ("is", "not", "also", "ask", "entity")  # whose words may be unknown ones
_COMMON = sorted(lexicon.ORDINARY - lexicon.NEGATIONS)


def disguised(message: Message, turn: Turn, vocabulary: Sequence[str]) -> Message:
    """Always the same for the same turn. The hints and the number of words stay."""
    chance, words = random.Random(turn.user), [*message.words]
    if chance.random() > _SHARE or not vocabulary:
        return message
    labelled = {n for role, start, end in turn.roles if role in _ROLES for n in range(start, end)}
    has_common_names = chance.random() < _OF_COMMON_WORDS
    for place, word in enumerate(words):
        kind = next((each.kind for each in message.within(place, place + 1)), "")
        is_own = kind in _HINTS or (place in labelled and not kind)
        if kind == "name" and has_common_names:
            words[place] = chance.choice(_COMMON)
        elif is_own and lexicon.is_strange(word) and not message.has_an_amount(place - 1, place):
            new = chance.choice(vocabulary)
            words[place] = lexicon.plural(new) if lexicon.is_plural(word) else new
    return message._replace(words=tuple(words))
