"""The whole model. Shapes: B rows, S input tokens, T target tokens, D width, V vocabulary."""

import functools
from typing import Any

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from jtod.model.architecture import Architecture
from jtod.model.compute import Compute
from jtod.model.dropout import NO_DROPOUT, Dropout
from jtod.model.stacks import PLAINLY, Encoded, Execution, Stack

Weights = dict[str, Any]  # nested like the modules, with float32 arrays as leaves

_ON_THE_CPU = Compute()


class T5(nnx.Module):
    """One embedding and one encoder, read by each named decoder and by the span head."""

    def __init__(self, arch: Architecture, compute: Compute, rngs: nnx.Rngs) -> None:
        def table(deviation: float) -> nnx.Param[Array]:
            shape = (arch.vocab_size, arch.d_model)
            return nnx.Param(jax.random.normal(rngs.params(), shape) * deviation)

        def head(outputs: int) -> nnx.Linear:
            init, precision = nnx.initializers.normal(0.02), compute.precision
            return nnx.Linear(
                arch.d_model, outputs, kernel_init=init, precision=precision, rngs=rngs
            )

        self.arch, self.compute = arch, compute
        self.embedding = table(1.0)
        self.encoder = Stack(arch, compute, False, rngs)
        self.decoders = nnx.Dict({name: Stack(arch, compute, True, rngs) for name in arch.decoders})
        untied = arch.decoders[1:] if arch.tied_output else arch.decoders
        deviation = 1.0 if arch.scaled_output else arch.d_model**-0.5
        self.outputs = nnx.Dict({name: table(deviation) for name in untied})
        self.span_head = head(arch.span_tags) if arch.span_tags else None
        self.extra_heads = nnx.Dict({f"{name}_head": head(size) for name, size in arch.extra_heads})

    def embed(self, ids: Array) -> Array:
        return self.embedding[...][ids].astype(jnp.float32)

    def encode(
        self,
        ids: Array,
        segments: Array,
        dropout: Dropout = NO_DROPOUT,
        how: Execution = PLAINLY,
    ) -> Encoded:
        """`ids` and `segments` are [B, S]."""
        with jax.named_scope("encoder"):
            states = self.encoder(self.embed(ids), segments, None, dropout.fold_in(0), how)
        return Encoded(states, segments)

    def decode(
        self,
        decoder: str,
        ids: Array,
        segments: Array,
        encoded: Encoded,
        dropout: Dropout = NO_DROPOUT,
        how: Execution = PLAINLY,
    ) -> Array:
        """The states [B, T, D] from which the token after each of `ids` [B, T] is predicted."""
        own = dropout.fold_in(1 + self.arch.decoders.index(decoder))
        with jax.named_scope(f"{decoder}_decoder"):
            return self.decoders[decoder](self.embed(ids), segments, encoded, own, how)

    def output_table(self, decoder: str) -> Array:
        return self.outputs.get(decoder, self.embedding)[...]

    def logits(self, decoder: str, states: Array) -> Array:
        """[B, T, D] to float32 [B, T, V]."""
        if self.arch.scaled_output:
            states = states * self.arch.d_model**-0.5
        return self.compute.matmul_transposed(states, self.output_table(decoder)).astype(
            jnp.float32
        )

    def span_logits(self, encoded: Encoded) -> Array:
        """Float32 [B, S, tags]."""
        assert self.span_head is not None
        with jax.named_scope("span_head"):
            return self.span_head(encoded.states.astype(jnp.float32))

    def extra_logits(self, head: str, states: Array) -> Array:
        """[..., D] to float32 [..., outputs]."""
        return self.extra_heads[f"{head}_head"](states.astype(jnp.float32))


@functools.lru_cache(maxsize=16)
def _structure(
    arch: Architecture, compute: Compute
) -> tuple[nnx.GraphDef[T5], nnx.State[Any, Any]]:
    return nnx.split(nnx.eval_shape(lambda: T5(arch, compute, nnx.Rngs(0))))


class Blueprint:
    """A model without its weights, which jitted functions take as a plain tree of arrays."""

    def __init__(self, arch: Architecture, compute: Compute = _ON_THE_CPU) -> None:
        self.arch, self.compute = arch, compute
        self._graph, state = _structure(arch, compute)
        self.shapes: Weights = nnx.to_pure_dict(state)

    def bind(self, weights: Weights) -> T5:
        return nnx.merge(self._graph, weights)

    def random_weights(self, seed: int) -> Weights:
        return nnx.to_pure_dict(nnx.state(T5(self.arch, self.compute, nnx.Rngs(seed))))
