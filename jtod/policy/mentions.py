"""The words of a message that match something in the tables, or that are a number or a date.

This only says what they could mean. Whether and how the user means them is the model's part.
"""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from jtod.dialogue.dates import MONTH, WEEKDAY
from jtod.dialogue.phrases import find_phrases
from jtod.dialogue.values import stems
from jtod.policy import lexicon
from jtod.policy.index import Index, Meaning
from jtod.policy.knowledge import Knowledge
from jtod.policy.quantities import find_numbers

Kind = Literal[
    "topic", "name", "value", "flag", "column", "adjective", "part", "number", "date", "time"
]
KINDS: tuple[Kind, ...] = get_args(Kind)  # of a mention with several meanings, the first counts
AMOUNTS = ("number", "date", "time")

_LONGEST = 10  # words
_MAY_BE_A_DATE = re.compile(
    rf"\b(?:{WEEKDAY}|{MONTH}|today|tonight|tomorrow|yesterday|weeks?|weekend|fortnight|noon|midday"
    r"|midnight|[ap]\.?m|o'? ?clock|half|quarter|next month|in \w+ days|in the \w+(?:ing|oon))\b"
    r"|\d(?:st|nd|rd|th|[ap]m)\b|\d[:/]\d|\d - \d\d - \d"
)
_CLAUSE_ENDS = lexicon.WORD_SETS["clause_ends"] | {*".,;:!?"}
_LEAD = ("after", "before", "at", "from", "the")


class Mention(NamedTuple):
    """The words from `start` until `end`."""

    start: int
    end: int
    kind: Kind
    meanings: tuple[Meaning, ...] = ()
    digits: str = ""  # of a number such as "half an"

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

    def word(self, place: int) -> str:
        return self.words[place] if 0 <= place < len(self.words) else ""

    def lead(self, place: int) -> tuple[str, ...]:
        """The words of its clause that stand before that place."""
        start = place
        while start and self.words[start - 1] not in _CLAUSE_ENDS:
            start -= 1
        return self.words[start:place]

    def has_an_amount(self, start: int, end: int) -> bool:
        return any(each.kind in AMOUNTS for each in self.within(start, end))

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
        numbers = (Mention(n.start, n.end, "number", (), n.digits) for n in find_numbers(words))
        amounts = [
            each._replace(
                meanings=by_place.get((each.start, each.end)) or self._in_names(each, words)
            )
            for each in (*_dates_and_times(words), *numbers)
        ]
        parts = self._longer_parts(words, phrases)
        # The longest wins, so the Friday of "Friday Street Cafe" is no date.
        for mention in sorted([*amounts, *phrases, *parts], key=lambda each: each.start - each.end):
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

    def _longer_parts(self, words: Sequence[str], phrases: Sequence[Mention]) -> Iterator[Mention]:
        """Two words of a name, even if one is a column's, as in "Hope Street"."""
        own = {n for m in phrases if m.kind != "column" for n in range(m.start, m.end)}
        for start in range(len(words) - 1):
            pair = words[start : start + 2]
            is_free = own.isdisjoint((start, start + 1)) and lexicon.PARTICLES.isdisjoint(pair)
            if is_free and all(map(str.isalpha, pair)) and any(map(lexicon.is_telling, pair)):
                end = start + 1
                while self._extends(words, start, end) and end not in own:
                    end += 1
                if end > start + 1:
                    yield Mention(start, end, "part", self.index.parts(" ".join(words[start:end])))

    def _in_names(self, amount: Mention, words: Sequence[str]) -> tuple[Meaning, ...]:
        """As the 13 of iPhone 13 is."""
        is_one_word = amount.kind == "number" and amount.end - amount.start == 1
        parts = self.index.parts(words[amount.start]) if is_one_word and not amount.digits else ()
        return tuple(each for each in parts if each.rank)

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
