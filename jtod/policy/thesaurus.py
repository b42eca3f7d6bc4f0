"""The value or the column that is nearest in meaning to words which no table has.

A sentence encoder puts opposites and siblings, such as two towns, nearly as close together as
synonyms. So a value must stand out, and the reply says how the words were taken.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jtod.dialogue.query import Filter
from jtod.policy.index import Meaning
from jtod.policy.knowledge import Attribute, Knowledge

# Cosines of all-MiniLM-L6-v2.
RELATED, ALIKE, THE_SAME = 0.48, 0.58, 0.66
_SURE = 0.75  # however alike the column's values are
_MARGIN = 0.1  # over the column's next value
_MOST_VALUES, _MOST_NAMES = 40, 200  # of a column
# One of these is never another by a different name.
_PROPER = ("place", "station", "origin", "destination", "brand", "person", "language", "colour")


class Nearest(NamedTuple):
    """`value` is a searched one that stands out. `column` is near by its name or by any value."""

    value: Meaning | None = None
    value_likeness: float = 0
    column: str = ""
    column_likeness: float = 0
    name: Filter | None = None  # a row that may be meant, as by "jet wash" a pressure washer


class Thesaurus:
    def __init__(self, known: Knowledge, domain: str) -> None:
        assert known.encode
        self._domain, self._encode = domain, known.encode
        self._attributes = [each for each in known.attributes[domain].values() if not each.is_key]
        self._values = {each: _values_of(each) for each in self._attributes}
        self._vectors = {  # [1 + values, width], with the column's name first
            each: self._encode([each.label, *values]) for each, values in self._values.items()
        }
        key = known.attributes[domain].get(known.domains[domain].key)
        names = [*key.column.values] if key and len(key.column.values) <= _MOST_NAMES else []
        self._names = [Filter(known.domains[domain].key, "is", (name,)) for name in names]
        self._name_vectors = self._encode(names or [""])
        self.nearest = functools.lru_cache(maxsize=2**12)(self._nearest)

    def _nearest(self, text: str) -> Nearest:
        (vector,), found = self._encode([text]), Nearest()
        for attribute, vectors in self._vectors.items():
            own, values = vectors[0] @ vector, vectors[1:] @ vector
            # Any two words are somewhat alike, so a column's best value counts for less.
            likeness = max(own, values.max(initial=0) - _MARGIN)
            if likeness > found.column_likeness:
                found = found._replace(column=attribute.name, column_likeness=float(likeness))
            if values.max(initial=0) > found.value_likeness:
                value = self._outstanding(attribute, values)
                found = found._replace(value=value, value_likeness=float(values.max()))
        names = self._name_vectors @ vector
        rival = max(ALIKE, found.value_likeness, np.sort(names)[:-1].max(initial=0) + _MARGIN / 2)
        is_named = self._names and names.max() >= rival
        return found._replace(name=self._names[names.argmax()] if is_named else None)

    def _outstanding(self, attribute: Attribute, likenesses: np.ndarray) -> Meaning | None:
        """It is nearer to the words than the other values are, to them or to it."""
        best, vectors = int(likenesses.argmax()), self._vectors[attribute][1:]
        others, siblings = (np.delete(each, best) for each in (likenesses, vectors @ vectors[best]))
        rival = max(others.max(initial=0) + _MARGIN, min(siblings.max(initial=0), _SURE))
        if likenesses[best] < rival or attribute.concept.name in _PROPER or attribute.ladder:
            return None
        wanted = Filter(attribute.name, "is", (self._values[attribute][best],))
        return Meaning("value", self._domain, attribute.name, (wanted,))


def _values_of(attribute: Attribute) -> Sequence[str]:
    is_worded = attribute.is_searched and attribute.kind in ("text", "list")
    values = [*attribute.column.values] if is_worded and attribute.concept.name != "day" else []
    return values if len(values) <= _MOST_VALUES else []


@functools.lru_cache(maxsize=16)
def thesaurus_of(known: Knowledge, domain: str) -> Thesaurus | None:
    return Thesaurus(known, domain) if known.encode else None
