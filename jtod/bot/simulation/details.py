"""The details of a booking: drawing them, and telling whether a text or a request has them."""

import random
import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from jtod.bot.simulation.clause import Said
from jtod.bot.simulation.facts import Facts, folded
from jtod.dialogue.dates import in_full
from jtod.dialogue.parsing import Value, parse, spell
from jtod.dialogue.value_types import UnreadableError

NOW = datetime(2027, 1, 6, 7)  # the bot's clock stands still, so that a seed gives the same dates
TODAY = NOW.date()

_INVENTED = {
    "mail": ["robin@example.org", "kit.marsh@example.com"],
    "phone|mobile": ["01632 960777", "07700 900456"],
    "name|customer|guest": ["Robin Hale", "Kit Marsh", "Noor Aziz"],
    "": ["standard", "large", "basic"],
}


class Detail(NamedTuple):
    text: str  # as the user says it
    value: Value


def draw_detail(
    facts: Facts, slot: str, known: Sequence[str], rng: random.Random, is_plain: bool
) -> Detail:
    """`known` has values for a slot of text. A plain day is a weekday, and a plain time 19:30."""
    match facts.types[slot]:
        case "date":
            ahead = rng.randint(1, 6 if is_plain or rng.random() < 0.6 else 40)
            day = TODAY + timedelta(ahead)
            weekday, number, month, _ = in_full(day).split()
            near = [weekday, weekday, *["tomorrow"] * (ahead == 1 and not is_plain)]
            far = [f"{number} {month}", f"{month} {number}", f"{weekday} {number} {month}"]
            return Detail(rng.choice(near if ahead < 7 else far), day)
        case "time":
            at = time(rng.randint(9, 20), rng.choice([0, 0, 15, 30, 45]))
            spoken = f"{(at.hour - 1) % 12 + 1}:{at.minute:02}".removesuffix(":00")
            spoken += "am" if at.hour < 12 else "pm"
            return Detail(spell(at) if is_plain or rng.random() < 0.5 else spoken, at)
        case "number":
            count = rng.randint(2, 7)
            return Detail(str(count), count)
        case "yes_no":
            return Detail(spell(truth := rng.random() < 0.5), truth)
    invented = next(values for name, values in _INVENTED.items() if re.search(name, slot))
    return Detail(text := rng.choice(known or invented), text)


def _squashed(value: object) -> str:
    text = spell(value) if isinstance(value, tuple) else str(value)
    return re.sub(r"^the |\W", "", folded(text))


def is_same(one: object, other: object) -> bool:
    return one == other or _squashed(one) == _squashed(other)


def _reads_as(facts: Facts, slot: str, text: str, value: object) -> bool:
    try:
        return is_same(parse(text, facts.types[slot], TODAY), value)
    except UnreadableError as error:
        return value in error.options


def misstated(facts: Facts, said: Sequence[Said], values: Mapping[str, object]) -> list[Said]:
    """Those that give a slot another value than it has."""
    return [
        each
        for each in said
        if not any(
            slot in values and _reads_as(facts, slot, each.values[0], values[slot])
            for slot in each.columns
        )
    ]


def unstated(
    facts: Facts, said: Sequence[Said], text: str, values: Mapping[str, object]
) -> list[str]:
    """The slots whose values a read-back lacks."""

    def is_stated(slot: str, value: object) -> bool:
        if isinstance(value, date | time | int | float):
            own = (each for each in said if slot in each.columns)
            return any(_reads_as(facts, slot, each.values[0], value) for each in own)
        others = "|".join(word for other, word in facts.domain.refers.items() if other != slot)
        is_swapped = others and re.search(rf"\b(?:{others}) {re.escape(folded(str(value)))}", plain)
        return _squashed(value) in _squashed(text) and not is_swapped

    plain = folded(text)
    return [slot for slot, value in values.items() if not is_stated(slot, value)]
