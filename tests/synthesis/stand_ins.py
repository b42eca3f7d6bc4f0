"""A language model whose words follow from its prompts' seeds."""

import random
import string

from jtod.config import ROLES
from jtod.synthesis.roles import Candidate, LanguageModel


def babble(seed):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(3))


OBEDIENT = {
    "query": lambda prompt: "Bees",
    "inform": lambda prompt: prompt.given["Fact"],
    "plan": lambda prompt: f"get {prompt.given['Thing']}.",
    "offer": lambda prompt: f"{babble(prompt.seed)}?",
}


class Scripted(LanguageModel):
    """By job, a function gives what follows the beginning: one text, or candidates."""

    def __init__(self, **jobs):
        self._jobs, self.batches = OBEDIENT | jobs, []

    def sample(self, prompts):
        self.batches.append(prompts)
        return list(map(self._candidates, prompts))

    def _candidates(self, prompt):
        said = self._jobs.get(prompt.job.name, lambda p: f"{babble(p.seed)}.")(prompt)
        given = [Candidate(said)] * len(prompt.beginnings) if isinstance(said, str) else said
        return [
            each._replace(text=f"{beginning} {each.text}".strip())
            for beginning, each in zip(prompt.beginnings, given, strict=True)
        ]

    def in_all_roles(self):
        return dict.fromkeys(ROLES, self)
