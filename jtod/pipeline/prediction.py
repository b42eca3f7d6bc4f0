"""Decoding a run's dialogues, and scoring them."""

import collections
import functools
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import jax
from jax.sharding import Mesh

from jtod.corpora.corpus import Corpus
from jtod.decoding.predictor import Predictor, default_batch_size
from jtod.decoding.sampling import Sampling
from jtod.dialogue.types import Dialogue, Prediction
from jtod.errors import UserError
from jtod.exchange.trained import stages_of
from jtod.exchange.weights import load_weights
from jtod.model.t5 import Blueprint, Weights
from jtod.pipeline.dialogues import predict_dialogues
from jtod.pipeline.evaluation import Evaluation
from jtod.pipeline.run import Run, locked
from jtod.runtime import compilations, hosts, sharding
from jtod.runtime.profiling import Profiler
from jtod.scoring.predictions import Predictions
from jtod.search.base import Search
from jtod.search.remembered import Remembered
from jtod.training.checkpoints import Checkpoints
from jtod.workdir import Manifest

logger = logging.getLogger(__name__)

Decode = Callable[[Weights, Callable[[], None]], Predictions]  # the second runs before each step


def predict(run: Run, evaluation: Evaluation) -> tuple[dict[str, Any], Predictions]:
    """Decodes with the best checkpoint, and saves the predictions, scores and report."""
    workdir, (manifest, _) = run.workdir, run.workdir.load_model()
    mesh = sharding.make_mesh(run.config.mesh, manifest.architecture)
    decode = dialogue_decoder(run, manifest, mesh, evaluation.dialogues, evaluation.search)
    with locked(workdir):
        shapes = Blueprint(manifest.architecture).shapes
        step, weights = load_weights(workdir, shapes, mesh)
        with Profiler(run.config.profile, "decode", workdir.logs) as profiler:
            predictions = decode(weights, profiler.before_step)
        hosts.as_leader(lambda: evaluation.save(workdir, step, predictions))
        return workdir.metrics()[evaluation.name], predictions


def metrics_of(run: Run, evaluation: Evaluation) -> dict[str, Any]:
    """The saved metrics of this evaluation, or else those of a new prediction."""
    saved = evaluation.saved(run.workdir, Checkpoints(run.workdir.checkpoints).best)
    return saved or predict(run, evaluation)[0]


def dialogue_decoder(
    run: Run, manifest: Manifest, mesh: Mesh, dialogues: Sequence[Dialogue], search: Search
) -> Decode:
    """A function that predicts dialogues, and keeps its compiled programs between calls."""
    config, recipe, corpus = run.config, run.recipe, run.corpus
    if search.is_remote:
        if jax.process_count() > 1:
            raise UserError(f"each host could get other results from {search.name}; use one")
        search = Remembered(search, run.workdir.searches)
    heat = config.predict.temperature
    sampling = Sampling(config.predict.top_p, heat) if heat else None
    stages = stages_of(run.workdir, manifest, recipe, config, sampling)
    rows = config.predict.batch_size or default_batch_size(stages, mesh)
    predictor = Predictor(stages, mesh, min(rows, len(dialogues)))

    def decode(weights: Weights, before_step: Callable[[], None]) -> Predictions:
        began, share = time.perf_counter(), dialogues[sharding.host_share(mesh)]
        with compilations.recorded() as compiled:
            turns = functools.partial(
                predictor.decode, stages.load(weights), before_step=before_step
            )
            own = predict_dialogues(turns, recipe, corpus.database, config.predict, share, search)
        logger.info(
            "Decoded %d turns in %.0f s, of which %.0f s compiled %d programs",
            *(sum(map(len, own.values())), time.perf_counter() - began),
            *(sum(seconds for _, seconds in compiled), len(compiled)),
        )
        everyones = collections.ChainMap(*hosts.gathered(own))
        return {dialogue.id: as_scored(everyones[dialogue.id], corpus) for dialogue in dialogues}

    return decode


def as_scored(turns: Sequence[Prediction], corpus: Corpus) -> Sequence[Prediction]:
    """On a benchmark, jtod leaves the domains to the scorer, as the published systems do."""
    if corpus.benchmark:
        return turns
    return [replace(turn, active_domains=(str(turn.domain),)) for turn in turns]
