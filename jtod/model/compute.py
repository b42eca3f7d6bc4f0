"""The precision of matrix products, and the form that suits the device.

The platform is given, and never asked of JAX, as a program may be compiled for another machine.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import jax
import jax.numpy as jnp
from jax import Array
from jax.typing import DTypeLike

from jtod.model import cpu
from jtod.model.int8 import Quantized

Matrix = Array | Quantized


@dataclass(frozen=True)
class Compute:
    """Products read `dtype` and give `dtype`, but on the CPU they always give float32."""

    dtype: DTypeLike = jnp.float32
    platform: str = "cpu"
    few_rows: bool = False  # as in a decoding step
    int8: bool = False  # for the matrices that `stored` gives
    vnni: bool = False  # whether the processor has those instructions

    @property
    def precision(self) -> jax.lax.Precision | None:
        """Left alone, a TPU would multiply float32 in bfloat16, and a GPU in TF32."""
        return jax.lax.Precision.HIGHEST if self.dtype == jnp.float32 else None

    @property
    def cache_dtype(self) -> DTypeLike:
        """To write into a bfloat16 array, XLA for CPU converts all of it, and then back."""
        return jnp.float32 if self.platform == "cpu" else self.dtype

    def stored(self, matrix: Array) -> Matrix:
        """A matrix as decoding keeps it."""
        if self.int8:
            return Quantized.of(matrix, self.few_rows, self.vnni)
        return matrix.astype(self.dtype)

    def matmul(self, a: Array, b: Matrix) -> Array:
        """[..., M, K] and [..., K, N] to [..., M, N]. A matrix `b` serves every row of `a`."""
        if isinstance(b, Quantized):
            return b.applied(a)
        if self.platform != "cpu":
            return self._einsum("...mk,...kn->...mn", a, b)
        rows = a.reshape(-1, a.shape[-1]) if b.ndim == 2 else a
        return cpu.matmul(rows.astype(self.dtype), b).reshape(*a.shape[:-1], -1)

    def matmul_each(self, x: Array, matrices: Sequence[Array]) -> Sequence[Array]:
        """`x` times each matrix. Off the CPU that is one product, which reads `x` only once."""
        if self.platform != "cpu":
            together = jnp.stack([matrix.astype(self.dtype) for matrix in matrices], 1)
            return jnp.unstack(self._einsum("...k,kin->...in", x, together), axis=-2)
        return [self.matmul(x, matrix) for matrix in matrices]

    def transposed_matmul(self, a: Array, b: Array) -> Array:
        """[..., K, M] and [..., K, N] to [..., M, N]."""
        if self.platform != "cpu":
            return self._einsum("...km,...kn->...mn", a, b)
        return cpu.transposed_matmul(a.astype(self.dtype), b.astype(self.dtype))

    def matmul_transposed(self, a: Array, b: Matrix, wide: bool = False) -> Array:
        """[..., M, K] and [..., N, K] to [..., M, N], which is float32 if `wide` is set."""
        if isinstance(b, Quantized):
            return b.applied(a)
        if self.platform != "cpu":
            return self._einsum("...mk,...nk->...mn", a, b, wide)
        if self.few_rows:
            return cpu.matmul_few(a.astype(self.dtype), b)
        if b.ndim == 2 and a.size < b.shape[1] ** 2:  # the result is smaller than `b`
            return cpu.matmul_by_table(a, b.astype(self.dtype))
        return self.matmul(a, b.mT)

    def sum_rows(self, x: Array) -> Array:
        """Over the first axis, in float32."""
        return cpu.sum_rows(x) if self.platform == "cpu" else x.sum(0, dtype=jnp.float32)

    def _einsum(self, subscripts: str, a: Array, b: Array, wide: bool = False) -> Array:
        return jnp.einsum(
            subscripts,
            *(a.astype(self.dtype), b.astype(self.dtype)),
            precision=self.precision,
            preferred_element_type=jnp.float32 if wide else self.dtype,
        )
