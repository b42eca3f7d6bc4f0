"""Whether a reply's statements about a table are true."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from jtod.bot.simulation.clause import Said
from jtod.bot.simulation.cues import RELAXED
from jtod.bot.simulation.facts import Condition, Facts, Ordering, folded
from jtod.bot.simulation.reading import Entity, Reading, Statement
from jtod.dialogue.amounts import in_digits

_LIKE_THAT = re.compile(r"like th|\b(?:such|match\w*|meets?|fits?|criteria|of th[eo]se?|of them)\b")
_FURTHER = re.compile(r"\b(?:more|others?|else|another|further|remain\w*|left)\b")
_SHOWN = re.compile(
    r"\b(?:first|top|here (?:are|is)|showing|next|nearest|closest|these|cheapest)\b"
)


def rows_of(facts: Facts, entities: Iterable[Entity]) -> set[int]:
    return {row for each in entities for row in facts.rows_with(facts.domain.key)[each.name]}


def _rows_for(facts: Facts, said: Said, loosely: bool = False) -> set[int]:
    each = (Condition(c, said.operator, said.values) for c in said.columns if c in facts.columns)
    return {row for condition in each for row in facts.select([condition], loosely=loosely)}


def _narrowed(facts: Facts, rows: set[int], said: Iterable[Said]) -> set[int]:
    return rows.intersection(*(_rows_for(facts, each) for each in said))


def rows_meant(facts: Facts, entity: Entity, reading: Reading) -> set[int]:
    """Of the rows that have a name, those that the reply's values describe."""
    rows = rows_of(facts, [entity])
    for statement in reading.statements if len(rows) > 1 else ():
        if statement.kind == "cells" and entity in statement.subjects:
            rows = _narrowed(facts, rows, statement.said) or rows
    return rows


class Told:
    """The columns that replies have given for each entity. With `rows`, only if true of those."""

    def __init__(self, facts: Facts, rows: set[int] | None = None) -> None:
        self._facts, self._rows = facts, rows
        self._values: dict[Entity, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))

    def add(self, reading: Reading) -> None:
        facts = self._facts
        for statement in (each for each in reading.statements if each.domain == facts.name):
            if statement.kind == "receipt":
                self._values[Entity(facts.name, "")][statement.value].add("")
            for entity in statement.subjects if statement.kind in ("cells", "all") else ():
                for said in statement.said:
                    self._add(entity, said, is_sole=len(statement.subjects) == 1)

    def _add(self, entity: Entity, said: Said, is_sole: bool) -> None:
        facts = self._facts
        rows = rows_of(facts, [entity])
        rows = rows if self._rows is None else rows & self._rows
        if said.operator != "is" or said.values[1:]:
            return
        true = [c for c in said.columns if rows & _rows_for(facts, said._replace(columns=(c,)))]
        is_believed = self._rows is None and is_sole and len(said.columns) == 1
        for column in true or (said.columns if is_believed else ()):
            self._values[entity][column].add(folded(said.values[0]))

    def columns(self, entity: Entity) -> set[str]:
        """A list counts once all its items were given."""
        facts = self._facts
        return {
            column
            for column, values in self._values[entity].items()
            if facts.types.get(column) != "list"
            or any(
                {*map(folded, facts.values(column, row))} <= values
                for row in rows_of(facts, [entity])
            )
        }


