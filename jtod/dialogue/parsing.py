"""What a user's words mean as a value of a type. It is read strictly, or not at all."""

import re
from collections.abc import Iterable
from datetime import date, time

from jtod.dialogue.amounts import read_amount
from jtod.dialogue.dates import in_full, read_date
from jtod.dialogue.schema import Domain
from jtod.dialogue.times import MINUTES_A_DAY, read_minutes
from jtod.dialogue.value_types import Convention, UnreadableError, ValueType, plain
from jtod.dialogue.values import constrains

Value = str | int | float | date | time | bool | tuple[str, ...]

TRUTH = {
    **dict.fromkeys(["yes", "y", "true", "t", "1", "x", "✓", "✔"], True),
    **dict.fromkeys(["no", "n", "false", "f", "0", "✗", "✘"], False),
}
_NOUNS = {"number": "number", "date": "date", "time": "time of day", "yes_no": "yes or no"}
# A slash parts Thai/Lao, but not A/C or 24/7.
_BETWEEN_ITEMS = re.compile(r"[;|]|(?<!\d),|,(?!\d)|(?<=[^\W\d]{3}) ?/ ?(?=[^\W\d]{3})")
_TYPICAL_NAMES: dict[ValueType, str] = {
    "time": r"time|leave|leaves|leaveat|arrives?|arriveby|departs|opens|closes|opening|closing",
    "date": r"day|date|check_?in|check_?out",
    "number": r"people|persons|guests|adults|children|nights|days|stay|quantity|count|number_of"
    r"|tickets|seats|players|passengers|attendees|weeks|hours",
}
_ANY_DAY = date(2001, 1, 1)


def parse(text: str, kind: ValueType, today: date, convention: Convention | None = None) -> Value:
    """All of `text`, as typed or normalised, as a value of that type.

    number   an int, or a float if it is not whole: "six people", "1.2k"
    date     a `datetime.date`, which may be past: "the day after tomorrow", "4 March"
    time     a `datetime.time`: "2pm", "half past seven in the evening"
    yes_no   a bool
    list     a tuple of its items
    text     the text itself

    Raises `UnreadableError` rather than guess: for "31 February" and "soon", and with `options`
    for "03/04" (unless `convention` says the order) and "at 7". The options are such values too.
    """
    value: Value | None
    match kind:
        case "number":
            value = _number(text, convention)
        case "date":
            value = read_date(text, today, convention)
        case "time":
            value = _time(text)
        case "yes_no":
            value = TRUTH.get(plain(text))
        case "list":
            value = items(text)
        case _:
            value = text
    if value is None:
        raise not_a(kind, text)
    return value


def not_a(kind: ValueType, text: str) -> UnreadableError:
    return UnreadableError(text, f"is no {_NOUNS[kind]} that I can read")


def spell(value: Value) -> str:
    """For a read-back: "Friday 8 January 2027", "14:00", "6". `parse` reads it as that value."""
    match value:
        case bool():
            return "yes" if value else "no"
        case date():
            return in_full(value)
        case time():
            return f"{value:%H:%M}"
        case tuple():
            return ", ".join(value)
    return str(value)


def items(text: str) -> tuple[str, ...]:
    """Of a list such as `aircon; satnav` or `["Thai", "Lao"]`."""
    return tuple(filter(None, (item.strip(" \"'[]") for item in _BETWEEN_ITEMS.split(text))))


def slot_type(domain: Domain, slot: str, values: Iterable[str] = ()) -> ValueType:
    """By the schema's `types`, else by the `values` that dialogues give it, else by its name.

    Where the domain has a table, ask `Listing.type_of`, which knows the columns too.
    """
    if slot in domain.types:
        return domain.types[slot]
    named, given = type_by_name(slot), set(filter(constrains, values))
    if not given:
        return named
    kinds: list[ValueType] = ["number", "date", "time"]
    for kind in sorted(kinds, key=named.__ne__):
        if 2 * sum(_has_form(value, kind) for value in given) > len(given):
            return kind
    return "text"


def type_by_name(name: str) -> ValueType:
    """What a slot or column such as `pickup_time` usually holds."""
    for kind, words in _TYPICAL_NAMES.items():
        if re.search(rf"(?:^|_|^book)(?:{words})(?:$|_)", name):
            return kind
    return "text"


def _has_form(text: str, kind: ValueType) -> bool:
    try:
        parse(text, kind, _ANY_DAY)
    except UnreadableError as error:
        return bool(error.options)
    return True


def _number(text: str, convention: Convention | None) -> int | float | None:
    if not (amount := read_amount(text)):
        return None
    if amount.unit == "m":
        raise UnreadableError(text, "could be millions, metres or minutes")
    number = amount.as_typed(convention)
    return int(number) if number.is_integer() else number


def _time(text: str) -> time | None:
    try:
        minutes = read_minutes(text, is_spoken=True)
    except UnreadableError as error:
        options = (time(*divmod(each, 60)) for each in error.options if isinstance(each, int))
        raise UnreadableError(text, error.reason, tuple(options)) from None
    return None if minutes is None or minutes >= MINUTES_A_DAY else time(*divmod(minutes, 60))
