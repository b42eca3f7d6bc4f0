"""MTTOD with `transformers` on PyTorch."""

import functools
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from benchmarks import peers
from benchmarks.peers import Tokens
from benchmarks.side import Round, Setting, Side
from benchmarks.workload import DECODERS, Workload, chunks, evenly
from jtod.exchange.exported import SPAN_HEAD_FILE
from jtod.recipes.jobs import Decoded, Job
from jtod.recipes.tokenizer import EOS, PAD

_DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_MOST_TOKENS = 2**15  # of input in one pass, so that a large batch of long turns fits a GPU

Batch = dict[str, torch.Tensor]


def _twin(folder: Path, decoders: Iterable[str], dtype: torch.dtype) -> torch.nn.ModuleDict:
    """A stock model for each decoder, with one embedding and one encoder."""
    transformers.logging.disable_progress_bar()
    load = transformers.T5ForConditionalGeneration.from_pretrained
    twin = torch.nn.ModuleDict({name: load(folder / name, dtype=dtype) for name in decoders})
    first, *others = twin.values()
    for model in others:
        model.lm_head.weight = torch.nn.Parameter(model.lm_head.weight.detach().clone())
        model.shared = model.decoder.embed_tokens = first.shared
        model.encoder = first.encoder
    return twin.to(_DEVICE)


def _padded(rows: Iterable[Tokens], side: str = "right") -> torch.Tensor:
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_side=side).to(_DEVICE)


def _facts(model: Any) -> dict[str, Any]:
    return {
        "version": f"transformers {transformers.__version__}, torch {torch.__version__}",
        "device": _DEVICE,
        "threads": torch.get_num_threads(),
        "attention": model.config._attn_implementation,
    }


