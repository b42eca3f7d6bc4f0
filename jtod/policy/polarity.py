"""Whether a value is wanted or ruled out. Where the model and the words disagree, a bot asks."""

from collections.abc import Sequence

from jtod.policy import lexicon
from jtod.policy.index import Meaning
from jtod.policy.mentions import Mention, Message

_WORDS = lexicon.WORD_SETS
_NEAR = 4  # words from a "not" to what it denies

UNSURE, IGNORED = "unsure", "ignored"  # beside the roles


def is_plainly_denied(message: Message, start: int) -> bool:
    """As in "not at the" and "without a". A "no" that opens a message may be an answer."""
    lead = [*message.lead(start)]
    while lead and lead[-1] in _WORDS["linking"]:
        lead.pop()
    is_an_answer = lead == ["no"] and message.word(start - 1) != "no"
    is_twice = not lexicon.NEGATIONS.isdisjoint(lead[-_NEAR:-1]) or lead[-2:-1] == ["why"]
    return bool(lead) and lead[-1] in _WORDS["plain_denials"] and not (is_an_answer or is_twice)


def is_forbidden(message: Message, start: int) -> bool:
    """As "it can't need sun" has it, where "it doesn't need sun" only takes a wish back."""
    lead = message.lead(start)[-_NEAR - 1 :]
    is_forbidding = lexicon.PATTERNS["forbidding"].search(" ".join(lead)) and "without" not in lead
    is_meant = is_forbidding and _WORDS["indifferent"].isdisjoint(lead[-2:])
    return is_plainly_denied(message, start) or bool(is_meant)


def stance(message: Message, role: str, meaning: Meaning, mention: Mention) -> str:
    """The role of a value's words. `role` is the model's, or empty if it gave none."""
    lead = message.lead(mention.start)
    after = message.word(mention.end + (message.word(mention.end) == "-"))
    is_allergic = after in _WORDS["after_what_is_unwanted"] or "allergic" in lead[-_NEAR:]
    if message.word(mention.start) == "other" and lead[-1:] in (("any",), ("what",), ("which",)):
        return IGNORED  # "any other dogs?", where some are good with other dogs
    is_an_opening_no = lead == ("no",) and mention.start == 1 and role
    if is_allergic or (is_plainly_denied(message, mention.start) and not is_an_opening_no):
        return "not"
    if meaning.kind == "flag" and (settled := _of_a_flag(message, role, meaning, mention)):
        return settled
    if role in ("not", "also"):
        return role
    between = _since_a_negation(lead)
    if between is None or message.within(mention.start - len(between), mention.start):
        is_disliked = not lexicon.REFUSALS.isdisjoint(lead[-_NEAR:])
        return role or (UNSURE if is_disliked or between is not None else "is")
    if not _WORDS["indifferent"].isdisjoint(between):
        return role or IGNORED
    if role:
        is_near = len(between) < _NEAR + 2 * (meaning.kind == "flag") and _WORDS[
            "possessives"
        ].isdisjoint(between)
        return UNSURE if is_near and between else role
    return UNSURE if any(map(lexicon.is_strange, between)) else "not"


def _since_a_negation(lead: Sequence[str]) -> Sequence[str] | None:
    places = [place for place, word in enumerate(lead) if word in lexicon.NEGATIONS]
    if len(places) % 2 == 0 or (places == [0] and lead[0] == "no"):
        return None
    return lead[places[-1] + 1 :]


def _of_a_flag(message: Message, role: str, meaning: Meaning, mention: Mention) -> str | None:
    """In "won't poison my cat", the "not" is about the poison, and the cat says nothing more."""
    lead = message.lead(mention.start)
    signs = [
        each.sign
        for other in message.mentions
        for each in other.meaning(meaning.domain, "flag")[:1]
        if each.column == meaning.column and other.start != mention.start
    ]
    between = _since_a_negation(lead)
    if meaning.sign < 0:
        if between is not None or (role == "not" and not lexicon.DISLIKES.isdisjoint(lead)):
            return "not"
        is_alone = not signs or not lexicon.REFUSALS.isdisjoint(message.words)
        return "is" if role == "is" and is_alone else UNSURE if role or signs else IGNORED
    if -1 in signs:
        return IGNORED
    if role != "not" and (role or between is None):
        return None
    if between is None:
        return "not" if (lexicon.NEGATIONS | lexicon.DISLIKES) & {*message.words} else UNSURE
    is_remote = any(map(lexicon.is_strange, between)) or _WORDS["possessives"] & {*between}
    return UNSURE if is_remote else None
