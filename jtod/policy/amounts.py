"""The bound or the order that an amount or an adjective asks of its column."""

import contextlib
from datetime import date

from jtod.dialogue.dates import read_date
from jtod.dialogue.prose import WEEKDAYS
from jtod.dialogue.query import LOWER, UPPER, Filter, Operator, Order, bare_operator
from jtod.dialogue.times import clock
from jtod.dialogue.types import Span
from jtod.dialogue.value_types import UnreadableError
from jtod.policy import lexicon
from jtod.policy.knowledge import Attribute
from jtod.policy.measuring import AN_AGE, DECADE, Measuring
from jtod.policy.mentions import Mention
from jtod.policy.reading import Gap, Reading

_FLIPPED: dict[Operator, Operator] = dict(zip(LOWER + UPPER, UPPER + LOWER, strict=True))
_BOUNDING = lexicon.OPERATORS | lexicon.NEGATIONS | lexicon.WORD_SETS["bounding"]
_INCLUSIVE: dict[Operator, Operator] = {"above": "at_least", "below": "at_most"}


class Amounts(Measuring):
    def describing(self, span: Span) -> list[Filter]:
        """As in "the 2019 one"."""
        reading = Reading()
        self.read(span._replace(slot="exactly"), reading)
        return reading.filters

    def read(self, span: Span, reading: Reading) -> bool:
        """Adds what the span asks for, unless it is about no column."""
        amount, attribute = self._amount(span), self._likeliest(span)
        if not amount or not attribute:
            return self._as_a_weekday(span, reading)
        name, text = attribute.name, self._typed(span, attribute)
        if not attribute.is_searched:
            reading.gaps.append(Gap("unsearched", name))
        elif days := self._stretch(self._message.text(amount.start, amount.end), attribute):
            first, last = (day.isoformat() for day in days)
            within = [Filter(name, "at_least", (first,)), Filter(name, "at_most", (last,))]
            outside = {
                "above": Filter(name, "above", (last,)),
                "below": Filter(name, "below", (first,)),
            }
            bounds = [each for each in within if each.operator == span.slot]
            reading.filters += bounds or ([outside[span.slot]] if span.slot in outside else within)
        elif (value := self._spelled(text, attribute)) is None:
            reading.gaps.append(Gap("unreadable", name))
        elif bounds := self._decade(span, amount, name, value) or self._hours(
            span, attribute, value
        ):
            reading.filters += bounds
        elif span.slot == "about" and not attribute.holds_people:
            reading.order = Order(name, -1, value)
        else:
            wanted = Filter(name, self._operator(span, amount, attribute), (value,))
            (reading.alternatives if span.slot == "also" else reading.filters).append(wanted)
            if attribute.holds_people and wanted.operator == "at_least":  # and they are enough
                least = (a for a in self._attributes.values() if a.holds_people and a.is_a_minimum)
                reading.filters += (
                    Filter(a.name, "at_most", (value,)) for a in least if a is not attribute
                )
        return True

    def _decade(self, span: Span, amount: Mention, column: str, first: str) -> list[Filter]:
        is_a_decade = DECADE.fullmatch(self._message.words[amount.start]) and first.isdigit()
        if not is_a_decade or span.slot in _FLIPPED:
            return []
        last = str(int(first) + 9)
        return [Filter(column, "at_least", (first,)), Filter(column, "at_most", (last,))]

    def _hours(self, span: Span, attribute: Attribute, time: str) -> list[Filter]:
        """To be "open after 6" is about the closing time, and "open at 6" about both."""
        hours = {a.concept.name: a.name for a in self._attributes.values() if a.is_opening_hour}
        lead = self._message.lead(span.start)
        is_meant = "open" in lead or not self._cues(span.start - len(lead), span.start)
        if not (attribute.is_opening_hour and len(hours) == 2 and is_meant):
            return []
        opens = [Filter(hours["start"], "at_most", (time,))]
        closes = [Filter(hours["end"], "above" if span.slot != "at_least" else "at_least", (time,))]
        if not {"until", "till"}.isdisjoint(lead):
            return [closes[0]._replace(operator="at_least")]
        return opens * (span.slot not in LOWER) + closes * (span.slot not in UPPER)

    def order(self, span: Span) -> Order | None:
        """The "least" of "least expensive" turns the adjective round."""
        mentions = self._message.within(span.start, span.end)
        named = [m for each in mentions for m in each.meaning(self._domain, "column")]
        graded = {each.start: each.meaning(self._domain, "adjective") for each in mentions}
        adjectives = [meaning for meanings in graded.values() for meaning in meanings]
        apart = [
            m
            for each in mentions
            if not graded[each.start]
            for m in each.meaning(self._domain, "column")
        ]
        columns = (m.column for m in [*apart, *adjectives, *named])
        if not (column := next((c for c in columns if self._attributes[c].is_ordered), None)):
            return None
        signs, best = [], self._attributes[column].concept.best
        for mention in mentions:
            signs += [m.sign for m in graded[mention.start] if m.column == column][:1]
        own = [each for each in mentions if any(m.column == column for m in graded[each.start])]
        for place in range(span.start, span.end):
            word = self._message.words[place]
            if not any(each.start <= place < each.end for each in own):
                signs += filter(
                    None, [lexicon.SIGNS.get(word) or best * lexicon.MERITS.get(word, 0)]
                )
        if not signs:  # "sort by price"
            return Order(column, best)
        return Order(column, -1 if signs.count(-1) % 2 else 1)

    def _spelled(self, text: str, attribute: Attribute) -> str | None:
        """As the column writes its values, so that the user sees how it was read."""
        try:
            kind, value = attribute.column.bound(text, self._today)
        except UnreadableError:
            return None
        if kind != "number":
            is_dated = kind == "date" and date.fromordinal(int(value)).year != 2000
            return (
                clock(int(value))
                if kind == "time"
                else date.fromordinal(int(value)).isoformat()
                if is_dated
                else text
            )
        if round(value, 2) != value:  # it was converted from another unit
            return text
        before, after = attribute.typical_unit
        is_grouped = value >= 10_000 or any("," in cell for cell in attribute.column.known[:9])
        grouping = "," * is_grouped
        written = f"{before}{value:{grouping}.10g}{after}"
        with contextlib.suppress(UnreadableError):
            if attribute.column.bound(written, self._today) == (kind, value):
                return written
        return text

    def _operator(self, span: Span, amount: Mention, attribute: Attribute) -> Operator:
        role, concept = span.slot, attribute.concept.name
        if concept == "year" and self._message.word(amount.start - 1) in ("last", "past"):
            return "at_least"
        if role in ("exactly", "also", "not"):
            return "not" if role == "not" else "is"
        around = self._message.lead(amount.start) + self._message.words[amount.end : span.end + 3]
        is_paired = any(self._partner(each) == span for each in self._roles)
        is_a_party = attribute.holds_people and _BOUNDING.isdisjoint(around) and not is_paired
        if role not in _FLIPPED or (is_a_party and role in UPPER):  # "we have 25 people"
            bare = bare_operator(self._rules, attribute.name)
            is_choice = self._partner(span) or is_paired
            usual: dict[str, Operator] = {"price": "at_most", "capacity": "at_least"}
            return "is" if is_choice else usual.get(concept, bare) if bare == "is" else bare
        operator: Operator = role
        # Whether "older" is more or less depends on the column, which the model does not know.
        for mention in self._message.within(max(self._lead(span), amount.start - 3), span.end + 4):
            signs = [
                m.sign
                for m in mention.meaning(self._domain, "adjective")
                if m.column == attribute.name
            ]
            word = self._message.words[mention.start]
            link = (
                self._message.text(mention.end, mention.end + 1)
                if mention.start < amount.start
                else self._message.text(mention.start - 1, mention.start)
            )
            if signs and word.endswith("er") and link in ("than", "or"):
                lead = self._message.words[max(0, mention.start - 6) : mention.start]
                is_denied = mention.start < amount.start and not lexicon.NEGATIONS.isdisjoint(lead)
                return (
                    operator
                    if (operator in LOWER) == ((signs[0] > 0) != is_denied)
                    else _FLIPPED[operator]
                )
        if concept == "year" and AN_AGE.match(self._message.text(amount.end, amount.end + 1)):
            return _FLIPPED[operator]
        return _INCLUSIVE.get(operator, operator) if attribute.kind == "time" else operator

    def _as_a_weekday(self, span: Span, reading: Reading) -> bool:
        """ "Tomorrow", in a table that has only the days of the week."""
        amount = self._amount(span)
        text = self._message.text(amount.start, amount.end) if amount else ""
        days = lexicon.DAYS.get(text.rpartition(" ")[2], ())
        with contextlib.suppress(UnreadableError):
            if not days and (day := read_date(text, self._today)):
                days = (WEEKDAYS[day.weekday()],)
        for each in self._attributes.values() if days else ():
            if each.is_searched and each.concept.name == "day" and each.kind != "date":
                reading.filters.append(Filter(each.name, "is", (*map(str.capitalize, days),)))
                return True
        return False
