"""One conversation's replies: the model's sentences, made true."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from jtod.dialogue.database import Row
from jtod.dialogue.grammar import slot_of
from jtod.dialogue.listing import Listing
from jtod.dialogue.phrasebook import Phrasebook
from jtod.dialogue.schema import Domain
from jtod.dialogue.types import REFERENCE, Act, Prediction, State, changes
from jtod.dialogue.values import canonical
from jtod.replies import claims
from jtod.replies.booking import BookingFunction
from jtod.replies.desk import Desk, Ruling
from jtod.replies.filling import Filler
from jtod.replies.focus import Focus
from jtod.replies.grounding import Grounding
from jtod.replies.prose import Prose, Sentence, delexicalized, sentence, split_sentences
from jtod.replies.subject import Subject
from jtod.replies.utterance import Utterance

REPHRASE = [sentence("sorry , i did not understand that ."), sentence("could you rephrase it ?")]


@dataclass(frozen=True)
class Knowledge:
    """What all conversations share."""

    domains: Mapping[str, Domain]
    listings: Mapping[str, Listing]
    phrasebook: Phrasebook


class Response(NamedTuple):
    text: str
    delexicalized: str  # what the model is to remember
    acts: tuple[Act, ...]
    domain: str
    matches: list[Row]


class Responder:
    """Each turn is `hear`, whose result grounds the model's state, and then `respond`."""

    def __init__(self, knowledge: Knowledge, book: BookingFunction) -> None:
        self._known = knowledge
        self._prose = Prose(knowledge.phrasebook)
        self._focus = Focus(knowledge.listings)
        self.desk = Desk(book)
        self._heard = Utterance("")
        self._state: State = {}
        self._topic = next(iter(knowledge.domains))  # the last domain that was spoken of
        self._said: set[str] = set()  # the state's values that the user has said

    def hear(self, text: str) -> Grounding:
        self._heard, known = Utterance(text), self._known
        return Grounding(known.domains, known.listings, known.phrasebook, self._focus, self._heard)

    def respond(self, prediction: Prediction) -> Response:
        before, acts = self._state, prediction.acts
        reply = prediction.response
        for pattern, new in self._known.phrasebook.rewrites.items():
            reply = re.sub(pattern, new, reply)
        sentences = [words for words in split_sentences(reply) if not claims.is_garbled(words)]
        self._topic = self._choose_topic(prediction)
        named = self._focus.named(self._topic)
        self._follow(prediction.state or {})
        subject, changed = self._subject(self._topic), changes(before, self._state)
        is_picked = len(named) > 1 and len(subject.in_focus) == 1

        ruling = self._rule(subject, sentences, acts, changed.get(subject.name, {}), is_picked)
        if ruling:
            said, acts = self._with_ruling(subject, sentences, acts, ruling)
        elif self._denies_matches(subject, sentences, acts) and subject.name in changed:
            offer = split_sentences(f"how about [value_{subject.domain.key}] ?")
            said, acts = (
                self._filled(offer, ()),
                (Act(subject.name, "recommend", subject.domain.key),),
            )
        else:
            said = self._filled(sentences, acts)
        if not said:
            said, acts = REPHRASE, ()
        words = split_sentences(delexicalized(said))
        requested = {act.slot for act in acts if act.intent == "request"}
        self.desk.replied(
            offers=any(map(claims.offers_a_booking, words))
            or bool(requested & {*subject.domain.book}),
            asks_for_details=any(map(claims.is_question, words))
            and (bool(requested) or not acts)
            and self._focus.named(subject.name) == list(subject.in_focus),
        )
        return Response(
            self._prose.write(said), delexicalized(said), acts, subject.name, self.matches()
        )

    def matches(self) -> list[Row]:
        """For the domain that was spoken of last."""
        listing, slots = self._known.listings.get(self._topic), self._state.get(self._topic)
        if not listing or not (slots or self._focus.named(self._topic)):
            return []
        rows = self._focus.candidates(self._topic, slots or {})
        return list(map(listing.rows.__getitem__, rows.tolist()))

    def _choose_topic(self, prediction: Prediction) -> str:
        booked = (*claims.BOOKED_INTENTS, claims.FAILED_INTENT)
        answers_the_desk = self._heard.says_yes or (prediction.state or {}) == self._state
        choices = [
            self.desk.awaited if answers_the_desk else None,
            *(act.domain for act in prediction.acts if act.intent in booked),
            prediction.domain,
        ]
        return next((name for name in choices if name in self._known.domains), None) or self._topic

    def _follow(self, state: State) -> None:
        self._state = state
        for name in self._known.listings:
            self._focus.follow_search(name, state.get(name, {}))
        if self._topic in self._known.listings:
            self._focus.follow_choice(self._topic, self._heard)
        values = {value for slots in state.values() for value in slots.values()}
        self._said = {value for value in values if value in self._said or self._heard.says(value)}

    def _subject(self, name: str) -> Subject:
        known, slots = self._known, self._state.get(name, {})
        listing = known.listings.get(name)
        rows = self._focus.candidates(name, slots) if listing else np.empty(0, int)
        in_focus = self._focus.named(name)
        return Subject(
            name, known.domains[name], listing, slots, rows, in_focus, known.phrasebook, self._spell
        )

    def _spell(self, slot: str, value: str) -> str | None:
        """As a table has it, if one does. A value that mimics a placeholder is never written."""
        for listing in self._known.listings.values():
            for column in (slot, listing.domain.key) if not value.isdigit() else ():
                if (row := listing.find(column, value)) is not None:
                    return listing.shown(row, column)
        return None if claims.is_garbled(["a", value]) else self._prose.phrase(value.split())

    def _rule(
        self,
        subject: Subject,
        sentences: Sequence[list[str]],
        acts: Sequence[Act],
        changed: Mapping[str, str],
        is_picked: bool,
    ) -> Ruling | None:
        domain = subject.domain
        is_moved = any(self._tells_of_booking(subject, words) for words in sentences) or any(
            act.intent in (*claims.BOOKED_INTENTS, claims.FAILED_INTENT) for act in acts
        )
        details = set(domain.book if subject.listing else domain.slots)
        has_news = bool(details & changed.keys()) or (is_picked and self.desk.awaited is not None)
        unsaid = {
            subject.slots.get(slot, "") for slot in details - domain.refers.keys()
        } - self._said
        return self.desk.rule(subject, self._heard, is_moved, has_news, unsaid <= {""})

    @staticmethod
    def _tells_of_booking(subject: Subject, words: Sequence[str]) -> bool:
        """Without a table, a detail such as a taxi's car can only come from a booking."""
        gives_detail = not subject.listing and set(map(slot_of, words)) & {*subject.domain.answer}
        return claims.tells_of_a_booking(words) or bool(gives_detail)

    def _with_ruling(
        self,
        subject: Subject,
        sentences: Sequence[list[str]],
        acts: tuple[Act, ...],
        ruling: Ruling,
    ) -> tuple[list[Sentence], tuple[Act, ...]]:
        if ruling.row is not None:
            self._focus.remember(subject.name, [ruling.row])
            subject = self._subject(subject.name)
        only_it = dataclasses.replace(subject, candidates=subject.candidates[:1])
        booked = [words for words in sentences if self._tells_of_booking(subject, words)]
        if ruling.receipt and not any(map(claims.tells_of_a_failure, booked)):
            said = self._filled(sentences, acts, only_it, ruling.receipt)
            if ruling.receipt[REFERENCE] in self._prose.write(said):
                return said + self.desk.disclaimers, acts
        answers = set(subject.domain.answer) - set(subject.domain.slots)
        facts = [w for w in sentences if w not in booked and answers & set(map(slot_of, w))]
        told = self._filled(facts, acts, only_it)
        return ruling.sentences + told if ruling.receipt else told + ruling.sentences, ruling.acts

    @staticmethod
    def _denies_matches(
        subject: Subject, sentences: Sequence[list[str]], acts: Sequence[Act]
    ) -> bool:
        names = any(subject.domain.key in map(slot_of, words) for words in sentences)
        denies = any(act.intent == "nooffer" and act.domain == subject.name for act in acts)
        return denies and not names and bool(len(subject.candidates))

    def _filled(
        self,
        sentences: Sequence[list[str]],
        acts: Sequence[Act],
        subject: Subject | None = None,
        given: Mapping[str, str] | None = None,
    ) -> list[Sentence]:
        others = [act.domain for act in acts if act.domain in self._known.domains]
        fillers = {name: Filler(self._subject(name), {}) for name in dict.fromkeys(others)}
        fillers.pop(self._topic, None)
        fillers = {
            self._topic: Filler(subject or self._subject(self._topic), given or {}),
            **fillers,
        }
        said: list[Sentence] = []
        for words in sentences:
            filler = max(fillers.values(), key=lambda each: _fit(each.subject, words, acts))
            if listing := filler.subject.listing:
                informed = {a.slot for a in acts if a.intent == "inform"} & listing.columns
                informed = set() if claims.is_question(words) else informed
                words = claims.with_placeholders(words, listing, informed, self._is_known)
            filled = filler.fill(words, not claims.has_made_up_numbers(words, self._is_known))
            if filled == [filler.subject.no_match()]:
                return filled  # the other sentences spoke of what is not there
            said += filled
        for name, filler in fillers.items():
            rows, own = filler.named, filler.subject
            if not rows and filler.has_described:
                rows = [int(own.candidates[0])]
                if len(own.candidates) > 1 and len(own.in_focus) != 1 and own.domain.key == "name":
                    said.insert(0, sentence("i suggest", own.called(rows[0]), "."))
            if rows:
                self._focus.remember(name, rows)
        return said

    def _is_known(self, phrase: str) -> bool:
        values = (canonical(value) for slots in self._state.values() for value in slots.values())
        return canonical(phrase) in (*self._heard.phrases, *values)


def _fit(subject: Subject, words: Sequence[str], acts: Sequence[Act]) -> tuple[int, int]:
    """How well a sentence's placeholders suit a domain: by its slots, and then by its acts."""
    slots = set(filter(None, map(slot_of, words)))
    acted = {act.slot for act in acts if act.domain == subject.name}
    return sum(map(subject.knows, slots)), len(slots & acted)
