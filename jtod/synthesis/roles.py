"""What a simulation asks of a language model, whichever role that plays."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from jtod.synthesis.prompts import Prompt

MAX_UTTERANCE_TOKENS = 48


class Candidate(NamedTuple):
    text: str
    log_probability: float = 0  # the mean of its tokens', if the model tells it


class LanguageModel(ABC):
    follows_instructions = True  # and so can write a query and use what it finds

    @abstractmethod
    def sample(self, prompts: Sequence[Prompt]) -> list[list[Candidate]]:
        """The candidates for each prompt. All prompts are of one job."""


def whole_sentences(cut_off: str) -> str:
    """What can be kept of an utterance that ran out of room."""
    found = re.match(r"(?s).*[.!?](?=\s|$)", cut_off)
    return found[0] if found else ""
