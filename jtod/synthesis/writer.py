"""Writing one piece of a chat: several candidates are sampled and checked, and the best is kept."""

import itertools
import random
from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from jtod.config import SynthesisConfig
from jtod.synthesis import faults
from jtod.synthesis.batching import Asking
from jtod.synthesis.faults import Fault
from jtod.synthesis.prompts import JOBS, Prompt
from jtod.synthesis.roles import Candidate
from jtod.synthesis.words import content

Check = Callable[[str], Fault | None]

# What a word is worth, beside the mean log-probability of a candidate's tokens.
_LINKING, _BORROWED = 0.4, -1.0
_FEW = 2  # candidates for a simple job, and beginnings; among more, the same one would always win


class OutOfTries(Exception):
    pass


class Surroundings(NamedTuple):
    """Of a chat in its dialogue."""

    before: list[str]  # the utterances of the task turn before it, if there is one
    after: str  # the user's next utterance
    rivals: set[str]  # values that would contradict the task
    taken: list[str]  # the user's utterances in all the dialogue's chats


class Writer:
    """Of one chat."""

    def __init__(
        self, config: SynthesisConfig, chance: random.Random, around: Surroundings
    ) -> None:
        self._config, self.chance, self._around = config, chance, around
        self.said: list[str] = []  # the chat's utterances, the user's first
        self.faults: list[Fault] = []  # one for each try that failed

    def add(self, *parts: str) -> str:
        """Makes those parts the next utterance."""
        self.said.append(" ".join(parts))
        if len(self.said) % 2:
            self._around.taken.append(self.said[-1])
        return self.said[-1]

    def write(
        self, job: str, given: Mapping[str, str], check: Check | None = None, **blanks: str
    ) -> Asking[str]:
        """Tries until a candidate has no fault."""
        while True:
            sound, found = yield from self.attempt(job, given, check, **blanks)
            if sound:
                return sound[0]
            self.faults.append(Counter(found).most_common(1)[0][0])
            if len(self.faults) == self._config.tries:
                raise OutOfTries

    def attempt(
        self, job: str, given: Mapping[str, str], check: Check | None = None, **blanks: str
    ) -> Asking[tuple[list[str], list[Fault]]]:
        """The candidates that have no fault, best first, and the faults of the others.

        `job` may name a case of its beginnings, as in "open/name". `blanks` fill those in.
        """
        prompt = self._prompt(job, given, blanks)
        scores, found = {}, []
        for candidate, beginning in zip((yield prompt), prompt.beginnings, strict=True):
            text, written = candidate.text, candidate.text.removeprefix(beginning)
            if fault := self._fault(prompt, text, written) or (check and check(text)):
                found.append(fault)
            else:
                scores[text] = _score(prompt, candidate, written)
        return sorted(scores, key=scores.__getitem__, reverse=True), found

    def _prompt(self, job: str, given: Mapping[str, str], blanks: Mapping[str, str]) -> Prompt:
        name, _, case = job.partition("/")
        own, count = JOBS[name], self._config.candidates
        forms = own.beginnings[case or "usual"]
        forms = [form for form in forms if not any(s.startswith(form) for s in self.said)] or forms
        drawn = itertools.cycle(self.chance.sample(forms, min(len(forms), _FEW)))
        beginnings = [
            form.format(**blanks).strip()
            for form in itertools.islice(drawn, min(count, _FEW) if own.is_simple else count)
        ]
        speakers = itertools.cycle(["User", "Assistant"])
        lines = [f"{next(speakers)}: {text}" for text in (*self._around.before, *self.said)]
        background = "\n".join(["The dialogue so far:", *lines] if lines else [])
        if own.role == "transition":
            background += f"\nThe user's next words will be: {self._around.after}"
        return Prompt(own, given, background, beginnings, self.chance.randrange(1, 2**30))

    def _fault(self, prompt: Prompt, text: str, written: str) -> Fault | None:
        """`written` is the part of `text` after its beginning."""
        around, is_user = self._around, prompt.job.role == "user"
        known = " ".join([*prompt.given.values(), *around.before, *self.said])
        if faults.is_unfinished(written):
            return "unfinished"
        if faults.contradicts(text, around.rivals, known):
            return "contradicted"
        if faults.invents(written, known):
            return "invented"
        if prompt.job.is_simple:
            return None
        copied = [*self.said, *(answer for _, answer in prompt.job.examples if is_user)]
        if faults.repeats(text, [*around.taken, around.after]) or faults.echoes(written, copied):
            return "repeated"
        if faults.takes_the_others_part(written, is_user):
            return "wrong_speaker"
        return "refused" if is_user and faults.asks_for_service(written) else None


def _score(prompt: Prompt, candidate: Candidate, written: str) -> float:
    """How well it follows: it is likely, and has a word of the talk and none of the examples."""
    own, context = content(written), content(prompt.question)
    links = own & context - content(candidate.text.removesuffix(written))
    borrowed = own & prompt.job.example_words - context
    return candidate.log_probability + _LINKING * bool(links) + _BORROWED * len(borrowed)
