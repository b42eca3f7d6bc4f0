"""From the model's labels to a `Reading`, whose every column and value is the tables' own."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date

from jtod.dialogue.types import Span
from jtod.policy import lexicon
from jtod.policy.amounts import Amounts
from jtod.policy.details import read_details
from jtod.policy.labelled import LabelledMessage
from jtod.policy.mentions import Matcher, Message
from jtod.policy.pointers import Pointers
from jtod.policy.reading import Reading
from jtod.policy.wishes import Wishes


def interpret(
    matcher: Matcher,
    text: str,
    roles: Sequence[Span],
    intents: Collection[str],
    topic: str | None,
    today: date,
    awaited: Sequence[str] = (),
    is_partial: bool = False,
) -> Reading:
    """`topic` is the last domain, and `awaited` the details that were asked for or read back.

    If the labelling `is_partial`, as beside a model's state, the topic stays and nothing is added.
    """
    message = matcher.match(text)
    domain = topic if is_partial else _domain(matcher, message, roles, topic)
    reading = Reading(domain, {*intents})
    name = domain or topic or next(iter(matcher.known.domains))
    known, said = matcher.known, LabelledMessage(matcher, message, roles, name, reading)
    amounts = Amounts(known, name, message, said.roles, today)
    wishes = Wishes(said, amounts)
    pointers = Pointers(said, amounts, wishes)
    details = [
        s for s in said.roles if _is_a_detail(said, amounts, s, known.details[name], awaited)
    ]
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
        **dict.fromkeys(("prefer", "avoid", "beyond", "too"), wishes.read_order),
    }
    for span in said.roles:
        if span in spare:
            wishes.read(span._replace(slot="is"))
        elif span.slot == "topic" and said.has(span, "adjective"):  # a puppy is a young dog
            wishes.read_order(span._replace(slot="prefer"))
        elif span not in details and not (span.slot == "topic" and said.has(span, "topic")):
            readers.get(span.slot, wishes.read)(
                span._replace(slot=span.slot.replace("topic", "is"))
            )
    if not is_partial:
        _read_the_overlooked(said, wishes, pointers)
    wishes.merge()
    if reading.questions and not {"both", "each", "these", "those"}.isdisjoint(message.words):
        reading.intents.add("all")
    reading.questions = list(dict.fromkeys(reading.questions))
    reading.gaps = list(dict.fromkeys(reading.gaps))
    return reading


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


def _is_a_detail(
    said: LabelledMessage,
    amounts: Amounts,
    span: Span,
    needed: Mapping[str, str],
    awaited: Collection[str],
) -> bool:
    """A day that no column has can only be a booking's, whatever the model took it for."""
    if span.slot == "detail" or not said.attributes:
        return span.slot != "topic"
    kinds = {each.kind for each in said.mentions(span)} & {"date", "time"}
    if span.slot != "is" or kinds.isdisjoint(needed.values()):
        return False
    if any(needed.get(slot) in kinds for slot in awaited):
        return True
    return not (said.has(span, "value", "name") or amounts.column_of(span))


def _read_the_overlooked(said: LabelledMessage, wishes: Wishes, pointers: Pointers) -> None:
    """A search seldom has one of the table's values for nothing, nor a question a column."""
    reading, words, intents = said.reading, said.message.words, said.reading.intents
    spoken = {each.column for each in (*reading.filters, *reading.alternatives)}
    spoken |= {each.column for each in reading.dropped}
    is_empty = not (reading.is_search or reading.questions or reading.listed or reading.gaps)
    for mention in said.message.mentions:
        span = Span("is", mention.start, mention.end)
        if any(each.start < span.end and span.start < each.end for each in said.roles):
            continue
        value = said.choice(mention, mention.kind) if mention.kind in ("value", "flag") else None
        columns = mention.meaning(said.domain, "column", "flag", "value")
        around = words[max(span.start - 5, 0) : span.end + 2]
        is_plain = (lexicon.NEGATIONS | lexicon.DISLIKES).isdisjoint(around)
        is_telling = any(map(lexicon.is_telling, said.words(span)))
        is_a_wish = "search" in intents or (is_empty and intents <= {"greet", "list", "count"})
        if mention.meaning(said.domain, "name") and mention.kind == "name" and not reading.picks:
            if is_plain and is_telling and "search" not in intents and "other" not in intents:
                pointers.read_entity(span._replace(slot="entity"))
        elif is_a_wish and is_plain and value and value.column not in spoken:
            if value.rank <= 1 and (is_telling or value.kind == "flag"):
                wishes.take("is", value)
        elif "search" in intents and is_plain and is_empty and said.has(span, "adjective"):
            if said.words(span)[0] not in lexicon.COMMON_WORDS:
                wishes.read_order(span._replace(slot="prefer"))
        elif (
            is_empty
            and columns
            and ("ask" in intents or ("other" in intents and columns[0].rank <= 1))
        ):
            pointers.read_columns(span._replace(slot="ask"))
