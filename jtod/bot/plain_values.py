"""The slots that a message fills beyond doubt, which a model may still miss or swap."""

from collections.abc import Mapping

from jtod.bot.utterance import Utterance
from jtod.dialogue.parsing import slot_type
from jtod.dialogue.text import normalize
from jtod.dialogue.values import canonical, constrains, stems
from jtod.policy.knowledge import Knowledge
from jtod.policy.lexicon import JOURNEYS, NEGATIONS, concept_of
from jtod.policy.mentions import Mention, Message, matcher_of

_LEAD = 6  # words


def plainly_said(
    known: Knowledge, domain: str, utterance: Utterance, taken: Mapping[str, str]
) -> dict[str, str]:
    """`taken` are the changes that the model made."""
    message, rules = matcher_of(known).match(utterance.text), known.domains[domain]
    slots = [slot for slot in rules.slots if slot not in (*rules.book, rules.key)]
    concepts = {concept_of(slot, slot_type(rules, slot)).name: slot for slot in slots}
    found: dict[str | None, str] = {}
    for mention in message.mentions:
        lead = message.words[max(mention.start - _LEAD, 0) : mention.start]
        if not NEGATIONS.isdisjoint(lead[-3:]) or utterance.denies(_text(message, mention)):
            continue
        if mention.kind == "time":
            end = _cued(lead, JOURNEYS["verbs"]) or _cued(lead[-1:], JOURNEYS["prepositions"])
            values = {concepts.get(end): canonical(_text(message, mention))}
        elif end := _cued([w for w in lead if w not in ("the", "at")][-1:], JOURNEYS["places"]):
            values = {
                concepts.get(end): _place(message, mention, domain, concepts.get(end), rules.refers)
            }
        else:
            values = _overlooked(message, mention, domain, taken)
        found |= {slot: value for slot, value in values.items() if slot in slots and value}
    return {str(slot): value for slot, value in found.items()}


def _text(message: Message, mention: Mention) -> str:
    return message.text(mention.start, mention.end)


def _cued(words: tuple[str, ...] | list[str], cues: Mapping[str, str]) -> str:
    """The end that the last cue among the words is for."""
    ends = (
        end
        for word in reversed(words)
        for end, own in cues.items()
        if {*stems(word)} & {*stems(own)}
    )
    return next(ends, "")


def _place(
    message: Message, mention: Mention, domain: str, slot: str | None, refers: Mapping[str, str]
) -> str:
    """A value of the slot's column, or for a taxi the name of any entity."""
    if slot in refers:
        meanings = [each for each in mention.meanings if each.kind == "name"]
    else:
        meanings = [each for each in mention.meaning(domain, "value") if each.column == slot]
    return normalize(meanings[0].filters[0].values[0]) if meanings else ""


def _overlooked(
    message: Message, mention: Mention, domain: str, taken: Mapping[str, str]
) -> dict[str | None, str]:
    """In a message that changes the search, a value that only one column has."""
    meanings = [each for each in mention.meaning(domain, "value") if each.rank == 0]
    if mention.kind != "value" or len(meanings) != 1 or not taken:
        return {}
    (wanted, *_), slot = meanings[0].filters, meanings[0].column
    is_free = not constrains(taken.get(slot, "")) and wanted.operator == "is"
    return {slot: normalize(wanted.values[0])} if is_free else {}
