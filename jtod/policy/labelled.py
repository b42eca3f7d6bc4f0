"""A message with the model's roles, seen from one domain."""

import re
from collections.abc import Sequence

from jtod.dialogue.types import Span
from jtod.dialogue.units import dimensions_of
from jtod.dialogue.values import stems
from jtod.policy import lexicon
from jtod.policy.index import Meaning
from jtod.policy.mentions import AMOUNTS, Matcher, Mention, Message
from jtod.policy.reading import Gap, GapKind, Question, Reading

_WISHES = ("is", "not", "at_least", "at_most", "above", "below", "about", "exactly")
_PREPOSITIONS = {"from": "origin", "to": "destination", "by": "person"}
_LONGEST_QUOTED, _NEGATION_WITHIN = 5, 8  # words


class LabelledMessage:
    """Each span's meaning is added to `reading`."""

    def __init__(
        self,
        matcher: Matcher,
        message: Message,
        roles: Sequence[Span],
        domain: str,
        reading: Reading,
    ) -> None:
        self._index, self.message, self.domain = matcher.index, message, domain
        self.attributes, self.reading = matcher.known.attributes[domain], reading
        self.roles = [
            _with_plain_bound(message, span)
            for span in _with_units(message, _whole_mentions(message, roles))
        ]

    def words(self, span: Span) -> tuple[str, ...]:
        return self.message.words[span.start : span.end]

    def mentions(self, span: Span) -> list[Mention]:
        """A value such as "A" or "M" counts once the model has pointed at it."""
        found = self.message.within(span.start, span.end)
        if not found and (meanings := self._index.meanings(self.words(span))):
            return [Mention(span.start, span.end, "value", meanings)]
        is_a_wish = span.slot in ("is", "not") and span.end - span.start == 1 and not found
        if is_a_wish and lexicon.is_telling(word := self.message.words[span.start]):  # "any labs?"
            whole = self._index.completed(lexicon.singular(word))
            parts = [m for m in self._index.parts(whole) if not m.rank] if whole else []
            return [Mention(span.start, span.end, "part", (*parts,))] if parts else []
        return found

    def has(self, span: Span, *kinds: str) -> bool:
        return any(each.meaning(self.domain, *kinds) for each in self.mentions(span))

    def unexplained(self, span: Span) -> list[str]:
        """Its words that could be a value, and match nothing."""
        explained = {
            place
            for each in self.mentions(span)
            if each.kind in AMOUNTS or any(m.domain == self.domain for m in each.meanings)
            for place in range(each.start, each.end)
        }
        words = (self.message.words[n] for n in range(span.start, span.end) if n not in explained)
        return list(filter(lexicon.is_telling, words))

    def add_gap(self, kind: GapKind, span: Span) -> None:
        words = self.words(span)[:_LONGEST_QUOTED]
        text = re.sub(r" (?=[-'])|(?<=[-£$€]) ", "", " ".join(words)).strip(' ,.?!"')
        having = [
            a for a in self.attributes.values() if not a.is_searched and a.kind in ("text", "list")
        ]
        having = [a for a in having if self.unexplained(span) and a.column.with_words(text)]
        if having and kind == "column":  # a description has the word
            self.reading.questions.append(Question(having[0].name))
        elif having and kind == "value":
            self.reading.gaps.append(Gap("unsearched", having[0].name))
        elif (
            stems(text) and not lexicon.VAGUE.issuperset(words) and not re.search(r"[\[\]<>]", text)
        ):
            self.reading.gaps.append(Gap(kind, text))

    def choice(self, mention: Mention, *kinds: str) -> Meaning | None:
        """Of a value that several columns have, the one that the words beside it name."""
        if not (meanings := mention.meaning(self.domain, *kinds)):
            return None
        beside = self.message.within(mention.start - 3, mention.end + 1)
        named = {m.column for each in beside for m in each.meaning(self.domain, "column")}
        concept = _PREPOSITIONS.get(self.message.text(mention.start - 1, mention.start))
        used = {each.column for each in self.reading.filters}
        is_route = any(self.attributes[m.column].concept.name == "origin" for m in meanings)
        return max(
            meanings,
            key=lambda each: (
                self.attributes[each.column].concept.name == concept,
                each.column in named,
                is_route and each.column not in used,
            ),
        )


def _whole_mentions(message: Message, roles: Sequence[Span]) -> list[Span]:
    """No span ends inside a mention, and none has two amounts, as "4 to 6" would."""
    spans: list[Span] = []
    for role, start, end in sorted(roles, key=lambda span: span.start):
        mentions = message.within(start, end)
        start = max(min([start, *(m.start for m in mentions)]), spans[-1].end if spans else 0)
        end = max([end, *(m.end for m in mentions)])
        cuts = [m.start for m in mentions if m.kind in AMOUNTS and role in _WISHES][1:]
        pairs = zip([start, *cuts], [*cuts, end], strict=True)
        spans += (Span(role, first, last) for first, last in pairs if first < last)
    return spans


def _with_units(message: Message, spans: Sequence[Span]) -> list[Span]:
    """A number and its unit are one span, even if the model gave them two roles."""
    joined: list[Span] = []
    for span in spans:
        last = joined[-1] if joined and joined[-1].end == span.start else None
        ending, own = (
            message.within(span.start - 1, span.start),
            message.within(span.start, span.end),
        )
        is_a_unit = dimensions_of(message.words[span.start]) or (own and own[0].kind == "column")
        is_bare = span.slot in (*_WISHES, "detail") and all(
            each.kind not in AMOUNTS for each in own
        )
        if last and ending and ending[0].kind == "number" and is_a_unit and is_bare:
            joined[-1] = Span(
                span.slot if last.slot == "detail" else last.slot, last.start, span.end
            )
        else:
            joined.append(span)
    return joined


def _with_plain_bound(message: Message, span: Span) -> Span:
    """A number after "at least" is a lower bound, whatever the model took it for."""
    mentions = message.within(span.start, span.end)
    if span.slot not in (*_WISHES, "detail") or not mentions or mentions[0].kind not in AMOUNTS:
        return span
    if span.slot == "detail" and mentions[0].kind != "number":
        return span
    start, after = mentions[0].start, message.text(span.end, span.end + 2)
    for size in (3, 2, 1, 0):
        role = (
            lexicon.BEFORE_A_NUMBER.get(message.text(start - size, start))
            if start >= size
            else None
        )
        lead = message.words[max(start - size - _NEGATION_WITHIN, 0) : max(start - size, 0)]
        if role := role or (None if size else lexicon.AFTER_A_NUMBER.get(after)):
            return (
                span._replace(slot=role)
                if (lexicon.NEGATIONS | lexicon.DISLIKES).isdisjoint(lead)
                else span
            )
    around = message.words[max(start - 4, 0) : span.end + 3]
    is_plain = message.text(start - 1, start) in lexicon.WORD_SETS["before_a_plain_number"]
    is_plain &= lexicon.OPERATORS.isdisjoint(around) and lexicon.NEGATIONS.isdisjoint(around)
    return (
        span._replace(slot="is")
        if is_plain and span.slot in ("at_most", "above", "below")
        else span
    )
