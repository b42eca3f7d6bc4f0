"""Bundles, made from invented wheels and this environment's packages, so with no index."""

import json
import os
import random
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st
from packaging.version import Version

from jtod.errors import UserError
from jtod.model.pretrained import read_tensors
from launch.bundling import archives
from launch.bundling.inputs import Inputs
from launch.bundling.main import main
from launch.bundling.wheels import Target, Wheelhouse, read_installed
from tests.fixtures import ROOT, write_shop


def write_wheel(folder, name, version, *needs, tag="py3-none-any"):
    info = f"{name}-{version}.dist-info"
    head = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    with zipfile.ZipFile(folder / f"{name}-{version}-{tag}.whl", "w") as wheel:
        wheel.writestr(f"{name}.py", f"print('{name} {version} of the bundle')")
        wheel.writestr(f"{info}/METADATA", head + "".join(f"Requires-Dist: {n}\n" for n in needs))
        wheel.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
        wheel.writestr(f"{info}/RECORD", "")


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """The only place where pip looks."""
    folder = tmp_path_factory.mktemp("index")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("PIP_", "JTOD_EXTRAS"))]:
            patch.delenv(name)
        patch.setenv("PIP_CONFIG_FILE", os.devnull)
        patch.setenv("PIP_NO_INDEX", "1")
        patch.setenv("PIP_FIND_LINKS", str(folder))
        write_wheel(folder, "sacremoses", metadata.version("sacremoses"))
        for version in "123":
            write_wheel(folder, "base", version)
        write_wheel(folder, "top", "1", "base", "new; python_version >= '3.12'", "big[gpu]")
        write_wheel(folder, "new", "1", "base<3", tag="cp312-cp312-manylinux_2_24_aarch64")
        write_wheel(folder, "big", "2", "huge", "plugin; extra == 'gpu'")
        write_wheel(folder, "plugin", "1")
        yield folder


@pytest.fixture(scope="module")
def made(index, small_vocabulary, tmp_path_factory):
    """A bundle whose sources are gone. The other machine has all but one package."""
    home = tmp_path_factory.mktemp("home")
    backbone = shutil.copytree(small_vocabulary, home / "my t5")
    names = {each.name for each in metadata.distributions()} - {"sacremoses"}
    # Extras are known only from a wheel.
    write_wheel(index, "etils", "99")
    (home / "have").write_text("\n".join(names))
    (home / "base.yaml").write_text(f"extends: smoke\nmodel: {{backbone: {backbone}}}")
    (home / "mine.yaml").write_text("extends: base.yaml")
    to = tmp_path_factory.mktemp("made")
    arguments = ["--config", home / "mine.yaml", "--data", write_shop(home / "shop"), "--to", to]
    options = ["--have", home / "have", "--part-mib", 0.1, "--set", "seed=7"]
    assert main(list(map(str, arguments + options))) == 0
    shutil.rmtree(home)
    return to, home


@pytest.fixture
def bundle(made, tmp_path):
    return shutil.copytree(made[0], tmp_path / "a bundle's $copy")


def run(bundle, *arguments, **variables):
    own = {"PYTHON": sys.executable, "PYTHONPATH": ""} | variables
    return subprocess.run(
        [bundle / "run.sh", *map(str, arguments)],
        cwd=bundle.parent,
        env=os.environ | own,
        capture_output=True,
        text=True,
    )


def test_a_bundle_runs_on_its_own_code_wheels_config_and_data(bundle, made):
    assert max(file.stat().st_size for file in bundle.iterdir()) <= 0.1 * 2**20
    (bundle.parent / "jtod").mkdir()
    (bundle.parent / "jtod" / "__init__.py").write_text("raise SystemExit('another jtod')")
    done = run(bundle, "prepare")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["train"]
    assert "of the bundle" in run(bundle, "-m", "sacremoses").stdout
    assert '"seed": 7' in (bundle / "unpacked/configs/0/mine.yaml").read_text()
    home = made[1]
    turns = run(bundle, "inspect").stdout
    assert turns
    for names in (("mine.yaml", "shop/"), (home / "mine.yaml", home / "shop")):
        assert run(bundle, "inspect", "--config", names[0], f"--data={names[1]}").stdout == turns


