"""A peer's decoding engine in the place of jtod's, under jtod's own recipe and bot."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks import ours
from benchmarks.side import Round, Setting, Side
from benchmarks.workload import Trained, turn_count
from jtod.decoding.predictor import Backlog
from jtod.dialogue.types import Dialogue
from jtod.exchange.exported import read_description
from jtod.pipeline.dialogues import Rollout, predict_dialogues
from jtod.pipeline.prediction import as_scored
from jtod.recipes.jobs import Decoded, Job
from jtod.search.load import open_search
from jtod.utils import files

Tokens = Sequence[int]


class Engine(ABC):
    """Decodes greedily from an export. It passes over drafts, which change only the speed."""

    facts: dict[str, Any]

    def __init__(self, export: Path) -> None:
        self._most = read_description(export)[0].manifest.max_tokens  # by decoder
        first = export / next(iter(self._most))
        self._suppressed = files.read_json(first / "generation_config.json")["suppress_tokens"]

    def decode(self, job: Job) -> Decoded:
        """As a bot asks for it."""
        return self.decode_all([job])[0]

    def decode_all(self, jobs: Sequence[Job]) -> list[Decoded]:
        source, tags = self._encode([job.input_ids for job in jobs])
        written: list[list[list[int]]] = [[] for _ in jobs]
        for name, most in self._most.items():
            requests = [job.next_request(own) for job, own in zip(jobs, written, strict=True)]
            limits = [min(request.limit or most, most) for request in requests]
            tokens = {row: request.prefix for row, request in enumerate(requests)}
            # A row that is forced to its end, as the belief is once acts are planned, is free.
            if rows := [row for row, prefix in tokens.items() if len(prefix) < limits[row]]:
                whole = self._write(name, source, rows, [tokens[row] for row in rows])
                tokens.update(zip(rows, whole, strict=True))
            for row, own in enumerate(written):
                own.append(list(tokens[row][: limits[row]]))
        return list(map(Decoded, written, tags))

    @abstractmethod
    def _encode(self, inputs: Sequence[Tokens]) -> tuple[Any, Sequence[list[int] | None]]:
        """What `_write` reads, and each input's span tags."""

    @abstractmethod
    def _write(
        self, decoder: str, source: Any, rows: Sequence[int], prefixes: Sequence[Tokens]
    ) -> Sequence[Tokens]:
        """For those rows of the source, the prefix and what follows, up to and with the end."""


class _Peer(Side):
    def __init__(self, export: Path, engine: str) -> None:
        self._export, self._kind = export, pkgutil.resolve_name(engine)

    def configure(self, setting: Setting) -> None:
        self._engine: Engine = self._kind(self._export, setting)
        self.facts = self._engine.facts

    def warm_up(self, sample: Sequence[Dialogue]) -> None:
        self.run([replace(dialogue, turns=dialogue.turns[:1]) for dialogue in sample[:4]])


class Predicting(_Peer):
    """All dialogues advance together, and their waiting turns are sorted by length."""

    def __init__(self, trained: Trained, export: Path, engine: str) -> None:
        super().__init__(export, engine)
        self._run = ours.opened(trained)
        self._search = open_search(self._run.config, self._run.corpus.documents)

    def run(self, sample: Sequence[Dialogue]) -> Round:
        recipe, corpus, settings = self._run.recipe, self._run.corpus, self._run.config.predict
        said = predict_dialogues(
            self._decode, recipe, corpus.database, settings, sample, self._search
        )
        return Round(turn_count(sample), {n: as_scored(each, corpus) for n, each in said.items()})

    def _decode(self, backlog: Backlog[Rollout]) -> Iterator[tuple[Rollout, Decoded]]:
        while jobs := backlog.take(len(backlog)):
            yield from zip(jobs, self._engine.decode_all(jobs), strict=True)


class Chatting(_Peer):
    def __init__(self, trained: Trained, export: Path, engine: str) -> None:
        super().__init__(export, engine)
        self._bot = ours.loaded_bot(trained)

    def configure(self, setting: Setting) -> None:
        super().configure(setting)
        assert self._bot.dispatcher  # under any other name, jtod's engine would go on answering
        self._bot.dispatcher = self._engine  # type: ignore[assignment]

    def run(self, sample: Sequence[Dialogue]) -> Round:
        return ours.chat(self._bot, sample)
