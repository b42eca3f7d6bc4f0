"""A reading of a message by a model that writes a state and a whole reply, as MTTOD does.

Its state's changes are the search. Its acts and placeholders only propose what to say.
"""

import re
from collections.abc import Mapping, Sequence

from jtod.bot.responder import Heard, Responder, Response
from jtod.bot.utterance import Utterance
from jtod.dialogue.grammar import placeholders_in
from jtod.dialogue.listing import Listing
from jtod.dialogue.prose import has_debris, split_sentences
from jtod.dialogue.query import Filter
from jtod.dialogue.types import GENERAL, REFERENCE, Prediction, Span, State, changes
from jtod.policy.interpreting import interpret
from jtod.policy.lexicon import PLACES, patterns
from jtod.policy.mentions import Message, matcher_of
from jtod.policy.reading import Gap, Question, Reading
from jtod.policy.search import Search

_BOOKS = ("offerbooked", "book", "booked", "nobook")
_SAYS, _INTENTS = patterns("questions"), patterns("intents")


def hear_proposal(responder: Responder, prediction: Prediction) -> Response:
    context, state = responder.context, prediction.state or {}
    known, policy, utterance = context.known, context.policy, context.utterance
    changed = changes(context.state, state)
    topic = _topic(responder, prediction, changed)
    for name in changed.keys() & policy.searches.keys() - {topic}:
        policy.follow(_searched(Reading(name), policy.searches[name], state, changed[name]))
    if not topic and placeholders_in(prediction.response):
        topic = policy.topic
    reply = prediction.response
    for pattern, new in known.phrasebook.rewrites.items():
        reply = re.sub(pattern, new, reply)
    sentences, told = split_sentences(reply), {*placeholders_in(reply)}
    reading = Reading(topic, {"affirm"})
    if topic and not responder.agreed:
        reading = _reading(responder, prediction, topic, changed.get(topic, {}), told)
    elif not topic:
        reading.intents = _intents(utterance, prediction)
    details = known.details[topic] if topic else {}
    acts = {(act.intent, act.slot in details) for act in prediction.acts}
    stated = {
        s for words in sentences if words[-1] != "?" for s in placeholders_in(" ".join(words))
    }
    if topic in known.listings or not topic:
        tells = (
            REFERENCE in told or any(i in _BOOKS for i, _ in acts) or not stated.isdisjoint(details)
        )
    else:
        tells = topic in changed or not stated.isdisjoint([REFERENCE, *known.domains[topic].answer])
    wants = tells or bool(utterance.wants_booking and reading.is_search and reading.details)
    offers = ("request", True) in acts or any(intent == "offerbook" for intent, _ in acts)
    return responder.respond(Heard(reading, lambda _: sentences, state, wants, offers))


def _topic(responder: Responder, prediction: Prediction, changed: State) -> str | None:
    context, asked = responder.context, responder.booking.question
    state, domains = prediction.state or {}, context.known.domains
    for name, slots in changed.items():  # the user named an entity
        if slots.get(domains[name].key) and (name == prediction.domain or len(changed) == 1):
            return name
    if asked and responder.is_answered:
        searched = {d for d, slots in changed.items() if slots.keys() - {*domains[d].book}}
        words_for = context.known.phrasebook.words_for
        named = {d for d in domains if any(map(context.utterance.says, words_for(d)))}
        if (searched | named) <= {asked.domain}:
            return asked.domain
    booked = (act.domain for act in prediction.acts if act.intent in _BOOKS)
    choices = [*(d for d in booked if d in state or context.policy.in_focus(d)), prediction.domain]
    return next((name for name in choices if name in domains), None) or next(
        reversed(context.policy.topics), None
    )


def _intents(utterance: Utterance, prediction: Prediction) -> set[str]:
    intents = {intent for intent, pattern in _INTENTS.items() if pattern.search(utterance.text)}
    intents |= {act.intent for act in prediction.user_acts if act.domain == GENERAL}
    return intents | (
        {"affirm"} if utterance.says_yes else {"deny"} if utterance.says_no else set()
    )