def test_parts_may_come_in_several_trips_and_each_fault_is_named(bundle, made):
    (bundle / "code.000").unlink()
    (bundle / "data.000").unlink()
    (bundle / "code.001").write_bytes((bundle / "code.001").read_bytes()[:-1])
    done = run(bundle, "--help")
    assert (done.returncode, done.stdout) == (2, "")
    assert "missing: code.000 data.000; damaged, or of another bundle: code.001." in done.stderr
    for name in ("code.000", "code.001", "data.000"):
        shutil.copy(made[0] / name, bundle)
    (bundle / "wheels.000").unlink()  # it was unpacked on the first trip
    assert "usage: jtod" in run(bundle, "--help").stdout
    assert "needs Python 3.1" in run(bundle, "--help", PYTHON="/bin/true").stderr
    (bundle / "bundle.json").write_text("{")
    done = run(bundle, "--help")
    assert (done.returncode, "bundle.json" in done.stderr) == (2, True)


def test_a_python_without_the_promised_packages_is_refused(bundle, tmp_path):
    assert run(bundle, "unpack").returncode == 0
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    done = run(bundle, "--help", PYTHON=str(tmp_path / "bare/bin/python"))
    assert (done.returncode, "lacks what --have promised" in done.stderr) == (2, True)


def test_a_model_of_the_hub_keeps_its_name(tmp_path):
    inputs = Inputs(tmp_path, as_bfloat16=False)
    inputs.add_run("smoke", {})
    archive = archives.pack("models", inputs.models, tmp_path, 2**20, planes=4)
    archives.unpack(archive, tmp_path, tmp_path / "models")
    code = "from jtod.utils import hub; print(hub.find_file('google-t5/t5-small', 'spiece.model'))"
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path / "models/hub"), "HF_HUB_OFFLINE": "1"}
    found = subprocess.check_output([sys.executable, "-c", code], env=offline, cwd=ROOT, text=True)
    assert found.startswith(str(tmp_path))


def test_a_backbone_is_rounded_on_request(small_vocabulary, tmp_path):
    backbone = shutil.copytree(small_vocabulary, tmp_path / "t5")
    (backbone / "config.json").write_text("{}")
    weight = np.array([1 + 2**-7, 1 + 2**-10], np.float32)
    safetensors.numpy.save_file({"shared.weight": weight}, backbone / "model.safetensors")
    for as_bfloat16, expected in ((False, weight), (True, [1 + 2**-7, 1])):
        inputs = Inputs(tmp_path / str(as_bfloat16), as_bfloat16)
        inputs.add_run("smoke", {"model.tiny": False, "model.backbone": str(backbone)})
        (file,) = (file for name, file in inputs.models.items() if name.endswith("safetensors"))
        assert list(read_tensors(str(file.parent))["shared.weight"]) == list(expected)


def test_a_synthesis_gets_its_language_models(small_vocabulary, tmp_path):
    (tmp_path / "chatty").mkdir()
    inputs = Inputs(tmp_path, as_bfloat16=False)
    own = {"model.backbone": str(small_vocabulary), "synthesis.chatbot": f"{tmp_path}/chatty"}
    place = inputs.add_run("synthesis-smoke", own).removeprefix("$UNPACKED/")
    assert inputs.configs[place]["synthesis.chatbot"] == "$UNPACKED/data/0/chatty"
    assert any("SmolLM2" in name and name.endswith(".safetensors") for name in inputs.models)


def test_a_run_gets_its_warm_starts_config_and_chat_sets(small_vocabulary, tmp_path):
    (tmp_path / "chats.jsonl").touch()
    inputs = Inputs(tmp_path, as_bfloat16=False)
    own = {"model.backbone": str(small_vocabulary), "data.chat_sets": f"{tmp_path}/chats.jsonl"}
    own |= {"data.path": "example", "data.weave": 0, "model.tiny": True}
    config = inputs.configs[inputs.add_run("pivotbot-few-shot", own).removeprefix("$UNPACKED/")]
    assert config["data.chat_sets"] == ["$UNPACKED/data/0/chats.jsonl"]
    assert inputs.configs[config["model.warm_start"].removeprefix("$UNPACKED/")]["data.weave"]


def test_wheels_are_those_of_the_other_machine(index, tmp_path):
    def fetched(python, have, pins=()):
        house = Wheelhouse(Target(python, "aarch64", 28), have, pins, tmp_path)
        wheels, relied_on = house.fetch(["top", "# a comment", ""])
        return ["-".join(wheel.name.split("-")[:2]) for wheel in wheels], relied_on

    assert fetched("3.12", {"big": None}) == (["base-2", "new-1", "plugin-1", "top-1"], ["big"])
    too_new = {"big": None, "plugin": None, "base": Version("3")}
    assert fetched("3.12", too_new) == (["base-2", "new-1", "top-1"], ["big", "plugin"])
    assert fetched("3.11", too_new) == (["top-1"], ["base", "big", "plugin"])
    pins = ["base==1; python_version == '3.11'", "base==2; python_version == '3.12'"]
    assert fetched("3.11", {"big": None}, pins)[0] == ["base-1", "plugin-1", "top-1"]
    with pytest.raises(UserError, match=r"no wheel of huge for Python 3\.11 on aarch64"):
        fetched("3.11", {})


