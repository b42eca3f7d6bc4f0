"""An MTTOD turn: one encoding, the belief, a look-up, and the response."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from jtod.dialogue.database import NO_MATCH, Database
from jtod.dialogue.grammar import Marker
from jtod.dialogue.types import GENERAL, Act, Mode, Prediction, State, Turn, changed_domains
from jtod.recipes.acts import planned_acts
from jtod.recipes.agenda import NO_AGENDA
from jtod.recipes.base import Conversation, Ground
from jtod.recipes.jobs import Decoded, DecodeRequest
from jtod.recipes.snapping import snapped
from jtod.search.base import Search

if TYPE_CHECKING:
    from jtod.recipes.mttod import Mttod, PastTurn


class _Belief(NamedTuple):
    state: State
    domain: str
    db: Marker
    user_acts: tuple[Act, ...]


class MttodConversation(Conversation):
    def __init__(
        self, recipe: "Mttod", database: Database, _: Search, oracle: Collection[str], drafts: bool
    ) -> None:
        self._recipe, self._database, self._oracle, self._drafts = recipe, database, oracle, drafts
        self._history: list[PastTurn] = []
        self._state: State = {}
        self._domain = GENERAL
        self._text = ""
        self._gold: dict[str, Turn] = {}
        self._ground: Ground | None = None
        self._user = recipe.user("")
        self._beliefs: dict[tuple[int, ...], _Belief] = {}  # of this turn, by their tokens
        self._agenda = NO_AGENDA  # before the last reply
        self._second_pass: list[DecodeRequest] = []  # for each decoder, once acts are planned
        self.input_ids = []

    def observe(
        self,
        text: str,
        gold: Turn | None = None,
        ground: Ground | None = None,
        mode: Mode | None = None,
    ) -> None:
        self._text, self._ground = text, ground
        del self._history[: -self._recipe.config.max_input_tokens]  # no input has room for more
        self._gold = dict.fromkeys(self._oracle, gold) if gold else {}
        self._user, self._beliefs, self._second_pass = self._recipe.user(text), {}, []
        self.input_ids = self._recipe.input(self._history, self._user).ids

    def next_request(self, written: Sequence[Sequence[int]]) -> DecodeRequest:
        if self._second_pass:
            return self._second_pass[len(written)]
        if written:
            return DecodeRequest(prefix=self.look_up(written[0]))
        # The draft is what the belief decoder writes if the user has changed nothing.
        known = self._history, self._state, self._domain
        return DecodeRequest(draft=self._recipe.belief_target(*known) if self._drafts else ())

    def advance(self, decoded: Decoded) -> Prediction | None:
        belief, *response = decoded.written
        may_plan = self.plans and response and not self._second_pass and "act" not in self._gold
        if may_plan and (acts := self._planned(belief, response[0])):
            prefix = self._recipe.response_prefix(self._belief(belief).db, acts)
            self._second_pass = [DecodeRequest(belief, limit=len(belief)), DecodeRequest(prefix)]
            return None
        return self.conclude(belief, response[0] if response else (), decoded.tags)

    def look_up(self, belief_ids: Sequence[int]) -> list[int]:
        """What the response decoder is to start with. This changes nothing."""
        acts = self._recipe.acts_of(self._gold["act"]) if "act" in self._gold else None
        return self._recipe.response_prefix(self._belief(belief_ids).db, acts)

    def conclude(
        self, belief_ids: Sequence[int], response_ids: Sequence[int], tags: Sequence[int] | None
    ) -> Prediction:
        recipe = self._recipe
        state, domain, db, user_acts = self._belief(belief_ids)
        acts, reply = recipe.read_response(response_ids)
        remembered = self._gold["belief"].state if "belief" in self._gold else state
        if gold := self._gold.get("history"):
            gold_db = self._database.summarize(gold.domain, gold.state)
            answer = gold_db, recipe.acts_of(gold), recipe.reply_of(gold)
        else:
            answer = db, acts, reply
        self._agenda = recipe.agenda(self._history, user_acts)
        past = recipe.past_turn(self._user, remembered, domain, *answer, self._agenda)
        self._history.append(past)
        self._state, self._domain = state, domain
        spans = None if tags is None else recipe.read_spans(self._text, tags[: len(self.input_ids)])
        return Prediction(
            reply, state, domain=domain, db=db, acts=acts, spans=spans, user_acts=user_acts
        )

    def replace_reply(self, acts: Sequence[Act], reply: str) -> None:
        recipe, state, domain = self._recipe, self._state, self._domain
        known = [act for act in acts if act.intent in recipe.schema.intents]
        db = self._database.summarize(domain, state)
        past = recipe.past_turn(self._user, state, domain, db, known, reply, self._agenda)
        self._history[-1] = past

    def _planned(
        self, belief_ids: Sequence[int], response_ids: Sequence[int]
    ) -> Sequence[Act] | None:
        recipe, belief = self._recipe, self._belief(belief_ids)
        state = self._gold["belief"].state if "belief" in self._gold else belief.state
        return planned_acts(
            recipe.read_response(response_ids)[0],
            recipe.agenda(self._history, belief.user_acts),
            recipe.schema,
            state,
            lambda domain: self._database.summarize(domain, state) != NO_MATCH,
        )

    def _belief(self, ids: Sequence[int]) -> _Belief:
        """Both the look-up and the conclusion need it."""
        if (key := tuple(ids)) not in self._beliefs:
            self._beliefs[key] = self._read_belief(ids)
        return self._beliefs[key]

    def _read_belief(self, ids: Sequence[int]) -> _Belief:
        state, named = self._recipe.read_belief(ids, self._history)
        if "domain" in self._gold:
            named = self._gold["domain"].domain
        domain = named or [self._domain, *changed_domains(self._state, state)][-1]
        if self.snaps:
            state = snapped(self._state, state, domain, self._text, self._database)
        if self._ground:
            state, domain = self._ground(self._state, state, domain)
            state = self._recipe.schema.ordered(state)
        searched = self._gold["belief"].state if "belief" in self._gold else state
        db = self._database.summarize(domain, searched)
        return _Belief(state, domain, db, self._recipe.read_user_acts(ids))
