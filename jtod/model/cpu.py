"""Matrix products in the forms that XLA for CPU runs fastest. No other device sees them.

XLA uses the processor's bfloat16 instructions only for a product of two untransposed operands
with a float32 result. Any other, and so every product that autodiff writes, is done in float32
at half the speed.
"""

import functools

import jax
import jax.numpy as jnp
from jax import Array
from jax.typing import DTypeLike


def pinned(x: Array) -> Array:
    """The same array, in a form that XLA cannot fold a transpose through."""
    return jax.lax.optimization_barrier(x.ravel()).reshape(x.shape)


def _plain(a: Array, b: Array) -> Array:
    b = b.astype(a.dtype)
    if a.dtype != jnp.bfloat16:
        return jnp.matmul(a, b, preferred_element_type=jnp.float32)
    return pinned(jnp.matmul(pinned(a), pinned(b), preferred_element_type=jnp.float32))


@jax.custom_vjp
def matmul(a: Array, b: Array) -> Array:
    """[..., M, K] and [..., K, N] to float32 [..., M, N], computed in `a`'s precision."""
    return _plain(a, b)


def transposed_matmul(a: Array, b: Array) -> Array:
    """`a.mT @ b`. A transposed left operand is copied, so it should be the smaller one."""
    if a.shape[-1] <= b.shape[-1] or a.shape[-2] < 4 * b.shape[-1]:
        return _plain(a.mT, b)
    return _plain(b.mT, a).mT


def _backward(saved: tuple[Array, Array], dy: Array) -> tuple[Array, Array]:
    a, b = saved
    dy = dy.astype(a.dtype)
    da, db = _plain(dy, b.astype(a.dtype).mT), transposed_matmul(a, dy)
    return da.astype(a.dtype), db.astype(b.dtype)


matmul.defvjp(lambda a, b: (_plain(a, b), (a, b)), _backward)


def matmul_few(x: Array, matrix: Array) -> Array:
    """`x @ matrix.mT`. The right operand is repacked at each call, so the matrix goes left."""
    return pinned(_plain(matrix, as_columns(x, matrix.dtype)))[..., : x.shape[-2]].mT


def as_columns(x: Array, dtype: DTypeLike) -> Array:
    """`x.mT`, with at least two columns where XLA has no fast kernel for one."""
    if x.shape[-2] == 1 and dtype != jnp.float32:
        x = jnp.repeat(x, 2, -2)
    return pinned(x.mT)


def matmul_by_table(x: Array, table: Array) -> Array:
    """`x @ table.T`, without the copy that transposing a whole vocabulary would take."""
    return matmul(table, x.reshape(-1, x.shape[-1]).T).T.reshape(*x.shape[:-1], -1)


def sum_rows(x: Array) -> Array:
    """A reduction over the first axis is many times slower than adding the rows."""
    return functools.reduce(jnp.add, jnp.unstack(x.astype(jnp.float32)))
