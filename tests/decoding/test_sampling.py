import dataclasses

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jtod.decoding.sampling import Sampling, nucleus, sample
from jtod.decoding.stages import Stages
from jtod.model.architecture import tiny
from jtod.model.t5 import Blueprint
from jtod.recipes.jobs import DecodeRequest
from jtod.recipes.tokenizer import EOS
from tests.decoding.jobs import Scripted, decode_all

LENGTH = 40


@pytest.mark.parametrize("top_p", [0.01, 0.5, 0.9, 0.99])
def test_the_nucleus_is_the_one_that_a_sort_finds(top_p):
    logits = np.random.default_rng(0).normal(0, 3, (30, 200)).astype(np.float32)
    logits[:, :5] = -np.inf
    chances = np.asarray(jax.nn.softmax(logits))
    likelier = (chances[:, None] * (chances[:, None] > chances[:, :, None])).sum(-1)
    assert np.array_equal(np.isfinite(nucleus(logits, top_p)), likelier < top_p)


@pytest.mark.parametrize(
    ("sampling", "expected"),
    [
        (Sampling(), [0.5, 0.3, 0.15, 0.05]),
        (Sampling(top_p=0.7), [0.625, 0.375, 0, 0]),
        (Sampling(temperature=0.5), [0.685, 0.247, 0.062, 0.007]),
    ],
)
def test_tokens_are_drawn_by_their_chances(sampling, expected):
    seeds, at = jnp.arange(1, 101), jnp.tile(jnp.arange(60), (100, 1))
    logits = jnp.broadcast_to(jnp.log(jnp.array([0.5, 0.3, 0.15, 0.05])), (*at.shape, 4))
    drawn = np.asarray(sample(logits, sampling, seeds, at))
    assert np.bincount(drawn.ravel(), minlength=4) / at.size == pytest.approx(expected, abs=0.02)


@pytest.fixture(scope="module")
def write():
    """A random model of four words that never stops."""
    blueprint = Blueprint(dataclasses.replace(tiny(200), tied_output=False))
    emittable, weights = np.isin(np.arange(200), [2, 3, 4, 5]), blueprint.random_weights(1)
    stages = Stages(
        blueprint,
        emittable,
        EOS,
        {"belief": LENGTH, "response": 1},
        sampling=Sampling(0.95, 2.0),
    )

    def written(requests, batch_size):
        jobs = [Scripted((5, 6, 7), (request, DecodeRequest(limit=1))) for request in requests]
        return [tokens for tokens, _ in decode_all(stages, weights, jobs, batch_size)]

    return written


def test_a_seed_writes_the_same_in_any_batch_and_with_any_draft(write):
    requests = [DecodeRequest(seed=seed, limit=LENGTH - seed) for seed in range(1, 7)]
    alone = write(requests, 1)
    assert len({tuple(tokens[:20]) for tokens in alone}) == len(requests)
    assert write(requests[::-1], 4)[::-1] == alone
    assert write([request._replace(draft=tuple(alone[0])) for request in requests], 4) == alone


def test_only_seeded_rows_sample(write):
    prefix = (2, 3, 4, 5, 2, 3, 4)
    greedy, *sampled = write([DecodeRequest(prefix, seed=seed) for seed in range(9)], 4)
    assert greedy == write([DecodeRequest(prefix)], 1)[0]
    for tokens in sampled:
        assert tuple(tokens[:7]) == prefix
        assert tokens != greedy


def test_a_bias_moves_a_tokens_logit():
    blueprint, lengths = Blueprint(tiny(200)), {"belief": 3, "response": 1}
    stages = Stages(blueprint, np.arange(200) > EOS, EOS, lengths, token_bias={7: 1e4})
    jobs = [Scripted((5, 6), (DecodeRequest((9,)), DecodeRequest(limit=1)))]
    assert decode_all(stages, blueprint.random_weights(1), jobs, 1)[0][0] == [9, 7, 7]
