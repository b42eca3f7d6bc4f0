"""The words of a message that match something in the tables, or that are a number or a date.

This only says what they could mean. Whether and how the user means them is the model's part.
"""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from jtod.dialogue.dates import MONTH, WEEKDAY
from jtod.dialogue.phrases import find_phrases
from jtod.dialogue.values import has_digit, stems
from jtod.policy import lexicon
from jtod.policy.index import Index, Meaning
from jtod.policy.knowledge import Knowledge

Kind = Literal[
    "topic", "name", "value", "flag", "column", "adjective", "part", "number", "date", "time"
]
KINDS: tuple[Kind, ...] = get_args(Kind)  # of a mention with several meanings, the first counts
AMOUNTS = ("number", "date", "time")

_LONGEST = 10  # words
_CURRENCY = frozenset("£$€¥₹")
_NUMBER = re.compile(
    r"-?\d[\d.,]*(?:k|m|bn|[a-z]{1,4}\d?)?|zero|two|three|four|five|six|seven|eight|nine|ten|eleven"
    r"|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundred|thousand|million|dozen"
)
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_GOES_ON = re.compile(r"k|grand|thousand|hundred|million|mil|one")
_MAY_BE_A_DATE = re.compile(
    rf"\b(?:{WEEKDAY}|{MONTH}|today|tonight|tomorrow|yesterday|weeks?|weekend|fortnight|noon|midday"
    r"|midnight|[ap]\.?m|o'? ?clock|half|quarter|next month|in \w+ days|in the \w+(?:ing|oon))\b"
    r"|\d(?:st|nd|rd|th|[ap]m)\b|\d[:/]\d|\d - \d\d - \d"
)
_LEAD = ("after", "before", "at", "from", "the")


class Mention(NamedTuple):
    """The words from `start` until `end`."""

    start: int
    end: int
    kind: Kind
    meanings: tuple[Meaning, ...] = ()

    def meaning(self, domain: str, *kinds: str) -> list[Meaning]:
        """Those of the first of the kinds that it has in that domain, the likeliest first."""
        own = [each for each in self.meanings if each.domain == domain]
        kind = next((kind for kind in kinds if any(each.kind == kind for each in own)), None)
        return sorted((each for each in own if each.kind == kind), key=lambda each: each.rank)


class Message(NamedTuple):
    words: tuple[str, ...]  # normalised, with misspelt words of the tables corrected
    mentions: tuple[Mention, ...]

    def text(self, start: int, end: int) -> str:
        return " ".join(self.words[max(start, 0) : end])

    def within(self, start: int, end: int) -> list[Mention]:
        return [each for each in self.mentions if each.start < end and start < each.end]


class Matcher:
    def __init__(self, known: Knowledge) -> None:
        self.known, self.index = known, Index(known)
        self.match = functools.lru_cache(maxsize=2**10)(self._match)

    def _match(self, text: str) -> Message:
        words = tuple(map(self.index.corrected, text.split()))
        phrases = sorted(self._phrases(words), key=lambda each: each.start - each.end)
        taken: dict[int, Mention] = {}

        def take(mention: Mention) -> None:
            if taken.keys().isdisjoint(places := range(mention.start, mention.end)):
                taken.update(dict.fromkeys(places, mention))

        by_place = {(each.start, each.end): each.meanings for each in phrases}
        amounts = [*_dates_and_times(words), *_numbers(words)]
        amounts = [m._replace(meanings=by_place.get((m.start, m.end), ())) for m in amounts]
        # The longest wins, so the Friday of "Friday Street Cafe" is no date.
        for mention in sorted([*amounts, *phrases], key=lambda each: each.start - each.end):
            take(mention)
        for start, word in enumerate(words):
            following = taken.get(start + 1 + (words[start + 1 : start + 2] == ("-",)))
            if word in ("one", "single") and following and self._is_counted(following):
                take(Mention(start, start + 1, "number"))
            if start not in taken and lexicon.is_telling(word) and self.index.parts(word):
                end = start + 1
                while self._extends(words, start, end) and end not in taken:
                    end += 1
                take(Mention(start, end, "part", self.index.parts(" ".join(words[start:end]))))
        return Message(words, tuple(sorted({*taken.values()})))

    def _is_counted(self, mention: Mention) -> bool:
        """As the bedroom of "one bedroom" is."""
        columns = (m for m in mention.meanings if m.kind == "column" and m.rank < 2)
        return any(
            lexicon.is_plural(self.known.attributes[m.domain][m.column].label) for m in columns
        )

    def _extends(self, words: Sequence[str], start: int, end: int) -> bool:
        is_a_word = end < len(words) and stems(words[end]) and words[end] not in lexicon.PARTICLES
        return bool(is_a_word and self.index.parts(" ".join(words[start : end + 1])))

    def _phrases(self, words: Sequence[str]) -> Iterator[Mention]:
        for start in (start for start, word in enumerate(words) if stems(word)):
            for end in range(start + 1, min(start + _LONGEST, len(words)) + 1):
                phrase = words[start:end]
                if not stems(phrase[-1]) or lexicon.PARTICLES.issuperset(phrase):
                    continue
                if meanings := self.index.meanings(phrase):
                    likeliest = min(meanings, key=lambda m: (m.rank > 1, KINDS.index(m.kind)))
                    yield Mention(start, end, likeliest.kind, meanings)


@functools.lru_cache(maxsize=4)
def matcher_of(known: Knowledge) -> Matcher:
    return Matcher(known)


def _numbers(words: Sequence[str]) -> Iterator[Mention]:
    end = 0
    for start, word in enumerate(words):
        if start < end or not _NUMBER.fullmatch(word) or _ORDINAL.fullmatch(word):
            continue
        end = start + 1
        while end < len(words) and (
            (_GOES_ON.fullmatch(words[end]) and (words[end] != "one" or word.endswith("ty")))
            or (not has_digit(word + words[end]) and _NUMBER.fullmatch(words[end]))
        ):
            end += 1
        has_lead = start and words[start - 1] in _CURRENCY
        yield Mention(start - bool(has_lead), end, "number")


def _dates_and_times(words: Sequence[str]) -> Iterator[Mention]:
    text = " ".join(words)
    if not _MAY_BE_A_DATE.search(text):
        return
    for phrase in find_phrases(text):
        start = text.count(" ", 0, phrase.start)
        end = start + len(phrase.text.split())
        while end - start > 1 and words[start] in _LEAD:
            start += 1
        if words[start] not in ("first", "second", "third") or end - start > 1:
            yield Mention(start, end, phrase.kind)
