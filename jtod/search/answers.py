"""The sentences of a search's passages that answer a question, if any do."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from jtod.dialogue.types import Source
from jtod.search.base import Search
from jtod.search.english import sentences, statements, subject_of, terms
from jtod.search.extraction import Extractor
from jtod.search.questions import Question

_CANDIDATES = 16  # passages that are checked
_READ = 6  # of those that pass, the most that the extractor reads
_LEAST_SHARE = 0.4  # of a question's terms by weight, that a passage must have to be read
_SURE_SHARE = 0.8  # that a sentence must have, if nothing else vouches for it
_LEAST_MARGIN = 3.5
_SURE_MARGIN = 11.0  # after which no further passage is read
_RANK_COST = 0.7  # in margin, for each better passage
_MOST_SENTENCES = 3
_NEIGHBOUR_SHARE = 0.35  # of the question, that another sentence must add to be quoted too

_NUMBER = (
    r"\d|(?i:\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty"
    r"|hundred|thousand|[mb]illion|dozen|half|no|few|several|once|twice|free)s?\b)"
)
# What an answer must have, by what the question asks. An extractor alone takes any number.
_EXPECTED = {
    r"\bhow (?:many|old|tall|high|far|wide|deep|heavy)\b|\bpopulation\b": _NUMBER,
    r"\bhow many\b": r"^(?![^%]{0,12}(?:%|percent))",
    r"\bhow (?:fast|quickly)\b": r"\b(?:per|an hour|a second|mph|kph|knots|speed|fast\w*)\b|/[hs]",
    r"\b(?:what|which) year\b": r"\d",
    r"^(?:how (?:did|does|do|was|is)|why|who|where)\b": r"^(?!(?:\w+ )?\d*,? ?\w*,? ?\d{4}\W*$)",
}


class Quote(NamedTuple):
    text: str  # whole sentences of the source, word for word
    source: Source
    answer: str = ""  # the words of it that were asked for, if they are known
    is_a_guess: bool = False  # it has the question's words, and may not answer it


def _states(sentence: str) -> bool:
    return not sentence.endswith(("?", ":"))


def _on_one_line(text: str) -> str:
    """A dash stands after a heading, a cell or an item."""
    return re.sub(r"(?<![.!?:;,])\n", " – ", text).replace("\n", " ")


def _is_new(sentence: str, said: Collection[str]) -> bool:
    return not any(_on_one_line(sentence) in each for each in said)


def _may_answer(question: Question, text: str) -> bool:
    asked = question.text.lower()
    return all(re.search(has, text) for asks, has in _EXPECTED.items() if re.search(asks, asked))


class Answerer:
    """With no extractor it goes by shared words alone, and answers fewer questions."""

    def __init__(self, search: Search, extractor: Extractor | None) -> None:
        self.search, self._extractor = search, extractor

    def candidates(self, question: Question) -> list[Source]:
        return self.search.ranked(question.subject or question.text, _CANDIDATES)

    def answer(
        self, question: Question, passages: Sequence[Source], said: Collection[str] = ()
    ) -> Quote | None:
        """Whoever asks about a subject again is told what has not been `said`."""
        quote = self.introduction(question.subject, passages, said)
        return quote or self._finished(self._answer(question, passages, said))

    def _answer(
        self, question: Question, passages: Sequence[Source], said: Collection[str]
    ) -> Quote | None:
        wanted = set(terms(question.subject or question.text))
        fitting = [
            passage
            for passage in passages
            if self._share(wanted, passage.title, passage.text) >= _LEAST_SHARE
            if self._mentions(question.names, passage)
        ]
        if question.kind == "yes_no" or not self._extractor:
            return self._by_words(question, wanted, fitting, said)
        quote = self._extracted(self._extractor, question, wanted, fitting[:_READ])
        is_open = question.kind == "about" and not quote
        return self._by_words(question, wanted, fitting, said) if is_open else quote

    def introduction(
        self, subject: str, passages: Sequence[Source], said: Collection[str] = ()
    ) -> Quote | None:
        """The opening of the document whose title is the subject."""
        wanted = set(terms(subject))
        for title in (str, subject_of) if wanted else ():
            for found in (each for each in passages if set(terms(title(each.title))) == wanted):
                for passage in self.search.document(found):
                    for sentence in filter(_states, statements(passage.text)):
                        if _is_new(sentence, said):
                            return self._finished(Quote(sentence, passage))
        return None

    def _finished(self, quote: Quote | None) -> Quote | None:
        """On one line, and with the rest of a sentence that its passage's edge cuts."""
        if not quote:
            return None
        text, own, document = quote.text, quote.source.text, self.search.document(quote.source)
        place = document.index(quote.source) if quote.source in document else -1
        if place > 0 and own.startswith(text):
            rest = f"{sentences(document[place - 1].text)[-1]} "
            text = rest + text if len(sentences(rest + sentences(text)[0])) == 1 else text
        if 0 <= place < len(document) - 1 and own.endswith(quote.text):
            rest = f" {sentences(document[place + 1].text)[0]}"
            is_cut = len(sentences(sentences(text)[-1] + rest)) == 1 or text.endswith("?")
            text = text + rest if is_cut else text
        return quote._replace(text=_on_one_line(text))

    def _weight(self, wanted: set[str]) -> float:
        return sum(map(self.search.weight, sorted(wanted)))

    def _share(self, wanted: set[str], *texts: str) -> float:
        found = wanted.intersection(terms(" ".join(texts)))
        return self._weight(found) / self._weight(wanted) if found else 0

    def _mentions(self, names: Iterable[str], passage: Source) -> bool:
        """Whether it is about those, and not about namesakes or another year."""
        document = self.search.document(passage)
        own = set(terms(f"{passage.title} {passage.text}"))
        near = own | set(terms(document[0].text))
        # "US" may stand there as "United States".
        wanted = [set(terms(re.sub(r"\b[A-Z.]{1,4}(?!\w)", "", name))) for name in names]
        for name in (each for each in wanted if not each <= near):
            if name & near or any(term[0].isdigit() for term in name):
                return False
            if not any(name <= set(terms(each.text)) for each in document):
                return False
        return not any(wanted) or any(name & own for name in wanted)

    def _by_words(
        self,
        question: Question,
        wanted: set[str],
        passages: Sequence[Source],
        said: Collection[str],
    ) -> Quote | None:
        """Names weigh so much that they would outweigh what is asked of them."""
        asked = wanted - set(terms(" ".join(question.names))) or wanted
        is_a_guess = question.kind == "fact"
        scored = [
            (
                min(self._share(each, passage.title, sentence) for each in (asked, wanted)),
                Quote(sentence, passage, is_a_guess=is_a_guess),
            )
            for passage in passages
            for sentence in statements(passage.text)
            if _states(sentence) and _may_answer(question, sentence)
            if question.kind != "about" or _is_new(sentence, said)
        ]
        share, quote = max(scored, key=lambda each: each[0], default=(0, None))
        return quote if share >= _SURE_SHARE else None

    def _extracted(
        self, extractor: Extractor, question: Question, wanted: set[str], passages: Sequence[Source]
    ) -> Quote | None:
        best, best_score = None, _LEAST_MARGIN
        for rank, passage in enumerate(passages):
            if best_score >= _SURE_MARGIN - rank:
                break
            heading = f"{passage.title}. " if passage.title else ""  # it tells who "he" is
            text = heading + passage.text
            start, end, margin = extractor(f"{question.text}?", text)
            answer, score = text[start:end], margin - _RANK_COST * rank
            is_news = not set(terms(answer)) <= wanted or " or " in question.text
            if score > best_score and is_news and _may_answer(question, answer):
                quoted = self._around(start - len(heading), end - len(heading), passage, wanted)
                best, best_score = Quote(quoted, passage, answer), score
        return best

    def _around(self, start: int, end: int, passage: Source, wanted: set[str]) -> str:
        """The answer's sentences, and a neighbour that shows what they have to do with it."""
        parts, places, offset = statements(passage.text), [], 0
        for place, sentence in enumerate(parts):
            places += [place] if offset < end and start < offset + len(sentence) else []
            offset += len(sentence) + 1
        missing = wanted - set(terms(" ".join([passage.title, *(parts[p] for p in places)])))
        near = [p for p in range(len(parts)) if all(abs(p - q) < _MOST_SENTENCES for q in places)]
        other = max(near, key=lambda p: self._share(missing, parts[p]), default=0)
        gain = self._weight(missing & set(terms(parts[other]))) / self._weight(wanted)
        if not places or gain >= _NEIGHBOUR_SHARE:
            places.append(other)
        return " ".join(parts[min(places) : max(places) + 1])
