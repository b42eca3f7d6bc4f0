"""A run's stages: prepare, train, and predict with scores."""

import functools
import logging
import time
from collections.abc import Sequence
from typing import Any

import jax

from jtod import cache, devices
from jtod.config import Config
from jtod.corpora.builder import TokenizedSplit
from jtod.corpora.corpus import Corpus, Split
from jtod.corpora.selection import Selection
from jtod.decoding.predictor import Predictor
from jtod.dialogue.types import Dialogue
from jtod.errors import UserError
from jtod.evaluation import Evaluation
from jtod.initial import initial_model
from jtod.model.t5 import Blueprint, Weights
from jtod.preparation import new_recipe, tokenize
from jtod.recipes.mttod import Mttod
from jtod.recipes.tokenizer import Tokenizer
from jtod.scoring.judge import PROTOCOLS
from jtod.scoring.predictions import Predictions
from jtod.scoring.scorer import Scorer
from jtod.training.checkpoints import Checkpoints
from jtod.training.loop import Trainer
from jtod.training.stream import Stream
from jtod.workdir import Manifest, Workdir

logger = logging.getLogger(__name__)


def _room_for(lengths: Sequence[int]) -> int:
    """How many tokens a decoder may write: a quarter more than training ever showed it."""
    return int(max(lengths)) * 5 // 4 + 4


class Run:
    """Each stage checks all that it needs before it writes to the workdir."""

    def __init__(self, config: Config, workdir: Workdir, corpus: Corpus) -> None:
        self.config, self.workdir, self.corpus = config, workdir, corpus
        self._mesh = devices.make_mesh()
        self._manifest: Manifest | None = None
        if workdir.is_trained:
            self._manifest, pieces = workdir.load_model()
            tokenizer = Tokenizer(pieces, self._manifest.markers)
            self.recipe = Mttod(config.recipe, self._manifest.schema, tokenizer)
        else:
            self.recipe = new_recipe(config, self.corpus)

    def prepare(self) -> dict[str, dict[str, int]]:
        """Fills the cache for training and scoring, and counts what each split has."""
        counts = {}
        for split in self.corpus.splits:
            turns = self._tokenized(split)
            counts[split] = {"dialogues": turns.dialogues, "turns": len(turns.examples)}
            for protocol in PROTOCOLS if split != "train" else ():
                Scorer(self.corpus, split, protocol, Selection.of(self.config, split))
        if self.workdir.is_trained:
            self._training_data()
        else:
            with self.workdir.locked():
                self.workdir.save_config(self.config)
        return counts

    def train(self) -> None:
        """Starts, resumes, or finds that nothing is left to do."""
        train, dev, digest = self._training_data()
        starting: list[Weights] = []  # handed over once, so that training can free it
        if self._manifest is None:
            arch, weights = initial_model(self.config, self.recipe)
            starting.append(weights)
            del weights
            room = {name: _room_for(train.lengths[name].tolist()) for name in arch.decoders}
            markers = self.recipe.tokenizer.markers
            self._manifest = Manifest(arch, self.recipe.schema, markers, room, digest)
        trainer = Trainer(
            self.config,
            self._blueprint,
            self._mesh,
            self._stream(train),
            self._stream(dev) if dev.examples else None,
            self._score_dev,
        )
        if trainer.steps < (reached := self.workdir.latest_step or 0):
            raise self.workdir.different_run(f"it has {reached} steps, not {trainer.steps}")
        with self.workdir.locked():
            self.workdir.save_config(self.config)
            self.workdir.save_model(self._manifest, self.recipe.tokenizer.model)
            trainer.run(self.workdir, starting.pop)

    def predict(self, evaluation: Evaluation) -> tuple[dict[str, Any], Predictions]:
        """Decodes with the best checkpoint, and saves the predictions, scores and report."""
        with self.workdir.locked(), Checkpoints(self.workdir.checkpoints) as checkpoints:
            step, whole = checkpoints.best, devices.replicated(self._mesh)
            weights = checkpoints.load_weights(step, self._blueprint.shapes, whole)
            predictions = self._decode(weights, evaluation.dialogues)
            return evaluation.save(self.workdir, step, predictions), predictions

    def metrics(self, evaluation: Evaluation) -> dict[str, Any]:
        """As `predict`, unless that has been done."""
        with Checkpoints(self.workdir.checkpoints, read_only=True) as checkpoints:
            saved = evaluation.saved(self.workdir, checkpoints.best)
        return saved or self.predict(evaluation)[0]

    def _tokenized(self, split: Split, limit: int | None = None) -> TokenizedSplit:
        return tokenize(self.corpus, split, Selection.of(self.config, split, limit), self.recipe)

    def _training_data(self) -> tuple[TokenizedSplit, TokenizedSplit, str]:
        self.corpus.require("train", "dev")
        dev = self._tokenized("dev", self.config.train.dev_dialogues)
        train = self._tokenized("train")
        if not train.examples:
            raise UserError(f"{self.corpus.name} has no turn to train on")
        digest = cache.digest(train.digest, dev.digest)
        if self._manifest and self._manifest.data_digest != digest:
            raise self.workdir.different_run("it was trained on other data")
        return train, dev, digest

    def _stream(self, turns: TokenizedSplit) -> Stream:
        config = self.config
        return Stream(turns, self.recipe.decoders, config.train, config.seed, self._mesh.size)

    @functools.cached_property
    def _blueprint(self) -> Blueprint:
        assert self._manifest is not None
        return Blueprint(
            self._manifest.architecture, devices.compute_dtype(self.config.model.precision)
        )

    @functools.cached_property
    def _predictor(self) -> Predictor:
        assert self._manifest is not None
        return Predictor(
            self.config.predict,
            self.recipe,
            self.corpus.database,
            self._blueprint,
            self._manifest.max_tokens,
            self._mesh,
        )

    def _decode(self, weights: Weights, dialogues: Sequence[Dialogue]) -> Predictions:
        began = time.perf_counter()
        predictions = self._predictor.predict(jax.block_until_ready(weights), dialogues)
        turns, seconds = sum(map(len, predictions.values())), time.perf_counter() - began
        logger.info("Decoded %d turns in %.0f s, compilation included", turns, seconds)
        return predictions

    def _score_dev(self, weights: Weights) -> dict[str, float]:
        selection = Selection.of(self.config, "dev", self.config.train.dev_dialogues)
        predictions = self._decode(weights, selection.read(self.corpus, "dev"))
        if self.config.train.best_by == "joint_accuracy":
            summary = Scorer(self.corpus, "dev", "legacy", selection).score(predictions).summary
            return {"joint_accuracy": summary["state_tracking"]["joint_accuracy"]}
        summary = Scorer(self.corpus, "dev", "standard", selection).score(predictions).summary
        return {name: summary[name] for name in ("inform", "success", "bleu", "combined")}
