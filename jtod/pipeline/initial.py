"""The weights that a new run starts from."""

import dataclasses
import functools
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import jax
import numpy as np

from jtod.config import Config
from jtod.errors import UserError
from jtod.exchange import exported
from jtod.exchange.weights import load_weights, widened
from jtod.model import architecture
from jtod.model.architecture import Architecture
from jtod.model.pretrained import (
    load_backbone,
    new_head,
    published_architecture,
    start_from_backbone,
    with_new_tokens,
)
from jtod.model.t5 import Blueprint, Weights
from jtod.recipes.base import Recipe
from jtod.recipes.mttod import OUTSIDE
from jtod.recipes.tokenizer import Tokenizer, load_pieces
from jtod.recipes.vocabulary import backbone_rows
from jtod.utils import files
from jtod.workdir import Manifest, Workdir


class InitialModel(NamedTuple):
    architecture: Architecture
    weights: Weights  # whole on each host
    max_tokens: Mapping[str, int] = {}  # what each decoder could write in the run that it is from


def planned_architecture(config: Config, recipe: Recipe) -> Architecture:
    """The architecture that `initial_model` would give, without loading any weights."""
    if config.model.start_from:
        arch = describe(config.model.start_from)[0].architecture
    elif config.model.tiny:
        arch = architecture.tiny(0)
    else:
        arch = published_architecture(config.model.backbone)
    arch = dataclasses.replace(arch, decoder_layers=len(_kept_layers(config, arch)))
    is_cut = config.recipe.vocabulary != "backbone" and not config.model.start_from
    rows = max(recipe.tokenizer.size, 0 if is_cut else arch.vocab_size)
    arch = dataclasses.replace(arch, vocab_size=rows, extra_heads=(*recipe.heads().items(),))
    return dataclasses.replace(arch, decoders=recipe.decoders, span_tags=recipe.span_tags)


def initial_model(config: Config, recipe: Recipe) -> InitialModel:
    """Each of the recipe's own heads is new, unless the source has one of that name and size."""
    arch, weights, max_tokens = _source_model(config, recipe)
    kept = _kept_layers(config, arch)
    arch = dataclasses.replace(arch, decoder_layers=len(kept))
    for decoder in weights.get("decoders", {}).values():
        decoder["blocks"] = {new: decoder["blocks"][old] for new, old in enumerate(kept)}
    known, wanted = weights.pop("extra_heads", {}), (*recipe.heads().items(),)
    for number, (name, size) in enumerate(wanted, 1):
        fresh = new_head(size, arch.d_model, [config.seed, number])
        head = {"kernel": fresh["weight"].T, "bias": fresh["bias"]}
        is_known = (name, size) in arch.extra_heads
        weights.setdefault("extra_heads", {})[f"{name}_head"] = (
            known[f"{name}_head"] if is_known else head
        )
    return InitialModel(dataclasses.replace(arch, extra_heads=wanted), weights, max_tokens)


def _kept_layers(config: Config, arch: Architecture) -> list[int]:
    """The source's first and last decoder layers, and others evenly between them."""
    count = min(config.model.decoder_layers or arch.decoder_layers, arch.decoder_layers)
    return np.linspace(0, arch.decoder_layers - 1, count).round().astype(int).tolist()


def _source_model(config: Config, recipe: Recipe) -> InitialModel:
    if config.model.start_from:
        _require_same_split(config, files.location(config.model.start_from))
        return _from_model(config.model.start_from, recipe, config)
    if config.model.tiny:
        arch = planned_architecture(config, recipe)
        return InitialModel(arch, jax.device_get(Blueprint(arch).random_weights(config.seed)))
    backbone, tokenizer = config.model.backbone, recipe.tokenizer
    is_cut = config.recipe.vocabulary != "backbone"
    rows = backbone_rows(tokenizer.model, load_pieces(backbone)) if is_cut else None
    return InitialModel(
        *start_from_backbone(
            backbone,
            recipe.decoders,
            recipe.span_tags,
            tokenizer.marker_init_ids(),
            config.seed,
            rows,
        )
    )


def _require_same_split(config: Config, source: Path) -> None:
    """Under another seed, the source would have trained on this run's test dialogues."""
    if not config.data.chats or exported.is_export(source):
        return
    own, seed = Workdir(source).settings(), config.data.split_seed
    is_drawn = own.get("data.chats") and own.get("data.chats_for") != "test"
    if is_drawn and (config.data.chats_for == "test" or own.get("data.split_seed", 0) != seed):
        raise UserError(
            f"model.start_from: {source} trained on another split of data.chats, which may hold "
            "this run's test dialogues"
        )


