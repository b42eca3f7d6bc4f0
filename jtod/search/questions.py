"""Reading a message as a question about the world, in words that need no earlier turn."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from jtod.search.english import WORD, sentences, terms

Kind = Literal["about", "fact", "yes_no"]  # "about" is as in "tell me about the otters"
IsName = Callable[[str], bool]  # of a word in lower case


def _pattern(verbose: str) -> re.Pattern[str]:
    """In which `_` stands for a space."""
    return re.compile(verbose.replace("_", r"\ "), re.VERBOSE | re.IGNORECASE)


_WH = "(?:what|which|who|whom|whose|when|where|why|how)"
_VERB = "(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should)"
_FILLER = _pattern(
    r"""^(?:(?:hi|hello|hey|so|and|but|ok|okay|oh|well|also|now|please|thanks|thank_you|cool|wow
        |great|nice|interesting|sorry|anyway|actually|btw|by_the_way|just_curious|out_of_curiosity
        |(?:a_|one_)?(?:quick|more|other|last)_(?:question|thing)|before_(?:i|we)_\w+)[_,:;!-]+)+
    |,?_(?:please|by_the_way|anyway|again|exactly)$"""
)
_REQUEST = _pattern(
    r"""^(?:(?:can|could|would|will)_you_(?:please_)?)?(?:
        (?:tell|teach|remind|give|show)_(?:me|us)|explain(?:_to_me)?|describe|define|name|list
        |look_up|search_for|find_out|(?:what_)?(?:do|would)_you_(?:happen_to_)?know|any_idea
        |what_(?:else_)?can_you_tell_me|have_you_(?:ever_)?heard(?:_of)?
        |i(?:_am|'m|_was)?_(?:wonder|wondering|curious)
        |i(?:_want|(?:_would|'d)_(?:like|love)|_need)_to_(?:know|learn|hear|find_out))\b,?_?"""
)
_OF_A_SUBJECT = _pattern(
    r"""^(?:(?:a_(?:bit|little|fact)|something|anything|much|more|some|facts|information|info)\b_?)*
    (?:(?:about|on)_)?"""
)
_DEFINING = _pattern(
    r"""(?:what(?:_is|'?s)_(?:meant_by|the_(?:meaning|definition)_of)
        |(?:what|who)(?:_is|_are|_was|_were|'?s))_(?!(?:in|on|at)_)(.+)
    |what_(?:does|do)_(?!it_)(.+)_mean|(?:what|who)_(.+)_(?:is|are|was|were|means)"""
)
_OPENS_A_QUESTION = _pattern(
    rf"^(?:(?:in|on|at|of|to|for|from|by|since)_)?{_WH}(?:s\b|\b(?!_an?\b))|^{_VERB}_(?!a_\w+_day)"
)
_PERSONAL = _pattern(
    rf"""\b(?:you|u)_(?:\w+_)?(?:like|love|enjoy|prefer|hate|think|feel|believe|ever|been|want|live
        |work|do|doing|from|play|watch|read|listen|eat|go|going|mean|say$|help|have(?!_to)|got)\b
    |\b(?:are|were|did|have)_(?:you|u)\b(?!_(?:open|closed))|\b(?:you|u)$|\byours(?:elf)?\b
    |\b(?:your|my)_(?:name|favou?rite|job|day|age|hobb\w+|opinion|family|weekend|plans)\b
    |^{_VERB}_.*\byour\b|^(?:what'?s|what_is)_(?:up|new)$|^what_(?:kind|sort|type)_of_\w+$
    |^an?_(?:joke|story|riddle|poem)\b
    |^how(?:'s|_is|_are)_(?:it_going|life|things|everything)|^{_VERB}(?:n't)?_(?:that|this)\b"""
)
_NO_QUESTION = _pattern(r"how_\w+\W*$|(?:when|what|where)_(?:i|we)\b")  # "how nice", "when I ski"
_SPEAKERS = _pattern(r"\b(?:i|me|my|we|you|your|that|this)\b")
_LONGEST_FRAGMENT = 6  # words, as in "capital of France?"
_INSTEAD = _pattern(rf"^(?:(?:what|how)_about_|(?=(?:of|in|for)_))(?:(?:of|in|for)_)?(?!{_WH})(.+)")
_PRONOUN = _pattern(
    r"""\b(?:he|she|him|his|her|its|they|them|their|there$|there(?=_in\b)
        |it(?!_(?:takes?|true|possible|called_when|mean_(?:to|when|if))\b))\b"""
)
# The pronoun of "why is cream stirred while it freezes" or "how do bees make their honey".
_HAS_ITS_NOUN = _pattern(
    r"""\w_\w+_.*\b(?:if|when|while|because|after|before|until|and)\b
    |\b(?:do|does|did|can)_\w+_\w+.*_(?:its|their|his|her)$"""
)
_NAME = re.compile(r"[^\W_]+(?:[.'-][^\W_]+)*")


class Topic(NamedTuple):
    """What the last question was about."""

    question: str = ""
    thing: str = ""  # what "it" would mean
    person: str = ""  # what "he" or "she" would


class Question(NamedTuple):
    text: str
    kind: Kind
    subject: str = ""  # of a question that may only ask what something is
    names: tuple[str, ...] = ()  # what an answer's document must mention
    follows_up: bool = False
    is_unclear: bool = False  # it has a pronoun that stands for nothing

    @property
    def may_be_small_talk(self) -> bool:
        """A model's "yes" to "can I bring a dog" would be no small talk."""
        return not self.names and bool(re.search(r"(?i)\b(?:your?|that|this)\b", self.text))


def names_in(text: str, is_name: IsName) -> tuple[str, ...]:
    """Its runs of names and numbers. Capitals show them, unless the text is all in one case."""
    has_case = text[1:] != text[1:].lower() and not (text.isupper() or text.istitle())
    runs, end = [""], 0
    for found in _NAME.finditer(text):
        word, is_first = found[0].removesuffix("'s"), found.start() == 0
        is_one = not word.islower() if has_case and not is_first else is_name(word.lower())
        if terms(word) and (is_one or word[0].isdigit()):
            runs += [] if text[end : found.start()] == " " else [""]
            runs[-1], end = f"{runs[-1]} {word}".strip(), found.end()
    return tuple(filter(None, runs))


def read_question(message: str, topic: Topic, is_name: IsName) -> Question | None:
    """The last question of a message. None if it has none, or asks about the bot or the user."""
    opened = re.sub(r"(?:[!?]|\w{3} ?\.) [a-z]", lambda m: m[0][:-1] + m[0][-1].upper(), message)
    said = sentences(opened.replace("’", "'"))
    for place in reversed(range(len(said))):
        if place and (names := names_in(said[place - 1], is_name)):
            topic = Topic(topic.question, names[-1], names[-1])
        if question := _question(said[place], topic, is_name):
            return question
    return None


def _question(sentence: str, topic: Topic, is_name: IsName) -> Question | None:
    text = _FILLER.sub("", sentence.rstrip("?!. "))
    if inner := re.search(rf"(?i), (?=(?:{_WH}|do you know|can you tell)\b)", text):
        text = text if _OPENS_A_QUESTION.match(text) else text[inner.end() :]
    request = _REQUEST.match(text)
    text = text[request.end() :] if request else text
    is_marked = bool(request or "?" in sentence[-3:] or _OPENS_A_QUESTION.match(text))
    is_marked &= "?" in sentence or not _NO_QUESTION.match(sentence)
    if not is_marked or _PERSONAL.search(text):
        return None
    if instead := _INSTEAD.match(text):
        is_like_the_last = topic.thing in topic.question and topic.thing and instead[1][0].isupper()
        text = topic.question.replace(topic.thing, instead[1]) if is_like_the_last else instead[1]
    text = re.sub(r"(?i)^(?:if|whether) ", "is ", text)
    is_a_subject = not (_OPENS_A_QUESTION.match(text) or re.search(rf"(?i)\b{_WH}\b", text))
    if is_a_subject:
        text = f"What is {_OF_A_SUBJECT.sub('', text) or 'it'}"
    whole = _without_pronoun(text, topic, is_name)
    if not terms(whole or text) and (whole or not _PRONOUN.search(text)):
        return None
    if is_a_subject and not (request or instead) and not _is_a_fragment(sentence, is_name):
        return None
    question = asked(whole or text, is_name)
    kind = "about" if is_a_subject else question.kind
    return question._replace(kind=kind, follows_up=whole != text, is_unclear=not whole)


def _is_a_fragment(sentence: str, is_name: IsName) -> bool:
    """As "capital of France?" is, and "Really?" and "I am right?" are not."""
    count = len(WORD.findall(sentence))
    is_telling = count > 2 or bool(names_in(sentence, is_name))
    return is_telling and count <= _LONGEST_FRAGMENT and not _SPEAKERS.search(sentence)


def asked(text: str, is_name: IsName) -> Question:
    """A question that stands alone."""
    defining = _DEFINING.fullmatch(text)
    subject = next(filter(None, defining.groups())) if defining else ""
    kind: Kind = "yes_no" if re.match(rf"(?i){_VERB}(?:n't)? ", text) else "fact"
    return Question(text, kind, subject, names_in(text, is_name))


def _without_pronoun(text: str, topic: Topic, is_name: IsName) -> str:
    """Empty if the pronoun stands for nothing."""
    found = _PRONOUN.search(text)
    if not found:
        return text
    word, before, after = found[0].lower(), text[: found.start()], text[found.end() :]
    is_expletive = word == "there" and bool(re.search(rf"(?i)\b{_VERB} $", before))
    if word in ("it", "they") and names_in(f"x{after}", is_name):  # "is it cold in Oslo"
        is_expletive = not topic.thing or bool(re.search(r" (?:in|from) [A-Z]", after))
    if is_expletive or names_in(before, is_name) or _HAS_ITS_NOUN.search(before + word):
        return text
    meant = topic.person if word in ("he", "she", "him", "his", "her") else topic.thing
    is_owner = word in ("his", "its", "their") or (word == "her" and terms(after[:12]))
    form = "in {}" if word == "there" else "{}'s" if is_owner else "{}"
    return meant and before + form.format(meant) + after
