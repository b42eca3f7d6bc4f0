"""Asking a language model at an OpenAI-compatible endpoint, to write or reword dialogues."""

import logging
import os
import re
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, NamedTuple

import httpx
from pydantic import AliasPath, BaseModel, Field, ValidationError

from jtod.errors import UserError
from jtod.search.remote import pause_for
from jtod.utils.markup import one_line

logger = logging.getLogger(__name__)

# Not OPENAI_API_KEY, which would go to whatever host a config names.
KEY_VARIABLE = "JTOD_CHATBOT_KEY"

_AT_ONCE, _TRIES = 8, 4
_PATIENCE = 120  # seconds, for an answer or a pause
_LONGEST_TOKEN = 16  # characters, on average
_LONGEST_REASON = 400  # characters
_REASONING_TOKENS = 4096  # max_completion_tokens counts a model's hidden reasoning too


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: Annotated[list[_Choice], Field(min_length=1)]


class _Refusal(BaseModel):
    message: str = Field(validation_alias=AliasPath("error", "message"))


Messages = Sequence[Mapping[str, str]]


class Completion(NamedTuple):
    text: str
    is_cut: bool


class Endpoint:
    """`title` names it in errors, as in "the chatbot at synthesis.url"."""

    def __init__(
        self, url: str, model: str, title: str, max_tokens: int, **sampling: float
    ) -> None:
        self.url = url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self._model, self._title = model, title
        self._max_tokens, self._sampling = max_tokens, sampling
        self._key = key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise UserError(f"{KEY_VARIABLE} has a character that no key has")
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._refused: set[str] = set()

    def complete(self, talks: Sequence[Messages], seeds: Sequence[int]) -> list[Completion]:
        with (
            httpx.Client(headers=self._headers, timeout=_PATIENCE) as client,
            ThreadPoolExecutor(_AT_ONCE) as threads,
        ):
            return list(threads.map(self._one, [client] * len(talks), talks, seeds))

    def _one(self, client: httpx.Client, talk: Messages, seed: int) -> Completion:
        try:
            choice = _Completion.model_validate_json(self._answer(client, talk, seed)).choices[0]
        except ValidationError as error:
            raise self._failure("its answer is no chat completion") from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise self._failure(type(error).__name__) from error
        text, longest = choice.message.content or "", _LONGEST_TOKEN * self._max_tokens
        return Completion(text[:longest], choice.finish_reason == "length" or len(text) > longest)

    def _answer(self, client: httpx.Client, talk: Messages, seed: int) -> bytes:
        """Asks again without each option that the model refuses, as reasoning models do."""
        while True:
            options = self._options(seed)
            request = {"model": self._model, "messages": talk, **options}
            response = _post(client, self.url, request)
            if response.is_success:
                return response.content
            status, reason = response.status_code, _reason(response)
            if status in (401, 403):  # its reason may quote the key
                raise self._failure(f"it answered {status}; is its key in {KEY_VARIABLE}?")
            reason = reason.replace(self._key, "***") if self._key else reason
            reason = one_line(reason)[:_LONGEST_REASON]
            named = [name for name in options if re.search(rf"\b{name}\b", reason)]
            if status not in (400, 422) or not named:
                raise self._failure(f"it answered {status}" + f": {reason}" * bool(reason))
            if named[0] not in self._refused:
                self._refused.add(named[0])
                logger.info("The model refuses %s, so it is not sent: %s", named[0], reason)

    def _options(self, seed: int) -> dict[str, float]:
        refused = self._refused.copy()  # other threads add to it
        options = {"max_tokens": self._max_tokens, "seed": seed, **self._sampling}
        if "max_tokens" in refused:
            options["max_completion_tokens"] = self._max_tokens + _REASONING_TOKENS
        return {name: value for name, value in options.items() if name not in refused}

    def _failure(self, cause: str) -> UserError:
        return UserError(f"{self._title} failed ({cause}); the same command resumes")


def _post(client: httpx.Client, url: str, request: object) -> httpx.Response:
    for tries_left in reversed(range(_TRIES)):
        response = client.post(url, json=request)
        may_pass = response.status_code == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error
        if not tries_left or not may_pass:
            break
        time.sleep(min(max(pause_for(response.headers.get("retry-after", "")), 0), _PATIENCE))
    return response


def _reason(response: httpx.Response) -> str:
    """The message of an error in OpenAI's shape, or else the whole body."""
    try:
        return _Refusal.model_validate_json(response.content).message
    except ValidationError:
        return response.text
