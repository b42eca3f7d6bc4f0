"""Drawing one labelled message from the grammar."""

import random
import re
from typing import NamedTuple

from jtod.corpora.generator.fillers import Fillers, Unfit
from jtod.corpora.generator.grammar import Choice, Labelled, Shape, rules
from jtod.dialogue.text import normalize
from jtod.dialogue.types import Span
from jtod.policy.knowledge import Attribute, Knowledge
from jtod.policy.reading import INTENTS

_TRIES = 8
_FOREIGN = {"ask": 0.2, "asked": 0.12, "nominal": 0.12, "nominals": 0.15}  # else _USUALLY_FOREIGN
_USUALLY_FOREIGN = 0.06
_OF_ANY_COLUMN = (
    "ask",
    "asked",
    "choices",
    "described",
    "guessed",
)  # the others are of searched ones
_SAME_COLUMN = "its_"
_OF_A_DETAIL = {"detail": "slot", "alone": "alone", "denied": "denied"}
_TYPOS, _SHORTHAND = 0.015, 0.05  # of words
_SHORT = {"you": "u", "please": "pls", "are": "r", "with": "w/", "and": "&", "thanks": "thx"}


class Utterance(NamedTuple):
    text: str  # normalised
    roles: tuple[Span, ...]
    intents: tuple[str, ...]


class Speaker:
    def __init__(
        self, known: Knowledge, domain: str, fillers: Fillers, chance: random.Random
    ) -> None:
        self._attributes, self._details = (
            [*known.attributes[domain].values()],
            known.details[domain],
        )
        self._fillers, self._chance = fillers, chance
        self._pieces: list[tuple[str, str]] = []  # each text with its role
        self._intents: list[str] = []
        self._used: list[object] = []  # the columns and details that the message has

    def say(self, rule: str, *intents: str) -> None:
        """Adds to the message. Raises `Unfit`, and adds nothing, if the table suits no shape."""
        self._expand(rule, "")
        self._pieces.append((" ", ""))
        self._intents += intents

    def end_sentence(self) -> None:
        if not "".join(text for text, _ in self._pieces).rstrip().endswith(tuple(".,?!")):
            self._pieces.append((self._chance.choice([". ", ", ", " "]), ""))

    def finish(self) -> Utterance:
        """With the slips of a person who types."""
        is_careless, words, spans = self._chance.random() < 0.3, list[str](), []
        for text, role in self._joined():
            text = re.sub(r"(?<!\d)[,.?!]|'(?!s\b)", "", text) if is_careless and not role else text
            own = normalize(" ".join(map(self._slipped, text.split()))).split()
            if role and own:
                spans.append(Span(role, len(words), len(words) + len(own)))
            words += own
        intents = tuple(each for each in INTENTS if each in self._intents)
        return Utterance(" ".join(words), tuple(spans), intents)

    def _joined(self) -> list[tuple[str, str]]:
        joined: list[tuple[str, str]] = []
        for text, role in self._pieces:
            if joined and joined[-1][1] == role:
                text = joined.pop()[0] + text
            joined.append((text, role))
        return joined

    def _slipped(self, word: str) -> str:
        chance = self._chance
        if word in _SHORT and chance.random() < _SHORTHAND:
            return _SHORT[word]
        if len(word) < 4 or not word.isalpha() or chance.random() > _TYPOS:
            return word
        at = chance.randrange(1, len(word) - 1)
        before, letter, after = word[:at], word[at], word[at + 1 :]
        slips = "", letter * 2, chance.choice("aeiou")
        return chance.choice(
            [before + after[0] + letter + after[1:], *(before + s + after for s in slips)]
        )

    def _choose(self, choice: Choice, role: str) -> None:
        sizes = len(self._pieces), len(self._intents), len(self._used)
        for _ in range(min(_TRIES, 2 * len(choice.shapes))):
            try:
                return self._write(self._chance.choices(*choice)[0], role)
            except Unfit:
                del self._pieces[sizes[0] :], self._intents[sizes[1] :], self._used[sizes[2] :]
        raise Unfit

    def _write(self, shape: Shape, role: str) -> None:
        for part in shape:
            if isinstance(part, Choice):
                self._choose(part, role)
            elif isinstance(part, Labelled):
                self._write(part.shape, part.role)
            elif part.startswith("{"):
                self._expand(part[1:-1], role)
            elif part.startswith("$"):
                self._pieces.append((self._fillers.fill(part[1:]), role))
            elif part.startswith("<") and part[1:]:
                self._intents.append(part[1:-1])
            else:
                self._pieces.append((part, role))

    def _expand(self, rule: str, role: str) -> None:
        fillers = self._fillers
        if rule in rules():
            return self._choose(rules()[rule], role)
        if rule in _OF_A_DETAIL:
            if not (slots := [slot for slot in self._details if slot not in self._used]):
                raise Unfit
            self._used.append(slot := self._chance.choice(slots))
            kind, fillers.slot_name = self._details[slot], slot
            shapes = rules().get(
                f"{_OF_A_DETAIL[rule]}.{kind}", rules()[f"{_OF_A_DETAIL[rule]}.text"]
            )
            return self._choose(shapes, role)
        outer = fillers.attribute
        same = [outer] if outer and rule.startswith(_SAME_COLUMN) else None
        key, fillers.attribute = self._column(rule.removeprefix(_SAME_COLUMN), same)
        self._used.append(fillers.attribute)
        try:
            self._choose(rules()[key], role)
        finally:
            fillers.attribute = outer

    def _column(self, rule: str, among: list[Attribute] | None) -> tuple[str, Attribute | None]:
        """A column that the rule has shapes for, and the key of those."""
        chance, foreign = self._chance, f"{rule}.foreign"
        if (
            not among
            and foreign in rules()
            and chance.random() < _FOREIGN.get(rule, _USUALLY_FOREIGN)
        ):
            return foreign, None
        options: list[tuple[str, Attribute]] = []
        weights: list[float] = []
        for each in among or self._attributes:
            keys = [key for kind in _kinds(each) if (key := f"{rule}.{kind}") in rules()]
            weight = 1.0 if each.is_searched or rule in _OF_ANY_COLUMN else 0.1
            weight *= 0.3 if each.is_key else 2 if each.concept.name == "price" else 1
            is_a_contact = each.concept.name in ("phone", "email", "website", "postcode")
            if among or (each not in self._used and (rule in ("ask", "asked") or not is_a_contact)):
                options += ((key, each) for key in keys)
                weights += [weight / len(keys) for _ in keys]
        if not options:
            raise Unfit
        return chance.choices(options, weights)[0]


def _kinds(attribute: Attribute) -> list[str]:
    """The keys after the dot that suit a column. Its concept counts twice."""
    if attribute.is_key:
        return ["name"]
    concept, kind = attribute.concept, attribute.kind
    is_graded = attribute.is_ordered and (concept.high or concept.low)
    needs_amounts = concept.name in ("price", "year", "age", "age_limit", "capacity", "rating")
    is_typical = (
        kind == "number" if needs_amounts else kind == "text" or concept.name not in ("day", "time")
    )
    own = [concept.name] * 2 * (is_typical and kind != "yes_no")
    return ["any", "flag" if kind == "yes_no" else kind, *own, *["graded"] * bool(is_graded)]