def test_a_list_of_packages_may_come_from_pip(tmp_path):
    listed = tmp_path / "have"
    lines = "Package  Version\r\n------- ---\r\nPyYAML  6.0\r\n\r\njax==0.11.2 # x\r\nml_dtypes\r\n"
    listed.write_text(f"{lines}-e .\nown @ file:///own", encoding="utf-8-sig")
    expected = {"pyyaml": Version("6"), "jax": Version("0.11.2"), "ml-dtypes": None, "own": None}
    assert read_installed(listed) == expected
    listed.write_text("jax\njax, flax")
    with pytest.raises(UserError, match="line 2"):
        read_installed(listed)


@settings(max_examples=10)
@given(st.integers(0, 5 * 2**20), st.sampled_from([1, 2, 4]))
def test_an_archive_unpacks_to_what_was_packed(tmp_path_factory, size, planes):
    folder = tmp_path_factory.mktemp("archive")
    content = random.Random(size).randbytes(size)
    (folder / "file").write_bytes(content)
    archive = archives.pack("data", {"a/é": folder / "file"}, folder, 2**20, planes)
    archives.unpack(archive, folder, folder / "out")
    assert (folder / "out/a/é").read_bytes() == content
    os.utime(folder / "file", (1, 1))
    assert archives.pack("data", {"a/é": folder / "file"}, folder, 2**20, planes) == archive


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--config", "smok"], "did you mean 'smoke'"),
        (["--data", "nowhere"], "nowhere does not exist"),
        (["--have", "nowhere"], "cannot read nowhere"),
        (["--to", "."], "neither empty nor a bundle"),
        (["--data", "shop", "--to", "shop/bundle"], "is inside"),
        (["--glibc", "new"], "--glibc takes"),
    ],
)
def test_a_mistake_writes_nothing(index, tiny_config, shop, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(shop.parent)
    before = set(shop.parent.rglob("*"))
    assert main(["--config", str(tiny_config), "--to", "bundle", *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert set(shop.parent.rglob("*")) == before


STAND_IN = f"""#!/bin/bash
case "$2 $3" in
  "json.tool "*) exec {sys.executable} "$@" ;;
  "benchmarks.correctness "*) echo '{{"agrees": false}}'; exit 1 ;;
  "benchmarks.accelerator "*) echo "$*" >&2; eval "$BENCHMARK" ;;
  "jtod.main train") mkdir -p "$9/logs"; touch "$9/logs/trace" ;;
  "jtod.main profile") echo encoder ;;
esac
"""


@pytest.mark.parametrize(
    ("benchmark", "outcome"),
    [
        ("""echo '{"device": "cpu"}'""", "passed"),
        ("echo '{'; sleep 60", "was stopped"),
        ("echo no JSON", "failed with status 1"),
    ],
)
def test_the_device_check_keeps_what_each_part_gives(tmp_path, benchmark, outcome):
    python, out = tmp_path / "python", tmp_path / "the results"
    python.write_text(STAND_IN)
    python.chmod(0o755)
    out.mkdir()
    (out / "benchmark.json").write_text("an earlier one")
    done = subprocess.run(
        [ROOT / "launch/check_device.sh", "--data=d", "--to", out, "--seconds=6", "--set", "a=b"],
        env=os.environ | {"JTOD_PYTHON": str(python), "BENCHMARK": benchmark},
        capture_output=True,
        timeout=30,
    )
    assert done.returncode == 1
    outcomes = [line.split(" after")[0] for line in (out / "summary.txt").read_text().splitlines()]
    assert outcomes[:2] == ["correctness failed with status 1", f"benchmark {outcome}"]
    assert outcomes[2:] == ["trace passed", "profile passed"]
    assert json.loads((out / "correctness.json").read_text()) == {"agrees": False}
    assert (out / "benchmark.json").exists() == (outcome == "passed")
    assert "--config mttod-fast --data d --set=a=b --seconds=" in (out / "log.txt").read_text()
    assert (out / "profile.txt").read_text() == "encoder\n"
    assert (out / "trace.tar.gz").exists()
