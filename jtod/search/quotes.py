"""Quotations: whole sentences of a passage, word for word and on one line."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from jtod.dialogue.types import Source
from jtod.search.english import sentences


class Quote(NamedTuple):
    text: str
    source: Source
    answer: str = ""  # the words of it that were asked for, if they are known
    is_a_guess: bool = False  # it has the question's words, and may not answer it


def _on_one_line(text: str) -> str:
    """A dash stands after a heading, a cell or an item."""
    return re.sub(r"(?<![.!?:;,])\n|\t", " – ", text).replace("\n", " ")


def is_new(sentence: str, said: Collection[str]) -> bool:
    return not any(_on_one_line(sentence) in each for each in said)


def finished(quote: Quote, document: Sequence[Source]) -> Quote:
    """With the rest of a sentence that its passage's edge cuts."""
    text, own = quote.text, quote.source.text
    place = document.index(quote.source) if quote.source in document else -1
    if place > 0 and own.startswith(text):
        rest = f"{sentences(document[place - 1].text)[-1]} "
        text = rest + text if len(sentences(rest + sentences(text)[0])) == 1 else text
    if 0 <= place < len(document) - 1 and own.endswith(quote.text):
        rest = f" {sentences(document[place + 1].text)[0]}"
        is_cut = len(sentences(sentences(text)[-1] + rest)) == 1 or text.endswith("?")
        text = text + rest if is_cut else text
    return quote._replace(text=_on_one_line(text))
