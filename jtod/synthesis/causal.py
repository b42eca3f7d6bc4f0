"""Sampling from a causal Hugging Face model. A job's examples are read once, and so is a prompt."""

import functools
import itertools
import math
import random
from collections.abc import Sequence
from typing import Any

import jinja2
import torch
from torch import Tensor

from jtod.config import SynthesisConfig
from jtod.errors import UserError
from jtod.search.english import sentences
from jtod.synthesis.attention import IMPLEMENTATION, Rows
from jtod.synthesis.prompts import Job, Prompt
from jtod.synthesis.roles import MAX_UTTERANCE_TOKENS, Candidate, LanguageModel, whole_sentences

_LIKELIEST = 40  # tokens, among which one is drawn
_MOST_PROMPTS = 64  # at once


class CausalModel(LanguageModel):
    def __init__(self, name: str, model: Any, tokenizer: Any, config: SynthesisConfig) -> None:
        if not tokenizer.chat_template:
            raise UserError(f"{name} cannot chat: it has neither an encoder nor a chat template")
        self._name, self._model, self._tokenizer, self._config = name, model, tokenizer, config
        self._controls = [t.content for t in tokenizer.added_tokens_decoder.values() if t.special]
        self._ends = {*tokenizer.convert_tokens_to_ids(self._controls), tokenizer.eos_token_id}
        self._prefixes: dict[Job, tuple[list[int], Rows]] = {}
        own, trial = model.config.get_text_config(), Rows.empty(model, 1)
        self._room = getattr(own, "max_position_embeddings", math.inf) - MAX_UTTERANCE_TOKENS
        if model.is_backend_compatible():
            model.set_attn_implementation(IMPLEMENTATION)
            with torch.inference_mode():
                trial.read([[0]])
        if len(trial.layers) != own.num_hidden_layers:
            raise UserError(f"{name} has layers that jtod cannot run; serve it at an endpoint")

    def sample(self, prompts: Sequence[Prompt]) -> list[list[Candidate]]:
        starts = range(0, len(prompts), _MOST_PROMPTS)
        with torch.inference_mode():
            return [each for n in starts for each in self._sample(prompts[n : n + _MOST_PROMPTS])]

    def _sample(self, prompts: Sequence[Prompt]) -> list[list[Candidate]]:
        shared, prefix = self._prefix(prompts[0].job)
        rows = Rows.empty(self._model, len(prompts), prefix)
        spelled = [
            [tokens[len(shared) :] for tokens in self._spell(p.job, p.question, p.beginnings)]
            for p in prompts
        ]
        stems = list(map(_stem, spelled))
        rows.read(stems)
        rows = rows.take(torch.tensor([n for n, own in enumerate(spelled) for _ in own]))
        logits = rows.read(
            [each[len(stem) :] for own, stem in zip(spelled, stems, strict=True) for each in own]
        )
        drafts = [
            [_Draft(prompt, number, tokens[-1]) for number, tokens in enumerate(own)]
            for prompt, own in zip(prompts, spelled, strict=True)
        ]
        going = [draft for own in drafts for draft in own]
        while True:
            drawn = self._draw(logits, going)
            for draft, token, log_probability in zip(going, *drawn, strict=True):
                self._extend(draft, token, log_probability)
            unfinished = [n for n, draft in enumerate(going) if not draft.is_done]
            if not unfinished:
                return [[draft.candidate() for draft in own] for own in drafts]
            if len(unfinished) < len(going):
                rows, going = rows.take(torch.tensor(unfinished)), [going[n] for n in unfinished]
            logits = rows.read([draft.tokens[-1:] for draft in going])

    def _draw(self, logits: Tensor, drafts: Sequence["_Draft"]) -> tuple[list[int], list[float]]:
        """Nucleus sampling, by each draft's own seed. Gives tokens and their log-probabilities."""
        log_probabilities = logits.log_softmax(-1)
        for row, draft in enumerate(drafts):
            if repeating := draft.repeating(self._config.no_repeat):
                log_probabilities[row, repeating] = -torch.inf
        top, tokens = log_probabilities.topk(min(_LIKELIEST, logits.shape[1]))
        chances = (top / self._config.temperature).softmax(-1)
        bounds = (chances * (chances.cumsum(-1) - chances < self._config.top_p)).cumsum(-1)
        drawn = bounds.new_tensor([[draft.chance.random()] for draft in drafts]) * bounds[:, -1:]
        places = (bounds < drawn).sum(-1, keepdim=True)
        return tokens.gather(1, places)[:, 0].tolist(), top.gather(1, places)[:, 0].tolist()

    def _extend(self, draft: "_Draft", token: int, log_probability: float) -> None:
        draft.tokens.append(token)
        draft.total += log_probability
        # Some tokenizers drop the space before the first token that they decode.
        decode = functools.partial(self._tokenizer.decode, skip_special_tokens=True)
        written = decode([draft.last_read, *draft.tokens]).removeprefix(decode([draft.last_read]))
        draft.text, line_break, _ = (draft.beginning + written).lstrip().partition("\n")
        # The full stop of "St." ends no sentence, which shows only with a word after it.
        is_full = len(sentences(f"{draft.text} And")) > draft.most_sentences
        draft.is_done = (
            token in self._ends
            or bool(line_break)
            or is_full
            or len(draft.tokens) == MAX_UTTERANCE_TOKENS
        )

    def _prefix(self, job: Job) -> tuple[list[int], Rows]:
        if job not in self._prefixes:
            tokens = _stem([self._spell(job, question, [""])[0] for question in "AB"])
            self._prefixes[job] = tokens, Rows.empty(self._model, 1)
            self._prefixes[job][1].read([tokens])
        return self._prefixes[job]

    def _spell(self, job: Job, question: str, beginnings: Sequence[str]) -> list[list[int]]:
        try:
            text = self._tokenizer.apply_chat_template(
                job.messages(self._as_text(question)),
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,
            )
        except jinja2.TemplateError as error:
            raise UserError(f"the chat template of {self._name} refuses: {error}") from error
        texts = [text + self._as_text(beginning) for beginning in beginnings]
        rows = self._tokenizer(texts, add_special_tokens=False)["input_ids"]
        if (longest := max(map(len, rows))) > self._room:
            raise UserError(f"{self._name} has no room for a prompt of {longest} tokens")
        return rows

    def _as_text(self, text: str) -> str:
        """No dialogue or search result can spell a control token."""
        for control in self._controls:
            text = text.replace(control, " ")
        return text


