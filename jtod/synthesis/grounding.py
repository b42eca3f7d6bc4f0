"""The fact that a chatbot's reply passes on."""

import random
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jtod.dialogue.types import Source
from jtod.errors import UserError
from jtod.policy.lexicon import plural, singular
from jtod.search.base import Search, SearchFailed, as_knowledge
from jtod.search.english import sentences
from jtod.synthesis.words import content, key_words, speaks_of, words

_TRIES, _PASSAGES = 3, 20
_FACT_WORDS = range(6, 27)
_NEW_WORDS = 3
_VARIETY = 0.8  # the most that chance adds to a fit, so that not all chats tell the same fact
_NAME = re.compile(r" [A-Z]")
_ASIDE = re.compile(r" ?\([^()]*\)")
_DETERMINER = re.compile(r"^(The|An?|Some|Many|Most) ")
_DEFINITION = re.compile(r"^(\S+ ){1,5}(is an?|is the|are (places|people|things))\b")
# Of a sentence that needs the one before it, or that is about a word.
_DEPENDENT = re.compile(
    r"(?i)^(it|its|they|their|he|his|she|her|and|but|however|so|for example|another|other)\b"
    r"|\b(this|these|also|now|then|words?|terms?|names?|means?|meanings?|refers?)\b"
    r'|[:;"\n]'
)
_NO_SMALL_TALK = re.compile(
    r"(?i)\b(sex\w*|kill\w*|murder\w*|suicide|rape\w*|die[sd]?|deaths?|dead|drugs?|slave\w*|wars?)\b"
)


class Fact(NamedTuple):
    query: str
    passage: str
    sentence: str


def find_fact(
    search: Search, queries: Iterable[str], said: Sequence[str], chance: random.Random
) -> Fact | None:
    """For the first query that has one, a sentence about it that fits the last utterance `said`.

    It must tell something new. A query with a capital is a name, and must be found as it is.
    """
    known = content(" ".join(said))
    for query in dict.fromkeys(filter(content, queries)):
        if _has_another_sense(search, query, said[-1]):
            continue
        asked, fits = content(said[-1]) - content(query), {}
        for rank, source in enumerate(_search(search, query)):
            for sentence in filter(_can_be_told, sentences(_ASIDE.sub("", source.text))):
                names_it = speaks_of(sentence, query) if query.islower() else query in sentence
                is_news = len(content(sentence) - known) >= _NEW_WORDS
                if names_it and is_news and (fit := _fit(sentence, source, query, asked)):
                    fact = Fact(query.lower(), as_knowledge([source]), sentence)
                    fits[fact] = fit - rank / _PASSAGES + _VARIETY * chance.random()
        if fits:
            return max(fits, key=fits.__getitem__)
    return None


def _has_another_sense(search: Search, query: str, said: str) -> bool:
    """As in "like a fire", or after a noun, as in "town square". A noun is a document's title."""
    found = re.search(rf"(?i)\b(like an?|\w+) {re.escape(singular(query))}", said)
    if not found or not query.islower():
        return False
    if " " in (before := found[1]):
        return True
    sources = _search(search, before) if content(before) else []
    return any(key_words(source.title) == key_words(before) for source in sources)


def _fit(sentence: str, source: Source, query: str, asked: set[str]) -> float:
    """0 unless it is from the query's own article, or is a general statement about the query."""
    is_subject, has_names = _opens_on(sentence, query), bool(_NAME.search(sentence))
    is_plural = plural(singular(query.lower())) in sentence.lower()
    is_general = is_subject and is_plural and not has_names and not sentence.startswith("The ")
    is_article = key_words(source.title) == key_words(query)
    if not (is_article or is_general):
        return 0
    # Everybody knows what a hotel is, but not what Leicester is.
    is_common = query.lower() in source.text
    definition = bool(_DEFINITION.search(sentence)) * (-1.5 if is_common else 1)
    shared = len(content(sentence) & asked)
    return 2 + 2 * is_article + is_subject + shared + definition - has_names * is_common


def _can_be_told(sentence: str) -> bool:
    is_whole = sentence[:1].isupper() and sentence.endswith(".")
    is_unfit = _DEPENDENT.search(sentence) or _NO_SMALL_TALK.search(sentence)
    return is_whole and len(words(sentence)) in _FACT_WORDS and not is_unfit


def _opens_on(sentence: str, query: str) -> bool:
    """As "Most bees make honey" does on "bee", and "Leicester City won" does not on "Leicester"."""
    opening, length = _DETERMINER.sub("", sentence).split(), len(query.split())
    subject, following = " ".join(opening[:length]), "".join(opening[length : length + 1])
    return key_words(subject) == key_words(query) and following.islower()


def _search(search: Search, query: str) -> list[Source]:
    """A search that keeps failing stops the run, or an outage would end up in the corpus."""
    for _ in range(_TRIES):
        try:
            return search.ranked(query, _PASSAGES)
        except SearchFailed as error:
            failure = error
    raise UserError(f"a search failed ({failure}); the same command resumes") from failure
