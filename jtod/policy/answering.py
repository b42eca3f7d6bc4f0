"""What the policy says of one domain's table, once its search has followed the message."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from jtod.dialogue.prose import sentence
from jtod.dialogue.query import Filter, Order
from jtod.policy.following import MOST_LISTED
from jtod.policy.lexicon import is_opening_hour, is_strange
from jtod.policy.reading import Cue, Question, Reading
from jtod.policy.search import Search
from jtod.policy.statements import MOST_VALUES, Statement, Templates, overview

if TYPE_CHECKING:
    from jtod.policy.policy import Policy

_IN_AN_OFFER, _IN_A_LIST = 4, 2  # columns, besides any that the user spoke of
_TOLD_ONE_BY_ONE = 3  # rows


class Answer:
    def __init__(self, policy: "Policy", search: Search, reading: Reading, is_aside: bool) -> None:
        self._policy, self._search, self._reading, self._is_aside = (
            policy,
            search,
            reading,
            is_aside,
        )
        self._say, self._attributes = Templates(policy.known, policy.topic), search.attributes
        self._before = search.in_focus
        self._asks = False  # a question that a yes answers
        self._is_new = reading.is_search and "compare" not in reading.intents and not search.pinned

    @property
    def cue(self) -> Cue:
        if self._search.miss or self._asks:
            return "another" if self._asks else "no_match"
        return ("open", "offer", "list")[min(len(self._search.in_focus), 2)]

    def statements(self) -> list[Statement]:
        reading, search = self._reading, self._search
        said = self._say.gaps(reading.gaps, self._is_new)
        kinds = {gap.kind for gap in reading.gaps}
        # No other entity's value may be taken for that of one which the table lacks.
        if "name" in kinds and not reading.picks:
            alike = [self._say.doubt(reading.doubt)] if reading.doubt else self._alike()
            self._asks = bool(reading.doubt) and not self._is_new
            return said + (self._results() if self._is_new else alike)
        said += self._say.taken(reading.taken)
        said += self._say.given_up(search.given_up) if self._is_new else []
        said += self._listed(reading.listed)
        if reading.doubt and not self._is_aside:
            self._asks = True
            found = [self._say.found(len(search.rows), search.filters)] if self._is_new else []
            return [*said, *found, self._say.doubt(reading.doubt)]
        if "compare" in reading.intents and len(search.shown) > 1:
            return said + self._comparison()
        said += self._results() if self._is_new or not said or reading.picks else []
        said += self._answers()
        if "ask" in reading.intents and not said and not self._is_aside and self._policy.topics:
            return [
                self._say.say("unknown", "sorry , i do not know that ."),
                self._say.answerable(),
            ]
        if len(said) == len(kinds) > 0 and not self._is_aside and "unreadable" not in kinds:
            hint = [self._say.answerable()] if "column" in kinds else self._say.searchable()
            said += hint if self._policy.topics else overview(self._policy.known)
        return said

    def _results(self) -> list[Statement]:
        reading, search, say = self._reading, self._search, self._say
        intents = reading.intents
        if self._is_aside and not self._is_new:
            return self._descriptions() if "describe" in intents else []
        wants_rows = intents & {"list", "more", "count", "compare"}
        wants_any = "search" in intents and self._policy.topics and not reading.picks
        if not (
            self._is_new
            or wants_rows
            or wants_any
            or reading.picks
            or intents & {"describe", "nearest"}
        ):
            return []
        if not len(search.rows):
            return self._no_match()
        if "which" in intents:
            question = say.listing(
                "which do you mean ? i have", search.shown, self._columns(_IN_A_LIST)
            )
            return [question]
        if "nearest" in intents:
            return [
                say.found(len(search.rows), search.filters),
                *self._named(search.shown, "the nearest"),
            ]
        if reading.picks or ("describe" in intents and search.in_focus and not self._is_new):
            is_told = reading.questions or reading.gaps
            return [] if is_told and "describe" not in intents else self._descriptions()
        if "more" in intents:
            return self._more()
        said = [say.found(len(search.rows), [] if search.pinned else search.filters)]
        if "list" in intents and reading.questions and len(search.shown) > 1 and not self._is_new:
            search.chosen = None
            return []
        if "list" in intents or "compare" in intents:
            return [*said[: not search.pinned], *self._list(search.rows, is_whole=True)]
        if slot := self._slot_to_ask():
            label = self._attributes[slot].label
            return [*said, say.say("request", "which", label, "would you like ?", slots=[slot])]
        if search.is_open and "describe" not in intents and not reading.requests:
            return said if "count" in intents or self._is_aside else [*said, *self._prompt()]
        if search.pinned or (len(search.rows) == 1 and not search.filters):
            search.show(search.in_focus or [int(search.rows[0])])
            return [] if reading.questions else self._descriptions()
        return [*said, self._offer()]

    def _alike(self) -> list[Statement]:
        """The few names that share a word with one that the table lacks."""
        key = self._attributes.get(self._search.listing.domain.key)
        texts = (gap.text for gap in self._reading.gaps if gap.kind == "name")
        words = filter(is_strange, " ".join(texts).split())
        names = sorted({name for word in words if key for name in key.column.with_words(word)})
        if key and len(names) == 1:
            self._reading.doubt = Filter(key.name, "is", (*names,))
        return [self._say.alike(names)] if 0 < len(names) <= _TOLD_ONE_BY_ONE else []

    def _slot_to_ask(self) -> str | None:
        """One that a model proposes, if it still tells the matches apart. Each is asked once."""
        search, policy = self._search, self._policy
        for slot in () if search.in_focus or self._reading.questions else self._reading.requests:
            is_open = slot in self._attributes and all(f.column != slot for f in search.filters)
            is_new = is_open and (policy.topic, slot) not in policy.asked
            if is_new and len(self._attributes[slot].column.values_in(search.rows)) > 1:
                policy.asked.add((policy.topic, slot))
                return slot
        return None

    def _prompt(self) -> list[Statement]:
        worded = (
            a
            for a in self._attributes.values()
            if a.is_searched and not a.is_key and a.kind == "text"
        )
        few = [each.name for each in worded if len(each.column.values) <= MOST_VALUES]
        question = self._say.say("request", "what are you looking for ?")
        return [*self._say.searchable(), *self._listed(few[:1]), question]

    def _no_match(self) -> list[Statement]:
        search, say = self._search, self._say
        said = [say.not_found(search.filters)]
        if not search.miss or self._is_aside:
            return said
        failed, rows = search.miss
        columns = [*dict.fromkeys([*(each.column for each in failed), *self._columns(1)])]
        question = (
            "would you like that one ?" if len(rows) == 1 else "would you like one of those ?"
        )
        return [*said, say.nearest(failed, rows, columns), say.say("reqmore", question)]

    def _offer(self) -> Statement:
        search, columns = self._search, self._columns(_IN_AN_OFFER)
        row = search.in_focus[0] if len(search.in_focus) == 1 else int(search.rows[0])
        search.show([row])
        if search.order and not search.pinned and row == search.rows[0] and len(search.rows) > 1:
            return self._best(search.rows, search.order, columns)
        return self._say.offer(row, columns, "it is" if len(search.rows) == 1 else "i recommend")

    def _best(self, ranked: np.ndarray, order: Order, columns: Sequence[str]) -> Statement:
        amounts = self._attributes[order.column].amounts[ranked]
        if np.isnan(amounts[1]):  # nothing is known to be worse
            return self._say.offer(int(ranked[0]), [*dict.fromkeys([order.column, *columns])])
        is_shared, has_blanks = bool(amounts[0] == amounts[1]), bool(np.isnan(amounts[-1]))
        return self._say.best(int(ranked[0]), order, columns, is_shared, has_blanks)

    def _more(self) -> list[Statement]:
        search, say = self._search, self._say
        said = [say.found(len(search.rows), search.filters)] if self._is_new else []
        if not len(unseen := search.unseen()):
            terms = sentence("with", say.conditions(search.filters)) if search.filters else []
            return [say.say("nooffer", "i have no other", say.noun, terms, "."), *say.searchable()]
        if "list" in self._reading.intents and len(unseen) > 1:
            return said + self._list(unseen, is_whole=not search.seen)
        lead = "another is" if search.seen else "i recommend"
        search.show([int(unseen[0])])
        return [*said, say.offer(int(unseen[0]), self._columns(_IN_AN_OFFER), lead)]

    def _list(self, rows: np.ndarray, is_whole: bool) -> list[Statement]:
        search, shown = self._search, rows[:MOST_LISTED].tolist()
        search.shown, search.seen = [], [] if is_whole else search.seen
        search.show(shown)
        if len(rows) > len(shown):
            more = self._say.say("reqmore", "would you like to see more ?")
            self._asks = True
            return [*self._named(shown, "the first" if is_whole else "the next"), more]
        return self._named(shown, "" if is_whole else "the others")

    def _named(self, rows: Sequence[int], subject: str) -> list[Statement]:
        asked = [each.column for each in self._reading.questions] if len(rows) > 1 else []
        self._reading.questions = [] if asked else self._reading.questions
        lead = f"{subject or 'they'} are" if len(rows) > 1 else f"{subject or 'it'} is"
        return [
            self._say.listing(lead, rows, [*dict.fromkeys([*asked, *self._columns(_IN_A_LIST)])])
        ]

    def _descriptions(self) -> list[Statement]:
        search, say = self._search, self._say
        said = [
            say.listing("here is", [row], [*self._attributes])
            for row in search.in_focus[:MOST_LISTED]
        ]
        if (
            search.pinned
            and len(search.unseen())
            and len(search.in_focus) == 1
            and self._reading.entities
        ):
            said.append(say.say("reqmore", "another", say.noun, "has the same name ."))
        return said

    def _comparison(self) -> list[Statement]:
        rows, order = self._search.shown, self._reading.order
        columns = [each.column for each in self._reading.questions] or [
            name for name, each in self._attributes.items() if len({*map(each.shown, rows)}) > 1
        ]
        if not order:
            lead = "here they are :" if columns else "i know of no difference between"
            return [self._say.listing(lead, rows, columns)]
        ranked = self._search.ordered(np.array(rows), order)
        if np.isnan(self._attributes[order.column].amounts[ranked]).any():
            return [self._say.fact(row, order.column) for row in rows]
        self._search.show([int(ranked[0])])
        others = self._say.listing("that compares with", ranked[1:].tolist(), [order.column])
        return [self._best(ranked, order, []), others]

    def _answers(self) -> list[Statement]:
        search, questions = self._search, self._reading.questions
        if not questions or not len(search.rows):
            return []
        if search.is_open:
            return self._listed([each.column for each in questions])
        said = [] if search.in_focus else [self._offer()]
        rows = search.in_focus
        if len(rows) > _TOLD_ONE_BY_ONE:
            return [self._say.listing("they are", rows, [each.column for each in questions])]
        return [*said, *self._facts(rows, questions)]

    def _facts(self, rows: Sequence[int], questions: Sequence[Question]) -> Iterator[Statement]:
        is_about_it = [*rows] == self._before and len(rows) == 1 and not self._reading.picks
        for row in rows:
            for column in dict.fromkeys(each.column for each in questions):
                guesses = [each.guess for each in questions if each.column == column]
                guess = guesses[0] if self._reading.wants_yes_or_no and len(guesses) == 1 else None
                is_right = bool(self._search.meeting([guess])[row]) if guess else None
                if not is_right and self._attributes[column].kind == "list":
                    if guess and self._attributes[column].shown(row):
                        yield self._say.unlisted(guess.values)
                    is_right = None  # a list need not be complete
                yield self._say.fact(row, column, is_right)._replace(is_about_it=is_about_it)

    def _listed(self, columns: Sequence[str]) -> list[Statement]:
        """Among the rows that meet the filters on the other columns, if any does."""
        said = []
        for column in dict.fromkeys(columns):
            filters = [each for each in self._search.filters if each.column != column]
            filters = filters if self._search.meeting(filters).any() else []
            rows = np.flatnonzero(self._search.meeting(filters))
            said.append(self._say.values(self._attributes[column], rows, filters))
        return said

    def _columns(self, most: int) -> list[str]:
        """Those that help to choose: what the search leaves open, the price, and then others."""
        search, attributes = self._search, self._attributes
        fixed = {
            each.column
            for each in search.filters
            if each.operator == "is" and len(each.values) == 1 and not search.pinned
        }
        spoken = [search.order.column] if search.order else []
        spoken += (each.column for each in search.filters)
        spoken = [name for name in spoken if name not in fixed and not attributes[name].is_key]
        usual = sorted(
            (a for a in attributes.values() if not a.is_key and a.kind not in ("list", "yes_no")),
            key=lambda each: (
                each.concept.name != "price",
                each.kind != "time" or is_opening_hour(each.name),
            ),
        )
        others = [a.name for a in usual if a.is_searched or a.concept.name == "price"]
        return [*dict.fromkeys([*spoken, *[n for n in others if n not in fixed][:most]])]
