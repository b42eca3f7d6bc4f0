"""A trained run, opened for decoding."""

import gc
from collections.abc import Mapping

import jax
import numpy as np

from jtod.config import Config
from jtod.config.loading import build
from jtod.corpora.corpus import Corpus
from jtod.decoding import drafts
from jtod.decoding.sampling import Sampling
from jtod.decoding.stages import Loaded, Stages
from jtod.errors import UserError
from jtod.exchange.weights import load_weights
from jtod.model.t5 import Blueprint, Weights
from jtod.recipes.base import Recipe, make_recipe
from jtod.recipes.reader import Reader
from jtod.recipes.tokenizer import EOS
from jtod.runtime import devices, heap, sharding
from jtod.workdir import Manifest, Workdir


def make_stages(
    manifest: Manifest,
    recipe: Recipe,
    precision: str,
    sampling: Sampling | None = None,
    ngrams: Mapping[str, np.ndarray] | None = None,
) -> Stages:
    arch = manifest.architecture
    blueprint = Blueprint(arch, devices.for_decoding(precision, jax.default_backend()))
    emittable = recipe.tokenizer.emittable(arch.vocab_size)
    longest = recipe.config.max_input_tokens
    lengths, bias = manifest.max_tokens, recipe.token_bias()
    return Stages(blueprint, emittable, EOS, lengths, longest, sampling, ngrams, bias)


def _ngrams(workdir: Workdir) -> dict[str, np.ndarray]:
    try:
        tables = workdir.load_ngrams()
        if not all(map(drafts.is_table, tables.values())):
            raise UserError(f"{workdir.ngrams_file} holds other arrays than jtod's drafts")
    except UserError as error:
        raise UserError(f"{error}. Delete it: it only speeds up decoding") from error
    return tables


def stages_of(
    workdir: Workdir, manifest: Manifest, recipe: Recipe, config: Config, sampling: Sampling | None
) -> Stages:
    """As `config` has a run decode."""
    ngrams = _ngrams(workdir) if config.predict.draft else None
    return make_stages(manifest, recipe, config.decoding_precision, sampling, ngrams)


class TrainedModel:
    """`config` is by default the one that the workdir holds."""

    def __init__(self, workdir: Workdir, config: Config | None = None) -> None:
        self.workdir = workdir
        self.config = config or build(workdir.settings())
        self.manifest, pieces = workdir.load_model()
        schema, markers = self.manifest.schema, self.manifest.markers
        self.recipe = make_recipe(self.config.recipe, schema, pieces, markers)
        self.stages = stages_of(workdir, self.manifest, self.recipe, self.config, None)

    def weights(self, step: int | None = None) -> tuple[int, Weights]:
        """The step, by default the best, and its weights on this host's first device."""
        shapes = self.stages.blueprint.shapes
        return load_weights(self.workdir, shapes, sharding.one_device(), step)

    def loaded(self) -> Loaded:
        """The best step's weights as the stages take them. No other copy is kept."""
        _, weights = load_weights(self.workdir, self.stages.blueprint.shapes)
        loaded = jax.block_until_ready(self.stages.load(weights))
        del weights
        gc.collect()  # Orbax's tasks still refer to the arrays, in cycles
        heap.trim()
        return loaded

    def require_bot(self, corpus: Corpus) -> None:
        """Refuses a model that cannot answer users from the corpus's tables."""
        place, config = self.workdir.path, self.config
        config.recipe.require_conversation("a bot")
        if not config.recipe.writes_replies:
            raise UserError(f"{place} holds a state tracker, which writes no replies")
        is_reader = isinstance(self.recipe, Reader)  # its labels name no column
        if not is_reader and not self.manifest.fits(corpus.domains):
            raise UserError(f"{corpus.name} has other domains or slots than {place} was trained on")
        if config.recipe.chats and config.search.backend == "recorded":
            raise UserError("search.backend=recorded is for evaluation; choose another with --set")
