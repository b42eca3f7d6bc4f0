"""A PivotBot turn: the state, a look-up or a search, and a second pass for the reply."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from jtod.dialogue.database import Database
from jtod.dialogue.types import GENERAL, Act, Mode, Prediction, State, Turn
from jtod.recipes.base import Conversation, Ground
from jtod.recipes.jobs import Decoded, DecodeRequest
from jtod.search.base import RECORDED, Search, SearchFailed, as_knowledge

if TYPE_CHECKING:
    from jtod.recipes.pivotbot import PivotBot


class Plan(NamedTuple):
    """What the paper calls the state."""

    mode: Mode
    state: State  # a chat turn keeps the last task turn's
    domain: str  # likewise
    query: str = ""


OPENING = Plan("task", {}, GENERAL)


def searched(turn: Prediction, search: Search, gold: Turn | None) -> tuple[Prediction, str]:
    """A chat turn with what its query finds, and that as the knowledge for its reply."""
    if not turn.query:
        return turn, ""
    if search is RECORDED:
        return turn, gold.knowledge if gold else ""
    try:
        sources = tuple(search(turn.query))
    except SearchFailed:
        return replace(turn, search_failed=True), ""
    return replace(turn, sources=sources), as_knowledge(sources)


class PivotBotConversation(Conversation):
    def __init__(
        self,
        recipe: "PivotBot",
        database: Database,
        search: Search,
        oracle: Collection[str],
        drafts: bool,
    ) -> None:
        self._recipe, self._database, self._search = recipe, database, search
        self._oracle, self._drafts = oracle, drafts
        self._history: list[list[int]] = []  # the tokens of each utterance of the earlier turns
        self._last = self._plan = OPENING
        self._unanswered: Prediction | None = None  # between the passes
        self.input_ids = []

    def observe(
        self,
        text: str,
        gold: Turn | None = None,
        ground: Ground | None = None,
        mode: Mode | None = None,
    ) -> None:
        recipe = self._recipe
        del self._history[: -recipe.config.max_history_tokens]  # no input has room for more
        self._gold, self._ground, self._unanswered = gold, ground, None
        self._utterances = [*self._history, recipe.user(text)]
        self.input_ids = recipe.state_input(self._utterances, self._last)
        prefix = recipe.state_prefix(mode)
        unchanged = recipe.state_target(self._last, self._last._replace(mode="task"))
        self._request = DecodeRequest(prefix, unchanged[len(prefix) :] if self._drafts else ())

    def next_request(self, written: Sequence[Sequence[int]]) -> DecodeRequest:
        return self._request

    def advance(self, decoded: Decoded) -> Prediction | None:
        recipe, (written,) = self._recipe, decoded.written
        if self._unanswered is None:
            self._plan = self._grounded(recipe.read_plan(written, self._last))
            self._unanswered, found = self._look_up(self._plan)
            self.input_ids = recipe.reply_input(self._utterances, self._plan, found)
            self._request = DecodeRequest(recipe.reply_prefix(self._plan))
            return None
        acts, reply = recipe.read_response(written)
        gold = self._gold if "history" in self._oracle else None
        self._history = [*self._utterances, recipe.reply(gold.delexicalized if gold else reply)]
        self._last = self._plan
        return replace(self._unanswered, response=reply, acts=acts)

    def replace_reply(self, acts: Sequence[Act], reply: str) -> None:
        self._history[-1] = self._recipe.reply(reply)

    def _grounded(self, plan: Plan) -> Plan:
        if plan.mode == "chat" or not self._ground:
            return plan
        state, domain = self._ground(self._last.state, plan.state, plan.domain)
        return Plan("task", self._recipe.schema.ordered(state), domain)

    def _look_up(self, plan: Plan) -> tuple[Prediction, str]:
        """All of the prediction but its reply, and the knowledge for the second pass."""
        known = Prediction("", plan.state, domain=plan.domain, mode=plan.mode, query=plan.query)
        if plan.mode == "task":
            db = self._database.summarize(plan.domain, plan.state)
            return replace(known, db=db), db
        return searched(known, self._search, self._gold)
