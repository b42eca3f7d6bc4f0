"""What a reply states, offers and asks, by its text alone. Nothing here knows what is true."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from jtod.bot.simulation import cues
from jtod.bot.simulation.clause import Clause, Said
from jtod.bot.simulation.facts import Facts, Ordering, folded
from jtod.bot.simulation.pieces import Piece, Scanner, words
from jtod.dialogue.types import REFERENCE

_BETWEEN_CLAUSES = (";", "but", "however", "whereas")

Kind = Literal[
    "cells", "exists", "all", "count", "none", "absent", "best", "booked", "receipt", "stranger"
]


class Entity(NamedTuple):
    domain: str
    name: str  # folded. Several rows may have it


@dataclass(frozen=True)
class Statement:
    """`cells` are of one of the subjects, or without any, of some row that the search finds."""

    kind: Kind
    domain: str
    sentence: str
    words: str  # of its clause, for cues
    subjects: tuple[Entity, ...] = ()
    said: tuple[Said, ...] = ()
    value: str = ""  # the count, the slot of a receipt, or the name that no table has
    orderings: tuple[Ordering, ...] = ()  # one of which is meant


@dataclass
class Reading:
    text: str
    named: list[Entity] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    filters: dict[str, list[Said]] = field(default_factory=dict)  # of the search, by domain
    details: list[Said] = field(default_factory=list)  # of a booking
    asked: list[str] = field(default_factory=list)  # columns and slots
    asks_to_book: bool = False

    def has(self, kind: Kind) -> bool:
        return any(statement.kind == kind for statement in self.statements)


class Reader:
    """All dialogues share it."""

    def __init__(self, world: Mapping[str, Facts]) -> None:
        self.world = world
        self.scanners = {name: Scanner(facts, world) for name, facts in world.items()}

    def read(
        self, text: str, domain: str, subject: Entity | None = None, asked: Sequence[str] = ()
    ) -> Reading:
        """The user spoke of `domain`, and may have asked for columns of a `subject`."""
        reply = _Reply(Reading(text), (subject,) if subject else ())
        for sentence in self._sentences(text, domain):
            pieces = self.scanners[domain].scan(sentence)
            if (other := self._domain_of(pieces, domain)) != domain:
                domain, pieces = other, self.scanners[other].scan(sentence)
            reply.add(self.world[domain], sentence, pieces)
        if subject and len(asked) == 1:
            reply.add_bare_answer(self.world[subject.domain], subject, asked[0])
        return reply.finish()

    def _sentences(self, text: str, domain: str) -> Iterator[str]:
        """A point within a name or a cell, or after a list's number, ends none."""
        start = 0
        for end in re.finditer(r"(?<=[.!?])(?<![.:,;] \d\.)(?<!^\d\.) +", text):
            head, whole = (self.scanners[domain].scan(text[start:to]) for to in (end.start(), None))
            if whole[: len(head)] == head:
                yield text[start : end.start()]
                start = end.end()
        yield text[start:]

    def _domain_of(self, pieces: Sequence[Piece], domain: str) -> str:
        names, nouns = ([p.domain for p in pieces if p.kind == kind] for kind in ("name", "noun"))
        journeys = [name for name in nouns if not self.world[name].has_table]
        if not self.world[domain].has_table and re.search("(?:from|to|at) NAME", words(pieces)):
            return domain
        is_question = bool(pieces) and pieces[-1].text == "?"
        spoken_of = (journeys if names else []) or names or ([] if is_question else nouns)
        return domain if domain in spoken_of or not spoken_of else spoken_of[0]


