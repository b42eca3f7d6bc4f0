"""What a run is scored on, and the metrics that it gets."""

from typing import Any

from jtod.config import Config
from jtod.corpora.corpus import Corpus, Split
from jtod.corpora.selection import Selection
from jtod.errors import UserError
from jtod.scoring.judge import PROTOCOLS
from jtod.scoring.predictions import Predictions
from jtod.scoring.scorer import Scorer
from jtod.scoring.tracking import span_scores


class Evaluation:
    def __init__(self, config: Config, corpus: Corpus, split: Split) -> None:
        self.split = split
        self.dialogues = Selection.of(config, split, config.predict.max_dialogues).read(
            corpus, split
        )
        if not any(dialogue.turns for dialogue in self.dialogues):
            raise UserError(f"the {split} split of {corpus.name} has no turn to predict")
        whole = Selection.of(config, split)
        self.scorers = {protocol: Scorer(corpus, split, protocol, whole) for protocol in PROTOCOLS}
        self._setting = {
            "data": corpus.name,
            "split": split,
            "rules": config.data.rules,
            "oracle": sorted(config.predict.oracle),
        }

    def metrics(self, predictions: Predictions) -> dict[str, Any]:
        """Each protocol's scores, and the span head's if there is one."""
        metrics: dict[str, Any] = dict(self._setting)
        for protocol, scorer in self.scorers.items():
            metrics[protocol] = scorer.score(predictions).summary | self._setting
        pairs = [
            (said.spans, turn.spans)
            for dialogue in self.dialogues
            for said, turn in zip(predictions[dialogue.id], dialogue.turns, strict=True)
            if said.spans is not None
        ]
        if pairs:
            found, gold = (
                {(n, s) for n, pair in enumerate(pairs) for s in pair[side]} for side in (0, 1)
            )
            metrics["spans"] = span_scores(found, gold)
        return metrics
