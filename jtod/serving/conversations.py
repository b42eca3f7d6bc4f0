"""The routes for conversations that the server keeps."""

import secrets
from typing import Annotated, Self

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from jtod.serving.bot import Bot, Chat, Reply
from jtod.serving.holding import Expiring, Queue, unavailable
from jtod.serving.limits import MAX_MESSAGE, Limits

_ROWS_SENT = 20


class Conversation(BaseModel):
    id: str


class Message(BaseModel):
    text: Annotated[str, Field(max_length=MAX_MESSAGE)]


class Answer(BaseModel):
    text: str
    state: dict[str, dict[str, str]]
    acts: list[tuple[str, str, str]] = Field(description="domain, intent and slot")
    domain: str | None
    match_count: int
    matches: list[dict[str, str]] = Field(description=f"the first {_ROWS_SENT}")
    spans: list[tuple[str, str]] = Field(description="slot and text")

    @classmethod
    def of(cls, reply: Reply) -> Self:
        matches = {"match_count": len(reply.matches), "matches": reply.matches[:_ROWS_SENT]}
        return cls.model_validate(vars(reply) | matches)


def conversation_routes(bot: Bot, queue: Queue, limits: Limits) -> APIRouter:
    router = APIRouter(prefix="/conversations", tags=["conversations"])
    chats: Expiring[Chat] = Expiring(limits.idle_seconds)
    answering: set[str] = set()

    def find(id: str) -> Chat:
        if (chat := chats.get(id)) is None:
            raise HTTPException(404, "there is no such conversation; it may have expired")
        return chat

    @router.post("", status_code=201)
    async def start_a_conversation() -> Conversation:
        if len(chats) >= limits.max_conversations:
            raise unavailable(f"{limits.max_conversations} conversations are open")
        chats.put(id := secrets.token_urlsafe(16), bot.chat())
        return Conversation(id=id)

    @router.post("/{id}/messages")
    async def send_a_message(id: str, message: Message) -> Answer:
        chat = find(id)
        if id in answering:
            raise HTTPException(409, "this conversation's last message has no reply yet")
        answering.add(id)
        try:
            return Answer.of(await queue.run(lambda: chat.send(message.text)))
        finally:
            answering.remove(id)
            chats.get(id)  # it is idle from now

    @router.delete("/{id}", status_code=204)
    async def end_a_conversation(id: str) -> None:
        find(id)
        chats.pop(id)

    return router
