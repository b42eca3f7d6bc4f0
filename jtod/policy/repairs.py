"""Mending a model's spans where the words themselves leave no doubt."""

import itertools
from collections.abc import Collection, Sequence

from jtod.dialogue.types import Span
from jtod.dialogue.units import dimensions_of
from jtod.policy import lexicon
from jtod.policy.mentions import AMOUNTS, Mention, Message
from jtod.policy.polarity import is_plainly_denied
from jtod.policy.quantities import is_a_unit

_WORDS = lexicon.WORD_SETS
_WISHES = ("is", "not", "at_least", "at_most", "above", "below", "about", "exactly")
_ORDERS = ("prefer", "avoid", "beyond", "too")
_DENIED = {"above": "at_most", "below": "at_least"}
_NEGATION_WITHIN = 8  # words


def repaired(
    message: Message, roles: Sequence[Span], domain: str, capitalized: Collection[str]
) -> list[Span]:
    spans = _whole_mentions(message, roles)
    for mention in message.mentions:
        own = [each for each in spans if each.start < mention.end and mention.start < each.end]
        if _is_a_missed_name(message, mention, own, domain, capitalized):
            role = "not" if is_plainly_denied(message, mention.start) else "entity"
            spans = [*(s for s in spans if s not in own), Span(role, mention.start, mention.end)]
    spans = _with_units(message, sorted(spans, key=lambda span: span.start))
    spans = _with_listed_denials(message, spans)
    return [with_plain_bound(message, s) for s in spans if not _only_bounds(message, s)]


def _whole_mentions(message: Message, roles: Sequence[Span]) -> list[Span]:
    """No span ends inside a mention, and none has two amounts, as "4 to 6" would."""
    spans: list[Span] = []
    for role, start, end in sorted(roles, key=lambda span: span.start):
        mentions = message.within(start, end)
        start = max(min([start, *(m.start for m in mentions)]), spans[-1].end if spans else 0)
        end = max([end, *(m.end for m in mentions)])
        amounts = [m.start for m in mentions if m.kind in AMOUNTS and role in _WISHES]
        values = [m for m in mentions if amounts and _is_only_a_value(m)]
        cuts = sorted({*amounts[1:], *(place for m in values for place in m[:2])} - {start, end})
        for first, last in zip([start, *cuts], [*cuts, end], strict=True):
            is_a_value = role != "not" and any(m.start == first for m in values)
            spans += [Span("is" if is_a_value else role, first, last)] * (first < last)
    return spans


def _is_only_a_value(mention: Mention) -> bool:
    """It is then no unit of a number beside it, as the "Ford" of "2019 Ford" is not."""
    kinds = {each.kind for each in mention.meanings}
    is_a_period = any(f.is_bound for each in mention.meanings for f in each.filters)
    return mention.kind == "value" and "column" not in kinds and not is_a_period


def _is_a_missed_name(
    message: Message,
    mention: Mention,
    own: Sequence[Span],
    domain: str,
    capitalized: Collection[str],
) -> bool:
    """A name of common words, such as Just One, shows by its capitals or by its place."""
    roles, words = {span.slot for span in own}, message.words[mention.start : mention.end]
    before, after = message.word(mention.start - 1), message.word(mention.end)
    is_last = not after.isalnum() or after in _WORDS["after_a_name"]
    if roles & {"entity", "not", "also"} or mention.meaning(domain, "value", "flag"):
        return False
    if mention.kind == "number" and mention.meaning(domain, "part"):  # the iPhone 13 as "the 13"
        return before == "the" and (is_last or after in ("and", "or")) and "detail" not in roles
    if not mention.meaning(domain, "name") or "is" in roles or mention.kind in ("date", "time"):
        return False
    if words[-1] in capitalized or (len(words) > 1 and any(map(lexicon.is_telling, words))):
        return True
    is_led = before in _WORDS["before_a_name"] or not mention.start
    is_a_pronoun = _WORDS["pronouns"].issuperset(words) and before != "about"
    return is_led and is_last and not is_a_pronoun and roles <= {"topic"}


def _with_units(message: Message, spans: Sequence[Span]) -> list[Span]:
    """A number and its unit are one span, even if the model gave them two roles."""
    joined: list[Span] = []
    for span in spans:
        last = joined[-1] if joined and joined[-1].end == span.start else None
        own = message.within(span.start, span.end)
        counts = dimensions_of(message.words[span.start]) or (own and own[0].kind == "column")
        is_bare = span.slot in (*_WISHES, "detail") and all(m.kind not in AMOUNTS for m in own)
        if last and _ends_in_a_number(message, span.start) and counts and is_bare:
            role = span.slot if last.slot == "detail" else last.slot
            joined[-1] = Span(role, last.start, span.end)
        elif not last and _ends_in_a_number(message, span.start) and counts and is_bare:
            joined.append(span._replace(start=message.within(span.start - 1, span.start)[0].start))
        else:
            joined.append(span)
    return joined


