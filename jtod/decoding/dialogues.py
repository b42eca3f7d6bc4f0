"""Predicting whole dialogues, each turn from what the model wrote before."""

from collections.abc import Callable, Iterable, Sequence

from jtod.config import PredictConfig
from jtod.decoding.jobs import Cue, Decoded
from jtod.decoding.predictor import Backlog
from jtod.dialogue.database import Database
from jtod.dialogue.types import Dialogue, Prediction
from jtod.progress import progress_bar
from jtod.recipes.conversation import Conversation
from jtod.recipes.mttod import Mttod


class Talk:
    """A conversation's present turn, as a job."""

    def __init__(self, conversation: Conversation, drafts: bool = True) -> None:
        self.conversation = conversation
        self._drafts = drafts

    @property
    def input_ids(self) -> Sequence[int]:
        return self.conversation.input_ids

    def cue(self, written: Sequence[Sequence[int]]) -> Cue:
        if written:
            return Cue(prefix=self.conversation.look_up(written[0]))
        return Cue(draft=self.conversation.belief_draft() if self._drafts else ())

    def conclude(self, decoded: Decoded) -> Prediction:
        belief, *response = decoded.written
        return self.conversation.conclude(belief, response[0] if response else (), decoded.tags)


def predict_dialogues(
    decode: Callable[[Backlog[Talk]], Iterable[tuple[Talk, Decoded]]],
    recipe: Mttod,
    database: Database,
    config: PredictConfig,
    dialogues: Sequence[Dialogue],
) -> dict[str, list[Prediction]]:
    talks = {
        Talk(Conversation(recipe, database, config.oracle), config.draft): d for d in dialogues
    }
    predictions: dict[str, list[Prediction]] = {dialogue.id: [] for dialogue in dialogues}
    backlog: Backlog[Talk] = Backlog()

    def hear_next(talk: Talk) -> None:
        dialogue = talks[talk]
        for turn in dialogue.turns[len(predictions[dialogue.id]) :][:1]:
            talk.conversation.hear(turn.user, turn if config.oracle else None)
            backlog.add(talk)

    for talk in talks:
        hear_next(talk)
    with progress_bar("predict", "turn", sum(len(d.turns) for d in dialogues)) as bar:
        for talk, decoded in decode(backlog):
            predictions[talks[talk].id].append(talk.conclude(decoded))
            hear_next(talk)
            bar.update()
    return predictions
