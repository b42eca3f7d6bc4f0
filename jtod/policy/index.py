"""Every phrase that means something in a bot's tables, however it is inflected or misspelt."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from jtod.dialogue.dates import MONTH, weekdays_in
from jtod.dialogue.prose import WEEKDAYS
from jtod.dialogue.query import Filter
from jtod.dialogue.values import stems, unaccented
from jtod.policy import lexicon
from jtod.policy.knowledge import Attribute, Knowledge

_MOST_UNSEARCHED = 200  # values of a column that is only asked for, if they are to be recognised
_MOST_SPELLED_OUT = 4  # values that have a word
_LEAST_CORRECTED, _TWO_SLIPS = 4, 8  # letters
_SHORT = 6  # letters
_SOUNDING_ALIKE = ("aeiouy", "ckqs", "sz", "mn", "gj", "fv")
_A_MONTH = re.compile(MONTH)
_LETTERS = re.compile(r"[^\W\d_]+")
_NOT_A_WORD = re.compile(r"[^\w+#]|_")
_VAGUE = frozenset("per num max min with has allowed included friendly good type name".split())


class Meaning(NamedTuple):
    kind: Literal["topic", "name", "value", "flag", "column", "adjective", "part"]
    domain: str
    column: str = ""
    filters: tuple[Filter, ...] = ()  # of a name, a value or a part
    sign: int = 0  # of an adjective; -1 for a flag's opposite, as "toxic" is of "safe"
    rank: float = 0  # 0 is the table's own word, 1 a part of it, and from 2 on the lexicon's


def _joined(text: str) -> str:
    """The same for "sat nav", "Sat-Nav" and "satnav"."""
    return _NOT_A_WORD.sub("", unaccented(text.lower()))


def _is_another_word(word: str, other: str) -> bool:
    """A train is no slip for a trail, nor a charger for a charge."""
    if len(word) != len(other):
        return word in (f"{other}r", f"{other}y") and other[-1] != word[-1]
    changed = {
        letter for pair in zip(word, other, strict=True) if len({*pair}) > 1 for letter in pair
    }
    return len(word) <= _SHORT and not any(changed <= {*alike} for alike in _SOUNDING_ALIKE)


class Index:
    def __init__(self, known: Knowledge) -> None:
        self._known = known
        self._exact: dict[str, list[Meaning]] = {}
        self._stemmed: dict[tuple[str, ...], list[Meaning]] = {}
        words, self._not_only_in_names = set[str](), {*WEEKDAYS, "tomorrow"}
        targets = {*self._not_only_in_names}  # of a correction. "Black" is no slip for "back"
        for phrase, meaning in self._entries():
            self._exact.setdefault(_joined(phrase), []).append(meaning)
            if phrase != "called":  # which is no call
                self._stemmed.setdefault(stems(phrase), []).append(meaning)
            words.update(own := _LETTERS.findall(unaccented(phrase.lower())))
            targets.update(own if meaning.rank < 2 or len(own) == 1 else ())
            self._not_only_in_names.update(own if meaning.kind != "name" else ())
        self._stems = {stem for word in words for stem in stems(word)}
        self._by_initial: dict[str, list[str]] = {}
        for word in sorted(targets - lexicon.COMMON_WORDS | {"tomorrow"}):
            if len(word) >= _LEAST_CORRECTED:
                self._by_initial.setdefault(word[0], []).append(word)
        self.corrected = functools.lru_cache(maxsize=2**16)(self._corrected)
        self.parts = functools.lru_cache(maxsize=2**16)(self._parts)
        self.meanings = functools.lru_cache(maxsize=2**12)(self._meanings)

    def _meanings(self, words: Sequence[str]) -> tuple[Meaning, ...]:
        text = " ".join(words)
        inflected = self._stemmed.get(stems(text), [])
        exact = self._exact.get(_joined(text)) or self._exact.get(
            _joined(lexicon.singular(text)), []
        )
        if lexicon.ORDINARY.issuperset(words):  # "to me" is no tome, and "looking" no look
            exact = [each for each in exact if each in inflected or len(words) == 1]
            inflected = [each for each in inflected if each.kind in ("column", "flag")]
        if text.endswith("ly"):  # "friendly" has no friends in it
            inflected = [each for each in inflected if each.rank < 2]
        # "Rated" is a word for a rating, and so does not mean the rate.
        spelled = {each.domain for each in exact}
        others = (
            each._replace(rank=each.rank + 0.5) for each in inflected if each.domain not in spelled
        )
        return tuple(dict.fromkeys([*exact, *others]))

    def _parts(self, text: str) -> tuple[Meaning, ...]:
        """Of the names and searched values that have these words."""
        found = []
        for domain, attributes in self._known.attributes.items():
            for each in attributes.values():
                is_worded = each.is_searched and each.kind in ("text", "list")
                values = each.column.with_words(text) if is_worded else set()
                if each.is_key and text.endswith("ing"):  # a viewing is no Harbour View
                    values = {value for value in values if text in unaccented(value.lower())}
                if values:
                    wanted = Filter(each.name, "contains", (text,))
                    if len(values) <= (1 if each.is_key else _MOST_SPELLED_OUT):
                        wanted = Filter(each.name, "is", (*sorted(values),))
                    found.append(Meaning("part", domain, each.name, (wanted,), rank=each.is_key))
        return tuple(found)

    def _corrected(self, word: str) -> str:
        """The tables' word, for one that is a slip of the finger away, or its beginning."""
        plain = unaccented(word)
        if len(word) < _LEAST_CORRECTED or not word.isalpha() or lexicon.is_known(word):
            return word
        if self._stems.issuperset(stems(word)) or plain in self._exact or _A_MONTH.fullmatch(word):
            return word
        choices = self._by_initial.get(plain[0], [])
        slips = 1 + (len(word) >= _TWO_SLIPS)
        is_real = word in self._known.dictionary
        for spelling in () if is_real else dict.fromkeys([plain, plain.removesuffix("s")]):
            near = process.extract(spelling, choices, scorer=OSA.distance, score_cutoff=slips)
            for other, _, _ in near:
                # Too many short words are one letter apart, as "boat" and "boot" are.
                is_swap = sorted(other) == sorted(spelling)
                least = _LEAST_CORRECTED + (other not in self._not_only_in_names)
                is_long = max(len(other), len(spelling)) > least
                if is_swap or (is_long and not _is_another_word(spelling, other)):
                    return other
        whole = self.completed(plain)
        return whole if whole and whole != f"{plain}er" else word

    def completed(self, beginning: str) -> str | None:
        """The one word of a value that begins so."""
        choices = self._by_initial.get(beginning[:1], []) if len(beginning) > 2 else []
        longer = [each for each in choices if each.startswith(beginning) and self.parts(each)]
        return longer[0] if len(longer) == 1 else None

    def _entries(self) -> Iterator[tuple[str, Meaning]]:
        known = self._known
        for name, domain in known.domains.items():
            noun = known.noun(name)
            own = {noun, noun.split()[-1]}
            yield from ((word, Meaning("topic", name)) for word in sorted(own))
            others = known.phrasebook.words_for(name) | lexicon.synonyms_of(noun.split()[-1])
            yield from ((word, Meaning("topic", name, rank=2)) for word in sorted(others - own))
            for attribute in known.attributes[name].values():
                given = [*known.phrasebook.words_for(attribute.name)]
                yield from _column(name, attribute, [*given, *domain.words.get(attribute.name, ())])
                yield from _values(name, attribute, domain.synonyms)


