"""The sentences of a search's passages that answer a question, if any do."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from jtod.dialogue.types import Source
from jtod.search.base import Search
from jtod.search.english import NUMBER, statements, subject_of, surname_of, terms
from jtod.search.extraction import Extractor
from jtod.search.questions import Question
from jtod.search.quotes import Quote, finished, is_new

_CANDIDATES = 16  # passages that are checked
_READ = 6  # of those that pass, the most that the extractor reads
_LEAST_SHARE = 0.4  # of a question's terms by weight, that a passage must have to be read
_SURE_SHARE = 0.8  # that a sentence must have, if nothing else vouches for it
_LEAST_MARGIN = 3.5
_SURE_MARGIN = 11.0  # after which no further passage is read
_RANK_COST = 0.7  # in margin, for each better passage
_NEARBY = 30  # passages, in which a name may stand. A document may be a whole book
_MOST_SENTENCES = 3
_NEIGHBOUR_SHARE = 0.35  # of the question, that another sentence must add to be quoted too

_NUMBER = rf"(?i){NUMBER}|\b(?:one|half|no|few|several|once|twice)\b"
# What an answer must have, by what the question asks. An extractor alone takes any number.
_EXPECTED = {
    r"\bhow (?:many|old|tall|high|far|wide|deep|heavy)\b|\bpopulation\b": _NUMBER,
    r"\bhow far\b": r"(?i)\b(?:k?m|miles?|\w*met(?:er|re)s?|feet|yards?|light.years?|AU)\b",
    r"\bhow many\b": r"^(?![^%]{0,12}(?:%|percent))",
    r"\bhow (?:fast|quickly)\b": r"\b(?:per|an hour|a second|mph|kph|knots|speed|fast\w*)\b|/[hs]",
    r"\b(?:tomorrow|tonight|yesterday|right now|like today)\b": r"\bto(?:day|night|morrow)\b",
    r"\b(?:what|which) year\b": r"\d",
    r"^(?:how (?:did|does|do|was|is)|why|who|where)\b": r"^(?!(?:\w+ )?\d*,? ?\w*,? ?\d{4}\W*$)",
}


def _states(sentence: str) -> bool:
    return not sentence.endswith(("?", ":"))


def _may_answer(question: Question, text: str) -> bool:
    asked = question.text.lower()
    return all(re.search(has, text) for asks, has in _EXPECTED.items() if re.search(asks, asked))


def _named_row(wanted: set[str], passages: Sequence[Source]) -> Quote | None:
    """The row of a table whose first cell the question has. An extractor reads only prose."""
    for passage in passages:
        for row in (each for each in statements(passage.text) if "\t" in each):
            if (own := set(terms(row.partition("\t")[0]))) and own <= wanted:
                return Quote(row, passage, is_a_guess=True)
    return None


class Answerer:
    """With no extractor it goes by shared words alone, and answers fewer questions."""

    def __init__(self, search: Search, extractor: Extractor | None) -> None:
        self.search, self.extractor = search, extractor

    def candidates(self, question: Question) -> list[Source]:
        return self.search.ranked(question.subject or question.text, _CANDIDATES)

    def answer(
        self, question: Question, passages: Sequence[Source], said: Collection[str] = ()
    ) -> Quote | None:
        """Whoever asks about a subject again is told what has not been `said`."""
        asks_who = question.text.lower().startswith("who")
        is_a_name = (asks_who or question.kind == "about") and question.subject in question.names
        # "Who is the mayor of Velm" does not ask what that office is.
        is_an_office = asks_who and re.match(r"(?i)the .* of ", question.subject)
        subject = "" if is_an_office else question.subject
        if opening := self.introduction(subject, passages, said, is_a_name):
            return opening
        quote = self._answer(question, passages, said)
        return quote and finished(quote, self.search.document(quote.source))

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
        if question.kind == "yes_no" or not self.extractor:
            return self._by_words(question, wanted, fitting, said)
        quote = self._extracted(self.extractor, question, wanted, fitting[:_READ])
        if not quote and question.kind == "about":
            return self._by_words(question, wanted, fitting, said)
        return quote or _named_row(wanted, fitting)

    def introduction(
        self,
        subject: str,
        passages: Sequence[Source],
        said: Collection[str] = (),
        is_a_name: bool = False,
    ) -> Quote | None:
        """The opening of the document whose title is the subject."""
        wanted = set(terms(subject))
        counts = Counter(each.title for each in passages)
        likeliest = sorted(passages, key=lambda each: -counts[each.title])
        forms = (str, subject_of, surname_of) if is_a_name else (str, subject_of)
        for title in forms if wanted else ():
            for found in (each for each in likeliest if set(terms(title(each.title))) == wanted):
                for passage in (document := self.search.document(found)):
                    for sentence in filter(_states, statements(passage.text)):
                        if is_new(sentence, said):
                            return finished(Quote(sentence, passage), document)
        return None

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
        place = document.index(passage) if passage in document else 0
        around = document[max(place - _NEARBY, 0) : place + _NEARBY]
        # "US" may stand there as "United States".
        wanted = [set(terms(re.sub(r"\b[A-Z.]{1,4}(?!\w)", "", name))) for name in names]
        for name in (each for each in wanted if not each <= near):
            if name & near or any(term[0].isdigit() for term in name):
                return False
            if not any(name <= set(terms(each.text)) for each in around):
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
        is_a_guess = question.kind != "about"
        scored = [
            (
                min(self._share(each, passage.title, sentence) for each in (asked, wanted)),
                Quote(sentence, passage, is_a_guess=is_a_guess),
            )
            for passage in passages
            for sentence in statements(passage.text)
            if _states(sentence) and _may_answer(question, sentence)
            if question.kind != "about" or is_new(sentence, said)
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
