"""One conversation's replies: the model's sentences made true, or else the booking desk's."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from jtod.dialogue.grammar import placeholder, slot_of
from jtod.dialogue.types import REFERENCE, Act, Prediction, changes
from jtod.replies import claims
from jtod.replies.booking import BookingFunction
from jtod.replies.composing import compose
from jtod.replies.desk import Desk, Ruling
from jtod.replies.grounding import Grounding
from jtod.replies.prose import Sentence, delexicalized, sentence, split_sentences
from jtod.replies.scene import Knowledge, Scene
from jtod.replies.subject import Subject
from jtod.replies.utterance import Utterance

REPHRASE = [sentence("sorry , i did not understand that ."), sentence("could you rephrase it ?")]


class Draft(NamedTuple):
    """The model's reply."""

    sentences: list[list[str]]
    acts: tuple[Act, ...]


class Response(NamedTuple):
    text: str
    delexicalized: str  # what the model is to remember
    acts: tuple[Act, ...]


def _tells_of_booking(subject: Subject, words: Sequence[str]) -> bool:
    """Without a table, a detail such as a taxi's car can only come from a booking."""
    gives_detail = not subject.listing and set(map(slot_of, words)) & {*subject.domain.answer}
    return claims.tells_of_a_booking(words) or bool(gives_detail)


def _denies_matches(subject: Subject, draft: Draft) -> bool:
    names = any(subject.domain.key in map(slot_of, words) for words in draft.sentences)
    denies = any(act.intent == "nooffer" and act.domain == subject.name for act in draft.acts)
    return denies and not names and bool(len(subject.candidates))


class Responder:
    """Each turn is `hear`, whose result grounds the model's state, and then `respond`."""

    def __init__(self, known: Knowledge, book: BookingFunction) -> None:
        self.scene = Scene(known)
        self.desk = Desk(book)

    def hear(self, heard: Utterance) -> Grounding:
        self.scene.heard = heard
        return Grounding(self.scene.known, self.scene.focus, heard)

    def respond(self, prediction: Prediction) -> Response:
        scene, draft, topic = self.scene, self._draft(prediction), self._topic(prediction)
        state = prediction.state or {}
        changed, named = changes(scene.state, state).get(topic, {}), scene.focus.named(topic)
        scene.advance(state, topic)
        subject = scene.subject()
        is_picked = len(named) > 1 and len(subject.in_focus) == 1

        if ruling := self._rule(subject, draft, changed, is_picked):
            said, acts = self._with_ruling(subject, draft, ruling)
        elif changed and _denies_matches(subject, draft):
            offer = ["how", "about", placeholder(subject.domain.key), "?"]
            acts = (Act(topic, "recommend", subject.domain.key),)
            said = compose(scene, subject, [offer], acts)
        else:
            said, acts = compose(scene, subject, *draft), draft.acts
        said, acts = (said, acts) if said else (REPHRASE, ())
        self._tell_desk(subject, Draft(split_sentences(delexicalized(said)), acts))
        return Response(scene.prose.write(said), delexicalized(said), acts)

    def _draft(self, prediction: Prediction) -> Draft:
        reply = prediction.response
        for pattern, new in self.scene.known.phrasebook.rewrites.items():
            reply = re.sub(pattern, new, reply)
        sentences = [words for words in split_sentences(reply) if not claims.is_garbled(words)]
        return Draft(sentences, prediction.acts)

    def _topic(self, prediction: Prediction) -> str:
        scene = self.scene
        choices = [
            self.desk.awaited if scene.heard.says_yes else None,
            *(act.domain for act in prediction.acts if act.intent in claims.BOOKING_INTENTS),
            prediction.domain,
        ]
        return next((name for name in choices if name in scene.known.domains), None) or scene.topic

    def _rule(
        self, subject: Subject, draft: Draft, changed: Mapping[str, str], is_picked: bool
    ) -> Ruling | None:
        domain = subject.domain
        is_moved = any(_tells_of_booking(subject, words) for words in draft.sentences) or any(
            act.intent in claims.BOOKING_INTENTS for act in draft.acts
        )
        details = set(domain.book if subject.listing else domain.slots)
        has_news = bool(details & changed.keys()) or (is_picked and self.desk.awaited is not None)
        is_vouched = all(
            subject.slots[s] in self.scene.said for s in details & subject.slots.keys()
        )
        return self.desk.rule(subject, self.scene.heard, is_moved, has_news, is_vouched)

    def _with_ruling(
        self, subject: Subject, draft: Draft, ruling: Ruling
    ) -> tuple[list[Sentence], tuple[Act, ...]]:
        """The model's own words if they confirm what was booked, or else the desk's."""
        scene = self.scene
        if ruling.row is not None:
            scene.focus.remember(subject.name, [ruling.row])
            subject = scene.subject()
        only_it = dataclasses.replace(subject, candidates=subject.candidates[:1])
        booked = [words for words in draft.sentences if _tells_of_booking(subject, words)]
        if ruling.receipt and not any(map(claims.tells_of_a_failure, booked)):
            said = compose(scene, only_it, *draft, ruling.receipt)
            for end, each in enumerate(said, 1):
                if (REFERENCE, ruling.receipt[REFERENCE]) in each:
                    return said[:end] + self.desk.disclaimers + said[end:], draft.acts
        answers = set(subject.domain.answer) - {*subject.domain.slots, subject.domain.key}
        facts = [w for w in draft.sentences if w not in booked and answers & set(map(slot_of, w))]
        told = compose(scene, only_it, facts, draft.acts)
        return ruling.sentences + told if ruling.receipt else told + ruling.sentences, ruling.acts

    def _tell_desk(self, subject: Subject, said: Draft) -> None:
        """`subject` is as it was before the reply."""
        requested = {act.slot for act in said.acts if act.intent == "request"}
        offers = any(map(claims.offers_a_booking, said.sentences))
        asks = any(map(claims.is_question, said.sentences)) and bool(requested or not said.acts)
        names_no_other = self.scene.focus.named(subject.name) == list(subject.in_focus)
        self.desk.replied(
            offers or bool(requested & {*subject.domain.book}), asks and names_no_other
        )
