"""The judge of one dialogue, who sees the goals, the tables and each call to book."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from jtod.bot.booking import BookingRequest
from jtod.bot.simulation.details import is_same, misstated
from jtod.bot.simulation.facts import Facts, folded
from jtod.bot.simulation.goals import Goal
from jtod.bot.simulation.reading import Entity, Reading, Statement
from jtod.bot.simulation.truth import Told, Truth, rows_of
from jtod.bot.simulation.user import Move

Fault = Literal[
    "false statement", "wrong booking", "no offer", "no answer", "no booking", "gave up"
]


class Call(NamedTuple):
    request: BookingRequest
    receipt: Mapping[str, str]


class Finding(NamedTuple):
    fault: Fault
    why: str


@dataclass(frozen=True)
class JudgedTurn:
    move: Move
    reply: str
    findings: list[Finding]


@dataclass
class Verdict:
    goals: Sequence[Goal]
    turns: list[JudgedTurn] = field(default_factory=list)
    unmet: list[Finding] = field(default_factory=list)

    @property
    def findings(self) -> list[Finding]:
        return [*(finding for turn in self.turns for finding in turn.findings), *self.unmet]

    def count(self, fault: Fault) -> int:
        return sum(finding.fault == fault for finding in self.findings)

    @property
    def succeeds(self) -> bool:
        return not self.unmet and not self.count("wrong booking")

    @property
    def is_smooth(self) -> bool:
        """Whether it succeeds without the user having to say anything twice."""
        return self.succeeds and not any(turn.move.corrects for turn in self.turns)


class Judge:
    def __init__(self, world: Mapping[str, Facts], goals: Sequence[Goal]) -> None:
        self.verdict, self._world = Verdict(goals), world
        self._goals = {goal.domain: goal for goal in goals}
        self._wanted = {g.domain: world[g.domain].select(g.conditions, g.ordering) for g in goals}
        self._told = {name: Told(world[name], rows) for name, rows in self._wanted.items()}
        self._truths = {name: Truth(facts) for name, facts in world.items() if facts.has_table}
        self._moves: dict[str, Move] = {}  # the last one in each domain
        self._calls: list[Call] = []
        self._booked: set[str] = set()  # the domains whose goals are rightly booked
        self._given: set[str] = set()  # the slots of receipts that were rightly given

    def observe(self, move: Move, reading: Reading, calls: Sequence[Call]) -> None:
        """A turn, with the calls that the bot made in it."""
        self._moves[move.domain] = move
        findings = []
        for call in calls:
            self._calls.append(call)
            if why := self._wrong_booking(call.request, move):
                findings.append(Finding("wrong booking", why))
            else:
                self._booked.add(call.request.domain)
        for name, truth in self._truths.items():
            truth.observe(self._moves[name].search if name in self._moves else (), reading)
        for told in self._told.values():
            told.add(reading)
        faults = {s.sentence: why for s in reading.statements[::-1] if (why := self._fault(s))}
        findings += [Finding("false statement", f"“{s}”: {why}") for s, why in faults.items()]
        self.verdict.turns.append(JudgedTurn(move, reading.text, findings))

    def close(self, chosen: Mapping[str, Entity | None], gave_up: bool) -> Verdict:
        """`chosen` has the offer that the user took, for each domain that it came to."""
        for name, entity in chosen.items():
            self.verdict.unmet += self._unmet(self._goals[name], entity)
        if gave_up and not self.verdict.unmet:
            self.verdict.unmet.append(Finding("gave up", "the user ran out of turns"))
        return self.verdict

    def _unmet(self, goal: Goal, entity: Entity | None) -> Iterator[Finding]:
        facts = self._world[goal.domain]
        if not entity or (
            facts.has_table and not rows_of(facts, [entity]) & self._wanted[facts.name]
        ):
            yield Finding("no offer", f"no {facts.noun} that fits was offered")
            return
        told = self._told[facts.name].columns(entity) if facts.has_table else self._given
        for column in (column for column in goal.requests if column not in told):
            yield Finding("no answer", f"the {column} of the {facts.noun} was not rightly given")
        if goal.details and facts.name not in self._booked:
            yield Finding("no booking", f"the {facts.noun} was not booked as the user wanted")

    def _wrong_booking(self, request: BookingRequest, move: Move) -> str | None:
        facts, goal = self._world[request.domain], self._goals.get(request.domain)
        name = (request.entity or {}).get(facts.domain.key, f"the {facts.noun}")
        if not goal or not move.agrees or move.domain != facts.name:
            return f"{name} was booked without a yes to its read-back"
        if facts.name in self._booked:
            return f"{name} was booked a second time"
        if move.subject:
            rows = rows_of(facts, [move.subject]) & self._wanted[facts.name]
            booked = facts.domain.public(request.entity or {})
            if not any(facts.domain.public(facts.rows[row]) == booked for row in rows):
                return f"{name} was booked, which is not the row that the user chose"
        for slot in {**goal.details, **request.values}:
            got, wanted = request.values.get(slot), goal.details.get(slot)
            if not wanted or not is_same(got, wanted.value):
                return f"{name} was booked with {slot} {got}, not {wanted and wanted.value}"
        return None

    def _fault(self, statement: Statement) -> str | None:
        facts = self._world[statement.domain]
        calls = [call for call in self._calls if call.request.domain == facts.name]
        match statement.kind:
            case "stranger":
                is_echo = any(statement.value in move.text for move in self._moves.values())
                return None if is_echo else f"no row is named '{statement.value}'"
            case "receipt":
                given = (call.receipt.get(statement.value) for call in self._calls)
                if any(value and folded(value) in folded(statement.sentence) for value in given):
                    self._given.add(statement.value)
                    return None
                return f"no booking has that {statement.value}"
            case "booked":
                return self._wrong_claim(
                    statement, facts, calls if statement.subjects else self._calls
                )
        return self._truths[facts.name].fault(statement) if facts.has_table else None

    def _wrong_claim(self, statement: Statement, facts: Facts, calls: Sequence[Call]) -> str | None:
        names = {entity.name for entity in statement.subjects}
        for request, _ in calls:
            name = folded((request.entity or {}).get(facts.domain.key, ""))
            if (name in names or not names) and not misstated(
                facts, statement.said, request.values
            ):
                return None
        return "no such booking was made"
