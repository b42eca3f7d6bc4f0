"""Which of a booking's slots each detail of a message is for."""

from collections.abc import Sequence

from jtod.dialogue.types import Span
from jtod.dialogue.values import stems
from jtod.policy.knowledge import Knowledge
from jtod.policy.measuring import small_number
from jtod.policy.mentions import AMOUNTS, Message

_COUNTED = {"people": "people person guest adult us ticket seat", "stay": "night day"}
_LEAD = 4  # words before a detail that may name its slot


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
                slots = [slot for slot in free if kinds[slot] not in AMOUNTS or kind == "number"]
                start, end = span.start, span.end
            if not slots:
                spare += [span] if span not in spare and kind != "text" else []
                continue
            near = {*stems(message.text(start - _LEAD, start)), *stems(message.text(end, end + 2))}
            before = message.text(start - 1, start)
            named = [
                slot
                for slot in slots
                if refers.get(slot) == before
                or not near.isdisjoint(stems(f"{_COUNTED.get(slot, '')} {slot}"))
            ]
            slot = next(iter(named or [s for s in slots if s in awaited] or slots))
            details[slot] = message.text(start, end)
    return details, spare
