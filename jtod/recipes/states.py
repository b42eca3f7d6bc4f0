"""Mending the training states where they differ from what the user has said.

When a user accepts an offer, the labels often add the entity's name to the state. The model reads
that offer with a placeholder, so such a label can only teach it to make a name up. Other values are
often labelled a turn late or early, which teaches a model with a short history to miss or to guess.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from jtod.dialogue.schema import Schema
from jtod.dialogue.types import Dialogue, State, Turn

_LETTERS_COMPARED = 5  # users shorten and misspell names, but seldom at the start
_MOST_TURNS_MOVED = 3


def _is_said(name: str, user_text: str) -> bool:
    words = [word for word in name.split() if word != "the"] or [name]
    return f" {' '.join(words)[:_LETTERS_COMPARED].rstrip()}" in user_text


def with_said_names(dialogue: Dialogue, schema: Schema) -> Iterator[Turn]:
    user_text = ""
    for turn in dialogue.turns:
        user_text += f" {turn.user}"
        state = {
            domain: {
                slot: value
                for slot, value in slots.items()
                if slot != schema.domains[domain].key or _is_said(value, user_text)
            }
            for domain, slots in turn.state.items()
        }
        yield replace(turn, state={domain: slots for domain, slots in state.items() if slots})


def with_timely_values(turns: Sequence[Turn], schema: Schema) -> list[Turn]:
    """Each value enters the state in the turn in which the user says it, if one is near."""
    states: list[State] = [{} for _ in turns]
    for domain, rules in schema.domains.items():
        for slot in rules.slots:
            values = [turn.state.get(domain, {}).get(slot, "") for turn in turns]
            for state, value in zip(states, _timely(values, turns, domain, slot), strict=True):
                state.setdefault(domain, {})[slot] = value
    return [replace(t, state=schema.ordered(s)) for t, s in zip(turns, states, strict=True)]


def _timely(values: list[str], turns: Sequence[Turn], domain: str, slot: str) -> list[str]:
    """One slot's value in each turn."""
    starts = [n for n, value in enumerate(values) if value != (values[n - 1] if n else "")]
    timely = list(values)
    for last, start, end in zip([-1, *starts], starts, [*starts[1:], len(values)], strict=False):
        value, before = values[start], timely[start - 1] if start else ""
        if not value and end < len(values) and values[end] == before:  # it was only forgotten
            timely[start:end] = [before] * (end - start)
        elif value and value != before:
            cue = slot if value in ("yes", "no") else value + " " * value.isdigit()
            earlier = range(start - 1, max(last, start - 1 - _MOST_TURNS_MOVED), -1)
            later = range(start + 1, min(end, start + 1 + _MOST_TURNS_MOVED))
            near = (n for n in itertools.chain(earlier, later) if turns[n].domain == domain)
            said = (n for n in (start, *near) if f" {cue}" in f" {turns[n].user} ")
            place = next(said, start)
            for number in range(min(start, place), max(start, place)):
                timely[number] = value if place < start else before
    return timely