class _Reply:
    def __init__(self, reading: Reading, subjects: tuple[Entity, ...]) -> None:
        self._reading, self._subjects = reading, subjects  # what "it" stands for
        self._sorted: list[Statement] = []  # "the cheapest first" is of the next name

    def add(self, facts: Facts, sentence: str, pieces: Sequence[Piece]) -> None:
        self._facts, self._sentence = facts, sentence
        clauses = list(_clauses(_unquoted(pieces)))
        for clause in clauses:
            self._words = words(clause)
            is_question = sentence.endswith("?") and clause is clauses[-1]
            self._add_clause(clause, is_question or bool(cues.ASKING.search(self._words)))

    def add_bare_answer(self, facts: Facts, subject: Entity, column: str) -> None:
        """ "Yes, it does" answers the one question that was asked."""
        text, statements = self._reading.text, self._reading.statements
        found = re.match(r"(yes|no)(?:[.!]|, (?:it|they) (?:do|does|is|are|has)\b)", text.lower())
        is_told = any(column in said.columns for each in statements for said in each.said)
        if found and facts.types.get(column) == "yes_no" and not is_told:
            said = Said(0, (column,), "is", (found[1],))
            statements.append(Statement("cells", facts.name, text, "", (subject,), (said,)))

    def finish(self) -> Reading:
        self._reading.named = list(dict.fromkeys(self._reading.named))
        return self._reading

    def _state(self, kind: Kind, subjects: Sequence[Entity] = (), **parts: object) -> Statement:
        where = (self._facts.name, self._sentence, self._words)
        statement = Statement(kind, *where, tuple(subjects), **parts)  # type: ignore[arg-type]
        self._reading.statements.append(statement)
        return statement

    def _add_clause(self, pieces: Sequence[Piece], is_question: bool) -> None:
        facts, reading, text = self._facts, self._reading, self._words
        names = {
            place: Entity(facts.name, folded(piece.text))
            for place, piece in enumerate(pieces)
            if piece.kind == "name" and piece.domain == facts.name and not _is_cell(pieces, place)
        }
        if names and re.search(r"no (?:such )?NOUN (?:called|named) NAME", text):
            self._state("absent", value=pieces[min(names)].text)
            return
        first = min(names, default=len(pieces))
        is_of_booking, is_unknown = bool(cues.BOOKING.search(text)), cues.NOT_KNOWN.search(text)
        denial = None if is_of_booking else cues.NO_MATCH.search(words(pieces[:first]))
        ends = (n for n in range(first + 1) if denial and len(words(pieces[:n])) >= denial.end())
        clause = Clause(facts, pieces, is_of_booking, next(ends, 0))
        reading.named += names.values()
        if is_question:
            reading.asked += [c for p in pieces if p.kind == "label" for c in p.columns]
            reading.asks_to_book |= is_of_booking and not cues.ASKING.search(text)
        if not is_unknown and not cues.DENIED.search(text):
            reading.details += clause.details
        cells = self._add_booking(pieces, clause, [*names.values()], is_question)
        is_aside = is_question or cues.ASIDE.search(text)
        if facts.has_table and not is_unknown and (names or not is_aside or clause.counts):
            head = [said for said in cells if said.place < first]
            is_search = bool(denial or clause.counts or cues.SEARCH.search(words(pieces[:first])))
            is_advice = cues.RELAXED.search(text) and not denial and not clause.counts
            if is_search and not is_question and not is_advice:
                self._add_search(clause.counts, head, bool(denial))
            if names:
                is_apart = denial or cues.RELAXED.search(text) or len(clause.counts) > 1
                self._add_named(pieces, names, cells[len(head) :] if is_apart else cells)
            elif not is_search and not is_aside:
                self._add_nameless(cells)
            if not denial:
                self._add_superlative(pieces, names, head)
        self._add_strangers(pieces)
        self._subjects = tuple(names.values()) or self._subjects

    def _add_booking(
        self, pieces: Sequence[Piece], clause: Clause, names: Sequence[Entity], is_question: bool
    ) -> list[Said]:
        """Returns the values that are left to be a row's."""
        facts, text = self._facts, self._words
        if is_question or cues.DENIED.search(text) or cues.NOT_KNOWN.search(text):
            return clause.cells
        if cues.BOOKED.search(text) and not cues.ASIDE.search(text):
            self._state("booked", names, said=tuple(clause.details))
        for place, piece in enumerate(pieces):
            slots = [] if facts.has_table or piece.kind != "label" else piece.columns
            given = [REFERENCE] if piece.word == REFERENCE else {*slots} & {*facts.domain.answer}
            if given and re.match(r"(?:\S+ )?(?:is|:|#|CODE)", words(pieces[place + 1 :])):
                self._state("receipt", value=min(given))
                return [said for said in clause.cells if said.place < place]
        return clause.cells

    def _add_search(self, counts: Mapping[int, str], head: Sequence[Said], is_denied: bool) -> None:
        self._reading.filters.setdefault(self._facts.name, []).extend(head)
        if is_denied:
            self._state("none", said=tuple(head))
        for place, end in itertools.pairwise([*counts, float("inf")]):
            own = (said for said in head if place < said.place < end or said.place < min(counts))
            self._state("count", said=tuple(own), value=counts[int(place)])

    def _add_named(
        self, pieces: Sequence[Piece], names: Mapping[int, Entity], cells: Sequence[Said]
    ) -> None:
        """A value is of the name before it, unless it leads up to one, as "30 for Swift" does."""
        groups: list[list[int]] = []  # of names that only "and" or a comma parts
        for place in names:
            link = words(pieces[groups[-1][-1] + 1 : place]) if groups else "none"
            is_joined = re.fullmatch(r"(?:, ?)?(?:and|or)? ?(?:the)?", link)
            groups[-1:] = [[*groups[-1], place]] if is_joined else [*groups[-1:], [place]]
        owners: dict[int, list[Said]] = {place: [] for place in names}
        for said in cells:
            coming = next((group for group in groups if group[0] > said.place), None)
            passed = next((group for group in groups[::-1] if group[0] < said.place), None)
            link = words(pieces[said.place + 1 : coming[0]]) if coming else ""
            leads_up = re.fullmatch(r"(?:\w+ ){0,2}(?:for|of|is|one is)(?: the)?|", link)
            if coming and (not passed or (leads_up and not link.startswith("and"))):
                places = coming
            elif passed:
                alike = [s for s in cells if s.columns == said.columns and s.place > passed[-1]]
                is_plural = re.match(
                    r"(?:, |which )*(?:are|both|all|have|each|cost)\b",
                    words(pieces[passed[-1] + 1 :]),
                )
                is_paired = is_plural and len(alike) == len(passed) and said in alike
                places = [passed[alike.index(said)]] if is_paired else passed[-1:]
                places = passed if is_plural and not is_paired else places
            for place in places:
                owners[place].append(said)
        for place, own in owners.items():
            self._state("cells", [names[place]], said=tuple(own))

    def _add_nameless(self, cells: Sequence[Said]) -> None:
        facts, text = self._facts, self._words
        subjects = [each for each in self._subjects if each.domain == facts.name]
        are_filters = all({*said.columns} & {*facts.searched} for said in cells)
        is_a_list = len(cells) > 2 and len({said.columns for said in cells}) == 1
        is_a_list = is_a_list and all(facts.types[c] != "list" for c in cells[0].columns)
        is_a_range = any(said.operator == "between" for said in cells)
        if not cells:
            return
        if cues.OF_ALL.search(text):
            self._state("all", subjects, said=tuple(cells))
        elif not subjects and are_filters and not cues.PRONOUN.search(text):
            self._reading.filters.setdefault(facts.name, []).extend(cells)
            if cues.EXISTS.search(text):
                self._state("exists", said=tuple(cells))
        elif (
            is_a_list or is_a_range or (cues.EXISTS.search(text) and not cues.PRONOUN.search(text))
        ):
            self._state("exists", said=tuple(cells))
        else:
            self._state("cells", subjects, said=tuple(cells))

    def _add_superlative(
        self, pieces: Sequence[Piece], names: Mapping[int, Entity], head: Sequence[Said]
    ) -> None:
        facts, found = self._facts, cues.SUPERLATIVE.search(self._words)
        if names:
            for waiting in self._sorted:
                self._state("best", [*names.values()][:1], orderings=waiting.orderings)
            self._sorted = []
        if not found:
            return
        at = len(self._words[: found.start()].split())
        labels = [(abs(n - at - 1), p.columns) for n, p in enumerate(pieces) if p.kind == "label"]
        near = [c for gap, each in sorted(labels) for c in each if c in facts.ordered and gap < 5]
        if re.search("cheap|expensive|dear|pric", found[0]):
            columns = facts.prices or facts.ordered
        elif re.search("earliest|latest|soonest", found[0]):
            moments = [column for column in facts.ordered if facts.types[column] != "number"]
            columns = [c for gap, each in labels if not gap for c in each if c in near] or moments
        else:
            columns = near[:1] or ([] if found[0] in ("most", "least") else facts.ordered)
        orderings = tuple(Ordering(c, "lowest" if found[1] else "highest") for c in columns)
        if not orderings:
            return
        if names or re.match(r"(?:it|that|this) ", self._words):
            later = [name for place, name in names.items() if place > at]
            is_first = len(names) < 2 or re.search(r"\b(?:is|first|:) ", self._words[found.end() :])
            subjects = (later if is_first and later else [*names.values()]) or self._subjects
            self._state("best", subjects[:1], said=tuple(head), orderings=orderings)
        elif re.search(r"\bfirst\b|sorted|ordered", self._words):
            self._sorted.append(Statement("best", facts.name, "", "", orderings=orderings))

    def _add_strangers(self, pieces: Sequence[Piece]) -> None:
        for place, piece in enumerate(pieces):
            is_proper = piece.kind == "word" and piece.text.istitle() and len(piece.text) > 1
            if is_proper and cues.OFFERING.search(words(pieces[:place])) and piece.text != "The":
                self._state("stranger", value=piece.text)


