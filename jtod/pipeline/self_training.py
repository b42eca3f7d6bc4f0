"""Self-training on task success, after SUIT (Kaiser, Ernst and Szarvas, 2024).

A round plays some training dialogues, samples again those that failed, and finds the turns that
made the difference. It then trains on those, among turns of the corpus.
"""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np
from pydantic import TypeAdapter

from jtod.config import Config
from jtod.corpora.builder import TokenizedSplit
from jtod.corpora.selection import Selection
from jtod.dialogue.types import Dialogue, Prediction, Turn
from jtod.errors import UserError
from jtod.model.t5 import Blueprint
from jtod.pipeline.prediction import as_scored, dialogue_decoder
from jtod.pipeline.preparation import checked_examples
from jtod.pipeline.run import Run
from jtod.recipes.base import Example
from jtod.runtime import hosts, sharding
from jtod.scoring.scorer import Scorer
from jtod.search.load import open_search
from jtod.training.checkpoints import Checkpoints
from jtod.utils import files
from jtod.workdir import Manifest, Workdir

logger = logging.getLogger(__name__)

T = TypeVar("T")

_MOST_OF_A_ROUND = 0.5  # the rest is the corpus's, which keeps the wording human


class Round(NamedTuple):
    number: int
    start: int  # the run's steps before it
    end: int

    def has_begun(self, workdir: Workdir) -> bool:
        return workdir.round_file(self.number).exists()

    def has_ended(self, workdir: Workdir) -> bool:
        is_scored = Checkpoints(workdir.checkpoints).dev_score(self.end) is not None
        return is_scored or (workdir.latest_step or 0) > self.end


@dataclass(frozen=True)
class _Samples:
    """What a round's file holds, so that a resumed run trains on the same turns."""

    start: int
    end: int
    played: int
    failed: int
    decisive: list[Dialogue]  # each ends with the turn that is trained on


_SAMPLES = TypeAdapter(_Samples)


def rounds(run: Run, after: int) -> list[Round]:
    """Refuses settings that would move a round which has begun."""
    settings, workdir = run.config.self_training, run.workdir
    if settings.rounds:
        run.config.recipe.require_conversation("self-training")
    starts = [after + number * settings.steps for number in range(settings.rounds)]
    planned = [Round(n, start, start + settings.steps) for n, start in enumerate(starts, 1)]
    for each in planned or [Round(1, after, after)]:
        saved = _read(workdir, each) if each.has_begun(workdir) else each
        if saved.start != each.start or (planned and saved.end != each.end):
            raise workdir.different_run(
                f"its round {each.number} of self-training takes the steps {saved.start + 1} to "
                f"{saved.end}, which train.max_steps and self_training.steps cannot change"
            )
    return planned


def round_config(config: Config) -> Config:
    """The loss on dev says nothing about success, so each round is scored on all of dev."""
    settings = config.self_training
    changes = {
        "max_steps": settings.steps,
        "checkpoint_every": settings.steps,
        "learning_rate": config.train.learning_rate * settings.rate_share,
        "schedule": "linear",
        "best_by": "combined",
        "dev_dialogues": None,
    }
    greedy = config.predict.model_copy(update={"temperature": 0.0})
    return config.model_copy(
        update={"train": config.train.model_copy(update=changes), "predict": greedy}
    )


def mixture(run: Run, manifest: Manifest, stage: Round, corpus: TokenizedSplit) -> TokenizedSplit:
    """The turns of a round's steps."""
    config = run.config
    decisive = [
        {name: np.asarray(values, np.int32) for name, values in example.items()}
        for dialogue in _samples(run, manifest, stage).decisive
        for example in _of_last_turn(run, dialogue)
    ]
    count = config.self_training.steps * config.train.batch_size
    examples = (decisive * config.self_training.repeats)[: int(_MOST_OF_A_ROUND * count)]
    order = np.random.default_rng([config.seed, stage.number]).permutation(len(corpus.examples))
    examples += [dict(corpus.examples[n]) for n in np.resize(order, count - len(examples)).tolist()]
    lengths = {name: np.array([len(each[name]) for each in examples]) for name in corpus.lengths}
    return replace(corpus, examples=examples, lengths=lengths)


def _of_last_turn(run: Run, dialogue: Dialogue) -> list[Example]:
    earlier = run.recipe.examples(replace(dialogue, turns=dialogue.turns[:-1]), run.corpus.database)
    return list(checked_examples(run.recipe, dialogue, run.corpus))[len(earlier) :]


