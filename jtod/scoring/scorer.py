"""Scoring predictions against one split, by one protocol."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from jtod.corpora.corpus import Corpus, Split
from jtod.corpora.selection import Selection
from jtod.dialogue.types import Dialogue, Prediction
from jtod.errors import UserError
from jtod.scoring import bleu, bootstrap
from jtod.scoring.conventions import Conventions
from jtod.scoring.diagnosis import Diagnoser, Diagnosis
from jtod.scoring.gold import GoldDialogue
from jtod.scoring.judge import PROTOCOLS, Said, Verdict, estimate_active_domains, judge
from jtod.scoring.mixed import mixed_scores
from jtod.scoring.multiwoz.legacy import LegacyMultiWoz
from jtod.scoring.multiwoz.standard import StandardMultiWoz
from jtod.scoring.names import Names
from jtod.scoring.notes import notes
from jtod.scoring.predictions import Predictions
from jtod.scoring.richness import richness
from jtod.scoring.tracking import state_tracking
from jtod.scoring.volunteered import volunteered
from jtod.utils import cache

# By a corpus's benchmark and the protocol. Any other corpus is read by its schema.
_CONVENTIONS: dict[tuple[str | None, str], Callable[[Any], Conventions]] = {
    ("multiwoz", "standard"): StandardMultiWoz,
    ("multiwoz", "legacy"): LegacyMultiWoz,
}
_GOLD = TypeAdapter(list[GoldDialogue])
_MISSING_NAMED = 5


@dataclass(frozen=True)
class Result:
    summary: dict[str, Any]
    verdicts: dict[str, Verdict]
    # By dialogue: 1 (0 if it is all chat), inform, success, then BLEU's counts.
    tallies: dict[str, list[int]]
    predictions: Predictions  # with the schema's names for domains and slots
    diagnose: Callable[[Dialogue], dict[str, Diagnosis]]  # by domain; only a report asks


def _rounded(figures: Mapping[str, float]) -> dict[str, float]:
    return {name: round(value, 4) for name, value in figures.items()}


class Scorer:
    def __init__(self, corpus: Corpus, split: Split, protocol: str, selection: Selection) -> None:
        corpus.require(split)
        self._selection = selection
        self.corpus, self.split, self.protocol = corpus, split, protocol
        self._conventions = _CONVENTIONS.get((corpus.benchmark, protocol), Conventions)(corpus)
        self._names = Names(corpus.domains, self._conventions.slot_aliases)
        chosen = selection.apply(self._gold_dialogues(selection.read_limit))
        self.gold = {dialogue.id: dialogue for dialogue in chosen}

    def score(self, predictions: Predictions) -> Result:
        self._check(predictions)
        predictions, unknown_names = self._names.read(predictions)
        # In the file's order, on which one of the richness figures depends.
        turns = [turn for dialogue in predictions.values() for turn in dialogue]
        has_states = all(turn.state is not None for turn in turns)
        has_domains = all(turn.active_domains is not None for turn in turns)
        said = {
            name: self._said(self.gold[name], dialogue, has_states, has_domains)
            for name, dialogue in predictions.items()
        }
        rules = PROTOCOLS[self.protocol]
        verdicts = {
            name: judge(self.gold[name], said[name], rules, self._conventions) for name in said
        }
        tallies = {name: self._tally(self.gold[name], said[name], verdicts[name]) for name in said}
        table = np.array([tallies[name] for name in sorted(tallies)])
        replies = [turn.response for talk in said.values() for turn in talk]
        summary = {
            **_rounded(self._figures(table.sum(0).tolist())),
            "intervals": bootstrap.intervals(table, self._figures),
            "protocol": self.protocol,
            "data": self.corpus.name,
            "split": self.split,
            "selection": str(self._selection),
            **self._coverage(predictions),
            "states": "predicted" if has_states else "gold",
            "unknown_names": unknown_names,
            "unknown_placeholders": self._unknown_placeholders(turns),
            **self._by_domain(list(verdicts.values())),
            **volunteered(self.gold, said, self._conventions),
            "richness": _rounded(richness(replies)) if replies else None,
            "state_tracking": self._tracking(said) if has_states else None,
        }
        if any(self.gold[name].chats for name in predictions):
            summary["mixed"] = _rounded(
                mixed_scores(self.gold, predictions, tallies, self._figures)
            )
        summary["notes"] = [
            *notes(summary, turns, self._selection),
            *filter(None, [rules.note, self._conventions.note]),
        ]

        def diagnose(dialogue: Dialogue) -> dict[str, Diagnosis]:
            gold = self.gold[dialogue.id]
            oracle = self._said(gold, predictions[dialogue.id], False, has_domains)
            diagnoser = Diagnoser(dialogue, gold, said[dialogue.id], rules, self._conventions)
            return diagnoser.diagnose(verdicts[dialogue.id], oracle)

        return Result(summary, verdicts, tallies, predictions, diagnose)

    def succeeds(self, name: str, turns: Sequence[Prediction]) -> bool:
        """Only the verdict on one of jtod's own dialogues, which is much quicker than `score`."""
        gold, has_domains = self.gold[name], all(t.active_domains is not None for t in turns)
        said = self._said(gold, turns, True, has_domains)
        return judge(gold, said, PROTOCOLS[self.protocol], self._conventions).success

    def compare(self, first: Result, second: Result) -> dict[str, Any]:
        """A paired bootstrap test of two systems, on the dialogues that both have."""
        shared = sorted(first.tallies.keys() & second.tallies.keys())
        if not shared:
            raise UserError("the two predictions files have no dialogue in common")
        ours, theirs = (np.array([result.tallies[n] for n in shared]) for result in (first, second))
        return {"dialogues": len(shared), **bootstrap.paired_test(ours, theirs, self._figures)}

    def _gold_dialogues(self, limit: int | None) -> list[GoldDialogue]:
        def make() -> bytes:
            chats = self.corpus.chat_replies(self.split, limit)
            tasks = self._conventions.gold(self.split, limit)
            return _GOLD.dump_json([replace(d, chats=chats.get(d.id, {})) for d in tasks])

        content = self._conventions.corpus.fingerprint(self.split)
        key = cache.key(content, type(self._conventions).__name__, str(limit))
        return _GOLD.validate_json(cache.entry("answer-keys", key, make))

    def _check(self, predictions: Predictions) -> None:
        for name, turns in predictions.items():
            if name not in self.gold:
                raise UserError(
                    f"the {self.split} split of {self.corpus.name} has no dialogue '{name}'"
                    + (f" among {self._selection}" if self._selection != Selection() else "")
                )
            if len(turns) > (known := self.gold[name].length):
                raise UserError(
                    f"dialogue '{name}' has {known} turns, but {len(turns)} are predicted"
                )
        if not any(predictions.values()):
            raise UserError("there is no predicted turn to score")

    def _said(
        self, gold: GoldDialogue, turns: Sequence[Prediction], has_states: bool, has_domains: bool
    ) -> list[Said]:
        turns = [turn for number, turn in enumerate(turns) if number not in gold.chats]
        states = [
            self._conventions.state(turn.state or {}) if has_states else truth.state
            for turn, truth in zip(turns, gold.turns, strict=False)
        ]
        given = [turn.active_domains or () for turn in turns]
        domains = given if has_domains else estimate_active_domains(states)
        responses = [self._conventions.response(turn.response) for turn in turns]
        return list(map(Said, responses, states, domains))

    def _tally(self, gold: GoldDialogue, turns: Sequence[Said], verdict: Verdict) -> list[int]:
        counts = [
            bleu.count(self._conventions.bleu_tokens(turn.response), truth.response.split())
            for turn, truth in zip(turns, gold.turns, strict=False)
        ]
        summed = map(sum, zip([0] * bleu.COUNTS, *counts, strict=True))
        has_task = bool(gold.turns or not gold.chats)
        return [int(has_task), has_task and verdict.inform, has_task and verdict.success, *summed]

    def _rate(self, passed: int, of: int) -> float:
        return round(100 * passed / max(of, 1), 1 if self.protocol == "standard" else 4)

    def _figures(self, tally: Sequence[int]) -> dict[str, float]:
        inform, success = self._rate(tally[1], tally[0]), self._rate(tally[2], tally[0])
        fluency = (bleu.standard if self.protocol == "standard" else bleu.legacy)(tally[3:])
        combined = (inform + success) / 2 + fluency
        return {"inform": inform, "success": success, "bleu": fluency, "combined": combined}

    def _by_domain(self, verdicts: list[Verdict]) -> dict[str, dict[str, float]]:
        domains = sorted({domain for verdict in verdicts for domain in verdict.outcomes})
        about = {domain: [v for v in verdicts if domain in v.outcomes] for domain in domains}
        return {
            f"{figure}_by_domain": {
                domain: self._rate(sum(passes(v, domain) for v in some), len(some))
                for domain, some in about.items()
            }
            for figure, passes in (("inform", Verdict.informs), ("success", Verdict.succeeds))
        }

    def _tracking(self, said: Mapping[str, Sequence[Said]]) -> dict[str, float]:
        pairs = (
            (self._conventions.tracked(turn.state), truth.state)
            for name, turns in said.items()
            for turn, truth in zip(turns, self.gold[name].turns, strict=False)
        )
        slots = sum(len(domain.slots) for domain in self.corpus.domains.values())
        return _rounded(state_tracking(pairs, self._conventions.same_value, slots))

    def _coverage(self, predictions: Predictions) -> dict[str, Any]:
        missing = [name for name in self.gold if name not in predictions]
        short = [name for name, turns in predictions.items() if len(turns) < self.gold[name].length]
        return {
            "dialogues": len(predictions),
            "dialogues_in_split": len(self.gold),
            "turns": sum(map(len, predictions.values())),
            "turns_in_split": sum(dialogue.length for dialogue in self.gold.values()),
            "first_missing_dialogues": missing[:_MISSING_NAMED],
            "first_incomplete_dialogues": short[:_MISSING_NAMED],
        }

    def _unknown_placeholders(self, turns: Sequence[Prediction]) -> dict[str, int]:
        unknown = self._conventions.unknown_placeholders
        return dict(
            Counter(word for turn in turns for word in unknown(turn.response)).most_common()
        )