def _reading(
    responder: Responder,
    prediction: Prediction,
    topic: str,
    changed: Mapping[str, str],
    told: set[str],
) -> Reading:
    context = responder.context
    policy, utterance, matcher = context.policy, context.utterance, matcher_of(context.known)
    intents = _intents(utterance, prediction)
    if not (search := policy.searches.get(topic)):
        return Reading(topic, intents)
    roles = _roles(matcher.match(utterance.text), topic, search, utterance, changed)
    reading = interpret(
        matcher, utterance.text, roles, intents, topic, policy.today(), is_partial=True
    )
    reading.domain, reading.gaps = topic, []
    _searched(reading, search, prediction.state or {}, changed)
    domain = search.listing.domain
    reading.details = {slot: value for slot, value in changed.items() if slot in domain.book}
    asked = [act.slot for act in prediction.user_acts if act.intent == "request"]
    if not (asked or reading.questions or reading.is_search or intents - {"affirm", "greet"}):
        asked = [
            slot
            for slot in domain.answer
            if slot in told and slot not in (*domain.slots, domain.key)
        ]
    reading.questions += (Question(slot) for slot in asked if slot in search.attributes)
    if utterance.wants_another(topic):
        reading.intents.add("more")
    proposed = [act.slot for act in prediction.acts if act.intent == "request"]
    if domain.key not in told:
        reading.requests = [
            slot for slot in proposed if slot in domain.slots and slot not in domain.book
        ]
    is_unanswered = not (search.in_focus or intents - {"affirm", "deny", "greet"})
    if (
        is_unanswered or (not search.in_focus and domain.key in told)
    ) and prediction.domain == topic:
        reading.intents.add("search")
    values = (prediction.state or {}).get(topic, {}).values()
    has_purpose = reading.intents or reading.questions or reading.entities or changed
    if not has_purpose and domain.key in told and any(map(utterance.says, values)):
        reading.intents.add("search")  # the same one again
    return reading


def _roles(
    message: Message, topic: str, search: Search, utterance: Utterance, changed: Mapping[str, str]
) -> list[Span]:
    """What a state cannot hold: a pick from the last reply, and the columns that are asked for."""
    words, roles = message.words, []
    is_asking = utterance.is_question or _SAYS["asking"].search(utterance.text) or not changed
    for mention in message.mentions:
        start, end = mention.start, mention.end
        columns = {each.column for each in mention.meaning(topic, "column", "flag")}
        is_counted = any(each.kind == "number" for each in message.within(start - 1, start))
        is_other = is_counted or _SAYS["no_column"].search(message.text(start - 1, end + 1))
        if names := mention.meaning(topic, "name"):
            named = [*search.seen, *(search.miss.rows if search.miss else ())]
            is_denied = utterance.denies(message.text(start, end))
            if search.meeting(names[0].filters)[named].any() and not is_denied:
                roles.append(Span("entity", start, end))
        elif columns and is_asking and columns.isdisjoint(changed) and not is_other:
            roles.append(Span("ask", start, end))
    for place in range(1, len(words)) if search.seen or search.miss else ():
        is_a_place = words[place - 1] == "the" and words[place] in (*PLACES, "other")
        is_alone = message.text(place + 1, place + 2) in ("", ".", ",", "?", "one", "option", topic)
        if is_a_place and is_alone and not words[place][0].isdigit():
            roles.append(Span("entity", place, place + 1))
    return roles


def _searched(
    reading: Reading, search: Search, state: State, changed: Mapping[str, str]
) -> Reading:
    """Brings the search in line with the state, if that has changed."""
    listing, key = search.listing, search.listing.domain.key
    slots = listing.filters(state.get(str(reading.domain), {}))
    if (name := slots.pop(key, None)) and key in changed:
        named = [Filter(key, "is", (name,))]
        if search.meeting(named).any():
            reading.entities = [named]
        elif not has_debris(name):
            reading.gaps.append(Gap("name", name))
    if changed.keys() - {key, *listing.domain.book}:
        unreadable = listing.unreadable(slots)
        reading.gaps += (Gap("unreadable", slot) for slot in unreadable if slot in changed)
        readable = {s: v for s, v in slots.items() if s not in unreadable and not has_debris(v)}
        wanted = [f for slot, value in readable.items() for f in _filters(listing, slot, value)]
        reading.filters = [each for each in wanted if each not in search.filters]
        reading.dropped = [Question(f.column) for f in search.filters if f not in wanted]
        reading.dropped = [
            q for q in reading.dropped if all(f.column != q.column for f in reading.filters)
        ]
        reading.intents |= set() if reading.gaps or search.in_focus else {"search"}
    return reading


def _filters(listing: Listing, slot: str, value: str) -> Sequence[Filter]:
    """With each value in the table's spelling."""

    def spelled(text: str) -> str:
        is_a_cell = slot not in listing.domain.bounds and listing.type_of(slot) != "list"
        row = listing.find(slot, text) if is_a_cell else None
        shown = None if row is None else listing.shown(row, slot)
        return shown if shown and listing.find(slot, shown) == row else text

    filters = listing.table.filters_of(slot, value)
    return [each._replace(values=(*map(spelled, each.values),)) for each in filters]
