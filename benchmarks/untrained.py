"""jtod's sides on a model that has not been trained. Like the peers, they use one device."""

import functools
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import Mesh

from benchmarks.ours import Compiled
from benchmarks.side import Round
from benchmarks.workload import DECODERS, PREFIX, Workload, evenly
from jtod.config import Config, TrainConfig
from jtod.corpora.builder import TokenizedSplit
from jtod.corpora.load import open_corpus
from jtod.decoding.buckets import Buckets
from jtod.decoding.engine import Engine, run_all
from jtod.decoding.predictor import Backlog, Predictor
from jtod.decoding.stages import Stages
from jtod.exchange.hf_export import save_t5
from jtod.model.compute import Compute
from jtod.model.t5 import Blueprint
from jtod.pipeline.initial import InitialModel, initial_model
from jtod.pipeline.preparation import new_recipe
from jtod.recipes.base import Example
from jtod.recipes.jobs import DecodeRequest
from jtod.recipes.objective import standard_losses
from jtod.recipes.tokenizer import EOS
from jtod.runtime import devices, sharding
from jtod.runtime.heap import HEAP
from jtod.training import memory
from jtod.training.step import first_state
from jtod.training.stream import Stream


def _start(config: Config) -> InitialModel:
    devices.tune_process()
    return initial_model(config, new_recipe(config, open_corpus(config.data)))


def save_for_peers(config: Config, folder: Path) -> None:
    arch, weights, _ = _start(config)
    for name in DECODERS:
        save_t5(folder / name, arch, weights, name)


def describe_device() -> dict[str, Any]:
    devices.tune_process()
    return {
        "backend": jax.default_backend(),
        "device": jax.devices()[0].device_kind,
        "peak_gflops": {dtype: round(_peak_gflops(dtype)) for dtype in ("float32", "bfloat16")},
    }


def _peak_gflops(dtype: str) -> float:
    """The best of 20 large products at each of two shapes."""
    best, multiply = 0.0, jax.jit(Compute(jnp.dtype(dtype), jax.default_backend()).matmul)
    scale = 1 if jax.default_backend() == "cpu" else 8
    for rows, inner in ((2048 * scale, 512 * scale), (2048 * scale, 2048 * scale)):
        left = jax.random.normal(jax.random.key(0), (rows, inner), dtype)
        right = jnp.array(left.T)
        for _ in range(20):
            began = time.perf_counter()
            multiply(left, right).block_until_ready()
            best = max(best, 2 * rows * inner * rows / (time.perf_counter() - began) / 1e9)
    return best


def training_stream(turns: Sequence[Example], train: TrainConfig, mesh: Mesh) -> Stream:
    examples = [{name: np.array(ids) for name, ids in turn.items()} for turn in turns]
    lengths = {name: np.array([len(turn[name]) for turn in turns]) for name in turns[0]}
    return Stream(TokenizedSplit(examples, lengths, 0, ""), DECODERS, train, 0, mesh)


class Training(Compiled):
    def __init__(self, work: Workload) -> None:
        arch, weights, _ = _start(work.config)
        self._work, train, self._mesh = work, work.config.train, sharding.one_device()
        stream_for = functools.partial(training_stream, work.turns, mesh=self._mesh)
        compute = devices.for_training(work.config.model.precision, jax.default_backend())
        losses = standard_losses(arch.decoders, arch.span_tags, train)
        self._stream = stream_for(train)
        setup = memory.Setup(Blueprint(arch, compute), train, self._mesh, losses, stream_for)
        self._step = memory.checked_step(setup, self._stream)
        self._weights = weights
        self._state: Any = None
        self._chosen = functools.cache(self._choose)
        self.facts = {
            "precision": np.dtype(compute.dtype).name,
            "dropout": train.dropout,
            "real_tokens": round(self._stream.plan.fill, 3),
        }

    def run(self, sample: int) -> Round:
        if self._state is None:  # only now, as another side may have needed the memory
            self._state = first_state(self._weights, self._work.config.train, self._mesh)
            del self._weights
        for step in self._chosen(sample):
            batch = sharding.put_rows(self._stream.batch(step), self._mesh, axis=1)
            self._state, _ = self._step(self._state, batch, 1e-4, jax.random.key(step))
            HEAP.release_surplus()
        jax.block_until_ready(self._state)
        return Round(sum(map(self._turns, self._chosen(sample))))

    def _turns(self, step: int) -> float:
        return self._work.as_average_turns(self._stream.lengths(step))

    def _choose(self, count: int) -> list[int]:
        def size(step: int) -> tuple[int, float]:
            return sum(self._stream.plan[step].widths.values()), self._turns(step)

        return evenly(range(self._stream.plan.steps_an_epoch), size, count)


class _GoldLengths:
    """A turn whose decoders write as many tokens as its labels have."""

    def __init__(self, turn: Example) -> None:
        self._turn = turn
        self.input_ids = turn["input"]

    def next_request(self, written: Sequence[Sequence[int]]) -> DecodeRequest:
        gold = self._turn[DECODERS[len(written)]]
        return DecodeRequest(prefix=gold[:PREFIX] if written else (), limit=len(gold))


class Decoding(Compiled):
    """Each turn from its gold history. The sample is always the whole workload."""

    def __init__(self, work: Workload, precision: str, batch_size: int) -> None:
        arch, weights, _ = _start(work.config)
        lengths = {name: max(128, int(work.lengths[name].max())) for name in DECODERS}
        emittable = np.arange(arch.vocab_size) > EOS
        blueprint = Blueprint(arch, devices.for_decoding(precision, jax.default_backend()))
        stages = Stages(blueprint, emittable, EOS, lengths)
        self._loaded = stages.load(jax.device_put(weights))
        run_all(
            Engine(stages, self._loaded, Buckets.for_prediction(stages, batch_size)).compilations()
        )
        self._turns = work.turns
        self._predictor = Predictor(stages, sharding.one_device(), batch_size)
        self.facts = {"precision": precision, "batch_size": batch_size}

    def run(self, sample: object) -> Round:
        backlog: Backlog[_GoldLengths] = Backlog()
        for turn in self._turns:
            backlog.add(_GoldLengths(turn))
        return Round(sum(1 for _ in self._predictor.decode(self._loaded, backlog)))
