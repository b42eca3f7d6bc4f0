"""The one policy: from a reading of a message and the rows, to the system's acts and values.

A turn is `follow`, which moves the search on, and then `answer`. Between them, a bot's booking
policy may take the turn over.
"""

from collections.abc import Callable, Sequence
from datetime import date

import numpy as np

from jtod.dialogue.types import State
from jtod.policy import statements
from jtod.policy.answering import Answer
from jtod.policy.following import follow
from jtod.policy.knowledge import Knowledge
from jtod.policy.reading import Cue, Reading
from jtod.policy.search import Search
from jtod.policy.statements import Statement, Templates


class Policy:
    def __init__(self, known: Knowledge, today: Callable[[], date] = date.today) -> None:
        self.known, self.today = known, today
        self.searches = {name: Search(known, name, today) for name in known.listings}
        self.details: State = {}  # of bookings, in the user's words
        self.topics: list[str] = []  # the domains that were spoken of, the latest last
        self.cue: Cue = "open"
        self.asked: set[tuple[str, str]] = set()  # the search slots that it has asked for
        self._reading = Reading()

    @property
    def topic(self) -> str:
        return self.topics[-1] if self.topics else next(iter(self.known.domains))

    @property
    def state(self) -> State:
        searched = {name: search.slots() for name, search in self.searches.items()}
        merged = {n: searched.get(n, {}) | self.details.get(n, {}) for n in self.known.domains}
        return {n: {s: v.lower() for s, v in each.items()} for n, each in merged.items() if each}

    @property
    def recent(self) -> set[str]:
        """The columns that the last message searched by."""
        reading = self._reading
        ordered = {reading.order.column} if reading.order else set()
        return {each.column for each in reading.filters} | ordered

    def turn_to(self, domain: str) -> None:
        self.topics = [*(each for each in self.topics if each != domain), domain]

    def in_focus(self, domain: str) -> list[int]:
        """The rows that "it" or "them" would mean."""
        return self.searches[domain].in_focus if domain in self.searches else []

    def focus_on(self, domain: str, rows: Sequence[int]) -> None:
        search = self.searches[domain]
        if not np.isin(rows, search.rows).all():
            search.pin(rows)
        search.show(rows)

    def entities(self) -> list[tuple[str, int]]:
        """A row for each domain that has one in focus, the latest first."""
        searches = ((name, self.searches.get(name)) for name in reversed(self.topics))
        return [(name, each.in_focus[0]) for name, each in searches if each and each.in_focus]

    def follow(self, reading: Reading) -> None:
        last, self._reading = self._reading, reading
        is_answered = self.cue == "another" and "affirm" in reading.intents and not reading.picks
        if last.doubt and is_answered and reading.domain in (None, self.topic):
            is_a_name = last.doubt[:2] == (self.known.domains[self.topic].key, "is")
            reading.entities = [[last.doubt]] * is_a_name
            reading.filters = [last.doubt] * (not is_a_name) + reading.filters
            reading.intents = reading.intents - {"affirm"} | {"search"}
        is_about_it = last.picks and len(self.in_focus(self.topic)) == 1 and not reading.is_search
        if is_about_it and reading.questions and not reading.is_about_each:  # "they", of shoes
            reading.intents = reading.intents - {"list"}
        if "affirm" in reading.intents and self.cue == "another" and not reading.is_search:
            reading.intents = reading.intents - {"affirm"} | {"more"}
        if reading.domain or reading.is_search or reading.intents & {"list", "count"}:
            self.turn_to(reading.domain or self.topic)
        if reading.details:
            self.details[self.topic] = self.details.get(self.topic, {}) | reading.details
        if search := self.searches.get(self.topic):
            follow(search, reading, [q for q in last.questions if q.column in search.attributes])

    def answer(self, is_aside: bool = False) -> list[Statement]:
        """`is_aside`, it is only what goes before a read-back: the offer and any answers."""
        reading, intents = self._reading, self._reading.intents
        said: list[Statement] = []
        cue, self.cue = self.cue, "open"
        if search := self.searches.get(self.topic):
            answer = Answer(self, search, reading, is_aside)
            said = answer.statements()
            self.cue = answer.cue
        elif self.topics:
            said = Templates(self.known, self.topic).gaps(reading.gaps)
        if is_aside:
            return said
        if "greet" in intents and cue == "open":
            return [statements.HELLO, *(said or statements.overview(self.known))]
        return said or self._without_the_table(cue)

    def _without_the_table(self, cue: Cue) -> list[Statement]:
        intents, search = self._reading.intents, self.searches.get(self.topic)
        templates = Templates(self.known, self.topic)
        has_offer = cue == "offer" and search and len(search.in_focus) == 1
        if "bye" in intents:
            return [*[statements.WELCOME] * ("thank" in intents), statements.GOODBYE]
        if "deny" in intents and has_offer and search and len(search.unseen()):
            self.cue = "another"
            return [statements.ALL_RIGHT, templates.say("reqmore", "would you like another one ?")]
        if "deny" in intents and cue == "booked":
            return [statements.ALL_RIGHT, statements.GOODBYE]
        if intents & {"deny", "defer", "thank"}:
            self.cue = "booked"
        if intents & {"deny", "defer"}:
            return [statements.ALL_RIGHT, statements.ANYTHING_ELSE]
        if "thank" in intents:
            return [statements.WELCOME, statements.ANYTHING_ELSE]
        if "affirm" in intents and has_offer and search and self.known.domains[self.topic].book:
            name = templates.called(search.in_focus[0])
            return [templates.say("offerbook", "would you like to book", name, "?")]
        if "affirm" in intents:
            return [statements.general("reqmore", "what else can i do for you ?")]
        lead = [statements.HELLO] if "greet" in intents else []
        is_about_it = intents & {"greet", "help", "search"}
        return [
            *(lead if is_about_it else [statements.OFF_TOPIC]),
            *statements.overview(self.known),
        ]