class Training(Side):
    """As the paper trains, or else with sorted batches and the fused optimiser."""

    def __init__(self, work: Workload, at_best: bool) -> None:
        self._work, self._at_best, size = work, at_best, work.config.train.batch_size
        every = work.sorted_batches(size) if at_best else chunks(range(len(work.turns)), size)
        self._every = [list(numbers) for numbers in every]
        self._batch = functools.cache(self._padded_batch)

    def configure(self, setting: Setting) -> None:
        work, self._is_narrow = self._work, setting["precision"] == "bfloat16"
        self._twin = self._optimizer = None  # to free their memory first
        twin = self._twin = _twin(work.folder, DECODERS, torch.float32).train()
        arch = work.architecture
        twin["span"] = torch.nn.Linear(arch.d_model, arch.span_tags, device=_DEVICE)
        self._optimizer = torch.optim.AdamW(twin.parameters(), 1e-4, fused=self._at_best or None)
        real = sum(lengths.sum() for lengths in work.lengths.values())
        self.facts = _facts(twin["belief"])
        self.facts["real_tokens"] = round(real / sum(map(self._tokens, self._every)), 3)
        self._is_compiled = setting.get("compiled", False)
        if self._is_compiled:  # block by block, which is much quicker and serves any shape
            for module in twin.modules():
                if type(module).__name__ == "T5Block":
                    module.compile(dynamic=True)
            # With as many rows as heads, the compiler would take the two for one number.
            self._step({name: rows[:7] for name, rows in self._batch(self._chosen(1)[0]).items()})

    def warm_up(self, sample: int) -> None:
        # In bfloat16, oneDNN generates code for each new shape.
        self.run(sample if self._is_narrow or self._is_compiled else 1)

    def run(self, sample: int) -> Round:
        chosen = self._chosen(sample)
        for numbers in chosen:
            self._step(self._batch(numbers))
        if _DEVICE == "cuda":
            torch.cuda.synchronize()
            peak = torch.cuda.max_memory_allocated() / 2**30
            self.facts["peak_device_memory_gib"] = round(peak, 2)
        turns = [number for numbers in chosen for number in numbers]
        lengths = {name: every[turns] for name, every in self._work.lengths.items()}
        return Round(self._work.as_average_turns(lengths))

    def _tokens(self, numbers: list[int]) -> int:
        return len(numbers) * sum(every[numbers].max() for every in self._work.lengths.values())

    def _chosen(self, count: int) -> list[tuple[int, ...]]:
        return list(map(tuple, evenly(self._every, self._tokens, count)))

    def _padded_batch(self, numbers: tuple[int, ...]) -> Batch:
        turns = [self._work.turns[number] for number in numbers]
        return {field: _padded(turn[field] for turn in turns) for field in turns[0]}

    def _step(self, batch: Batch) -> None:
        assert self._twin and self._optimizer
        parts = -(-batch["input"].numel() // _MOST_TOKENS)
        for tensors in zip(*(rows.chunk(parts) for rows in batch.values()), strict=True):
            (self._loss(self._twin, dict(zip(batch, tensors, strict=True))) / parts).backward()
        torch.nn.utils.clip_grad_norm_(self._twin.parameters(), 1.0, foreach=self._at_best or None)
        self._optimizer.step()
        self._optimizer.zero_grad()

    def _loss(self, twin: torch.nn.ModuleDict, batch: Batch) -> torch.Tensor:
        mask = batch["input"] > 0
        with torch.autocast(_DEVICE, torch.bfloat16, enabled=self._is_narrow):
            encoded = twin["belief"].encoder(batch["input"], attention_mask=mask)
            tags = twin["span"](encoded.last_hidden_state).flatten(0, 1)
            loss = 0.5 * torch.nn.functional.cross_entropy(
                tags, batch["tags"].ravel(), ignore_index=0
            )
            for name in DECODERS:
                labels = batch[name].masked_fill(batch[name] == PAD, -100)
                loss += twin[name](
                    encoder_outputs=encoded, attention_mask=mask, labels=labels, use_cache=False
                ).loss
        return loss


class Engine(peers.Engine):
    """`generate`, on one encoding for all decoders. Its int8 is dynamic quantization."""

    def __init__(self, export: Path, setting: Setting) -> None:
        super().__init__(export)
        is_quantized, self._batch_size = (
            setting["precision"] == "int8",
            setting.get("batch_size", 1),
        )
        dtype = torch.float32 if is_quantized else getattr(torch, setting["precision"])
        self._twin = _twin(export, self._most, dtype).eval()
        if is_quantized:
            with warnings.catch_warnings(action="ignore"):  # that it is deprecated
                torch.ao.quantization.quantize_dynamic(self._twin, {torch.nn.Linear}, inplace=True)
        self._first = next(iter(self._twin.values()))
        span_file = export / SPAN_HEAD_FILE
        self._span_head = span_file.exists() and safetensors.torch.load_file(span_file, _DEVICE)
        self.facts = _facts(self._first)

    @torch.inference_mode()
    def decode_all(self, jobs: Sequence[Job]) -> list[Decoded]:
        batches = map(super().decode_all, chunks(jobs, self._batch_size))
        return [decoded for batch in batches for decoded in batch]

    def _encode(self, inputs: Sequence[Tokens]) -> tuple[Any, Sequence[list[int] | None]]:
        ids = _padded(inputs)
        states = self._first.encoder(ids, attention_mask=ids > 0).last_hidden_state
        if not self._span_head:
            return (states, ids > 0), [None] * len(inputs)
        logits = torch.nn.functional.linear(states.float(), **self._span_head)
        return (states, ids > 0), logits.argmax(-1).tolist()

    def _write(
        self, decoder: str, source: Any, rows: Sequence[int], prefixes: Sequence[Tokens]
    ) -> Sequence[Tokens]:
        states, mask = (each[list(rows)] for each in source)
        # T5's positions are relative, so padding on the left changes nothing.
        starts = _padded(([PAD, *prefix] for prefix in prefixes), "left")
        is_real = _padded(([1] * (1 + len(prefix)) for prefix in prefixes), "left")
        output = self._twin[decoder].generate(
            encoder_outputs=transformers.modeling_outputs.BaseModelOutput(states),
            attention_mask=mask,
            decoder_input_ids=starts,
            **({} if is_real.all() else {"decoder_attention_mask": is_real}),
            max_length=starts.shape[1] + self._most[decoder] - min(map(len, prefixes)),
        )
        written = [[token for token in row if token != PAD] for row in output.tolist()]
        return [row[: row.index(EOS) + 1] if EOS in row else row for row in written]
