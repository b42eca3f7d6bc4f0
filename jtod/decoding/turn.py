"""One compiled program for a whole turn: encode, write the belief, look it up, write the reply."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.sharding import Mesh

from jtod import devices
from jtod.decoding.stages import Stages
from jtod.model.t5 import Weights

# (row numbers [b], their beliefs [b, T]) to the response decoder's prefixes [b, T']. It is called
# once for each device's rows, and must change nothing.
LookUp = Callable[[np.ndarray, np.ndarray], np.ndarray]


class TurnOutput(NamedTuple):
    belief: Array  # [B, T]
    response: Array | None  # [B, T'], its prefix included
    tags: Array | None  # [B, S]


def compile_turn(
    stages: Stages, lengths: Mapping[str, int], with_tags: bool, look_up: LookUp, mesh: Mesh
) -> Callable[[Weights, np.ndarray], TurnOutput]:
    """`lengths` holds the most tokens that each decoder may write."""
    rows = devices.by_rows(mesh)

    @jax.shard_map(mesh=mesh, in_specs=rows.spec, out_specs=rows.spec, check_vma=False)
    def call_back(numbers: Array, beliefs: Array) -> Array:
        prefixes = jax.ShapeDtypeStruct((len(numbers), lengths["response"]), jnp.int32)
        return jax.pure_callback(look_up, prefixes, numbers, beliefs)

    def decode_turn(weights: Weights, ids: Array) -> TurnOutput:
        encoded = stages.encode(weights, ids)
        no_prefix = jnp.zeros((len(ids), lengths["belief"]), jnp.int32)
        belief = stages.write("belief", weights, encoded, no_prefix)
        response = None
        if "response" in lengths:
            with jax.named_scope("look_up"):
                prefix = call_back(jnp.arange(len(ids)), belief)
            response = stages.write("response", weights, encoded, prefix)
        return TurnOutput(belief, response, stages.tag(weights, encoded) if with_tags else None)

    whole = devices.replicated(mesh)
    return jax.jit(decode_turn, in_shardings=(whole, rows), out_shardings=whole)
