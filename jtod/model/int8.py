"""Matrix products in 8-bit integers, for decoding on a CPU.

A matrix has one scale for each output. Its input is rounded as it comes, with one scale for each
token, so nothing needs calibration. Shapes: M tokens, K inputs, N outputs.
"""

import dataclasses
from typing import Any, Self

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.extend.core import Primitive
from jax.extend.mlir import ir
from jax.extend.mlir.dialects import stablehlo
from jax.interpreters import mlir

from jtod.model.cpu import as_columns, pinned

_MOST = 127
_SHIFT = 128  # makes a signed byte an unsigned one


def _lower_product(context: Any, a: ir.Value, b: ir.Value) -> list[ir.Value]:
    shape = context.avals_out[0].shape
    result = ir.RankedTensorType.get(shape, ir.IntegerType.get_signless(32))
    return [
        stablehlo.dot_general(result, a, b, stablehlo.DotDimensionNumbers.get([], [], [1], [0]))
    ]


# VNNI instructions multiply unsigned bytes by signed ones. XLA has kernels for that, but
# `jax.lax.dot` would first widen operands of two types to int32, which is 20 times slower.
_PRODUCT = Primitive("byte_product")
_PRODUCT.def_abstract_eval(
    lambda a, b: a.update(shape=(a.shape[0], b.shape[1]), dtype=np.dtype("i4"))
)
_PRODUCT.def_impl(jax.jit(_PRODUCT.bind))
mlir.register_lowering(_PRODUCT, _lower_product)


def _rounded(x: Array, axis: int) -> tuple[Array, Array]:
    """Whole numbers from -127 to 127, as floats, and the scale of each vector along `axis`."""
    x = x.astype(jnp.float32)
    scale = jnp.maximum(jnp.abs(x).max(axis, keepdims=True), 1e-30) / _MOST
    return jax.lax.round(x * (1 / scale), jax.lax.RoundingMethod.TO_NEAREST_EVEN), scale


def _bytes(whole: Array, is_shifted: bool) -> Array:
    whole = whole.astype(jnp.int32)
    return (whole + _SHIFT).astype(jnp.uint8) if is_shifted else whole.astype(jnp.int8)


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class Quantized:
    """A matrix in bytes. With `vnni`, the left operand of its products is shifted to be unsigned.

    The shift is taken out again in integers, so the result is the same either way.
    """

    values: Array  # [K, N], or [N, K] for few tokens: XLA repacks a right operand at each call
    scale: Array  # [N]
    totals: Array  # [N], of the values before any shift
    few_rows: bool = dataclasses.field(metadata={"static": True})
    vnni: bool = dataclasses.field(metadata={"static": True})

    @classmethod
    def of(cls, matrix: Array, few_rows: bool, vnni: bool) -> Self:
        """`matrix` lies as `values` will."""
        axis = int(few_rows)
        whole, scale = _rounded(matrix, axis)
        totals = whole.astype(jnp.int32).sum(axis)
        return cls(_bytes(whole, vnni and few_rows), scale.ravel(), totals, few_rows, vnni)

    def applied(self, x: Array) -> Array:
        """[..., K] to float32 [..., N]."""
        whole, scale = _rounded(x.reshape(-1, x.shape[-1]), 1)
        shift = _SHIFT * self.vnni
        if self.few_rows:
            columns = as_columns(_bytes(whole, False), jnp.int8)
            product = pinned(_PRODUCT.bind(self.values, columns)).T[: len(whole)]
            product -= shift * whole.sum(1, keepdims=True).astype(jnp.int32)
        else:
            product = _PRODUCT.bind(_bytes(whole, self.vnni), self.values) - shift * self.totals
        return (product * scale * self.scale).reshape(*x.shape[:-1], -1)
