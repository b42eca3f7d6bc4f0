"""A turn's state, domains, acts and booking, from the annotation of its entries."""

from typing import Any

from jtod.corpora.multiwoz.cleaning import Cleaner
from jtod.corpora.multiwoz.defects import Defect, Defects
from jtod.corpora.multiwoz.facts import ACT_SLOT_NAMES, DOMAINS
from jtod.dialogue.types import GENERAL, REFERENCE, Act, Booking, State

Annotation = dict[str, list[list[str]]]  # "domain-intent" -> [slot, value] pairs

_BOOKING = "booking"
_BOOKING_INTENTS = {"inform": "offerbook", "book": "offerbooked"}
_SAID_LAST = ("request", "reqmore", "bye", "offerbook")


def read_state(
    metadata: dict[str, Any], before: State, wanted: list[str], cleaner: Cleaner, defects: Defects
) -> State:
    """The filled domains, with those that the goal names (`wanted`) first and in its order."""
    grows = Defect.STATE_ONLY_GROWS in defects
    state = {}
    for domain in wanted if grows else dict.fromkeys([*wanted, *DOMAINS]):
        slots = dict(before.get(domain, {})) if grows else {}
        if entry := metadata.get(domain):
            given = {
                name: value for name, value in (entry["semi"] | entry["book"]).items() if value
            }
            given.pop("booked", None)
            slots |= {slot: value for slot, value in cleaner.slots(domain, given).items() if value}
        if slots:
            state[domain] = slots
    return state


def turn_domains(changed: list[str], annotation: Annotation, before: list[str]) -> list[str]:
    spoken = list(dict.fromkeys(name.partition("-")[0] for name in annotation))
    if len(spoken) != 1:
        spoken = [domain for domain in spoken if domain != GENERAL]
    domains = changed + [d for d in spoken if d not in changed and d != _BOOKING] or before
    if len(domains) == 2 and GENERAL in domains:
        return [domain for domain in domains if domain != GENERAL]
    return domains[::-1] if len(domains) == 2 and before == domains[1:] else domains


def read_acts(annotation: Annotation, domains: list[str], defects: Defects) -> tuple[Act, ...]:
    said = []
    for name, pairs in annotation.items():
        domain, _, intent = name.partition("-")
        if domain == _BOOKING:
            domain, intent = domains[0], _BOOKING_INTENTS.get(intent, intent)
        named = dict.fromkeys(slot for slot, _ in pairs if slot != "none")
        slots = [ACT_SLOT_NAMES.get(slot, slot) for slot in named]
        if intent != "greet":
            said.append((domain, intent, slots))

    groups: dict[str, dict[str, list[str]]] = {domain: {} for domain in domains}
    for domain, intent, slots in sorted(said, key=lambda act: act[1] in _SAID_LAST):
        group = groups.setdefault(domain, {})
        earlier = [] if Defect.ACTS_OVERWRITTEN in defects else group.get(intent, [])
        group[intent] = earlier + [slot for slot in slots if slot not in earlier]

    acts = [Act(GENERAL, "greet")] if "general-greet" in annotation else []
    for domain, group in groups.items():
        if "inform" in group and "offerbooked" in group:
            group["offerbooked"] += group.pop("inform")
        acts += [Act(domain, i, slot) for i, slots in group.items() for slot in slots or [""]]
    return tuple(acts)


def read_user_acts(annotation: Annotation) -> tuple[Act, ...]:
    """Only a request has slots, as the state holds what the user informs of."""
    acts = []
    for name, pairs in annotation.items():
        domain, _, intent = name.partition("-")
        if intent == "request" and domain in DOMAINS:
            asked = {ACT_SLOT_NAMES.get(slot, slot) for slot, _ in pairs}
            if "price" in asked:  # of a hotel or a restaurant, that is its range
                asked.add("pricerange")
            known = (*DOMAINS[domain].answer, REFERENCE)
            acts += [Act(domain, intent, slot) for slot in known if slot in asked]
        elif domain in (*DOMAINS, GENERAL):
            acts.append(Act(domain, intent))
    return tuple(sorted(acts, key=lambda act: act[:2]))


def read_booking(annotation: Annotation) -> Booking | None:
    for name in ("booking-book", "train-offerbooked"):
        if name in annotation:
            return Booking(True, next((v for slot, v in annotation[name] if slot == "ref"), ""))
    return Booking(False) if "booking-nobook" in annotation else None
