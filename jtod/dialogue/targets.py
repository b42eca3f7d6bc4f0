"""What a chat can steer towards: a slot's value in an utterance, or one of its keywords."""

import itertools
from collections.abc import Collection, Iterator
from pathlib import Path

from jtod.dialogue.text import respace
from jtod.dialogue.types import State, Turn
from jtod.dialogue.values import constrains

COMMON_WORDS = frozenset(Path(__file__).with_name("common_words.txt").read_text("utf-8").split())
_BEFORE_A_NOUN = frozenset("a an the my your our their his her some any about of in at".split())
_LONGEST_KEYWORD = 2  # words


def mentions(text: str, phrase: str) -> bool:
    """As whole words. Both have passed `respace`."""
    return f" {phrase} " in f" {text} "


def is_telling(word: str) -> bool:
    return word.isalpha() and len(word) > 2 and word not in COMMON_WORDS


def keywords(text: str) -> list[str]:
    """Candidates for a chat's target: the last words of each run of content words.

    Long ones that look like nouns come first.
    """
    ranks: dict[str, tuple[int, int]] = {}
    before = ""
    for telling, group in itertools.groupby(respace(text).split(), is_telling):
        words = list(group)
        if telling:
            is_inflected = words[-1].endswith(("ed", "ly", "ing"))
            phrase = " ".join(words[-_LONGEST_KEYWORD:])
            ranks[phrase] = (before in _BEFORE_A_NOUN) + (not is_inflected), len(words[-1])
        before = words[-1]
    return sorted(ranks, key=ranks.__getitem__, reverse=True)


def named_values(
    state: State, slots: Collection[str] | None = None
) -> Iterator[tuple[str, str, str]]:
    """(domain, slot, value) for the values that are words, so not "4", "yes" or "don't care"."""
    for domain, filled in state.items():
        for slot, value in filled.items():
            text = respace(value)
            if (
                (slots is None or slot in slots)
                and constrains(value)
                and any(map(is_telling, text.split()))
            ):
                yield domain, slot, text


def said_values(turn: Turn, before: State, slots: Collection[str] | None = None) -> list[str]:
    """Of those slots, the values that the user says, and that were not in the state `before`."""
    text, old = respace(turn.user), {value for *_, value in named_values(before)}
    values = dict.fromkeys(value for *_, value in named_values(turn.state, slots))
    return [value for value in values if value not in old and mentions(text, value)]


def content_words(text: str) -> list[str]:
    """What a search for the text would ask for: its telling words and its numbers."""
    return [word for word in respace(text).split() if is_telling(word) or word.isdigit()]
