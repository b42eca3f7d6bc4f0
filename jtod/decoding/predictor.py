"""Decoding whole dialogues, a batch of turns at a time."""

import heapq
from collections.abc import Mapping, Sequence

import jax
import numpy as np
from jax.sharding import Mesh

from jtod.config import PredictConfig
from jtod.decoding.stages import Stages
from jtod.decoding.turn import compile_turn
from jtod.dialogue.database import Database
from jtod.dialogue.types import Dialogue, Prediction
from jtod.heap import HEAP
from jtod.model.t5 import Blueprint, Weights
from jtod.progress import progress_bar
from jtod.recipes.conversation import Conversation
from jtod.recipes.mttod import Mttod
from jtod.recipes.tokenizer import EOS

_WIDTH_STEP = 128  # inputs are padded to a multiple of this, and each width compiles once


def _padded(rows: Sequence[Sequence[int]], count: int, width: int) -> np.ndarray:
    array = np.zeros((count, width), np.int32)
    for target, row in zip(array, rows, strict=False):
        target[: len(row)] = row[:width]
    return array


class Predictor:
    def __init__(
        self,
        config: PredictConfig,
        recipe: Mttod,
        database: Database,
        blueprint: Blueprint,
        lengths: Mapping[str, int],
        mesh: Mesh,
    ) -> None:
        self._config, self._recipe, self._database = config, recipe, database
        self._lengths, self._devices = lengths, mesh.size
        self._batch: Sequence[Conversation] = ()
        stages = Stages(blueprint, recipe.tokenizer.emittable(blueprint.arch.vocab_size), EOS)
        self._turn = compile_turn(stages, lengths, bool(recipe.span_tags), self._look_up, mesh)

    def predict(
        self, weights: Weights, dialogues: Sequence[Dialogue]
    ) -> dict[str, list[Prediction]]:
        oracle = self._config.oracle
        talks = [Conversation(self._recipe, self._database, oracle) for _ in dialogues]
        predictions: list[list[Prediction]] = [[] for _ in dialogues]
        # Shortest input first, so that a batch's inputs are about equally long.
        waiting: list[tuple[int, int]] = []

        def hear_next(index: int) -> None:
            for turn in dialogues[index].turns[len(predictions[index]) :][:1]:
                talks[index].hear(turn.user, turn if oracle else None)
                heapq.heappush(waiting, (len(talks[index].input_ids), index))

        for index in range(len(dialogues)):
            hear_next(index)
        size = min(self._config.batch_size, len(waiting))
        with progress_bar("predict", "turn", sum(len(d.turns) for d in dialogues)) as bar:
            while waiting:
                chosen = [heapq.heappop(waiting)[1] for _ in range(min(size, len(waiting)))]
                answers = self.answer(weights, [talks[index] for index in chosen], size)
                for index, answer in zip(chosen, answers, strict=True):
                    predictions[index].append(answer)
                    hear_next(index)
                bar.update(len(chosen))
                HEAP.release_surplus()
        return {dialogue.id: turns for dialogue, turns in zip(dialogues, predictions, strict=True)}

    def answer(
        self, weights: Weights, talks: Sequence[Conversation], size: int
    ) -> list[Prediction]:
        """One turn of each of `talks`, which have heard their users, in a batch of `size` rows."""
        inputs = [talk.input_ids for talk in talks]
        rows = -(-size // self._devices) * self._devices
        width = -(-max(map(len, inputs)) // _WIDTH_STEP) * _WIDTH_STEP
        self._batch = talks
        belief, response, tags = jax.device_get(self._turn(weights, _padded(inputs, rows, width)))
        return [
            talk.conclude(
                belief[row],
                () if response is None else response[row],
                None if tags is None else tags[row],
            )
            for row, talk in enumerate(talks)
        ]

    def _look_up(self, rows: np.ndarray, beliefs: np.ndarray) -> np.ndarray:
        pairs = zip(np.asarray(rows).tolist(), np.asarray(beliefs).tolist(), strict=True)
        prefixes = [self._batch[row].look_up(ids) for row, ids in pairs if row < len(self._batch)]
        return _padded(prefixes, len(rows), self._lengths["response"])
