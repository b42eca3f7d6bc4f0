"""Predicting whole dialogues, each turn from what the model wrote before."""

import random
from collections.abc import Callable, Iterable, Sequence

from jtod.config import PredictConfig
from jtod.decoding.predictor import Backlog
from jtod.dialogue.database import Database
from jtod.dialogue.types import Dialogue, Prediction
from jtod.recipes.base import Conversation, Recipe
from jtod.recipes.jobs import Decoded, DecodeRequest
from jtod.search.base import NO_SEARCH, RECORDED, Search
from jtod.utils.progress import progress_bar


class Rollout:
    """A conversation that hears a dialogue's user turns. With a `seed`, its decoders sample."""

    def __init__(self, conversation: Conversation, dialogue: Dialogue, seed: int | None) -> None:
        self.conversation, self.dialogue, self._seed = conversation, dialogue, seed
        self.predictions: list[Prediction] = []
        self._passes = 0

    @property
    def input_ids(self) -> Sequence[int]:
        return self.conversation.input_ids

    def next_request(self, written: Sequence[Sequence[int]]) -> DecodeRequest:
        request = self.conversation.next_request(written)
        if self._seed is None:
            return request
        # So a sample does not depend on the batch, the host or the other dialogues.
        place = f"{self._seed} {self.dialogue.id} {self._passes} {len(written)}"
        return request._replace(seed=random.Random(place).randrange(1, 2**31))

    def advance(self, decoded: Decoded) -> bool:
        """Whether the turn has ended."""
        self._passes += 1
        if prediction := self.conversation.advance(decoded):
            self.predictions.append(prediction)
        return prediction is not None


def predict_dialogues(
    decode: Callable[[Backlog[Rollout]], Iterable[tuple[Rollout, Decoded]]],
    recipe: Recipe,
    database: Database,
    config: PredictConfig,
    dialogues: Sequence[Dialogue],
    search: Search = NO_SEARCH,
) -> dict[str, list[Prediction]]:
    backlog: Backlog[Rollout] = Backlog()
    reads_gold = config.oracle or search is RECORDED

    def begin(dialogue: Dialogue) -> Rollout:
        conversation = recipe.converse(database, search, config.oracle, config.draft)
        conversation.plans, conversation.snaps = config.plan, config.snap
        rollout = Rollout(conversation, dialogue, config.seed if config.temperature else None)
        observe_next(rollout)
        return rollout

    def observe_next(rollout: Rollout) -> None:
        for turn in rollout.dialogue.turns[len(rollout.predictions) :][:1]:
            rollout.conversation.observe(turn.user, turn if reads_gold else None)
            backlog.add(rollout)

    rollouts = list(map(begin, dialogues))
    with progress_bar("predict", "turn", sum(len(d.turns) for d in dialogues)) as bar:
        for rollout, decoded in decode(backlog):
            if rollout.advance(decoded):
                observe_next(rollout)
                bar.update()
            else:
                backlog.add(rollout)
    return {rollout.dialogue.id: rollout.predictions for rollout in rollouts}
