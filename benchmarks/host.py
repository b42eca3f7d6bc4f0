"""The Python work of a prediction, with a stand-in for a device that takes no time.

The engine, the conversations and the database are the real ones. The stand-in writes the labels.
"""

import gc
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from unittest import mock

import numpy as np

from benchmarks.side import Round, Side
from benchmarks.workload import DECODERS, turn_count
from jtod.config import Config
from jtod.corpora.load import open_corpus
from jtod.decoding.engine import Engine
from jtod.decoding.predictor import Backlog, Predictor
from jtod.decoding.programs import Chosen, programs_of
from jtod.decoding.stages import DecodeBatch, Loaded, Stages
from jtod.dialogue.types import Dialogue
from jtod.main import OBJECTS_BETWEEN_COLLECTIONS
from jtod.model.architecture import tiny
from jtod.model.compute import Compute
from jtod.model.t5 import Blueprint
from jtod.pipeline.dialogues import Rollout, predict_dialogues
from jtod.pipeline.preparation import new_recipe
from jtod.recipes.base import Example
from jtod.recipes.jobs import Decoded, DecodeRequest
from jtod.recipes.tokenizer import EOS
from jtod.runtime import sharding

_BATCH = 512  # as on an accelerator


def _encode(_: object, array: Any, ids: np.ndarray, *__: object) -> tuple[Any, np.ndarray]:
    return array, np.ones_like(ids)


def _generate(*arguments: Any) -> tuple[None, DecodeBatch]:
    chosen: Chosen = arguments[4]
    batch, leave = chosen.batch, (*arguments, len(chosen.rows))[5]
    left = np.maximum(np.asarray(batch.limit - batch.position), 0)
    steps = np.sort(np.append(left, 0))[-1 - leave]
    return None, batch._replace(position=batch.position + np.minimum(left, steps))


class _Labelled:
    """A turn whose requests are worked out, and then replaced by its labels."""

    def __init__(self, rollout: Rollout, labels: Mapping[str, Sequence[Example]]) -> None:
        self.rollout, self.input_ids = rollout, rollout.input_ids
        self._labels = labels[rollout.dialogue.id][len(rollout.predictions)]

    def next_request(self, written: Sequence[Sequence[int]]) -> DecodeRequest:
        self.rollout.next_request(written)
        gold = self._labels[DECODERS[len(written)]]
        return DecodeRequest(gold, limit=len(gold))


class HostWork(Side):
    def __init__(self, config: Config, dialogues: list[Dialogue]) -> None:
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)  # as the command line does
        corpus = open_corpus(config.data)
        self._config, self._database = config, corpus.database
        self._recipe = new_recipe(config, corpus)
        labeller, database = new_recipe(config, corpus), open_corpus(config.data).database
        self._labels = {d.id: labeller.examples(d, database) for d in dialogues}  # warms no cache
        blueprint = Blueprint(tiny(2), Compute(platform="gpu"))
        self._stages = Stages(blueprint, np.ones(2, bool), EOS, dict.fromkeys(DECODERS, 160))
        self.facts = {}

    def warm_up(self, sample: object) -> None:
        """None, as a prediction meets its words for the first time too."""

    def run(self, sample: Sequence[Dialogue]) -> Round:
        stages = self._stages
        predictor = Predictor(stages, sharding.one_device(), _BATCH)
        loaded = Loaded({"embedding": None}, dict.fromkeys(DECODERS, mock.Mock()))

        def decode(rollouts: Backlog[Rollout]) -> Iterator[tuple[Rollout, Decoded]]:
            backlog: Backlog[_Labelled] = Backlog()

            def label_the_waiting() -> None:
                for rollout in rollouts.take(len(rollouts)):
                    backlog.add(_Labelled(rollout, self._labels))

            label_the_waiting()
            for job, decoded in predictor.decode(loaded, backlog):
                yield job.rollout, decoded
                label_the_waiting()

        def empty(_: object, slots: int, buckets: Any) -> tuple[np.ndarray, list[None]]:
            return np.zeros((slots, buckets.longest_input, 0)), [None] * len(DECODERS)

        stand_ins = {"empty": empty, "encode": _encode, "generate": _generate}
        with (
            mock.patch.multiple(programs_of(stages), **stand_ins),  # type: ignore[call-overload]
            mock.patch.object(Engine, "compilations", return_value=[]),
        ):
            predict_dialogues(decode, self._recipe, self._database, self._config.predict, sample)
        return Round(turn_count(sample))
