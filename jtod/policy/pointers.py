"""The entities and the columns that a span points at."""

from collections.abc import Sequence

from jtod.dialogue.query import Filter
from jtod.dialogue.types import Span
from jtod.policy import lexicon
from jtod.policy.amounts import Amounts
from jtod.policy.index import Meaning
from jtod.policy.labelled import LabelledMessage
from jtod.policy.measuring import small_number
from jtod.policy.mentions import Mention
from jtod.policy.reading import Question
from jtod.policy.wishes import Wishes

_MOST_MEANT = 3  # columns, by one word such as "where"


def _guess_at(meaning: Meaning) -> Filter | None:
    truth = "no" if meaning.sign < 0 else "yes"
    return Filter(meaning.column, "is", (truth,)) if meaning.kind == "flag" else None


class Pointers:
    def __init__(self, said: LabelledMessage, amounts: Amounts, wishes: Wishes) -> None:
        self._said, self._amounts, self._wishes, self._reading = said, amounts, wishes, said.reading

    def read_columns(self, span: Span) -> None:
        """Those that are asked for, whose values are to be listed, or that no longer matter."""
        said, reading, role = self._said, self._reading, span.slot
        mentions = said.mentions(span)
        found = [question for mention in mentions for question in self._questions(mention)]
        guessed = {each.column for each in found if each.guess}
        found = [each for each in found if each.guess or each.column not in guessed]
        if said.words(span)[0] == "free" and said.message.has_an_amount(
            span.start + 1, span.start + 3
        ):
            found = []  # "free on Friday" is no price
        if self._amounts.is_in(span) and not found:
            found = [Question(column) for column in self._amounts.column_of(span)]
        if said.unexplained(span) and all(map(self._is_a_guess, mentions)):
            found = []  # the "phone" of "phone holder" is no phone number
        if not found and role == "values" and said.has(span, "topic"):
            reading.intents.add("list")
        elif not found and said.has(span, "name"):
            self.read_entity(span)
        elif not found and role != "any" and not said.has(span, "topic"):
            said.add_gap("column", span)
        elif role == "values":
            reading.listed += (each.column for each in found[:1])
        elif role == "ask":
            reading.questions += found
        else:
            flags = {each.name for each in said.attributes.values() if each.kind == "yes_no"}
            reading.dropped += (Question(q.column) if q.column in flags else q for q in found)

    def _questions(self, mention: Mention) -> list[Question]:
        said = self._said
        own = mention.meaning(said.domain, "flag", "column")
        value = said.choice(mention, "value") or said.choice(mention, "part")
        if value and (not own or own[0].rank >= 1):
            is_a_name = said.attributes[value.column].is_key
            is_open_then = said.attributes[value.column].is_opening_hour
            guess = None if value.filters[1:] or is_open_then else value.filters[0]
            return [] if is_a_name else [Question(value.column, guess)]
        own = own or mention.meaning(said.domain, "adjective")[:1]
        own = [
            each for each in own if not said.attributes[each.column].is_key or not each.rank
        ] or own
        text = said.message.text(mention.start, mention.end)
        is_vague = own and text in said.attributes[own[0].column].concept.asks  # such as "when"
        meant = (each for each in own[:_MOST_MEANT] if is_vague or each.rank == own[0].rank)
        return [Question(each.column, _guess_at(each)) for each in meant]

    def _is_a_guess(self, mention: Mention) -> bool:
        own = (each for each in mention.meanings if each.domain == self._said.domain)
        return mention.kind == "part" or all(each.rank >= 2 for each in own)

    def read_entity(self, span: Span) -> None:
        """By its name, its place in a list, a part of its name, or its values."""
        said, entities = self._said, self._reading.entities
        mentions, unexplained = said.mentions(span), said.unexplained(span)
        names = [m for each in mentions for m in each.meaning(said.domain, "name")[:1]]
        values = [m for each in mentions if (m := said.choice(each, "value", "part"))]
        topics = [each for each in mentions if each.kind == "topic"]
        is_described = values and all(each.kind == "value" for each in values) and not unexplained
        is_run_on = bool(unexplained) and self._is_run_on(span, mentions)
        if (column := said.landmark(span)) and "ask" in self._reading.intents:
            self._reading.questions.append(Question(column))
        elif column or (is_described and self._is_a_wish(span)):
            self._wishes.read(span._replace(slot="is"))
        elif is_run_on:
            self.read_entity(span._replace(end=mentions[-1].end))
        elif names and not unexplained:
            entities += ([*name.filters] for name in names)
        elif self._is_an_adverb(span) or self._read_places(said.words(span)):
            return
        elif self._goes_on(span, mentions):
            said.add_gap("name", span._replace(end=span.end + 1))
        elif not is_described and (named := self._partly_named(span, topics)):
            entities.append([named])
        elif (
            values and not unexplained and sum(said.attributes[m.column].is_key for m in values) < 2
        ):
            entities.append([each for value in values for each in value.filters])
        elif self._amounts.is_in(span) and (found := self._amounts.describing(span)):
            entities.append(found)
        elif said.has(span, "adjective") and not unexplained:  # "the cheaper one"
            self._wishes.ordering.read(span._replace(slot="prefer"))
            self._reading.intents.add("compare")
        elif said.words(span)[0] in lexicon.SIGNS:  # "the longer one", where nothing has a length
            said.add_gap("order", span)
        elif unexplained or not topics:
            said.add_gap("name", span)

    def _is_a_wish(self, span: Span) -> bool:
        """A mere "for the kitchen" points at no one row, as "the kitchen one" does."""
        word, intents = self._said.message.word, self._reading.intents
        at = span.start - 1 - (word(span.start - 1) == "the")
        is_led = (
            word(at) in lexicon.WORD_SETS["before_no_entity"] | {"for"} and word(at - 1) != "one"
        )
        return is_led and word(span.end) != "one" and intents <= {"search", "greet"}

    def _is_run_on(self, span: Span, mentions: Sequence[Mention]) -> bool:
        """Whether the span takes in the verb after a name, as in "does the Heron float?"."""
        is_named = (
            mentions and mentions[-1].kind in ("name", "part") and mentions[-1].end < span.end
        )
        is_whole = is_named and mentions[-1].kind == "name" and len(mentions) == 1
        is_whole = is_whole and mentions[0].end - mentions[0].start > 1
        is_last = not self._said.message.word(span.end).isalnum()
        return bool(is_named and not is_last and (is_whole or self._is_a_subject(span)))

    def _is_a_subject(self, span: Span) -> bool:
        """Then a verb follows."""
        word = self._said.message.word
        before = word(span.start - 1 - (word(span.start - 1) == "the"))
        return before in lexicon.WORD_SETS["auxiliaries"] - {"is", "are", "have"}

    def _is_an_adverb(self, span: Span) -> bool:
        """As in "first, how much is it?"."""
        message = self._said.message
        around = message.text(span.start - 1, span.start), message.text(span.end, span.end + 1)
        is_bare = around[0] != "the" and around[1] != "one" and len(message.words) > 2
        return is_bare and self._said.words(span) in (("first",), ("last",))

    def _goes_on(self, span: Span, mentions: Sequence[Mention]) -> bool:
        """Whether a part of a name is followed by a strange word, as in "Heron Hut"."""
        said, after = self._said, Span("", span.end, span.end + 1)
        is_free = all(each.start != span.end for each in said.roles)
        is_a_part = (
            bool(mentions) and mentions[-1].kind == "part" and span.end < len(said.message.words)
        )
        return (
            is_a_part
            and is_free
            and not self._is_a_subject(span)
            and bool(said.unexplained(after))
            and said.words(after)[0].isalpha()
        )

    def _partly_named(self, span: Span, topics: Sequence[Mention]) -> Filter | None:
        said = self._said
        key = next((each for each in said.attributes.values() if each.is_key), None)
        ends = [each.end for each in said.mentions(span)[-1:] if not said.unexplained(span)]
        for end in (span.end, *(each.start for each in topics[:1]), *ends):
            text = said.message.text(span.start, end).removeprefix("the ")
            if key and (having := key.column.with_words(text)):
                shortest = min(sorted(having), key=len)  # "the 13" is no 13 Pro
                having = {shortest} if having <= key.column.with_words(shortest) else having
                is_one = len(having) == 1
                return (
                    Filter(key.name, "is", (*having,))
                    if is_one
                    else Filter(key.name, "contains", (text,))
                )
        return None

    def _read_places(self, words: Sequence[str]) -> bool:
        """As in "the second", "the first two", "number 3" and "the other one"."""
        places = [lexicon.PLACES[word] for word in words if word in lexicon.PLACES]
        counts = [n for word in words if (n := small_number(word))]
        if len(places) == 1 and counts and counts[0] > 1 and places[0] in (0, -1):
            places = [*(range(counts[0]) if places[0] == 0 else range(-counts[0], 0))]
        elif not places and all(small_number(w) or not lexicon.is_telling(w) for w in words):
            places = [count - 1 for count in counts if words[-1] != "one" or "number" in words]
        goes_back = not lexicon.EARLIER.isdisjoint(words)
        self._reading.goes_back |= goes_back
        self._reading.places += [] if goes_back else places
        return bool(places) or goes_back
