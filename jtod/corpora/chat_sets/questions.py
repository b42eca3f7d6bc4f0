"""Which chat turns teach a search, and plain questions about the world, which the sets lack."""

import random
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from jtod.corpora.chat_sets.formats import Exchange
from jtod.dialogue.targets import content_words, is_telling, keywords
from jtod.dialogue.text import respace
from jtod.utils import files

_FORMS = files.read_yaml(Path(__file__).with_name("questions.yaml"))
_STATEMENT = re.compile(r"([A-Z][\w' -]{2,40}?)(?: \(.*?\))? (is|was|are|were) (\w[^.;]{15,200})\.")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: (?:of )?[A-Z][a-z]+){0,2}")
_QUESTION = re.compile(r"[^.!?]*\?")
_PERSONAL = re.compile(r"(?<!do )(?<!did )(?<!can )\byou\b|\byour|\byou (?!know|tell)")
_ASKING = ("define", "explain", "learn")
_BARE = 0.3  # the share of questions without their mark
_OPENED = 0.2
_FOLLOWED_UP = 0.45


class _Fact(NamedTuple):
    subject: str
    verb: str
    rest: str

    @property
    def sentence(self) -> str:
        return f"{self.subject} {self.verb} {self.rest}."


def with_queries(turns: Iterable[Exchange]) -> Iterator[Exchange]:
    """Each query has only words that the model can read, in this turn or in the one before.

    It is the topic, and what any question asks of it. A turn that had a search and is left without
    one loses its reply, which would teach the model to make facts up.
    """
    last = Exchange("", "")
    for turn in turns:
        questions = _QUESTION.findall(respace(turn.user))
        asked = [question for question in questions if not _PERSONAL.search(question)]
        if turn.query or turn.knowledge or asked:
            said = content_words(f"{turn.user} {last.query} {last.user}")
            known = content_words(turn.query or turn.knowledge)
            topic = [word for word in known if word in said][:3]
            topic = topic or (last.query.split()[:2] if asked else [])
            query = " ".join(dict.fromkeys([*topic, *content_words(" ".join(asked[-1:]))]))
            turn = turn._replace(query=query) if query else Exchange(turn.user, "")
        yield (last := turn)


class Questions:
    """Made from the sentences that the chat sets found, and from the forms in questions.yaml."""

    def __init__(
        self, knowledge: Iterable[str], domains: Collection[str], chance: random.Random
    ) -> None:
        self._chance, self._domains = chance, sorted(domains)
        sentences = list(dict.fromkeys(filter(None, knowledge)))
        statements = (_Fact(*m.groups()) for m in map(_STATEMENT.fullmatch, sentences) if m)
        self._facts = [fact for fact in statements if _is_a_subject(fact.subject)]
        names = {name for text in sentences for name in _NAME.findall(text)}
        self._names = sorted(filter(_is_a_subject, names | {f.subject for f in self._facts}))

    def __bool__(self) -> bool:
        return bool(self._facts)

    def draw(self) -> list[Exchange]:
        """A question, and at times more about the same topic."""
        chance, fact = self._chance, self._chance.choice(self._facts)
        topic, answer = chance.choice(self._names), ""
        (kind,) = chance.choices(["defining", "from_a_fact", "any", "of_a_domain"], [3, 3, 8, 1])
        if kind == "of_a_domain":
            topic = chance.choice(self._domains)
        elif kind != "any":
            topic, answer = fact.subject, fact.sentence
        form = chance.choice(_FORMS[kind])
        turns = [self._asked(form, topic, fact, answer)]
        while "{x}" in form and chance.random() < _FOLLOWED_UP:
            turns.append(self._asked(chance.choice(_FORMS["follow_up"]), topic, fact, ""))
        return turns

    def _asked(self, form: str, topic: str, fact: _Fact, answer: str) -> Exchange:
        chance, words = self._chance, fact.rest.partition(",")[0].split()
        question = form.format(
            x=topic,
            y=chance.choice(self._names),
            noun=chance.choice(keywords(fact.rest) or [fact.subject]),
            verb=fact.verb,
            few="" if words[0] in ("a", "an", "the") else words[0],
            rest=" ".join(words[:8]),
        )
        words = content_words(f"{topic} {question}" if question == form else question)
        query = " ".join(dict.fromkeys(word for word in words if word not in _ASKING))
        if chance.random() < _BARE:
            question = question.rstrip(" ?.")
        if chance.random() < _OPENED:
            question = f"{chance.choice(_FORMS['opening'])} {question}"
        return Exchange(question, answer, query, answer)


def _is_a_subject(phrase: str) -> bool:
    """So not "It", "Some of them" or "In 1990 it"."""
    words = phrase.lower().removeprefix("the ").removeprefix("a ").split()
    return 0 < len(words) <= 4 and is_telling(words[0]) and is_telling(words[-1])
