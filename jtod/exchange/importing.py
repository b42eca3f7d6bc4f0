"""A workdir that predicts, from an export or from a checkpoint of MTTOD's authors."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jtod.config.loading import build, overridden
from jtod.errors import UserError
from jtod.exchange import authors, exported
from jtod.runtime import sharding
from jtod.training.checkpoints import Checkpoints
from jtod.workdir import Workdir


def import_model(source: Path, workdir: Workdir, given: Mapping[str, Any]) -> None:
    """The `given` settings may say where the data is, but not how the model reads it."""
    if not source.is_dir():
        raise UserError(f"{source} is not a folder")
    if Workdir(source).is_exported_bot:
        raise UserError(f"{source} needs no import: give it as the --workdir")
    if workdir.is_trained:
        raise workdir.different_run("it has a model already")
    build({key: value for key, value in given.items() if not key.startswith("recipe.")})
    if exported.is_export(source):
        description, pieces = exported.read_description(source)
        settings, manifest = description.settings, description.manifest
        weights = exported.read_weights(source, manifest)
    else:
        checkpoint = authors.find_checkpoint(source)
        settings, manifest, pieces, weights = authors.read_checkpoint(
            checkpoint, given.get("model.backbone")
        )
    oracle = {"predict.oracle": ["history"]} if settings.get("recipe.task") == "state" else {}
    config = overridden(settings | oracle, given)
    own = build(settings | oracle).flat()
    for key, value in config.flat().items():
        if key.startswith(("recipe.", "data.rules")) and value != own.get(key):
            raise UserError(f"{source} was trained with {key}={own.get(key)}, not {value}")
    workdir.check(config)
    with workdir.locked(), Checkpoints(workdir.checkpoints) as checkpoints:
        workdir.save_config(config)
        workdir.save_model(dataclasses.replace(manifest, data_digest=""), pieces)
        checkpoints.save(0, {"weights": sharding.put_weights(weights, sharding.one_device())})