class Truth:
    """Of one domain in one dialogue.

    A count is true if it is that of the search which the reply spells out, or of the user's. So a
    bot that misreads and says what it read is wrong, but says nothing false.
    """

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._wanted: tuple[Condition, ...] = ()
        self._echo: list[Said] = []  # the search as the bot last gave it
        self._is_echo_old = False
        self._named: set[int] = set()
        self._listed: list[Entity] = []  # in this reply

    def observe(self, wanted: tuple[Condition, ...], reading: Reading) -> None:
        facts = self._facts
        kept = self._echo if wanted == self._wanted else []
        self._wanted, self._echo = wanted, reading.filters.get(facts.name) or kept
        self._is_echo_old = self._echo is kept
        self._listed = [entity for entity in reading.named if entity.domain == facts.name]
        self._named |= rows_of(facts, self._listed)

    def fault(self, statement: Statement) -> str | None:
        """Why it is false, or None."""
        facts, said = self._facts, statement.said
        subjects = rows_of(facts, statement.subjects)
        match statement.kind:
            case "cells" if subjects:
                return self._wrong_cell(subjects, said)
            case "cells":
                return self._wrong_cell(self._named.union(*self._searches(statement, ())), said)
            case "exists":
                everything = set(range(len(facts.rows)))
                return next(filter(None, (self._wrong_cell(everything, [s]) for s in said)), None)
            case "all":
                groups = [subjects, *self._searches(statement, ())]
                is_true = any(rows and _narrowed(facts, rows, said) == rows for rows in groups)
                return None if is_true else "that is not so of them all"
            case "count":
                return self._wrong_count(statement)
            case "none":
                found = list(self._searches(statement, said))
                seen = self._named if _FURTHER.search(statement.words) else set()
                return None if any(rows <= seen for rows in found) else _matching(found[0])
            case "absent":
                return f"{statement.value} is in the table"
            case "best":
                return self._wrong_best(statement, subjects)
        return None

    def _wrong_cell(self, rows: set[int], said: Sequence[Said]) -> str | None:
        facts = self._facts
        for each in said:
            if not (left := rows & _rows_for(facts, each)):
                columns = [column for column in each.columns if column in facts.columns]
                what = f"{each.operator} {' or '.join(each.values)}".removeprefix("is ")
                if len(rows) != 1 or len(columns) != 1:
                    return f"the table does not bear out '{what}'"
                cell = facts.cells[columns[0]][min(rows)] or "unknown"
                name = facts.name_of(min(rows))
                return f"it says '{what}', and the {columns[0]} of {name} is {cell}"
            rows = left
        return None

    def _searches(self, statement: Statement, own: Sequence[Said]) -> Iterator[set[int]]:
        """The rows of each search that the statement may be about, the likeliest first."""
        facts = self._facts
        is_anew = statement.kind in ("count", "none") and not _FURTHER.search(statement.words)
        given = [] if is_anew and self._is_echo_old else self._echo
        first = given if statement.kind == "count" and not own else [*own]
        for echo in (first, given, [*given, *own]):
            spelled = self._conditions(echo)
            columns = {condition.column for condition in spelled}
            rest = [each for each in self._wanted if each.column not in columns]
            searches = [[*rest, *spelled], [*self._wanted, *spelled]]
            is_whole = statement.kind == "count" and not _LIKE_THAT.search(statement.words)
            searches += [spelled] if spelled or is_whole else []
            if RELAXED.search(statement.words):
                known = [*self._wanted, *self._conditions(self._echo)]
                searches += [[c for c in known if c.column != gone.column] for gone in known]
            for conditions in searches:
                yield facts.select(conditions)
                yield facts.select(conditions, loosely=True)

    def _conditions(self, echo: Iterable[Said]) -> list[Condition]:
        """Two values of one column are alternatives, unless it is a list."""
        facts, wanted = self._facts, {each.column for each in self._wanted}
        found: list[Condition] = []
        for said in echo:
            columns = [column for column in said.columns if column in facts.columns]
            for column in sorted(columns, key=lambda c: c not in wanted)[:1]:
                new = Condition(column, said.operator, said.values)
                alike = [c for c in found if c[:2] == new[:2] == (column, "is")]
                if alike and facts.types[column] != "list":
                    found.remove(alike[0])
                    new = new._replace(values=alike[0].values + new.values)
                found.append(new)
        return found

    def _wrong_count(self, statement: Statement) -> str | None:
        count, found = (
            int(in_digits(statement.value.lower())),
            [*self._searches(statement, statement.said)],
        )
        is_rest = re.search(r"NUMBER (?:more|others?)\b", statement.words)
        counts = set() if is_rest else set(map(len, found))
        if _FURTHER.search(statement.words):
            listed = rows_of(self._facts, self._listed)
            counts |= {len(rows - seen) for rows in found for seen in (self._named, listed)}
            counts.add(len(self._listed))
        if _SHOWN.search(statement.words):
            counts.add(len(self._listed))
        return None if count in counts else _matching(found[0])

    def _wrong_best(self, statement: Statement, subjects: set[int]) -> str | None:
        facts = self._facts
        searches = [*self._searches(statement, ()), *self._searches(statement, statement.said)]
        if len(listed := rows_of(facts, self._listed)) > 1:
            searches += [listed] if re.search(r"of (?:these|the two)", statement.words) else []
        for rows in searches:
            if any(subjects & self._best(rows, ordering) for ordering in statement.orderings):
                return None
        best = self._best(searches[0], statement.orderings[0])
        return (
            f"{facts.name_of(min(best))} has {statement.orderings[0]}" if best else _matching(best)
        )

    def _best(self, rows: set[int], ordering: Ordering) -> set[int]:
        return self._facts.select((), ordering, among=rows)


def _matching(rows: set[int]) -> str:
    return "1 row matches" if len(rows) == 1 else f"{len(rows)} rows match"
