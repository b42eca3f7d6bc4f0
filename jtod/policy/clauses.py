"""Wording one cell, by the part of speech that its column's name seems to be."""

from jtod.dialogue.prose import Sentence, Value, sentence
from jtod.policy.knowledge import Attribute
from jtod.policy.lexicon import PATTERNS, WORD_SETS, is_plural, singular

_PREPOSITIONS = {"with", "from", "for", "by", "to", "in", "on", "until", "since"}


def is_a_noun(attribute: Attribute) -> bool:
    """Whether "the ... of" suits its name, as it does not "pairs with" or "good for rooms"."""
    first, *rest = words = attribute.label.split()
    is_a_verb = attribute.label in WORD_SETS["times_of_day"] or first in ("serves", "sleeps")
    is_a_verb |= not rest and (
        first in ("built", "made") or (first.endswith("ed") and first[-3] != "e")
    )
    is_a_phrase = words[-1] in _PREPOSITIONS or {"for", "with"} & {*rest}
    is_left = rest and words[-1] in WORD_SETS["left_over"]
    return not (attribute.kind == "yes_no" or is_a_verb or is_a_phrase or is_left)


def is_counted(attribute: Attribute) -> bool:
    """As gears are. Max players are a limit, and no count."""
    is_a_limit = attribute.label.split()[0] in WORD_SETS["limits"]
    is_a_number = attribute.kind == "number" and is_a_noun(attribute)
    return is_a_number and is_plural(attribute.label) and not is_a_limit


def predicate(attribute: Attribute, entity: Sentence, cell: str) -> Sentence:
    label, value = attribute.label, Value(attribute.name, cell)
    is_left = attribute.kind == "number" and label.split()[-1] in WORD_SETS["left_over"]
    if label in ("weeks", "months", "hours") and attribute.kind == "number" and cell.isdigit():
        return sentence(entity, "lasts", value, singular(label) if cell == "1" else label)
    if (is_counted(attribute) or (is_left and " " in label)) and cell.isdigit() and cell != "1":
        return sentence(entity, "has", value, label)
    if label in WORD_SETS["times_of_day"] and attribute.kind == "time":
        return sentence(entity, label, "at", value)
    if label in ("serves", "sleeps"):
        return sentence(entity, label, value)
    if not is_a_noun(attribute) or (attribute.kind == "time" and is_plural(label)):
        return sentence(entity, "is listed as", label, ":", value)
    is_many = is_plural(label) and (attribute.kind != "number" or is_counted(attribute))
    return sentence("the", label, "of", entity, "are" if is_many else "is", value)


def truth(label: str, entity: Sentence, is_so: bool) -> Sentence:
    """Of a yes-or-no column."""
    (first, *rest), (*head, last) = label.split(), label.split()
    if head and last in WORD_SETS["participles"]:  # "dogs allowed"
        verb = "are" if is_plural(head[-1]) or head[-1] == "children" else "is"
        return sentence("for", entity, ",", *head, verb, "not" * (not is_so), last)
    if first in WORD_SETS["verbs"] and (rest or first not in ("seats", "works")):  # "takes cards"
        return sentence(entity, label if is_so else sentence("does not", singular(first), *rest))
    if last in WORD_SETS["adjectives"] or PATTERNS["adjective"].search(label):
        return sentence(entity, "is" if is_so else "is not", label)
    return sentence(entity, "has" if is_so else "does not have", label)
