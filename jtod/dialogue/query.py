"""What a search asks of a table, and how a state's value spells that.

    petrol or hybrid        not diesel         aircon and satnav      contains golf
    at least 6              over 15000         exactly 4              at least 8000 and under 12000

A bare value means `is`, or a bound on an `at_least` or `at_most` column.
"""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from jtod.dialogue.schema import Domain

Operator = Literal["is", "not", "contains", "at_least", "at_most", "above", "below"]

LOWER: tuple[Operator, ...] = ("at_least", "above")
UPPER: tuple[Operator, ...] = ("at_most", "below")
WORDS: dict[Operator, str] = {
    "is": "exactly",
    "not": "not",
    "contains": "contains",
    "at_least": "at least",
    "at_most": "at most",
    "above": "over",
    "below": "under",
}
_OPERATORS = {word: operator for operator, word in WORDS.items()}
_WORDED = re.compile(rf"({'|'.join(_OPERATORS)}) (.+)")


class Filter(NamedTuple):
    """A row meets `is` with any of the values, and `not` with none. A list has its items."""

    column: str
    operator: Operator
    values: tuple[str, ...]

    @property
    def is_bound(self) -> bool:
        return self.operator in LOWER + UPPER


class Order(NamedTuple):
    column: str
    sign: int  # 1 puts the highest first, and -1 the lowest
    near: str = ""  # or else the nearest to this value


def bare_operator(domain: Domain, column: str) -> Operator:
    return (
        "at_least" if column in domain.at_least else "at_most" if column in domain.at_most else "is"
    )


def write_filters(domain: Domain, filters: Iterable[Filter]) -> dict[str, str]:
    """As the slots of a state."""
    parts: dict[str, list[str]] = {}
    for column, operator, values in filters:
        word = "" if operator == bare_operator(domain, column) else f"{WORDS[operator]} "
        parts.setdefault(column, []).append(word + " or ".join(values))
    return {column: " and ".join(texts) for column, texts in parts.items()}


def read_filters(
    domain: Domain, column: str, text: str, is_value: Callable[[str], bool]
) -> list[Filter]:
    """What `is_value` is never taken apart, so "bed and breakfast" stays one value."""

    def split(whole: str, word: str) -> list[str]:
        return [whole] if word not in whole or is_value(whole) else whole.split(word)

    filters, parts = [], split(text, " and ")
    while parts:
        size = next(
            (n for n in range(len(parts), 1, -1) if _ends_in_a_value(parts[:n], is_value)), 1
        )
        part, parts = " and ".join(parts[:size]), parts[size:]
        operator, worded = bare_operator(domain, column), _WORDED.fullmatch(part)
        if worded and not is_value(part):
            operator, part = _OPERATORS[worded[1]], worded[2]
        filters.append(Filter(column, operator, tuple(split(part, " or "))))
    return filters


def _ends_in_a_value(parts: list[str], is_value: Callable[[str], bool]) -> bool:
    return is_value(" and ".join(parts).removeprefix("not "))
