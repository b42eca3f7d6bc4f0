"""What every back end offers."""

import re
from collections.abc import Iterable

from jtod.dialogue.types import Source

_MAX_QUERY_WORDS = 30
_OPENS_NO_TAG = re.compile(r"(?i)<(?!/?[a-z][a-z\d-]*(?:\s[^<>]*)?/?>|!--|!doctype\s)")
_BLOCK = re.compile(r"(?i)<(?=/?[a-z])(?!/?(?:a|b|i|u|s|em|strong|span|mark|code|su[bp]|small)\b)")


class SearchFailed(Exception):
    """The back end gave no usable answer. The message has no word of the query."""


class Search:
    """This one finds nothing. A back end may be called from many threads."""

    is_remote = False

    def __init__(self, name: str, digest: str = "") -> None:
        self.name = name  # for scores
        self.digest = digest or name  # of all that decides its results

    def __call__(self, query: str) -> list[Source]:
        """The best first."""
        return []


NO_SEARCH = Search("none")
RECORDED = Search("recorded")  # stands for the knowledge that the corpus has for each turn


def as_knowledge(sources: Iterable[Source]) -> str:
    return " ; ".join(source.text for source in sources)


def query_words(query: str) -> str:
    """Without the punctuation that an engine would take for operators, as in `!!` or `intitle:`."""
    words = re.sub(r"[!-/:-@\[-`{-~]", " ", query.lower()).split()
    return " ".join(words[:_MAX_QUERY_WORDS])


def web_address(url: str) -> str:
    """Empty for any other kind, which a link could run as a script."""
    return url if re.fullmatch(r"(?i)https?://\S{1,2000}", url) and url.isprintable() else ""


def one_line(text: str) -> str:
    return " ".join("".join(c for c in text if c.isprintable() or c.isspace()).split())


def without_markup(text: str) -> str:
    """On one line. A `<` that opens no HTML tag is text."""
    if "<" in text or "&" in text:
        from bs4 import BeautifulSoup  # most commands never need it

        html = _BLOCK.sub(" <", _OPENS_NO_TAG.sub("&lt;", text))
        text = BeautifulSoup(f"<div>{html}</div>", "html.parser").get_text()
    return one_line(text)
