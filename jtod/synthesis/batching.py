"""Running many chats at once. Each is a coroutine that yields prompts and gets candidates."""

from collections.abc import Callable, Generator, Mapping, Sequence
from typing import TypeVar

from jtod.config import Role
from jtod.synthesis.prompts import JOBS, Job, Prompt
from jtod.synthesis.roles import Candidate, LanguageModel

R = TypeVar("R")
Asking = Generator[Prompt, list[Candidate], R]


def run_together(
    coroutines: Sequence[Asking[R]],
    models: Mapping[Role, LanguageModel],
    on_done: Callable[[], object],
) -> list[R]:
    """Jobs are done in their order, so that chats which lag catch up and share the next batch."""
    results: dict[int, R] = {}
    waiting: dict[Job, dict[int, Prompt]] = {job: {} for job in JOBS.values()}

    def resume(number: int, candidates: list[Candidate] | None) -> None:
        coroutine = coroutines[number]
        try:
            prompt = next(coroutine) if candidates is None else coroutine.send(candidates)
            waiting[prompt.job][number] = prompt
        except StopIteration as stop:
            results[number] = stop.value
            on_done()

    for number in range(len(coroutines)):
        resume(number, None)
    while len(results) < len(coroutines):
        job = next(job for job, prompts in waiting.items() if prompts)
        prompts, waiting[job] = waiting[job], {}
        sampled = models[job.role].sample(list(prompts.values()))
        for number, candidates in zip(prompts, sampled, strict=True):
            resume(number, candidates)
    return [results[number] for number in range(len(coroutines))]