def _stem(rows: Sequence[list[int]]) -> list[int]:
    """The tokens that they all begin with, less the last, so that each has one left to read."""
    shared = itertools.takewhile(lambda column: len(set(column)) == 1, zip(*rows, strict=False))
    return [column[0] for column in shared][:-1]


class _Draft:
    def __init__(self, prompt: Prompt, number: int, last_read: int) -> None:
        self.beginning, self.last_read = prompt.beginnings[number], last_read
        self.chance = random.Random(f"{prompt.seed} {number}")
        self.tokens: list[int] = []
        self.text, self.total, self.is_done = "", 0.0, False
        self.most_sentences = max(prompt.job.sentences, len(sentences(f"{self.beginning} And")))

    def repeating(self, length: int) -> list[int]:
        """The tokens that would complete a run of that length for the second time."""
        tokens, count = self.tokens, len(self.tokens)
        last = tokens[count - length + 1 :]
        starts = range(count - length + 1) if length else ()
        return [tokens[n + length - 1] for n in starts if tokens[n : n + length - 1] == last]

    def candidate(self) -> Candidate:
        is_cut = len(self.tokens) == MAX_UTTERANCE_TOKENS
        text = whole_sentences(self.text) if is_cut else self.text
        return Candidate(text.strip(), self.total / len(self.tokens))
