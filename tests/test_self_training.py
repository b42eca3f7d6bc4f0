"""Self-training as a stage of a run, and the sampling that it rests on."""

import json
import shutil

import jax
import numpy as np
import pytest

import jtod as api
from jtod.dialogue.types import Prediction
from jtod.errors import UserError
from jtod.pipeline import self_training, training
from jtod.pipeline.dialogues import Rollout
from jtod.training.checkpoints import Checkpoints
from jtod.workdir import Workdir
from tests.fixtures import last_weights, shop_turn, write_lines, write_shop

ROUNDS = {"self_training.rounds": 2, "self_training.steps": 3, "self_training.samples": 2}


@pytest.fixture(scope="module")
def supervised(tmp_path_factory, tiny_config):
    shop = write_shop(tmp_path_factory.mktemp("self-training") / "shop")
    turns = [shop_turn("Hello.", "Hello."), shop_turn()]
    write_lines(shop / "train.jsonl", [{"id": f"t{n}", "turns": turns} for n in range(3)])
    settings = {"data.path": str(shop), "train.max_steps": 2, "train.checkpoint_every": 1}
    settings |= {"recipe.act_weight": 2, "recipe.agenda": True}
    api.train(api.load_config(tiny_config, settings), shop.parent / "run")
    return shop.parent / "run"


def train(workdir, settings, callback=None):
    api.train(api.load_config(workdir / "config.yaml", settings), workdir, callback)


@pytest.fixture
def scripted(monkeypatch):
    """A player that answers only when it samples, and counts the dialogues that it plays."""
    played = []

    def decoder(run, manifest, mesh, dialogues, search):
        def reply(turn):
            is_sampled = run.config.predict.temperature
            words = turn.delexicalized.replace("hello", "hi") if is_sampled else "no ."
            return Prediction(words, turn.state, domain="bike")

        played.append(len(dialogues))
        return lambda *_: {d.id: list(map(reply, d.turns)) for d in dialogues}

    monkeypatch.setattr(self_training, "dialogue_decoder", decoder)
    return played


def test_a_turn_is_decisive_if_swapping_it_turns_the_verdict():
    def places(good, bad):
        return list(self_training.decisive_turns(good, bad, lambda turns: {"n", "p"} <= set(turns)))

    assert places("anp", "bnc") == [2]
    assert places("nap", "xyz") == [0, 2]  # neither is enough, and each is needed
    assert places("npp", "nxx") == [1, 2]  # each is enough


def test_rounds_train_on_the_decisive_turns_and_resume_to_the_same_weights(
    supervised, scripted, tmp_path
):
    whole, broken = (shutil.copytree(supervised, tmp_path / name) for name in "ab")
    train(whole, ROUNDS)
    assert scripted == [3, 6, 3, 6]
    saved = json.loads(Workdir(whole).round_file(2).read_text())
    assert (saved["start"], saved["end"], saved["failed"]) == (5, 8, 3)
    last_turns = [dialogue["turns"][-1]["delexicalized"] for dialogue in saved["decisive"]]
    assert last_turns == ["the [value_name] is [value_price] a day ."] * 3
    assert [p["step"] for p in Workdir(whole).curves() if "combined" in p] == [2, 5, 8]

    def fail(step, figures):
        if step == 7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(broken, ROUNDS, fail)
    train(broken, ROUNDS)
    assert len(scripted) == 8  # the resumed run sampled nothing again
    jax.tree.map(np.testing.assert_array_equal, last_weights(whole), last_weights(broken))

    for change in ({"train.max_steps": 3}, {"self_training.steps": 4}, {"self_training.rounds": 0}):
        with pytest.raises(UserError, match="holds a different run"):
            train(whole, ROUNDS | change)


def test_an_earlier_best_checkpoint_keeps_its_place_against_worse_rounds(
    supervised, scripted, tmp_path, monkeypatch
):
    workdir, combined = shutil.copytree(supervised, tmp_path / "run"), iter([90, 80, 70, 60])
    checkpoints = Checkpoints(Workdir(workdir).checkpoints)
    checkpoints.replace_dev_scores({1: -1.0, 2: -2.0})
    monkeypatch.setattr(training, "_dev_scorer", lambda *_: lambda _: {"combined": next(combined)})
    train(workdir, ROUNDS)
    assert (checkpoints.steps, checkpoints.best) == ([1, 5, 8], 1)
    shutil.rmtree(Workdir(workdir).round_file(1).parent)
    train(workdir, ROUNDS)  # a finished round needs its file no more
    assert (checkpoints.best, len(scripted)) == (1, 4)


def test_a_round_runs_with_the_model_itself(supervised, tmp_path):
    workdir = shutil.copytree(supervised, tmp_path / "run")
    train(workdir, ROUNDS | {"self_training.rounds": 1, "predict.plan": True})
    assert Workdir(workdir).latest_step == 5
    assert json.loads(Workdir(workdir).round_file(1).read_text())["played"] == 3
    assert api.predict(workdir)["standard"]["plan"] is True


def test_a_sample_follows_from_its_seed_and_not_from_the_batch(supervised, tmp_path, monkeypatch):
    workdir, written, advance = shutil.copytree(supervised, tmp_path / "run"), {}, Rollout.advance

    def noting(rollout, decoded):
        written[rollout.dialogue.id] = decoded.written
        return advance(rollout, decoded)

    def sample(**settings):
        written.clear()
        given = {f"predict.{name}": value for name, value in settings.items()}
        metrics = api.predict(workdir, settings={"predict.temperature": 1} | given)
        assert metrics["sampling"]["seed"] == settings["seed"]
        return dict(written)

    monkeypatch.setattr(Rollout, "advance", noting)
    first = sample(seed=1)
    assert sample(seed=1, max_dialogues=1) == {"test0": first["test0"]}
    assert sample(seed=2) != first
    assert first["test0"] != first["test1"]  # the same words, in another dialogue
