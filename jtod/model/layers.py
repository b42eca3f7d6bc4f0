"""T5's layers. Shapes: B rows, T queries, S keys, D model width, H heads, K head width.

Norms, softmax and the residual stream use float32, whatever the matrix products use.
"""

import functools
from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array
from jax.ad_checkpoint import checkpoint_name

from jtod.model.architecture import Architecture
from jtod.model.attention import KEPT, MASKED, Kernel, Masks, attend
from jtod.model.compute import Compute
from jtod.model.dropout import NO_DROPOUT, Dropout, positions

ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "relu": jax.nn.relu,
    "gelu": functools.partial(jax.nn.gelu, approximate=False),
    "gelu_new": jax.nn.gelu,
    "silu": jax.nn.silu,
}


class Linear(nnx.Module):
    """[..., inputs] to [..., outputs], without a bias. For few rows, its kernel lies transposed."""

    def __init__(
        self, inputs: int, outputs: int, compute: Compute, rngs: nnx.Rngs, scale: float = 1.0
    ) -> None:
        deviation = scale * inputs**-0.5
        self.kernel = nnx.Param(jax.random.normal(rngs.params(), (inputs, outputs)) * deviation)
        self.compute = compute

    def __call__(self, x: Array) -> Array:
        compute = self.compute
        multiply = compute.matmul_transposed if compute.few_rows else compute.matmul
        return multiply(x, self.kernel.get_value()).astype(x.dtype)


class Norm(nnx.Module):
    """T5's RMS norm, whose result is in the precision of the products that read it."""

    def __init__(self, arch: Architecture, compute: Compute) -> None:
        self.scale = nnx.Param(jnp.ones(arch.d_model))
        self.epsilon, self.compute = arch.norm_epsilon, compute

    def __call__(self, x: Array) -> Array:
        factor = jax.lax.rsqrt(jnp.square(x).mean(-1, keepdims=True) + self.epsilon)
        return (x * (checkpoint_name(factor, KEPT) * self.scale[...])).astype(self.compute.dtype)


def mask_bias(visible: Array) -> Array:
    """What to add to scores so that only the `visible` ones count."""
    return jnp.where(visible, 0.0, MASKED)


class PositionBias(nnx.Module):
    """A learned score for each head and bucket of distances, shared by a stack's layers."""

    def __init__(self, arch: Architecture, *, causal: bool, rngs: nnx.Rngs) -> None:
        shape = (arch.position_buckets, arch.heads)
        self.table = nnx.Param(jax.random.normal(rngs.params(), shape) * arch.d_model**-0.5)
        self.max_distance = arch.max_distance
        self.causal = causal

    def __call__(self, length: int) -> Array:
        """[H, length, length], with any causal mask. Packed rows need no positions for it."""
        by_distance = self.table[...][self._buckets(np.arange(1 - length, length))].T
        # Skewing one row into a Toeplitz matrix spares the gradient a length² scatter.
        heads = by_distance.shape[0]
        tiled = jnp.tile(jnp.pad(by_distance, ((0, 0), (0, 1))), (1, length))
        skewed = tiled[:, : length * (2 * length - 1)].reshape(heads, length, 2 * length - 1)
        bias = skewed[:, :, length - 1 :]
        return bias + mask_bias(jnp.tri(length, dtype=bool)) if self.causal else bias

    def _buckets(self, key_minus_query: np.ndarray) -> np.ndarray:
        count = self.table.shape[0]
        if self.causal:
            first, distance = np.zeros_like(key_minus_query), np.maximum(-key_minus_query, 0)
        else:
            count //= 2
            first, distance = (key_minus_query > 0) * count, np.abs(key_minus_query)
        exact = count // 2
        # float32, as in the checkpoints' training: some distances lie on a bucket's edge.
        ratio = np.maximum(distance, 1).astype(np.float32) / exact
        share = np.log(ratio) / np.float32(np.log(self.max_distance / exact))
        coarse = np.minimum(exact + (share * (count - exact)).astype(int), count - 1)
        return first + np.where(distance < exact, distance, coarse)


class Attention(nnx.Module):
    def __init__(self, arch: Architecture, compute: Compute, rngs: nnx.Rngs) -> None:
        inner = arch.heads * arch.d_kv
        self.q = Linear(arch.d_model, inner, compute, rngs, scale=arch.d_kv**-0.5)
        self.k = Linear(arch.d_model, inner, compute, rngs)
        self.v = Linear(arch.d_model, inner, compute, rngs)
        self.o = Linear(inner, arch.d_model, compute, rngs)
        self.heads, self.compute = arch.heads, compute

    @jax.named_scope("attention")
    def __call__(
        self,
        x: Array,
        source: Array,
        segments: tuple[Array, Array],
        bias: Array | None,
        dropout: Dropout,
        kernel: Kernel,
    ) -> Array:
        """[B, T, D], reading [B, S, D], to [B, T, D].

        `segments` are those of the queries [B, T] and of the keys [B, S], and `bias` is [H, T, S].
        """
        masks = Masks(segments[0][:, None, :, None], segments[1][:, None, None])
        if (seeds := dropout.by_head(self.heads)) is not None:
            where = positions(segments[1])[:, None, None]
            masks = masks._replace(dropout_seeds=seeds[..., None], key_positions=where)
        q, k, v = (layer.kernel.get_value() for layer in (self.q, self.k, self.v))
        if source is x:
            projected = self.compute.matmul_each(x, [q, k, v])
        else:
            projected = [self.q(x), *self.compute.matmul_each(source, [k, v])]
        queries, keys, values = map(self._split_heads, projected)
        mixed = attend(kernel, self.compute, dropout.rate, (queries, keys, values, bias), masks)
        return checkpoint_name(self.o(mixed.swapaxes(1, 2).reshape(*x.shape[:2], -1)), KEPT)

    def _split_heads(self, x: Array) -> Array:
        by_head = x.astype(self.compute.dtype).reshape(*x.shape[:2], self.heads, -1)
        return checkpoint_name(by_head.swapaxes(1, 2), KEPT)


class FeedForward(nnx.Module):
    def __init__(self, arch: Architecture, compute: Compute, rngs: nnx.Rngs) -> None:
        self.wi = Linear(arch.d_model, arch.d_ff, compute, rngs)
        self.wi_linear = Linear(arch.d_model, arch.d_ff, compute, rngs) if arch.gated else None
        self.wo = Linear(arch.d_ff, arch.d_model, compute, rngs)
        self.activation = arch.activation

    @jax.named_scope("feed_forward")
    def __call__(self, x: Array, dropout: Dropout = NO_DROPOUT) -> Array:
        if self.activation == "relu" and self.wi_linear is None:
            return self.wo(_dropped_relu(dropout.rate, self.wi(x), dropout.seeds))
        hidden = ACTIVATIONS[self.activation](checkpoint_name(self.wi(x), KEPT))
        if self.wi_linear is not None:
            hidden = hidden * checkpoint_name(self.wi_linear(x), KEPT)
        return self.wo(dropout(hidden, 0))


@functools.partial(jax.custom_vjp, nondiff_argnums=(0,))
def _dropped_relu(rate: float, x: Array, seeds: Array | None) -> Array:
    """Its gradient needs only its result, where autodiff would also keep `x` and the mask."""
    return checkpoint_name(Dropout(rate, seeds)(jax.nn.relu(x), 0), KEPT)


_dropped_relu.defvjp(
    lambda *given: (_dropped_relu.fun(*given),) * 2,
    lambda rate, y, of_y: (jnp.where(y > 0, of_y * (1 / (1 - rate)), 0), None),
)
