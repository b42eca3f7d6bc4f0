"""Turning the model's lower-case words and the tables' values into properly written sentences."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jtod.dialogue.grammar import placeholder, placeholders_in, write_reply
from jtod.dialogue.phrasebook import Phrasebook


class Value(NamedTuple):
    """Written as it is. The model reads it back as its slot's placeholder."""

    slot: str
    text: str


Word = str | Value
Sentence = list[Word]

WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()

_ENDS = (".", "!", "?")
_MONTHS = "january february april june july august september october november december".split()
_JOINS_LEFT = re.compile(r"[.,!?:;)%]+|n't|'(?:s|m|d|ll|re|ve)?")
_JOINS_RIGHT = ("(", "£", "$", "€", "#")
_BARE_CONTRACTIONS = {"nt": "n't"}
_TAKES_AN = re.compile(r"(?i)(?!eu|uni|use|one\b)[aeiou8]|1[18](?!\d)|hour")
_DEBRIS = re.compile(r"[\[\]<>]|\b(?:value|bos|eos|db)_|&#")


def has_debris(text: str) -> bool:
    """Of a control word or an escape."""
    return bool(_DEBRIS.search(text))


def article(word: str) -> str:
    return "an" if _TAKES_AN.match(word) else "a"


def sentence(*parts: Word | Sentence) -> Sentence:
    words: Sentence = []
    for part in parts:
        words += (
            part.split() if isinstance(part, str) else part if isinstance(part, list) else [part]
        )
    return words


def listed(items: Sequence[Word | Sentence], conjunction: str = "and") -> Sentence:
    """a , b and c"""
    before = ["", *[","] * (len(items) - 2), conjunction]
    return sentence(*(part for pair in zip(before, items, strict=False) for part in pair))


def split_sentences(reply: str) -> list[list[str]]:
    """A delexicalised reply's sentences, each once. Placeholders are `Marker`s."""
    sentences: list[list[str]] = [[]]
    for part in write_reply(reply, placeholders_in(reply)):
        for word in [part] if placeholders_in(part) else part.split():
            if sentences[-1] or any(map(str.isalnum, word)):
                sentences[-1].append(word)
                sentences += [[]] if word in _ENDS else []
    return list(map(list, dict.fromkeys(map(tuple, filter(None, sentences)))))


def delexicalized(sentences: Iterable[Sentence]) -> str:
    words = (word for each in sentences for word in each)
    return " ".join(placeholder(w.slot) if isinstance(w, Value) else w for w in words)


class Prose:
    def __init__(self, phrasebook: Phrasebook) -> None:
        names = (*phrasebook.names, *map(str.capitalize, WEEKDAYS + _MONTHS), "I", "OK")
        self._spellings = {name.lower(): name for name in names}

    def write(self, sentences: Iterable[Sentence]) -> str:
        lines = (self._sentence(_tidied(each)) for each in sentences)
        return " ".join(" ".join(dict.fromkeys(lines)).split())

    def phrase(self, words: Iterable[Word]) -> str:
        text, joins_right = "", True
        for word in words:
            if isinstance(word, Value):
                text, joins_right = text + " " * (not joins_right) + word.text, False
                continue
            word = _BARE_CONTRACTIONS.get(word, word)
            joins_left = joins_right or word == "-" or _JOINS_LEFT.fullmatch(word)
            text += " " * (not joins_left) + self._spellings.get(word, word)
            joins_right = word == "-" or word in _JOINS_RIGHT
        return text

    def _sentence(self, words: Sentence) -> str:
        text = self.phrase(words if words[-1] in _ENDS else [*words, "."])
        first = text.split()[0]
        keeps_its_case = first != first.lower() or re.search(r"\w[@/.]\w", first)  # iPad, a@b.org
        return text if keeps_its_case else text[0].upper() + text[1:]


def _tidied(words: Sentence) -> Sentence:
    """Fits the words beside a value to it: "an east", "the The Place", "5 pounds pounds"."""
    tidy: Sentence = []
    for word in words:
        before = tidy[-1] if tidy else ""
        if isinstance(word, Value) and before in ("a", "an"):
            tidy[-1] = article(word.text)
        elif (isinstance(word, Value) and before == word.text.split()[0].lower() == "the") or (
            isinstance(word, Value) and before in _JOINS_RIGHT and word.text.startswith(str(before))
        ):
            tidy.pop()
        elif isinstance(before, Value) and word == before.text.split()[-1].lower():
            continue
        tidy.append(word)
    return tidy
