"""The weights that a new run starts from."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from jtod import devices
from jtod.config import Config
from jtod.errors import UserError
from jtod.model import architecture
from jtod.model.architecture import Architecture
from jtod.model.pretrained import start_from_backbone
from jtod.model.t5 import Blueprint, Weights
from jtod.recipes.mttod import Mttod
from jtod.recipes.tokenizer import load_pieces
from jtod.recipes.vocabulary import backbone_rows
from jtod.training.checkpoints import Checkpoints
from jtod.workdir import Workdir


class Start(NamedTuple):
    architecture: Architecture
    weights: Weights
    max_tokens: Mapping[str, int] = {}  # what each decoder could write in the run that it is from


def initial_model(config: Config, recipe: Mttod) -> Start:
    if config.model.start_from:
        return _from_run(Workdir(Path(config.model.start_from)), recipe)
    if config.model.tiny:
        tiny = architecture.tiny(recipe.tokenizer.size)
        arch = dataclasses.replace(tiny, decoders=recipe.decoders, span_tags=recipe.span_tags)
        return Start(arch, Blueprint(arch).random_weights(config.seed))
    backbone, tokenizer = config.model.backbone, recipe.tokenizer
    is_cut = config.recipe.vocabulary == "corpus"
    rows = backbone_rows(tokenizer.model, load_pieces(backbone)) if is_cut else None
    return Start(
        *start_from_backbone(
            backbone, recipe.decoders, recipe.span_tags, tokenizer.kindred(), config.seed, rows
        )
    )


def _from_run(source: Workdir, recipe: Mttod) -> Start:
    source.settings()
    manifest, pieces = source.load_model()
    arch, tokenizer = manifest.architecture, recipe.tokenizer
    if (pieces, manifest.markers) != (tokenizer.model, tokenizer.markers):
        raise UserError(f"cannot start from {source.path}: its vocabulary is not this corpus's")
    if (arch.decoders, arch.span_tags) != (recipe.decoders, recipe.span_tags):
        raise UserError(
            f"cannot start from {source.path}: its recipe.task or recipe.span_task differs"
        )
    with Checkpoints(source.checkpoints, read_only=True) as checkpoints:
        whole = devices.replicated(devices.make_mesh())
        weights = checkpoints.load_weights(checkpoints.best, Blueprint(arch).shapes, whole)
    return Start(arch, weights, manifest.max_tokens)
