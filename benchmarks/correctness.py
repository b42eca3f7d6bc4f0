"""This machine's accelerator against its CPU: python -m benchmarks.correctness --data PATH

It prints each way's loss, gradient norm and share of equal greedy turns beside the CPU's in
float32. The exit status is 1 if one is further off than rounding explains.
"""

import argparse
import functools
import json
import os
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np
from jax.sharding import Mesh

from benchmarks.untrained import training_stream
from benchmarks.workload import DECODERS, PREFIX, shipped
from jtod.config import Config, MeshConfig
from jtod.config.loading import parse_overrides
from jtod.corpora.load import open_corpus
from jtod.decoding.predictor import Backlog, Predictor
from jtod.decoding.stages import Stages
from jtod.model.t5 import Blueprint
from jtod.pipeline.initial import initial_model
from jtod.pipeline.preparation import new_recipe
from jtod.recipes.base import Example
from jtod.recipes.jobs import DecodeRequest
from jtod.recipes.tokenizer import EOS
from jtod.runtime import devices, sharding
from jtod.training.step import compile_step, first_state

_TRAINING_TURNS = 8
_MOST_TOKENS = 64
_TOLERANCES = {"float32": (1e-4, 1e-3), "bfloat16": (0.02, 0.15)}  # of the loss and gradient norm


@dataclass(eq=False)
class _Turn:
    input_ids: Sequence[int]
    prefix: Sequence[int]
    number: int

    def next_request(self, written: Sequence[Sequence[int]]) -> DecodeRequest:
        return DecodeRequest(self.prefix if written else ())


class Checker:
    def __init__(self, config: Config, turns: int) -> None:
        corpus = open_corpus(config.data)
        self._train, self._recipe = config.train, new_recipe(config, corpus)
        self._arch, self._weights, _ = initial_model(config, self._recipe)
        dialogues = corpus.dialogues("dev", turns)
        examples = [e for d in dialogues for e in self._recipe.examples(d, corpus.database)]
        self.step = functools.cache(self._step)
        self._turns: list[Example] = examples[:turns]

    def _step(self, device: Any, precision: str, **settings: object) -> tuple[float, float]:
        """The first step's loss and gradient norm, with dropout."""
        fixed = {"batch_size": _TRAINING_TURNS, "microbatches": 1, "dropout": 0.1}
        train, mesh = self._train.model_copy(update=fixed | settings), self._mesh(device)
        blueprint = Blueprint(self._arch, devices.for_training(precision, device.platform))
        batch = next(training_stream(self._turns[:_TRAINING_TURNS], train, mesh).batches(0, 1))
        state = first_state(jax.tree.map(np.copy, self._weights), train, mesh)
        key = jax.device_put(jax.random.key(0), device)
        _, terms = compile_step(blueprint, train, mesh)(state, batch, 0.0, key)
        return float(terms["loss"]), float(terms["gradient_norm"])

    def decode(self, device: Any, precision: str, batch_size: int) -> list[list[list[int]]]:
        """Each turn from its gold history, so that one difference causes no other."""
        blueprint = Blueprint(self._arch, devices.for_decoding(precision, device.platform))
        emittable = self._recipe.tokenizer.emittable(self._arch.vocab_size)
        lengths = dict.fromkeys(DECODERS, _MOST_TOKENS)
        longest = max(len(turn["input"]) for turn in self._turns)
        stages = Stages(blueprint, emittable, EOS, lengths, longest)
        backlog: Backlog[_Turn] = Backlog()
        for number, turn in enumerate(self._turns):
            backlog.add(_Turn(turn["input"], turn["response"][:PREFIX], number))
        loaded = stages.load(jax.device_put(self._weights, device))
        done = Predictor(stages, self._mesh(device), batch_size).decode(loaded, backlog)
        return [decoded.written for _, decoded in sorted(done, key=lambda pair: pair[0].number)]

    def _mesh(self, device: Any) -> Mesh:
        return sharding.make_mesh(MeshConfig(), self._arch, [device])


Way = tuple[str, dict[str, Any]]  # a precision, and training settings
_WAYS: list[Way] = [("float32", {}), ("bfloat16", {}), ("bfloat16", {"scan_layers": True})]
_FUSED: list[Way] = [("bfloat16", {"attention": "fused", "scan_layers": True})]


def _training(
    checker: Checker, threads: ThreadPoolExecutor, cpu: Any, device: Any, ways: list[Way] = _WAYS
) -> Any:
    reference = threads.submit(checker.step, cpu, "float32")
    runs = [threads.submit(checker.step, device, precision, **own) for precision, own in ways]
    for (precision, settings), run in zip(ways, runs, strict=True):
        check: dict[str, Any] = {"check": "training step", "precision": precision, **settings}
        if error := run.exception():
            yield check | {"passed": False, "error": repr(error)[:500]}
            continue
        is_close = np.isclose(run.result(), reference.result(), _TOLERANCES[precision], atol=0)
        figures = {"loss_and_gradient_norm": run.result(), "on_the_cpu": reference.result()}
        yield check | figures | {"passed": bool(is_close.all())}


def _decoding(checker: Checker, threads: ThreadPoolExecutor, cpu: Any, device: Any) -> Any:
    ways = [(cpu, "float32", 32), (device, "float32", 32)]
    ways += [(device, "bfloat16", batch_size) for batch_size in (32, 8, 1)]
    runs = {way: threads.submit(checker.decode, *way) for way in dict.fromkeys(ways)}
    for one, other in ((1, 0), (2, 0), (3, 2), (4, 2)):
        if error := runs[ways[one]].exception() or runs[ways[other]].exception():
            yield {"check": "greedy tokens", "passed": False, "error": repr(error)[:500]}
            continue
        found, expected = runs[ways[one]].result(), runs[ways[other]].result()
        equal = sum(a == b for a, b in zip(found, expected, strict=True))
        names = [f"{d.platform}, {precision}, batch {size}" for d, precision, size in ways]
        check = {"check": "greedy tokens", "of": names[one], "against": names[other]}
        # bfloat16 breaks near ties differently, so its share is reported and not judged.
        verdict = {"passed": equal == len(found)} if one == 1 else {}
        yield check | {"equal_turns": equal, "turns": len(found)} | verdict


def _logged(checks: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each is printed as it comes, so that a time limit does not lose it."""
    seen = []
    for check in checks:
        print(json.dumps(check), file=sys.stderr, flush=True)
        seen.append(check)
    return seen


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, metavar="PATH")
    parser.add_argument("--config", default="mttod-fast", help="default: %(default)s")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--turns", type=int, default=16, help="to decode (default: %(default)s)")
    parser.add_argument("--only", choices=("training", "decoding"))
    args = parser.parse_args()
    devices.tune_process()
    checker = Checker(shipped(args.config, args.data, **parse_overrides(args.set)), args.turns)
    cpu, device = jax.devices("cpu")[0], jax.local_devices()[0]
    parts = {"training": _training, "decoding": _decoding}
    with ThreadPoolExecutor(os.cpu_count()) as threads, ThreadPoolExecutor() as both:
        chosen = [parts[name] for name in ([args.only] if args.only else parts)]
        done = both.map(lambda part: _logged(part(checker, threads, cpu, device)), chosen)
        checks = [check for part in done for check in part]
        # Last, as a kernel that has never run may leave the device unusable.
        if args.only != "decoding" and device.platform != "tpu":
            checks += _logged(_training(checker, threads, cpu, device, _FUSED))
    passed = all(check.get("passed", True) for check in checks)
    print(json.dumps({"device": device.device_kind, "passed": passed, "checks": checks}, indent=1))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
