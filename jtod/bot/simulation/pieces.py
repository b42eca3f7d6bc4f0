"""A reply's text as pieces: names, values, amounts, words for columns, and other words."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from jtod.bot.simulation.facts import ORDERED, TOKEN, Facts, folded
from jtod.dialogue.dates import MONTH
from jtod.dialogue.units import DIMENSIONS
from jtod.policy.lexicon import WORD_SETS

Kind = Literal["word", "label", "noun", "name", "value", "number", "date", "time", "code"]

_DAY_NAME = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_UNITS = sorted({unit for sizes in DIMENSIONS.values() for unit in sizes}, key=len, reverse=True)
_IN_WORDS = "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_AMOUNT = re.compile(
    rf"""(?:(?P<date>(?:{_DAY_NAME},?\ )?(?:the\ )?
            (?:\d\d?(?:st|nd|rd|th)?\ (?:of\ )?(?:{MONTH})|(?:{MONTH})\ \d\d?(?:st|nd|rd|th)?)
            (?:,?\ \d{{4}})? | \d{{4}}-\d\d-\d\d | {_DAY_NAME} | tomorrow)
        |(?P<time>\d\d?(?::\d\d)?\ ?[ap]m | \d\d?:\d\d)
        |(?P<number>(?:[£$€¥₹]\ ?)?(?:(?<![\w-])-)?(?:\d+(?:[.,]\d+)*|{_IN_WORDS})
            (?:k|\ million)?(?:\ ?(?:%|{"|".join(map(re.escape, _UNITS))})(?!\w))?)
        )(?!\w)""",
    re.VERBOSE | re.IGNORECASE,
)
# What English calls a column of such a name, beside the schema's own words.
_USUAL_WORDS = {
    "price": "cost, costs, costing, priced, fee, fare",
    "leave": "leaves, leaving, depart, departs, departing, departure",
    "arrive": "arrives, arriving, arrival",
    "time": "travel time, duration",
    "people": "person, persons, guests, tickets, seats, party",
    "stay": "night, nights, days",
    "phone": "telephone, contact number",
    "postcode": "post code, postal code",
    "internet": "wi-fi",
    "beds": "sleeps",
}
# A cell such as "A" or "Other" counts as said only after its column's name.
_PLAIN_WORDS = frozenset(
    """a an the i it is in on at to of or and no not yes none all any one other more some so new
    available free first last next only both well good great best fine right s t m d""".split()
)


class Piece(NamedTuple):
    kind: Kind
    text: str
    columns: tuple[str, ...] = ()  # that a label stands for, or in which any other piece is a value
    domain: str = ""  # of a name or a noun

    @property
    def word(self) -> str:
        """For patterns. A table's text is only its kind, so that no cell can pass for a cue."""
        is_plain = self.kind in ("word", "label")
        return self.text.lower() if is_plain else self.kind.upper()


def words(pieces: Iterable[Piece]) -> str:
    return " ".join(piece.word for piece in pieces).replace("n ' t", " not")


