"""Guesses at what a decoder writes next, which it checks several tokens at a time.

A guess comes from the request's own draft, or else from a table of the training targets' n-grams.
It changes only the speed. Shapes: B rows, T output tokens, N contexts.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy.lib.stride_tricks import sliding_window_view

LONGEST = 7  # tokens in a guess

_ORDERS = (1, 2, 3, 5)  # the lengths of the contexts. Longer ones guess MultiWOZ no better
_CONTEXT = max(_ORDERS)
_BITS = 16  # of a row's number in a table
_LEAST_COUNT = 2
_LEAST_MATCH = 2  # tokens that a request's draft must share with the output to outrank the table

# [orders, context]: each order's hash is a weighted sum of its last tokens.
_FACTORS = np.array(
    [
        [
            pow(0x9E3779B1, 7 * order + back, 2**32) * (back <= order)
            for back in range(_CONTEXT, 0, -1)
        ]
        for order in _ORDERS
    ],
    np.uint32,
)


def learn(targets: Iterable[Sequence[int]]) -> np.ndarray:
    """A hash table [2**16, 1 + LONGEST]: a context's key, and the likeliest tokens after it."""
    start = np.zeros(_CONTEXT, np.uint32)
    text = np.concatenate(
        [start, start, *(x for each in targets for x in (each, start))], dtype="i8"
    )
    grams = sliding_window_view(text, _CONTEXT + 1)
    grams = grams[grams[:, -1] > 0]
    keys = _keys(grams[:, :-1]).astype(np.int64)
    _, first, counts = np.unique(keys << 32 | grams[:, -1:], return_index=True, return_counts=True)
    common = first[counts >= _LEAST_COUNT][np.argsort(-counts[counts >= _LEAST_COUNT], stable=True)]
    # Of the n-grams that fall in one row, the commonest stays.
    rows, kept = np.unique(_rows(keys.ravel()[common]), return_index=True)
    gram, order = np.divmod(common[kept], len(_ORDERS))
    table = np.zeros((2**_BITS, 1 + LONGEST), np.uint32)
    table[rows, 0], table[rows, 1] = keys[gram, order], grams[gram, -1]

    known = np.where(_FACTORS[order] > 0, grams[gram, :-1], -1)
    for column in range(2, 1 + LONGEST):
        known = np.column_stack([known[:, 1:], table[rows, column - 1]])
        table[rows, column] = _continuations(table, known)[:, 0]
    return table


def is_table(array: np.ndarray) -> bool:
    return (array.shape, array.dtype) == ((2**_BITS, 1 + LONGEST), np.uint32)


def guess(table: Array | None, drafts: Array, tokens: Array, position: Array) -> Array:
    """[B, LONGEST] tokens to follow each row's `position` [B] of `tokens` [B, T], or else zeros.

    `drafts` [B, T] are taken up where they best match the last tokens, so a wrong token costs only
    itself, and not the rest of the draft.
    """
    last = _slices(jnp.pad(tokens, ((0, 0), (_CONTEXT, 0))), position, _CONTEXT)
    padded, length = jnp.pad(drafts, ((0, 0), (_CONTEXT, LONGEST))), drafts.shape[1]
    matching, matched = drafts > 0, jnp.zeros_like(drafts)
    for back in reversed(range(_CONTEXT)):
        matching &= padded[:, back : back + length] == last[:, back, None]
        matched += matching
    drafted = _slices(padded, matched.argmax(1) + _CONTEXT, LONGEST)
    if table is None:
        return drafted
    usual = _continuations(table, last).astype(drafts.dtype)
    return jnp.where(matched.max(1, keepdims=True) >= _LEAST_MATCH, drafted, usual)


def _slices(rows: Array, starts: Array, length: int) -> Array:
    return jnp.take_along_axis(rows, starts[:, None] + jnp.arange(length), 1, mode="clip")


def _keys(contexts: Any) -> Any:
    """[N, context] to [N, orders], in NumPy or JAX."""
    return ((contexts.astype("u4") + 1)[:, None] * _FACTORS).sum(-1, dtype="u4")


def _rows(keys: Any) -> Any:
    return keys >> (32 - _BITS)


def _continuations(table: Any, contexts: Any) -> Any:
    """[N, context] to [N, LONGEST], from the longest context that the table has."""
    keys = _keys(contexts)
    entries, found = table[_rows(keys)], 0
    for order in range(len(_ORDERS)):
        is_known = entries[:, order, :1] == keys[:, order, None]
        found = is_known * entries[:, order, 1:] + ~is_known * found
    return found
