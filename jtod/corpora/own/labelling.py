"""Checking a dialogue against its schema, and deriving the labels that it leaves out."""

from collections.abc import Collection, Sequence

from jtod.corpora.corpus import plain_id
from jtod.corpora.own.matching import ReplyMatcher, find_spans
from jtod.corpora.own.records import DialogueRecord, TurnRecord
from jtod.dialogue.database import Database, Row
from jtod.dialogue.grammar import normalize_reply, placeholders_in
from jtod.dialogue.schema import Schema
from jtod.dialogue.text import normalize
from jtod.dialogue.types import (
    GENERAL,
    REFERENCE,
    Act,
    Booking,
    Dialogue,
    Goal,
    Span,
    State,
    Turn,
    changed_domains,
)
from jtod.errors import Problems, UserError, nearest


def _check(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise UserError(f"the schema has no {kind} '{name}'{nearest(name, known)}")


class Labeller:
    def __init__(self, schema: Schema, database: Database, normalized: bool) -> None:
        self._schema = schema
        self._matcher = ReplyMatcher(schema, database)
        self._normalized = normalized

    def dialogue(self, record: DialogueRecord, place: str) -> Dialogue:
        turns: list[Turn] = []
        focus: dict[str, list[Row]] = {}
        problems = Problems()
        for number, turn in enumerate(record.turns, 1):
            with problems.noted(f"{place}, turn {number}"):
                turns.append(self._turn(turn, turns, focus))
        with problems.noted(f"{place}, goal"):
            goal = self._implied_goal(turns) if record.goal is None else self._given_goal(record)
        problems.raise_any()
        return Dialogue(plain_id(record.id), tuple(turns), goal)

    def _text(self, text: str) -> str:
        return " ".join(text.split()) if self._normalized else normalize(text)

    def _turn(self, record: TurnRecord, earlier: list[Turn], focus: dict[str, list[Row]]) -> Turn:
        before = earlier[-1].state if earlier else {}
        if record.state is None and record.mode == "task":
            raise UserError("a task turn needs its `state`; write {} for an empty one")
        state = before if record.state is None else self._state(record.state)
        acts = tuple(Act(*act) for act in record.acts)
        user_acts = tuple(Act(*act) for act in record.user_acts)
        for name in filter(None, [record.domain, *(act.domain for act in acts + user_acts)]):
            _check("domain", name, [*self._schema.domains, GENERAL])
        domain = record.domain or self._domain(record, before, state, earlier)
        user, system = self._text(record.user), self._text(record.system)
        given = record.booking
        booking = Booking(given.ok, self._text(given.reference)) if given else None

        if record.mode == "task":
            reference = booking.reference if booking else ""
            reply = self._matcher.delexicalize(system, domain, state, reference, focus)
        else:
            reply = system
        if record.delexicalized is not None:
            reply = self._given_reply(record.delexicalized)
        spans = self._spans(record, user, state.get(domain, {}), before.get(domain, {}))
        return Turn(
            user=user,
            system=system,
            delexicalized=reply,
            state=state,
            domain=domain,
            acts=acts,
            spans=spans,
            booking=booking,
            mode=record.mode,
            query=record.query,
            knowledge=record.knowledge,
            user_acts=user_acts,
        )

    def _state(self, given: State) -> State:
        problems = Problems()
        for domain, slots in given.items():
            for slot in slots or [""]:
                with problems.noted():
                    _check("domain", domain, self._schema.domains)
                    if slot:
                        _check(f"{domain} slot", slot, self._schema.domains[domain].slots)
        problems.raise_any()
        return self._schema.ordered(
            {d: {slot: self._text(v) for slot, v in slots.items()} for d, slots in given.items()}
        )

    @staticmethod
    def _domain(record: TurnRecord, before: State, state: State, earlier: list[Turn]) -> str:
        spoken = [domain for domain, _, _ in record.acts if domain != GENERAL]
        if about := spoken or changed_domains(before, state):
            return about[-1]
        if record.acts or record.mode == "chat":
            return GENERAL
        for word in normalize(record.user).split():
            if named := {word, word.removesuffix("s")} & state.keys():
                return min(named)
        return next((turn.domain for turn in reversed(earlier) if turn.domain != GENERAL), GENERAL)

    def _given_reply(self, text: str) -> str:
        return self._text(text) if self._normalized else normalize_reply(text)

    def _spans(self, record: TurnRecord, user: str, slots: Row, before: Row) -> tuple[Span, ...]:
        span_slots = self._schema.span_slots
        if record.spans is None:
            new_first = sorted(slots.items(), key=lambda pair: before.get(pair[0]) == pair[1])
            return find_spans(user, [pair for pair in new_first if pair[0] in span_slots])
        if isinstance(record.spans, dict):
            spans = find_spans(user, record.spans.items())
            for slot in record.spans.keys() - {span.slot for span in spans}:
                raise UserError(f"the user's text lacks the span '{record.spans[slot]}'")
        else:
            spans = tuple(self._word_span(record.user, *span) for span in record.spans)
        for span in spans:
            _check("span slot", span.slot, span_slots)
        return spans

    def _word_span(self, text: str, slot: str, start: int, end: int) -> Span:
        if not 0 <= start < end <= len(text):
            raise UserError(f"the span {start} to {end} is not within the user's text")
        last = len(self._text(text[:end]).split())
        return Span(slot, max(0, last - len(self._text(text[start:end]).split())), last)

    def _given_goal(self, record: DialogueRecord) -> dict[str, Goal]:
        goals = {}
        for domain, goal in (record.goal or {}).items():
            self._state({domain: goal.constraints})
            for column in goal.requests:
                _check("column to request", column, self._schema.placeholders)
            constraints = {slot: self._text(value) for slot, value in goal.constraints.items()}
            goals[domain] = Goal(constraints, goal.requests, goal.book)
        return goals

    def _implied_goal(self, turns: Sequence[Turn]) -> dict[str, Goal]:
        """Each domain's last state, and the columns that the replies gave."""
        goals = {}
        for name, slots in dict(pair for turn in turns for pair in turn.state.items()).items():
            domain = self._schema.domains[name]
            given = {s for t in turns if t.domain == name for s in placeholders_in(t.delexicalized)}
            goals[name] = Goal(
                {slot: value for slot, value in slots.items() if slot not in domain.book},
                tuple(c for c in domain.answer if c in given and c not in (domain.key, REFERENCE)),
                REFERENCE in given,
            )
        return goals
