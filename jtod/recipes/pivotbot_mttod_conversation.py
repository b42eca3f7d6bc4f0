"""MTTOD's conversation, in which a chat turn changes nothing of the task."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from jtod.dialogue.database import Database
from jtod.dialogue.types import Act, Mode, Prediction, Turn
from jtod.recipes.base import Ground
from jtod.recipes.jobs import Decoded, DecodeRequest
from jtod.recipes.mttod_conversation import MttodConversation
from jtod.recipes.pivotbot_conversation import searched
from jtod.recipes.tokenizer import EOS
from jtod.search.base import Search

if TYPE_CHECKING:
    from jtod.recipes.pivotbot_mttod import PivotMttod

_IDLE = DecodeRequest([EOS], limit=1)  # for the decoder that a chat turn's pass does not need


class ChatTurn(NamedTuple):
    user: str
    query: str
    reply: str


class PivotMttodConversation(MttodConversation):
    _recipe: "PivotMttod"

    def __init__(
        self,
        recipe: "PivotMttod",
        database: Database,
        search: Search,
        oracle: Collection[str],
        drafts: bool,
    ) -> None:
        super().__init__(recipe, database, search, oracle, drafts)
        self._search = search
        self._last_chat: ChatTurn | None = None  # if the last turn was one
        self._unanswered: Prediction | None = None  # between a chat turn's passes

    def observe(
        self,
        text: str,
        gold: Turn | None = None,
        ground: Ground | None = None,
        mode: Mode | None = None,
    ) -> None:
        super().observe(text, gold, ground)
        self._mode, self._recorded, self._unanswered = mode, gold, None
        self._user = self._recipe.after_chat(self._last_chat, self._user)
        self.input_ids = self._recipe.input(self._history, self._user).ids

    def next_request(self, written: Sequence[Sequence[int]]) -> DecodeRequest:
        if self._unanswered:
            return DecodeRequest(self._recipe.chat_reply_prefix()) if written else _IDLE
        if written and self._recipe.is_chat(written[0]):
            return _IDLE
        if self._mode and not written and not self._second_pass:
            return DecodeRequest(self._recipe.mode_prefix(self._mode))
        return super().next_request(written)

    def advance(self, decoded: Decoded) -> Prediction | None:
        recipe, (belief, response) = self._recipe, decoded.written
        if self._unanswered:
            reply = recipe.read_chat_reply(response)
            gold = self._gold.get("history")
            remembered = gold.delexicalized if gold else reply
            self._last_chat = ChatTurn(self._text, self._unanswered.query, remembered)
            return replace(self._unanswered, response=reply)
        if recipe.is_chat(belief):
            query = recipe.read_query(belief, self._last_chat, self._text)
            turn = Prediction("", self._state, domain=self._domain, mode="chat", query=query)
            self._unanswered, found = searched(turn, self._search, self._recorded)
            self.input_ids = recipe.chat_input(self._last_chat, self._text, found)
            return None
        if prediction := super().advance(decoded):
            self._last_chat = None
        return prediction and replace(prediction, mode="task")

    def replace_reply(self, acts: Sequence[Act], reply: str) -> None:
        if self._last_chat:
            self._last_chat = self._last_chat._replace(reply=reply)
        else:
            super().replace_reply(acts, reply)
