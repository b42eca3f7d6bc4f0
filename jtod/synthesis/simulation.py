"""Simulating the chats of many insertion points."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from jtod.config import Role, SynthesisConfig
from jtod.corpora.chat_sets.formats import Exchange
from jtod.search.base import NO_SEARCH, Search
from jtod.synthesis.batching import Asking, run_together
from jtod.synthesis.chat import Chat
from jtod.synthesis.faults import Fault, KnownValues
from jtod.synthesis.insertion import InsertionPoint
from jtod.synthesis.roles import LanguageModel
from jtod.synthesis.writer import OutOfTries, Surroundings, Writer


@dataclass
class Outcome:
    """Of one insertion point."""

    place: int
    target: str
    is_value: bool
    result: Literal["no_target", "refused", "dropped", "kept"]  # only old batches have "refused"
    faults: list[Fault] = field(default_factory=list)  # one for each try that failed
    turns: list[Exchange] = field(default_factory=list)


@dataclass(frozen=True)
class Simulator:
    models: Mapping[Role, LanguageModel]
    config: SynthesisConfig
    search: Search
    personas: Mapping[str, Sequence[str]]  # by dialogue
    values: KnownValues
    clean: Callable[[str], str]  # gives a model's words the corpus's form
    seed: int

    def simulate(
        self, points: Sequence[InsertionPoint], on_done: Callable[[], object]
    ) -> list[Outcome]:
        taken: dict[str, list[str]] = {point.dialogue.id: [] for point in points}
        chats = [self._fill(point, taken[point.dialogue.id]) for point in points]
        return run_together(chats, self.models, on_done)

    def _fill(self, point: InsertionPoint, taken: list[str]) -> Asking[Outcome]:
        if not (target := point.target):
            return Outcome(point.place, "", False, "no_target")
        chance = random.Random(f"{self.seed} {point.dialogue.id} {point.place} chat")
        last, following = point.last_turn, point.next_turn
        before = [last.user, last.system] if last else []
        around = Surroundings(before, following.user, self.values.rivals(following), taken)
        writer = Writer(self.config, chance, around)
        search = self.search if self.models["chatbot"].follows_instructions else NO_SEARCH
        chat = Chat(point, target, writer, search)
        outcome = Outcome(point.place, target.word, bool(target.slot), "kept", writer.faults)
        try:
            length = min(point.length, self.config.max_turns)
            turns = yield from chat.turns(length, self.personas[point.dialogue.id])
        except OutOfTries:
            return replace(outcome, result="dropped")
        cleaned = [t._replace(user=self.clean(t.user), system=self.clean(t.system)) for t in turns]
        return replace(outcome, turns=cleaned)
