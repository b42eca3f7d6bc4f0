"""A scored turn of a reader: one pass to read, the policy, and a pass for each act to word."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from jtod.dialogue.database import Database
from jtod.dialogue.prose import delexicalized
from jtod.dialogue.types import Act, Mode, Prediction, Turn
from jtod.policy.mentions import matcher_of
from jtod.policy.rehearsal import Rehearsal
from jtod.policy.statements import Statement, acts_of
from jtod.policy.wording import worded
from jtod.recipes.base import Conversation, Ground
from jtod.recipes.jobs import Decoded, DecodeRequest
from jtod.search.base import Search

if TYPE_CHECKING:
    from jtod.recipes.reader import Reader


class ReaderConversation(Conversation):
    def __init__(
        self, recipe: "Reader", database: Database, _: Search, oracle: Collection[str], drafts: bool
    ) -> None:
        self._recipe, self._database = recipe, database
        self._rehearsal = Rehearsal(recipe.knowledge(database))
        self._sentences: dict[Act, list[list[str]]] = {}
        self._statements: list[Statement] = []
        self.input_ids = []

    def observe(
        self,
        text: str,
        gold: Turn | None = None,
        ground: Ground | None = None,
        mode: Mode | None = None,
    ) -> None:
        message = matcher_of(self._rehearsal.known).match(text)
        self._text, self._job = text, self._recipe.reading(message, self._rehearsal.policy.cue)
        self.input_ids = self._job.input_ids

    def next_request(self, written: Sequence[Sequence[int]]) -> DecodeRequest:
        return self._job.next_request(written)

    def advance(self, decoded: Decoded) -> Prediction | None:
        recipe, rehearsal = self._recipe, self._rehearsal
        if self._job.words:
            labels = recipe.read_labels(self._job, decoded)
            self._statements = rehearsal.respond(self._text, *labels)
            state, domain = rehearsal.policy.state, rehearsal.domain_of(self._statements)
            self._unworded = Prediction(
                *("", state, None, domain, self._database.summarize(domain, state)),
                acts=acts_of(self._statements),
                user_acts=tuple(Act(domain, intent) for intent in labels.intents),
            )
        else:
            self._sentences[self._wanted()[0]] = recipe.read_sentences(decoded)
        if wanted := self._wanted():
            self._job = recipe.wording(wanted[0])
            self.input_ids = self._job.input_ids
            return None
        said = (
            worded(rehearsal.known, each, self._sentences[each.acts[0]] if each.is_free else ())
            for each in self._statements
        )
        return replace(self._unworded, response=delexicalized(said))

    def replace_reply(self, acts: Sequence[Act], reply: str) -> None:
        """It remembers no reply. A bot calls the recipe's passes itself."""

    def _wanted(self) -> list[Act]:
        free = (each.acts[0] for each in self._statements if each.is_free)
        return [act for act in free if act not in self._sentences]
