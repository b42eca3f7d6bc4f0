"""When two spellings are the same value, and which of two is the greater."""

import functools
import re
from decimal import Decimal
from typing import Literal, NamedTuple

from jtod.dialogue.text import normalize

_TIME = re.compile(r"(\d{1,2}) ?: ?(\d{1,2})(?::00)?(?: ?([ap]) ?\.? ?m ?\.?)?")
_HOUR = re.compile(r"(\d{1,2})() ([ap]) ?\.? ?m ?\.?")
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"(?<![\d,.])(\d+),(\d{1,2})(?![\d,.])")
_AMOUNT = re.compile(rf"(?:[£$€] )?({_NUMBER.pattern})(?: ?[^\d.,:\s]\D*)?")

_INDIFFERENT = frozenset(map(normalize, ["dontcare", "dont care", "don't care", "do not care"]))
_UNSET = frozenset(["", "none", "not mentioned"])


class Quantity(NamedTuple):
    kind: Literal["time", "number"]
    amount: float  # a time counts minutes


def _minutes(text: str) -> int | None:
    found = _TIME.fullmatch(text) or _HOUR.fullmatch(text)
    if not found:
        return None
    hour, minute, half = found.groups()
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    return 60 * hours + int(minute or 0)


@functools.lru_cache(maxsize=2**16)
def canonical(value: str) -> str:
    """One spelling for all of a value's: "9:15" is "09:15", and "30.0" is "30"."""
    text = _DECIMAL_COMMA.sub(r"\1.\2", normalize(value))
    if (minutes := _minutes(text)) is not None:
        return f"{minutes // 60:02}:{minutes % 60:02}"
    if _NUMBER.fullmatch(text):
        plain = f"{Decimal(text.replace(',', '')):f}"
        return plain.rstrip("0").rstrip(".") if "." in plain else plain
    return text


def quantity(value: str) -> Quantity | None:
    """A time of day or an amount, with or without its unit; None for anything else."""
    text = canonical(value)
    if (minutes := _minutes(text)) is not None:
        return Quantity("time", minutes)
    found = _AMOUNT.fullmatch(text)
    return Quantity("number", float(found[1].replace(",", ""))) if found else None


def is_unset(value: str) -> bool:
    return canonical(value) in _UNSET


def constrains(value: str) -> bool:
    """False for an unset slot, and for one about which the user does not care."""
    return not is_unset(value) and canonical(value) not in _INDIFFERENT
