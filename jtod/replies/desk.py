"""Deciding whether to book, booking once, and saying how it went.

A booking takes two yeses: the user's own words ask for it, and the model moves to confirm it or
the user answers the desk's question.
"""

import logging
from typing import NamedTuple

from jtod.dialogue.types import REFERENCE, Act
from jtod.replies.booking import (
    BookingFunction,
    BookingRefused,
    BookingRequest,
    demonstration,
    receipt_of,
)
from jtod.replies.prose import Sentence, Value, listed, sentence
from jtod.replies.subject import Subject
from jtod.replies.utterance import Utterance

logger = logging.getLogger(__name__)


class Order(NamedTuple):
    """Two equal ones are one booking."""

    domain: str
    row: int | None
    details: tuple[tuple[str, str], ...]


class Ruling(NamedTuple):
    """What the desk has to say. With a receipt, the model's own confirmation may stand instead."""

    sentences: list[Sentence]
    acts: tuple[Act, ...] = ()
    row: int | None = None  # the entity that it names
    receipt: dict[str, str] | None = None


def _order(subject: Subject) -> Order:
    slots = subject.domain.book if subject.listing else subject.domain.slots
    details = ((slot, text) for slot, text, _ in map(subject.wanted, slots) if text)
    row = int(subject.candidates[0]) if len(subject.candidates) else None
    return Order(subject.name, row, tuple(details))


def _described(subject: Subject, order: Order) -> Sentence:
    details = [sentence(subject.phrasebook.label(s), ":", Value(s, v)) for s, v in order.details]
    return subject.called(order.row) + (sentence("(", listed(details, ","), ")") if details else [])


class Desk:
    def __init__(self, book: BookingFunction) -> None:
        self._book = book
        self.is_replaying = False  # the messages were answered before, so nothing is booked
        self.awaited: str | None = None  # the domain of the question that the desk just asked
        self._proposed: Order | None = None  # what that question would book
        self._wanted: str | None = None  # the domain in which the user has asked for a booking
        self._was_offered = False
        self._made: dict[Order, tuple[Sentence, dict[str, str]]] = {}

    @property
    def disclaimers(self) -> list[Sentence]:
        said = sentence("this is a demonstration , so nothing was really booked .")
        return [said] if self._book is demonstration else []

    def rule(
        self, subject: Subject, heard: Utterance, is_moved: bool, has_news: bool, is_vouched: bool
    ) -> Ruling | None:
        """None if this turn is not about booking.

        `is_moved`: the model tells of a booking. `has_news`: the turn changed what would be booked.
        `is_vouched`: the user said each of its details.
        """
        order, proposed, awaited = _order(subject), self._proposed, self.awaited == subject.name
        self.awaited = self._proposed = None
        wish = self._wish(subject, heard, has_news)
        if wish is not None or self._wanted != subject.name:
            self._wanted = subject.name if wish else None

        if self._made and heard.has("cancel") and not awaited:
            return Ruling([sentence("sorry , i can not cancel a booking .")])
        if wish is False:
            declined = Ruling([sentence("all right , i will not book it .")])
            return declined if is_moved or awaited else None
        if self._made and not (wish or has_news) and heard.has("reference|confirmation"):
            own = [made for made in self._made if made.domain == subject.name]
            return self._confirmation([*self._made, *own][-1], subject)._replace(receipt=None)
        if not is_moved and not (awaited and wish):
            return None
        if order in self._made:
            return self._confirmation(order, subject)
        is_seen = len(subject.in_focus) == 1 or len(subject.candidates) <= 1
        is_agreed = self._wanted and (order == proposed or (is_vouched and is_seen))
        return self._obstacle(subject, order) or (
            self._make(subject, order) if is_agreed else self._propose(subject, order)
        )

    def replied(self, offers: bool, asks_for_details: bool) -> None:
        """A wish to book lasts only while the bot is asking what to book."""
        self._was_offered = offers or self.awaited is not None
        if not asks_for_details and self.awaited is None:
            self._wanted = None

    def _wish(self, subject: Subject, heard: Utterance, has_news: bool) -> bool | None:
        if heard.wants_booking is not None:
            return heard.wants_booking
        if heard.says_no:
            return False if self._was_offered and not has_news else None
        if has_news and not subject.listing:  # without a table, there is nothing else to ask for
            return True
        answers_the_offer = heard.says_yes or (has_news and not heard.is_question)
        return True if self._was_offered and answers_the_offer else None

    def _obstacle(self, subject: Subject, order: Order) -> Ruling | None:
        if subject.has_no_match:
            self._wanted = None
            return Ruling([subject.no_match()], (Act(subject.name, "nooffer"),))
        needed = (*subject.domain.book, *subject.domain.refers)
        if len(subject.in_focus) > 1:
            names = listed([*map(subject.called, subject.in_focus)], "or")
            asked, acts = (
                sentence("which shall i book :", names, "?"),
                [Act(subject.name, "select")],
            )
        elif missing := [slot for slot in needed if slot not in dict(order.details)]:
            labels = listed([f"the {subject.phrasebook.label(slot)}" for slot in missing])
            asked = sentence("to book it , please tell me", labels, ".")
            acts = [Act(subject.name, "request", slot) for slot in missing]
        else:
            return None
        self.awaited = subject.name
        return Ruling([asked], tuple(acts))

    def _propose(self, subject: Subject, order: Order) -> Ruling:
        self.awaited, self._proposed, self._wanted = subject.name, order, None
        asked = sentence("shall i book", _described(subject, order), "?")
        return Ruling([asked], (Act(subject.name, "offerbook"),), order.row)

    def _make(self, subject: Subject, order: Order) -> Ruling:
        self._wanted, receipt = None, {}
        reason: list[Sentence] = []
        row = None if order.row is None or not subject.listing else subject.listing.rows[order.row]
        request = BookingRequest(order.domain, row and dict(row), dict(order.details))
        try:
            receipt = {} if self.is_replaying else receipt_of(self._book(request))
        except BookingRefused as refusal:
            reason = [[Value("reason", str(refusal).rstrip(". "))]] * bool(str(refusal).strip(". "))
        except Exception:  # the operator's code. Its message is not for the user
            logger.exception("The booking function failed")
        if REFERENCE in receipt or self.is_replaying:
            self._made[order] = _described(subject, order), receipt
            return self._confirmation(order, subject)
        sorry = sentence("sorry , i could not book", _described(subject, order), ".")
        again = sentence("would you like to book something else ?")
        return Ruling([sorry, *reason, again], (Act(subject.name, "nobook"),), order.row)

    def _confirmation(self, order: Order, subject: Subject) -> Ruling:
        described, receipt = self._made[order]
        self._wanted = None
        if not receipt:
            lost = sentence("i no longer have its record , and will not book it again .")
            return Ruling([sentence("you asked to book", described, "before ."), lost])
        said = [
            sentence("i have booked", described, "."),
            *(
                sentence("the", subject.phrasebook.label(slot), "is", Value(slot, text), ".")
                for slot, text in receipt.items()
                if slot == REFERENCE or slot in subject.domain.answer
            ),
        ]
        row = order.row if order.domain == subject.name else None
        acts = (Act(order.domain, "offerbooked", REFERENCE),)
        return Ruling([*said, *self.disclaimers], acts, row, receipt)
