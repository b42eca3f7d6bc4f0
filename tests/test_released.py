"""What commit 388969c stored opens whole. tools/make_released.py made it, and its figures."""

import json
import shutil
import tarfile

import numpy as np
import pytest
from safetensors.numpy import load_file

from jtod import Bot, load_config
from jtod.synthesis import synthesizer
from tests.fixtures import ROOT, read_lines, snapshot
from tests.mixed import stand_in
from tests.synthesis.stand_ins import Scripted

RELEASED = ROOT / "tests" / "released"
FIGURES = json.loads((RELEASED / "figures.json").read_text())
STEPS = 800


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """The current folder, with all that was stored. The backbones are gone."""
    with tarfile.open(RELEASED / "stored.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    shutil.copytree(RELEASED / "shop", tmp_path / "shop")
    for file in tmp_path.rglob("config.yaml"):
        file.write_text(file.read_text().replace("/STORED", str(tmp_path.resolve())))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def leaves(tree, path=()):
    if not isinstance(tree, dict | list):
        return {path: tree}
    items = tree.items() if isinstance(tree, dict) else enumerate(tree)
    return {p: leaf for key, part in items for p, leaf in leaves(part, (*path, key)).items()}


def assert_has(ours, released, tolerance=1e-9):
    """Each of the released figures. Ours may have more."""
    ours = leaves(ours)
    for path, value in leaves(released).items():
        wanted = pytest.approx(value, rel=tolerance) if isinstance(value, float) else value
        assert ours[path] == wanted, path


def curves(workdir):
    return read_lines(workdir / "logs" / "curves.jsonl")


@pytest.mark.parametrize("run", ["mttod", "pivotbot"])
def test_a_workdir_trains_on_with_the_losses_that_the_release_had(jtod, stored, run):
    """They depend on the weights, the optimiser's state, the tokens and the data's order."""
    before, synthesis = curves(stored / run), snapshot(stored / run / "synthesis" / "initial")
    more = {"train__max_steps": STEPS + 3, "train__epochs": 999, "train__log_every": 1}
    outcome = jtod("train", "--workdir", run, **more)
    assert outcome.status == 0, outcome.err
    assert outcome.err.count("Training steps") == outcome.err.count(f"steps {STEPS + 1} to") == 1
    after = curves(stored / run)
    assert after[: len(before)] == before
    assert_has(after[len(before) :], FIGURES[run], tolerance=2e-3)
    assert snapshot(stored / run / "synthesis" / "initial") == synthesis


@pytest.mark.parametrize("run", ["mttod", "pivotbot"])
def test_a_workdirs_predictions_score_as_they_did(jtod, stored, run):
    saved = json.loads((stored / run / "metrics.json").read_text())["test"]
    for protocol in ("standard", "legacy"):
        wanted = {name: saved[protocol][name] for name in ("inform", "success", "bleu", "turns")}
        assert_has(jtod("score", "--workdir", run, "--protocol", protocol).json, wanted)


def test_a_moved_workdir_is_a_bot(stored):
    (stored / "mttod").rename("moved")
    reply = Bot.load("moved").chat().send("A road bike, please.")
    assert [row["name"] for row in reply.matches] == ["Swift", "Road King"]


def test_an_export_starts_a_run_at_the_loss_that_the_release_had(jtod, stored):
    run = "--config", "mttod.yaml", "--workdir", "started"
    assert jtod("train", *run, model__start_from="export", train__max_steps=1).status == 0
    assert_has(curves(stored / "started"), FIGURES["export"], tolerance=2e-3)


def test_a_workdir_and_an_imported_export_give_the_releases_tensors(jtod, stored):
    assert jtod("import", "--from", "export", "--workdir", "imported", "--data", "shop").status == 0
    files = [file.relative_to(stored / "export") for file in stored.glob("export/**/*.safetensors")]
    assert len(files) >= 2
    for run in ("mttod", "imported"):
        assert jtod("export", "--workdir", run, "--to", f"from-{run}").status == 0
        for file in files:
            ours, theirs = (load_file(folder / file) for folder in (f"from-{run}", "export"))
            np.testing.assert_equal(ours, theirs)


@pytest.mark.parametrize("data", ["shop", "pivotbot/synthesis/initial"])
def test_an_own_corpus_and_a_synthesis_read_as_they_did(jtod, stored, data):
    lines = jtod("inspect", "--data", data).out.splitlines()
    assert len(lines) == len(FIGURES[data])
    assert_has([*map(json.loads, lines)], [*map(json.loads, FIGURES[data])])


def test_a_stopped_synthesis_keeps_the_chats_that_were_done(jtod, stored, monkeypatch):
    monkeypatch.setattr(synthesizer, "load_models", lambda _: Scripted().in_all_roles())
    run = "synthesize", "--workdir", "pivotbot", "--to", "stopped"
    assert "other settings" in jtod(*run, synthesis__batch_size=3).refusal
    outcome = jtod(*run)
    assert outcome.status == 0 and "Some chats are by earlier models" in outcome.out, outcome.err
    resumed, whole = stored / "stopped", stored / "pivotbot/synthesis/initial"
    ours, theirs = (read_lines(folder / "train.jsonl") for folder in (resumed, whole))
    assert [line["turns"] for line in ours] == [line["turns"] for line in theirs]
    assert len(read_lines(resumed / "test.jsonl")) == 4
    assert jtod(*run).out == outcome.out


def test_saved_searches_answer_in_the_engines_place(jtod, stored, monkeypatch):
    def predicted():
        engine = {"search__backend": "searxng", "search__url": "http://searxng.invalid"}
        return jtod("predict", "--workdir", "pivotbot", **engine).json["test"]["failed_searches"]

    saved = snapshot(stored / "pivotbot" / "searches")
    with stand_in(lambda _: (503, {}, {})) as (url, requests):
        monkeypatch.setenv("http_proxy", url)  # so that the stand-in gets any request
        monkeypatch.setenv("no_proxy", "")
        assert (predicted(), requests) == (0, [])
        assert snapshot(stored / "pivotbot" / "searches") == saved
        shutil.rmtree("pivotbot/searches")
        assert predicted() > 0
    assert {request["q"] for request in requests} == {
        json.loads(s)["query"] for s in saved.values()
    }


def test_ratings_give_the_same_tables(jtod, stored):
    assert_has(jtod("ratings", "--study", "study", "--json").json, FIGURES["ratings"])


def test_the_papers_configs_have_the_same_names_and_settings(tmp_path):
    (tmp_path / "empty.yaml").touch()
    for name, changes in json.loads((RELEASED / "configs.json").read_text()).items():
        assert load_config(name) == load_config(str(tmp_path / "empty.yaml"), changes), name
