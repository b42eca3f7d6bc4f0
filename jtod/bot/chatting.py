"""A chat turn's reply: the model's own, less any sentence with a placeholder or a booking."""

import re
from collections.abc import Sequence

from jtod.dialogue.grammar import slot_of
from jtod.dialogue.phrasebook import Phrasebook, capitalized_words
from jtod.dialogue.prose import Prose, Sentence, has_debris, sentence, split_sentences
from jtod.dialogue.types import Source

SEARCH_FAILED = sentence("my search failed , so i could not look that up .")

_OF_A_BOOKING = re.compile(r"\b(?:booked|reserved|bookings?|reservations?|to (?:book|reserve))\b")
_STUTTER = re.compile(r"(?:^| )(\S+(?: \S+){0,5}?)(?: \1){3}(?= |$)")


def chat_sentences(reply: str) -> list[Sentence]:
    return [[*words] for words in split_sentences(reply) if _may_be_said(words)]


def _may_be_said(words: Sequence[str]) -> bool:
    text = " ".join(words)
    is_garbled = has_debris(text) or _STUTTER.search(text) or not any(map(str.isalpha, words))
    tells_of_a_booking = words[-1] != "?" and _OF_A_BOOKING.search(text)
    return not (is_garbled or tells_of_a_booking or any(map(slot_of, words)))


def chat_prose(phrasebook: Phrasebook, sources: Sequence[Source]) -> Prose:
    """Names keep the capitals that they have in the sources."""
    names = capitalized_words(source.text for source in sources)
    return Prose(Phrasebook(names=(*phrasebook.names, *names)))
