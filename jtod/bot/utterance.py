"""What a user's message plainly says of a booking, and which words it has."""

import functools
import re

from jtod.bot.agreement import read_agreement
from jtod.dialogue.phrasebook import capitalized_words
from jtod.dialogue.values import canonical, has_digit, unaccented
from jtod.policy.reading import Reading

_LONGEST_PHRASE = 10  # words
_LETTERS_COMPARED = 4  # "moderately" says "moderate", and "center" says "centre"
_NUMBERS = {
    word: str(number)
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve".split()
    )
} | {"noon": "12:00"}

_CLAUSE_END = re.compile(r" (?:[,.;:!?-]+|but|just|so|and)(?= )")
_BOOKING = re.compile(
    r""" \b(?: (?<!\ba\ )(?<!the\ )(?<!any\ )(?<!this\ )(?<!that\ ) book | booking
        | reserve | reservations? | (?:'ll|will)\ take | take\ (?:it|that|this)
        | (?:rent|hire|order|buy|confirm)\ (?:it|that|this|them) | sign\ \w+\ up | enroll?
        | go\ ahead | try\ again | table\ for | (?:\d+|a)\ (?:ticket|seat)s? )\b""",
    re.VERBOSE,
)
_NEGATION = re.compile(
    r"\b(?:no|not|n't|dont|never|without|cancel|hold off|wait|stop|skip|forget|unnecessary|later"
    r"|myself|ourselves)\b"
)
_HEDGE = re.compile(
    r"\b(?:before|whether|might|maybe|perhaps|how (?!about)\w+|what|when|why|if i|if we|do i|do we"
    r"|did|have you|was|is it|is my|is the)\b"
)
_NO = re.compile(
    r"^(?:actually |oh |yeah |please )?"
    r"(?:no(?! preference| particular)|nope|nah|not|never mind|later|do n't)\b"
    r"|\b(?:cancel|stop|(?<!n't )(?<!cannot )wait|forget|(?:rather|better) not|changed my mind)\b"
)
_RETRACTION = re.compile(r"(?:actually |oh )?(?:no|no wait|wait|never mind|not yet|do n't|do not)")
_CANCELLING = re.compile(r"\b(?:cancel|unbook|call (?:it|that) off|undo)\b")
_NOT_NOW = re.compile(r"\b(?:not|n't|dont|never|no need|later|if)\b")
_WHAT_ELSE = "what else (?:is there|do you have|have you)"
_HOW_TO = re.compile(r"\bhow (?:do|can) (?:i|we) cancel\b")
_LEAVING = re.compile(r"\b(?:bye|goodbye|hold (?:on|off)|leave it)\b")
_PUT_OFF = re.compile(
    r"\b(?:think (?:about it|it over)|(?:need|have|want) to think|let me (?:think|check|ask)"
    r"|(?:check|talk|speak) (?:with|to) (?:my|the)|ask my|get back to you|call (?:you )?back"
    r"|let you know|sleep on it|(?:'ll|will) pass)\b"
)
_ABOUT_BOOKED = re.compile(
    r"\b(?:(?:my|the|our|a|booking) (?:ref|references?|confirmation)|reference (?:number|code)"
    r"|^(?:reference|ref|confirmation)|(?:booking|order|reservation) (?:number|code|id|status)"
    r"|(?:go|gone|went) through(?= [?.]|$| ok| all)|did (?:it|that|the booking) work"
    r"|what (?:have|did) (?:i|we|you) (?:book|reserve)e?d?|(?:my|our) (?:bookings|reservations)"
    r"|(?:is|was|am|are) (?:it|that|i|we|my \w+) (?:still )?(?:booked|confirmed|reserved))\b"
)


class Utterance:
    """`text` is what was `typed`, normalised."""

    def __init__(self, text: str, typed: str) -> None:
        self.text, self.typed = text, typed
        self.details_text = typed  # in which to look for a booking's details
        self._words = [_NUMBERS.get(word, word) for word in text.split()]
        self._clauses = [c.strip() for c in _CLAUSE_END.split(f" {' '.join(self._words)} ")]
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
        return not {"not", "n't", "except", "than"}.isdisjoint(before)

    def has(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.text))

    def wants_another(self, domain: str) -> bool:
        noun = rf"(?:one|option|choice|place|suggestion|{re.escape(domain)})s?"
        return self.has(
            f"(?:another|a different|other) {noun}|something (?:else|different)|{_WHAT_ELSE}"
        )

    @functools.cached_property
    def wants_booking(self) -> bool | None:
        """By its last word on the matter. None if it has none, or only wonders."""
        wish = None
        for clause in self._clauses:
            is_wondering = _HEDGE.search(clause)
            if _ABOUT_BOOKED.search(clause) and not _BOOKING.search(_ABOUT_BOOKED.sub("", clause)):
                continue
            if _BOOKING.search(clause) and _NEGATION.search(clause):
                wish = wish if is_wondering and self.is_question else False
            elif _BOOKING.search(clause) and not is_wondering:
                wish = True
            elif wish and _RETRACTION.fullmatch(clause):
                wish = False
        return wish

    @property
    def is_question(self) -> bool:
        return "?" in self.text

    @property
    def says_no(self) -> bool:
        refusals = (clause for clause in self._clauses if _NO.search(clause))
        is_refusal = any(not (self.is_question and _HEDGE.search(each)) for each in refusals)
        return is_refusal or self.puts_off or bool(_LEAVING.search(self.text))

    @property
    def puts_off(self) -> bool:
        """The "tomorrow" of "I will let you know tomorrow" is then no day to book."""
        return bool(_PUT_OFF.search(self.text))

    @property
    def asks_what_is_booked(self) -> bool:
        return bool(_ABOUT_BOOKED.search(self.text))

    @functools.cached_property
    def says_yes(self) -> bool:
        """Whether it opens so. That books nothing; see `read_agreement`."""
        return bool(read_agreement(self._clauses[0], "book", ())) and not self.says_no

    @property
    def wants_cancelling(self) -> bool:
        """As opposed to wondering about it, or being against it."""
        asking = (clause for clause in self._clauses if _CANCELLING.search(clause))
        return any(
            (_HOW_TO.search(c) or not _HEDGE.search(c)) and not _NOT_NOW.search(c) for c in asking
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
        is_plain = wish and self.has("(?:book|reserve) (?:it|that|this)")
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
        is_meant = "status" in self._intents and self.has(
            r"(?:book|reserv|confirm|ref|order)\w*|through"
        )
        return is_meant or self._plain.asks_what_is_booked

    @functools.cached_property
    def says_yes(self) -> bool:
        return self._plain.says_yes or ("affirm" in self._intents and not self.says_no)

    @property
    def wants_cancelling(self) -> bool:
        is_about_the_search = self._reading.is_search or self._reading.gaps
        return "cancel" in self._intents or (
            self._plain.wants_cancelling and not is_about_the_search
        )
