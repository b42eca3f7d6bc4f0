"""What the conversation routes take and give."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field

from jtod.bot import booking_wording
from jtod.bot.bot import Bot
from jtod.bot.chat import Reply
from jtod.bot.limits import MAX_MESSAGE
from jtod.bot.orders import Booking
from jtod.dialogue.prose import Prose
from jtod.dialogue.types import REFERENCE, Mode

_ROWS_SENT = 20

Goal = Annotated[list[str] | None, Field(description="only in a study: the rater's task")]
Seal = Annotated[
    str | None, Field(description="only in a study: the server's signature of the turns so far")
]


class Conversation(BaseModel):
    id: str
    goal: Goal = None
    seal: Seal = None


class Message(BaseModel):
    text: Annotated[str, Field(max_length=MAX_MESSAGE)]


class PastTurn(Message):
    reply: str


class History(BaseModel):
    turns: list[PastTurn] = Field(description="each message that got a reply, the oldest first")
    goal: Goal = None
    seal: Seal = None


class BookingRecord(BaseModel):
    key: str
    domain: str
    status: Literal["pending", "unknown", "booked", "failed", "cancelled"]
    reference: str | None
    text: str = Field(description="what the bot would say of it")

    @classmethod
    def of(cls, bot: Bot, booking: Booking) -> Self:
        unsettled = "pending" if booking.is_awaited else "unknown"
        said = booking_wording.outcome(bot.knowledge, booking)
        if booking.is_unsettled and booking.is_awaited:
            said = [booking_wording.awaited(bot.knowledge, booking.order)]
        return cls.model_validate(
            {
                "key": booking.key,
                "domain": booking.order.domain,
                "status": unsettled if booking.is_unsettled else booking.status,
                "reference": booking.receipt.get(REFERENCE),
                "text": Prose(bot.knowledge.phrasebook).write(said),
            }
        )


class Answer(BaseModel):
    text: str = Field(description="the reply to show")
    state: dict[str, dict[str, str]] = Field(description="what the user wants, by domain and slot")
    acts: list[tuple[str, str, str]] = Field(description="domain, intent and slot")
    domain: str | None = Field(description="the one that the reply is about")
    match_count: int = Field(description="how many rows of its table fit the state")
    matches: list[dict[str, str]] = Field(description=f"the first {_ROWS_SENT}")
    offered: int = Field(description="how many of the first matches are on offer")
    spans: list[tuple[str, str]] = Field(description="slot and text")
    mode: Mode = Field(description="whether the message was taken as part of a task or as chat")
    query: str = Field(description="what the bot looked up for a chat reply, if anything")
    sources: list[tuple[str, str, str]] = Field(description="title, address and text")
    source: tuple[str, str, str] | None = Field(description="the one that the reply quotes, if any")
    search_failed: bool = Field(description="whether that look-up failed")
    seal: Seal = None

    @classmethod
    def of(cls, reply: Reply, seal: str | None) -> Self:
        matches = {"match_count": len(reply.matches), "matches": reply.matches[:_ROWS_SENT]}
        return cls.model_validate(vars(reply) | matches | {"seal": seal})
