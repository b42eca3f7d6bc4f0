"""The filters and the order that a span asks for."""

from jtod.dialogue.query import Filter, Operator, Order
from jtod.dialogue.types import Span
from jtod.policy import lexicon
from jtod.policy.amounts import Amounts
from jtod.policy.index import Meaning
from jtod.policy.labelled import LabelledMessage
from jtod.policy.measuring import small_number
from jtod.policy.reading import Gap

_OPPOSITES: dict[Operator, Operator] = {
    "is": "not",
    "at_least": "below",
    "below": "at_least",
    "at_most": "above",
    "above": "at_most",
}


class Wishes:
    def __init__(self, said: LabelledMessage, amounts: Amounts) -> None:
        self._said, self._amounts, self._reading = said, amounts, said.reading

    def read(self, span: Span) -> None:
        said, role = self._said, span.slot
        if self._counts_entities(span):
            return
        if self._amounts.is_in(span):
            if not self._amounts.read(span, self._reading):
                said.add_gap("value", span)
            return
        mentions, unexplained = said.mentions(span), said.unexplained(span)
        values = [m for each in mentions if (m := said.choice(each, "value", "flag", "name"))]
        parts = [m for each in mentions if each.kind == "part" and (m := said.choice(each, "part"))]
        columns = [m for each in mentions for m in each.meaning(said.domain, "column")[:1]]
        if values or (parts and not unexplained):
            for meaning in values + ([] if unexplained else parts):
                self.take(role, meaning)
            if role != "not":
                self._name_the_rest(span, unexplained)
        elif said.has(span, "adjective") and not parts:
            self.read_order(span._replace(slot="avoid" if role == "not" else "prefer"))
        elif unexplained or not (columns or said.has(span, "topic")):
            said.add_gap("value", span)
        elif columns and not columns[0].rank and self._may_be_none(columns[0].column):
            self._add(role, Filter(columns[0].column, "above", ("0",)))  # "with a garage"

    def _counts_entities(self, span: Span) -> bool:
        """As the two of "two bikes" does."""
        said = self._said
        mentions = said.message.within(span.start, span.end + 1)
        if [each.kind for each in mentions[:2]] != ["number", "topic"] or said.has(span, "value"):
            return False
        number, noun = mentions[:2]
        return noun.start == number.end and bool(small_number(said.message.words[number.start]))

    def _may_be_none(self, column: str) -> bool:
        attribute = self._said.attributes[column]
        return (
            attribute.kind == "number"
            and attribute.span[0] == 0
            and attribute.concept.name not in ("price", "floor")
        )

    def _name_the_rest(self, span: Span, unexplained: list[str]) -> None:
        """The "purple" of "purple Ford" is never dropped in silence."""
        if unexplained:
            words = self._said.message.words
            first = words.index(unexplained[0], span.start)
            last = words.index(unexplained[-1], first)
            self._said.add_gap("value", Span("is", first, last + 1))

    def take(self, role: str, meaning: Meaning) -> None:
        if meaning.kind == "flag":
            self._add("is", Filter(meaning.column, "is", ("no" if role == "not" else "yes",)))
        elif self._said.attributes[meaning.column].is_key and role == meaning.filters[0].operator:
            self._reading.entities.append([*meaning.filters])
        else:
            for each in meaning.filters[: 1 if role == "not" else None]:
                self._add(role, each)

    def _add(self, role: str, wanted: Filter) -> None:
        attribute = self._said.attributes[wanted.column]
        if role == "not" and wanted.operator == "contains":
            having = sorted(attribute.column.with_words(*wanted.values))
            wanted = Filter(wanted.column, "is", tuple(having))
        if role == "not":
            wanted = wanted._replace(operator=_OPPOSITES[wanted.operator])
        if not attribute.is_searched:
            self._reading.gaps.append(Gap("unsearched", wanted.column))
        elif role == "also" and wanted.operator == "is":
            self._reading.alternatives.append(wanted)
        else:
            self._reading.filters.append(wanted)

    def read_order(self, span: Span) -> None:
        said, reading, role = self._said, self._reading, span.slot
        words, is_against = said.words(span), role in ("avoid", "too")
        plain = [m for each in said.mentions(span) for m in each.meaning(said.domain, "value")[:1]]
        is_graded = not lexicon.SIGNS.keys().isdisjoint(words[:-1]) and said.has(span, "adjective")
        degree = lexicon.degree_of(words)
        if not lexicon.WORD_SETS["averages"].isdisjoint(said.message.words) and (
            order := self._amounts.order(span)
        ):
            reading.listed.append(order.column)
        elif plain and role in ("prefer", "avoid") and not is_graded:
            self.take("not" if is_against else "is", plain[0])  # "small" is a size here
        elif order := self._amounts.order(span):
            order = Order(order.column, -order.sign if is_against else order.sign)
            if not said.attributes[order.column].is_searched:
                reading.gaps.append(Gap("unsearched", order.column))
            elif role in ("beyond", "too"):
                reading.beyond = reading.beyond or order
            elif (ladder := said.attributes[order.column].ladder) and not degree:  # "a calm one"
                end = (max if order.sign * (-1 if is_against else 1) > 0 else min)(
                    ladder, key=ladder.__getitem__
                )
                self._add("not" if is_against else "is", Filter(order.column, "is", (end,)))
            elif reading.order and reading.order.column != order.column:
                reading.gaps.append(Gap("unsorted", order.column))
            else:
                reading.order = reading.order or order
                is_a_choice = not {"which", "who"}.isdisjoint(said.message.words)
                reading.intents |= {"compare"} if degree == 1 and is_a_choice else set()
        elif said.has(span, "flag", "value", "part"):
            self.read(span._replace(slot="not" if is_against else "is"))
        elif len(words) == 1 and words[0] in lexicon.SIGNS and words[0] in lexicon.ORDINARY:
            reading.order = Order("", lexicon.SIGNS[words[0]])  # "and the fewest?"
        elif not lexicon.ORDINARY.issuperset(words) or words[0] in ("best", "better"):
            said.add_gap("order", span)

    def merge(self) -> None:
        """Two values of one column are alternatives, but a list may have both."""
        merged: dict[object, Filter] = {}
        is_either = "or" in self._said.message.words
        for each in dict.fromkeys(self._reading.filters):
            is_all = self._said.attributes[each.column].kind == "list" and not is_either
            is_apart = each.is_bound or (is_all and each.operator != "not")
            key = each if is_apart else (each.column, each.operator)
            values = merged[key].values if key in merged else ()
            merged[key] = each._replace(values=tuple(dict.fromkeys(values + each.values)))
        self._reading.filters = [*merged.values()]
