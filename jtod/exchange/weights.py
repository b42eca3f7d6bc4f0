"""A workdir's weights: those of its checkpoints or, in an exported bot, of its one file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import safetensors.numpy
from jax.sharding import Mesh

from jtod.errors import UserError
from jtod.model.t5 import Weights
from jtod.runtime import sharding
from jtod.training.checksums import checksum
from jtod.utils import files
from jtod.workdir import Workdir

_KEPT_WIDE = ("position_bias", "span_head", "extra_heads")  # small, and read in float32


def load_weights(
    workdir: Workdir, shapes: Weights, mesh: Mesh | None = None, step: int | None = None
) -> tuple[int, Weights]:
    """The step, by default the best, and its weights.

    On a mesh they are float32. With no mesh, they are NumPy arrays of the type that is stored.
    """
    if not workdir.is_exported_bot:
        from jtod.training.checkpoints import Checkpoints  # an exported bot starts without Orbax

        return Checkpoints(workdir.checkpoints).load_weights(shapes, mesh, step)
    saved_step, weights = _read(workdir.weights_file, shapes)
    if step not in (None, saved_step):
        raise UserError(f"{workdir.path} has no step {step}, only {saved_step}")
    return saved_step, sharding.put_weights(widened(weights), mesh) if mesh else weights


def widened(weights: Weights) -> Weights:
    return jax.tree.map(lambda x: x.astype(np.float32, copy=False), weights)


def save_weights(file: Path, weights: Weights, step: int) -> None:
    """With the matrices in bfloat16."""
    tensors = {}
    for path, x in jax.tree.leaves_with_path(weights):
        is_narrow = x.ndim == 2 and not any(key.key in _KEPT_WIDE for key in path)
        tensors[_name(path)] = np.asarray(x, jnp.bfloat16 if is_narrow else np.float32, order="C")
    facts = {"step": str(step), "checksum": str(checksum(tensors))}
    files.write(file, safetensors.numpy.save(tensors, facts))


def _name(path: Sequence[Any]) -> str:
    return ".".join(str(key.key) for key in path)


def _read(file: Path, shapes: Weights) -> tuple[int, Weights]:
    try:
        with safetensors.safe_open(file, "numpy") as saved:
            facts = saved.metadata() or {}
            weights = jax.tree.map_with_path(lambda path, _: saved.get_tensor(_name(path)), shapes)
    except (safetensors.SafetensorError, OSError) as error:
        raise UserError(f"cannot read {file}: {error}") from error
    if facts.get("checksum") != str(checksum(weights)):
        raise UserError(f"{file} is damaged: its checksum is wrong")
    if not jax.tree.all(jax.tree.map(lambda x, wanted: x.shape == wanted.shape, weights, shapes)):
        raise UserError(f"{file} has the weights of another model than its manifest.json")
    return int(facts["step"]), weights
