import importlib.util
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import pytest

from jtod.model.compute import Compute
from jtod.runtime import sharding, targets
from jtod.runtime.traffic import bytes_moved
from tests import accelerators

COMPILER = targets.compiler_folder()  # in the user's own cache, before a test has replaced that


@pytest.fixture(scope="module")
def with_compiler():
    if not COMPILER.exists() and not importlib.util.find_spec("jax_cuda13_plugin"):
        pytest.skip("needs the compiler for CUDA, which the first `jtod compile` installs")
    path = os.pathsep.join([str(Path(__file__).parents[1]), str(COMPILER)])
    environment = os.environ | {"PYTHONPATH": path, "XLA_FLAGS": ""}

    def run(*arguments):
        command = [sys.executable, "-m", *map(str, arguments)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def test_compile_estimates_a_step_on_h100s(with_compiler, tiny_config):
    arguments = "--config", tiny_config, "--target", "h100", "--gpus", 2
    result = with_compiler("jtod.main", "compile", *arguments, "--set=model.precision=auto")
    assert result["fits"] is True and 0 <= result["memory_gib"] < 1
    assert 0.001 <= result["gigabytes_per_turn"] < 0.1
    assert result["mesh"] == {"data": 2, "fsdp": 1, "tensor": 1}
    assert all(width % 8 == 0 for width in result["shapes"][0]["widths"].values())


def test_decoding_and_fused_attention_compile_for_h100s(with_compiler):
    programs = with_compiler("tests.accelerators")
    assert set(programs) == {"encode", "generate", "fused"}
    assert '"known_trip_count":{"n":"2"}' in programs["generate"]  # no sync between these passes
    assert "attention_of_bias" in programs["fused"]
    assert not re.search(r"\[2,2,(72|128),(72|128)\]", programs["fused"])  # a device's scores


@pytest.mark.parametrize("dtype", [jnp.bfloat16, jnp.float32])
def test_a_tpu_gets_products_of_the_asked_precision_and_none_of_the_cpus_barriers(dtype):
    compute = Compute(dtype, "tpu")
    traced = accelerators.decoding(compute, jax.devices()[0])
    traced["train"] = accelerators.training(compute, sharding.one_device())
    for name, each in traced.items():
        text = each.lower(lowering_platforms=("tpu",)).as_text()
        products = re.findall(r"stablehlo\.dot_general.*", text)
        assert len(products) > 5 and "optimization_barrier" not in text, name
        if dtype == jnp.float32:
            assert all("HIGHEST, HIGHEST" in line for line in products), name
        else:  # only the span head's few, and the logits from which a token is chosen
            assert sum(line.endswith("xf32>") for line in products) <= 1 + 2 * (name == "train")


def test_traffic_counts_each_trip_of_a_loop_and_only_the_part_that_is_touched():
    def summed_rows(x):
        return jax.lax.scan(lambda total, row: (total + row, total * 2), x[0], x)

    text = jax.jit(summed_rows).lower(jnp.zeros((50, 1000))).compile().as_text()
    row = 4 * 1000
    # A trip reads a row and the total, twice at most, and writes both. The result is zeroed first.
    assert 50 * 4 * row <= bytes_moved(text) <= 50 * 9 * row
    product = jax.jit(jnp.dot).lower(jnp.zeros((8, 16)), jnp.zeros((16, 32))).compile()
    assert bytes_moved(product.as_text()) == 4 * (8 * 16 + 16 * 32 + 8 * 32)
