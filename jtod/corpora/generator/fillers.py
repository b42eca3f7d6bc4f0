"""The words that the grammar takes from a table, in the forms in which people type them."""

import calendar
import functools
import random
import string
from collections.abc import Sequence
from datetime import date

import numpy as np

from jtod.corpora.generator.grammar import read_file
from jtod.dialogue.parsing import items
from jtod.dialogue.times import clock
from jtod.dialogue.values import unaccented
from jtod.policy import lexicon
from jtod.policy.knowledge import Attribute, Knowledge

FOREIGN = {
    name: [word.strip() for word in words.split(",")]
    for name, words in read_file("foreign.yaml").items()
}
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_PLACES = ("first", "second", "second", "third", "last", "2nd", "1st", "3rd", "fourth", "latter")
_CURRENCY_WORDS = {"£": ("pounds", "quid"), "$": ("dollars", "bucks"), "€": ("euros", "eur")}


class Unfit(Exception):
    """The table has nothing for this shape."""


class Fillers:
    """Each method is a `$word`. Most values are those of one row, so that searches have matches."""

    def __init__(
        self, known: Knowledge, domain: str, chance: random.Random, row: int, shown: Sequence[int]
    ) -> None:
        self._known, self._domain, self._chance = known, domain, chance
        self._row, self._shown = row, shown
        self.attribute: Attribute | None = None  # the column that is being spoken of
        self.slot_name = ""  # or the booking's detail
        self._sign = 1

    def fill(self, word: str) -> str:
        if hasattr(self, word):
            return str(getattr(self, word)())
        return self._pick(FOREIGN[word])

    def _pick(self, options: Sequence[str]) -> str:
        if not options:
            raise Unfit
        return self._chance.choice(options)

    def _is(self, share: float) -> bool:
        return self._chance.random() < share

    @property
    def _column(self) -> Attribute:
        if not self.attribute:
            raise Unfit
        return self.attribute

    def _any_row(self) -> int:
        if not (listing := self._known.listings.get(self._domain)) or not listing.rows:
            raise Unfit
        return self._chance.randrange(len(listing.rows))

    def _cell(self, attribute: Attribute, row: int) -> str:
        cell = self._known.listings[self._domain].shown(row, attribute.name)
        if not cell or len(cell.split()) > 12:
            raise Unfit
        return self._pick(items(cell)) if attribute.kind == "list" else cell

    def _typed(self, value: str) -> str:
        words = value.lower().split()
        if self._is(0.15) and (alike := sorted(lexicon.synonyms_of(value.lower()))):
            return self._pick([word for word in alike if len(word) > 1] or [value])
        if len(words) > 4 or (len(words) > 1 and self._is(0.1)):
            return self._pick([*filter(lexicon.is_telling, words)] or [value])
        return unaccented(value) if self._is(0.5) else value

    def noun(self) -> str:
        noun = self._known.noun(self._domain)
        return self._pick([noun, *sorted(lexicon.synonyms_of(noun))]) if self._is(0.2) else noun

    def nouns(self) -> str:
        return lexicon.plural(self.noun())

    def label(self) -> str:
        column = self._column
        given, usual = (
            self._known.domains[self._domain].words.get(column.name),
            column.concept.words,
        )
        if given and self._is(0.2):
            return self._pick(given)
        if usual and self._is(0.25):  # the first of a concept's words are its nouns
            return self._pick(usual[:2] if self._is(0.7) else usual)
        return (
            self._pick(column.label.split())
            if column.kind == "yes_no" and self._is(0.2)
            else column.label
        )

    def labels(self) -> str:
        return lexicon.plural(self.label())

    def units(self) -> str:
        column = self._column
        written = [column.typical_unit[1].strip() or column.suffix] * (
            column.concept.name != "price"
        )
        return self._pick([*filter(None, written), self.labels(), self.label()])

    def unit(self) -> str:
        return lexicon.singular(self.units())

    def asks(self) -> str:
        return self._pick(self._column.concept.asks)

    def verb(self) -> str:
        return self._pick(self._column.concept.words)

    def value(self) -> str:
        return self._typed(
            self._cell(self._column, self._row if self._is(0.8) else self._any_row())
        )

    def value2(self) -> str:
        return self._typed(self._cell(self._column, self._any_row()))

    def values(self) -> str:
        return lexicon.plural(self.value())

    def shown(self) -> str:
        return self._cell(self._column, self._shown_row())

    def other_shown(self) -> str:
        attributes = self._known.attributes[self._domain].values()
        others = [
            a for a in attributes if a.kind == "text" and not a.is_key and a is not self.attribute
        ]
        if not others:
            raise Unfit
        return self._cell(self._chance.choice(others), self._shown_row())

    def _shown_row(self) -> int:
        return (
            self._chance.choice(self._shown) if self._shown and self._is(0.7) else self._any_row()
        )

    def name(self) -> str:
        key = self._known.attributes[self._domain].get(self._known.domains[self._domain].key)
        if not key:
            raise Unfit
        name = self._cell(key, self._shown_row())
        return unaccented(name) if self._is(0.5) else name

    def part(self) -> str:
        words = self.name().lower().split()
        first = self._pick([*filter(lexicon.is_telling, words)])
        return " ".join(words[words.index(first) :][: self._chance.choice([1, 1, 2])])

    def fake(self) -> str:
        """A name that the table lacks, which may share a word with one that it has."""
        words = [self.fill("name_word") for _ in range(self._chance.choice([1, 2, 2]))]
        if self._is(0.35):
            words[self._chance.randrange(len(words))] = (
                self.part() if words[1:] else self.gibberish()
            )
        return " ".join(words)

    def place(self) -> str:
        return self._pick(_PLACES)

    def things(self) -> str:
        return lexicon.plural(self.fill("thing"))

    def gibberish(self) -> str:
        return "".join(self._chance.choices(string.ascii_lowercase, k=self._chance.randint(3, 8)))

    def anything(self) -> str:
        return self.fill(self._pick(["person", "town", "thing", "fake"]))

    def slot(self) -> str:
        label = self._known.phrasebook.label(self.slot_name).removeprefix("number of ")
        return "nights" if label == "stay" else label

    def lead(self) -> str:
        return self._known.domains[self._domain].refers.get(self.slot_name, "for")

    def count(self) -> str:
        number = self._chance.randint(2, 9)
        return _NUMBERS[number] if self._is(0.4) else str(number)

    def period(self) -> str:
        return self._pick([*lexicon.PERIODS]) + "s" * self._is(0.2)

    def month(self) -> str:
        return calendar.month_name[date.fromordinal(int(self._amount())).month]

    def _adjective(self, sign: int) -> str:
        concept = self._column.concept
        words = concept.high if sign > 0 else concept.low
        # The first adjectives of a concept are its usual ones.
        return self._pick(words[:2] if self._is(0.6) else words)

    def adj(self) -> str:
        self._sign = self._chance.choice([1, -1])
        return self._adjective(self._sign)

    def adjer(self) -> str:
        return lexicon.degrees(self._gradable())[0]

    def adjest(self) -> str:
        return lexicon.degrees(self._gradable())[1]

    def _gradable(self) -> str:
        return self._pick([word for word in (self.adj(), self.adj()) if " " not in word][-1:])

    def other_adjer(self) -> str:
        return lexicon.degrees(self._adjective(-self._sign))[0]

    def high_adjer(self) -> str:
        return lexicon.degrees(self._adjective(1))[0]

    def low_adjer(self) -> str:
        return lexicon.degrees(self._adjective(-1))[0]

    def _amount(self) -> float:
        column = self._column
        amount = (
            column.amounts[self._any_row()] if column.is_ordered and not column.ladder else np.nan
        )
        if np.isnan(amount):
            raise Unfit
        return float(amount)

    def n(self) -> str:
        return self._written(self._amount())

    def low(self) -> str:
        self._range = sorted([self._amount(), self._amount()])
        return self._written(self._range[0])

    def high(self) -> str:
        return self._written(self._range[1])

    def _written(self, amount: float) -> str:
        column = self._column
        if column.kind == "time":
            hour, minute = divmod(int(amount) % 1440, 60)
            short, half = str(hour % 12 or 12), "am" if hour < 12 else "pm"
            return self._pick(
                [
                    clock(int(amount)),
                    short + half,
                    f"{short} {half}",
                    f"{short}:{minute:02}{half}",
                    short,
                ]
            )
        if column.kind == "date":
            day = date.fromordinal(int(amount))
            month = calendar.month_name[day.month]
            return self._pick(
                [
                    f"{day.day} {month}",
                    f"{month} {day.day}",
                    f"{day.day}th of {month}",
                    str(day),
                    month,
                ]
            )
        if column.concept.name == "year":
            return f"{amount:.0f}"
        amount = float(f"{amount:.{self._chance.choice([1, 2, 2])}g}") if amount > 30 else amount
        forms = [f"{amount:.10g}", f"{amount:,.10g}"]
        if amount >= 2000:
            forms += [f"{amount / 1000:g}{scale}" for scale in ("k", "k", " grand", " thousand")]
        if amount in range(len(_NUMBERS)):
            forms.append(_NUMBERS[int(amount)])
        text = self._pick(forms)
        if column.concept.name not in ("price", "pay", "deposit") or self._is(0.5):
            return text
        symbol = _currency(column) or self._pick([*_CURRENCY_WORDS])
        return symbol + text if self._is(0.65) else f"{text} {self._pick(_CURRENCY_WORDS[symbol])}"


@functools.lru_cache(maxsize=64)
def _currency(column: Attribute) -> str:
    unit = "".join(column.typical_unit)
    return next((symbol for symbol in _CURRENCY_WORDS if symbol in unit), "")
