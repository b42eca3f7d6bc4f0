"""Lexical richness, as the standardized evaluator defines it."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterable

_WINDOW = 50
_PUNCTUATION = re.compile(r"``|['.,?!)(%/\-_]")


def _tokens(response: str) -> list[str]:
    text = re.sub("[:;]", "", _PUNCTUATION.sub("", response).replace("SYM", ""))
    return re.sub(r"\s+", " ", text).lower().split(" ")


def richness(responses: Iterable[str]) -> dict[str, float]:
    turns = list(map(_tokens, responses))
    tokens = list(itertools.chain.from_iterable(turns))
    total = len(tokens)
    unigrams = Counter(tokens)
    bigrams = Counter(itertools.chain.from_iterable(map(itertools.pairwise, turns)))
    trigrams = {gram for turn in turns for gram in zip(turn, turn[1:], turn[2:], strict=False)}
    windows = [tokens[end - _WINDOW : end] for end in range(_WINDOW, total + 1, _WINDOW)] or [
        tokens
    ]
    return {
        "num_unigrams": len(unigrams),
        "num_bigrams": len(bigrams),
        "num_trigrams": len(trigrams),
        "avg_lengths": total / len(turns),
        "entropy": -sum(n / total * math.log2(n / total) for n in unigrams.values()),
        "cond_entropy": -sum(
            n / total * math.log2(n / unigrams[a]) for (a, _), n in bigrams.items()
        ),
        "msttr": sum(len(set(window)) / len(window) for window in windows) / len(windows),
    }
