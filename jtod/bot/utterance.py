"""What a user's message plainly says of a booking, and which words it has."""

import functools
import re

from jtod.bot.agreement import read_agreement
from jtod.dialogue.phrasebook import capitalized_words
from jtod.dialogue.values import canonical, has_digit, unaccented
from jtod.policy.lexicon import WORD_SETS, patterns
from jtod.policy.reading import Reading

_LONGEST_PHRASE = 10  # words
_LETTERS_COMPARED = 4  # "moderately" says "moderate", and "center" says "centre"
_NUMBERS = {
    word: str(number)
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve".split()
    )
} | {"noon": "12:00"}

_SAYS = patterns("bookings")


class Utterance:
    """`text` is what was `typed`, normalised."""

    def __init__(self, text: str, typed: str) -> None:
        self.text, self.typed = text, typed
        self.details_text = typed  # in which to look for a booking's details
        self._words = [_NUMBERS.get(word, word) for word in text.split()]
        self._clauses = [c.strip() for c in _SAYS["clause_end"].split(f" {' '.join(self._words)} ")]
        self._starts = {unaccented(word)[:_LETTERS_COMPARED] for word in self._words}

    @functools.cached_property
    def phrases(self) -> dict[str, None]:
        """Its runs of words in canonical spelling, longest first."""
        return dict.fromkeys(
            canonical(" ".join(words[start : start + size]))
            for size in range(_LONGEST_PHRASE, 0, -1)
            for words in {tuple(self.text.split()), tuple(self._words)}
            for start in range(len(words) - size + 1)
        )

    @property
    def capitalized(self) -> set[str]:
        """The words that have a capital within a sentence, unless all have."""
        return (
            set()
            if self.typed.istitle()
            else {word.lower() for word in capitalized_words([self.typed]) if word.istitle()}
        )

    def says_word(self, word: str) -> bool:
        if has_digit(word):
            return canonical(word) in self.phrases
        return unaccented(word)[:_LETTERS_COMPARED] in self._starts

    def says(self, value: str) -> bool:
        return canonical(value) in self.phrases or all(map(self.says_word, value.split()))

    def denies(self, phrase: str) -> bool:
        """Whether a "not" stands just before it."""
        before = self.text.partition(phrase)[0].split()[-3:]
        return not WORD_SETS["denying"].isdisjoint(before)

    def has(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.text))

    def wants_another(self, domain: str) -> bool:
        return bool(_SAYS["another"].search(re.sub(rf"\b{re.escape(domain)}", "one", self.text)))

    @functools.cached_property
    def wants_booking(self) -> bool | None:
        """By its last word on the matter. None if it has none, or only wonders."""
        wish = None
        for clause in self._clauses:
            is_wondering = _SAYS["hedge"].search(clause)
            if _SAYS["about_booked"].search(clause) and not _SAYS["booking"].search(
                _SAYS["about_booked"].sub("", clause)
            ):
                continue
            if _SAYS["booking"].search(clause) and _SAYS["negation"].search(clause):
                wish = wish if is_wondering and self.is_question else False
            elif _SAYS["booking"].search(clause) and not is_wondering:
                wish = True
            elif wish and _SAYS["retraction"].fullmatch(clause):
                wish = False
        return wish

    @property
    def is_question(self) -> bool:
        return "?" in self.text

    @property
    def says_no(self) -> bool:
        refusals = (clause for clause in self._clauses if _SAYS["no"].search(clause))
        is_refusal = any(
            not (self.is_question and _SAYS["hedge"].search(each)) for each in refusals
        )
        return is_refusal or self.puts_off or bool(_SAYS["leaving"].search(self.text))

    @property
    def puts_off(self) -> bool:
        """The "tomorrow" of "I will let you know tomorrow" is then no day to book."""
        return bool(_SAYS["put_off"].search(self.text))

    @property
    def asks_what_is_booked(self) -> bool:
        return bool(_SAYS["about_booked"].search(self.text))

    @functools.cached_property
    def says_yes(self) -> bool:
        """Whether it opens so. That books nothing; see `read_agreement`."""
        return bool(read_agreement(self._clauses[0], "book", ())) and not self.says_no

    @property
    def wants_cancelling(self) -> bool:
        """As opposed to wondering about it, or being against it."""
        asking = (clause for clause in self._clauses if _SAYS["cancelling"].search(clause))
        return any(
            (_SAYS["how_to"].search(c) or not _SAYS["hedge"].search(c))
            and not _SAYS["not_now"].search(c)
            for c in asking
        )


class LabelledUtterance(Utterance):
    """What a reader made of the message counts. A plain no, cancellation or inquiry counts too."""

    def __init__(self, plain: Utterance, reading: Reading) -> None:
        super().__init__(plain.text, plain.typed)
        self._plain, self._reading, self._intents = plain, reading, reading.intents
        if others := reading.other_words:  # the 4 of "does it have 4 beds?" is no number of people
            words = enumerate(plain.text.split())
            self.details_text = " ".join("it" if n in others else word for n, word in words)

    def wants_another(self, domain: str) -> bool:
        return "more" in self._intents

    @functools.cached_property
    def wants_booking(self) -> bool | None:
        """Whoever asks to book "a cabin by the lake" is first shown one."""
        reading, wish = self._reading, self._plain.wants_booking
        if wish is False and (self.says_no or "book" in self._intents) and not reading.is_search:
            return False
        is_plain = wish and _SAYS["book_it"].search(self.text)
        is_early = (reading.is_search or "search" in self._intents) and not reading.details
        return (
            True
            if is_plain or ("book" in self._intents and (reading.picks or not is_early))
            else None
        )

    @property
    def says_no(self) -> bool:
        return bool(self._intents & {"deny", "defer", "bye"}) or self._plain.says_no

    @property
    def asks_what_is_booked(self) -> bool:
        is_meant = "status" in self._intents and _SAYS["of_a_booking"].search(self.text)
        return bool(is_meant) or self._plain.asks_what_is_booked

    @functools.cached_property
    def says_yes(self) -> bool:
        return self._plain.says_yes or ("affirm" in self._intents and not self.says_no)

    @property
    def wants_cancelling(self) -> bool:
        is_about_the_search = self._reading.is_search or self._reading.gaps
        return "cancel" in self._intents or (
            self._plain.wants_cancelling and not is_about_the_search
        )
