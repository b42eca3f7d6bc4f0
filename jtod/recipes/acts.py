"""Mending a reply's acts: to agree with its words in training, and to keep a plan in prediction."""

from collections.abc import Callable, Mapping, Sequence

from jtod.dialogue.grammar import placeholders_in
from jtod.dialogue.schema import Domain, Schema
from jtod.dialogue.types import COUNT, GENERAL, REFERENCE, Act, State, Turn
from jtod.recipes.agenda import REQUEST, Agenda

_INFORM = "inform"
_BOOKED = "offerbooked"
_ABOUT_AN_ENTITY = ("recommend", "offerbook", _BOOKED)
_MORE = "reqmore"
_HANDING_OVER = (REQUEST, "select", "offerbook", _MORE, "bye", "welcome")  # the turn, to the user
_TELLING = (_INFORM, "select", *_ABOUT_AN_ENTITY)


def said_acts(turn: Turn, schema: Schema) -> tuple[Act, ...]:
    """The turn's acts, which then give a column just when the reply has its placeholder.

    Labels often miss a slot, or have one too many. A model that learns them does not keep to its
    own acts, and so cannot be steered by them.
    """
    shown, acts = placeholders_in(turn.delexicalized), []
    for act in turn.acts:
        rules = schema.domains.get(act.domain, Domain())
        is_searched = act.slot in rules.slots and act.slot != rules.key
        is_kept = act.intent == REQUEST or act.slot in shown or is_searched
        acts.append(act if is_kept else act._replace(slot=""))
    if own := schema.domains.get(turn.domain):
        for slot in (slot for slot in (*own.answer, REFERENCE) if slot in shown):
            if not any(act.slot == slot and act.intent != REQUEST for act in acts):
                acts = _with_slot(acts, turn.domain, slot)
    return _in_order(acts, schema)


def planned_acts(
    acts: Sequence[Act], agenda: Agenda, schema: Schema, state: State, exists: Callable[[str], bool]
) -> tuple[Act, ...] | None:
    """The acts with the least change that makes them keep the plan, or None if they keep it.

    `exists(domain)` says whether there is an entity to speak of.
    """
    planned = list(acts)
    for domain in filter(exists, schema.domains):
        planned = _planned_for(domain, planned, agenda, schema, state)
    intents = {act.intent for act in planned}
    gives = {act.slot for act in planned if act.intent != REQUEST}
    answers = any(request.slot in gives for request in agenda.requests)
    is_done = answers or _BOOKED in intents or any(_is_ordered(act, schema) for act in planned)
    if is_done and intents.isdisjoint(_HANDING_OVER) and _MORE in schema.intents:
        planned.append(Act(GENERAL, _MORE))
    return None if planned == list(acts) else _in_order(planned, schema)


def _planned_for(
    domain: str, acts: list[Act], agenda: Agenda, schema: Schema, state: State
) -> list[Act]:
    """Answers each open request, and names an entity before describing or booking it."""
    rules, slots = schema.domains[domain], state.get(domain, {})
    own = [act for act in acts if act.domain == domain]
    told = {act.slot for act in own if act.intent != REQUEST}
    asked = [act.slot for act in agenda.requests if act.domain == domain]
    due = [slot for slot in asked if slot in rules.answer]
    books = any(act.intent == _BOOKED for act in own)
    if rules.book and (books or (REFERENCE in asked and slots.keys() >= set(rules.book))):
        due.append(REFERENCE)
    # Users pick a train by its route and times, and not by its id.
    goes_by_name = rules.key in rules.slots or not rules.bounds
    lacking = [] if goes_by_name else _lacking(rules, slots)
    if lacking and rules.key in told and not due:
        return [*(Act(domain, REQUEST, s) for s in lacking), *(a for a in acts if a not in own)]
    needs_name = rules.key in rules.slots or (domain in agenda.offers and not lacking)
    if (
        (due or _describes(own, rules))
        and needs_name
        and not agenda.is_named(schema, state, domain)
    ):
        due.append(rules.key)
    for slot in (slot for slot in due if slot not in told):
        is_booking = slot == REFERENCE
        acts = [*acts, Act(domain, _BOOKED, slot)] if is_booking else _with_slot(acts, domain, slot)
        if is_booking and not books:  # in place of a question or a refusal
            acts = [a for a in acts if a.domain != domain or a.intent not in (REQUEST, "nobook")]
    return acts


def _is_ordered(act: Act, schema: Schema) -> bool:
    """What has no name to offer, such as a taxi, is only described once it is ordered."""
    rules = schema.domains.get(act.domain)
    return bool(rules and rules.key not in rules.answer and act.slot in rules.answer)


def _lacking(rules: Domain, slots: Mapping[str, str]) -> list[str]:
    """What a search still needs to single a row out: each plain slot, and one of the bounds."""
    plain = [s for s in rules.slots if s not in (*rules.book, *rules.bounds, *slots)]
    return plain or ([] if slots.keys() & set(rules.bounds) else list(rules.bounds))


def _describes(acts: Sequence[Act], rules: Domain) -> bool:
    """Whether the acts speak of one entity, and not of all the matches."""
    informed = {act.slot for act in acts if act.intent == _INFORM}
    return any(act.intent in _ABOUT_AN_ENTITY for act in acts) or (
        COUNT not in informed and not informed.isdisjoint(rules.answer)
    )


def _with_slot(acts: Sequence[Act], domain: str, slot: str) -> list[Act]:
    """The slot joins the first act of the domain that tells something, or opens the reply."""
    intents = [act.intent for act in acts if act.domain == domain and act.intent in _TELLING]
    if _BOOKED in intents:
        return [*acts, Act(domain, _BOOKED, slot)]
    if not intents or intents[0] == "offerbook":
        return [Act(domain, _INFORM, slot), *acts]
    return [*acts, Act(domain, intents[0], slot)]


def _in_order(acts: Sequence[Act], schema: Schema) -> tuple[Act, ...]:
    """Each intent once, with its slots in the schema's order, so that an act has one spelling."""
    groups: dict[tuple[str, str], set[str]] = {}
    for domain, intent, slot in acts:
        groups.setdefault((domain, intent), set()).add(slot)
    ordered = []
    for (domain, intent), slots in groups.items():
        answer = schema.domains.get(domain, Domain()).answer
        named = [*(s for s in answer if s in slots), *sorted(slots - {"", *answer})]
        ordered += [Act(domain, intent, slot) for slot in named or [""]]
    return tuple(ordered)
