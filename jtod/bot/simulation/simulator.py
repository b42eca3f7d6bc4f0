"""Many simulated users at once, and their figures."""

import random
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, Protocol

from jtod.bot.booking import BookingRequest
from jtod.bot.booking_service import BookingService
from jtod.bot.simulation.details import NOW
from jtod.bot.simulation.facts import facts_of
from jtod.bot.simulation.goals import Goal, Goals, is_multiwoz
from jtod.bot.simulation.judge import Call, Judge, Verdict
from jtod.bot.simulation.openings import Openings
from jtod.bot.simulation.reading import Reader, Reading
from jtod.bot.simulation.user import Agenda, Move
from jtod.bot.simulation.wording import Wording
from jtod.corpora.corpus import Corpus
from jtod.dialogue.types import REFERENCE
from jtod.utils import cache
from jtod.utils.progress import progress_bar

MAX_TURNS = 20
_AT_ONCE = 48  # more than a batch, so that one is always full


class _Reply(Protocol):
    @property
    def text(self) -> str: ...


class Chat(Protocol):
    """All that the simulator uses of a bot."""

    def send(self, message: str) -> _Reply: ...


class Recorder:
    """A booking function that books nothing. `service` keeps its ledger in memory."""

    def __init__(self) -> None:
        self.service = BookingService(self, now=lambda: NOW)
        self.answers: dict[str, Sequence[str]] = {}  # by domain, what a booking also gives
        self._calls: dict[str, list[Call]] = defaultdict(list)
        self._lock = threading.Lock()

    def __call__(self, request: BookingRequest) -> dict[str, str]:
        number = int(cache.digest(request.conversation, repr(request))[:8], 16)
        slots = (REFERENCE, *self.answers.get(request.domain, ()))
        receipt = {slot: f"{slot[0].upper()}{number % 900_000 + 100_000}" for slot in slots}
        with self._lock:
            self._calls[request.conversation].append(Call(request, receipt))
        return receipt

    def take(self, conversation: str) -> list[Call]:
        with self._lock:
            return self._calls.pop(conversation, [])


class Simulator:
    """`chat` opens a conversation with a given id, whose bookings go to the `recorder`."""

    def __init__(self, corpus: Corpus, chat: Callable[[str], Chat], recorder: Recorder) -> None:
        self.world, self._chat, self._recorder = facts_of(corpus), chat, recorder
        self._goals, self._reader = Goals(corpus, self.world), Reader(self.world)
        self._openings = Openings(corpus, self._reader) if is_multiwoz(corpus) else None
        self._stop = threading.Event()
        for name, facts in self.world.items():
            if not facts.has_table:
                recorder.answers[name] = [s for s in facts.domain.answer if s not in facts.details]

    def run(self, dialogues: int, seed: int = 0) -> list[Verdict]:
        """A dialogue's goals and words depend only on the seed, its number and the replies."""
        ids = [f"simulated-{seed}-{number}" for number in range(dialogues)]
        goals = [self._goals.draw(random.Random(f"goals of {id}")) for id in ids]
        verdicts = []
        with (
            ThreadPoolExecutor(_AT_ONCE, "jtod-user") as pool,
            progress_bar("Simulating", " dialogues", dialogues) as bar,
        ):
            try:
                for verdict in pool.map(self.converse, ids, goals):
                    verdicts.append(verdict)
                    bar.update()
            except BaseException:  # Ctrl-C should not wait for whole dialogues
                self._stop.set()
                raise
        return verdicts

    def converse(self, id: str, goals: Sequence[Goal]) -> Verdict:
        chat, judge, rng = self._chat(id), Judge(self.world, goals), random.Random(id)
        turns, chosen = judge.verdict.turns, {}

        def send(move: Move) -> Reading:
            text = chat.send(move.text).text
            reading = self._reader.read(text, move.domain, move.subject, move.asked)
            judge.observe(move, reading, self._recorder.take(id))
            return reading

        for goal in goals:
            facts = self.world[goal.domain]
            wording = Wording(facts, rng, self._openings is not None)
            agenda = Agenda(goal, facts, wording, rng)
            first = agenda.open(None if turns else self._openings)
            lead = wording.say("next_goal" if turns else "hello")
            move: Move | None = replace(first, text=f"{lead} {first.text}".strip())
            while move and len(turns) < MAX_TURNS and not self._stop.is_set():
                move = agenda.respond(send(move))
            chosen[goal.domain] = agenda.chosen
            if move:
                return judge.close(chosen, gave_up=True)
        if len(turns) < MAX_TURNS:  # a bot that takes thanks for a yes books here
            send(replace(turns[-1].move, text=wording.say("bye"), agrees=False, corrects=False))
        return judge.close(chosen, gave_up=False)

    def figures(self, verdicts: Sequence[Verdict]) -> dict[str, Any]:
        by_feature: dict[str, list[Verdict]] = defaultdict(list)
        for verdict in verdicts:
            features = {f for goal in verdict.goals for f in goal.features(self.world[goal.domain])}
            domains = {f"domain {goal.domain}" for goal in verdict.goals if len(self.world) > 1}
            for feature in features | domains:
                by_feature[feature].append(verdict)
        faults = Counter(fault for v in verdicts for fault in {f.fault for f in v.findings})
        return {
            "dialogues": len(verdicts),
            "success": _percent([verdict.succeeds for verdict in verdicts]),
            "wrong_bookings": sum(verdict.count("wrong booking") for verdict in verdicts),
            "false_statements": sum(verdict.count("false statement") for verdict in verdicts),
            "mean_turns": round(sum(len(verdict.turns) for verdict in verdicts) / len(verdicts), 2),
            "success_without_correction": _percent([verdict.is_smooth for verdict in verdicts]),
            "success_by_goal": {
                feature: _percent([verdict.succeeds for verdict in each])
                for feature, each in sorted(by_feature.items())
            },
            "dialogues_by_fault": dict(sorted(faults.items())),
        }


def _percent(outcomes: Sequence[bool]) -> float:
    return round(100 * sum(outcomes) / len(outcomes), 1)
