"""PivotBot's modes and search on MTTOD's model, so that it can start from an MTTOD run.

A task turn is MTTOD's. A chat turn leaves the task's part of the input as it was, and is encoded
a second time for its reply:

    pass   input                                                 decoder   target
    1      MTTOD's, with the last chat turn before the <user>    belief    <chat> <search> a query
    2      <chat> the last exchange <user> <found> knowledge     response  <chat> <resp>

The first pass does not read the last chat reply, whose style could tell it the mode in training.
"""

import difflib
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

import pydantic

from jtod.config import Count, Weight
from jtod.dialogue.database import Database
from jtod.dialogue.grammar import Marker
from jtod.dialogue.schema import Schema
from jtod.dialogue.targets import content_words
from jtod.dialogue.text import respace
from jtod.dialogue.types import Dialogue, Mode, Span, Turn
from jtod.recipes.base import Example, check_targets, reply_text
from jtod.recipes.mttod import (
    Mttod,
    MttodSettings,
    PastTurn,
    Tagged,
    before_loop,
    delimiters,
    untagged,
)
from jtod.recipes.objective import Field
from jtod.recipes.pivotbot_mttod_conversation import ChatTurn, PivotMttodConversation
from jtod.recipes.tokenizer import EOS

CHAT, SEARCH, FOUND = Marker("<chat>"), Marker("<search>"), Marker("<found>")

_LAST_TURN_TOKENS = 32  # of each text of the last chat turn


class PivotMttodSettings(MttodSettings):
    task: Literal["dialogue"] = "dialogue"
    span_task: Literal[False] = False  # spans count words, which evening out the spaces moves
    task_mode_weight: Weight = 1.0
    chat_mode_weight: Weight = 1.0
    chat_bias: Annotated[float, pydantic.Field(ge=-10, le=10)] = 0.0
    max_knowledge_tokens: Count = 64

    @property
    def chats(self) -> bool:
        return True


class PivotMttod(Mttod):
    Settings = PivotMttodSettings
    conversation = PivotMttodConversation
    config: PivotMttodSettings

    @staticmethod
    def markers(schema: Schema) -> list[Marker]:
        return [*Mttod.markers(schema), CHAT, SEARCH, FOUND]

    def fields(self) -> dict[str, Field]:
        return super().fields() | {f"{name}_weights": Field(name, float) for name in self.decoders}

    def token_bias(self) -> dict[int, float]:
        bias = self.config.chat_bias
        return {self.tokenizer.ids[CHAT]: bias} if bias else {}

    def examples(self, dialogue: Dialogue, database: Database) -> list[Example]:
        task_turns = tuple(turn for turn in dialogue.turns if turn.mode == "task")
        tasks = iter(self._turns(replace(dialogue, turns=task_turns)))
        history: list[PastTurn] = []
        examples: list[Example] = []
        last: ChatTurn | None = None
        chance = random.Random(dialogue.id)
        for number, turn in enumerate(dialogue.turns, 1):
            user = self.after_chat(last, self.user(turn.user))
            if turn.mode == "task":
                example, past = self._task_example(history, user, next(tasks), database, chance)
                weights = _opening_weights(example["belief"], self.config.task_mode_weight)
                own: list[Example] = [example | {"belief_weights": weights}]
                last = None
                history.append(past)
            else:
                own = self._chat_examples(self.input(history, user).ids, last, turn)
                last = ChatTurn(turn.user, turn.query, turn.delexicalized)
            check_targets(dialogue, number, *(each[n] for each in own for n in self.decoders))
            examples += own
        return examples

    def _chat_examples(self, first: list[int], last: ChatTurn | None, turn: Turn) -> list[Example]:
        """One for each pass. A turn that nobody answered teaches only its mode and its query."""
        state = [*self.tokenizer.encode([CHAT, *_search(turn.query)]), EOS]
        weights = _opening_weights(state, self.config.chat_mode_weight)
        examples = [_for_one_decoder(first, belief=state, belief_weights=weights)]
        if turn.delexicalized:
            second = self.chat_input(last, turn.user, turn.knowledge)
            reply = [self.tokenizer.ids[CHAT], *self._reply(turn.delexicalized), EOS]
            weights = _opening_weights(reply, 0)
            examples.append(_for_one_decoder(second, response=reply, response_weights=weights))
        return examples

    def texts(self, turn: Turn) -> Iterable[str]:
        return [*super().texts(turn), *map(respace, (turn.user, turn.query, turn.knowledge))]

    def uniform(self, text: str) -> str:
        return respace(text)

    def user(self, text: str, spans: Iterable[Span] = ()) -> Tagged:
        return super().user(respace(text))

    def after_chat(self, last: ChatTurn | None, user: Tagged) -> Tagged:
        """The user's segment, after what the user said and searched for in a chat just before."""
        if not last:
            return user
        said = self._ending(last.user) + self.tokenizer.encode(_search(last.query))
        room = self.config.max_input_tokens - 1 - len(user.ids)
        return untagged([*[self.tokenizer.ids[CHAT], *said][:room], *user.ids])

    def chat_input(self, last: ChatTurn | None, text: str, knowledge: str) -> list[int]:
        """The second pass's. The knowledge loses its end, and the rest its start."""
        config, ids = self.config, self.tokenizer.ids
        found = self.tokenizer.encode([FOUND, respace(knowledge)] if knowledge else [])
        found = found[: min(config.max_knowledge_tokens, config.max_input_tokens // 2)]
        said = self.user(text).ids
        if last:
            between = ids[delimiters("resp")[0]]
            said = [*self._ending(last.user), between, *self._ending(last.reply), *said]
        return [ids[CHAT], *said[len(found) + 2 - config.max_input_tokens :], *found, EOS]

    def mode_prefix(self, mode: Mode) -> list[int]:
        return [self.tokenizer.ids[CHAT if mode == "chat" else delimiters("belief")[0]]]

    def chat_reply_prefix(self) -> list[int]:
        return self.tokenizer.encode([CHAT, delimiters("resp")[0]])

    def is_chat(self, belief_ids: Sequence[int]) -> bool:
        return list(belief_ids[:1]) == self.mode_prefix("chat")

    def read_query(self, belief_ids: Sequence[int], last: ChatTurn | None, text: str) -> str:
        """Only words that were said, as a small model misspells a rare name or makes one up."""
        if self.tokenizer.ids[SEARCH] not in belief_ids:
            return ""
        said = respace(f"{text} {last.user} {last.query}" if last else text).split()
        written = reply_text(self.tokenizer.decode(belief_ids)).split()
        words = [near for word in written for near in difflib.get_close_matches(word, said, 1)]
        return " ".join(dict.fromkeys(words or content_words(text)))

    def read_chat_reply(self, ids: Iterable[int]) -> str:
        return before_loop(self.read_response(ids)[1])

    def _ending(self, text: str) -> list[int]:
        return self.tokenizer.encode([respace(text)])[-_LAST_TURN_TOKENS:]


def _search(query: str) -> list[str]:
    """A marker of its own, or writing no query would be likelier than any one word."""
    return [SEARCH, respace(query)] if query else []


def _opening_weights(target: Sequence[int], first: float) -> list[float]:
    return [first, *[1.0] * (len(target) - 1)]


def _for_one_decoder(ids: list[int], **target: Any) -> Example:
    idle = {"belief": [EOS], "response": [EOS], "belief_weights": [0], "response_weights": [0]}
    return {"input": ids, "tags": untagged(ids).tags, **idle, **target}
