"""What every back end offers."""

import re
from collections.abc import Iterable

from jtod.dialogue.types import Source

_MAX_QUERY_WORDS = 30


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

    def ranked(self, query: str, count: int) -> list[Source]:
        """As many as `count`, if more of them cost this back end nothing."""
        return self(query)[:count]

    def weight(self, term: str) -> float:
        """How much it says about a text that it has this term."""
        return 1.0

    def document(self, passage: Source) -> list[Source]:
        """All that is known of the document that it is from, in order."""
        return [passage]


NO_SEARCH = Search("none")
RECORDED = Search("recorded")  # stands for the knowledge that the corpus has for each turn


def as_knowledge(sources: Iterable[Source]) -> str:
    return " ; ".join(" ".join(source.text.split()) for source in sources)


def query_words(query: str) -> str:
    """Without the punctuation that an engine would take for operators, as in `!!` or `intitle:`."""
    words = re.sub(r"[!-/:-@\[-`{-~]", " ", query.lower()).split()
    return " ".join(words[:_MAX_QUERY_WORDS])


def web_address(url: str) -> str:
    """Empty for any other kind, which a link could run as a script."""
    return url if re.fullmatch(r"(?i)https?://\S{1,2000}", url) and url.isprintable() else ""
