"""What a message's turn of phrase says of how it follows on from the last one."""

import re

from jtod.policy import lexicon
from jtod.policy.labelled import LabelledMessage
from jtod.policy.measuring import small_number
from jtod.policy.reading import Question

_WORDS, _PATTERNS = lexicon.WORD_SETS, lexicon.PATTERNS
_FAREWELL = re.compile(r"\b(?:good ?)?bye\b")  # "that is all" may follow a real wish
_TERSE = 3  # words


def read_phrasing(said: LabelledMessage) -> None:
    reading, words = said.reading, said.message.words
    text = " ".join(words)
    if _FAREWELL.search(text) and not (reading.filters or reading.questions or reading.picks):
        reading.gaps = [gap for gap in reading.gaps if gap.kind != "value" or "?" in words]
        if reading.is_empty and not reading.details:  # a word before "bye" is no wish
            reading.intents = reading.intents - {"search"} | {"bye"}
    if len(words) > _TERSE and not _PATTERNS["may_restart"].search(text):
        reading.intents -= {"restart"}
    is_afresh = (
        _PATTERNS["starts_afresh"].search(text)
        and reading.is_search
        and not (reading.dropped or reading.beyond)
    )
    if is_afresh or (_PATTERNS["of_all_rows"].search(text) and not reading.filters):
        reading.intents |= {"restart"}
    is_lost = reading.is_empty and reading.intents == {"search"} and not reading.picks
    if is_lost and _PATTERNS["what_is"].match(text):
        reading.intents = {"ask"}
    if _PATTERNS["counting"].match(text) and "list" in reading.intents and not reading.questions:
        reading.intents = reading.intents - {"list"} | {"count"}
    is_like_one = len(reading.entities) == 1 and _PATTERNS["like"].search(text)
    if (is_like_one or _PATTERNS["similar"].search(text)) and not reading.questions:
        _read_similar(said)
    reading.is_elliptical = bool(_PATTERNS["elliptical"].search(text))
    is_bare = reading.is_empty and reading.intents <= {"search", "ask"}
    reading.asks_the_same = (
        is_bare and reading.picks and bool(_PATTERNS["same_question"].match(text))
    )
    reading.is_lenient = bool(_PATTERNS["acceptable"].search(text))
    if last := _PATTERNS["of_the_last"].search(text):
        reading.of_the_last = small_number(last[1])
    is_about_one = reading.picks or not _WORDS["pronouns"].isdisjoint(words)
    if reading.listed and is_about_one and "ask" in reading.intents and not reading.gaps:
        reading.questions += map(Question, reading.listed)  # "what days does he work?"
        reading.listed = []
    elif len(reading.questions) == 1 and not is_about_one and _PATTERNS["range"].search(text):
        column = said.attributes[reading.questions[0].column]
        if "range" not in column.label and column.concept.name != "battery":
            reading.listed, reading.questions = [column.name], []


def _read_similar(said: LabelledMessage) -> None:
    """It is of the same kind, and "smaller" is then than the entity in focus."""
    reading = said.reading
    if reading.order and reading.order.column and not reading.order.near:
        reading.beyond, reading.order = reading.beyond or reading.order, None
    spoken = [each.column for each in reading.filters]
    spoken += [reading.beyond.column] if reading.beyond else []
    columns = [a for a in said.attributes.values() if a.is_searched and a.kind == "text"]
    kinds = [
        each.name for each in columns if each.concept.name in _WORDS["kinds"] and not each.is_key
    ]
    reading.same += [column for column in kinds[:1] if column not in spoken]
    if not reading.is_search:
        reading.intents = reading.intents - {"search", "describe", "compare"} | {"more"}
