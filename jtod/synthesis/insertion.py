"""The places in a dialogue at which a chat is tried, and what each is to be about."""

import random
from typing import NamedTuple

from jtod.config import Setting
from jtod.dialogue.types import GENERAL, Dialogue, Turn
from jtod.synthesis.topics import Topic, Topics

# The turns that a chat is planned to have. The paper's average about 3, 2.6 and 2, but a small
# model's fourth turn seldom has anything to add.
_LENGTHS: dict[Setting, tuple[int, ...]] = {
    "initial": (2, 3),
    "transition": (2, 3),
    "multiple": (2,),
}


class InsertionPoint(NamedTuple):
    dialogue: Dialogue
    place: int  # the number of the task turn that the chat comes before
    subject: Topic | None  # None if no task has come up yet
    target: Topic | None  # None if that turn offers none
    length: int

    @property
    def next_turn(self) -> Turn:
        return self.dialogue.turns[self.place]

    @property
    def last_turn(self) -> Turn | None:
        return self.dialogue.turns[self.place - 1] if self.place else None


def find_insertion_points(
    dialogue: Dialogue, setting: Setting, topics: Topics, seed: int
) -> list[InsertionPoint]:
    """The setting's points, except for those beside a chat turn that the dialogue already has."""
    points = []
    for place in _places(dialogue, setting):
        turn, earlier = dialogue.turns[place], dialogue.turns[:place]
        if all(each.mode == "task" for each in (*earlier[-1:], turn)):
            chance = random.Random(f"{seed} {dialogue.id} {place}")
            subject = topics.subject(earlier)
            target = topics.target(turn, earlier, subject, chance)
            length = chance.choice(_LENGTHS[setting])
            points.append(InsertionPoint(dialogue, place, subject, target, length))
    return points


def _places(dialogue: Dialogue, setting: Setting) -> list[int]:
    every = list(range(len(dialogue.turns)))
    if setting != "transition":
        return every[:1] if setting == "initial" else every[1:]
    starts: dict[str, int] = {}
    for place, turn in enumerate(dialogue.turns):
        if turn.domain != GENERAL:
            starts.setdefault(turn.domain, place)
    return list(starts.values())[1:2]
