"""The details of a booking in one domain, such as its day, resolved and checked.

Dates, times and counts are read from the message itself, as a model copies only the "tomorrow" of
"the day after tomorrow". The model's state settles what the message leaves open.
"""

import contextlib
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time
from typing import cast

from jtod.bot.agreement import is_bare_agreement
from jtod.bot.domain_view import DomainView
from jtod.bot.orders import Detail
from jtod.bot.utterance import Utterance
from jtod.dialogue.amounts import in_digits
from jtod.dialogue.parsing import Value, parse, spell, type_by_name
from jtod.dialogue.phrases import Phrase, find_phrases
from jtod.dialogue.prose import Prose
from jtod.dialogue.value_types import UnreadableError, plain
from jtod.policy.lexicon import PATTERNS, SHARES, is_a_head_count, is_a_stay

_COUNTED = {
    "people": "people|persons?|guests?|of us|tickets?|seats?|places?|spots?|spaces?",
    "stay": "nights?|days?",
}
_SAME = {"day": "day|date", "date": "day|date", "people": "people|group|party"}
_NUMBER = r"(?<!not )(?<!plus )(?<!not for )(?<!instead of )(?<![\w.,])(-?\d+(?:\.\d+)?)"
_BARE_NUMBER = re.compile(rf"{_NUMBER}(?=$|[,.!?](?!\d)| (?:please|instead|then|not|on|at|for)\b)")
_PRONOUN = re.compile(r"\b(?:that|this|which|another|the(?: \w+)?) one\b")
_PLACES = {"first": 0, "former": 0, "earlier": 0, "second": 1, "latter": 1, "later": 1}
_ORDINAL = re.compile(r"(?:the )?(?:first|second|third)", re.IGNORECASE)
_COURTESY = re.compile(r"(?i)\b(?:help|all|everything|else)(?: I need(?:ed)?)?(?: for)? today\b")
_HALF_OF_DAY = re.compile(r"\b(?:[ap]\.?m\b|morning|afternoon|evening|night)")


def counted_noun(slot: str) -> str:
    """A pattern for the word after its number, as in "3 nights"."""
    own = re.escape(slot.split("_")[-1].removesuffix("s")) + "s?"
    return f"{_COUNTED['people']}|{own}" if is_a_head_count(slot) else _COUNTED.get(slot, own)


def with_plain_counts(message: str, slots: Iterable[str]) -> str:
    """Here "a week" is 7 nights and "just me" is 1 person, if a slot counts those."""

    def put(pattern: str, count: Callable[[re.Match[str]], object], noun: str) -> str:
        found = re.compile(PATTERNS[pattern].pattern, re.IGNORECASE)
        return found.sub(lambda each: f"{count(each)} {noun}".strip(), message)

    for slot in slots:
        message = put("a_couple", lambda _: 2, "")
        message = put("and_a_half", lambda _: 1.5, "hours")
        if is_a_head_count(slot):
            message = put("one_person", lambda _: 1, "people")
            message = put("two_people", lambda _: 2, "people")
        elif is_a_stay(slot):
            noun = "nights" if slot == "stay" else slot.split("_")[-1]
            message = put("weeks", _days, noun)
            message = put("one_night", lambda _: 1, noun)
            message = put("days_after_a_day", lambda days: f"for {days[0]}", "")
    return message


def _days(weeks: re.Match[str]) -> int:
    count = weeks["count"].lower()
    return int(SHARES.get(count) or in_digits(count)) * (7 if weeks["unit"][0] in "wW" else 14)


