"""The simulated user's sentences, which wording.yaml holds."""

import functools
import random
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jtod.bot.simulation.details import Detail
from jtod.bot.simulation.facts import Condition, Facts, Ordering, folded
from jtod.utils import files


@functools.cache
def _sentences() -> dict[str, Any]:
    return files.read_yaml(Path(__file__).with_suffix(".yaml"))


def _with_article(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"


class Wording:
    """Of one goal."""

    def __init__(self, facts: Facts, rng: random.Random, is_multiwoz: bool) -> None:
        self._facts, self._rng, self._all = facts, rng, _sentences()
        empty: dict[str, Any] = {"nouns": {}, "labels": {}, "conditions": {}}
        self._own = self._all["multiwoz"] if is_multiwoz else empty
        self._noun = self._own["nouns"].get(facts.name, facts.noun)

    def say(self, act: str, **parts: str) -> str:
        nouns = {"noun": self._noun, "a_noun": _with_article(self._noun)}
        key = self.label(self._facts.domain.key)
        key = "name" if key == self._noun else key
        text = " ".join(self._one(self._all[act], key=key, **nouns, **parts).split())
        return re.sub(r" (?=[.,?](?: |$))", "", text[:1].upper() + text[1:])

    def _one(self, forms: Sequence[str], **parts: str) -> str:
        return self._rng.choice(forms).format(**parts)

    def label(self, slot: str) -> str:
        """Now and then it is another of the schema's words, unless that may be a verb."""
        facts, labels = self._facts, self._own["labels"]
        own = labels.get(f"{facts.name} {slot}") or (slot not in facts.details and labels.get(slot))
        usual, *others = facts.words_for(slot)
        nouns = [word for word in others if not word.endswith(("s", "people")) and word != slot]
        return own or (self._rng.choice(nouns) if nouns and self._rng.random() < 0.25 else usual)

    def _kind(self, column: str) -> str:
        facts, kind = self._facts, self._facts.types[column]
        if kind != "number":
            return "moment" if column in facts.ordered else kind
        is_count = facts.label(column).endswith("s") and max(facts.cells[column]).isdigit()
        return "price" if column in facts.prices else "count" if is_count else kind

    def opening(self, conditions: Sequence[Condition]) -> str:
        """A value that only one column has may stand before the noun, as in "a red car"."""
        facts, thing = self._facts, self._noun
        if conditions[0].column == facts.domain.key:
            return self.say("open_by_name", name=conditions[0].values[0])
        for each in () if self._own["conditions"] else conditions:
            value = folded(each.values[0])
            holders = [c for c in facts.searched if value in facts.rows_with(c)]
            is_plain = facts.types[each.column] == "text" and each.operator == "is"
            if is_plain and not holders[1:] and self._rng.random() < 0.6:
                thing = f"{' or '.join(each.values)} {thing}"
                conditions = [other for other in conditions if other != each]
                break
        return self.say("open", a_thing=_with_article(thing), wants=self.wants(conditions))

    def wants(self, conditions: Sequence[Condition]) -> str:
        joint = " " if self._own["conditions"] else self._rng.choice([" and ", ", "])
        return joint.join(map(self._condition, conditions))

    def _condition(self, condition: Condition) -> str:
        facts, (column, operator, values) = self._facts, condition
        if column == facts.domain.key:
            return f"called {values[0]}"
        if own := self._own["conditions"].get(column):
            return self._one(own, value=values[0], a_value=_with_article(values[0]))
        kind = self._kind(column)
        forms = self._all["conditions"][kind]
        fitting = list(forms[values[0] if kind == "yes_no" else operator])
        if operator in ("at least", "at most"):
            if facts.amount(column, values[0]) not in facts.amounts(column):
                fitting += forms[f"strictly {operator}"] * 2
            if column in getattr(facts.domain, operator.replace(" ", "_")):
                fitting += forms.get("bare", [])
        value = values[0] if operator == "between" else " or ".join(values)
        label = facts.label(column) if kind == "count" else self.label(column)
        labels = {"label": label, "a_label": _with_article(label)}
        return self._one(fitting, value=value, second=values[-1], **labels)

    def best(self, ordering: Ordering) -> str:
        best, (column, end) = self._all["best"], ordering
        forms = best.get(f"{end} {self._kind(column)}", best[end])
        return self.say("order", best=self._one(forms, label=self._facts.label(column)))

    def request(self, columns: Sequence[str], it: str) -> str:
        labels = " and the ".join(map(self.label, columns))
        kind = self._kind(columns[0]) if columns[0] in self._facts.columns else "text"
        special = {"price": "request_price", "count": "request_count", "yes_no": "request_truth"}
        if columns[1:] or kind not in special or (kind != "yes_no" and self._rng.random() < 0.5):
            return self.say("request", labels=labels, it=it)
        return self.say(special[kind], labels=self._facts.label(columns[0]), it=it)

    def details(self, details: Mapping[str, Detail]) -> str:
        facts, forms = self._facts, self._all["details"]
        kinds = [facts.types[slot] for slot in facts.details]
        phrases = []
        for slot, detail in details.items():
            by_type = kinds.count(facts.types[slot]) == 1 and forms.get(facts.types[slot])
            fitting = forms.get(slot) or by_type or forms["other"]
            phrase = self._one(fitting, value=detail.text, label=facts.label(slot))
            phrases.append(phrase.replace("on tomorrow", "for tomorrow"))
        return " ".join(phrases)
