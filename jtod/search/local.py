"""BM25 over passages and their titles, in memory."""

import logging
from collections import defaultdict
from collections.abc import Sequence

import bm25s
import numpy as np

from jtod.dialogue.types import Source
from jtod.search.base import Search
from jtod.search.english import subject_of, surname_of, terms
from jtod.utils import cache

logging.getLogger("bm25s").setLevel(logging.WARNING)  # it sets itself to DEBUG

# What a title that the query has in full adds, as a share of its terms' weights.
_TITLE_BONUS = 0.3
_OPENING_BONUS = 0.15  # more, for its document's first passage


class LocalIndex(Search):
    def __init__(self, name: str, passages: Sequence[Source], results: int) -> None:
        texts = [f"{passage.title} {' '.join(passage.text.split())}" for passage in passages]
        super().__init__(name, cache.digest(str(results), "\n".join(texts)))
        self._passages, self._results = passages, results
        self._index = bm25s.BM25(k1=0.9, b=0.4)  # the usual values for short passages
        # A term that no query has keeps a passage of function words from being empty.
        self._index.index([terms(text) or ["-"] for text in texts], show_progress=False)
        self._documents: dict[tuple[str, str], list[int]] = defaultdict(list)
        for number, (title, url, _) in enumerate(passages):
            self._documents[title, url].append(number)
        # A title is found by its first term.
        self._titles: dict[str, list[tuple[set[str], list[int]]]] = defaultdict(list)
        self._surnames: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for (title, _), numbers in self._documents.items():
            self._surnames[tuple(terms(surname_of(title)))] += numbers
            if own := terms(subject_of(title)):
                self._titles[own[0]].append((set(own), numbers))

    def __call__(self, query: str) -> list[Source]:
        return self.ranked(query, self._results)

    def ranked(self, query: str, count: int) -> list[Source]:
        known = [term for term in dict.fromkeys(terms(query)) if term in self._index.vocab_dict]
        if not known:
            return []
        scores = self._index.get_scores(known)
        for title, numbers in (each for term in known for each in self._titles.get(term, ())):
            if title.issubset(known):
                weight = sum(map(self.weight, title))
                scores[numbers] += _TITLE_BONUS * weight
                scores[numbers[0]] += _OPENING_BONUS * weight
        scores[self._surnames.get(tuple(known), [])] += _TITLE_BONUS * self.weight(known[0]) / 2
        matching = np.flatnonzero(scores > 0)
        ranked = matching[np.argsort(-scores[matching], kind="stable")]
        return [self._passages[number] for number in ranked[:count]]

    def weight(self, term: str) -> float:
        """Its inverse document frequency. An unknown term weighs as much as the rarest."""
        starts, known = self._index.scores["indptr"], self._index.vocab_dict.get(term)
        count = 1 if known is None else starts[known + 1] - starts[known]
        return float(np.log(1 + len(self._passages) / count))

    def document(self, passage: Source) -> list[Source]:
        numbers = self._documents[passage.title, passage.url] if passage.title else ()
        return [self._passages[number] for number in numbers] or [passage]
