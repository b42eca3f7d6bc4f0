"""First messages that MultiWOZ's own users wrote, with their values taken out."""

import random
import re
from collections.abc import Sequence

from jtod.bot.simulation.facts import Condition
from jtod.bot.simulation.reading import Reader
from jtod.corpora.corpus import Corpus

_DIALOGUES = 500
_WANTS_MORE = re.compile(
    r"book|reserv|ticket|\d|[{}]|wifi|internet|parking|star|price[d ](?!range)|expensive|cheap"
    r"|moderate|\b(?:not|n't|no|but|or|called|named|particular|specific|certain|hotel)\b"
)


class Openings:
    """From the dev split. A message is kept only if it says its state and nothing else."""

    def __init__(self, corpus: Corpus, reader: Reader) -> None:
        self._found: dict[str, list[tuple[set[str], str]]] = {}
        for dialogue in corpus.dialogues("dev", _DIALOGUES) if "dev" in corpus.splits else ():
            turn = dialogue.turns[0]
            if len(turn.state) != 1:
                continue
            ((domain, slots),) = turn.state.items()
            text, facts = f" {turn.user} ", reader.world[domain]
            if not slots.keys() <= {*facts.searched} or "hotel" in slots.values():
                continue
            if any(text.count(f" {value} ") != 1 for value in slots.values()):
                continue
            rest = text
            for slot, value in slots.items():
                text, rest = text.replace(f" {value} ", f" {{{slot}}} "), rest.replace(value, "")
            kinds = {piece.kind for piece in reader.scanners[domain].scan(rest)}
            if kinds <= {"word", "label", "noun"} and not _WANTS_MORE.search(rest):
                self._found.setdefault(domain, []).append((set(slots), text.strip()))

    def draw(
        self, domain: str, conditions: Sequence[Condition], rng: random.Random
    ) -> tuple[str, list[Condition]] | None:
        """A message, and those of the conditions that it says."""
        values = {each.column: each.values[0].lower() for each in conditions}
        fitting = [found for found in self._found.get(domain, ()) if found[0] <= values.keys()]
        if not fitting or "hotel" in values.values():
            return None
        slots, text = rng.choice(fitting)
        return text.format(**values), [each for each in conditions if each.column in slots]
