"""Small programs for devices that are not here. As a script, it compiles them for H100s."""

import dataclasses
import json

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import SingleDeviceSharding

from jtod.config import MeshConfig, TrainConfig
from jtod.decoding import drafts
from jtod.decoding.buckets import Shape
from jtod.decoding.padding import batch_of
from jtod.decoding.programs import Chosen, programs_of
from jtod.decoding.stages import Stages
from jtod.model.architecture import tiny
from jtod.model.compute import Compute
from jtod.model.t5 import Blueprint
from jtod.runtime import sharding, targets
from jtod.training.step import compile_step, state_shapes

ARCH = dataclasses.replace(tiny(64), d_kv=16, span_tags=3, decoders=("belief",))


def training(compute, mesh, **settings):
    """Traced, and not yet lowered."""
    blueprint, train = Blueprint(ARCH, compute), TrainConfig(**settings)
    rows = {
        name: dict.fromkeys(("ids", "segments"), np.zeros((1, 4, width), np.int32))
        for name, width in (("input", 72), ("belief", 24))
    }
    rows["input"]["tags"] = rows["input"]["ids"]
    key = jax.eval_shape(lambda: jax.random.key(0))
    return compile_step(blueprint, train, mesh).trace(
        state_shapes(blueprint, train), rows, 1.0, key
    )


def decoding(compute, device):
    stages = Stages(Blueprint(ARCH, compute), np.ones(64, bool), 1, {"belief": 80})
    programs, weights = programs_of(stages), stages.blueprint.shapes
    place = SingleDeviceSharding(device)
    loaded, (encodings, (cache,)) = jax.tree.map(
        lambda x: jax.ShapeDtypeStruct(x.shape, x.dtype, sharding=place),
        (
            stages.joined(*jax.eval_shape(stages.lay_out, weights), {"belief": drafts.learn([])}),
            programs.allocate.eval_shape(weights["embedding"], 8, 32, 4, 64),
        ),
    )
    ids, few = np.zeros((2, 32), np.int32), np.zeros(2, np.int32)
    chosen = Chosen(batch_of([], 2, 80, 80), few, few, few)
    given = Shape(2, 32, 80, 8), loaded.decoders["belief"], encodings, cache, chosen
    return {
        "encode": programs.encode.trace(loaded.encoder, encodings, ids, ids, ids),
        "generate": programs.generate.trace(*given, np.int32(0)),
    }


if __name__ == "__main__":
    gpus, compute = targets.h100s(4), Compute(jnp.bfloat16, "gpu")
    mesh = sharding.make_mesh(MeshConfig(tensor=2), ARCH, gpus)
    traced = decoding(compute, gpus[0])
    traced["fused"] = training(compute, mesh, attention="fused", scan_layers=True)
    print(json.dumps({name: each.lower().compile().as_text() for name, each in traced.items()}))
