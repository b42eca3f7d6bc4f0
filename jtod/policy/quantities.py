"""The numbers of a message, in digits or in words: "12k", "half an hour", "a tenner"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jtod.dialogue.amounts import in_digits, read_amount
from jtod.dialogue.units import dimensions_of
from jtod.dialogue.values import has_digit
from jtod.policy.lexicon import SHARES, SUMS, WORD_SETS

CURRENCY_SIGNS = frozenset("£$€¥₹")

_LONGEST = 4  # words
_NUMBER = re.compile(
    r"-?\d[\d.,]*(?:k|m|bn|[a-z]{1,4}\d?)?|zero|two|three|four|five|six|seven|eight|nine|ten|eleven"
    r"|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundred|thousand|million|dozen"
)
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_GOES_ON = re.compile(r"k|grand|thousand|hundred|million|mil|one")
_A_HALF = ("and", "a", "half")


class Number(NamedTuple):
    start: int
    end: int
    digits: str = ""  # if its words cannot be read as they stand


def find_numbers(words: Sequence[str]) -> Iterator[Number]:
    end = 0
    for start in range(len(words)):
        if start >= end and (found := _in_words(words, start) or _plain(words, start)):
            yield (number := _with_its_rest(words, found))
            end = number.end


def is_a_unit(word: str) -> bool:
    return bool(dimensions_of(word)) and word not in WORD_SETS["no_unit"]


def _in_words(words: Sequence[str], start: int) -> Number | None:
    for end in range(min(start + _LONGEST, len(words)), start, -1):
        phrase, (unit, after, *_) = " ".join(words[start:end]), (*words[end:], "", "")
        if phrase in SUMS:
            return Number(start, end, SUMS[phrase])
        digits = SHARES.get(phrase, "1" if phrase == "one" else "")
        if digits and is_a_unit(unit) and after not in WORD_SETS["after_no_amount"]:
            before = next((w for w in words[:start][:-3:-1] if w not in ("it", "that")), ",")
            is_a_rate = before.isalnum() and before not in WORD_SETS["before_one_unit"]  # £9 a day
            return None if is_a_rate and phrase in ("a", "an") else Number(start, end, digits)
    return (
        Number(start, start + 1, "1") if (*words[start : start + 4],) == ("one", *_A_HALF) else None
    )


def _plain(words: Sequence[str], start: int) -> Number | None:
    word, end = words[start], start + 1
    if not _NUMBER.fullmatch(word) or _ORDINAL.fullmatch(word):
        return None
    while end < len(words) and (
        (_GOES_ON.fullmatch(words[end]) and (words[end] != "one" or word.endswith("ty")))
        or (not has_digit(word + words[end]) and _NUMBER.fullmatch(words[end]))
    ):
        end += 1
    return Number(start - bool(start and words[start - 1] in CURRENCY_SIGNS), end)


def _with_its_rest(words: Sequence[str], number: Number) -> Number:
    """As in "two and a half hours" and "an hour and a half", or else "8 out of 10"."""
    start, end, digits = number
    if " ".join(words[end : end + 3]) in ("out of 5", "out of 10", "out of five", "out of ten"):
        return Number(start, end + 3, f"{words[start]} out of {in_digits(words[end + 2])}")
    for unit in ("", *filter(is_a_unit, words[end : end + 1])):
        at = end + bool(unit)
        is_halved = (*words[at : at + len(_A_HALF)],) == _A_HALF
        if is_halved and (whole := read_amount(digits or " ".join(words[start:end]))):
            return Number(start, at + len(_A_HALF), f"{whole.as_typed() + 0.5:g} {unit}".strip())
    return number
