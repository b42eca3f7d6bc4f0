"""Which column a number, a date or a time is about, by its unit, its words and its size."""

import calendar
import contextlib
import re
from collections.abc import Collection, Sequence
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from jtod.dialogue.amounts import in_digits, read_amount
from jtod.dialogue.dates import MONTH
from jtod.dialogue.number_scale import NumberScale
from jtod.dialogue.types import Span
from jtod.dialogue.units import CURRENCIES, dimensions_of
from jtod.dialogue.value_types import UnreadableError
from jtod.policy import lexicon
from jtod.policy.knowledge import Attribute, Knowledge
from jtod.policy.mentions import AMOUNTS, Mention, Message

_CUE_WITHIN = 6  # words before an amount
_LINKS = ("and", "to", "-", "or", ",", "–")
AN_AGE = re.compile(r"(?:years?|yrs?)\b")
DECADE = re.compile(r"(19|20)?(\d0)s")
_ONE = {"one": "1", "single": "1", "couple": "2", "pair": "2"}
_NO_MONTH = ("may i", "may we", "may be", "may have")
_LEAST_SCORE = 1


def small_number(word: str) -> int:
    """From 1 to 20, or else 0."""
    digits = in_digits(word)
    return int(digits) if digits.isdecimal() and len(digits) < 3 and int(digits) <= 20 else 0


def _relative_stretch(text: str, today: date) -> tuple[date, date] | None:
    if not (found := re.fullmatch(r"(this|next|the|) ?(week|weekend|month)", text)):
        return None
    is_next = found[1] == "next"
    if found[2] == "month":
        return today + relativedelta(months=is_next, day=1 if is_next else today.day), (
            today + relativedelta(months=is_next, day=31)
        )
    sunday = today + timedelta(6 - today.weekday() + 7 * is_next)
    return max(today, sunday - timedelta(1 if found[2] == "weekend" else 6)), sunday