def _with_listed_denials(message: Message, spans: Sequence[Span]) -> list[Span]:
    """The "no" of "no red, blue or green" holds for all three."""
    mended, listed = [*spans], list[int]()  # the spans that a comma joins to a denied one
    for number, (last, span) in enumerate(itertools.pairwise(spans), 1):
        link = [w for w in message.words[last.end : span.start] if w not in _WORDS["linking"]]
        goes_on = (listed or mended[number - 1].slot == "not") and span.slot == "is"
        listed = (
            [*listed, number] if goes_on and link in ([","], ["or"], ["nor"], [",", "or"]) else []
        )
        if listed and link != [","] and not message.has_an_amount(span.start, span.end):
            for each in listed:
                mended[each] = spans[each]._replace(slot="not")
    return mended


def _ends_in_a_number(message: Message, end: int) -> bool:
    return any(each.kind == "number" for each in message.within(end - 1, end))


def _only_bounds(message: Message, span: Span) -> bool:
    """The adjectives of "a metre tall", "2022 or newer" and "longer than an hour" order nothing."""
    if span.slot in ("any", "not", "is"):  # nor is the deposit of "no deposit over 50" a wish
        kinds = [each.kind for each in message.within(span.start, span.end)]
        is_bounded = message.word(span.end) in lexicon.BEFORE_A_NUMBER
        return kinds == ["column"] and is_bounded and message.has_an_amount(span.end, span.end + 2)
    if span.slot not in _ORDERS:
        return False
    words, start = message.words[span.start : span.end], span.start
    if lexicon.degree_of(words) == 1:
        is_led = message.word(start - 1) == "or" and message.has_an_amount(start - 3, start - 1)
        is_followed = message.word(span.end) == "than" and any(
            each.kind in AMOUNTS and each.start == span.end + 1 for each in message.mentions
        )
        return is_led or is_followed
    is_measured = is_a_unit(message.word(start - 1)) and _ends_in_a_number(message, start - 1)
    return is_measured and any(words[0] in each.high[:1] for each in lexicon.CONCEPTS.values())


def stated_bound(message: Message, start: int, end: int) -> str | None:
    """The role that the words beside an amount give it, if those and any "not" are plain."""
    lead = message.lead(start)[-_NEGATION_WITHIN:]
    for size in (3, 2, 1):
        role = lexicon.BEFORE_A_NUMBER.get(" ".join(lead[-size:])) if len(lead) >= size else None
        if role:
            denials = [word for word in lead[:-size] if word in lexicon.NEGATIONS]
            is_denied = denials and lead[-size - 1] in _WORDS["plain_denials"]  # "nothing over 9"
            return _DENIED.get(role) if is_denied else None if denials else role
    after = (lexicon.AFTER_A_NUMBER.get(message.text(end, end + size)) for size in (2, 1))
    is_anothers = message.has_an_amount(end + 1, end + 3)  # the "max" of "4 beds max £90"
    role = next(filter(None, after), None)
    return role if lexicon.NEGATIONS.isdisjoint(lead) and not is_anothers else None


def with_plain_bound(message: Message, span: Span) -> Span:
    """A number after "at least" is a lower bound, whatever the model took it for."""
    mentions = message.within(span.start, span.end)
    is_a_party = message.word(span.start - 1) == "for" and span.end - span.start == 1
    if span.slot == "entity" and is_a_party and [each.kind for each in mentions] == ["number"]:
        return span if mentions[0].meanings else span._replace(slot="is")  # "for two"
    if span.slot not in (*_WISHES, "detail") or not mentions or mentions[0].kind not in AMOUNTS:
        return span
    if span.slot == "detail" and mentions[0].kind == "time":
        return span
    start = mentions[0].start
    lead = message.lead(start)[-_NEGATION_WITHIN:]
    if mentions[0].kind == "date" and "between" in lead and lead[-1] in ("between", "and"):
        return span._replace(slot="at_least" if lead[-1] == "between" else "at_most")
    if role := stated_bound(message, start, span.end):
        is_refused = not lexicon.REFUSALS.isdisjoint(lead)  # "skip those over 9"
        return span if is_refused else span._replace(slot=role)
    if span.slot == "detail" and mentions[0].kind == "date":
        return span
    if lead[-1:] == ("than",) and span.slot in ("is", "not", "detail", "about", "exactly"):
        # Which way "longer" points is settled with the column.
        return span._replace(slot="above" if lexicon.NEGATIONS.isdisjoint(lead) else "at_most")
    around = message.words[max(start - 4, 0) : span.end + 3]
    is_plain = message.word(start - 1) in _WORDS["before_a_plain_number"]
    is_plain &= lexicon.OPERATORS.isdisjoint(around) and lexicon.NEGATIONS.isdisjoint(around)
    is_bound = span.slot in ("at_most", "above", "below")
    return span._replace(slot="is") if is_plain and is_bound else span
