import functools
import signal

import jax
import numpy as np
import optax
import pytest

from jtod.config import TrainConfig
from jtod.runtime import sharding
from jtod.training import loop, step
from jtod.training.metrics import MetricsWriter
from jtod.workdir import Workdir
from tests.fixtures import last_weights, losses, saved_steps, snapshot


@pytest.fixture
def train(jtod, tiny_config):
    return lambda workdir, **settings: jtod(
        "train", "--config", tiny_config, "--workdir", workdir, **settings
    )


def test_training_learns_and_logs(trained):
    assert losses(trained)[-1] < losses(trained)[0] / 10
    (events,) = (trained / "logs").glob("events.out.tfevents.*")
    assert all(
        tag in events.read_bytes()
        for tag in (
            b"train/loss",
            b"dev/loss",
            b"train/tokens_per_second",
            b"train/input_wait_seconds",
        )
    )


def test_an_interrupted_run_saves_and_ends_as_an_unbroken_one(train, tmp_path, monkeypatch):
    assert train(tmp_path / "whole").status == 0
    logged = MetricsWriter.trained

    def interrupting(self, step, *rest):
        logged(self, step, *rest)
        if step == 3:
            signal.raise_signal(signal.SIGTERM)

    with monkeypatch.context() as patch:
        patch.setattr(MetricsWriter, "trained", interrupting)
        assert train(tmp_path / "broken").status == 130
    assert saved_steps(tmp_path / "broken") == [5]
    assert "steps 6 to 10" in train(tmp_path / "broken").err
    assert losses(tmp_path / "broken") == losses(tmp_path / "whole")
    jax.tree.map(
        np.testing.assert_array_equal, *(last_weights(tmp_path / n) for n in ("whole", "broken"))
    )


@pytest.mark.parametrize("every", [1, 2])
def test_a_loss_that_is_not_finite_ends_the_run_and_keeps_the_last_good_checkpoint(
    train, tmp_path, monkeypatch, every
):
    monkeypatch.setattr(loop, "learning_rate", lambda _, step, __: 0.01 if step < 4 else 1e38)
    outcome = train(tmp_path, train__checkpoint_every=every)
    assert outcome.status == 1
    assert "the loss stopped being finite" in outcome.err.splitlines()[-1]
    assert "the checkpoint of step 4 is kept" in outcome.err
    assert saved_steps(tmp_path)[-1] == 4
    assert all(np.abs(leaf).max() < 100 for leaf in jax.tree.leaves(last_weights(tmp_path)))


def test_the_best_on_dev_is_kept_and_predicts(jtod, train, tmp_path, monkeypatch):
    # After step 2, training climbs the loss.
    monkeypatch.setattr(loop, "learning_rate", lambda _, step, __: 0.01 if step < 2 else -0.01)
    assert train(tmp_path, train__checkpoint_every=2).status == 0
    assert np.argmin(losses(tmp_path, "dev")) == 0
    assert saved_steps(tmp_path) == [2, 8, 10]
    assert "complete at step 10" in train(tmp_path, train__compact=True).err
    assert saved_steps(tmp_path) == [2, 10]
    assert not (tmp_path / "checkpoints/2/optimizer").exists()
    assert jtod("predict", "--workdir", tmp_path).json["test"]["step"] == 2


def test_choosing_by_combined_decodes_that_many_dev_dialogues(jtod, train, trained, tmp_path):
    settings = {
        "train__best_by": "combined",
        "train__dev_dialogues": 3,
        "train__checkpoint_every": 4,
    }
    assert (
        train(tmp_path, model__start_from=trained, train__learning_rate=0.005, **settings).status
        == 0
    )
    dev = {p["step"]: p["combined"] for p in Workdir(tmp_path).curves() if p["split"] == "dev"}
    again = jtod("predict", "--workdir", tmp_path, "--split", "dev", predict__max_dialogues=3).json[
        "dev"
    ]
    assert list(dev) == [4, 8, 10]
    assert len(set(dev.values())) > 1
    assert again["standard"]["combined"] == dev[again["step"]] == max(dev.values())


def test_a_state_tracker_starts_from_a_dialogue_model(train, trained, tmp_path):
    tracks = {"recipe__task": "state", "predict__oracle": "history", "recipe__span_task": False}
    slow = {"train__max_steps": 1, "train__learning_rate": 1e-9}
    assert train(tmp_path, model__start_from=trained, **tracks, **slow).status == 0
    before, after = last_weights(trained), last_weights(tmp_path)
    assert after.keys() == {"embedding", "encoder", "decoders"}
    close = functools.partial(np.testing.assert_allclose, atol=1e-6)
    jax.tree.map(close, after["decoders"], {"belief": before["decoders"]["belief"]})


def test_a_finished_run_is_small_is_left_alone_and_can_be_extended(train, tmp_path):
    train = functools.partial(train, train__compact=True)
    assert train(tmp_path).status == 0
    before, last_loss = snapshot(tmp_path / "checkpoints"), losses(tmp_path, "dev")[-1]
    weights, moments = (
        sum(file.stat().st_size for file in tmp_path.glob(f"checkpoints/10/{part}/*/d/*"))
        for part in ("weights", "optimizer")
    )
    assert moments < 0.6 * weights  # whole, they take twice as much
    assert "complete at step 10" in train(tmp_path).err
    assert "it has 10 steps, not 4" in train(tmp_path, train__max_steps=4).refusal
    assert snapshot(tmp_path / "checkpoints") == before
    assert "steps 11 to 12" in train(tmp_path, train__max_steps=12).err
    assert losses(tmp_path, "dev")[-1] < last_loss


def test_compacting_keeps_the_weights_and_the_count_and_the_size_of_updates():
    numbers = np.float32([0, *10 ** np.random.default_rng(0).uniform(-30, 5, 999)])
    weights, mesh = {"scale": numbers}, sharding.one_device()
    state = step.first_state(weights, TrainConfig(), mesh)
    moments = optax.tree.set(state.optimizer, mu=weights, nu=weights, count=np.int32(7))
    kept, moments = step.compacted(state._replace(optimizer=moments), mesh)
    np.testing.assert_array_equal(kept["scale"], numbers)
    assert optax.tree.get(moments, "count") == 7
    rounded = optax.tree.get(moments, "nu")["scale"]
    np.testing.assert_allclose(np.sqrt(numbers), np.sqrt(rounded), rtol=0.25)
    assert len(set(rounded.tolist())) < 120


def test_patience_stops_a_run_for_good(train, tmp_path, monkeypatch):
    dev_scores = iter([1, 3, 2, 2, 9])
    record = loop.Checkpoints.record_dev_score
    monkeypatch.setattr(
        loop.Checkpoints, "record_dev_score", lambda c, step, _: record(c, step, next(dev_scores))
    )
    settings = {"train__patience": 2, "train__checkpoint_every": 2, "train__schedule": "constant"}
    assert train(tmp_path, **settings).status == 0
    assert saved_steps(tmp_path) == [4, 6, 8]
    assert "complete at step 8" in train(tmp_path, **settings).err
    rates = [
        point["learning_rate"] for point in Workdir(tmp_path).curves() if "learning_rate" in point
    ]
    assert rates[1:] == pytest.approx([0.01] * 7)
