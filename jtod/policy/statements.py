"""The system's acts with their values, each as a plain sentence that is true of the table."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from jtod.dialogue.prose import Sentence, Value, article, listed, sentence
from jtod.dialogue.query import WORDS, Filter, Order
from jtod.dialogue.types import COUNT, GENERAL, Act
from jtod.policy.knowledge import Attribute, Knowledge
from jtod.policy.lexicon import is_plural, plural
from jtod.policy.reading import Gap

WORD = "word"  # the placeholder for what is no single cell, such as the filters of a search
INTENTS = (
    *("greet", "help", "request", "inform", "recommend", "select", "nooffer", "unknown"),
    *("offerbook", "offerbooked", "reqmore", "welcome", "bye"),
)
MOST_VALUES = 12
_MOST_GAPS = 3

_PREPOSITIONS = ("with", "from", "for", "by", "to", "in", "on", "until", "since")
_AN_ADJECTIVE = re.compile(
    r"(?:good|suitable|open|in|on|for|near) .*|\w+(?:ed|ble|an|ive|ic|ful|al|ble|proof)"
    r"|.*(?:free|friendly|trained|only)|online|remote|indoor|outdoor|new|spicy|kosher|waterproof"
)


class Statement(NamedTuple):
    words: Sentence
    acts: tuple[Act, ...] = ()
    is_free: bool = False  # whether a model may word it
    is_about_it: bool = False  # whether "it" would do for the entity's name


def acts_of(said: Iterable[Statement]) -> tuple[Act, ...]:
    return tuple(dict.fromkeys(act for each in said for act in each.acts))


def general(intent: str, text: str) -> Statement:
    return Statement(sentence(text), (Act(GENERAL, intent),))


HELLO = general("greet", "hello !")
WELCOME = general("welcome", "you are welcome .")
GOODBYE = general("bye", "goodbye !")
ANYTHING_ELSE = general("reqmore", "can i help with anything else ?")
ALL_RIGHT = general("welcome", "all right .")
OFF_TOPIC = general("unknown", "sorry , i cannot help with that .")


def overview(known: Knowledge) -> list[Statement]:
    """What the bot is for."""
    nouns = [f"{article(known.noun(name))} {known.noun(name)}" for name in known.domains]
    does = "find and book" if any(each.book for each in known.domains.values()) else "find"
    said = [
        Statement(
            sentence("i can help you", does, listed(nouns, "or"), "."), (Act(GENERAL, "help"),)
        )
    ]
    if len(known.listings) <= 3:
        said += (each for name in known.listings for each in Templates(known, name).searchable())
    return said


class Templates:
    def __init__(self, known: Knowledge, domain: str) -> None:
        self._known, self._domain, self._attributes = known, domain, known.attributes[domain]
        self._key = known.domains[domain].key
        self.noun = known.noun(domain)
        self.nouns = plural(self.noun)

    def say(
        self, intent: str, *parts: Value | str | Sentence, slots: Iterable[str] = ("",)
    ) -> Statement:
        return Statement(sentence(*parts), tuple(Act(self._domain, intent, slot) for slot in slots))

    def called(self, row: int, columns: Iterable[str] = ()) -> Sentence:
        """Swift (gears: 18, price: 30)"""
        name = self._attributes[self._key].shown(row) if self._key in self._attributes else None
        cells = (
            (self._attributes[column], self._attributes[column].shown(row)) for column in columns
        )
        details = ", ".join(
            f"{each.label}: {cell}" for each, cell in cells if cell and not each.is_key
        )
        after = f" ({details})" if details else ""
        return (
            [Value(self._key, name + after)]
            if name
            else sentence("the", self.noun, [Value(WORD, after.strip())] * bool(after))
        )

    def conditions(self, filters: Iterable[Filter]) -> Value:
        """kind: road, gears: at most 15"""
        parts: dict[str, list[str]] = {}
        for column, operator, values in filters:
            attribute, word = (
                self._attributes[column],
                "" if operator == "is" else f"{WORDS[operator]} ",
            )
            shown = (" nor " if operator == "not" else " or ").join(
                map(attribute.with_unit, values)
            )
            parts.setdefault(attribute.label, []).append(word + shown)
        return Value(
            WORD, ", ".join(f"{label}: {' and '.join(each)}" for label, each in parts.items())
        )

    def searchable(self) -> list[Statement]:
        labels = [a.label for a in self._attributes.values() if a.is_searched and not a.is_key]
        return [
            self.say(
                "help",
                "you can search for",
                self.nouns,
                "by",
                listed(labels or ["name"], "or"),
                ".",
            )
        ]

    def answerable(self) -> Statement:
        labels = [each.label for each in self._attributes.values() if not each.is_key]
        return self.say(
            "help", "for each", self.noun, ", i can tell you :", listed(labels or ["name"]), "."
        )

    def found(self, count: int, filters: Sequence[Filter]) -> Statement:
        counted = Value(COUNT, str(count)), self.noun if count == 1 else self.nouns
        if not filters:
            return self.say("inform", "i have", *counted, ".", slots=[COUNT])
        return self.say(
            "inform", "i found", *counted, "with", self.conditions(filters), ".", slots=[COUNT]
        )

    def not_found(self, filters: Sequence[Filter]) -> Statement:
        terms = sentence("with", self.conditions(filters)) if filters else []
        return self.say("nooffer", "sorry , i found no", self.noun, terms, ".")

    def nearest(
        self, failed: Sequence[Filter], rows: Sequence[int], columns: Sequence[str]
    ) -> Statement:
        labels = listed([*dict.fromkeys(self._attributes[each.column].label for each in failed)])
        names = listed([self.called(row, columns) for row in rows])
        verb = "is" if len(rows) == 1 else "are"
        return self.say(
            "select", "without the filter on", labels, ", the nearest", verb, names, "."
        )

    def offer(self, row: int, columns: Sequence[str], lead: str = "i recommend") -> Statement:
        said = self.say("recommend", lead, self.called(row, columns), ".", slots=[self._key])
        return said._replace(is_free=lead != "another is")

    def best(
        self, row: int, order: Order, columns: Sequence[str], is_shared: bool, has_blanks: bool
    ) -> Statement:
        attribute = self._attributes[order.column]
        words = (
            ("lowest", "highest")
            if attribute.kind in ("number", "text")
            else ("earliest", "latest")
        )
        words = ("earliest", "latest") if attribute.concept.name == "year" else words
        if is_plural(attribute.label) and attribute.kind == "number":
            words = ("fewest", "most")
        claim = sentence("the", "joint" * is_shared, words[order.sign > 0], attribute.label)
        if order.near:
            claim = sentence(
                "the nearest", attribute.label, "to", Value(WORD, attribute.with_unit(order.near))
            )
        named = self.called(row, dict.fromkeys([order.column, *columns]))
        return self.say(
            "recommend",
            "of those",
            f"whose {attribute.label} i know" * has_blanks,
            ",",
            named,
            "has",
            claim,
            ".",
            slots=[self._key],
        )

    def listing(self, lead: str, rows: Sequence[int], columns: Sequence[str]) -> Statement:
        names = listed([self.called(row, columns) for row in rows])
        return self.say("inform", lead, names, ".", slots=[self._key])

    def fact(self, row: int, column: str, is_right: bool | None = None) -> Statement:
        """`is_right` is whether the user's guess at the value was."""
        attribute, entity = self._attributes[column], self.called(row)
        cell, label = attribute.shown(row), attribute.label
        is_a_verb = attribute.kind == "time" and is_plural(label)  # such as "closes"
        if cell is None and (
            is_a_verb or attribute.kind == "yes_no" or label.split()[-1] in _PREPOSITIONS
        ):
            return self.say(
                "unknown",
                "sorry , i do not know that of",
                entity,
                ": its entry for",
                label,
                "is empty .",
                slots=[column],
            )
        if cell is None:
            return self.say(
                "unknown", "sorry , i do not know the", label, "of", entity, ".", slots=[column]
            )
        if attribute.is_key:
            return self.say("inform", "the", label, "is", entity, ".", slots=[column])
        if attribute.kind == "yes_no" and cell in ("yes", "no"):
            verbs = ("is not", "is") if _AN_ADJECTIVE.fullmatch(label) else ("does not have", "has")
            return self.say("inform", entity, verbs[cell == "yes"], label, ".", slots=[column])
        is_many = is_plural(label)
        words = sentence(
            "the", label, "of", entity, "are" if is_many else "is", Value(column, cell)
        )
        if is_many and cell.isdigit() and cell != "1":
            words = sentence(entity, "has", Value(column, cell), label)
        if is_a_verb:
            words = sentence(entity, label, "at", Value(column, cell))
        if label.split()[-1] in _PREPOSITIONS:  # such as "pairs with"
            words = sentence(entity, "is listed as", label, ":", Value(column, cell))
        lead = {None: "", True: "yes ,", False: "no ,"}[is_right]
        return self.say("inform", lead, words, ".", slots=[column])._replace(is_free=not lead)

    def values(
        self, attribute: Attribute, rows: np.ndarray, filters: Sequence[Filter]
    ) -> Statement:
        """Those that the rows have."""
        among = (
            sentence("among the", self.nouns, "with", self.conditions(filters), ",")
            if filters
            else sentence("for", self.nouns, ",")
        )
        amounts = attribute.amounts[rows]
        if attribute.is_ordered and not attribute.ladder and not np.isnan(amounts).all():
            least, most = (
                attribute.shown(rows[pick(amounts)]) for pick in (np.nanargmin, np.nanargmax)
            )
            ends = Value(WORD, f"{least} to {most}")
            verb = "range" if is_plural(attribute.label) else "ranges"
            return self.say(
                "inform",
                among,
                "the",
                attribute.label,
                verb,
                "from",
                ends,
                ".",
                slots=[attribute.name],
            )
        counts = attribute.column.values_in(rows)
        if not counts:
            return self.say(
                "unknown", among, "i know no", attribute.label, ".", slots=[attribute.name]
            )
        shown = [
            Value(WORD, value) for value in sorted(counts, key=lambda v: -counts[v])[:MOST_VALUES]
        ]
        rest = [Value(WORD, f"{len(counts) - len(shown)} more")] * (len(counts) > len(shown))
        lead = sentence(
            among, "the choices of", attribute.label, "are" if len(counts) > 1 else "are only"
        )
        return self.say("inform", lead, listed([*shown, *rest]), ".", slots=[attribute.name])

    def gaps(self, gaps: Sequence[Gap], is_left_out: bool = False) -> list[Statement]:
        """One for each kind."""
        kinds = dict.fromkeys(gap.kind for gap in gaps)
        texts = ([gap.text for gap in gaps if gap.kind == kind][:_MOST_GAPS] for kind in kinds)
        return [self._gap(kind, own, is_left_out) for kind, own in zip(kinds, texts, strict=True)]

    def _gap(self, kind: str, texts: Sequence[str], is_left_out: bool) -> Statement:
        quoted = listed([Value(WORD, f'"{text}"') for text in texts], "or")
        label = listed([*map(self._known.phrasebook.label, texts)], "or")
        words: dict[str, tuple[str | Sentence, ...]] = {
            "value": (
                "i found nothing for",
                quoted,
                "in my list",
                ", so i left that out" * is_left_out,
            ),
            "name": ("i know no", self.noun, "called", quoted),
            "column": ("i have no information on", quoted),
            "order": ("i cannot tell which", self.noun, "is", quoted),
            "unsearched": ("i cannot search by", label, ", but i can tell it for any", self.noun),
            "unsorted": ("i sort by one thing at a time , so i left out the", label),
            "unreadable": ("i could not read the", label, "; could you put it another way ?"),
        }
        return self.say("unknown", "sorry ,", *words[kind], "." * (kind != "unreadable"))
