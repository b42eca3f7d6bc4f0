"""What a schema should say of a table: its key, and each column's type and use."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from jtod.corpora.drafting.privacy import IDENTIFIER, named, why_private
from jtod.corpora.own.records import plain_name
from jtod.corpora.own.table_files import TableFile
from jtod.corpora.own.tables import OwnTable, read_table
from jtod.dialogue.columns import SCALES, Column
from jtod.dialogue.parsing import items
from jtod.dialogue.schema import Domain
from jtod.dialogue.value_types import ValueType
from jtod.dialogue.values import is_known
from jtod.errors import UserError
from jtod.policy.lexicon import CONCEPTS, Concept, concept_of
from jtod.policy.quantities import CURRENCY_SIGNS

_LONGEST_VALUE = 5  # words, on average; nobody searches by typing a description
_LONGEST_NAME = 10
_FEW = 12  # values, which are worth a search even if each row has its own

_NAME = re.compile(r"(?:(?:full|product|item|display|model|business)_)?(?:name|title)|product|item")
_NO_NOUN = re.compile(
    r"\w*\d\w*|.|sheet|data|export|table|list|listing|stock|inventory|catalog(?:ue)?|final|copy|new"
    r"|old|my|our|all|of|for|sale|the|db|file|book|untitled|general|value|price|latest|draft"
    r"|hire|rental|rent|let|to"
)
_ONLY_TOLD = named(
    r"\w*phone tel address street post_?code zip\w* url link website web image photo picture"
    " description summary details about lat lon lng latitude longitude isbn"
)
_AT_MOST = named(
    r"price cost fee fare rent rate deposit mileage miles km odometer distance duration minute min"
    r" length weight calorie kcal age emission co2 wait\w* prep\w* arriv\w+ end\w* finish\w* due"
    r" deadline available_from ready opens opening owner"
)
_AT_LEAST = named(
    r"bed\w* sleep seat capacity guest people person room bath\w* door gear star rating score year"
    r" experience size area sqft sqm storage memory ram battery range power stock quantity places"
    r" spaces salary warranty start\w* depart\w* leav\w+ closes closing"
)
_A_DEMAND = named("min(?=_) minimum required needed")
_A_CEILING = named("max maximum")
_WORDS = {
    "price": "cost",
    "cost fee fare rent rate": "price, cost",
    "bed sleep capacity seat guest": "people, sleeps",
    "bedroom": "beds",
    "mileage": "miles",
    "make manufacturer brand": "make, brand",
    "colour color": "colour, color",
    "gearbox transmission": "gearbox, transmission",
    "rating star": "rating, stars",
    "area location district neighbourhood": "area, location",
    "city town": "city, town",
    "kind type category": "kind, type, sort",
    "cuisine": "food",
    "duration": "length",
    "instructor teacher": "teacher, instructor",
    "author": "writer",
    "feature amenities": "extras",
    r"\w*phone tel": "phone number, telephone",
}


@dataclass
class Draft:
    noun: str
    key: str
    rows: int = 0
    search: list[str] = field(default_factory=list)
    answer: list[str] = field(default_factory=list)
    at_least: list[str] = field(default_factory=list)
    at_most: list[str] = field(default_factory=list)
    types: dict[str, ValueType] = field(default_factory=dict)
    words: dict[str, list[str]] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # each with the reason
    unsearched: dict[str, str] = field(default_factory=dict)  # for a cell that cannot be read


def draft_for(file: TableFile, address: str, header: Sequence[str], sheet: str | None) -> Draft:
    found = dict.fromkeys([*header, *(column for row in file.rows.values() for column in row)])
    cells = {c: [*filter(is_known, (r.get(c, "") for r in file.rows.values()))] for c in found}
    noun = _noun(sheet or "") or _noun(file.path.stem) or "item"
    left_out = {}
    for column, own in cells.items():
        why = "two columns have this name" if header.count(column) > 1 else None
        if why := why or (why_private(column, own, cells, noun) if own else "it is empty"):
            left_out[column] = why
    key = _key(file, cells, left_out, noun)
    left_out.pop(key, None)
    told = [key, *(column for column in cells if column not in left_out and column != key)]
    domain = Domain(key=key, answer=tuple(told))
    columns = dict.fromkeys(told, "its header")
    table = read_table(Path(), address, domain, columns, lambda slot: ())
    draft = Draft(noun, key, len(table.rows), answer=told, left_out=left_out)
    for column in told[1:]:
        _add(draft, table, column)
    taken = {column.replace("_", " ") for column in cells}
    for column in told[1:]:
        usual = next((w for names, w in _WORDS.items() if named(names).search(column)), "")
        concept = _concept(column, draft.types.get(column, "text"), cells[column])
        if concept.name == "price" and column != "price":
            usual = "price, cost"
        is_count = draft.types.get(column) == "number"
        words = [word for word in usual.split(", ") if word and word not in taken]
        words = [w for w in words if w != "sleeps" or re.search("bed|sleep|^guest", column)]
        words = [word for word in words if word not in column.split("_")]
        if words and (is_count or "people" not in words):
            draft.words[column] = words
            taken.update(words)
    return draft


def _noun(name: str) -> str | None:
    """ "Used Cars 2026 (final)" is a table of cars."""
    words = [word for word in plain_name(name).split("_") if word and not _NO_NOUN.fullmatch(word)]
    plurals = [word for word in words if word.endswith("s")]
    if not words:
        return None
    word = (plurals or words)[-1]
    word = re.sub(r"(?<!mov)(?<!cook)(?<!ser)(?<!spec)(?<=\w\w)ies$", "y", word)
    return re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|(?<![su])(?<!serie)(?<!specie)s$", "", word)


def _key(
    file: TableFile, cells: Mapping[str, list[str]], left_out: Mapping[str, str], noun: str
) -> str:
    """A column called a name, or else words that tell the rows apart, or else an id."""

    def merit(column: str) -> tuple[bool, bool, bool, bool, float]:
        own = cells[column]
        is_text = Column(column, Domain(key=""), own).type == "text"
        is_named = bool(_NAME.fullmatch(column)) or column in (noun, f"{noun}_name")
        share = len(set(own)) / len(file.rows)
        is_wordy = is_text and column not in left_out and not _ONLY_TOLD.search(column)
        is_id = left_out.get(column) == IDENTIFIER and share > 0.8
        is_unique = is_wordy and share > 0.8
        return is_named and share > 0.2, is_unique, is_id, is_text, 1 if is_unique else share

    usable = [
        column
        for column, own in cells.items()
        if left_out.get(column, IDENTIFIER) == IDENTIFIER and 2 * len(own) >= len(file.rows)
        if _mean_words(own) <= _LONGEST_NAME
    ]
    if not usable or not any(merit(key := max(usable, key=merit))[:4]):
        raise UserError(f"{file.path} has no column that names its rows; add one called `name`")
    return key


def _mean_words(values: Sequence[str]) -> float:
    return sum(len(value.split()) for value in values) / max(len(values), 1)


def _add(draft: Draft, table: OwnTable, name: str) -> None:
    column, cells = table.column(name), [row[name] for row in table.rows if name in row]
    kind, values = column.type, column.known
    parts = [item for cell in cells for item in items(cell)]
    if _ONLY_TOLD.search(name):
        draft.types[name] = "text"
        return
    has_lists = len(parts) > 1.2 * len(cells) and 2 * len(set(parts)) < len(parts)
    if kind == "text" and has_lists and _mean_words(parts) <= _LONGEST_VALUE:
        kind = "list"
    if kind == "text":  # amounts, of which a few cannot be read?
        bounded = Column(name, replace(table.domain, at_least=(name,)), cells)
        read = bounded.scale(bounded.type).amounts if bounded.type in SCALES else {}
        unread = bounded.faults(bounded.type)
        if unread and len(read) >= 3 * len(unread):
            draft.unsearched[name] = "'{}' {}".format(*next(iter(unread.items())))
            return
    elif kind in SCALES and (faults := table.faults(name)[0]):
        draft.unsearched[name] = faults[0]
        return
    draft.types[name] = kind
    is_repeated = len(values) <= max(_FEW, 0.8 * len(cells))
    if kind == "text" and not (is_repeated and _mean_words(values) <= _LONGEST_VALUE):
        return
    draft.search.append(name)
    if bound := _bound(name, kind, values):
        getattr(draft, bound).append(name)


def _concept(name: str, kind: ValueType, cells: Sequence[str]) -> Concept:
    """Amounts of money are a price, unless the name says what else."""
    concept = concept_of(name, kind)
    is_money = kind == "number" and any(
        sign in cell for cell in cells[:9] for sign in CURRENCY_SIGNS
    )
    return CONCEPTS["price"] if is_money and not concept.name else concept


def _bound(name: str, kind: ValueType, cells: Sequence[str]) -> str:
    """What a bare value means. Whoever is 7 meets a minimum age of at most 7."""
    if kind not in SCALES:
        return ""
    concept = _concept(name, kind, cells)
    if kind == "number" and _A_DEMAND.search(name):
        return "at_most"
    if kind == "number" and (_A_CEILING.search(name) or concept.bare):
        return "at_least" if _A_CEILING.search(name) and concept.name != "price" else concept.bare
    return "at_most" if _AT_MOST.search(name) else "at_least" if _AT_LEAST.search(name) else ""
