"""The course of one chat, from its opening to the transition that leads back to the task."""

import re
from collections.abc import Sequence

from jtod.corpora.chat_sets.formats import Exchange
from jtod.dialogue.prose import article
from jtod.dialogue.targets import named_values
from jtod.search.base import NO_SEARCH, Search
from jtod.search.english import sentences
from jtod.synthesis.batching import Asking
from jtod.synthesis.faults import Fault
from jtod.synthesis.grounding import Fact, find_fact
from jtod.synthesis.insertion import InsertionPoint
from jtod.synthesis.topics import Topic
from jtod.synthesis.words import content, speaks_of
from jtod.synthesis.writer import Check, Writer

_FEW_WORDS = 3
_TO_A_FACT = ("Interesting!", "That makes sense.", "That is good to know.", "I see.")
_TO_A_REMARK = ("Yes, indeed.", "Absolutely.", "Definitely!", "That is true.")
_RETURNS = ("Anyway,", "Now,", "So,", "Back to your plans,")
_YES_OR_NO = re.compile(r"(?i)(yes|yeah|yep|sure|no|nope|not|ok|okay|sounds|that)\b")
_NEGATION = re.compile(r"(?i)\b(no|not|never|cannot|none)\b|n't\b")
_BOOKING = re.compile(r"(?i)\b(book|reserve|reservation|booking)\b")
_AROUND_A_PLAN = re.compile(r"(?i)^I plan to | \(.*|[.!]$")
_LAST_QUESTION = re.compile(
    r"(?i)(?:^|[.,!?] )((?:what|which|where|when|how|is|are|do|does|did|can|could|would|will|shall"
    r"|should|may|anything)\b[^.!?]*\?)$"
)


