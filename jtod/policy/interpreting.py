"""From the model's labels to a `Reading`, whose every column and value is the tables' own."""

from collections.abc import Collection, Sequence
from datetime import date

from jtod.dialogue.amounts import read_amount
from jtod.dialogue.query import Filter
from jtod.dialogue.types import Span
from jtod.policy import lexicon
from jtod.policy.amounts import Amounts
from jtod.policy.details import BOUNDS, head_count, is_a_detail, read_details
from jtod.policy.labelled import LabelledMessage
from jtod.policy.leftovers import Leftovers
from jtod.policy.mentions import Matcher, Mention, Message
from jtod.policy.phrasing import read_phrasing
from jtod.policy.pointers import Pointers
from jtod.policy.polarity import is_forbidden
from jtod.policy.reading import Reading
from jtod.policy.unknown_words import UnknownWords
from jtod.policy.wishes import Wishes


def interpret(
    matcher: Matcher,
    text: str,
    roles: Sequence[Span],
    intents: Collection[str],
    topic: str | None,
    today: date,
    awaited: Sequence[str] = (),
    capitalized: Collection[str] = (),
    is_partial: bool = False,
    recent: Collection[str] = (),
) -> Reading:
    """`topic` is the last domain, and `awaited` the details that were asked for or read back.

    `recent` are the columns that the last message spoke of.
    If the labelling `is_partial`, as beside a model's state, the topic stays and nothing is added.
    """
    message = matcher.match(text)
    domain = topic if is_partial else _domain(matcher, message, roles, topic)
    reading = Reading(domain, {*intents})
    name = domain or topic or next(iter(matcher.known.domains))
    known = matcher.known
    if is_partial:
        message = message._replace(mentions=_touched(message, roles))
    said = LabelledMessage(matcher, message, roles, name, reading, capitalized)
    amounts = Amounts(known, name, message, said.roles, today, recent)
    wishes = Wishes(said, amounts)
    pointers = Pointers(said, amounts, wishes)
    details = [s for s in said.roles if is_a_detail(said, amounts, s, known.details[name], awaited)]
    reading.details, spare = read_details(known, name, message, details, awaited)
    others = (
        span
        for span in said.roles
        if span.slot != "topic" and (span not in details or span in spare)
    )
    reading.other_words = {n for span in others for n in range(span.start, span.end)}
    readers = {
        "entity": pointers.read_entity,
        **dict.fromkeys(("ask", "values", "any"), pointers.read_columns),
        **dict.fromkeys(("prefer", "avoid", "beyond", "too"), wishes.ordering.read),
    }
    for span in said.roles:
        if span in spare or (span.slot == "detail" and span not in details):
            wishes.read(span._replace(slot=BOUNDS.get(message.word(span.start - 1), "is")))
        elif span in details and _is_a_wish_too(said, amounts, span, awaited):
            wishes.read(span._replace(slot="is"))
        elif span.slot == "any" and is_forbidden(message, span.start):
            wishes.read(span._replace(slot="not"))
        elif span.slot == "topic" and said.has(span, "adjective"):  # a puppy is a young dog
            wishes.ordering.read(span._replace(slot="prefer"))
        elif span not in details and not (span.slot == "topic" and said.has(span, "topic")):
            readers.get(span.slot, wishes.read)(
                span._replace(slot="is" if span.slot == "topic" else span.slot)
            )
    if not is_partial:
        _relate_details(said, bool(awaited))
        Leftovers(said, amounts, wishes, pointers).read(bool(awaited))
        UnknownWords(said, wishes).read(capitalized)
    wishes.merge()
    if not is_partial:
        read_phrasing(said)
    reading.is_about_each = not lexicon.WORD_SETS["about_each"].isdisjoint(message.words)
    reading.questions = list(dict.fromkeys(reading.questions))
    reading.gaps = list(dict.fromkeys(reading.gaps))
    return reading


def _touched(message: Message, roles: Sequence[Span]) -> tuple[Mention, ...]:
    return tuple(dict.fromkeys(m for span in roles for m in message.within(span.start, span.end)))


def _domain(
    matcher: Matcher, message: Message, roles: Sequence[Span], topic: str | None
) -> str | None:
    """The one that explains the most. The last one stays unless another explains more."""
    scores = dict.fromkeys(matcher.known.domains, 0.0)
    for role, start, end in roles:
        for mention in message.within(start, end) if role != "detail" else ():
            for domain in scores:
                # The lexicon's words, such as "long", are too weak to change the subject.
                own = [m for m in mention.meanings if m.domain == domain]
                own = [m for m in own if m.rank < 2 or m.kind == "topic" or not topic]
                if any(each.kind == "topic" for each in own):
                    scores[domain] += 3 - start / 1000 if role == "topic" else 1
                elif own and not (
                    role == "entity" and mention.kind == "part" and mention.end < end
                ):
                    rank = min(each.rank for each in own)
                    scores[domain] += 0.8 if mention.kind == "part" else 1 - 0.1 * int(rank)
    for mention in message.mentions if roles else ():  # the "sleeps" of "that sleeps four"
        for domain in {each.domain for each in mention.meanings if each.rank == 0}:
            scores[domain] += 0.1 * (mention.kind == "column")
    best = max(scores, key=lambda domain: (scores[domain], domain == topic))
    return best if scores[best] else None


def _is_a_wish_too(
    said: LabelledMessage, amounts: Amounts, span: Span, awaited: Sequence[str]
) -> bool:
    """Whoever looks for "a class on Friday" wants to book that day, and to see only its rows."""
    is_dated = any(each.kind == "date" for each in said.mentions(span))
    is_a_search = said.reading.intents <= {"search", "list", "greet", "count"} and not awaited
    has_days = amounts.column_of(span) or said.has(span, "value")
    is_named = any(each.slot == "entity" for each in said.roles)
    return bool(
        is_dated and is_a_search and "search" in said.reading.intents and has_days and not is_named
    )


def _relate_details(said: LabelledMessage, is_ordering: bool) -> None:
    """Outside an order, a head count is a wish for room, and a day in a question books nothing."""
    reading = said.reading
    if is_ordering:
        reading.intents -= {"search"} if reading.details and not reading.is_search else set()
        return
    count = read_amount(head_count(reading.details) or "")
    is_searching = "search" in reading.intents or reading.intents.isdisjoint(("book", "ask"))
    room = [a for a in said.attributes.values() if a.holds_people and not a.is_a_minimum]
    if count and room and is_searching and not reading.picks:
        reading.filters.append(Filter(room[0].name, "at_least", (f"{count.as_typed():g}",)))
    if reading.intents & {"ask", "other"} and reading.intents.isdisjoint(("book", "search")):
        reading.details = {}
