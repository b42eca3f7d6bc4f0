"""jtod's sides on a trained run: the code of `predict`, on one device, and a `Bot`."""

import functools
import re
import time
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax

from benchmarks.side import Round, Setting, Side
from benchmarks.workload import Trained, turn_count
from jtod.bot.booking import DEMO
from jtod.bot.bot import Bot
from jtod.corpora.load import open_corpus
from jtod.dialogue.types import Dialogue
from jtod.exchange.export import export
from jtod.exchange.trained import TrainedModel
from jtod.pipeline.prediction import dialogue_decoder
from jtod.pipeline.run import Run, open_run
from jtod.runtime import compilations, devices, sharding
from jtod.search.load import open_search
from jtod.workdir import Workdir


def export_for_peers(trained: Trained, folder: Path) -> int:
    """Returns the step."""
    devices.tune_process()
    return export(TrainedModel(Workdir(trained.workdir), trained.config), None, folder)


def opened(trained: Trained) -> Run:
    config = trained.config
    return open_run(config, Workdir(trained.workdir), open_corpus(config.data))


def loaded_bot(trained: Trained) -> Bot:
    return Bot.load(trained.workdir, settings=trained.settings)


def without_reference(reply: str) -> str:
    """Each booking has its own."""
    return re.sub(rf"{DEMO}\w+", DEMO, reply)


def chat(bot: Bot, dialogues: Sequence[Dialogue]) -> Round:
    """Sends their users' messages one after the other."""
    replies: dict[str, list[str]] = {}
    seconds = []
    for dialogue in dialogues:
        conversation = bot.chat()
        for turn in dialogue.turns:
            began = time.perf_counter()
            reply = conversation.send(turn.user)
            seconds.append(time.perf_counter() - began)
            replies.setdefault(dialogue.id, []).append(without_reference(reply.text))
    return Round(len(seconds), replies, seconds)


class Compiled(Side):
    _compile_seconds = 0.0

    def warm_up(self, sample: Any) -> None:
        with compilations.recorded() as seen:
            self.run(sample)
        self._compile_seconds += sum(seconds for _, seconds in seen)
        self.facts["compile_seconds"] = round(self._compile_seconds, 1)
        if used := jax.devices()[0].memory_stats():
            self.facts["peak_device_memory_gib"] = round(used["peak_bytes_in_use"] / 2**30, 2)


class _Decoding(Compiled):
    """Its choices are jtod's own settings."""

    def __init__(self, trained: Trained) -> None:
        devices.tune_process()
        self._trained = trained

    def configure(self, setting: Setting) -> None:
        trained = self._trained.with_settings(setting)
        self.facts = {"precision": trained.config.decoding_precision}
        self._open(trained)

    @abstractmethod
    def _open(self, trained: Trained) -> None: ...


class Predicting(_Decoding):
    def _open(self, trained: Trained) -> None:
        run = opened(trained)
        model = TrainedModel(run.workdir, run.config)
        self._search = open_search(run.config, run.corpus.documents)
        self._new = functools.partial(dialogue_decoder, run, model.manifest, sharding.one_device())
        self._weights = model.weights()[1]
        self._names: list[str] = []

    def run(self, sample: Sequence[Dialogue]) -> Round:
        if self._names != (names := [f"{d.id} {len(d.turns)}" for d in sample]):
            self._names, self._decode = names, self._new(sample, self._search)
        return Round(turn_count(sample), self._decode(self._weights, lambda: None))


class Chatting(_Decoding):
    def _open(self, trained: Trained) -> None:
        self._bot = loaded_bot(trained)

    def run(self, sample: Sequence[Dialogue]) -> Round:
        return chat(self._bot, sample)
