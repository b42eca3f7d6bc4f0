"""One conversation's questions about the world, and the quotations that answer them."""

import re
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from jtod.dialogue.types import Source
from jtod.search.answers import Answerer
from jtod.search.base import SearchFailed
from jtod.search.english import subject_of, terms
from jtod.search.questions import Question, Topic, asked, names_in, read_question
from jtod.search.quotes import Quote
from jtod.search.vocabulary import Vocabulary

_REMEMBERED = 50  # quotations
_A_NAME = re.compile(r"[A-Z]\S*(?:(?: \S+){0,3} [A-Z]\S*)?")
_OF_THE_TOPIC = re.compile(r"(?i)\b(?:the|ones?)\b(?!.* (?:of|in|for) )")  # "how old is the town"


class Finding(NamedTuple):
    query: str
    quote: Quote | None = None
    has_failed: bool = False


class Inquiry:
    def __init__(self, answerer: Answerer, vocabulary: Vocabulary) -> None:
        self._answerer, self._is_name = answerer, vocabulary.is_name
        self.is_remote = answerer.search.is_remote
        self._said: deque[str] = deque(maxlen=_REMEMBERED)
        self._source: Source | None = None  # of the last quotation
        self._topic = Topic()

    @property
    def is_about_a_person(self) -> bool:
        """Whether the last question asked who somebody is."""
        return bool(re.match(r"(?i)who(?: is| was|'s) (?!the )", self._topic.question))

    def read(self, message: str) -> Question | None:
        return read_question(message, self._topic, self._is_name)

    def find(self, question: Question, found: Sequence[Source] = ()) -> Finding:
        """`found` is what the model's own query gave. A remote engine is then not asked again."""
        if question.is_unclear:
            return Finding("")
        if finding := self._of_the_topic(question):
            return finding
        try:
            passages = [] if found and self.is_remote else self._answerer.candidates(question)
        except SearchFailed:
            return Finding(question.text, has_failed=True)
        said = self._said if question.follows_up else ()
        passages = list(dict.fromkeys([*passages, *found]))
        return Finding(question.text, self._answerer.answer(question, passages, said))

    def note(self, question: Question, quote: Quote | None) -> None:
        """Settles what the next question's pronouns stand for."""
        before = self._topic
        answer, title = (quote.answer, subject_of(quote.source.title)) if quote else ("", "")
        is_a_person = question.text.lower().startswith("who") and _A_NAME.fullmatch(answer)
        noun = re.search(r"\bthe \w+", question.text)
        thing = max(question.names, key=len, default=question.subject or (noun[0] if noun else ""))
        # A file's name, such as "handbook", is no topic, and the "it" of a book is not its author.
        if set(terms(title)) & set(terms(f"{question.text} {'' if is_a_person else answer}")):
            thing = title
        person, source = thing, None
        stays = quote and not question.names and self._is_of_last_document(quote.source)
        if question.follows_up or (stays and set(terms(before.thing)) == set(terms(title))):
            thing, person, source = before.thing, before.person, self._source
        self._topic = Topic(question.text, thing, answer if is_a_person else person)
        self._remember(quote, source)

    def note_remark(self, message: str, query: str, found: Sequence[Source]) -> Quote | None:
        """Of a message that asks nothing. Gives something to say of its subject, if it has one."""
        is_said = set(terms(query)) <= set(terms(message))
        subject = max(names_in(message, self._is_name), key=len, default=query * is_said)
        if not subject:
            return None
        self._topic, self._source = Topic("", subject, subject), None
        return self._answerer.introduction(query * is_said or subject, found, self._said)

    def note_said(self, quote: Quote) -> None:
        self._remember(quote, None)

    def note_task(self) -> None:
        """From now on, "it" is what the task is about."""
        self._topic, self._source = Topic(person=self._topic.person), None

    def _remember(self, quote: Quote | None, otherwise: Source | None) -> None:
        self._said.extend([quote.text] if quote else [])
        self._source = quote.source if quote else otherwise

    def _is_of_last_document(self, passage: Source) -> bool:
        last = self._source
        return last is not None and (passage.title, passage.url) == (last.title, last.url)

    def _of_the_topic(self, question: Question) -> Finding | None:
        """A question that names nothing may go on about the last document."""
        is_open = not (question.names or question.follows_up) and question.kind != "about"
        if not (is_open and self._source and _OF_THE_TOPIC.search(question.text)):
            return None
        own = asked(f"{question.text} of {self._topic.thing}".removesuffix(" of "), self._is_name)
        passages = [self._source] if self.is_remote else self._answerer.candidates(own)
        quote = self._answerer.answer(own, list(filter(self._is_of_last_document, passages)))
        return Finding(own.text, quote) if quote else None