class Measuring:
    def __init__(
        self,
        known: Knowledge,
        domain: str,
        message: Message,
        roles: Sequence[Span],
        today: date,
        recent: Collection[str],
    ) -> None:
        self._domain, self._message, self._roles, self._today = domain, message, roles, today
        self._rules, self._attributes = known.domains[domain], known.attributes[domain]
        self._recent = recent

    def _amount(self, span: Span) -> Mention | None:
        mentions, words = self._message.within(span.start, span.end), self._message.words
        if found := next((each for each in mentions if each.kind in AMOUNTS), None):
            return found
        for n in range(span.start, span.end):
            if not self._message.within(n, n + 1):
                if words[n] in _ONE and span.slot != "entity":
                    return Mention(n, n + 1, "number")
                if re.fullmatch(MONTH, words[n]) and self._message.text(n, n + 2) not in _NO_MONTH:
                    return Mention(n, n + 1, "date")
        return None

    def is_in(self, span: Span) -> bool:
        """Not if the table has it as a word, as a Peugeot 208 or a course on Monday."""
        amount = self._amount(span)
        is_a_word = amount and amount.meaning(self._domain, "value", "name")
        is_plain = span.slot in ("is", "not", "also", "ask", "entity", "any")
        return bool(amount) and not (
            is_a_word and is_plain and not self._cues(span.start, span.end)
        )

    def column_of(self, span: Span) -> list[str]:
        found = self._likeliest(span)
        return [found.name] if found else []

    def _cues(self, start: int, end: int) -> dict[str, float]:
        """The columns that those words name, each with how surely."""
        cues: dict[str, float] = {}
        for mention in self._message.within(start, end):
            for each in mention.meanings:
                is_cue = each.domain == self._domain and each.kind in ("column", "adjective")
                if is_cue and self._attributes[each.column].kind in AMOUNTS:
                    cues[each.column] = max(cues.get(each.column, 0), 1 - each.rank / 5)
        return cues

    def _partner(self, span: Span) -> Span | None:
        """The other end of "between 4 and 6 beds", which has the unit."""
        amount = self._amount(span)
        later = next((each for each in self._roles if each.start >= span.end), None)
        is_linked = amount and later and self._message.text(amount.end, later.start) in _LINKS
        is_range = later and (span.slot, later.slot) in (("at_least", "at_most"), ("is", "is"))
        return later if later and is_linked and is_range and self._amount(later) else None

    def _lead(self, span: Span) -> int:
        """Where the words begin that can say what the amount is."""
        earlier = [each for each in self._roles if each.end <= span.start]
        if earlier and self._partner(earlier[-1]) == span:
            return self._lead(earlier[-1])
        return max(span.start - _CUE_WITHIN, earlier[-1].end if earlier else 0)

    def _likeliest(self, span: Span) -> Attribute | None:
        if partner := self._partner(span):
            return self._likeliest(partner)
        amount = self._amount(span)
        scores = {
            each: self._score(span, amount, each)
            for each in self._attributes.values()
            if amount and each.kind in AMOUNTS and not each.is_key
        }
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] >= _LEAST_SCORE else None

    def _score(self, span: Span, amount: Mention, attribute: Attribute) -> float:
        message, name, concept = self._message, attribute.name, attribute.concept.name
        if amount.kind != attribute.kind and (amount.kind, attribute.kind) != ("number", "time"):
            return 0
        lead = self._lead(span)
        later = min([each.start for each in self._roles if each.start >= span.end] + [span.end + 2])
        inside, before = self._cues(span.start, span.end), self._cues(lead, span.start)
        score = 14 * inside.get(name, 0) + 9 * before.get(name, 0)
        score += 4 * self._cues(span.end, later).get(name, 0)
        typed = read_amount(text := self._typed(span, attribute))
        unit = typed.unit if typed else ""
        if {unit, message.word(amount.end)} & {"%", "percent"}:
            is_a_share = self._unit(attribute) in ("%", "percent") or attribute.span[1] <= 1
            score += 8 if is_a_share else 0 if name in inside or name in before else -8
        elif dimensions := {*dimensions_of(unit)}:
            own = {*dimensions_of(self._unit(attribute))} | (
                CURRENCIES.keys() if concept in ("price", "pay") else set()
            )
            score += 8 if dimensions & own else 0 if name in inside else -8
        elif name not in inside and self._counts_something_else(span, amount):
            return 0
        score += 12 * (concept == "year" and bool(DECADE.fullmatch(message.words[amount.start])))
        is_party = message.text(amount.start - 1, amount.start) in ("for", "of") and not unit
        score += 3 * (is_party and concept == "capacity")
        is_an_hour = message.text(amount.start - 1, amount.start) in ("after", "before", "at", "by")
        score += 5 * (is_an_hour and attribute.kind == "time" and not unit)
        score += {"price": 1, "year": 1.5, "start": 0.5, "end": -0.5}.get(concept, 0)
        score += 2 * (name in self._recent) - 4 * (
            attribute.is_a_minimum and attribute.holds_people
        )
        score += 0.5 * attribute.is_searched - 2 * (amount.kind != attribute.kind)
        if self._stretch(message.text(amount.start, amount.end), attribute):
            return score + 4
        try:
            value = attribute.column.bound(text, self._today)[1]
        except UnreadableError:
            return score - 4
        least, most = attribute.span
        if least <= value <= most or amount.kind != "number":
            return score + 4
        is_near = abs(value - most) < 40 if concept == "year" else least / 4 <= value <= most * 4
        return score + (2 if is_near else -4)

    def _counts_something_else(self, span: Span, amount: Mention) -> bool:
        """As the 4 of "4 doors" does, in a table without doors."""
        after = self._message.words[amount.end : span.end]
        return any(lexicon.is_telling(word) or word == "people" for word in after if word != "ish")

    @staticmethod
    def _unit(attribute: Attribute) -> str:
        scale = attribute.column.scale(attribute.kind)
        units = [*scale.units] if isinstance(scale, NumberScale) else []
        named = attribute.name.rpartition("_")[2]
        return next(iter(units), attribute.prefix or ("inch" if named == "in" else named))

    def _typed(self, span: Span, attribute: Attribute) -> str:
        """The amount, with a unit that can be converted."""
        amount, words = self._amount(span), self._message.words
        assert amount
        text = self._message.text(amount.start, amount.end)
        text = amount.digits or _ONE.get(text, text)
        if text.endswith("k") and self._unit(attribute) == "km":  # a run of 10k
            return f"{text[:-1]} km"
        after = self._message.text(amount.end, amount.end + 2).lstrip("- ")
        if amount.kind != "number":
            return text
        if attribute.concept.name == "year" and (decade := DECADE.fullmatch(text)):
            return f"{decade[1] or ('20' if decade[2] < '30' else '19')}{decade[2]}"
        if attribute.concept.name == "year" and AN_AGE.match(after) and small_number(text):
            return str(self._today.year - small_number(text))
        if (partner := self._partner(span)) and (other := self._amount(partner)):
            mine, theirs = (
                read_amount(text),
                read_amount(self._message.text(other.start, other.end)),
            )
            is_in_km = self._unit(attribute) == "km"
            scale = (
                1000 if theirs and theirs.is_scaled else 100 * (words[other.end - 1] == "hundred")
            )
            if (
                mine
                and theirs
                and 0 < scale * mine.as_typed() <= theirs.as_typed()
                and not is_in_km
            ):
                text = f"{mine.unit}{scale * mine.as_typed():.10g}"  # "8 to 12k"
            after = " ".join(words[other.end : other.end + 2])
        unit = next(iter(after.split()), "")
        is_converted = {*dimensions_of(unit)} & {*CURRENCIES, *dimensions_of(self._unit(attribute))}
        is_elsewhere = dimensions_of(unit) and attribute.name not in self._cues(
            amount.end, amount.end + 1
        )
        return f"{text} {unit}" if is_converted or is_elsewhere else text

    def _stretch(self, text: str, attribute: Attribute) -> tuple[date, date] | None:
        """The first and the last day of a month, a week or a weekend."""
        if attribute.kind != "date":
            return None
        if not re.fullmatch(MONTH, text):
            return _relative_stretch(text, self._today)
        with contextlib.suppress(UnreadableError):
            first = date.fromordinal(int(attribute.column.bound(f"1 {text}", self._today)[1]))
            return first, first.replace(day=calendar.monthrange(first.year, first.month)[1])
        return None
