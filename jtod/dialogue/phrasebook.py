"""How a corpus's replies are written out for a person."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

_COUNTED = re.compile(
    "people|persons|guests|adults|children|nights|days|tickets|seats|hours|weeks|players"
)
_WITHIN_A_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d_]+")


def capitalized_words(texts: Iterable[str]) -> tuple[str, ...]:
    """The words that have a capital wherever they stand within a sentence."""
    words = {word for text in texts for word in _WITHIN_A_SENTENCE.findall(text)}
    return tuple(sorted(word for word in words if word.lower() not in words and len(word) > 1))


@dataclass(frozen=True)
class Phrasebook:
    labels: dict[str, str] = field(default_factory=dict)  # a slot -> what people call it
    aliases: dict[str, str] = field(default_factory=dict)  # another word -> a slot or a domain
    names: tuple[str, ...] = ()  # words that keep their capitals, such as Cambridge
    rewrites: dict[str, str] = field(
        default_factory=dict
    )  # regular expressions, on a model's reply

    def label(self, slot: str) -> str:
        return self.labels.get(slot, slot.replace("_", " "))

    def asked_label(self, slot: str) -> str:
        """As in "please tell me the number of people"."""
        label = self.label(slot)
        return f"number of {label}" if _COUNTED.fullmatch(label) else label

    def words_for(self, name: str) -> set[str]:
        """Of a slot or a domain."""
        aliases = (word for word, meant in self.aliases.items() if meant == name)
        return {name.replace("_", " "), *aliases}
