"""A user with an agenda, who knows only the replies' text and the rows that they name."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from jtod.bot.simulation.details import misstated, unstated
from jtod.bot.simulation.facts import Condition, Facts, Ordering
from jtod.bot.simulation.goals import Goal
from jtod.bot.simulation.openings import Openings
from jtod.bot.simulation.reading import Entity, Reading
from jtod.bot.simulation.truth import Told, rows_meant
from jtod.bot.simulation.wording import Wording

_PLACES = ("first", "second", "third")


@dataclass(frozen=True)
class Move:
    """A message, with what it means. The bot gets only the text."""

    text: str
    domain: str
    search: tuple[Condition, ...] = ()  # all that the user has asked of this domain so far
    ordering: Ordering | None = None
    subject: Entity | None = None  # the row that it is about
    asked: tuple[str, ...] = ()
    agrees: bool = False  # to a read-back
    corrects: bool = False  # it has to say something again, or refuses a wrong read-back


class Agenda:
    """Pursues one goal. `respond` returns None once it is met, as far as the user can tell."""

    def __init__(self, goal: Goal, facts: Facts, wording: Wording, rng: random.Random) -> None:
        self.goal, self.chosen = goal, None if facts.has_table else Entity(facts.name, "")
        self._facts, self._words, self._rng = facts, wording, rng
        first = goal.first_thought
        self._unsaid = [first if first and first.column == c.column else c for c in goal.conditions]
        self._said: list[Condition] = []
        self._ordering: Ordering | None = None
        self._details = dict(goal.details) | dict([goal.first_detail] if goal.first_detail else [])
        self._told = Told(facts)
        self._declined: Entity | None = None
        self._it = "it"  # what the next message calls the chosen row
        self._last = Move("", facts.name)
        self._tries: dict[str, int] = {}
        self._is_booked = False

    def open(self, openings: Openings | None) -> Move:
        facts, words, rng = self._facts, self._words, self._rng
        if not facts.has_table:
            self._tries["book"] = 1
            return self._move(words.say("book_service", details=words.details(self._details)))
        drawn = openings.draw(facts.name, self._unsaid, rng) if openings else None
        some = self._unsaid[: rng.choice([1, 2, 2, 4])]
        text, said = drawn or (words.opening(some), some)
        self._note(said)
        if self.goal.ordering and not self._unsaid and rng.random() < 0.5:
            self._ordering = self.goal.ordering
            text += f" {words.best(self.goal.ordering)}"
        return self._move(text)

    def respond(self, reading: Reading) -> Move | None:
        facts = self._facts
        self._told.add(reading)
        named = [entity for entity in reading.named if entity.domain == facts.name]
        is_confirmed = reading.has("booked") or reading.has("receipt")
        self._is_booked |= is_confirmed and "book" in self._tries
        is_read_back = reading.asks_to_book and bool(reading.details or self._has_details(reading))
        if not self.chosen:
            move = self._search(reading, named)
        elif is_read_back and "book" in self._tries and not self._is_booked:
            return self._check(reading, named)
        else:
            move = None
            is_lost = named and self.chosen not in named
            self._it = self._name() if is_lost or named[1:] else "it"
        move = move or self._ask() or self._book(reading)
        if is_read_back and move and not (self.chosen and self.goal.details):
            self._last = move = replace(move, text=f"{self._words.say('refuse')} {move.text}")
        return move

    def _move(self, text: str, **parts: object) -> Move:
        subject = self.chosen if self._facts.has_table else None
        move = Move(text, self._facts.name, tuple(self._said), self._ordering, subject)
        self._last = replace(move, **parts)  # type: ignore[arg-type]
        return self._last

    def _try(self, what: str) -> int:
        """How often the user has said this before."""
        self._tries[what] = self._tries.get(what, 0) + 1
        return self._tries[what] - 1

    def _note(self, said: Sequence[Condition]) -> None:
        columns = {condition.column for condition in said}
        self._said = [*(each for each in self._said if each.column not in columns), *said]
        self._unsaid = [each for each in self._unsaid if each.column not in columns]

    def _tell(self, act: str, said: Sequence[Condition]) -> Move:
        self._note(said)
        return self._move(self._words.say(act, wants=self._words.wants(said)))

    def _search(self, reading: Reading, named: Sequence[Entity]) -> Move | None:
        """None once a row is chosen."""
        facts, words, goal = self._facts, self._words, self.goal
        if answers := [each for each in self._unsaid if each.column in reading.asked]:
            return self._tell("answer", answers)
        if self._unsaid:
            return self._tell("add", self._unsaid[: self._rng.choice([1, 2, 4])])
        if changed := [each for each in goal.conditions if each not in self._said]:
            return self._tell("change", changed)
        if goal.ordering and not self._ordering:
            self._ordering = goal.ordering
            return self._move(words.best(goal.ordering))
        wanted = facts.select(goal.conditions, goal.ordering)
        offers = {entity: rows_meant(facts, entity, reading) for entity in named}
        fitting = [each for each in named if offers[each] & wanted and each != self._declined]
        if goal.wants_another and fitting and not self._declined and not named[1:]:
            self._declined = fitting[0]
            return self._move(words.say("another"))
        if fitting:
            self._choose(fitting[0], named)
            return None
        if self._declined in named:
            return self._move(words.say("another"), corrects=True)
        if named or reading.has("none"):
            return self._correct(set().union(*offers.values()))
        own = {each.column for each in goal.conditions}
        again = [each for each in goal.conditions if each.column in reading.asked]
        if again and not self._try(f"answer {again[0].column}"):
            return self._tell("answer", again)
        for column in (c for c in reading.asked if c in facts.searched and c not in own):
            if not self._try(f"indifferent {column}"):
                return self._move(words.say("indifferent", label=words.label(column)))
        return self._correct(set()) if self._try("suggest") % 3 == 2 else self._suggest()

    def _suggest(self) -> Move:
        is_by_name = self.goal.conditions[0].column == self._facts.domain.key
        return self._correct(set()) if is_by_name else self._move(self._words.say("suggest"))

    def _correct(self, offered: set[int]) -> Move:
        """At first it repeats what the offer lacks, and then in turn the whole wish."""
        facts, words, goal = self._facts, self._words, self.goal
        unmet = [each for each in goal.conditions if offered and not offered & facts.select([each])]
        is_whole = self._try("correct") % 2 or not offered
        said = goal.conditions if is_whole or not (unmet or goal.ordering) else unmet
        texts = [words.say("correct", wants=words.wants(said))] if said else []
        texts += [words.best(goal.ordering)] if goal.ordering else []
        return self._move(" ".join(texts), corrects=True)

    def _choose(self, entity: Entity, named: Sequence[Entity]) -> None:
        self.chosen, place = entity, named.index(entity)
        if named[1:]:
            by_place = place < len(_PLACES) and self._rng.random() < 0.3
            self._it = f"the {_PLACES[place]} one" if by_place else self._name()

    def _name(self) -> str:
        facts = self._facts
        rows = (
            facts.rows_with(facts.domain.key)[self.chosen.name]
            if facts.rows and self.chosen
            else ()
        )
        return facts.name_of(rows[0]) if rows else "it"

    def _ask(self) -> Move | None:
        """What only a booking gives, such as a taxi's car, is asked for after it."""
        if not self.chosen or not (self._facts.has_table or self._is_booked):
            return None
        unknown = [c for c in self.goal.requests if c not in self._told.columns(self.chosen)]
        if not unknown:
            return None
        tries = max(self._tries.get(f"ask {column}", 0) for column in unknown)
        asked = unknown[: 1 if tries else self._rng.choice([1, 2])]
        for column in asked:
            self._try(f"ask {column}")
        it = self._name() if tries else self._it
        it = it if self._facts.has_table else f"the {self._facts.noun}"
        return self._move(self._words.request(asked, it), asked=tuple(asked), corrects=tries > 0)

    def _book(self, reading: Reading) -> Move | None:
        words, details = self._words, self._details
        if not details or self._is_booked:
            return None
        if self._last.agrees and not reading.asked:
            return self._move(words.say("ask_reference"), corrects=True)
        tries = self._try("book")
        asked = {slot: details[slot] for slot in details if slot in reading.asked}
        if tries and asked and self._try(f"give {sorted(asked)}") < 2:
            return self._move(words.say("give", details=words.details(asked)))
        if not self._facts.has_table:
            return self._move(
                words.say("book_service", details=words.details(details)), corrects=True
            )
        some = details if tries else dict([*details.items()][: self._rng.choice([0, 1, 9, 9])])
        text = words.say(
            "book", it=self._name() if tries > 1 else self._it, details=words.details(some)
        )
        return self._move(text, corrects=tries > 1)

    def _has_details(self, reading: Reading) -> bool:
        values = {slot: detail.value for slot, detail in self._details.items()}
        return len(unstated(self._facts, (), reading.text, values)) < len(values)

    def _check(self, reading: Reading, named: Sequence[Entity]) -> Move:
        """The answer to a read-back."""
        facts, words, goal = self._facts, self._words, self.goal
        self._it = "it"
        if facts.has_table and named:
            wanted = facts.select(goal.conditions, goal.ordering)
            if named[-1] != self.chosen or not rows_meant(facts, named[-1], reading) & wanted:
                wish = words.say("book", it=self._name(), details=words.details(self._details))
                which = words.say("correct", wants=words.wants(goal.conditions))
                again = f"{which} {wish}" if named[-1] == self.chosen else wish
                return self._move(f"{words.say('refuse')} {again}", corrects=True)
        values = {slot: detail.value for slot, detail in self._details.items()}
        wrong = {
            slot for said in misstated(facts, reading.details, values) for slot in said.columns
        }
        lacking = unstated(facts, reading.details, reading.text, values)
        if wrong or lacking:
            slots = [s for s in self._details if s in wrong or s in lacking] or [*self._details]
            details = words.details({slot: self._details[slot] for slot in slots})
            is_wrong = bool(wrong) or not facts.has_table
            texts = [words.say("amend" if is_wrong else "give", details=details)]
            unwanted = sorted(wrong - self._details.keys())
            texts += [words.say("drop", label=facts.label(slot)) for slot in unwanted]
            return self._move(" ".join(texts), corrects=is_wrong)
        if changed := {s: d for s, d in goal.details.items() if d != self._details[s]}:
            self._details |= changed
            return self._move(words.say("rethink", details=words.details(changed)))
        return self._move(words.say("agree"), agrees=True)
