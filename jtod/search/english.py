"""English as a search reads it: the terms of a text, and its sentences."""

import functools
import re

import Stemmer

from jtod.dialogue.values import unaccented

FUNCTION_WORDS = frozenset(
    """a an the this that these those some any each every such and or but nor if then than as so
    of in on at to for from by with into onto about through during since while because
    am is are was were be been being do does did have has had having can could will would shall
    should may might must not no s t d ll re ve m n don doesn didn isn aren wasn
    i me my we us our you your he him his she her it its they them their there here
    what which who whom whose when where why how many much very also too just please""".split()
)
# What a stemmer cannot bring together. The first of each group stands for the rest.
_FORMS = """born birth birthday|die died dies dying death dead|write wrote written
    |win won|lead led|make made|build built|begin began begun|become became|come came|go went gone
    |get got|give gave given|take took taken|grow grew grown|know knew known|sing sang sung
    |speak spoke spoken|teach taught|sell sold|buy bought|fight fought|lose lost|run ran
    |fly flew flown|sink sank sunk|hold held|mean meant|pay paid|leave left|meet met|shoot shot
    |eat ate eaten
    |child children|woman women|man men|foot feet|tooth teeth|mouse mice|colour color|centre center
    |movie film movies films|large big|largest biggest|population inhabitants|marry wife husband"""
_SAME = {word: group.split()[0] for group in _FORMS.split("|") for word in group.split()}
NUMBER = (
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|dozen|hundred"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|thousand|[mb]illion)s?\b"
)
WORD = re.compile(r"[^\W_]+")
_STOP = re.compile(r"""[.!?]["'”’)]* (?![a-z])|\n""")
_ENDED = re.compile(r"""[.!?]["'”’)]*$|\t""")  # a sentence, or a table's row
_ABBREVIATION = re.compile(
    r"(?:\b[A-Z]|\.[A-Za-z]|\b(?:Mrs?|Ms|Dr|Prof|St|Mt|Ft|Jr|Sr|Gen|Col|Lt|Rev|No|ca?|vs?|b|d))$"
)
_CLOSES_A_BRACKET = re.compile(r"[^(\n]{0,80}\)")
_OPENS_A_SENTENCE = re.compile(r"(?:The|It|Its|He|She|They|This|These|There|In|His|Her|We|You) ")


@functools.lru_cache(maxsize=2**17)
def _term(word: str) -> str:
    """Empty for a function word."""
    plain = unaccented(word.lower())
    if plain in FUNCTION_WORDS and word not in ("US", "WHO"):
        return ""
    return str(Stemmer.Stemmer("english", 0).stemWord(_SAME.get(plain, plain)))


def terms(text: str) -> list[str]:
    """The stems of its words, without accents or function words."""
    return list(filter(None, map(_term, WORD.findall(text))))


def sentences(text: str) -> list[str]:
    """Of a text with single spaces or line breaks. One such character is between each two."""
    found, start = [], 0
    for stop in _STOP.finditer(text):
        before = text[max(stop.start() - 6, 0) : stop.start()]
        is_short = stop[0] == ". " and _ABBREVIATION.search(before)
        is_in_brackets = stop[0] != "\n" and _CLOSES_A_BRACKET.match(text, stop.end())
        if not is_in_brackets and (not is_short or _OPENS_A_SENTENCE.match(text, stop.end())):
            found.append(text[start : stop.end() - 1])
            start = stop.end()
    return [*found, text[start:]] if text[start:] else found


def statements(text: str) -> list[str]:
    """Its sentences and rows. A list is one, and a heading or a question joins what follows it."""
    found: list[str] = []
    parts = sentences(text)
    ended = [bool(_ENDED.search(part)) for part in parts]
    for place, part in enumerate(parts):
        is_a_heading = not ended[place] and any(ended[place + 1 : place + 2])
        if place and (parts[place - 1][-1] in "?:" or not (ended[place - 1] or is_a_heading)):
            found[-1] += f"\n{part}"
        else:
            found.append(part)
    return found


def subject_of(title: str) -> str:
    """Without what tells it from its namesakes, as in "Oasis (band)" or "Fresno, California"."""
    return re.split(r" \(|, ", title)[0]


def surname_of(title: str) -> str:
    """Empty if the title does not look like a person's name."""
    return title.split()[-1] if re.fullmatch(r"(?:[A-Z]\S+ ){1,2}[A-Z]\S+", title) else ""
