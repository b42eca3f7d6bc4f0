"""Which of a model's own sentences a chat turn may say. Facts come only as quotations."""

import re
from collections.abc import Collection, Sequence

from jtod.dialogue.grammar import slot_of
from jtod.dialogue.prose import has_debris
from jtod.dialogue.targets import is_telling
from jtod.search.english import NUMBER, WORD, terms
from jtod.search.vocabulary import Vocabulary

_OF_A_TASK = re.compile(
    r"\b(?:booked|reserved|bookings?|reservations?|to (?:book|reserve)|confirm\w*|cancel\w*"
    r"|found|finding|available)\b"
)
_NO_SENTENCE = re.compile(r"[^.!?]$|\b(?:an?|the|and|of) [.!?]$")
_OF_WHAT_IT_IS = re.compile(r"\bi (?:am|'m) (?:not )?(?:an?|human|real)\b|\bmy name\b")
_STUTTER = re.compile(r"(?:^| )(\S+(?: \S+){0,5}?)(?: \1){3}(?= |$)")
_CLAUSE_END = re.compile(r" (?:[,;:-]|and|but|because|which|since|though) ")
_PERSONAL = re.compile(r"\b(?:i|im|me|my|you|your|yours)\b")
_REPORTING = re.compile(
    r"\b(?:know|knew|heard?|read|learn(?:ed|t)?|believe|think|remember|sure|guess|bet)\b"
    r"(?! (?:about|of|much|anything|i|you|what|how|if)\b)"
)
_REACTION = re.compile(
    r"^(?:\w+ )?(?:that (?:'s|s|is|was|sounds|seems|must|would)|thats|(?:it )?sounds|how|what an?)"
    r"(?: \S+){1,4}$"
)
_CLAIMING = re.compile(r"\b(?:is|are|was|were|has|have|had|can|'s|'re)\b")


def is_sayable(
    words: Sequence[str], heard: Collection[str], vocabulary: Vocabulary, things: Collection[str]
) -> bool:
    """`heard` are the user's words so far, in lower case, and `things` what the tables hold."""
    text = " ".join(words)
    if has_debris(text) or _STUTTER.search(text) or not any(map(str.isalpha, words)):
        return False
    if any(map(slot_of, words)) or _NO_SENTENCE.search(text) or _OF_WHAT_IT_IS.search(text):
        return False
    is_a_question = words[-1] == "?"
    is_of_a_task = _OF_A_TASK.search(text) or {*terms(text)} & {*terms(" ".join(things))}
    if is_of_a_task and not is_a_question:
        return False
    new = [word for word in WORD.findall(text.replace("n't", "not")) if word not in heard]
    if any(re.search(NUMBER, word) or not vocabulary.is_ordinary(word) for word in new):
        return False
    clauses = _CLAUSE_END.split(text.rstrip(" .!?"))
    return not any(_is_a_claim(clause, is_a_question) for clause in clauses)


def _is_a_claim(clause: str, is_a_question: bool) -> bool:
    """About the world, as "they are reptiles" and "did you know that they fly" are."""
    if reporting := _REPORTING.search(clause):
        return _is_a_claim(clause[reporting.end() :].strip(), False)
    if is_a_question or _PERSONAL.search(clause) or _REACTION.match(clause):
        return False
    telling = sum(map(is_telling, clause.split()))
    has_subject = _CLAIMING.search(clause) or re.search(r"\b(?:he|she|it|they)\b", clause)
    return telling >= (1 if has_subject else 2)