def _column(
    domain: str, attribute: Attribute, given: Iterable[str]
) -> Iterator[tuple[str, Meaning]]:
    concept, label = attribute.concept, attribute.label
    meaning = Meaning("flag" if attribute.kind == "yes_no" else "column", domain, attribute.name)
    # Of two columns that are "big", the one whose concept stands first in the lexicon is meant.
    rank = 2 + [*lexicon.CONCEPTS, ""].index(concept.name) / 100
    yield from ((word, meaning) for word in dict.fromkeys([label, *sorted(given)]))
    yield from ((word, meaning) for word in ("name", "called") if attribute.is_key)
    words = [w for w in label.partition(" per ")[0].split() if w not in _VAGUE | lexicon.PARTICLES]
    if attribute.kind == "yes_no":
        yield from _flag(meaning, label, words)
    else:
        yield from ((word, meaning._replace(rank=1)) for word in words if len(word) > 2)
    yield from ((word, meaning._replace(rank=rank)) for word in (*concept.words, *concept.asks))
    for sign, adjectives in ((1, concept.high), (-1, concept.low)) if attribute.is_ordered else ():
        graded = Meaning("adjective", domain, attribute.name, sign=sign, rank=rank)
        for adjective in adjectives:
            forms = (form for form in lexicon.degrees(adjective) if " " not in form)
            yield from ((form, graded) for form in (adjective, *forms))


