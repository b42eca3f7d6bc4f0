"""The order that an adjective asks for, or the filter that takes its place."""

from typing import TYPE_CHECKING

from jtod.dialogue.query import Filter, Order
from jtod.dialogue.types import Span
from jtod.policy import lexicon
from jtod.policy.amounts import Amounts
from jtod.policy.knowledge import Attribute
from jtod.policy.labelled import LabelledMessage
from jtod.policy.reading import Gap, Question

if TYPE_CHECKING:
    from jtod.policy.wishes import Wishes

_WORDS, _PATTERNS = lexicon.WORD_SETS, lexicon.PATTERNS
_PLAIN, _COMPARATIVE, _SUPERLATIVE = range(3)
_AGAINST = ("avoid", "too")


class Ordering:
    def __init__(self, said: LabelledMessage, amounts: Amounts, wishes: "Wishes") -> None:
        self._said, self._amounts, self._wishes, self._reading = said, amounts, wishes, said.reading
        self._orders: list[tuple[int, Order]] = []  # each with its degree

    def read(self, span: Span) -> None:
        said, reading, words = self._said, self._reading, self._said.words(span)
        as_a_wish = span._replace(slot="not" if span.slot in _AGAINST else "is")
        values = [(m, e) for e in said.mentions(span) for m in e.meaning(said.domain, "value")[:1]]
        is_graded = not lexicon.SIGNS.keys().isdisjoint(words[:-1]) and said.has(span, "adjective")
        order = self._amounts.order(span)
        if order and not _WORDS["averages"].isdisjoint(said.message.words):
            reading.listed.append(order.column)
        elif order and not _WORDS["none_left"].isdisjoint(words):  # "not full"
            self._wishes.read(as_a_wish)
        elif order and self._asks_for_a_limit(span, order.column):
            reading.questions.append(Question(order.column))
            reading.intents = reading.intents - {"search"} | {"ask"}
        elif values and span.slot in ("prefer", "avoid") and not is_graded:
            self._wishes.take(as_a_wish.slot, *values[0])  # "small" is a size here
        elif order:
            self._take(span, said.attributes[order.column], order.sign)
        elif said.has(span, "flag", "value", "part"):
            self._wishes.read(as_a_wish)
        elif len(words) == 1 and words[0] in lexicon.SIGNS and words[0] in lexicon.ORDINARY:
            reading.order = Order("", lexicon.SIGNS[words[0]])  # "and the fewest?"
        elif not lexicon.ORDINARY.issuperset(words) or words[0] in ("best", "better"):
            said.add_gap("order", span)

    def prefer(self, attribute: Attribute, sign: int, degree: int = _PLAIN) -> None:
        if attribute.is_ordered and attribute.is_searched:
            self._orders.append((degree, order := Order(attribute.name, sign)))
            self._reading.order = self._reading.order or order

    def settle(self) -> None:
        """Only one column can sort. Of any other, "quick" keeps the quicker half of the table."""
        reading = self._reading
        if reading.order not in [order for _, order in self._orders]:
            return
        _, reading.order = max(self._orders, key=lambda each: each[0])
        for degree, (column, sign, _) in self._orders:
            attribute = self._said.attributes[column]
            if column == reading.order.column or any(f.column == column for f in reading.filters):
                continue
            if degree < _SUPERLATIVE and not attribute.ladder and (middle := attribute.middle()):
                half = Filter(column, "at_least" if sign > 0 else "at_most", (middle,))
                reading.filters.append(half)
            else:
                reading.gaps.append(Gap("unsorted", column))

    def _take(self, span: Span, attribute: Attribute, sign: int) -> None:
        said, reading, is_against = self._said, self._reading, span.slot in _AGAINST
        is_utmost = _PATTERNS["utmost"].match(said.message.text(span.end, span.end + 3))
        degree = _SUPERLATIVE if is_utmost else lexicon.degree_of(said.words(span))
        if not attribute.is_searched:
            reading.gaps.append(Gap("unsearched", attribute.name))
        elif span.slot in ("beyond", "too") and not is_utmost:
            reading.beyond = reading.beyond or Order(attribute.name, -sign if is_against else sign)
        elif attribute.ladder and degree == _PLAIN:
            self._take_an_end(attribute, sign, is_against)
        else:
            self.prefer(attribute, -sign if is_against else sign, degree)
            is_a_choice = not {"which", "who"}.isdisjoint(said.message.words)
            reading.intents |= {"compare"} if degree == _COMPARATIVE and is_a_choice else set()

    def _take_an_end(self, attribute: Attribute, sign: int, is_against: bool) -> None:
        """As "a calm one" does. In "easy care", the value is said already."""
        said = self._said
        values = (m for each in said.message.mentions for m in each.meaning(said.domain, "value"))
        if all(each.column != attribute.name for each in values):
            end = (max if sign > 0 else min)(attribute.ladder, key=attribute.ladder.__getitem__)
            self._wishes.add("not" if is_against else "is", Filter(attribute.name, "is", (end,)))

    def _asks_for_a_limit(self, span: Span, column: str) -> bool:
        """The "minimum" of "what is the minimum age?" is that of `min_age`, and no order."""
        is_asked = _PATTERNS["what_is"].search(self._said.message.text(span.start - 3, span.start))
        return (
            bool(is_asked) and {self._said.words(span)[0], column.split("_")[0]} <= _WORDS["limits"]
        )
