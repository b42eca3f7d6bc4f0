"""The tables' words and the amounts that the model left unlabelled, which must not be lost."""

from jtod.dialogue.types import Span
from jtod.policy import lexicon
from jtod.policy.amounts import Amounts
from jtod.policy.labelled import LabelledMessage
from jtod.policy.mentions import AMOUNTS, Mention
from jtod.policy.pointers import Pointers
from jtod.policy.polarity import is_plainly_denied
from jtod.policy.quantities import CURRENCY_SIGNS, is_a_unit
from jtod.policy.repairs import stated_bound, with_plain_bound
from jtod.policy.wishes import Wishes

_WORDS = lexicon.WORD_SETS
_UNSPECIFIC = {"greet", "list", "count", "help", "more"}
_TERSE = 6  # words


class Leftovers:
    def __init__(
        self, said: LabelledMessage, amounts: Amounts, wishes: Wishes, pointers: Pointers
    ) -> None:
        self._said, self._amounts, self._wishes, self._pointers = said, amounts, wishes, pointers
        self._reading, self._words, self._word = said.reading, said.message.words, said.message.word

    def read(self, is_ordering: bool) -> None:
        """While the user `is_ordering`, an amount is the booking's."""
        reading, said = self._reading, self._said
        self._was_empty = reading.is_empty
        self._spoken = {e.column for e in (*reading.filters, *reading.alternatives)}
        self._spoken |= {each.column for each in reading.dropped}
        for mention in said.message.mentions:
            if self._word(mention.start - 1) == "same":
                self._read_the_same(mention)
            elif self._word(mention.start - 1) in _WORDS["averages"] and mention.kind == "column":
                columns = mention.meaning(said.domain, "column")[:1]
                reading.listed += [each.column for each in columns if not reading.questions]
            elif is_ordering and mention.kind in AMOUNTS:
                continue
            elif not any(map(said.role_at, range(mention.start, mention.end))):
                self._read(mention)
        if reading.is_search and self._was_empty:
            reading.intents -= {"other", "help", "describe"}
        if (
            reading.is_empty
            and "search" in reading.intents
            and not (reading.picks or reading.details)
        ):
            self._offer_the_choices()

    @property
    def _is_searching(self) -> bool:
        """By the model, or as nothing else was made of a short message that asks nothing."""
        intents = self._reading.intents
        if "search" in intents or (self._reading.is_search and "ask" not in intents):
            return True
        is_terse = len(self._words) <= _TERSE and _WORDS["question_words"].isdisjoint(self._words)
        allowed = _UNSPECIFIC | ({"other", "describe"} if is_terse else set())
        is_idle = self._was_empty and not (self._reading.picks or self._reading.details)
        return is_idle and intents <= allowed

    def _read(self, mention: Mention) -> None:
        """A search seldom has one of the table's values for nothing, nor a question a column."""
        said, reading, intents = self._said, self._reading, self._reading.intents
        span = Span("", mention.start, mention.end)
        words, columns = said.words(span), mention.meaning(said.domain, "column", "flag")
        is_telling = any(map(lexicon.is_telling, words)) and words[0] != "other"
        value = said.choice(mention, mention.kind) if mention.kind in ("value", "flag") else None
        value = value or (said.choice(mention, "part") if self._was_empty else None)
        if mention.kind == "name" and mention.meaning(said.domain, "name") and not reading.picks:
            is_meant = "other" not in intents and ("search" not in intents or self._was_empty)
            if is_telling and is_meant and not self._is_refused(mention):
                self._pointers.read_entity(span._replace(slot="entity"))
        elif mention.kind in AMOUNTS and self._is_searching:
            self._read_amount(mention)
        elif self._is_searching and value and value.column not in self._spoken:
            is_a_count = said.message.has_an_amount(span.start - 1, span.start)  # "2 adults"
            is_plain = value.rank <= 1 or value.sign or self._was_empty
            is_a_name = said.attributes[value.column].is_key and "search" not in intents
            if is_plain and (is_telling or value.kind == "flag") and not (is_a_count or is_a_name):
                self._wishes.take("", value, mention)
        elif "search" in intents and said.has(span, "adjective"):
            self._read_adjective(span)
        elif self._was_empty and self._is_asked_for(mention, bool(value)):
            self._pointers.read_columns(span._replace(slot="ask"))
            reading.intents -= {"describe", "list"} if reading.questions else set()
        elif columns and len(reading.questions) == 1 and self._follows_a_vague_question(span):
            reading.questions = []
            self._pointers.read_columns(span._replace(slot="ask"))

    def _is_refused(self, mention: Mention) -> bool:
        around = (*self._said.message.lead(mention.start), *self._words[mention.end :][:2])
        return not (lexicon.NEGATIONS | lexicon.REFUSALS).isdisjoint(around)

    def _is_asked_for(self, mention: Mention, is_a_value: bool) -> bool:
        intents = self._reading.intents
        columns = mention.meaning(self._said.domain, "column", "flag")
        if "ask" in intents:
            return bool(columns or is_a_value or mention.meaning(self._said.domain, "adjective"))
        is_own = columns and columns[0].rank <= 1 and mention.kind != "topic"
        return bool(is_own and intents & {"other", "describe"})

    def _read_amount(self, mention: Mention) -> None:
        """A story may have numbers too, so it needs a bound, a currency, or nothing beside it."""
        message = self._said.message
        span = Span("is", mention.start, mention.end + is_a_unit(self._word(mention.end)))
        is_bound = stated_bound(message, *span[1:]) or self._word(span.start - 1) == "than"
        is_money = (mention.digits or self._words[span.start])[0] in CURRENCY_SIGNS
        is_measured = (self._was_empty or mention.digits) and self._amounts.column_of(span)
        if is_measured or (mention.kind == "number" and (is_bound or is_money)):
            self._wishes.read(with_plain_bound(message, span))

    def _read_adjective(self, span: Span) -> None:
        word, message = self._words[span.start], self._said.message
        is_measured = message.has_an_amount(span.start - 3, span.start + 3)  # "2 km long"
        is_a_wish = self._was_empty or self._said.role_at(span.end) in ("is", "topic", "prefer")
        if is_a_wish and word not in lexicon.COMMON_WORDS and not is_measured:
            is_denied = is_plainly_denied(
                message, span.start - (self._word(span.start - 1) == "too")
            )
            if is_denied or not self._is_refused(Mention(span.start, span.end, "adjective")):
                self._wishes.ordering.read(span._replace(slot="avoid" if is_denied else "prefer"))

    def _offer_the_choices(self) -> None:
        """To a search that names a column and no value of it."""
        said = self._said
        columns = (
            each
            for mention in said.message.mentions
            for each in mention.meaning(said.domain, "column")[:1]
            if mention.kind == "column" and (each.rank < 2 or said.role_at(mention.start))
            if not lexicon.VAGUE.issuperset(self._words[mention.start : mention.end])
        )
        self._reading.listed += [c.column for c in columns if not said.attributes[c.column].is_key]

    def _read_the_same(self, mention: Mention) -> None:
        reading = self._reading
        for each in mention.meaning(self._said.domain, "column")[:1]:
            attribute = self._said.attributes[each.column]
            is_shared = attribute.kind == "text" and attribute.is_searched
            if is_shared and "compare" not in reading.intents:
                reading.same.append(each.column)
                reading.questions = [q for q in reading.questions if q.column != each.column]

    def _follows_a_vague_question(self, span: Span) -> bool:
        """In "how much does it weigh?", it is the verb that names the column."""
        asks = (each for each in self._said.roles if each.slot == "ask" and each.end <= span.start)
        is_last = not any(map(str.isalnum, "".join(self._words[span.end :])))
        return is_last and any(
            lexicon.VAGUE.issuperset(self._said.words(each))
            and self._word(each.end) in ("does", "do", "did")
            for each in asks
        )
