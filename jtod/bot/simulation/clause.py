"""What the values in one clause say: of which column each is, and how it is compared."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jtod.bot.simulation.facts import ORDERED, Facts, Operator, folded
from jtod.bot.simulation.pieces import Piece, words
from jtod.dialogue.dates import weekdays_in
from jtod.dialogue.parsing import TRUTH

_FILLERS = frozenset(
    """is are was be will would : = ( of for the a an at by in on it its this that you ' s about
    only just not no least most more less fewer than up to over under above below after before
    from between or later earlier either listed as NAME NOUN VALUE""".split()
)
_LEADS: dict[Operator, str] = {
    "at least": r"at least|not? (?:less|fewer|earlier) than|not (?:before|under|below)"
    r"|min(?:imum)?|after|later than|since|from|≥|> =",
    "at most": r"at most|not? (?:more|later) than|not (?:after|over|above)|max(?:imum)?|up to"
    r"|within|by|before|earlier than|until|≤|< =",
    "above": r"over|above|(?:more|higher|greater|longer) than|>",
    "below": r"under|below|(?:less|fewer|lower|cheaper|shorter) than|<",
}
_TAILS: dict[Operator, str] = {
    "at least": r"(?:or|and) (?:more|later|above|over|up|higher|after|newer)|\+",
    "at most": r"(?:or|and) (?:less|fewer|earlier|below|under|lower|before|older)",
}
_NEGATED = re.compile(
    r"(?:^| )(?:not|no|non -|without|except|excluding|other than|but|neither|nor|lacks?|outside)"
    r"(?: (?:a|an|the|in|on|at|by|for|of|any|have|has|offer|serve|include|come|with|free|be"
    r"|available|located|either))*$"
)
_FRAME = re.compile(r"(?:(?:of|for|at) (?:the )?(?:NAME|NOUN) )?(?:is|are|:)(?: |$)")
_NO_VALUE = re.compile(
    r"(?:not|no|un\w+|also|any\w*|up|as|what|that|it|very|quite|in|at|on|a|an|the|one|all|fine"
    r"|has|have|contains|with|available|listed|located|included|free"
    r"|important|required|needed|missing|NAME|\W)(?: |$)|$"
)
_ROLES = {"from": ("departure", "origin"), "to": ("destination",), "into": ("destination",)}
_COUNTED = re.compile(
    r"(?:\S+ ){0,3}?(?:NOUN|options?|match\w*|results?|ones|choices|places|rows)(?: |$)"
    r"|(?:more|others?|of (?:them|those|these)|in (?:all|total)|to choose|(?:that )?fit)(?: |$)"
)
_COUNTING = re.compile(
    r"(?:there (?:are|is)|found|(?:i|we) (?:do )?(?:have|see|know)|leaves|(?:matches|results) :"
    r"|(?:first|top|one of|out of|of the))(?: (?:only|just|about|a total of))?$"
)
_BY_PERIOD = re.compile(r"(?:a|per|/) (?:day|night|hour|week|month|person|ticket)")
_MONEY = re.compile(r"[£$€¥₹]|pound|dollar|euro|gbp", re.IGNORECASE)


class Said(NamedTuple):
    """A value in a clause. It is of one of the `columns`; with none, no table has it."""

    place: int
    columns: tuple[str, ...]
    operator: Operator
    values: tuple[str, ...]


class Clause:
    """`start` is where any words end that deny a match, whose "no" negates no value."""

    def __init__(
        self, facts: Facts, pieces: Sequence[Piece], is_of_booking: bool, start: int = 0
    ) -> None:
        self._facts, self._pieces, self._start = facts, pieces, start
        self._is_of_booking = is_of_booking
        self._used: set[int] = set()  # the places of pieces that were read with an earlier one
        self.counts: dict[int, str] = {}  # by place
        self.details: list[Said] = []  # of a booking
        self.cells: list[Said] = []
        for place in range(len(pieces)):
            for said in self._read(place):
                is_detail = said.columns and {*said.columns} <= {*facts.details}
                self._add(self.details if is_detail else self.cells, said)

    def _before(self, place: int) -> str:
        return words(self._pieces[self._start if place >= self._start else 0 : place])

    def _after(self, place: int) -> str:
        return words(self._pieces[place + 1 :])

    def _read(self, place: int) -> Iterator[Said]:
        piece, facts = self._pieces[place], self._facts
        if place in self._used:
            return
        if piece.word == "contains" and re.search(r"(?:name|NOUN|:)$", self._before(place)):
            yield self._part(place)
        elif piece.kind == "label":
            yield from self._labelled(place)
        elif piece.kind in ORDERED:
            yield from self._amount(place)
        elif piece.kind == "code":
            yield Said(place, (), "is", (piece.text,))
        elif piece.columns:
            labelled = [c for c in self._label_before(place) if c in piece.columns]
            is_free = piece.word == "free" and re.search(r"\b(?:is|are|s)$", self._before(place))
            if piece.kind != "value" and not labelled and not is_free:
                return
            roles = _ROLES.get(self._pieces[place - 1].word, ())
            columns = [c for c in piece.columns if c in roles] or labelled or piece.columns
            is_negated = _NEGATED.search(self._without_labels(place))
            if self._is_of_booking and weekdays_in(piece.text):
                columns = [s for s in facts.details if facts.types[s] == "date"] or columns
            yield Said(place, tuple(columns), "is not" if is_negated else "is", (piece.text,))

    def _part(self, place: int) -> Said:
        """As in "name: contains golf"."""
        rest = itertools.takewhile(lambda p: p.text not in ",)", self._pieces[place + 1 :])
        texts = [piece.text for piece in rest]
        self._used.update(range(place + 1, place + 1 + len(texts)))
        columns = self._label_before(place) or (self._facts.domain.key,)
        return Said(place, columns, "contains", (" ".join(texts),))

    def _without_labels(self, place: int) -> str:
        """The words before it, for "not the colour red". In "no parking, red" the no is taken."""
        at = place - 1
        is_skipped = at >= self._start and self._pieces[at].kind == "label"
        return self._before(at if is_skipped and not self._truths(at) else place)

    def _truths(self, place: int) -> list[str]:
        return [c for c in self._pieces[place].columns if self._facts.types.get(c) == "yes_no"]

    def _labelled(self, place: int) -> Iterator[Said]:
        """A yes-or-no column is said by its name. "The colour is mauve" needs no known value."""
        facts, after = self._facts, self._after(place)
        frame = _FRAME.match(after)
        rest = after[frame.end() :] if frame else after
        if truths := self._truths(place):
            if re.match(r"any|either|(?:does|do) not matter", rest):
                return
            denied = re.match(r"not |unavailable" if frame else r"no\b", rest)
            is_no = bool(denied or _NEGATED.search(self._before(place)))
            at = len(self._pieces) - self._length_of(rest, place)
            if frame and rest and (truth := TRUTH.get(self._pieces[at].text.lower())) is not None:
                is_no = not truth  # a cell as it stands, such as N or 0
                self._used.add(at)
            yield Said(place, tuple(truths), "is", ("no" if is_no else "yes",))
        elif frame and not _NO_VALUE.match(rest):
            columns = [c for c in self._pieces[place].columns if c in facts.columns]
            piece = self._pieces[len(self._pieces) - self._length_of(rest, place)]
            is_text = all(facts.types[c] in ("text", "list") for c in columns)
            is_open = piece.kind in ("word", "value") and not {*piece.columns} & {*columns}
            is_plain = not re.match(r"either|neither|other|everything", rest)
            if columns and is_text and is_open and is_plain and facts.domain.key not in columns:
                yield Said(place, tuple(columns), "is", (piece.text,))

    def _length_of(self, rest: str, place: int) -> int:
        """In pieces, of the words with which the clause ends."""
        lengths = range(1, len(self._pieces) - place)
        return next((n for n in lengths if words(self._pieces[-n:]) == rest), 1)

    def _label_before(self, place: int) -> tuple[str, ...]:
        for at in reversed(range(place)):
            piece = self._pieces[at]
            if piece.kind == "label":
                return () if at in self._used else piece.columns
            if piece.word not in _FILLERS:
                break
        return ()

    def _amount(self, place: int) -> Iterator[Said]:
        piece, facts, after = self._pieces[place], self._facts, self._after(place)
        fitting = [slot for slot, kind in facts.types.items() if kind == piece.kind]
        if piece.kind == "number" and re.match(r"[.)] NAME", after) and len(piece.text) == 1:
            return  # it numbers a list
        preceding = [slot for slot in self._label_before(place) if slot in fitting]
        at = place + 1 + after.startswith("- ")
        label = next((p for p in self._pieces[at : at + 1] if p.kind == "label"), None)
        following = [slot for slot in (label.columns if label else ()) if slot in fitting]
        if following and not preceding:
            self._used.add(at)
        unit = folded(piece.text).split()[-1]
        by_unit = [s for s in fitting if unit in (s, *facts.label(s).split(), f"{s}s")]
        if facts.has_table and "stay" in fitting and unit in ("night", "day", "days"):
            by_unit = ["stay"]
        columns = preceding + following if piece.kind == "number" else preceding or following
        if not (columns := columns or by_unit or self._second_bound(place)):
            if piece.text.isalnum() and piece.kind == "number" and self._is_count(place):
                if not self._before(place).endswith("VALUE and"):  # "red, blue and 3 more"
                    self.counts[place] = piece.text
                return
            if piece.text.isalpha() and piece.kind == "number":
                return  # "the two of them"
            columns = self._unlabelled(place, fitting)
        yield Said(place, tuple(dict.fromkeys(columns)), self._operator(place), (piece.text,))

    def _second_bound(self, place: int) -> list[str]:
        """The columns of the first, in "at least 8 and at most 14"."""
        for last in self.cells[-1:]:
            link = words(self._pieces[last.place + 1 : place])
            is_alike = self._pieces[last.place].kind == self._pieces[place].kind
            are_bounds = "is" not in (last.operator, self._operator(place))
            if (
                is_alike
                and are_bounds
                and re.fullmatch(r"(?:\w+ ){0,2}(?:and|but)(?: \w+){1,3}", link)
            ):
                return [*last.columns]
        return []

    def _is_count(self, place: int) -> bool:
        before, after = self._before(place), self._after(place)
        if _COUNTING.search(before):
            return True
        is_a_year = re.search(r"(?:^| )an?$", before)  # "a 2019 car"
        is_amount = _BY_PERIOD.match(after) or self._operator(place) != "is" or is_a_year
        return not is_amount and bool(_COUNTED.match(re.split(r" ?[,:(] ", f" {after}")[0].strip()))

    def _unlabelled(self, place: int, fitting: Sequence[str]) -> list[str]:
        piece, facts = self._pieces[place], self._facts
        columns = [slot for slot in fitting if slot in facts.columns]
        details = [slot for slot in fitting if slot in facts.details]
        if _MONEY.search(piece.text) or _BY_PERIOD.match(self._after(place)):
            priced = [c for c in columns if _MONEY.search(max(facts.cells[c][:50], default=""))]
            return priced or facts.prices or columns
        has_unit = piece.kind == "number" and not piece.text.isalnum()
        if details and not has_unit and (self._is_of_booking or not columns):
            return details
        return [*piece.columns] or columns

    def _operator(self, place: int) -> Operator:
        before = re.split(r"NUMBER|TIME|DATE|VALUE|NAME|[,(]", self._before(place))[-1]
        label = self._pieces[place - 1]
        if place and label.kind == "label":  # whose own "from" compares nothing
            before = before.removesuffix(label.word).rstrip()
        for operator, lead in _LEADS.items():
            if re.search(rf"(?:^| )(?:{lead})(?: the| of)?$", before):
                return operator
        if found := re.search(r"\b(min|max)(?:imum)?(?: \w+){1,2} (?:of|is|:)$", before):
            return "at least" if found[1] == "min" else "at most"
        for operator, tail in _TAILS.items():
            if re.match(rf"(?:\w+ )?(?:{tail})(?! (?:than |NUMBER|TIME|DATE))", self._after(place)):
                return operator
        return "is not" if _NEGATED.search(before) else "is"

    def _add(self, found: list[Said], said: Said) -> None:
        """Joins "5 to 9" and "red or blue", and carries the "not" of "not red, blue or green"."""
        last = found[-1] if found else None
        link = words(self._pieces[last.place + 1 : said.place]) if last else ""
        if not last or link not in ("or", "nor", "and", ",", ", or", "to", "-", "or a", "or the"):
            found.append(said)
            return
        kind = self._pieces[said.place].kind
        shared = tuple(column for column in last.columns if column in said.columns)
        joined = Said(said.place, shared, last.operator, last.values + said.values)
        opens = words(self._pieces[: last.place]).split()[-3:]
        if kind == "label":  # "no parking or internet"
            is_denied = link in ("or", "nor") and last.values == ("no",)
            found.append(said._replace(values=("no",)) if is_denied else said)
        elif not shared or kind != self._pieces[last.place].kind:
            found.append(said)
        elif kind in ORDERED and not last.values[1:] and (link in "to-" or "between" in opens):
            found[-1] = joined._replace(operator="between")
        elif last.operator == "is not" and link != "and":
            found[-1] = joined
        elif last.operator == said.operator == "is" and "or" in link:
            found.pop()
            while found and found[-1][1:3] == last[1:3] and found[-1].place == last.place - 2:
                last = found.pop()  # "red, blue or green"
                joined = joined._replace(values=last.values + joined.values)
            found.append(joined)
        else:
            found.append(said)
