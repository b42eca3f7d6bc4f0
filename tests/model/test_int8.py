import json
import shutil

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jtod.errors import UserError
from jtod.model.int8 import Quantized
from jtod.runtime import devices


@pytest.mark.parametrize("tokens", [1, 5, 64])
def test_every_form_gives_the_same_product_which_is_near_the_exact_one(tokens):
    random = np.random.default_rng(tokens)
    matrix = random.normal(size=(96, 40)) * random.lognormal(0, 3, 40)
    x = random.normal(size=(tokens, 96)) * random.lognormal(0, 3, (tokens, 1))
    matrix[:, 0] = x[1:2] = 0

    @jax.jit
    def products(x, matrix):
        return [
            Quantized.of(matrix.T if few_rows else matrix, few_rows, vnni).applied(x)
            for few_rows in (False, True)
            for vnni in (False, True)
        ]

    first, *others = products(x, matrix)
    for other in others:
        np.testing.assert_allclose(other, first, rtol=1e-5)
    size = np.linalg.norm(x, axis=1)[:, None] * np.linalg.norm(matrix, axis=0)
    assert (abs(first - x @ matrix) <= 0.005 * size).all()


@pytest.mark.parametrize("vnni", [True, False])
def test_the_largest_bytes_do_not_overflow(vnni):
    ones = Quantized.of(jnp.ones((4096, 8)), False, vnni)
    for sign in (1, -1):
        np.testing.assert_allclose(ones.applied(jnp.full((8, 4096), sign)), sign * 4096, rtol=1e-5)


def test_an_accelerator_refuses_int8():
    with pytest.raises(UserError, match="int8 is for a CPU"):
        devices.for_decoding("int8", "gpu")


@pytest.mark.parametrize("precision", ["int8", "bfloat16"])
def test_a_lower_precision_predicts_nearly_the_same(jtod, trained, tmp_path, precision):
    workdir = shutil.copytree(trained, tmp_path / "run")
    scores = jtod("predict", "--workdir", workdir, predict__precision=precision).json["test"]
    assert scores["standard"]["precision"] == precision
    exact, rounded = (
        [turns[0] for turns in json.loads((path / "predictions/test.json").read_text()).values()]
        for path in (trained, workdir)
    )
    assert np.mean([a == b for a, b in zip(exact, rounded, strict=True)]) >= 0.6