def without_names(message: str, names: Iterable[str]) -> str:
    """The Friday of "Friday Street Cafe" is no date."""
    for name in names:
        message = re.sub(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", "it", message)
    return message


def without_phrases(message: str, phrases: Iterable[Phrase]) -> str:
    for phrase in sorted(phrases, key=lambda each: -each.start):
        message = f"{message[: phrase.start]} it {message[phrase.end :]}"
    return message


class Details:
    """`latest` has each slot's last detail in any domain, which "the same day" means."""

    def __init__(self, view: DomainView, latest: dict[str, Detail]) -> None:
        domain, self.kinds = view.domain, view.detail_types
        self._is_a_service = not view.listing
        self.known: dict[str, Detail] = {}
        self.doubts: dict[str, UnreadableError] = {}  # what was said of a slot, and is unusable
        self._domain, self._prose = domain, Prose(view.phrasebook)
        self._today, self._latest = date.min, latest

    @property
    def missing(self) -> list[str]:
        needed = dict.fromkeys([*self._domain.book, *self._domain.refers])
        times = [slot for slot, kind in self.kinds.items() if kind == "time"]
        if self._is_a_service and self.known.keys().isdisjoint(times):  # a taxi needs one of two
            needed |= dict.fromkeys(times[:1])
        return [slot for slot in needed if slot in self.kinds and slot not in self.known]

    def observe(
        self,
        view: DomainView,
        utterance: Utterance,
        changed: Mapping[str, str],
        is_booking: bool,
        now: datetime,
    ) -> bool:
        """Whether the message changes a detail. `changed` is what the model made of it.

        Unless the user `is_booking`, only the slots that the model changed are read.
        """
        before, self._today = (self._values(), dict(self.doubts)), now.date()
        names = (view.listing.shown(row, self._domain.key) for row in view.in_focus if view.listing)
        message = _COURTESY.sub("", without_names(utterance.details_text, filter(None, names)))
        slots = [slot for slot in self.kinds if is_booking or slot in changed]
        message = with_plain_counts(message, (s for s in slots if self.kinds[s] == "number"))
        if not (is_booking and self._takes_an_option(message)) and slots:
            phrases = find_phrases(message)
            read = self._read_phrases(view, utterance, phrases, slots, changed)
            rest = in_digits(_PRONOUN.sub("it", plain(without_phrases(message, phrases))))
            counted = self._read_counts(rest, slots)
            read |= counted
            read |= self._read_same(utterance, read)
            read |= {
                slot
                for slot in changed.keys() & self.kinds.keys() - read
                if not self._is_anothers(changed[slot], counted, rest)
                if self._take_from_state(view, utterance, slot)
            }
            is_read = is_booking and not read and self._read_answer(message)
            if is_booking and not is_read and all(self.kinds[s] in ("date", "time") for s in read):
                self._read_bare_number(rest)
        self._takes_the_half_of_day(message)
        self.has_lapsed(now)
        return before != (self._values(), self.doubts)

    def _values(self) -> dict[str, object]:
        return {slot: detail.value for slot, detail in self.known.items()}

    def _detail(self, slot: str, text: str) -> Detail:
        kind = self.kinds[slot]
        value = parse(text, kind, self._today, self._domain.conventions.get(slot))
        said = self._prose.phrase(text.lower().split()) if kind == "date" else spell(value)
        return Detail(said, kind, value)

    def _take(self, slot: str, text: str) -> None:
        try:
            self._set(slot, self._detail(slot, text))
        except UnreadableError as error:
            self._set(slot, error)

    def _take_if_readable(self, slot: str, text: str) -> bool:
        """For a text that may not be meant for the slot at all."""
        try:
            self._set(slot, self._detail(slot, text))
        except UnreadableError as error:
            if not error.options:
                return False
            self._set(slot, error)
        return True

    def _set(self, slot: str, found: Detail | UnreadableError | None) -> None:
        self.known.pop(slot, None), self.doubts.pop(slot, None)
        if isinstance(found, Detail):
            self.known[slot] = self._latest[slot] = found
        elif found:
            self.doubts[slot] = found

    def _means(self, slot: str, text: str) -> object:
        with contextlib.suppress(UnreadableError):
            return self._detail(slot, text).value
        return text

    def _takes_an_option(self, message: str) -> bool:
        """As "the second" or "pm" does, after "that could be 07:00 or 19:00"."""
        words = plain(message)
        places = [place for word, place in _PLACES.items() if re.search(rf"\b{word}\b", words)]
        if (half := _HALF_OF_DAY.search(words)) and not re.search(r"\d", in_digits(words)):
            places = [int(half[0][0] not in "am" or half[0] == "afternoon")]
        for slot, doubt in self.doubts.items():
            fits = not half or self.kinds[slot] == "time"
            if len(doubt.options) == 2 and len(places) == 1 and fits:
                self._take(slot, spell(cast(Value, doubt.options[places[0]])))
                return True
        return False

    def _takes_the_half_of_day(self, message: str) -> None:
        """As in "Saturday morning at 10"."""
        halves = {*re.findall(r"(?<!good )\b(?:morning|afternoon|evening)\b", message.lower())}
        for slot, doubt in [*self.doubts.items()] if len(halves) == 1 else ():
            if self.kinds[slot] == "time" and len(doubt.options) == 2:
                self._take(slot, spell(cast(Value, doubt.options["morning" not in halves])))

    def _read_phrases(
        self,
        view: DomainView,
        utterance: Utterance,
        phrases: list[Phrase],
        slots: list[str],
        changed: Mapping[str, str],
    ) -> set[str]:
        """Returns the slots of whose type the message has a phrase."""
        read: set[str] = set()
        for kind in ("date", "time"):
            own = [slot for slot in slots if self.kinds[slot] == kind]
            found = [p for p in phrases if p.kind == kind and not _ORDINAL.fullmatch(p.text)]
            searched = [v for s, v in changed.items() if s not in self.kinds and v]
            if not changed.keys() & own:  # "leaving after 5pm" is a search
                found = [p for p in found if not any(v in p.text.lower() for v in searched)]
            if not own or not found:
                continue
            read |= {*own}
            texts = [phrase.text for phrase in found if not phrase.is_denied]
            if not view.listing:  # a taxi that is to leave "after 17:00" comes then
                texts = [re.sub(r"(?i)^(?:after|before) (?=\d+:|\d+ ?[ap])", "", t) for t in texts]
            for slot in self.known.keys() & own:
                if self.known[slot].value in (
                    self._means(slot, p.text) for p in found if p.is_denied
                ):
                    self._set(slot, None)
            if sum(each == kind for each in self.kinds.values()) == 1:
                self._take_one_of(own[0], texts)
            else:
                self._share_out(own, texts, changed, utterance)
        return read

    def _take_one_of(self, slot: str, texts: list[str]) -> None:
        meanings = {self._means(slot, text): text for text in texts}
        if len(meanings) > 1 and slot in self.known:  # "from Friday to Saturday"
            meanings.pop(self.known[slot].value, None)
        if len(meanings) > 1:
            both = " or ".join(meanings.values())
            self._set(slot, UnreadableError(both, f"is more than one {self.kinds[slot]}"))
        elif meanings:
            self._take(slot, *meanings.values())

    def _share_out(
        self, slots: list[str], texts: list[str], changed: Mapping[str, str], utterance: Utterance
    ) -> None:
        """Among several slots of one type: as the model did, and the rest in order."""
        for slot in filter(changed.get, slots):
            value = self._means(slot, changed[slot])
            fitting = (
                t for t in texts if changed[slot] in t.lower() or self._means(slot, t) == value
            )
            if text := next(fitting, None):
                texts.remove(text)
                self._take(slot, text)
        for slot in [slot for slot in slots if slot in self.doubts or slot in self.missing]:
            if texts:
                self._take(slot, texts.pop(0))
        for slot in self.known.keys() & slots:
            texts = [text for text in texts if self._means(slot, text) != self.known[slot].value]
        named = [
            slot for slot in slots if utterance.says(slot.replace("_", " "))
        ]  # "arriving at 5pm"
        meant = named or [slot for slot in slots if slot in self.known] or slots[:1]
        if texts and len(meant) == 1:
            self._take_one_of(meant[0], texts)

    def _read_counts(self, message: str, slots: list[str]) -> set[str]:
        read = set()
        for slot in (slot for slot in slots if self.kinds[slot] == "number"):
            if counts := re.findall(rf"{_NUMBER} (?:{counted_noun(slot)})\b", message):
                self._take(slot, counts[-1])
                read.add(slot)
        return read

    def _is_anothers(self, value: str, counted: set[str], message: str) -> bool:
        """The 3 of "3 of us" is no number of nights, whatever the model wrote."""
        uses = sum(self.known[slot].text == value for slot in counted & self.known.keys())
        return 0 < uses >= re.findall(r"\d+", message).count(value)

    def _read_same(self, utterance: Utterance, read: set[str]) -> set[str]:
        same = {
            slot
            for slot in self.kinds.keys() & self._latest.keys() - read
            if self._latest[slot].kind == self.kinds[slot] != "text"
            if utterance.has(f"same (?:\\w+ ){{0,3}}(?:{_SAME.get(slot, re.escape(slot))})")
        }
        for slot in same:
            self._set(slot, self._latest[slot])
        return same

    def _take_from_state(self, view: DomainView, utterance: Utterance, slot: str) -> bool:
        text = view.wanted(slot)
        if text is None or utterance.denies(text.lower()):
            self._set(slot, None)
            return True
        is_implied = slot not in self.known or utterance.has("same|just|only|there|it|the")
        if self.kinds[slot] in ("number", "date"):  # which a model makes up if none is given
            is_implied = utterance.has("same|just|only|myself|that day")
        is_said = utterance.says(view.slots[slot])
        if self.kinds[slot] == "text" and is_said and is_bare_agreement(text):
            return False
        return (is_said or is_implied) and self._take_if_readable(slot, text)

    def _read_answer(self, message: str) -> bool:
        """The whole message, such as "the third", as the one detail that is missing."""
        if len(self.missing) != 1 or self.kinds[slot := self.missing[0]] in ("text", "list"):
            return False
        return self._take_if_readable(slot, message)

    def _read_bare_number(self, message: str) -> None:
        """As in "for 4", it is for the count that is missing, or for the only one."""
        numbers = _BARE_NUMBER.findall(message)
        counts = [slot for slot, kind in self.kinds.items() if kind == "number"]
        counts = [slot for slot in counts if slot in self.missing] or counts
        if len(numbers) == len(counts) == 1:
            self._take(counts[0], numbers[0])

    def has_lapsed(self, now: datetime) -> bool:
        """Turns the details that cannot be booked `now` into doubts."""
        count = len(self.known)
        days = [each.value for each in self.known.values() if isinstance(each.value, date)]
        for slot, detail in list(self.known.items()):
            value, fault = detail.value, None
            is_today = isinstance(value, time) and days == [now.date()]
            if isinstance(value, date | time) and (
                value < now.date() if isinstance(value, date) else is_today and value < now.time()
            ):
                fault = "is in the past"
            elif isinstance(value, int | float) and type_by_name(slot) == "number":
                least = 0 if "children" in slot else 1
                if isinstance(value, float) or value < least:
                    fault = f"is no whole number from {least} up"
            if fault:
                self._set(slot, UnreadableError(spell(value), fault))
        return len(self.known) < count
