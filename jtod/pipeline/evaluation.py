"""What a run is scored on, and the predictions, metrics and report that it leaves."""

import re
from pathlib import Path
from typing import Any

from jtod.config import Config, DataConfig
from jtod.config.loading import build
from jtod.corpora.corpus import Corpus, Split
from jtod.corpora.selection import Selection
from jtod.errors import UserError
from jtod.scoring.conditions import conditions, saved_conditions
from jtod.scoring.judge import PROTOCOLS
from jtod.scoring.predictions import Predictions, write_predictions
from jtod.scoring.report.page import write_report
from jtod.scoring.scorer import Scorer
from jtod.scoring.tracking import span_scores
from jtod.search.load import open_search
from jtod.utils import cache, files
from jtod.workdir import ON_OTHER_DATA, Workdir


def results_name(config: Config, workdir: Workdir, split: Split) -> str:
    """Results on other data than the run's own get a name of their own, and so replace nothing."""
    source = _source(config.data)
    if source == _source(build(workdir.settings()).data):
        return split
    label = re.sub(r"\W+", "-", Path(config.data.path or "multiwoz").name)[:40]
    return f"{split}{ON_OTHER_DATA}{label}-{cache.digest(*source)[:6]}"


def predicted_name(config: Config, workdir: Workdir, split: Split) -> str:
    """The name of the saved predictions for the config's data.

    If there are none, it is that of the run's own predictions, as the run's data may have moved.
    """
    name = results_name(config, workdir, split)
    return name if workdir.predictions_file(name).exists() else split


def _source(data: DataConfig) -> list[str]:
    chats = [str(data.chats), data.setting] if data.chats or data.synthesize else []
    return [data.path or data.version, *chats]


class Evaluation:
    """Making one reads and checks its data. `name`, by default the split's, names its files."""

    def __init__(self, config: Config, corpus: Corpus, split: Split, name: str = "") -> None:
        self.name = name or split
        chosen = Selection.of(config, split, config.predict.max_dialogues)
        self.dialogues = chosen.read(corpus, split)
        if not any(dialogue.turns for dialogue in self.dialogues):
            raise UserError(f"the chosen {split} dialogues of {corpus.name} have no turn")
        whole = Selection.of(config, split)
        self._scorers = [Scorer(corpus, split, protocol, whole) for protocol in PROTOCOLS]
        given = saved_conditions(config.predict)
        self._setting = {"data": corpus.name, "split": split, "rules": config.data.rules, **given}
        if corpus.left_out:
            self._setting["left_out"] = corpus.left_out
        self.search = open_search(config, corpus.documents)
        decisive = [corpus.fingerprint(split), repr(chosen), config.decoding_precision]
        decisive += given.pop("oracle")
        decisive += [f"{name} {value}" for name, value in given.items() if value]
        if config.decoding_precision in ("int8", "bfloat16"):  # these round by the batch's shape
            decisive.append(f"{config.predict.draft} {config.predict.batch_size}")
        if config.recipe.chats:
            self._setting["knowledge"] = self.search.name
            decisive.append(self.search.digest)
        if bias := config.flat().get("recipe.chat_bias"):
            self._setting["chat_bias"] = bias
            decisive.append(f"chat_bias {bias}")
        self._facts = {
            "model": "tiny and random" if config.model.tiny else Path(config.model.backbone).name,
            "rules": config.data.rules,
            **conditions(self._setting),
        }
        self._digest = cache.digest(*decisive)

    def saved(self, workdir: Workdir, step: int) -> dict[str, Any] | None:
        """The metrics, if the workdir has them for this very evaluation and checkpoint."""
        metrics = workdir.metrics().get(self.name, {})
        is_same = (metrics.get("digest"), metrics.get("step")) == (self._digest, step)
        return metrics if is_same and not metrics.get("failed_searches") else None

    def save(self, workdir: Workdir, step: int, predictions: Predictions) -> None:
        write_predictions(workdir.predictions_file(self.name), predictions)
        results = [scorer.score(predictions) for scorer in self._scorers]
        facts = self._facts | {"step": str(step)}
        report = workdir.report_file(self.name)
        write_report(report, results, self.dialogues, facts, workdir.curves(), step=step)
        metrics = {
            **self._setting,
            "step": step,
            "digest": self._digest,
            **{r.summary["protocol"]: r.summary | self._setting for r in results},
            **self._span_metrics(predictions),
        }
        if mixed := metrics["standard"].get("mixed"):
            metrics["mixed"] = mixed
        if "knowledge" in metrics:
            turns = (turn for turns in predictions.values() for turn in turns)
            metrics["failed_searches"] = sum(turn.search_failed for turn in turns)
        files.write_json(workdir.metrics_file, workdir.metrics() | {self.name: metrics})

    def _span_metrics(self, predictions: Predictions) -> dict[str, Any]:
        found: set[object] = set()
        gold: set[object] = set()
        for dialogue in self.dialogues:
            for number, said in enumerate(predictions[dialogue.id]):
                if said.spans is None:  # the model has no span head
                    return {}
                found.update((dialogue.id, number, span) for span in said.spans)
                gold.update((dialogue.id, number, span) for span in dialogue.turns[number].spans)
        return {"spans": span_scores(found, gold)}
