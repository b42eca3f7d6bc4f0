import numpy as np
import pytest

from jtod.config.loading import load_config
from jtod.config.warm_start import warm_start_config
from jtod.errors import UserError
from jtod.exchange.trained import TrainedModel
from jtod.pipeline.initial import initial_model
from jtod.workdir import Workdir
from tests.fixtures import last_weights


def test_a_warm_start_has_the_runs_own_training_dialogues():
    given = {"data.chats": "/chats", "data.split_seed": 3, "data.train_sample": 50}
    few = warm_start_config(load_config("pivotbot-few-shot", given))
    assert few.flat().items() >= (given | {"data.chats_for": "tasks"}).items()
    assert warm_start_config(load_config("pivotbot-full", {"data.chats": "/chats"})) == load_config(
        "mttod-fast"
    )
    assert not warm_start_config(load_config("pivotbot-full", {"model.start_from": "/run"}))
    with pytest.raises(UserError, match="a warm start of its own"):
        warm_start_config(load_config("pivotbot-full", {"model.warm_start": "pivotbot-full"}))


def test_a_run_does_not_start_from_one_that_trained_on_its_test_dialogues(tmp_path):
    given = {"data.chats": "/chats", "model.start_from": str(tmp_path)}
    Workdir(tmp_path).save_config(load_config("pivotbot-warm", {"data.chats": "/chats"}))
    for config, seed in (("pivotbot-few-shot", 1), ("pivotbot-full", 0)):
        with pytest.raises(UserError, match="another split"):
            initial_model(load_config(config, given | {"data.split_seed": seed}), None)


def test_one_command_trains_mttod_and_then_a_bot_with_more_words(jtod, tmp_path):
    settings = {"model__tiny": True, "train__max_steps": 1, "train__max_shapes": 1}
    settings |= {"data__max_dialogues": 2, "train__learning_rate": 1e-12, "train__batch_size": 2}
    run = ["--config", "pivotbot-full", "--data", "example", "--workdir", tmp_path]
    assert jtod("train", *run, data__chat_sets="example-chat", **settings).status == 0
    folders = tmp_path / "warm-start", tmp_path
    old, new = (TrainedModel(Workdir(folder)).recipe.tokenizer for folder in folders)
    assert new.first_marker > old.first_marker
    parts = ["a road bike", *old.markers]
    before, after = (np.asarray(last_weights(folder)["embedding"]) for folder in folders)
    np.testing.assert_allclose(after[new.encode(parts)], before[old.encode(parts)], atol=1e-6)
