"""Which spans of a message are a booking's details, and which slot each is for."""

from collections.abc import Mapping, Sequence

from jtod.dialogue.types import Span
from jtod.dialogue.units import dimensions_of
from jtod.dialogue.values import stems
from jtod.policy.amounts import Amounts
from jtod.policy.knowledge import Knowledge
from jtod.policy.labelled import LabelledMessage
from jtod.policy.lexicon import counted_words, is_a_head_count
from jtod.policy.measuring import small_number
from jtod.policy.mentions import AMOUNTS, Message

BOUNDS = {"after": "above", "before": "below"}  # the role of a date or a time after these
_LEAD = 4  # words before a detail that may name its slot
_LONGEST_STAY = 31  # a duration with no greater number may be in days
_PLAIN = ("is", "at_least", "at_most", "exactly", "about")


def is_a_detail(
    said: LabelledMessage,
    amounts: Amounts,
    span: Span,
    needed: Mapping[str, str],
    awaited: Sequence[str],
) -> bool:
    """While an order is being settled, a day or a head count is its detail, whatever its label."""
    mentions, intents = said.mentions(span), said.reading.intents
    number = next((each for each in mentions if each.kind == "number"), None)
    noun = said.message.text(number.end, number.end + 1) if number else ""
    noun = number.digits.partition(" ")[2] or noun if number else ""
    counts = [slot for slot, kind in needed.items() if kind == "number"]
    is_counted = any(not counted_words(slot).isdisjoint(stems(noun)) for slot in counts)
    if span.slot == "detail" and not (awaited or "book" in intents) and is_a_bound(said, span):
        return not amounts.column_of(span)
    if span.slot == "detail" or not said.attributes:
        return span.slot != "topic" and (is_counted or not dimensions_of(noun))
    if number and span.slot in (*_PLAIN, "entity") and (awaited or "book" in intents):
        is_wanted = any(needed.get(slot) in ("number", "time") for slot in awaited)
        is_alone = span.slot == "is" and said.message.mentions == (number,)  # "make it 12"
        is_small = small_number(said.message.words[number.start]) and span.end == number.end
        return is_counted or bool(is_wanted and is_alone and is_small)
    if number and is_counted and span.slot in ("is", "exactly"):  # "2 tickets", and no search
        columns = (said.attributes[column] for column in amounts.column_of(span))
        return not any(
            each.holds_people or (each.concept.name == "duration" and each.span[1] <= _LONGEST_STAY)
            for each in columns
        )
    kinds = {each.kind for each in mentions} & {"date", "time"}
    if span.slot != "is" or kinds.isdisjoint(needed.values()):
        return False
    is_awaited = any(needed.get(slot) in kinds for slot in awaited)
    return is_awaited or not (said.has(span, "value", "name") or amounts.column_of(span))


def is_a_bound(said: LabelledMessage, span: Span) -> bool:
    return said.message.word(span.start - 1) in BOUNDS


def head_count(details: Mapping[str, str]) -> str | None:
    return next((text for slot, text in details.items() if is_a_head_count(slot)), None)


def read_details(
    known: Knowledge, domain: str, message: Message, spans: Sequence[Span], awaited: Sequence[str]
) -> tuple[dict[str, str], list[Span]]:
    """The text for each slot, and the spans that fit none."""
    kinds, refers = known.details[domain], known.domains[domain].refers
    details: dict[str, str] = {}
    spare = []
    for span in spans:
        amounts = [m for m in message.within(span.start, span.end) if m.kind in AMOUNTS]
        is_one = not amounts and small_number(message.words[span.start])
        found: list[tuple[str, int, int]] = [(m.kind, m.start, m.end) for m in amounts]
        for kind, start, end in found or [("number" if is_one else "text", span.start, span.end)]:
            free = [slot for slot in kinds if slot not in details]
            slots = [slot for slot in free if kinds[slot] == kind]
            if not slots and (kind == "text" or {*awaited} & {*free}):
                is_an_hour = kind == "number" and end == span.end
                slots = [
                    s
                    for s in free
                    if kinds[s] not in AMOUNTS or (is_an_hour and kinds[s] == "time")
                ]
                start, end = span.start, span.end
            if not slots:
                spare += [span] if span not in spare and kind != "text" else []
                continue
            near = {*stems(message.text(start - _LEAD, start)), *stems(message.text(end, end + 2))}
            before = message.text(start - 1, start)
            named = [s for s in slots if refers.get(s) == before or near & counted_words(s)]
            slot = next(iter(named or [s for s in slots if s in awaited] or slots))
            details[slot] = message.text(start, end)
    return details, spare
