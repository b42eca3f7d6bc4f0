"""Intervals and a paired test, by drawing dialogues with replacement."""

from collections.abc import Callable, Sequence

import numpy as np

RESAMPLES = 2000

Figures = Callable[[Sequence[int]], dict[str, float]]  # from the summed tallies of some dialogues


def _resampled(tallies: np.ndarray, figures: Figures) -> dict[str, np.ndarray]:
    """`tallies` has a row for each dialogue. The draws depend only on how many there are."""
    random = np.random.default_rng(0)
    count, rows = len(tallies), tallies.astype(float)
    sums = (
        np.bincount(random.integers(count, size=count), minlength=count) @ rows
        for _ in range(RESAMPLES)
    )
    samples = [figures(total.astype(int).tolist()) for total in sums]
    return {name: np.array([sample[name] for sample in samples]) for name in samples[0]}


def _middle(samples: np.ndarray) -> list[float]:
    return np.percentile(samples, [2.5, 97.5]).round(2).tolist()


def intervals(tallies: np.ndarray, figures: Figures) -> dict[str, list[float]]:
    """The middle 95% of each figure."""
    return {name: _middle(samples) for name, samples in _resampled(tallies, figures).items()}


def paired_test(
    first: np.ndarray, second: np.ndarray, figures: Figures
) -> dict[str, dict[str, object]]:
    """First minus second, for two systems' tallies of the same dialogues; `p` is two-sided."""
    seen = [figures(tallies.sum(0).tolist()) for tallies in (first, second)]
    drawn = [_resampled(tallies, figures) for tallies in (first, second)]
    tests: dict[str, dict[str, object]] = {}
    for name in seen[0]:
        differences = drawn[0][name] - drawn[1][name]
        rarer_side = int(min((differences <= 0).sum(), (differences >= 0).sum()))
        tests[name] = {
            "difference": round(seen[0][name] - seen[1][name], 4),
            "interval": _middle(differences),
            "p": round(min(1.0, 2 * (rarer_side + 1) / (RESAMPLES + 1)), 4),
        }
    return tests
