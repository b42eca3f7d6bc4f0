"""From a task corpus to a mixed one."""

import functools
import itertools
import logging
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import jax

from jtod.config import ROLES, Config, Role
from jtod.corpora.corpus import SPLITS, Corpus, Split
from jtod.corpora.selection import Selection
from jtod.errors import UserError, nearest
from jtod.search.load import open_back_end
from jtod.search.remembered import Remembered
from jtod.synthesis.faults import KnownValues
from jtod.synthesis.insertion import find_insertion_points
from jtod.synthesis.loading import load_models, model_names
from jtod.synthesis.output import Output
from jtod.synthesis.personas import divided, read_personas
from jtod.synthesis.roles import LanguageModel
from jtod.synthesis.simulation import Simulator
from jtod.synthesis.statistics import Synthesized, statistics
from jtod.synthesis.topics import Topics
from jtod.utils import cache, locks
from jtod.utils.progress import progress_bar

logger = logging.getLogger(__name__)

_PLACES = {"model", *ROLES, "url", "personas"}  # which may move, and have digests of their own
_CREDIT = (
    "The added chat turns are model-generated, and may be untrue. User: {user}. "
    "Chatbot: {chatbot}. Transition: {transition}."
)


class Synthesizer:
    """Making one checks all that can be checked before a model is loaded."""

    def __init__(self, config: Config, corpus: Corpus, folder: Path) -> None:
        if jax.process_count() > 1:
            raise UserError("a synthesis runs on one host")
        if config.search.backend == "recorded":
            raise UserError("a synthesis needs a search.backend that searches, not `recorded`")
        self._config, self._corpus, self._output = config, corpus, Output(folder)
        self._slots = self._target_slots()
        self._personas = read_personas(config.synthesis.personas)
        limits = dict(zip(SPLITS, config.synthesis.dialogues or [None] * 3, strict=True))
        self._dialogues = {
            split: Selection.of(config, split, limits[split]).read(corpus, split)
            for split in corpus.splits
        }
        if not any(self._dialogues.values()):
            raise UserError(f"{corpus.name} has no dialogue to add chat to")
        self._search = open_back_end(config.search, corpus.documents)
        if self._search.is_remote:
            self._search = Remembered(self._search, self._output.unfinished / "searches")
        self._about = self._describe()
        self._output.check(self._about)

    def run(self) -> dict[str, Any]:
        """Starts, resumes or finds it done, and gives the report."""
        output = self._output
        with locks.locked(output.folder):
            output.check(self._about)  # another run may have come first
            if not output.is_whole:
                models = load_models(self._config.synthesis)
                output.claim(self._about)
                splits = self._simulate(models)
                output.finish(self._corpus, splits, statistics(splits))
        logger.info("The corpus is in %s", output.folder)
        return output.report()

    def _target_slots(self) -> Collection[str] | None:
        known = {slot for domain in self._corpus.domains.values() for slot in domain.slots}
        for slot in set(self._config.synthesis.target_slots) - known:
            raise UserError(f"synthesis.target_slots: no slot '{slot}'{nearest(slot, known)}")
        return self._config.synthesis.target_slots or self._corpus.target_slots

    def _describe(self) -> dict[str, Any]:
        config, corpus, models = self._config, self._corpus, model_names(self._config.synthesis)
        settings = config.synthesis.model_dump(mode="json", exclude=_PLACES)
        tables = {name: table.rows for name, table in corpus.database.tables.items()}
        return {
            "setting": config.data.setting,
            "seed": config.seed,
            "data": Path(corpus.name).name,
            "credit": _CREDIT.format(**models),
            "models": models,
            "knowledge": self._search.name,
            "settings": settings,
            "digests": {
                "dialogues": cache.digest(repr(self._dialogues)),
                "tables": cache.digest(repr((corpus.domains, tables))),
                "settings": cache.digest(repr((config.data.setting, config.seed, settings))),
                "personas": cache.digest(*self._personas),
                "documents": self._search.digest,
                "models": cache.digest(*models.values(), config.synthesis.url or ""),
            },
        }

    def _simulate(self, models: Mapping[Role, LanguageModel]) -> dict[Split, list[Synthesized]]:
        config, corpus = self._config, self._corpus
        every = [(split, d) for split, dialogues in self._dialogues.items() for d in dialogues]
        values = KnownValues(corpus.database, [dialogue for _, dialogue in every])
        personas = divided(self._personas, self._dialogues)
        simulator = Simulator(
            models, config.synthesis, self._search, personas, values, corpus.read_chat, config.seed
        )
        topics = Topics(corpus.listings(), self._slots)
        points = [
            find_insertion_points(d, config.data.setting, topics, config.seed) for _, d in every
        ]
        size, outcomes = config.synthesis.batch_size, []
        with progress_bar("synthesize", "chat", sum(map(len, points))) as bar:
            for start in range(0, len(every), size):
                batch = [*itertools.chain(*points[start : start + size])]
                simulate = functools.partial(simulator.simulate, batch, bar.update)
                outcomes += self._output.batch(str(start), simulate)
                bar.update(len(outcomes) - bar.n)
        splits: dict[Split, list[Synthesized]] = {split: [] for split in self._dialogues}
        unassigned = iter(outcomes)
        for (split, dialogue), own in zip(every, points, strict=True):
            splits[split].append(Synthesized(dialogue, [*itertools.islice(unassigned, len(own))]))
        return splits
