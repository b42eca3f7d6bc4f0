import re

import pytest

from jtod.config import SHIPPED, Config, build, find, parse_overrides, read_settings
from jtod.errors import UserError
from tests.fixtures import ROOT


def shipped(name):
    return build(read_settings(find(name)))


@pytest.mark.parametrize("file", sorted(SHIPPED.rglob("*.yaml")), ids=lambda file: file.stem)
def test_a_shipped_config_is_valid(file):
    assert build(read_settings(file)) != Config()


def test_mttod_has_the_papers_settings():
    paper, small = shipped("mttod"), shipped("mttod-small")
    train = paper.train
    assert (train.batch_size, train.epochs, train.learning_rate, train.warmup) == (8, 10, 5e-4, 0.1)
    assert (train.best_by, train.dev_dialogues, paper.predict.oracle) == ("combined", None, ())
    assert (paper.model.backbone, small.model.backbone) == (
        "google-t5/t5-base",
        "google-t5/t5-small",
    )
    assert (small.train, small.recipe) == (paper.train, paper.recipe)


def test_a_file_extends_its_neighbour_and_overrides_win(tmp_path):
    (tmp_path / "a.yaml").write_text("extends: smoke\nseed: 1\ntrain:\n  learning_rate: 1e-3\n")
    (tmp_path / "b.yaml").write_text("extends: a.yaml\nseed: 2\npredict:\n")
    sets = [
        "data.path=/a b: #c=1",
        "train.max_steps=null",
        "predict.oracle=[act]",
        "data.version=2.1",
    ]
    config = build(read_settings(tmp_path / "b.yaml") | parse_overrides(sets))
    assert (config.seed, config.train.learning_rate, config.model.tiny) == (2, 1e-3, True)
    assert (config.data.path, config.data.version) == ("/a b: #c=1", "2.1")
    assert (config.train.max_steps, config.predict.oracle) == (None, ("act",))


def test_a_config_cannot_extend_itself(tmp_path):
    (tmp_path / "a.yaml").write_text("extends: a.yaml")
    with pytest.raises(UserError, match="extends itself"):
        read_settings(tmp_path / "a.yaml")


def test_the_docs_list_exactly_the_settings():
    listed = re.findall(
        r"^\| `([\w.]+)` \|", (ROOT / "docs" / "settings.md").read_text(), re.MULTILINE
    )
    assert listed == list(Config().flat())
