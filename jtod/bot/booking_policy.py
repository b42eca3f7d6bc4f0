"""The one way to book: a read-back of the order, a yes, and then exactly that order, once.

Whatever else a message or the model says can at most bring a read-back about.
"""

from dataclasses import replace

from jtod.bot import booking_wording as wording
from jtod.bot.account import Account
from jtod.bot.agreement import Agreement
from jtod.bot.booking_turn import BookingDecision, Question, TurnSignals
from jtod.bot.context import DialogueContext
from jtod.bot.details import Details
from jtod.bot.domain_view import DomainView
from jtod.bot.orders import Booking, Detail, Order, Proposal, identifying_cells
from jtod.bot.restating import agreement_to, bookings_meant
from jtod.dialogue.phrases import find_phrases
from jtod.dialogue.prose import Sentence, listed, sentence
from jtod.dialogue.types import REFERENCE, Act
from jtod.dialogue.values import has_digit
from jtod.policy.lexicon import patterns

_OTHERS_OFFERED = 3
_AMENDING = patterns("bookings")["amending"].pattern


class BookingPolicy:
    """Each turn is `observe`, before the model runs, and then `decide`."""

    def __init__(self, context: DialogueContext, account: Account) -> None:
        self._context, self._known, self._account = context, context.known, account
        self._details: dict[str, Details] = {}
        self._latest: dict[str, Detail] = {}
        self.question: Question | None = None
        self.agreement: Agreement | None = None  # of the message, to the question's read-back

    def observe(self, previous: str) -> None:
        """`previous` is the message before."""
        message, proposal = self._context.utterance.typed, self.question and self.question.proposal
        today = self._account.now().date()
        self.agreement = agreement_to(self._known, proposal, message, today) if proposal else None
        if self.agreement == "restated" and message.lower() == previous.lower():
            self.agreement = None  # it was sent twice, and its sender never saw the read-back

    def withdraw(self) -> None:
        """A yes to the last read-back is now to get a new one."""
        self.question = self.question and self.question._replace(proposal=None)

    def ask_again(self) -> list[Sentence]:
        """After a chat turn. Any other question is dropped, as a later yes may be to the chat."""
        if (asked := self.question) and asked.proposal:
            return [wording.read_back(self._known, asked.proposal)]
        if asked and (awaited := dict.fromkeys(self.awaited)):
            return wording.ask_for(self._known, awaited, self._details[asked.domain].doubts)
        self.question = None
        return []

    def adopt(self, proposal: Proposal) -> None:
        """Goes on from a read-back that another process or another chat gave."""
        order = proposal.order
        self._context.policy.turn_to(order.domain)
        self.question = Question(order.domain, proposal=proposal)
        if proposal.action == "book":
            details = self._details_of(self._context.view())
            details.known, details.doubts = dict(order.details), {}
        if rows := self._rows(order):
            self._context.policy.focus_on(order.domain, rows)
        self._context.policy.cue = "read_back"

    @property
    def awaited(self) -> list[str]:
        """The details that the last reply asked for."""
        asked = self.question
        details = self._details.get(asked.domain) if asked and asked.is_own else None
        return [*details.missing, *details.doubts] if details else []

    @property
    def awaits_a_choice(self) -> bool:
        """Between two meanings of a detail."""
        doubts = (
            self._details[self.question.domain].doubts if self.question and self.awaited else {}
        )
        return any(doubt.options for doubt in doubts.values())

    def decide(self, view: DomainView, signals: TurnSignals) -> BookingDecision | None:
        """None if this turn is not about booking."""
        utterance, last, self.question = self._context.utterance, self.question, None
        asked = last if last and last.domain == view.name else None
        proposal, wish = last and last.proposal, utterance.wants_booking
        is_awaited = bool(asked and asked.is_own)
        is_cancelling = bool(asked and proposal and proposal.action == "cancel")
        wants_cancelling = self._wants_cancelling(proposal, asked)
        is_inquiring = utterance.asks_what_is_booked and not (wish or self.agreement)
        is_about_old = is_inquiring and not asked and self._account.standing(view.name)
        has_no_details = wants_cancelling or utterance.puts_off or is_about_old
        has_news = not has_no_details and self._take_details(view, signals, bool(asked))
        if proposal and self._is_agreed(proposal, view, signals, has_news):
            return self._carry_out(proposal)
        if proposal and not asked and utterance.says_yes:  # or the user would take it for done
            return self._ask(proposal, [wording.read_back(self._known, proposal)])
        if wants_cancelling:
            return self._propose_cancelling(view)
        is_elsewhere = not asked and signals.changes.get(view.name, {}).get(view.domain.key)
        if proposal and is_elsewhere and utterance.has(_AMENDING) and not utterance.is_question:
            return self._read_back(view)  # "no, Pippin", of another table

        has_news = has_news or bool(asked and signals.names_another)
        is_searching = signals.is_searching
        if proposal and is_cancelling and not (wish or has_news or is_searching):
            booking = self._account.bookings.get(proposal.key)
            if booking and booking.status != "booked":  # a yes was edited into a no
                return self._outcome(booking)
            return BookingDecision(view.name, [wording.KEPT])
        wants_another = utterance.wants_another(view.name) and not (view.in_focus or is_searching)
        if asked and proposal and view.listing and wants_another:
            return self._offer_others(view, self._rows(proposal.order))
        is_corrected = is_awaited and has_news and not utterance.has("cancel|forget")
        refuses = wish is False or (asked and utterance.says_no and not (wish or has_news))
        if refuses and not is_corrected:
            is_meant = not is_searching and (
                signals.tells_of_booking or is_awaited or wish is False
            )
            if (is_meant or wish is False) and (made := self._already_made(proposal, view)):
                return BookingDecision(view.name, [wording.stands(self._known, made)])
            return BookingDecision(view.name, [wording.DECLINED]) if is_meant else None
        is_a_column = view.listing and REFERENCE in view.listing.columns
        if is_inquiring and not has_news and (self._account.bookings or not (asked or is_a_column)):
            return self._tell_of_bookings(view)
        if asked and asked.offers_others and not has_news:
            if (utterance.says_yes and not wish) or utterance.has("else|other"):
                return self._offer_others(view)
            asked = asked._replace(is_own=False)
        return self._read_back(view) if self._is_due(view, signals, asked, has_news) else None

    def caveat(self, before: Question | None) -> list[Sentence]:
        """After `decide`, for a user whose yes booked nothing, and who might not notice."""
        utterance, proposal = self._context.utterance, before and before.proposal
        if not proposal or proposal.action != "book" or proposal.key in self._account.bookings:
            return []
        now = self.question if self.question and self.question.is_own else None
        is_replaced = now and now.proposal and now.proposal.key != proposal.key
        is_unnoticed = not now or (is_replaced and utterance.has("too|also|as well"))
        is_needed = utterance.says_yes and utterance.wants_booking is not False and is_unnoticed
        return [wording.not_booked(self._known, proposal.order)] if is_needed else []

    def _wants_cancelling(self, proposal: Proposal | None, asked: Question | None) -> bool:
        wants = self._context.utterance.wants_cancelling
        if proposal and proposal.action == "cancel":
            meant = [booking.key for booking in self._meant(self._account.standing())]
            return wants or bool(meant and proposal.key not in meant)  # "no, the cabin"
        # While an order is being settled, "cancel" is a no to it.
        return wants and (not asked or bool(self._account.bookings and not asked.is_own))

    def _already_made(self, proposal: Proposal | None, view: DomainView) -> Booking | None:
        """The booking for which a no comes too late."""
        refused = (proposal.order if proposal else self._order(view)).identity
        return next((b for b in self._account.standing() if b.order.identity == refused), None)

    def _take_details(self, view: DomainView, signals: TurnSignals, is_asked: bool) -> bool:
        """Whether the message changed any."""
        utterance, changed = self._context.utterance, signals.changes.get(view.name, {})
        may_amend = self._account.standing(view.name) and utterance.has(_AMENDING)
        is_booking = bool(
            utterance.wants_booking or is_asked or signals.tells_of_booking or may_amend
        )
        details, now = self._details_of(view), self._account.now()
        return self.agreement != "whole" and details.observe(
            view, utterance, changed, is_booking, now
        )

    def _is_due(
        self, view: DomainView, signals: TurnSignals, asked: Question | None, has_news: bool
    ) -> bool:
        """Whether to read the order back, or to ask for what it lacks."""
        utterance, is_searching = self._context.utterance, signals.is_searching
        is_held = bool(view.in_focus) or not view.listing  # "it" means something
        points_nowhere = view.is_open and (self._context.is_lost or utterance.has("it|that|this"))
        answers = utterance.says_yes or (has_news and not utterance.is_question)
        return bool(
            signals.tells_of_booking
            or (utterance.wants_booking and (view.in_focus or asked or points_nowhere))
            or (asked and answers and is_held)
            or (asked and asked.is_own and (is_held or (has_news and not is_searching)))
            or (self._account.standing(view.name) and has_news and is_held and not is_searching)
        )

    def _details_of(self, view: DomainView) -> Details:
        if view.name not in self._details:
            self._details[view.name] = Details(view, self._latest)
        return self._details[view.name]

    def _order(self, view: DomainView) -> Order:
        details = self._details_of(view)
        known = {slot: details.known[slot] for slot in details.kinds if slot in details.known}
        if not view.listing or not view.search or view.has_no_match:
            return Order(view.name, None, known)
        row = int(view.search.candidates[0])
        return Order(view.name, identifying_cells(view.listing, row), known, row)

    def _rows(self, order: Order) -> tuple[int, ...]:
        listing = self._known.listings.get(order.domain)
        row = order.find_row(listing) if listing else None
        return () if row is None else (row,)

    def _is_agreed(
        self, proposal: Proposal, view: DomainView, signals: TurnSignals, has_news: bool
    ) -> bool:
        """A yes that says more than yes counts only if that leaves the order as it was."""
        order, message = proposal.order, self._context.utterance.typed
        if self.agreement in (None, "whole") or proposal.action == "cancel":
            return self.agreement in ("whole", "restated")
        if view.name != order.domain:  # "yes, and I also need a taxi"
            return self.agreement == "and more" and order.domain not in signals.changes
        if self.agreement == "and more" and (has_digit(message) or find_phrases(message)):
            return False
        return not has_news and self._order(view).identity == order.identity

    def _read_back(self, view: DomainView) -> BookingDecision:
        name, details = view.name, self._details_of(view)
        if view.has_no_match:
            return _no_match(view)
        self.question = Question(name)
        if view.is_open:
            return BookingDecision(name, wording.WHICH, (Act(name, "request", view.domain.key),))
        if len(view.in_focus) > 1:
            asked = wording.choose_among([*map(view.templates.called, view.in_focus)])
            return BookingDecision(name, [asked], (Act(name, "select"),))
        if missing := dict.fromkeys([*details.missing, *details.doubts]):
            acts = tuple(Act(name, "request", slot) for slot in missing)
            return BookingDecision(
                name, wording.ask_for(self._known, missing, details.doubts), acts
            )
        order = self._order(view)
        proposal, earlier = self._account.proposal(order), self._account.standing(name)
        for booking in earlier:
            if booking.key == proposal.key:
                self.question = None
                return self._outcome(booking)
        said = [wording.stands(self._known, booking) for booking in earlier[-1:]]
        return self._ask(proposal, [*said, wording.read_back(self._known, proposal, bool(earlier))])

    def _ask(self, proposal: Proposal, sentences: list[Sentence]) -> BookingDecision:
        name = proposal.order.domain
        self.question = Question(name, proposal=proposal)
        acts = (Act(name, "offerbook"),) if proposal.action == "book" else ()
        return BookingDecision(name, sentences, acts, self._rows(proposal.order))

    def _meant(self, bookings: list[Booking]) -> list[Booking]:
        today = self._account.now().date()
        return bookings_meant(self._known, bookings, self._context.utterance, today)

    def _no_booking(self, view: DomainView, said: Sentence) -> BookingDecision:
        """A history that was cut may have lost the code by which its bookings are found."""
        is_unsure = self._context.is_lost and not self._account.bookings
        return BookingDecision(view.name, [wording.OUT_OF_SIGHT if is_unsure else said])

    def _tell_of_bookings(self, view: DomainView) -> BookingDecision:
        """Of all that stand, unless the message names some, and of a last one that does not."""
        standing, last = self._account.standing(), [*self._account.bookings.values()][-1:]
        if not last:
            return self._no_booking(view, wording.NOTHING_BOOKED)
        meant = self._meant([*standing, *(each for each in last if each not in standing)])
        told = [*map(self._outcome, meant)]
        return told[-1]._replace(sentences=[said for each in told for said in each.sentences])

    def _propose_cancelling(self, view: DomainView) -> BookingDecision:
        if not (meant := self._meant(self._account.standing())):
            return self._no_booking(view, wording.NOTHING_TO_CANCEL)
        booking = max(reversed(meant), key=lambda each: each.order.domain == view.name)
        if booking.status == "booking":
            return self._outcome(booking)
        if not self._account.can_cancel(booking):
            return BookingDecision(view.name, [wording.CANNOT_CANCEL])
        proposal = replace(self._account.proposal(booking.order), key=booking.key, action="cancel")
        return self._ask(proposal, [wording.read_back(self._known, proposal)])

    def _carry_out(self, proposal: Proposal) -> BookingDecision:
        order, rows = proposal.order, self._rows(proposal.order)
        view = self._context.view(order.domain)
        is_new = proposal.action == "book" and not self._account.is_placed(proposal)
        if is_new and view.listing and not rows:
            return _no_match(view)
        details = self._details_of(view)
        if is_new and details.has_lapsed(self._account.now()):
            return self._read_back(view)
        row = view.listing.rows[rows[0]] if view.listing and rows else order.entity
        booking = self._account.carry_out(proposal, row)
        decision = self._outcome(booking, was_cancelling=proposal.action == "cancel")
        if booking.status == "failed":
            self.question = Question(order.domain, offers_others=bool(view.listing))
            then = "book something else" if view.listing else "try again"
            decision.sentences.append(sentence("would you like to", then, "?"))
        return decision

    def _outcome(self, booking: Booking, was_cancelling: bool = False) -> BookingDecision:
        name, acts = booking.order.domain, list[Act]()
        if booking.status == "failed":
            acts = [Act(name, "nobook")]
        elif booking.status == "booked" and not was_cancelling:
            acts = [Act(name, "offerbooked", REFERENCE)]
        said = wording.outcome(self._known, booking, was_cancelling)
        return BookingDecision(name, said, tuple(acts), self._rows(booking.order))

    def _offer_others(self, view: DomainView, refused: tuple[int, ...] = ()) -> BookingDecision:
        assert view.search is not None
        name, key = view.name, view.domain.key
        failed = [b.order for b in self._account.bookings.values() if b.status == "failed"]
        tried = {row for order in failed if order.domain == name for row in self._rows(order)}
        tried.update(refused)
        matches = view.search.unpinned()
        rows = [int(row) for row in matches[: len(tried) + _OTHERS_OFFERED] if row not in tried]
        if not (rows := rows[:_OTHERS_OFFERED]):
            said = sentence("sorry , i found no other", view.templates.noun, "like that .")
            return BookingDecision(name, [said], (Act(name, "nooffer"),))
        self.question = Question(name, is_own=False)
        said = sentence("how about", listed([*map(view.templates.called, rows)], "or"), "?")
        return BookingDecision(name, [said], (Act(name, "recommend", key),), tuple(rows))


def _no_match(view: DomainView) -> BookingDecision:
    said = sentence("sorry , i found no", view.templates.noun, "like that .")
    return BookingDecision(view.name, [said], (Act(view.name, "nooffer"),))
