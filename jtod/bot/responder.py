"""Choosing each reply of a conversation: the policy's, or the booking policy's."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from jtod.bot.account import Account
from jtod.bot.booking_policy import BookingPolicy
from jtod.bot.booking_turn import BookingDecision, Question, TurnSignals
from jtod.bot.booking_wording import NOT_CAUGHT, WHICH
from jtod.bot.context import DialogueContext
from jtod.bot.utterance import Utterance
from jtod.dialogue.amounts import in_digits
from jtod.dialogue.phrases import find_phrases
from jtod.dialogue.prose import Sentence, delexicalized, sentence
from jtod.dialogue.types import Act, Source, State, changes
from jtod.dialogue.values import has_digit
from jtod.policy.knowledge import Knowledge
from jtod.policy.lexicon import is_a_head_count
from jtod.policy.reading import Cue, Reading
from jtod.policy.statements import Statement, acts_of
from jtod.policy.wording import worded

REPHRASE = [sentence("sorry , i did not understand that ."), sentence("could you rephrase it ?")]

_CUES: dict[str, Cue] = {"request": "details", "select": "list", "recommend": "list"}

Sentences = Callable[[Act], Iterable[list[str]]]  # a model's own, with which to word an act


class Heard(NamedTuple):
    """What a model made of a message."""

    reading: Reading
    sentences: Sentences
    state: State | None = None  # of a model that tracks it
    wants_booking: bool = False  # it takes the turn for a booking
    offers_booking: bool = False  # it would ask whether to book


class Response(NamedTuple):
    text: str
    delexicalized: str  # what the model is to remember
    acts: tuple[Act, ...]
    source: Source | None = None  # the passage that it quotes


class Responder:
    """Each turn is `observe`, before the model runs, and then `respond` unless it is chat."""

    def __init__(self, known: Knowledge, account: Account) -> None:
        self.context, self._account = DialogueContext(known, lambda: account.now().date()), account
        self.booking = BookingPolicy(self.context, account)

    def observe(self, utterance: Utterance) -> None:
        previous, self.context.utterance = self.context.utterance, utterance
        self._account.refresh()
        self.booking.observe(previous.typed)

    @property
    def agreed(self) -> str | None:
        """The domain of a read-back to which the message only says yes."""
        asked = self.booking.question
        return asked.domain if asked and self.booking.agreement == "whole" else None

    @property
    def is_answered(self) -> bool:
        """Whether the message answers the booking policy's question, as "no" and "Friday" do."""
        asked, utterance = self.booking.question, self.context.utterance
        if not asked or not asked.is_own:
            return False
        has_detail = has_digit(in_digits(utterance.text)) or find_phrases(utterance.typed)
        return bool(self.booking.agreement or utterance.says_yes or utterance.says_no or has_detail)

    def respond(self, heard: Heard) -> Response:
        context, policy, reading = self.context, self.context.policy, heard.reading
        if self.booking.awaits_a_choice:  # "the second" is then one of two dates
            reading.places = []
        awaited = self.booking.awaited
        before = policy.in_focus(reading.domain or policy.topic)
        policy.follow(reading)
        state = policy.state if heard.state is None else heard.state
        changed = changes(context.state, state)
        context.advance(state)
        if reading.details:
            changed[policy.topic] = changed.get(policy.topic, {}) | reading.details
        # Whoever books what they have just searched for is told first what was found.
        is_found = heard.wants_booking and reading.is_search and not context.view().has_no_match
        said = policy.answer(is_aside=True) if is_found else None
        view, asked = context.view(), self.booking.question
        is_held = len(view.in_focus) == 1 and not reading.is_search
        is_lost = any(gap.kind == "name" for gap in reading.gaps)
        signals = TurnSignals(
            changed,
            is_searching=reading.is_search,
            tells_of_booking=heard.wants_booking or bool(is_held and reading.details),
            names_another=len(view.in_focus) == 1 and view.in_focus != before,
        )
        if is_lost or (view.has_no_match and reading.is_search):
            self.booking.question, decision = None, None
        else:
            decision = self.booking.decide(view, signals)
        if decision:
            statements = self._with_decision(decision, said)
            if signals.names_another and reading.picks and self.booking.awaited:
                statements.insert(0, view.templates.listing("you chose", view.in_focus, ()))
            elif awaited and awaited == self.booking.awaited and len(statements) == 1:
                is_repeated = not (reading.picks or context.utterance.wants_booking)
                statements[:0] = [Statement(NOT_CAUGHT, decision.acts)] * is_repeated
        elif (
            context.is_lost
            and view.is_open
            and (reading.questions or "describe" in reading.intents)
        ):
            acts = (Act(view.name, "request", view.domain.key),)
            statements = [Statement(each, acts) for each in WHICH]
        else:
            statements = self._with_any_offer(said or policy.answer(), heard)
        context.advance(policy.state if heard.state is None else heard.state)
        sentences = [self._worded(each, heard) for each in statements]
        text = context.prose.write([*self.booking.caveat(asked), *sentences])
        return Response(text, delexicalized(sentences), acts_of(statements))

    def _worded(self, statement: Statement, heard: Heard) -> Sentence:
        own = heard.sentences(statement.acts[0]) if statement.is_free else ()
        return worded(self.context.known, statement, own)

    def _with_any_offer(self, said: list[Statement], heard: Heard) -> list[Statement]:
        """A yes to "would you like to book it?" leads to a read-back, and books nothing."""
        view, intents = self.context.view(), {act.intent for act in acts_of(said)}
        is_told = "recommend" in intents or "inform" in intents
        if (
            heard.offers_booking
            and is_told
            and len(view.in_focus) == 1
            and said[-1].words[-1] != "?"
        ):
            said = [*said, view.templates.say("offerbook", "would you like to book it ?")]
        if any(act.intent == "offerbook" for act in acts_of(said)):
            self.booking.question = Question(view.name, is_own=False)
        return said

    def _with_decision(
        self, decision: BookingDecision, found: Sequence[Statement] | None
    ) -> list[Statement]:
        """The booking policy's words, with the answer to any rest of the message."""
        policy, booking = self.context.policy, self.booking
        own = [Statement(each, decision.acts) for each in decision.sentences]
        is_elsewhere = decision.domain != policy.topic
        if is_elsewhere and booking.agreement == "and more" and not booking.question:
            return [*own, *(found or policy.answer())]
        is_alone = is_elsewhere or self.context.utterance.wants_cancelling
        aside = [] if is_alone else policy.answer(is_aside=True) if found is None else found
        if decision.rows:
            policy.focus_on(decision.domain, decision.rows)
        cues = (_CUES[act.intent] for act in decision.acts if act.intent in _CUES)
        is_read_back = booking.question and booking.question.proposal
        policy.cue = "read_back" if is_read_back else next(cues, "booked")
        return [*aside, *self._too_small(decision), *own]

    def _too_small(self, decision: BookingDecision) -> list[Statement]:
        """Before a read-back for more people than the table says that the entity holds."""
        proposal = self.booking.question and self.booking.question.proposal
        if not proposal or proposal.action != "book" or not decision.rows:
            return []
        counts = [d.value for s, d in proposal.order.details.items() if is_a_head_count(s)]
        view, row = self.context.view(decision.domain), decision.rows[0]
        return [
            view.templates.say("inform", "please note :", view.templates.fact(row, each.name).words)
            for each in self.context.known.attributes[decision.domain].values()
            if each.concept.name == "capacity" and each.kind == "number"
            if any(isinstance(count, int) and count > each.amounts[row] for count in counts)
        ]
