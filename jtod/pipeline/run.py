"""A `Run`, which is what `train` and `predict` take, and its tokenized data.

Each stage checks its inputs before it writes to the workdir.
"""

from contextlib import AbstractContextManager
from typing import NamedTuple

from jtod.config import Config
from jtod.corpora.builder import TokenizedSplit
from jtod.corpora.corpus import Corpus, Split
from jtod.corpora.selection import Selection
from jtod.errors import UserError
from jtod.pipeline.preparation import new_recipe, tokenize
from jtod.recipes.base import Recipe, make_recipe
from jtod.recipes.objective import Losses, weighted
from jtod.runtime import hosts
from jtod.scoring.judge import PROTOCOLS
from jtod.scoring.scorer import Scorer
from jtod.utils import cache
from jtod.workdir import Workdir


class Run(NamedTuple):
    config: Config
    workdir: Workdir
    corpus: Corpus
    recipe: Recipe
    losses: Losses


class TrainingData(NamedTuple):
    train: TokenizedSplit
    dev: TokenizedSplit
    digest: str


def open_run(config: Config, workdir: Workdir, corpus: Corpus) -> Run:
    workdir.check(config)
    if workdir.is_trained:
        manifest, pieces = workdir.load_model()
        if not manifest.fits(corpus.domains):
            raise workdir.different_run(f"its domains and slots are not those of {corpus.name}")
        recipe = make_recipe(config.recipe, manifest.schema, pieces, manifest.markers)
    else:
        recipe = new_recipe(config, corpus)
    losses = weighted(recipe.losses(config.train), recipe.fields(), recipe.decoders)
    return Run(config, workdir, corpus, recipe, losses)


def locked(workdir: Workdir) -> AbstractContextManager[None]:
    return hosts.held_by_leader(workdir.locked())


def prepare(run: Run) -> dict[str, dict[str, int]]:
    """Fills the cache for training and scoring, and counts what each split has."""
    counts: dict[str, dict[str, int]] = {}
    for split in run.corpus.splits:
        turns = _tokenized(run, split)
        count = len(turns.examples) // run.recipe.passes
        counts[split] = {"dialogues": turns.dialogues, "turns": count}
        for protocol in PROTOCOLS if split != "train" else ():
            Scorer(run.corpus, split, protocol, Selection.of(run.config, split))
    if run.workdir.is_trained:
        training_data(run)
    else:
        with locked(run.workdir):
            hosts.as_leader(lambda: run.workdir.save_config(run.config))
    return counts


def training_data(run: Run) -> TrainingData:
    """Refuses other data than a trained run has had."""
    saved = run.workdir.load_model()[0].data_digest if run.workdir.is_trained else None
    if saved == "":
        raise UserError(
            f"{run.workdir.path} holds an imported model or an exported bot: use `predict`, or "
            "train in another workdir with it as model.start_from"
        )
    run.corpus.require("train", "dev")
    dev, train = _tokenized(run, "dev", run.config.train.dev_dialogues), _tokenized(run, "train")
    if not train.examples:
        raise UserError(f"{run.corpus.name} has no turn to train on")
    digest = cache.digest(train.digest, dev.digest)
    if saved not in (None, digest):
        raise run.workdir.different_run(
            "it was trained on other data, or on tables that an earlier version read differently "
            "(model.start_from trains on from its weights)"
        )
    return TrainingData(train, dev, digest)


def _tokenized(run: Run, split: Split, limit: int | None = None) -> TokenizedSplit:
    return tokenize(run.corpus, split, Selection.of(run.config, split, limit), run.recipe)
