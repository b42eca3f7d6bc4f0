import re

import pytest

from jtod.config import RECIPES, Config
from jtod.config.loading import build, find, parse_overrides, read_settings, shipped
from jtod.errors import UserError
from tests.fixtures import ROOT


def named(name):
    return build(read_settings(find(name)))


@pytest.mark.parametrize("name", shipped())
def test_a_shipped_config_is_valid(name):
    assert named(name) != Config()


def test_a_row_of_a_grid_has_the_settings_of_each_word_in_its_name():
    config = named("paper/oracle-act-2.1-no-span")
    assert (config.predict.oracle, config.data.version) == (("domain", "belief", "act"), "2.1")
    assert (config.recipe.span_task, config.train) == (False, named("mttod").train)
    assert (config.published.source[:7], config.published.combined) == ("Table 6", 124.2)


def test_a_file_extends_a_row_of_a_grid(tmp_path):
    (tmp_path / "a.yaml").write_text("extends: mixed/taskbot-multiple-200\nseed: 1\n")
    row = named("mixed/taskbot-multiple-200")
    assert named(str(tmp_path / "a.yaml")) == row.model_copy(update={"seed": 1})
    assert (row.recipe.modes, row.recipe.prompt, row.data.train_sample) == (("task",), "godel", 200)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("paper/end-to-end-20", "paper/end-to-end-2.0"),
        ("few-shot-taxi", "paper/few-shot-taxi"),
        ("paper/authors-2.1-no-span", "paper/.*-2.1"),  # its words exist, but no table has it
        ("configs/mixed/cross-100.yaml", "mixed/cross-100"),
    ],
)
def test_a_mistyped_name_gets_the_nearest(given, meant):
    with pytest.raises(UserError, match=f"did you mean '{meant}"):
        find(given)


def test_mttod_has_the_papers_settings():
    paper, small = named("mttod"), named("mttod-small")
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
    configs = (build({"recipe.name": name, "data.generate": 100}) for name in RECIPES)
    settings = {key for config in configs for key in config.flat()}
    assert sorted(listed) == sorted(settings)
