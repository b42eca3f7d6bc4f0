"""The filters that a span asks for."""

import numpy as np

from jtod.dialogue.query import Filter, Operator
from jtod.dialogue.types import Span
from jtod.policy import lexicon
from jtod.policy.amounts import Amounts
from jtod.policy.index import Meaning
from jtod.policy.knowledge import Attribute
from jtod.policy.labelled import LabelledMessage
from jtod.policy.measuring import small_number
from jtod.policy.mentions import Mention
from jtod.policy.ordering import Ordering
from jtod.policy.polarity import IGNORED, UNSURE, stance
from jtod.policy.quantities import is_a_unit
from jtod.policy.reading import Gap

_OPPOSITES: dict[Operator, Operator] = {
    "is": "not",
    "at_least": "below",
    "below": "at_least",
    "at_most": "above",
    "above": "at_most",
}


def _nones(attribute: Attribute) -> tuple[str, ...]:
    """The values by which a column of text says that a row has no such thing."""
    values = attribute.column.values if attribute.kind == "text" else ()
    return tuple(value for value in values if value.lower() in ("none", "no"))


class Wishes:
    def __init__(self, said: LabelledMessage, amounts: Amounts) -> None:
        self._said, self._amounts, self._reading = said, amounts, said.reading
        self._parts: list[list[Filter]] = []  # the entities that only a word of a name points at
        self.ordering = Ordering(said, amounts, self)

    def read(self, span: Span) -> None:
        said, role = self._said, span.slot
        if self._counts_entities(span):
            return
        if self._amounts.is_in(span):
            if not self._amounts.read(span, self._reading):
                said.add_gap("value", span)
            return
        if role == "is" and (column := said.landmark(span)):  # "near the beach"
            self.ordering.prefer(said.attributes[column], -1)
            return
        mentions, unexplained = said.mentions(span), said.unexplained(span)
        values = {each: m for each in mentions if (m := said.choice(each, "value", "flag", "name"))}
        parts = {e: m for e in mentions if e.kind == "part" and (m := said.choice(e, "part"))}
        columns = [m for each in mentions for m in each.meaning(said.domain, "column")[:1]]
        if values or (parts and not unexplained):
            for mention, meaning in (values | ({} if unexplained else parts)).items():
                self.take(role, meaning, mention)
            if role != "not" and not any(map(is_a_unit, unexplained)):  # "wide feet"
                self._name_the_rest(span, unexplained)
        elif said.has(span, "adjective") and not parts:
            self.ordering.read(span._replace(slot="avoid" if role == "not" else "prefer"))
        elif unexplained or not (columns or said.has(span, "topic")):
            said.add_gap("value", span)
        elif columns:
            self._read_a_column(span, said.attributes[columns[0].column], not columns[0].rank)

    def _read_a_column(self, span: Span, attribute: Attribute, is_its_name: bool) -> None:
        """With no value, as in "in stock", "with a garage", "no spice" and "for kids"."""
        role, some = span.slot, Filter(attribute.name, "above", ("0",))
        if attribute.concept.name == "stock" and attribute.kind == "number":
            is_full = not lexicon.WORD_SETS["none_left"].isdisjoint(self._said.words(span))
            self.add("is" if (role == "not") == is_full else "not", some)
        elif is_its_name and self._may_be_none(attribute.name):
            self.add(role, some)
        elif is_its_name and (none := _nones(attribute)):
            self.add("is" if role == "not" else "not", Filter(attribute.name, "is", none))
        elif role == "not" or attribute.concept.name == "age_limit":
            self.ordering.prefer(attribute, -1)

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

    def take(self, role: str, meaning: Meaning, mention: Mention) -> None:
        """`role` is the model's, if it gave one."""
        if role in ("", "is", "not", "also"):
            role = stance(self._said.message, role, meaning, mention)
        if role == IGNORED:
            return
        if role == UNSURE:
            self._doubt(meaning)
        elif meaning.kind == "flag":
            is_wanted = (role == "not") == (meaning.sign < 0)
            self.add("is", Filter(meaning.column, "is", ("yes" if is_wanted else "no",)))
        elif self._said.attributes[meaning.column].is_key and role == meaning.filters[0].operator:
            self._reading.entities.append([*meaning.filters])
            self._parts += [[*meaning.filters]] * (meaning.kind == "part")
        else:
            for each in meaning.filters[: 1 if role == "not" else None]:
                self.add(role, each)

    def _doubt(self, meaning: Meaning) -> None:
        """It is to ask about the likelier wish."""
        is_a_demand = not lexicon.WORD_SETS["demands"].isdisjoint(meaning.column.split("_"))
        truth = Filter(meaning.column, "is", ("no" if is_a_demand else "yes",))
        wanted = meaning.filters[0] if meaning.filters else truth
        if wanted.operator == "is" and self._said.attributes[wanted.column].is_searched:
            self._reading.doubt = wanted._replace(operator="not") if meaning.filters else wanted

    def add(self, role: str, wanted: Filter) -> None:
        attribute = self._said.attributes[wanted.column]
        if role == "not" and wanted.operator == "contains":
            having = sorted(attribute.column.with_words(*wanted.values))
            wanted = Filter(wanted.column, "is", tuple(having))
        if role == "not" and attribute.kind == "yes_no":  # "nothing unfurnished"
            wanted = wanted._replace(values=("yes" if wanted.values == ("no",) else "no",))
        elif role == "not":
            wanted = wanted._replace(operator=_OPPOSITES[wanted.operator])
        if not attribute.is_searched:
            self._reading.gaps.append(Gap("unsearched", wanted.column))
        elif role == "also" and wanted.operator == "is":
            self._reading.alternatives.append(wanted)
        else:
            self._reading.filters.append(wanted)

    def _drop_stray_names(self) -> None:
        """A wish for "camping in Devon" does not mean Bay Camping, if that is elsewhere."""
        reading = self._reading
        for named in self._parts:
            table = self._said.known.listings[self._said.domain].table
            filters = [*named, *(each for each in reading.filters if not each.is_bound)]
            if not np.logical_and.reduce([*map(table.meets, filters)]).any():
                reading.entities.remove(named)

    def merge(self) -> None:
        """Two values of one column are alternatives, but a list may have both."""
        self.ordering.settle()
        self._drop_stray_names()
        merged: dict[object, Filter] = {}
        is_either = "or" in self._said.message.words
        for each in dict.fromkeys(self._reading.filters):
            is_all = self._said.attributes[each.column].kind == "list" and not is_either
            is_apart = each.is_bound or (is_all and each.operator != "not")
            key = each if is_apart else (each.column, each.operator)
            values = merged[key].values if key in merged else ()
            merged[key] = each._replace(values=tuple(dict.fromkeys(values + each.values)))
        self._reading.filters = [*merged.values()]
        doubt = self._reading.doubt
        if doubt and any(each.column == doubt.column for each in self._reading.filters):
            is_a_flag = self._said.attributes[doubt.column].kind == "yes_no"
            self._reading.doubt = None if is_a_flag else doubt
