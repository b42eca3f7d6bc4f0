import dataclasses
import functools

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jtod.config import TrainConfig
from jtod.model.architecture import tiny
from jtod.model.compute import Compute
from jtod.model.t5 import Blueprint
from jtod.runtime import sharding
from jtod.training import loss
from jtod.training.packing import Layout, pack
from jtod.training.step import compile_step, first_state, learning_rate

ARCH = dataclasses.replace(tiny(50), span_tags=4, encoder_layers=2, decoder_layers=2)
WEIGHTS = jax.device_get(Blueprint(ARCH).random_weights(0))


def example(random):
    turn = {
        name: random.integers(1, 50, random.integers(2, 9))
        for name in ("input", "belief", "response")
    }
    return turn | {"tags": random.integers(1, 4, len(turn["input"]))}


EXAMPLES = [example(np.random.default_rng(seed)) for seed in range(4)]


def step(rows, microbatches=1, dtype=jnp.float32, platform="cpu", width=17, **settings):
    layout = Layout(np.array(rows), {"input": width, "belief": 16, "response": 18})
    batch = jax.tree.map(
        lambda x: x.reshape(microbatches, -1, x.shape[1]), pack(layout, EXAMPLES, 4)
    )
    train, mesh = TrainConfig(**{"dropout": 0, **settings}), sharding.one_device()
    state = first_state(jax.tree.map(jnp.array, WEIGHTS), train, mesh)
    compiled = compile_step(Blueprint(ARCH, Compute(dtype, platform)), train, mesh)
    new, terms = compiled(state, batch, 0.01, jax.random.key(0))
    assert state.weights["embedding"].is_deleted()  # donated
    return new, {name: float(value) for name, value in terms.items()}


@pytest.fixture(scope="module")
def packed():
    return step([[0, 1], [2, 3]])


def test_the_loss_is_the_papers(packed):
    model = Blueprint(ARCH).bind(jax.tree.map(jnp.array, WEIGHTS))

    @jax.jit
    def surprises(turn):
        encoded = model.encode(turn["input"][None], jnp.ones_like(turn["input"])[None])
        scored = {"span": (model.span_logits(encoded), turn["tags"])}
        for name in ("belief", "response"):
            before = jnp.append(0, turn[name][:-1])[None]
            states = model.decode(name, before, jnp.ones_like(before), encoded)
            scored[name] = model.logits(name, states), turn[name]
        return {n: -jax.nn.log_softmax(x[0])[jnp.arange(len(y)), y] for n, (x, y) in scored.items()}

    means = jax.tree.map(lambda *turns: np.concatenate(turns).mean(), *map(surprises, EXAMPLES))
    means["loss"] = means["belief"] + 1.0 * means["response"] + 0.5 * means["span"]
    assert {name: packed[1][name] for name in means} == pytest.approx(means, rel=1e-5)


def test_accumulating_unpacked_turns_gives_the_same_step(packed):
    state, terms = step([[3], [1], [0], [2]], microbatches=2)
    assert terms == pytest.approx(packed[1], rel=1e-5)
    for ours, theirs in zip(
        *(jax.tree.leaves(s.optimizer[1].mu) for s in (state, packed[0])), strict=True
    ):
        np.testing.assert_allclose(ours, theirs, atol=1e-7)


def test_a_loss_in_chunks_gives_the_same_step(packed, monkeypatch):
    monkeypatch.setitem(loss.MAX_LOGITS, "cpu", 4 * 4 * ARCH.vocab_size)
    state, terms = step([[0, 1], [2, 3]])
    assert terms == pytest.approx(packed[1], rel=1e-5)
    close = functools.partial(np.testing.assert_allclose, atol=1e-7)
    jax.tree.map(close, state.optimizer[1].mu, packed[0].optimizer[1].mu)


@pytest.fixture(scope="module")
def with_dropout():
    return step([[0, 1], [2, 3]], dropout=0.3)


@pytest.mark.parametrize(
    "change",
    [
        {"remat": True},
        {"scan_layers": True},
        {"platform": "tpu", "scan_layers": True, "remat": True},
        {"attention": "fused"},
        {"rows": [[3], [1], [0], [2]], "microbatches": 2, "width": 24},
    ],
    ids=str,
)
def test_how_a_step_is_run_changes_neither_it_nor_its_dropout(packed, with_dropout, change):
    state, terms = step(**{"rows": [[0, 1], [2, 3]], "dropout": 0.3, **change})
    assert terms == pytest.approx(with_dropout[1], rel=1e-5)
    assert terms["loss"] != pytest.approx(packed[1]["loss"], rel=1e-3)
    close = functools.partial(np.testing.assert_allclose, atol=1e-7)
    jax.tree.map(close, state.optimizer[1].mu, with_dropout[0].optimizer[1].mu)


def test_the_boost_moves_only_the_token_tables_further(packed):
    boosted = step([[0, 1], [2, 3]], embedding_boost=30)[0].weights
    moved = [
        np.abs(w["embedding"] - WEIGHTS["embedding"]).max() for w in (boosted, packed[0].weights)
    ]
    assert moved == pytest.approx([0.3, 0.01], rel=0.01)
    jax.tree.map(np.testing.assert_allclose, boosted["encoder"], packed[0].weights["encoder"])


def test_with_parameter_scaling_a_step_is_a_share_of_each_tensors_size(packed):
    scaled = step([[0, 1], [2, 3]], parameter_scaling=True)[0].weights
    for name in ("embedding", "encoder", "span_head"):
        trees = (jax.tree.leaves(w[name]) for w in (WEIGHTS, packed[0].weights, scaled))
        for old, plain, new in zip(*trees, strict=True):
            size = max(np.sqrt(np.mean(old**2)), 0.4 if name == "span_head" else 0.02)
            np.testing.assert_allclose(new - old, size * (plain - old), atol=1e-6)


def test_gradients_are_clipped(packed):
    state, terms = packed
    moments = np.concatenate([leaf.ravel() for leaf in jax.tree.leaves(state.optimizer[1].mu)])
    assert terms["gradient_norm"] > 1
    assert np.linalg.norm(moments) == pytest.approx(0.1, rel=1e-4)  # (1 - beta1) * clip_norm


@pytest.mark.parametrize("platform", ["cpu", "tpu"])
def test_bfloat16_keeps_float32_weights(packed, platform):
    state, terms = step([[0, 1], [2, 3]], dtype=jnp.bfloat16, platform=platform)
    assert {leaf.dtype for leaf in jax.tree.leaves(state.weights)} == {np.dtype("float32")}
    assert terms["loss"] != packed[1]["loss"]
    assert terms["loss"] == pytest.approx(packed[1]["loss"], rel=0.01)
    assert terms["gradient_norm"] == pytest.approx(packed[1]["gradient_norm"], rel=0.03)


def test_the_rate_rises_and_falls():
    rates = [learning_rate(TrainConfig(learning_rate=1, warmup=0.2), n, 10) for n in range(10)]
    assert rates == pytest.approx([1 / 3, 2 / 3, *(n / 8 for n in range(8, 0, -1))])