def _is_cell(pieces: Sequence[Piece], place: int) -> bool:
    """A name may be a value too, as when a college is another attraction's address."""
    labels = (piece for piece in pieces[max(place - 2, 0) : place] if piece.kind == "label")
    is_framed = place > 0 and pieces[place - 1].word in ("is", ":")
    return is_framed and any({*label.columns} & {*pieces[place].columns} for label in labels)


def _unquoted(pieces: Sequence[Piece]) -> list[Piece]:
    """Without the user's words and the examples that a reply quotes. A name may be in quotes."""
    marks = [place for place, piece in enumerate(pieces) if piece.text in '"“”']
    quoted = {
        place
        for start, end in zip(marks[::2], marks[1::2], strict=False)
        for place in range(start, end + 1)
        if end - start != 2 or place != start + 1 or pieces[place].kind == "word"
    }
    return [piece for place, piece in enumerate(pieces) if place not in quoted]


def _clauses(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    clause: list[Piece] = []
    for piece, following in itertools.pairwise([*pieces, Piece("word", "")]):
        is_within = following.kind == "value" and clause and clause[-1].word != ","
        is_within = is_within or words(clause).count("(") > words(clause).count(")")
        if piece.word in _BETWEEN_CLAUSES and not is_within:
            yield clause
            clause = []
        elif following.text or piece.text not in ".!?":
            clause.append(piece)
    yield clause
