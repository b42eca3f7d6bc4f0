"""The small jobs that a chat is made of, and their prompts. prompts.yaml has the words."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from jtod.config import Role
from jtod.synthesis.words import content
from jtod.utils import files

Messages = list[dict[str, str]]


@dataclass(frozen=True, eq=False)
class Job:
    name: str
    role: Role
    instruction: str
    examples: Sequence[Sequence[str]]  # a question and its answer
    sentences: int = 2  # the most that an answer has
    beginnings: Mapping[str, Sequence[str]] = field(default_factory=lambda: {"usual": [""]})
    is_simple: bool = False  # it only rewords what it is given

    @functools.cached_property
    def example_words(self) -> set[str]:
        """Those of the examples' questions, which a small model tends to bring up."""
        return content(" ".join(question for question, _ in self.examples))

    def messages(self, question: str) -> Messages:
        said = [*(text for example in self.examples for text in example), question]
        return [
            {"role": "system", "content": self.instruction},
            *({"role": ("user", "assistant")[n % 2], "content": s} for n, s in enumerate(said)),
        ]


class Prompt(NamedTuple):
    job: Job
    given: Mapping[str, str]  # the question's lines, by their labels
    background: str  # the dialogue around it, which would only distract a small model
    beginnings: Sequence[str]  # one for each candidate
    seed: int

    @property
    def question(self) -> str:
        return "\n".join(f"{label}: {text}" for label, text in self.given.items())


JOBS = {
    name: Job(name, **job)
    for name, job in files.read_yaml(Path(__file__).with_suffix(".yaml")).items()
}
