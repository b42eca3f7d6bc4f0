"""One conversation with a bot."""

import copy
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from jtod.bot import booking_wording
from jtod.bot.account import Account
from jtod.bot.agreement import signs_as_words
from jtod.bot.limits import MAX_MESSAGE
from jtod.bot.listeners import ProposingListener, ReaderListener, Usage
from jtod.bot.orders import new_code, split_code, with_code
from jtod.bot.responder import REPHRASE, Responder
from jtod.bot.utterance import Utterance
from jtod.dialogue.database import Row
from jtod.dialogue.types import Act, Mode, Source, State
from jtod.errors import UserError
from jtod.recipes.reader import Reader

if TYPE_CHECKING:
    from jtod.bot.bot import Bot


class FoundSpan(NamedTuple):
    slot: str
    text: str


class Exchange(NamedTuple):
    """A turn as its user saw it. A history that was cut may open with a reply alone."""

    message: str | None
    reply: str


@dataclass(frozen=True)
class Reply:
    text: str  # one line, never empty
    state: State
    acts: tuple[Act, ...]
    matches: list[Row]  # with the schema's columns, and the entity on offer first
    domain: str | None  # that of the matches
    spans: tuple[FoundSpan, ...]  # what the span head found in the message
    mode: Mode = "task"
    query: str = ""  # of a chat turn, if it searched
    sources: tuple[Source, ...] = ()
    search_failed: bool = False
    offered: int = 0  # how many of the first matches are on offer
    usage: Usage = field(default=Usage(), compare=False)
    source: Source | None = None  # the one of the sources that the text quotes


class Chat:
    """With `codes`, each read-back carries a random code, by which a history finds its bookings.

    That is for clients that have no id. Others go on with a conversation by giving its `id`.
    """

    def __init__(self, bot: "Bot", id: str | None = None, codes: bool = False) -> None:
        self._bot, self._codes = bot, codes
        self._lock = threading.Lock()
        self._start(id)

    @property
    def id(self) -> str:
        return self._account.id

    def reset(self) -> None:
        with self._lock:
            self._start(None)

    def send(self, message: str) -> Reply:
        """Raises `UserError`, and changes nothing, if the message is over the limit."""
        with self._lock:
            reply, asked = self._answer(message), self._responder.booking.question
            if self._codes and asked and asked.proposal:
                self._bot.bookings.ledger.add_read_back(code := new_code(), asked.proposal)
                reply = replace(reply, text=with_code(reply.text, code))
            return replace(reply, state=copy.deepcopy(reply.state))

    def replay(self, history: Iterable[tuple[str | None, str]]) -> None:
        """Catches up with (message, reply) pairs that were answered elsewhere, and books nothing.

        Where the bot would now reply otherwise, as after an edit of its table, the user has seen
        what it cannot know. It then forgets all up to there but the bookings.
        """
        with self._lock:
            self._account.is_replaying = True
            try:
                for message, reply in history:
                    seen, code = split_code(" ".join(reply.split()))
                    if message is None or self._answer(message).text != seen:
                        self._forget()
                        self._responder.context.is_lost = True
                    if self._codes:
                        self._follow_code(code, seen)
            finally:
                self._account.is_replaying = False

    def _start(self, id: str | None) -> None:
        self._account = Account(self._bot.bookings, self._bot.knowledge.domains, id)
        self._forget()

    def _forget(self) -> None:
        bot, responder = self._bot, Responder(self._bot.knowledge, self._account)
        self._responder = responder
        self._listener = (
            ReaderListener(bot, responder, bot.recipe)
            if isinstance(bot.recipe, Reader)
            else ProposingListener(bot, responder)
        )
        self._last = Reply("", {}, (), [], None, ())

    def _follow_code(self, code: str | None, seen: str) -> None:
        """Only a read-back that the ledger has, word for word, can be agreed to."""
        known, policy = self._bot.knowledge, self._responder.booking
        policy.withdraw()
        proposal = self._bot.bookings.ledger.read_back(code) if code else None
        if not proposal or proposal.order.domain not in known.domains:
            return
        asked = (booking_wording.read_back(known, proposal, also) for also in (False, True))
        if seen.endswith(tuple(self._responder.context.prose.write([each]) for each in asked)):
            self._account.id = proposal.conversation
            policy.adopt(proposal)

    def _answer(self, message: str) -> Reply:
        if len(message) > MAX_MESSAGE:
            raise UserError(f"a message may have {MAX_MESSAGE} characters, not {len(message)}")
        printable = "".join(c if c.isprintable() else " " for c in signs_as_words(message))
        typed = " ".join(printable.split())
        utterance, last = Utterance(self._bot.corpus.read_typed(typed), typed), self._last
        if any(map(str.isalnum, utterance.text)):
            self._last = self._turn(utterance)
        else:
            self._responder.booking.withdraw()
            again = self._responder.context.prose.write(REPHRASE)
            self._last = Reply(
                again, last.state, (), last.matches, last.domain, (), offered=last.offered
            )
        return self._last

    def _turn(self, utterance: Utterance) -> Reply:
        (said, prediction), context = self._listener.turn(utterance), self._responder.context
        words = utterance.text.split()
        spans = (
            FoundSpan(s, " ".join(words[start:end])) for s, start, end in prediction.spans or ()
        )
        return Reply(
            *(
                said.text,
                context.state,
                said.acts,
                context.matches(),
                context.policy.topic,
                tuple(spans),
            ),
            mode=prediction.mode or "task",
            query=prediction.query,
            sources=prediction.sources,
            source=said.source,
            search_failed=prediction.search_failed,
            offered=len(context.view().in_focus),
            usage=self._listener.usage,
        )