def decisive_turns(
    good: Sequence[T], bad: Sequence[T], succeeds: Callable[[Sequence[T]], bool]
) -> Iterator[int]:
    """The places at which one turn, taken from the other dialogue, would turn the verdict."""
    for place, (right, wrong) in enumerate(zip(good, bad, strict=True)):
        if right != wrong and (
            succeeds([*bad[:place], right, *bad[place + 1 :]])
            or not succeeds([*good[:place], wrong, *good[place + 1 :]])
        ):
            yield place


def _read(workdir: Workdir, stage: Round) -> _Samples:
    with files.reading(path := workdir.round_file(stage.number)):
        return _SAMPLES.validate_json(path.read_bytes())


def _samples(run: Run, manifest: Manifest, stage: Round) -> _Samples:
    workdir = run.workdir
    if hosts.on_any(stage.has_begun(workdir)):
        return _read(workdir, stage)
    samples = _sample(run, manifest, stage)
    path = workdir.round_file(stage.number)
    hosts.as_leader(lambda: files.write(path, _SAMPLES.dump_json(samples)))
    return samples


def _sample(run: Run, manifest: Manifest, stage: Round) -> _Samples:
    config, corpus, settings = run.config, run.corpus, run.config.self_training
    selection, search = Selection.of(config, "train"), open_search(config, corpus.documents)
    scorer = Scorer(corpus, "train", "standard", selection)
    mesh = sharding.make_mesh(config.mesh, manifest.architecture)
    shapes = Blueprint(manifest.architecture).shapes
    _, weights = Checkpoints(run.workdir.checkpoints).load_weights(shapes, mesh, stage.start)

    def play(dialogues: Sequence[Dialogue], **changes: object) -> list[Dialogue]:
        if not dialogues:
            return []
        predict = config.predict.model_copy(update={"oracle": (), "top_p": 1.0} | changes)
        player = run._replace(config=config.model_copy(update={"predict": predict}))
        numbered = [replace(dialogue, id=str(n)) for n, dialogue in enumerate(dialogues)]
        said = dialogue_decoder(player, manifest, mesh, numbered, search)(weights, lambda: None)
        return list(map(_as_played, dialogues, said.values()))

    def succeeds(name: str, turns: Sequence[Turn]) -> bool:
        said = [Prediction(turn.delexicalized, turn.state, domain=turn.domain) for turn in turns]
        return scorer.succeeds(name, as_scored(said, corpus))

    def differences(good: Dialogue, bad: Dialogue) -> Iterator[int]:
        return decisive_turns(good.turns, bad.turns, lambda turns: succeeds(bad.id, turns))

    chance = random.Random(f"{config.seed} {stage.number}")
    goals = [dialogue for dialogue in selection.read(corpus, "train") if dialogue.goal]
    if not goals:
        raise UserError(f"self-training needs goals, and {corpus.name} has none for training")
    humans = {d.id: d for d in chance.sample(goals, min(settings.dialogues, len(goals)))}
    played = play(list(humans.values()), plan=False, temperature=0.0)
    failures = {d.id: d for d in played if not succeeds(d.id, d.turns)}
    again = [humans[name] for name in failures] * settings.samples
    decisive: dict[tuple[str, int], Dialogue] = {}
    for sample in play(again, temperature=settings.temperature, seed=chance.randrange(2**32)):
        if succeeds(sample.id, sample.turns):
            for place in differences(sample, failures[sample.id]):
                decisive[sample.id, place] = replace(sample, turns=sample.turns[: place + 1])
    logger.info(
        "Self-training, round %d: %d of %d dialogues failed, and %d sampled turns mend them",
        *(stage.number, len(failures), len(played), len(decisive)),
    )
    return _Samples(stage.start, stage.end, len(played), len(failures), list(decisive.values()))


def _as_played(dialogue: Dialogue, predictions: Sequence[Prediction]) -> Dialogue:
    """With the model's part in place of the human's, in each task turn.

    A chat reply in such a turn gives nothing that a goal asks for, so it is never decisive.
    """
    turns = (
        turn
        if turn.mode == "chat"
        else replace(
            turn,
            system=said.response,
            delexicalized=said.response,
            state=said.state or {},
            domain=said.domain or turn.domain,
            acts=said.acts,
        )
        for turn, said in zip(dialogue.turns, predictions, strict=True)
    )
    return replace(dialogue, turns=tuple(turns))
