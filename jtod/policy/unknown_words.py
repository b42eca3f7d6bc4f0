"""The words that match nothing in a table. Each is taken by its meaning, or else named."""

from collections.abc import Collection, Iterator

from jtod.dialogue.query import Filter
from jtod.dialogue.types import Span
from jtod.policy import lexicon
from jtod.policy.labelled import LabelledMessage
from jtod.policy.mentions import AMOUNTS, Mention
from jtod.policy.reading import Gap, Question
from jtod.policy.thesaurus import ALIKE, RELATED, THE_SAME, Nearest, thesaurus_of
from jtod.policy.wishes import Wishes

_WORDS = lexicon.WORD_SETS
_ABOUT_ONE = {"ask", "book", "describe", "greet"}
_MAY_SEARCH = {"search", "greet", "help", "other", "list", "count", "more"}
_MOST_LOOKED_UP = 6  # runs of words in a message


class UnknownWords:
    def __init__(self, said: LabelledMessage, wishes: Wishes) -> None:
        self._said, self._wishes, self._reading = said, wishes, said.reading
        self._words, self._word = said.message.words, said.message.word

    def read(self, capitalized: Collection[str]) -> None:
        """`capitalized` are the words that were typed as names are."""
        said, reading = self._said, self._reading
        self._read_short_names(capitalized)
        runs, spare = [*self._runs()], []
        for run in runs:
            if self._is_a_name(run.start, run.end, capitalized):
                said.add_gap("name", run._replace(slot="entity"))
            elif self._is_a_wish(run.start, run.end):
                earlier = said.role_at(run.start - 2) if self._word(run.start - 1) != "a" else ""
                said.add_gap("value", run._replace(slot="not" if earlier == "not" else "is"))
            else:
                spare.append(run)
        for run in spare[:_MOST_LOOKED_UP]:
            self._read_in_passing(run)
        if reading.is_empty and spare:
            self._name(spare)
        for gap, span in [*said.gaps.items()][:_MOST_LOOKED_UP]:
            if not (
                gap.kind == "name" and gap.text in capitalized
            ) and not said.message.has_an_amount(*span[1:]):
                self._take_by_meaning(gap, span)
        values = [each for each in said.message.mentions if each.kind in ("value", "part")]
        is_open = runs or not _WORDS["question_words"].isdisjoint(self._words)
        is_open = is_open or any(each.kind in AMOUNTS for each in said.message.mentions)
        reading.wants_yes_or_no = len(values) == 1 and not is_open and not reading.taken

    def _read_short_names(self, capitalized: Collection[str]) -> None:
        """A name such as Up is no mention, and counts only with its capital."""
        said = self._said
        for place, word in enumerate(self._words):
            if word in capitalized and word in lexicon.PARTICLES and not said.role_at(place):
                names = [m for m in said.index.meanings((word,)) if m[:2] == ("name", said.domain)]
                if names and not said.message.within(place, place + 1):
                    self._reading.entities.append([*names[0].filters])

    def _runs(self) -> Iterator[Span]:
        """Of one or two words that have no role."""
        said = self._said
        strange = [
            place
            for place, word in enumerate(self._words)
            if lexicon.is_strange(word)
            if not said.role_at(place) and not said.message.within(place, place + 1)
        ]
        starts = (place for place in strange if place - 1 not in strange)
        return (Span("", start, start + 1 + (start + 1 in strange)) for start in starts)

    def _is_a_name(self, start: int, end: int, capitalized: Collection[str]) -> bool:
        """Or "how much is Fido?" would be answered for the entity in focus."""
        reading = self._reading
        before = self._word(start - 1 - (self._word(start - 1) == "the"))
        if reading.is_search or reading.picks or "search" in reading.intents:
            return False
        is_capitalized = self._words[start] in capitalized
        if is_capitalized and "other" in reading.intents:
            return start <= 2 and before in _WORDS["before_a_subject"]
        is_about_one = reading.intents <= _ABOUT_ONE and reading.intents != {"greet"}
        if is_capitalized and is_about_one and not reading.details:
            return self._word(start - 2) != "name" and before not in _WORDS["before_no_entity"]
        if "book" in reading.intents and before in _WORDS["booking_verbs"]:
            return is_capitalized or self._word(start - 1) != "the"
        return bool(
            reading.questions
            and (is_capitalized or (self._is_last(end) and before == "is"))
            and before not in _WORDS["before_no_entity"]
        )

    def _is_a_wish(self, start: int, end: int) -> bool:
        """As the "black" of "a black labrador" is, and the last word of "no pugs or staffies"."""
        said, before, reading = self._said, self._word(start - 1), self._reading
        if "search" not in reading.intents:
            is_vague = reading.is_empty and reading.intents <= {"help", "list", "greet"}
            return is_vague and before == "any"
        is_a_modifier = before in _WORDS["determiners"] and said.role_at(end) in ("is", "topic")
        is_listed = before in ("or", "nor") and said.role_at(start - 2) in ("is", "not")
        is_a_place = before in _WORDS["before_a_place"] and self._is_last(end)
        return is_a_modifier or is_listed or is_a_place or before in ("with", "without")

    def _is_last(self, end: int) -> bool:
        return not any(map(str.isalnum, "".join(self._words[end:])))

    def _nearest(self, text: str) -> Nearest:
        thesaurus = thesaurus_of(self._said.known, self._said.domain)
        return thesaurus.nearest(text) if thesaurus else Nearest()

    def _read_in_passing(self, run: Span) -> None:
        """Words that the model passed over must be very like a value."""
        reading = self._reading
        is_off_topic = "other" in reading.intents and _WORDS["question_words"] & {*self._words}
        is_about_one = reading.picks or reading.details
        if reading.intents <= _MAY_SEARCH and not (is_off_topic or is_about_one):
            for word in range(run.start, run.end):
                found = self._nearest(self._words[word])
                if found.value_likeness >= THE_SAME:
                    self._take_value(found, Span("", word, word + 1))

    def _take_value(self, found: Nearest, span: Span) -> bool:
        reading, value = self._reading, found.value
        if not value or any(each.column == value.column for each in reading.filters):
            return False
        count = len(reading.filters)
        self._wishes.take(span.slot, value, Mention(span.start, span.end, "value"))
        if len(reading.filters) > count:
            reading.taken[self._said.quoted(span)] = value.filters[0].values[0]
            reading.intents = reading.intents - {"other", "help"} | {"search"}
        return True

    def _name(self, runs: list[Span]) -> None:
        """If nothing else was understood, a reply must not look as if these were."""
        intents, first = self._reading.intents, self._words[0]
        is_a_question = first in _WORDS["auxiliaries"] or first in ("who", "when", "where", "how")
        is_a_question &= intents <= {"describe", "list", "more"} and not self._reading.picks
        if "ask" in intents or is_a_question:
            self._said.add_gap("column", runs[-1]._replace(slot="ask"))
        elif "search" in intents and not self._reading.picks:
            is_led = (run for run in runs if self._word(run.start - 1) in _WORDS["before_a_wish"])
            if run := next(is_led, None if self._said.roles else runs[-1]):
                self._said.add_gap("value", run._replace(slot="is"))

    def _take_by_meaning(self, gap: Gap, span: Span) -> None:
        reading, found = self._reading, self._nearest(" ".join(self._said.unexplained(span)))
        column = self._said.attributes.get(found.column)
        is_a_wish = gap.kind == "value" or (gap.kind == "name" and reading.intents <= _MAY_SEARCH)
        is_asked = gap.kind == "column" and span.slot == "ask"
        if not column or gap not in reading.gaps or not self._said.unexplained(span):
            return
        role = span.slot if span.slot in ("not", "also") else "is"
        least = ALIKE if gap.kind == "value" else THE_SAME
        is_a_value = is_a_wish and found.value_likeness >= least
        if is_a_value and self._take_value(found, span._replace(slot=role)):
            reading.gaps.remove(gap)
            return
        if is_a_wish and role == "is" and found.name and not (reading.is_search or reading.picks):
            reading.doubt = found.name
            return
        if found.column_likeness < RELATED or gap.kind not in ("value", "column"):
            return
        if is_asked:
            reading.gaps[reading.gaps.index(gap)] = Gap("near", gap.text)
            reading.questions.append(Question(column.name))
        elif column.kind == "yes_no" and column.is_searched and role == "is":
            reading.doubt = reading.doubt or Filter(column.name, "is", ("yes",))
        elif column.is_searched and column.kind in ("text", "list") and not reading.is_search:
            reading.listed.append(column.name)
