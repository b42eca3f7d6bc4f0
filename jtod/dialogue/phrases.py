"""Finding the whole dates and times in a message, so that no part is taken for the whole."""

import re
from datetime import date
from typing import Literal, NamedTuple

from jtod.dialogue.dates import MONTH, WEEKDAY, read_date
from jtod.dialogue.times import read_minutes
from jtod.dialogue.value_types import UnreadableError

_WORD = re.compile(r"(?:[ap]\.m\b|[^\W_]|(?<=\d)[.:](?=\d)|(?<=\w)['’](?=\w))+", re.IGNORECASE)
_LONGEST = 10  # words
_NAMES_A_DAY = re.compile(
    rf"\b(?:{WEEKDAY}|{MONTH}|today|tonight|tomorrow|yesterday|this|days?|weeks?|fortnight|months?)\b"
    rf"|\d(?:st|nd|rd|th|{MONTH})\b|\d ?[-/.] ?\d"
)
_NAMES_A_TIME = re.compile(
    r"^at |\d ?: ?\d|\dh\d|(?<![a-z])[ap]\.?m\b|noon|mid-?day|midnight|clock|past|quarter|half"
    r"|in the |at night"
)
_IS_A_WORD_TOO = re.compile(r"(?:the )?(?:sun|sat|wed|mon)")
_VAGUE = re.compile(
    r"\b(?:(?:this|next) (?:week(?:end)?|month)|the weekend|the (?:week|month) after next)\b"
)
_SPAN = r"(?:day|week|weekend|fortnight|month|year)s?"
# Words beside a phrase that make it mean something else.
_BEFORE = {
    "date": re.compile(
        rf"\b(?:(?:\w+ )?(?:{_SPAN}|{WEEKDAY}) (?:after|before|from|following)|after|before"
        r"|first|second|third|fourth|last|every|following|previous|next|other"
        rf"|(?:next|following) {_SPAN},?(?: on)?) (?:the )?$"
    ),
    "time": re.compile(r"\b(?:half|\w+ (?:minutes?|hours?) (?:after|before)|after|before) $"),
}
_AFTER = {
    "date": re.compile(
        rf",? (?:(?:after|before|following) (?!\d|noon|midday|lunch|work)(?:the )?\w+"
        rf"|(?:(?:of|in|the|next|last|following|an?|\d+|two|three|four|five|six) )+{_SPAN}"
        rf"|(?:of|in) (?:{MONTH})|week|fortnight)\b"
    ),
    "time": re.compile(r" (?:utc|gmt|bst|[ecmp][sd]t|cest|cet)\b"),
}
_COUNTED_FROM = re.compile(rf"\w+ {_SPAN} (?:from|on) ")
_COUNTS_SOMETHING = re.compile(r" (?:one|option|floor|people|pounds|euros|dollars|a day|per)\b")
_DENIAL = re.compile(
    r"(?:\bnot|n['’]t(?: do| make(?: it)?| want| book(?: it)?)?|\bcannot(?: do| make(?: it)?)?"
    r"|\bexcept|\binstead of|\brather than|\b(?:any \w+|anything) but)(?: (?:on|at|for|the))* $"
)
_REFUSED = re.compile(r" (?:(?:is|does|wo|will) ?n[o'’]t|is no good|is bad)\b")


class Phrase(NamedTuple):
    kind: Literal["date", "time"]
    text: str  # message[start:end], for `parse`, which may find it unreadable
    start: int
    end: int
    is_denied: bool  # as in "not Friday" and "instead of 2pm"


def find_phrases(message: str) -> list[Phrase]:
    """The dates and times of a message, as typed or normalised, in their order.

    Each is whole: "the day after tomorrow", never its "tomorrow". One that cannot be read, such as
    "31 February", "next week" or "the Friday after Easter", is found too, so that a bot can ask.
    """
    lowered = "".join(letter.lower()[0] for letter in message)
    words = [word.span() for word in _WORD.finditer(lowered)]
    windows = [
        (start, [end for _, end in words[first : first + _LONGEST]])
        for first, (start, _) in enumerate(words)
    ]
    spans: list[tuple[Literal["date", "time"], int, int]] = []
    for kind in ("time", "date"):
        found = [
            (start, end)
            for start, ends in windows
            if _may_hold(kind, lowered[start : ends[-1]])
            for end in ends
            if _is_one(kind, lowered[start:end]) and not _COUNTS_SOMETHING.match(lowered, end)
        ]
        found.sort(key=lambda span: span[0] - span[1])
        found += [vague.span() for vague in _VAGUE.finditer(lowered) if kind == "date"]
        for start, end in found:
            if all(end <= other or other_end <= start for _, other, other_end in spans):
                spans.append((kind, start, end))
    whole: list[tuple[Literal["date", "time"], int, int]] = []
    for kind, start, end in sorted(spans, key=lambda span: span[1]):
        start, end = _widened(kind, lowered, start, end)
        # "In two weeks on Friday" is one date, not two to choose from.
        if whole and whole[-1][0] == kind and lowered[whole[-1][2] : start] in ("", " ", " on "):
            _, earlier, earlier_end = whole.pop()
            start, end = min(earlier, start), max(earlier_end, end)
        whole.append((kind, start, end))
    return [
        Phrase(kind, message[start:end], start, end, _is_denied(lowered, start, end))
        for kind, start, end in whole
    ]


def _may_hold(kind: str, text: str) -> bool:
    """Most words begin no phrase, and this spares trying each of its lengths."""
    return bool((_NAMES_A_TIME if kind == "time" else _NAMES_A_DAY).search(text.replace("_", " ")))


def _is_one(kind: str, text: str) -> bool:
    if text.startswith(("on ", "for ", "around ", "about ")) or _IS_A_WORD_TOO.fullmatch(text):
        return False
    try:
        if kind == "time":
            is_candidate = _NAMES_A_TIME.search(text) and not re.search(r"\d \d", text)
            return bool(is_candidate) and read_minutes(text) is not None
        is_candidate = _NAMES_A_DAY.search(text) and ":" not in text
        return bool(is_candidate and read_date(text, date(2001, 1, 1)))
    except UnreadableError:
        return True


def _widened(kind: str, text: str, start: int, end: int) -> tuple[int, int]:
    if _COUNTED_FROM.match(text, start) and (lead := re.search(r"\b(?:for|in) $", text[:start])):
        return lead.start(), end
    before = _BEFORE[kind].search(text, max(0, start - 60), start)
    after = _AFTER[kind].match(text, end)
    return before.start() if before else start, after.end() if after else end


def _is_denied(text: str, start: int, end: int) -> bool:
    return bool(_DENIAL.search(text, max(0, start - 60), start) or _REFUSED.match(text, end))