class Chat:
    def __init__(
        self, point: InsertionPoint, target: Topic, writer: Writer, search: Search
    ) -> None:
        self._point, self._target, self._writer, self._search = point, target, writer, search

    def turns(self, length: int, personas: Sequence[str]) -> Asking[list[Exchange]]:
        writer, subject, turns = self._writer, self._point.subject, list[Exchange]()
        opening = user = yield from self._opening(personas)
        for number in range(length - 1):
            if number:
                job = "continue/name" if subject and subject.is_name else "continue"
                given, answer = {"User": opening}, self._answer(turns)
                more, _ = yield from writer.attempt(job, given, self._adds_to_it, answer=answer)
                if not more:  # a shorter chat is better than none
                    break
                user = more[0]
            turns.append((yield from self._reply(writer.add(user))))
        plan = yield from self._plan()
        steering = yield from self._steering(opening, self._answer(turns), plan)
        user = writer.add(steering) if turns else writer.add(opening, steering)
        return [*turns, Exchange(user, (yield from self._transition(user, plan)))]

    def _opening(self, personas: Sequence[str]) -> Asking[str]:
        writer = self._writer
        if not (subject := self._point.subject):
            line = writer.chance.choice(personas)
            return (yield from writer.write("introduce", {"Line": line}, line=line))
        kind = f", {article(subject.kind)} {subject.kind}" if subject.kind else ""
        job, given = "open/name" if subject.is_name else "open", {"Subject": subject.phrase + kind}
        return (yield from writer.write(job, given, _about(subject), subject=subject.phrase))

    def _adds_to_it(self, text: str) -> Fault | None:
        new = content(sentences(text)[-1]) - content(" ".join(self._writer.said))
        return None if len(new) >= _FEW_WORDS else "repeated"

    def _answer(self, turns: Sequence[Exchange]) -> str:
        """The user's first words after those turns."""
        if not turns:
            return ""
        usual = _TO_A_FACT if turns[-1].knowledge else _TO_A_REMARK
        return self._writer.chance.choice([a for a in usual if not turns[-1].user.startswith(a)])

    def _reply(self, user: str) -> Asking[Exchange]:
        writer = self._writer
        fact = yield from self._fact(user)
        reaction = yield from writer.write("reply", {"User": user}, _is_a_statement)
        if fact:
            told, _ = yield from writer.attempt("inform", {"Fact": fact.sentence}, _true_to(fact))
            if told:
                return Exchange(user, writer.add(reaction, told[0]), fact.query, fact.passage)
        return Exchange(user, writer.add(reaction))

    def _fact(self, user: str) -> Asking[Fact | None]:
        """About something that the user has just named, or about the kind of an entity."""
        if self._search is NO_SEARCH:
            return None
        written, _ = yield from self._writer.attempt("query", {"User": user})
        queries, subject = [query.lower().rstrip(".") for query in written], self._point.subject
        if not subject:
            queries += [word for query in queries for word in query.split()[-1:]]
        # "Finches Bed and Breakfast" is no reason to speak of beds.
        rest = user.replace(subject.phrase, "") if subject and subject.kind else user
        queries = [query for query in queries if speaks_of(rest, query)]
        if subject and speaks_of(user, subject.word):
            queries = [subject.phrase, *queries, *map(str.lower, subject.broader)]
        return find_fact(self._search, queries, self._writer.said, self._writer.chance)

    def _plan(self) -> Asking[str]:
        """Such as "take a train to Ely"."""
        target = self._target
        kind = f" ({article(target.kind)} {target.kind})" if target.kind else ""

        def check(text: str) -> Fault | None:
            added = content(_AROUND_A_PLAN.sub("", text)) - content(target.phrase + kind)
            return "invented" if len(added) > 1 else _about(target)(text)  # the verb is one

        said = yield from self._writer.write("plan", {"Thing": target.phrase + kind}, check)
        return _AROUND_A_PLAN.sub("", said)

    def _steering(self, opening: str, answer: str, plan: str) -> Asking[str]:
        subject, target = self._point.subject, self._target
        job, given = "narrow" if subject else "steer", {"User": opening, "Plan": plan}
        if subject and subject.domain != target.domain:
            # Shown both, a small model makes one the reason for the other.
            job, given = "widen", {"Plan": plan}
        elif subject and not subject.is_name:
            job, given = "widen/this_time", {"Plan": plan}
        blanks = {"answer": answer, "plan": plan, "subject": subject.phrase if subject else ""}
        return (yield from self._writer.write(job, given, _about(target), **blanks))

    def _transition(self, user: str, plan: str) -> Asking[str]:
        writer, following = self._writer, self._point.next_turn
        last, said = self._point.last_turn, " ".join(writer.said)
        new = {*named_values(following.state)} - {*named_values(last.state if last else {})}
        unsaid = [value for *_, value in new if not speaks_of(said, value)]

        def foresees(text: str) -> Fault | None:
            return "invented" if any(speaks_of(text, value) for value in unsaid) else None

        reaction = yield from writer.write(
            "react", {"User": sentences(user)[-1]}, lambda t: foresees(t) or _is_a_statement(t)
        )
        if question := self._open_question():
            return writer.add(reaction, writer.chance.choice(_RETURNS), question)
        job = "offer/name" if self._target.is_name else "offer"
        job = "offer/booking" if _BOOKING.search(following.user) else job
        offer = yield from writer.write(
            job, {"Plan": plan}, lambda t: foresees(t) or (None if "?" in t else "unfinished")
        )
        return writer.add(reaction, offer)

    def _open_question(self) -> str:
        """What the system asked before the chat, if the next task turn still answers that."""
        last, following = self._point.last_turn, self._point.next_turn
        if not last or not (found := _LAST_QUESTION.search(last.system)):
            return ""
        is_settled = any(act.slot == self._target.slot != "" for act in last.acts)
        goes_on = last.domain == following.domain and not is_settled
        return found[1] if goes_on or _YES_OR_NO.match(following.user) else ""


def _about(topic: Topic) -> Check:
    return lambda text: None if speaks_of(text, topic.word) else "missed_target"


def _is_a_statement(text: str) -> Fault | None:
    """Nobody would answer a question."""
    return "unfinished" if "?" in text else None


def _true_to(fact: Fact) -> Check:
    def check(text: str) -> Fault | None:
        own, source = content(text), content(fact.sentence)
        is_true = len(own & source) >= _FEW_WORDS > len(own - source)
        is_true &= bool(_NEGATION.search(text)) == bool(_NEGATION.search(fact.sentence))
        return None if is_true and speaks_of(text, fact.query) else "invented"

    return check
