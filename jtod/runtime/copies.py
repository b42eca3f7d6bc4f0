"""A compiled function gives each result a buffer of its own. For weights, that is wasteful."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import jax

T = TypeVar("T")


@jax.tree_util.register_static
@dataclass(frozen=True)
class _Result:
    tree: Any
    places: tuple[int, ...]  # of its leaves, among the given arrays and then the new ones


def jit_without_copies(function: Callable[[Any], T]) -> Callable[[Any], T]:
    """As `jax.jit`, but a result that is an argument, or another result, is that same array."""

    @jax.jit
    def new_arrays(given: Any) -> tuple[_Result, list[jax.Array]]:
        inputs, (outputs, tree) = jax.tree.leaves(given), jax.tree.flatten(function(given))
        distinct = {id(x): x for x in (*inputs, *outputs)}
        places = {key: place for place, key in enumerate(distinct)}
        result = _Result(tree, tuple(places[id(x)] for x in outputs))
        return result, [*distinct.values()][len(inputs) :]

    def run(given: Any) -> T:
        result, made = new_arrays(given)
        arrays = [*jax.tree.leaves(given), *made]
        return result.tree.unflatten([arrays[place] for place in result.places])

    return run