def describe(source: str) -> tuple[Manifest, bytes]:
    """The manifest and the SentencePiece model of a workdir or an export."""
    folder = files.location(source)
    if exported.is_export(folder):
        description, pieces = exported.read_description(folder)
        return description.manifest, pieces
    Workdir(folder).settings()
    return Workdir(folder).load_model()


def _best_weights(folder: Path, manifest: Manifest) -> Weights:
    if exported.is_export(folder):
        return exported.read_weights(folder, manifest)
    return widened(load_weights(Workdir(folder), Blueprint(manifest.architecture).shapes)[1])


def _extended(
    weights: Weights, old: Tokenizer, new: Tokenizer, config: Config
) -> tuple[Tokenizer, Weights]:
    """The tables of tokens with the pieces of `new` and the markers of `old`.

    A piece that is new starts as in the backbone, moved as far as the others have on average.
    """
    backbone, grown = config.model.backbone, Tokenizer(new.model, old.markers)
    whole = load_pieces(backbone)
    before, after = (backbone_rows(each.model, whole) for each in (old, new))
    place = {row: number for number, row in enumerate(after)}
    tensors = None if config.model.tiny else load_backbone(backbone)[1]
    width = weights["embedding"].shape[1]
    if len(set(before)) < len(before) or (tensors and tensors["shared.weight"].shape[1] != width):
        raise UserError(f"cannot extend the vocabulary: {config.model.start_from} is no {backbone}")

    def extend(name: str, table: np.ndarray) -> np.ndarray:
        stock = tensors[name] if tensors else np.resize(table, (max(after) + 1, width))
        known = table[: len(before)]
        rows = stock[after] + (known - stock[before]).mean(0)
        rows[[place[row] for row in before]] = known
        return np.concatenate([rows, table[old.first_marker : old.size]])

    names = {"embedding": "shared.weight", "outputs": "lm_head.weight"}
    return grown, weights | {
        key: jax.tree.map(functools.partial(extend, name), weights[key])
        for key, name in names.items()
        if key in weights
    }


def _from_model(source: str, recipe: Recipe, config: Config) -> InitialModel:
    """Markers and span tags are carried over by name, so the schema may be another."""
    manifest, pieces = describe(source)
    arch = manifest.architecture
    has_all = arch.decoders[: len(recipe.decoders)] == recipe.decoders
    if not has_all or (recipe.span_tags and not arch.span_tags):
        raise UserError(f"cannot start from {source}: its recipe.name, task or span_task differs")
    weights = _best_weights(files.location(source), manifest)
    arch = dataclasses.replace(arch, decoders=recipe.decoders, span_tags=recipe.span_tags)
    # A state tracker can start from a whole dialogue model, and leaves the rest behind.
    needed = Blueprint(arch).shapes
    weights = {name: weights[name] for name in needed}
    for name in weights.keys() & {"decoders", "outputs"}:
        weights[name] = {decoder: weights[name][decoder] for decoder in needed[name]}
    old, new = Tokenizer(pieces, manifest.markers), recipe.tokenizer
    if old.model != new.model:
        old, weights = _extended(weights, old, new, config)
    rows = max(len(weights["embedding"]), new.size)
    origins = {
        token: [old.ids[text]] if text in old.ids else init_ids
        for (text, token), init_ids in zip(
            new.ids.items(), new.marker_init_ids().values(), strict=True
        )
        if old.ids.get(text) != token
    }
    for name in weights.keys() & {"embedding", "outputs"}:
        weights[name] = jax.tree.map(
            lambda table: with_new_tokens(table, rows, origins), weights[name]
        )
    if head := weights.get("span_head"):
        fresh = new_head(recipe.span_tags, arch.d_model, config.seed)
        before, now = (
            [*range(OUTSIDE + 1), *s.span_slots] for s in (manifest.schema, recipe.schema)
        )
        for tag, meaning in enumerate(now):
            if meaning in before:
                known = before.index(meaning)
                fresh["weight"][tag], fresh["bias"][tag] = (
                    head["kernel"][:, known],
                    head["bias"][known],
                )
        weights["span_head"] = {"kernel": fresh["weight"].T, "bias": fresh["bias"]}
    return InitialModel(dataclasses.replace(arch, vocab_size=rows), weights, manifest.max_tokens)
