"""The routes of OpenAI's chat API."""

import itertools
import json
import re
import secrets
import time
from collections.abc import Sequence
from typing import Literal

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field

from jtod.bot.bot import Bot
from jtod.bot.chat import Exchange, Reply
from jtod.bot.limits import MAX_MESSAGE
from jtod.bot.listeners import Usage
from jtod.serving.limits import MAX_REPLAYED, Limits
from jtod.serving.open_webui import answer_task_prompt
from jtod.serving.refusals import BUSY, documented
from jtod.serving.sessions import Queue
from jtod.serving.transcripts import Transcripts, too_long

MODEL = "jtod"


class TextPart(BaseModel):
    type: Literal["text"]
    text: str


class Entry(BaseModel):
    role: Literal["user", "assistant", "system", "developer", "tool"]
    content: str | list[TextPart] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return " ".join(part.text for part in self.content)
        return self.content or ""


class StreamOptions(BaseModel):
    include_usage: bool | None = False


class CompletionRequest(BaseModel):
    """Other fields are accepted and have no effect."""

    messages: list[Entry]
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    n: Literal[1] | None = 1


class Model(BaseModel):
    id: str = MODEL
    object: Literal["model"] = "model"
    created: int
    owned_by: str = MODEL


class Models(BaseModel):
    object: Literal["list"] = "list"
    data: list[Model]


class Citation(BaseModel):
    title: str
    url: str
    start_index: int
    end_index: int


class Annotation(BaseModel):
    type: Literal["url_citation"] = "url_citation"
    url_citation: Citation


class AssistantMessage(BaseModel):
    role: Literal["assistant"] = "assistant"
    content: str
    refusal: None = None
    annotations: list[Annotation] = Field([], description="the quoted page, if it has an address")


class Choice(BaseModel):
    index: int = 0
    message: AssistantMessage
    logprobs: None = None
    finish_reason: Literal["stop"] = "stop"


class TokenUsage(BaseModel):
    prompt_tokens: int
    completion_tokens: int
    total_tokens: int


class Completion(BaseModel):
    id: str = Field(default_factory=lambda: f"chatcmpl-{secrets.token_hex(12)}")
    object: Literal["chat.completion"] = "chat.completion"
    created: int = Field(default_factory=lambda: int(time.time()))
    model: str = MODEL
    choices: list[Choice]
    usage: TokenUsage


_STREAM = "text/event-stream"
_RESPONSES = documented(
    {
        400: "The last message is not the user's.",
        413: f"The server has not seen this history, and it has over {MAX_REPLAYED} user messages.",
        422: f"A message has over {MAX_MESSAGE} characters.",
        503: BUSY,
    },
    takes_body=True,
) | {
    200: {
        "description": "The reply. With `stream`, `chat.completion.chunk` events and `[DONE]`.",
        "content": {_STREAM: {"schema": {"type": "string"}}},
    }
}


def _exchanges(entries: Sequence[Entry]) -> list[Exchange]:
    """The last has no reply yet. Messages in a row are one, as after a reply that was lost."""
    exchanges: list[Exchange] = []
    for role, run in itertools.groupby(entries, lambda entry: entry.role):
        if len(texts := [entry.text.strip() for entry in run]) > MAX_REPLAYED:
            raise too_long()
        text = " ".join(dict.fromkeys(texts))
        if role == "user":
            exchanges.append(Exchange(text, ""))
        else:
            exchanges.append(Exchange(exchanges.pop().message if exchanges else None, text))
    if any(len(message or "") > MAX_MESSAGE for message, _ in exchanges):
        raise HTTPException(422, f"a message may have {MAX_MESSAGE} characters")
    return exchanges


def _citations(reply: Reply) -> list[Annotation]:
    if not (source := reply.source) or not source.url:
        return []
    cited = Citation(title=source.title, url=source.url, start_index=0, end_index=len(reply.text))
    return [Annotation(url_citation=cited)]


def _events(completion: Completion, with_usage: bool) -> str:
    """A reply is whole before any of it can be checked, so all its chunks are sent at once."""
    head, reply = completion.model_dump(), completion.choices[0].message.content
    usage = head.pop("usage")
    deltas = [{"role": "assistant"}, *({"content": w} for w in re.findall(r"\s*\S+", reply)), {}]
    choices = [{"index": 0, "delta": d, "finish_reason": None if d else "stop"} for d in deltas]
    head = head | {"object": "chat.completion.chunk"} | ({"usage": None} if with_usage else {})
    chunks = [head | {"choices": [choice]} for choice in choices]
    chunks += [head | {"choices": [], "usage": usage}] if with_usage else []
    return "".join(f"data: {line}\n\n" for line in [*map(json.dumps, chunks), "[DONE]"])


def completion_routes(bot: Bot, queue: Queue, limits: Limits) -> APIRouter:
    router, transcripts = APIRouter(tags=["OpenAI-compatible"]), Transcripts(bot, queue, limits)
    model = Model(created=int(time.time()))

    @router.get("/models")
    async def list_the_model() -> Models:
        return Models(data=[model])

    @router.get("/models/{id}", responses=documented({404: f"The id is not `{MODEL}`."}))
    async def describe_the_model(id: str) -> Model:
        if id != MODEL:
            raise HTTPException(404, f"the only model is '{MODEL}'")
        return model

    @router.post("/chat/completions", response_model=Completion, responses=_RESPONSES)
    async def complete_a_chat(request: CompletionRequest) -> Completion | Response:
        """Send the whole history, with the bot's replies unchanged."""
        entries = [entry for entry in request.messages if entry.role in ("user", "assistant")]
        if not entries or entries[-1].role != "user":
            raise HTTPException(400, "the last message must be the user's")
        text, tokens, cited = answer_task_prompt(entries[-1].text), Usage(), []
        if text is None:
            *history, last = _exchanges(entries)
            reply = await transcripts.answer(history, last.message or "")
            text, tokens, cited = reply.text, reply.usage, _citations(reply)
        usage = TokenUsage(
            prompt_tokens=tokens.read, completion_tokens=tokens.written, total_tokens=sum(tokens)
        )
        choice = Choice(message=AssistantMessage(content=text, annotations=cited))
        completion = Completion(choices=[choice], usage=usage)
        if not request.stream:
            return completion
        with_usage = bool(request.stream_options and request.stream_options.include_usage)
        return Response(_events(completion, with_usage), media_type=_STREAM)

    return router
