"""The system's acts with their values, each as a plain sentence that is true of the table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from jtod.dialogue.prose import Sentence, Value, article, listed, sentence
from jtod.dialogue.query import WORDS, Filter, Order
from jtod.dialogue.types import COUNT, GENERAL, Act
from jtod.policy.clauses import is_a_noun, is_counted, predicate, truth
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
_EXTREMES = {
    **dict.fromkeys(("length", "duration", "distance", "warranty"), ("shortest", "longest")),
    **dict.fromkeys(("height", "size", "screen"), ("smallest", "largest")),
}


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
        words = (
            _EXTREMES.get(attribute.concept.name, words) if attribute.kind == "number" else words
        )
        if is_counted(attribute):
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
        if cell is None and is_a_noun(attribute):
            return self.say(
                "unknown", "sorry , i do not know the", label, "of", entity, ".", slots=[column]
            )
        if cell is None:
            empty = sentence(": its entry for", label, "is empty .")
            return self.say(
                "unknown", "sorry , i do not know that of", entity, empty, slots=[column]
            )
        if attribute.is_key:
            return self.say("inform", "the", label, "is", entity, ".", slots=[column])
        if attribute.kind == "yes_no" and cell in ("yes", "no"):
            return self.say("inform", truth(label, entity, cell == "yes"), ".", slots=[column])
        lead = {None: "", True: "yes ,", False: "no ,"}[is_right]
        words = predicate(attribute, entity, cell)
        return self.say("inform", lead, words, ".", slots=[column])._replace(is_free=not lead)

    def given_up(self, filters: Sequence[Filter]) -> list[Statement]:
        labels = dict.fromkeys(self._attributes[each.column].label for each in filters)
        quoted = listed([Value(WORD, f'"{label}"') for label in labels])
        said = self.say("inform", "to find any , i relaxed the filter on", quoted, ".")
        return [said] if labels else []

    def unlisted(self, items: Sequence[str]) -> Statement:
        quoted = listed([Value(WORD, f'"{item}"') for item in items], "or")
        return self.say("inform", "i see no", quoted, "in its entry .")

    def taken(self, values: Mapping[str, str]) -> list[Statement]:
        """How unknown words were understood."""
        pairs = [
            sentence(Value(WORD, f'"{text}"'), "to mean", Value(WORD, f'"{value}"'))
            for text, value in values.items()
        ]
        return [self.say("inform", "i took", listed(pairs), ".")] if pairs else []

    def doubt(self, wanted: Filter) -> Statement:
        if wanted.column == self._key and wanted.operator == "is":
            return self.alike(wanted.values)
        question = sentence("do you want only", self.nouns, "with", self.conditions([wanted]))
        return self.say("request", question, "?", slots=[wanted.column])

    def alike(self, names: Sequence[str]) -> Statement:
        quoted = listed([Value(WORD, name) for name in names], "or")
        return self.say("request", "do you mean", quoted, "?")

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
            "near": ("i have nothing under", quoted, ", but this may help"),
            "order": ("i cannot tell which", self.noun, "is", quoted),
            "unsearched": ("i cannot search by", label, ", but i can tell it for any", self.noun),
            "unsorted": ("i sort by one thing at a time , so i left out the", label),
            "unreadable": ("i could not read the", label, "; could you put it another way ?"),
        }
        return self.say("unknown", "sorry ,", *words[kind], "." * (kind != "unreadable"))
