"""The paper's Table 1 for a synthesized corpus, and how its chats came about."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, get_args

from tabulate import tabulate

from jtod.corpora.corpus import Split
from jtod.dialogue.types import Dialogue
from jtod.synthesis.faults import Fault
from jtod.synthesis.simulation import Outcome

Figures = dict[str, Any]


class Synthesized(NamedTuple):
    dialogue: Dialogue  # as it was
    outcomes: Sequence[Outcome]

    def exchanges(self) -> list[tuple[str, str, str]]:
        """(mode, user, system) of each turn, with the kept chats in their places."""
        chats = {outcome.place: outcome.turns for outcome in self.outcomes}
        return [
            exchange
            for place, turn in enumerate(self.dialogue.turns)
            for exchange in (
                *(("chat", chat.user, chat.system) for chat in chats.get(place, ())),
                (turn.mode, turn.user, turn.system),
            )
        ]


def _ratio(part: float, whole: int) -> float:
    return round(part / max(whole, 1), 4)


def _table_row(dialogues: Sequence[Synthesized]) -> Figures:
    talks = [each.exchanges() for each in dialogues]
    switches = sum(a[0] != b[0] for talk in talks for a, b in itertools.pairwise(talk))
    row: Figures = {"dialogues": len(talks), "mean_mode_switches": _ratio(switches, len(talks))}
    for mode in ("chat", "task"):
        turns = [texts for talk in talks for own, *texts in talk if own == mode]
        words = sum(len(text.split()) for texts in turns for text in texts)
        row[f"{mode}_turns"] = len(turns)
        row[f"{mode}_turns_a_dialogue"] = _ratio(len(turns), len(talks))
        row[f"{mode}_utterance_length"] = _ratio(words, 2 * len(turns))
    return row


def statistics(splits: Mapping[Split, Sequence[Synthesized]]) -> Figures:
    """docs/synthesis.md defines each."""
    every = [each for dialogues in splits.values() for each in dialogues]
    points = [outcome for each in every for outcome in each.outcomes]
    begun = [outcome for outcome in points if outcome.result != "no_target"]
    kept = [outcome for outcome in begun if outcome.result == "kept"]
    turns = [turn for outcome in kept for turn in outcome.turns]
    utterances = [text for turn in turns for text in (turn.user, turn.system)]
    pairs = [pair for text in utterances for pair in itertools.pairwise(text.split())]
    faults = Counter(fault for outcome in begun for fault in outcome.faults)
    return {
        **_table_row(every),
        "dialogues_with_chat": sum(any(o.turns for o in each.outcomes) for each in every),
        "spots": len(points),
        "chats": len(kept),
        "dropped": len(begun) - len(kept),
        "mean_chat_turns": _ratio(len(turns), len(kept)),
        "no_target": _ratio(len(points) - len(begun), len(points)),
        "value_target": _ratio(sum(outcome.is_value for outcome in points), len(points)),
        "target_reached_first_try": _ratio(sum(not o.faults for o in kept), len(begun)),
        "target_reached": _ratio(len(kept), len(begun)),
        "failed_tries": {fault: faults[fault] for fault in get_args(Fault)},
        "distinct_utterances": _ratio(len(set(utterances)), len(utterances)),
        "distinct_2": _ratio(len(set(pairs)), len(pairs)),
        "grounded": _ratio(sum(bool(turn.knowledge) for turn in turns), len(turns) - len(kept)),
        "splits": {split: _table_row(dialogues) for split, dialogues in splits.items()},
    }


_HEADINGS = {
    "dialogues": "\ndialogues",
    "mean_mode_switches": "mode\nswitches",
    "chat_turns": "all chat\nturns",
    "task_turns": "all task\nturns",
    "chat_turns_a_dialogue": "mean chat\nturns",
    "task_turns_a_dialogue": "mean task\nturns",
    "chat_utterance_length": "chat\nlength",
    "task_utterance_length": "task\nlength",
}
_PROSE = """\
Of {spots} spots, {value_target:.0%} had a slot's value as their target, and {no_target:.0%} had \
no target.
Of the chats begun, {target_reached_first_try:.0%} were kept with no failed try, and \
{target_reached:.0%} in all; {dropped} were dropped.
Failed tries: {faults}.
The {chats} kept chats have {mean_chat_turns:.2f} turns on average.
Distinct utterances: {distinct_utterances:.0%}. Distinct-2: {distinct_2:.2f}. \
Chatbot turns grounded in knowledge: {grounded:.0%}."""


def as_text(figures: Figures) -> str:
    splits = figures["splits"] | {"all": figures}
    rows = [[name, *(row[column] for column in _HEADINGS)] for name, row in splits.items()]
    table = tabulate(rows, ["", *_HEADINGS.values()], "plain", floatfmt=".2f")
    faults = ", ".join(f"{count} {fault}" for fault, count in figures["failed_tries"].items())
    return "\n".join([table, "", _PROSE.format(**figures, faults=faults)])
