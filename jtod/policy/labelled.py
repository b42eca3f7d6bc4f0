"""A message with the model's roles, seen from one domain."""

import re
from collections.abc import Collection, Sequence

from jtod.dialogue.types import Span
from jtod.dialogue.values import stems
from jtod.policy import lexicon
from jtod.policy.index import Meaning
from jtod.policy.mentions import AMOUNTS, Matcher, Mention, Message
from jtod.policy.reading import Gap, GapKind, Question, Reading
from jtod.policy.repairs import repaired

_PREPOSITIONS = {"from": "origin", "to": "destination", "by": "person"}
_NEVER_NAMED = lexicon.VAGUE | lexicon.CHATTER
_LONGEST_QUOTED = 5  # words


class LabelledMessage:
    """Each span's meaning is added to `reading`."""

    def __init__(
        self,
        matcher: Matcher,
        message: Message,
        roles: Sequence[Span],
        domain: str,
        reading: Reading,
        capitalized: Collection[str],
    ) -> None:
        self.index, self.message, self.domain = matcher.index, message, domain
        self.attributes, self.reading = matcher.known.attributes[domain], reading
        self.known, self.roles = matcher.known, repaired(message, roles, domain, capitalized)
        self.gaps: dict[Gap, Span] = {}  # where the words of the reading's gaps stand

    def role_at(self, place: int) -> str:
        return next((role for role, start, end in self.roles if start <= place < end), "")

    def quoted(self, span: Span) -> str:
        words = [*self.words(span)]
        while words[1:] and words[0] in lexicon.WORD_SETS["linking"]:
            del words[0]
        text = " ".join(words[:_LONGEST_QUOTED])
        return re.sub(r" (?=[-'])|(?<=[-£$€]) ", "", text).strip(' ,.?!"')

    def words(self, span: Span) -> tuple[str, ...]:
        return self.message.words[span.start : span.end]

    def mentions(self, span: Span) -> list[Mention]:
        """A value such as "A" or "M" counts once the model has pointed at it."""
        found = self.message.within(span.start, span.end)
        if not found and (meanings := self.index.meanings(self.words(span))):
            return [Mention(span.start, span.end, "value", meanings)]
        is_a_wish = span.slot in ("is", "not") and span.end - span.start == 1 and not found
        if is_a_wish and lexicon.is_telling(word := self.message.words[span.start]):  # "any labs?"
            whole = self.index.completed(lexicon.singular(word))
            parts = [m for m in self.index.parts(whole) if not m.rank] if whole else []
            return [Mention(span.start, span.end, "part", (*parts,))] if parts else []
        return found

    def has(self, span: Span, *kinds: str) -> bool:
        return any(each.meaning(self.domain, *kinds) for each in self.mentions(span))

    def landmark(self, span: Span) -> str | None:
        """The column of the distance to what it names, as "the beach" names `miles_to_beach`."""
        for mention in self.mentions(span):
            is_a_value = any(
                not each.rank for each in mention.meaning(self.domain, "value", "name")
            )
            for each in () if is_a_value else mention.meaning(self.domain, "column"):
                if each.rank == 1 and self.attributes[each.column].concept.name == "distance":
                    return each.column
        return None

    def unexplained(self, span: Span) -> list[str]:
        """Its words that could be a value, and match nothing."""
        explained = {
            place
            for each in self.mentions(span)
            if each.kind in AMOUNTS or any(m.domain == self.domain for m in each.meanings)
            for place in range(each.start, each.end)
        }
        explained |= {  # the "content" of "alcohol content"
            each.end
            for each in self.mentions(span)
            if each.meaning(self.domain, "column")
            if self.message.word(each.end) in lexicon.WORD_SETS["after_a_column"]
        }
        words = (self.message.words[n] for n in range(span.start, span.end) if n not in explained)
        return [word for word in words if lexicon.is_telling(word) and word not in lexicon.CHATTER]

    def add_gap(self, kind: GapKind, span: Span) -> None:
        words, text = self.words(span), self.quoted(span)
        having = [
            a for a in self.attributes.values() if not a.is_searched and a.kind in ("text", "list")
        ]
        having = [a for a in having if self.unexplained(span) and a.column.with_words(text)]
        if having and kind == "column":  # a description has the word
            self.reading.questions.append(Question(having[0].name))
        elif having and kind == "value":
            self.reading.gaps.append(Gap("unsearched", having[0].name))
        elif (
            stems(text) and not _NEVER_NAMED.issuperset(words) and not re.search(r"[\[\]<>]", text)
        ):
            self.reading.gaps.append(Gap(kind, text))
            self.gaps[Gap(kind, text)] = span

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