def _flag(meaning: Meaning, label: str, words: Sequence[str]) -> Iterator[tuple[str, Meaning]]:
    """Whoever speaks of gluten means the opposite of "gluten free"."""
    own = label.split()
    is_reversed = len(own) > 1 and (own[-1] == "free" or own[0] in ("no", "non"))
    part = meaning._replace(rank=1, sign=-is_reversed)
    plain = [w for w in words if len(w) > 2 and w not in lexicon.WORD_SETS["participles"]]
    for word in filter(lexicon.is_telling, plain):
        yield word, part
        alike = sorted(other for other in lexicon.synonyms_of(word) if len(other) > 2)
        yield from ((other, part._replace(rank=2)) for other in alike)
    for pair in itertools.pairwise(own) if len(own) > 2 else ():
        if lexicon.PARTICLES.isdisjoint(pair) or pair[0] == "all":
            yield " ".join(pair), meaning._replace(rank=1)
    for word in own:
        opposite = meaning._replace(rank=1, sign=-1)
        yield from ((other, opposite) for other in lexicon.OPPOSITES.get(word, ()))


def _values(
    domain: str, attribute: Attribute, synonyms: dict[str, str]
) -> Iterator[tuple[str, Meaning]]:
    name = attribute.name

    def meaning(*filters: Filter, rank: float = 0) -> Meaning:
        rank += not attribute.is_searched
        return Meaning("name" if attribute.is_key else "value", domain, name, filters, rank=rank)

    is_an_end = attribute.concept.name == "end"
    for period, (first, last) in lexicon.PERIODS.items() if attribute.kind == "time" else ():
        bounds, rank = (
            [Filter(name, "at_least", (first,)), Filter(name, "below", (last,))],
            is_an_end,
        )
        if attribute.is_opening_hour:  # to be open in the evening, it must close late
            bounds = [Filter(name, "above", (first,)) if is_an_end else bounds[1]]
            rank = is_an_end != bool(first)
        if bounds := [each for each in bounds if each.values[0]]:
            yield period, meaning(*bounds, rank=rank)
    if attribute.concept.name == "price" and attribute.kind == "number":
        yield "free", meaning(Filter(name, "at_most", ("0",)), rank=2)
    if attribute.concept.name == "floor" and attribute.kind == "number":
        yield "ground floor", meaning(Filter(name, "is", ("0",)))
    if attribute.kind == "yes_no":
        yield f"un{attribute.label}", meaning(Filter(name, "is", ("no",)))
    if attribute.kind not in ("text", "list") and not attribute.is_key:
        return
    values = attribute.column.values
    if not attribute.is_searched and len(values) > _MOST_UNSEARCHED:
        return
    others: dict[str, list[str]] = {}
    for said, cell in synonyms.items():
        others.setdefault(cell.lower(), []).append(said)
    for value in values:
        wanted, lowered = Filter(name, "is", (value,)), value.lower()
        yield value, meaning(wanted)
        if lowered.startswith("the "):
            yield value[4:], meaning(wanted)
        if "&" in value:
            yield value.replace("&", " and "), meaning(wanted)
        yield from ((word, meaning(wanted)) for word in others.get(lowered, ()))
        if not attribute.is_key:
            alike = sorted(word for word in lexicon.synonyms_of(lowered) if len(word) > 1)
            yield from ((word, meaning(wanted, rank=1)) for word in alike)
    if not attribute.is_key and 2 * sum(bool(weekdays_in(v)) for v in values) > len(values):
        for word, days in ({day: (day,) for day in WEEKDAYS} | lexicon.DAYS).items():
            yield word, meaning(Filter(name, "is", tuple(map(str.capitalize, days))), rank=0.5)
