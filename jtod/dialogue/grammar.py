"""States, acts and replies as the model reads and writes them.

A text is a list of parts. Control words are `Marker`s and all else is plain `str`, so no value
can pass for a control word by spelling one.
"""

import functools
import re
from collections.abc import Collection, Iterable

from jtod.dialogue.text import normalize
from jtod.dialogue.types import Act, State

_PLACEHOLDER = re.compile(r"\[value_(\w+)\]")
_GREETING = "greet"


class Marker(str):
    """A control word, such as [hotel] or [value_area]."""

    __slots__ = ()


@functools.lru_cache(maxsize=2**12)
def marker(name: str) -> Marker:
    return Marker(f"[{name}]")


@functools.lru_cache(maxsize=2**12)
def placeholder(slot: str) -> Marker:
    return Marker(f"[value_{slot}]")


def name_of(part: str) -> str | None:
    """The x of the marker [x]."""
    return part[1:-1] if isinstance(part, Marker) and part.startswith("[") else None


def slot_of(part: str) -> str | None:
    """The x of the marker [value_x]."""
    return part[7:-1] if isinstance(part, Marker) and part.startswith("[value_") else None


def placeholders_in(text: str) -> list[str]:
    return _PLACEHOLDER.findall(text)


def read_markers(text: str) -> list[str]:
    """The parts of a model's output that was saved as a string."""
    return [Marker(word) if word.startswith("[") else word for word in text.split()]


def write_reply(delexicalized: str, slots: Collection[str]) -> list[str]:
    """Cuts the text at the placeholders of `slots`, even inside a word."""
    parts: list[str] = []
    done = 0
    for found in _PLACEHOLDER.finditer(delexicalized):
        if found[1] in slots:
            parts += [delexicalized[done : found.start()].strip(), Marker(found[0])]
            done = found.end()
    return [part for part in [*parts, delexicalized[done:].strip()] if part]


def normalize_reply(delexicalized: str) -> str:
    """Normalises the text around the placeholders."""
    text = delexicalized.lower()
    parts = write_reply(text, placeholders_in(text))
    return " ".join(part if isinstance(part, Marker) else normalize(part) for part in parts)


def write_state(state: State) -> list[str]:
    """[hotel] [value_area] east [value_stars] 4 [train] [value_day] friday"""
    parts: list[str] = []
    for domain, slots in state.items():
        parts.append(marker(domain))
        for slot, value in slots.items():
            parts += [placeholder(slot), value]
    return parts


def parse_state(parts: Iterable[str], domains: Collection[str]) -> State:
    """Reads whatever a model wrote. What belongs to no domain and slot is passed over."""
    words: dict[str, dict[str, list[str]]] = {}
    domain = slot = ""
    for part in parts:
        if (name := name_of(part)) in domains:
            domain = str(name)
        elif (new_slot := slot_of(part)) and domain:
            slot = new_slot
            words.setdefault(domain, {})[slot] = []
        elif not isinstance(part, Marker) and slot in words.get(domain, {}):
            words[domain][slot].append(part)
    return {
        domain: {slot: " ".join(value) for slot, value in slots.items()}
        for domain, slots in words.items()
    }


def write_acts(acts: Iterable[Act]) -> list[str]:
    """[hotel] [inform] name area [general] [reqmore]; a greeting is a group of its own."""
    parts: list[str] = []
    last = Act("", "")
    for act in acts:
        opens_group = act.domain != last.domain or last.intent == _GREETING
        if opens_group:
            parts.append(marker(act.domain))
        if opens_group or act.intent != last.intent:
            parts.append(marker(act.intent))
        if act.slot:
            parts.append(act.slot)
        last = act
    return parts


def write_user_acts(acts: Iterable[Act]) -> list[str]:
    """[hotel] inform request [value_phone] [general] thank; an intent is a plain word."""
    parts: list[str] = []
    last = Act("", "")
    for act in acts:
        if act.domain != last.domain:
            parts.append(marker(act.domain))
        if act[:2] != last[:2]:
            parts.append(act.intent)
        if act.slot:
            parts.append(placeholder(act.slot))
        last = act
    return parts


def parse_user_acts(parts: Iterable[str], domains: Collection[str]) -> tuple[Act, ...]:
    acts: list[Act] = []
    domain = intent = ""
    for part in parts:
        if (name := name_of(part)) in domains:
            domain, intent = str(name), ""
        elif (slot := slot_of(part)) and intent:
            if not acts[-1].slot:  # the bare intent gives way to its first slot
                acts.pop()
            acts.append(Act(domain, intent, slot))
        elif domain and not isinstance(part, Marker) and part.split():
            acts += [Act(domain, word) for word in part.split()]
            intent = acts[-1].intent
    return tuple(dict.fromkeys(acts))


def parse_acts(parts: Iterable[str], domains: Collection[str]) -> tuple[Act, ...]:
    groups: list[tuple[str, str, list[str]]] = []
    domain = ""
    slots: list[str] = []
    for part in parts:
        name = name_of(part)
        if name in domains:
            domain, slots = str(name), []
        elif name and domain and not slot_of(part):
            slots = []
            groups.append((domain, name, slots))
        elif not isinstance(part, Marker):
            slots += part.split()
    return tuple(Act(d, intent, slot) for d, intent, named in groups for slot in named or [""])
