"""Corpus BLEU-4 from counts that add up, so that resampling dialogues is cheap."""

import math
from collections import Counter
from collections.abc import Sequence

from sacrebleu.metrics.bleu import BLEU

ORDERS = 4
COUNTS = 2 + 2 * ORDERS  # the two lengths, then matched and written n-grams of each order


def count(written: Sequence[str], reference: Sequence[str]) -> list[int]:
    matched = [0] * ORDERS
    for order in range(1, ORDERS + 1):
        grams = [
            Counter(zip(*(words[i:] for i in range(order)), strict=False))
            for words in (written, reference)
        ]
        shared = grams[0].keys() & grams[1].keys()
        if not shared:
            break
        matched[order - 1] = sum(min(grams[0][gram], grams[1][gram]) for gram in shared)
    totals = [max(len(written) - shorter, 0) for shorter in range(ORDERS)]
    return [len(written), len(reference), *matched, *totals]


def standard(counts: Sequence[int]) -> float:
    """sacreBLEU's, with its exponential smoothing."""
    matched, totals = list(counts[2 : 2 + ORDERS]), list(counts[2 + ORDERS :])
    return BLEU.compute_bleu(matched, totals, counts[0], counts[1], smooth_method="exp").score


def legacy(counts: Sequence[int]) -> float:
    written, reference = counts[:2]
    if not written:
        return 0.0
    pairs = zip(counts[2 : 2 + ORDERS], counts[2 + ORDERS :], strict=True)
    precision = math.prod(matched / (total + 1e-7) + 1e-7 for matched, total in pairs)
    return 100 * precision ** (1 / ORDERS) * math.exp(min(0, 1 - reference / written))
