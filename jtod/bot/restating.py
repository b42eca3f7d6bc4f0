"""Finding the parts of an order that a message repeats, as "Yes, Swift for Friday" does."""

import re
from collections.abc import Sequence
from datetime import date

from jtod.bot.agreement import Agreement, read_agreement
from jtod.bot.details import counted_noun, without_names, without_phrases
from jtod.bot.orders import Booking, Order, Proposal
from jtod.bot.utterance import Utterance
from jtod.dialogue.amounts import in_digits
from jtod.dialogue.parsing import parse, spell
from jtod.dialogue.phrases import Phrase, find_phrases
from jtod.dialogue.value_types import UnreadableError
from jtod.policy.knowledge import Knowledge
from jtod.policy.lexicon import patterns

_INTRODUCTION = re.compile(r"(?i:\b(?:my name is|my name['’]s|under the name))(?: [A-Z][\w'’-]*)+")
_APPROVAL = re.compile(r"\b(?:is|are|sounds?|looks?|seems?)\b(?! (?:right|correct))")
_POSSESSIVE = re.compile(r"['’]s\b")


def agreement_to(
    known: Knowledge, proposal: Proposal, message: str, today: date
) -> Agreement | None:
    order, words_for = proposal.order, known.phrasebook.words_for
    if read_agreement(message, proposal.action, ()) == "whole":
        return "whole"
    name = (order.entity or {}).get(known.domains[order.domain].key, "")
    rest = without_names(message, [name] if name else [])
    if all(detail.kind != "text" for detail in order.details.values()):  # so none is a name
        rest = _INTRODUCTION.sub("", rest)
    rest = without_phrases(rest, _own_phrases(order, rest, today))
    words = [
        *(spell(d.value) for d in order.details.values() if d.kind not in ("date", "time")),
        *(word for each in (order.domain, *order.details) for word in words_for(each)),
        name,
        "day date time",
    ]
    rest = in_digits(patterns("agreement")["pronoun"].sub("it", rest.lower()))
    for slot in (slot for slot, detail in order.details.items() if detail.kind == "number"):
        rest = re.sub(rf"(?<=\d) (?:{counted_noun(slot)})\b", "", rest)
    if proposal.action == "cancel":  # "Friday is fine" wants to keep it
        rest = _APPROVAL.sub("keep", rest)
    agreement = read_agreement(rest, proposal.action, words)
    return "restated" if agreement == "whole" else agreement


def bookings_meant(
    known: Knowledge, bookings: Sequence[Booking], utterance: Utterance, today: date
) -> list[Booking]:
    """Those of which the message has the most names, dates and times. With none, that is all."""
    message = _POSSESSIVE.sub("", utterance.typed)

    def count(order: Order) -> int:
        names = [*(order.entity or {}).values(), *known.phrasebook.words_for(order.domain)]
        said = sum(map(utterance.says, filter(None, names)))
        return said + len(_own_phrases(order, message, today))

    counts = [count(booking.order) for booking in bookings]
    return [booking for booking, n in zip(bookings, counts, strict=True) if n == max(counts)]


def _own_phrases(order: Order, message: str, today: date) -> list[Phrase]:
    values = [str(detail.value).lower() for detail in order.details.values()]

    def is_own(phrase: Phrase) -> bool:
        try:
            meanings: tuple[object, ...] = (parse(phrase.text, phrase.kind, today),)
        except UnreadableError as error:
            meanings = error.options
        return any(str(each).lower() in values for each in (phrase.text, *meanings))

    return list(filter(is_own, find_phrases(message)))
