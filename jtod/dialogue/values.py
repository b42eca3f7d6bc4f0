"""When two spellings are the same value, and when a value says nothing."""

import functools
import re
import unicodedata
from decimal import Decimal
from typing import Literal, NamedTuple

import Stemmer

from jtod.dialogue.amounts import read_amount
from jtod.dialogue.text import normalize

_TIME = re.compile(r"(\d{1,2}) ?: ?(\d{1,2})(?::00)?(?: ?([ap]) ?\.? ?m ?\.?)?")
_HOUR = re.compile(r"(\d{1,2})() ([ap]) ?\.? ?m ?\.?")
_WHOLE = r"0|[1-9]\d*|[1-9]\d{0,2}(?: \d{3})+"
# 1,200.5 and 1.2e+03, then 1.200,50. A comma before exactly three digits groups thousands.
_POINT_NUMBER = re.compile(rf"-?(?:{_WHOLE}|[1-9]\d{{0,2}}(?:,\d{{3}})+)(?:\.\d+)?(?:e[-+]\d\d)?")
_COMMA_NUMBER = re.compile(rf"-?(?:{_WHOLE}|[1-9]\d{{0,2}}(?:\.\d{{3}})+),\d+")

_INDIFFERENT = frozenset(map(normalize, ["dontcare", "dont care", "don't care", "do not care"]))
_UNSET = frozenset(["", "none", "not mentioned"])
_UNKNOWN = frozenset(["n/a", "#n/a", "nan", "null", "unknown"])
_WORD = re.compile(r"\d+(?:\.\d+)+|[^\W_]+[+#]*")
_ACCENT = re.compile("[\u0300-\u036f]")


class Quantity(NamedTuple):
    kind: Literal["time", "number"]
    amount: float  # a time counts minutes


def clock_minutes(text: str) -> int | None:
    """Only of a canonical text with a colon, or with am or pm."""
    found = _TIME.fullmatch(text) or _HOUR.fullmatch(text)
    if not found:
        return None
    hour, minute, half = found.groups()
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    return 60 * hours + int(minute or 0)


def _number(text: str) -> Decimal | None:
    if _POINT_NUMBER.fullmatch(text):
        return Decimal(re.sub("[, ]", "", text))
    if _COMMA_NUMBER.fullmatch(text):
        return Decimal(re.sub("[. ]", "", text).replace(",", "."))
    return None


@functools.lru_cache(maxsize=2**16)
def canonical(value: str) -> str:
    """One spelling for all of a value's: "9:15" is "09:15", and "£30.00" is "30"."""
    plain = " ".join(unicodedata.normalize("NFKC", value).lower().split())
    if (number := _number(plain.strip("£$€ "))) is not None:
        digits = f"{number:f}"
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    text = normalize(plain).removesuffix(" .")
    minutes = clock_minutes(text)
    return text if minutes is None else f"{minutes // 60:02}:{minutes % 60:02}"


def quantity(value: str) -> Quantity | None:
    """A time of day or an amount in digits, where no column says which; None for anything else."""
    if (minutes := clock_minutes(canonical(value))) is not None:
        return Quantity("time", minutes)
    amount = read_amount(value) if has_digit(value) else None
    return Quantity("number", amount.as_typed()) if amount else None


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))


@functools.lru_cache(maxsize=2**17)
def stems(text: str) -> tuple[str, ...]:
    """Of its words, without accents. "Heated Seats" and "heated seat" have the same."""
    return tuple(map(_stem, _WORD.findall(unaccented(text.lower()).replace("'s", ""))))


@functools.lru_cache(maxsize=2**17)
def _stem(word: str) -> str:
    return str(Stemmer.Stemmer("english", 0).stemWord(word))  # threads may not share one


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def is_known(cell: str) -> bool:
    """False for a cell such as "?" or "n/a"."""
    return bool(cell.strip(" ?-–—._")) and cell.lower() not in _UNKNOWN


def is_unset(value: str) -> bool:
    return canonical(value) in _UNSET


def constrains(value: str) -> bool:
    """False for an unset slot, and for one about which the user does not care."""
    return not is_unset(value) and canonical(value) not in _INDIFFERENT