class Scanner:
    """Finds the longest phrase at each place. It knows one domain's values, and all names."""

    def __init__(self, facts: Facts, world: Mapping[str, Facts]) -> None:
        self._world = world
        self._phrases: dict[str, Piece] = {}
        for other in [*(each for each in world.values() if each is not facts), facts]:
            self._add_entities(other)
        names = {p: piece for p, piece in self._phrases.items() if piece.domain == facts.name}
        for slot in dict.fromkeys([*facts.columns, *facts.details, *facts.domain.answer]):
            usual = _USUAL_WORDS.get("price" if slot in facts.prices else slot, slot)
            for phrase in map(folded, [*facts.words_for(slot), *usual.split(", ")]):
                for form in (phrase, f"{phrase}s", phrase.removesuffix("s")):
                    self._add(form, "label", slot)
            first, *rest = slot.split("_")
            if (
                facts.types.get(slot) == "yes_no" and rest
            ):  # "dogs are allowed", "does not take cards"
                self._add(" ".join([first.removesuffix("s"), *rest]), "label", slot)
                if rest[-1] in WORD_SETS["participles"]:
                    self._add(" ".join([first, *rest[:-1]]), "label", slot)
        for column in facts.columns:
            if column != facts.domain.key and facts.types[column] != "yes_no":
                self._add_values(facts, column)
        for phrase, piece in names.items():  # "hotel" is first of all the domain, and then a type
            found = self._phrases[phrase]
            if piece.kind == "name" or phrase.removesuffix("s") == facts.noun:
                columns = found.columns if found.kind == "value" else ()
                self._phrases[phrase] = piece._replace(columns=columns)
        self._longest: dict[str, int] = {}  # by first token
        for first, *rest in map(str.split, filter(None, self._phrases)):
            self._longest[first] = max(self._longest.get(first, 0), 1 + len(rest))

    def _add_entities(self, facts: Facts) -> None:
        for noun in map(folded, facts.words_for(facts.name)):
            for form in (noun, f"{noun}s", f"{noun}es", f"{noun[:-1]}ies"):
                self._phrases[form] = Piece("noun", "", domain=facts.name)
        for name in facts.rows_with(facts.domain.key) if facts.domain.key in facts.cells else ():
            self._phrases[name] = Piece("name", "", domain=facts.name)

    def _add_values(self, facts: Facts, column: str) -> None:
        kind = facts.types[column]
        for value in facts.rows_with(column):
            if kind in ORDERED and any(map(str.isdigit, value)):
                if not _AMOUNT.fullmatch(value):  # the table has its own way to write it
                    self._add(value, kind, column)  # type: ignore[arg-type]
            elif value in _PLAIN_WORDS:
                self._add(value, "word", column)
            else:
                self._add(value, "value", column)
                known = self._phrases.get(f"{value}s")
                if value[-1:].isalpha() and (not known or known.kind == "noun"):
                    self._phrases[f"{value}s"] = Piece("value", value, (column,))

    def _add(self, phrase: str, kind: Kind, column: str) -> None:
        known = self._phrases.get(phrase)
        others = known.columns if known and known.kind == kind and not known.text else ()
        self._phrases[phrase] = Piece(kind, "", tuple(dict.fromkeys([*others, column])))

    def scan(self, text: str) -> list[Piece]:
        tokens = list(TOKEN.finditer(text.replace("’", "'")))
        keys = [folded(token[0]) for token in tokens]
        pieces, at = [], 0
        while at < len(tokens):
            start = tokens[at].start()
            piece, end = self._phrase(text, tokens, keys, at)
            amount = _AMOUNT.match(text, start)
            if amount and (amount.end() > end or (amount.end() == end and piece.kind == "word")):
                piece, end = Piece(amount.lastgroup, amount[0]), amount.end()  # type: ignore[arg-type]
            elif piece.kind == "word" and re.search(r"\d", piece.text):
                piece = piece._replace(kind="code")
            pieces.append(piece)
            while at < len(tokens) and tokens[at].start() < end:
                at += 1
        return pieces

    def _phrase(
        self, text: str, tokens: Sequence[re.Match[str]], keys: Sequence[str], at: int
    ) -> tuple[Piece, int]:
        for stop in range(min(at + self._longest.get(keys[at], 0), len(keys)), at, -1):
            piece = self._phrases.get(" ".join(keys[at:stop]))
            written = text[tokens[at].start() : tokens[stop - 1].end()]
            if piece and (piece.kind != "name" or stop > at + 1 or self._is_name(piece, written)):
                return piece._replace(text=piece.text or written), tokens[stop - 1].end()
        return Piece("word", tokens[at][0]), tokens[at].end()

    def _is_name(self, piece: Piece, written: str) -> bool:
        """A bike may be called Swift, and a reply may still be swift."""
        facts = self._world[piece.domain]
        row = facts.rows_with(facts.domain.key)[folded(written)][0]
        return facts.name_of(row).islower() or not written.islower()
