"""The words that the model left unlabelled, and that a reply must not pass over."""

from collections.abc import Collection

from jtod.dialogue.types import Span
from jtod.policy import lexicon
from jtod.policy.labelled import LabelledMessage
from jtod.policy.mentions import Mention
from jtod.policy.pointers import Pointers
from jtod.policy.wishes import Wishes

_WORDS = lexicon.WORD_SETS
_ABOUT_ONE = {"ask", "book", "describe", "greet"}


class Leftovers:
    def __init__(self, said: LabelledMessage, wishes: Wishes, pointers: Pointers) -> None:
        self._said, self._wishes, self._pointers = said, wishes, pointers
        self._reading, self._words = said.reading, said.message.words
        self._labelled = {n: span for span in said.roles for n in range(span.start, span.end)}

    def read(self, capitalized: Collection[str]) -> None:
        """`capitalized` are the words that were typed as names are."""
        reading = self._reading
        is_empty = not (reading.is_search or reading.questions or reading.listed or reading.gaps)
        spoken = {each.column for each in (*reading.filters, *reading.alternatives)}
        spoken |= {each.column for each in reading.dropped}
        for mention in self._said.message.mentions:
            if self._word(mention.start - 1) == "same":
                self._read_the_same(mention)
            elif self._labelled.keys().isdisjoint(range(mention.start, mention.end)):
                self._read_mention(mention, is_empty, spoken)
        strange = [n for n in range(len(self._words)) if self._is_strange(n)]
        for place in (n for n in strange if n - 1 not in strange):
            end = place + 1 + (place + 1 in strange)
            if self._is_a_name(place, end, capitalized):
                self._said.add_gap("name", Span("entity", place, end))
            elif self._is_a_wish(place, end, is_empty):
                self._wishes.read(Span("is", place, end))
        values = [each for each in self._said.message.mentions if each.kind in ("value", "part")]
        is_open = strange or not _WORDS["question_words"].isdisjoint(self._words)
        reading.wants_yes_or_no = len(values) == 1 and not is_open

    def _word(self, place: int) -> str:
        return self._words[place] if 0 <= place < len(self._words) else ""

    def _is_strange(self, place: int) -> bool:
        unexplained = self._said.unexplained(Span("", place, place + 1))
        is_matched = self._said.message.within(place, place + 1)
        return (
            place not in self._labelled
            and not is_matched
            and len(word := "".join(unexplained)) > 2
            and word.isalpha()
        )

    def _is_a_name(self, start: int, end: int, capitalized: Collection[str]) -> bool:
        """Or "how much is Fido?" would be answered for the entity in focus."""
        reading = self._reading
        before = self._word(start - 1 - (self._word(start - 1) == "the"))
        if reading.is_search or reading.picks or "search" in reading.intents:
            return False
        is_capitalized = self._words[start] in capitalized
        if is_capitalized and "other" in reading.intents:
            return start <= 2 and before in _WORDS["before_a_subject"]
        if (
            is_capitalized
            and reading.intents <= _ABOUT_ONE
            and reading.intents != {"greet"}
            and not reading.details
        ):
            return self._word(start - 2) != "name" and before not in _WORDS["before_no_entity"]
        if "book" in reading.intents and before in _WORDS["booking_verbs"]:
            return is_capitalized or self._word(start - 1) != "the"
        is_last = not any(map(str.isalnum, "".join(self._words[end:])))
        return bool(
            reading.questions
            and (is_capitalized or (is_last and before == "is"))
            and before not in _WORDS["before_no_entity"]
        )

    def _is_a_wish(self, start: int, end: int, is_empty: bool) -> bool:
        """As the "black" of "a black labrador" is, and the last word of "no pugs or staffies"."""
        before, intents = self._word(start - 1), self._reading.intents
        is_determined = before in _WORDS["determiners"]
        earlier, later = self._labelled.get(start - 2), self._labelled.get(end)
        if "search" not in intents:
            return is_empty and before == "any" and intents <= {"help", "list", "greet"}
        is_a_modifier = is_determined and later and later.slot in ("is", "topic")
        is_listed = before in ("or", "nor") and earlier and earlier.slot in ("is", "not")
        return bool(is_a_modifier or is_listed or (is_empty and before == "any"))

    def _read_the_same(self, mention: Mention) -> None:
        reading = self._reading
        for each in mention.meaning(self._said.domain, "column")[:1]:
            attribute = self._said.attributes[each.column]
            if (
                attribute.kind == "text"
                and attribute.is_searched
                and "compare" not in reading.intents
            ):
                reading.same.append(each.column)
                reading.questions = [q for q in reading.questions if q.column != each.column]

    def _read_mention(self, mention: Mention, is_empty: bool, spoken: Collection[str]) -> None:
        """A search seldom has one of the table's values for nothing, nor a question a column."""
        said, reading, intents = self._said, self._reading, self._reading.intents
        span = Span("is", mention.start, mention.end)
        words, around = said.words(span), self._words[max(span.start - 5, 0) : span.end + 2]
        is_plain = (lexicon.NEGATIONS | lexicon.DISLIKES).isdisjoint(around)
        is_telling = any(map(lexicon.is_telling, words)) and words[0] != "other"
        value = said.choice(mention, mention.kind) if mention.kind in ("value", "flag") else None
        columns = mention.meaning(said.domain, "column", "flag")
        is_a_wish = "search" in intents or (is_empty and intents <= {"greet", "list", "count"})
        if mention.kind == "name" and mention.meaning(said.domain, "name") and not reading.picks:
            if is_plain and is_telling and intents.isdisjoint(("search", "other")):
                self._pointers.read_entity(span._replace(slot="entity"))
        elif is_a_wish and is_plain and value and value.column not in spoken:
            if value.rank <= 1 and (is_telling or value.kind == "flag") and words[0] != "other":
                self._wishes.take("is", value)
        elif "search" in intents and is_plain and is_empty and said.has(span, "adjective"):
            if words[0] not in lexicon.COMMON_WORDS:
                self._wishes.read_order(span._replace(slot="prefer"))
        elif is_empty and (
            ("ask" in intents and (columns or value))
            or ("other" in intents and columns and columns[0].rank <= 1)
        ):
            self._pointers.read_columns(span._replace(slot="ask"))
        elif columns and len(reading.questions) == 1 and self._follows_a_vague_question(span):
            reading.questions = []
            self._pointers.read_columns(span._replace(slot="ask"))

    def _follows_a_vague_question(self, span: Span) -> bool:
        """In "how much does it weigh?", it is the verb that names the column."""
        asks = (each for each in self._said.roles if each.slot == "ask" and each.end <= span.start)
        is_last = not any(map(str.isalnum, "".join(self._words[span.end :])))
        return is_last and any(
            lexicon.VAGUE.issuperset(self._said.words(each))
            and self._word(each.end) in ("does", "do", "did")
            for each in asks
        )
