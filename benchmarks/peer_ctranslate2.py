"""Decoding with CTranslate2. It cannot hand an encoding on, so each decoder encodes for itself."""

import os
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import ctranslate2

from benchmarks import peers
from benchmarks.peers import Tokens
from benchmarks.side import Setting
from jtod.exchange.exported import read_description
from jtod.recipes.tokenizer import EOS, PAD, UNKNOWN
from jtod.utils import files

_DEVICE = "cuda" if ctranslate2.get_cuda_device_count() else "cpu"
_CORES = len(os.sched_getaffinity(0))


def _converted(export: Path, decoder: str) -> str:
    return str(export / f"{decoder}-ctranslate2")


def convert(export: Path) -> None:
    """In float32, from which it makes any compute type as it loads."""

    class Converter(ctranslate2.converters.TransformersConverter):
        def load_tokenizer(self, tokenizer_class: Any, model_name_or_path: str, **_: Any) -> Any:
            """Names each token by its id."""
            size = files.read_json(Path(model_name_or_path) / "config.json")["vocab_size"]
            return SimpleNamespace(
                get_vocab=lambda: {str(token): token for token in range(size)},
                convert_ids_to_tokens=str,
                pad_token=str(PAD),
                eos_token=str(EOS),
                unk_token=str(UNKNOWN),
            )

    for name in read_description(export)[0].manifest.architecture.decoders:
        Converter(str(export / name)).convert(_converted(export, name))


def _named(rows: Sequence[Tokens]) -> list[list[str]]:
    return [list(map(str, row)) for row in rows]


class Engine(peers.Engine):
    """Its workers share the cores, and each takes whole batches."""

    def __init__(self, export: Path, setting: Setting) -> None:
        super().__init__(export)
        self._workers, self._batch_size = setting.get("workers", 1), setting.get("batch_size", 1)
        threads = setting.get("threads", max(1, _CORES // self._workers))
        self._translators = {
            name: ctranslate2.Translator(
                _converted(export, name),
                _DEVICE,
                compute_type=setting["precision"],
                inter_threads=self._workers,
                intra_threads=threads,
            )
            for name in self._most
        }
        self._never = _named([[token] for token in self._suppressed])
        self.facts = {"version": ctranslate2.__version__, "device": _DEVICE, "threads": threads}

    def _encode(self, inputs: Sequence[Tokens]) -> tuple[Any, Sequence[None]]:
        return _named(inputs), [None] * len(inputs)  # it has no place for the span head

    def _write(
        self, decoder: str, source: Any, rows: Sequence[int], prefixes: Sequence[Tokens]
    ) -> Sequence[Tokens]:
        batches = self._workers * -(-len(rows) // (self._workers * self._batch_size))
        results = self._translators[decoder].translate_batch(
            [source[row] for row in rows],
            _named(prefixes) if any(prefixes) else None,
            max_batch_size=-(-len(rows) // batches),  # equal ones, so that no worker idles
            beam_size=1,
            max_input_length=0,
            min_decoding_length=0,
            max_decoding_length=self._most[decoder],
            suppress_sequences=self._never,
            return_end_token=True,
        )
        return [list(map(int, result.hypotheses[0])) for result in results]
