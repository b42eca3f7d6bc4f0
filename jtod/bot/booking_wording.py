"""All that a bot says of a booking. The model has no part in it."""

from collections.abc import Iterable, Mapping, Sequence

from jtod.bot.booking_service import is_demonstration
from jtod.bot.orders import Booking, Order, Proposal
from jtod.dialogue.parsing import spell
from jtod.dialogue.prose import WEEKDAYS, Sentence, Value, listed, sentence
from jtod.dialogue.types import REFERENCE
from jtod.dialogue.value_types import UnreadableError
from jtod.dialogue.values import is_known
from jtod.policy.knowledge import Knowledge

DECLINED = sentence("all right , i will not book it .")
NOT_CAUGHT = sentence("nothing is booked yet , as i did not catch all that i need .")
KEPT = sentence("all right , i will not cancel it .")
CANNOT_CANCEL = sentence("sorry , i can not cancel a booking .")
NOTHING_TO_CANCEL = sentence("i have no booking to cancel in this conversation .")
NOTHING_BOOKED = sentence("i have booked nothing in this conversation .")
OUT_OF_SIGHT = sentence(
    "i can not see all of our conversation , so please check any booking with the provider ."
)
WHICH = [
    sentence("which one do you mean ?"),
    sentence("please tell me its name , or what you are looking for ."),
]


def described(known: Knowledge, order: Order) -> Sentence:
    """Red Pot for Friday 8 January 2027 at 19:00 (number of people: 4)"""
    domain = known.domains[order.domain]
    cells = {column: cell for column, cell in (order.entity or {}).items() if is_known(cell)}
    for column, attribute in known.attributes[order.domain].items():
        if column in cells and not attribute.is_key:
            is_a_truth = attribute.kind == "yes_no"
            cells[column] = (attribute.column.worded if is_a_truth else attribute.with_unit)(
                cells[column]
            )
    name = cells.pop(domain.key, None)
    words = sentence(Value(domain.key, name) if name else f"the {order.domain.replace('_', ' ')}")
    values = {slot: spell(detail.value) for slot, detail in order.details.items()}
    days = [s for s, d in order.details.items() if d.kind == "date" or d.text.lower() in WEEKDAYS]
    leads: dict[str, str] = {
        **domain.refers,
        **{slot: "for" for slot in days if len(days) == 1},
        **{s: "at" for s, d in order.details.items() if s == d.kind == "time"},
    }
    for slot in filter(values.__contains__, leads):
        words = sentence(words, leads[slot], Value(slot, values.pop(slot)))
    rest = [
        sentence(known.phrasebook.label(slot), ":", Value(slot, text))
        for slot, text in (cells | values).items()
    ]
    return sentence(words, sentence("(", listed(rest, ","), ")") if rest else [])


def read_back(known: Knowledge, proposal: Proposal, is_further: bool = False) -> Sentence:
    verb = "cancel the booking of" if proposal.action == "cancel" else "book"
    return sentence("shall i", "also" * is_further, verb, described(known, proposal.order), "?")


def not_booked(known: Knowledge, order: Order) -> Sentence:
    return sentence("i have not booked", described(known, order), ".")


def stands(known: Knowledge, booking: Booking) -> Sentence:
    what = described(known, booking.order)
    if booking.is_unsettled:
        return sentence("your booking of", what, "may still stand .")
    return sentence("your booking of", what, "still stands .")


def awaited(known: Knowledge, order: Order) -> Sentence:
    return sentence("i am waiting for the provider to answer about", described(known, order), ".")


def ask_for(
    known: Knowledge, missing: Iterable[str], doubts: Mapping[str, UnreadableError]
) -> list[Sentence]:
    labels = listed([f"the {known.phrasebook.asked_label(slot)}" for slot in missing])
    faults = [sentence("sorry ,", Value(slot, str(doubt)), ".") for slot, doubt in doubts.items()]
    return [*faults, sentence("to book it , please tell me", labels, ".")]


def choose_among(names: Sequence[Sentence]) -> Sentence:
    return sentence("which shall i book :", listed(names, "or"), "?")


def outcome(known: Knowledge, booking: Booking, was_cancelling: bool = False) -> list[Sentence]:
    what = described(known, booking.order)
    reason = [sentence(Value("reason", booking.reason))] if booking.reason else []
    match booking.status:
        case "failed":
            return [sentence("sorry , i could not book", what, "."), *reason]
        case "booking":
            return [
                sentence("the outcome of booking", what, "is unknown , as i got no clear answer ."),
                sentence("it may have gone through , so i will not try it again ."),
                sentence("please ask me for the reference later , or check with the provider ."),
            ]
        case "cancelling":
            return [
                sentence("the outcome of cancelling", what, "is unknown , as i got no answer ."),
                sentence("please ask me again later , or check with the provider ."),
            ]
        case "cancelled":
            return [sentence("i have cancelled the booking of", what, ".")]
    if was_cancelling:
        return [sentence("sorry , i could not cancel the booking of", what, "."), *reason]
    said = [sentence("i have booked", what, ".")]
    for slot, text in booking.receipt.items():
        lead = "your" if slot == REFERENCE else "the"
        said.append(sentence(lead, known.phrasebook.label(slot), "is", Value(slot, text), "."))
    if is_demonstration(booking):
        said.append(sentence("this is a demonstration , so nothing was really booked ."))
    return said
