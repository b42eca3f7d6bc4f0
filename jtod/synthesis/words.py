"""Comparing utterances by their words."""

import functools

from jtod.dialogue.targets import is_telling, mentions
from jtod.dialogue.text import respace
from jtod.policy.lexicon import singular
from jtod.search.english import terms

_ARTICLES = ("a", "an", "the")


@functools.lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    return tuple(word for word in respace(text).split() if any(map(str.isalnum, word)))


def content(text: str) -> set[str]:
    """The stems of the words that say what it is about."""
    return set(terms(" ".join(filter(is_telling, words(text)))))


def key_words(text: str) -> list[str]:
    """In the singular, and without articles. A stem would make "universe" of "university"."""
    return [singular(word) for word in words(text) if word not in _ARTICLES]


def speaks_of(text: str, phrase: str) -> bool:
    return mentions(" ".join(key_words(text)), " ".join(key_words(phrase)))
