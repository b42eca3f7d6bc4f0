import json
import shutil
from dataclasses import replace

import pytest

from jtod.corpora.corpus import SPLITS
from jtod.main import main
from jtod.synthesis import synthesizer
from jtod.synthesis.casting import Casting
from tests.fixtures import corpus_at, read_lines, snapshot
from tests.synthesis.cast import CAST, obedient_user

NAMES = {role: f"a scripted {role}" for role in ("detector", "user", "transition", "chatbot")}


@pytest.fixture
def synthesize(jtod, tmp_path, monkeypatch):
    """The command, with scripted models."""

    def run(folder, cast=CAST, data="example", **settings):
        monkeypatch.setattr(synthesizer, "open_cast", lambda *_: Casting(cast, NAMES, "digest"))
        places = ["--workdir", tmp_path / "run", "--data", data, "--to", tmp_path / folder]
        usual = {"synthesis__batch_size": 4, "data__setting": "multiple"}
        return jtod("synthesize", "--config", "synthesis-smoke", *places, **usual | settings)

    return run


def contents(folder):
    return {path.relative_to(folder): content for path, content in snapshot(folder).items()}


def assert_only_chat_was_added(source, folder, limit):
    mixed = corpus_at(folder)
    for split in SPLITS:
        without_chat = [
            replace(d, turns=tuple(turn for turn in d.turns if turn.mode == "task"))
            for d in mixed.dialogues(split)
        ]
        assert without_chat == source.dialogues(split, limit)
    assert mixed.schema == replace(source.schema, intents=tuple(sorted(source.schema.intents)))
    assert any(turn.mode == "chat" for d in mixed.dialogues("train") for turn in d.turns)


@pytest.mark.parametrize("setting", ["initial", "transition", "multiple"])
def test_task_turns_and_their_labels_are_unchanged(synthesize, tmp_path, setting):
    outcome = synthesize("out", data__setting=setting, data__max_dialogues=30)
    assert "model-generated" in outcome.out and "switches" in outcome.out
    assert_only_chat_was_added(corpus_at("example"), tmp_path / "out", 30)
    for line in read_lines(tmp_path / "out" / "train.jsonl"):
        has_chat = any(turn.get("mode") == "chat" for turn in line["turns"])
        assert ("a scripted chatbot" in line.get("credit", "")) == has_chat


def test_multiwozs_task_turns_are_unchanged_too(synthesize, real, tmp_path):
    data = real / "data" / "multiwoz-2.0"
    assert synthesize("out", data=data, data__max_dialogues=40).status == 0
    assert_only_chat_was_added(corpus_at(data), tmp_path / "out", 40)


def test_a_stopped_run_resumes_to_the_same_corpus(synthesize, tmp_path):
    asked = []

    def user(prompts):
        asked.append(prompts)
        if len(asked) == 3:
            raise KeyboardInterrupt
        return obedient_user(prompts)

    assert synthesize("stopped", CAST._replace(user=user)).status == 130
    assert not (tmp_path / "stopped" / "schema.yaml").exists()
    assert "other settings" in synthesize("stopped", seed=1).refusal
    assert synthesize("stopped", CAST._replace(user=user)).out == synthesize("whole").out
    assert len(asked) == 4
    assert contents(tmp_path / "stopped") == contents(tmp_path / "whole")


def test_a_folder_with_anything_else_is_left_as_it_is(synthesize, shop, tmp_path):
    synthesize("out")
    before = snapshot(shop), snapshot(tmp_path / "out")
    assert "neither empty nor a synthesis" in synthesize("shop", data=shop).refusal
    assert "other dialogues" in synthesize("out", data=shop).refusal
    assert "other settings" in synthesize("out", data__setting="initial").refusal
    assert synthesize("out", cast=None).status == 0
    assert (snapshot(shop), snapshot(tmp_path / "out")) == before


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"synthesis__target_slots": "kinds"}, "no slot 'kinds'"),
        ({"synthesis__personas": "absent.txt"}, "absent.txt"),
        ({"synthesis__chatbot_kind": "openai"}, "name the openai model"),
        ({"search__backend": "recorded"}, "a search.backend that searches"),
    ],
)
def test_a_wrong_setting_is_refused_before_any_work(synthesize, tmp_path, settings, cause):
    assert cause in synthesize("out", **settings).refusal
    assert not (tmp_path / "out").exists()


@pytest.fixture(scope="module")
def chain(tmp_path_factory, small_vocabulary):
    """The workdir of the one command, at tiny size."""
    workdir = tmp_path_factory.mktemp("chain")
    settings = [f"--set=model.backbone={small_vocabulary}", "--set=data.setting=multiple"]
    assert main(["--config", "synthesis-smoke", "--workdir", str(workdir), *settings]) == 0
    return workdir


def test_one_command_trains_the_models_synthesizes_trains_pivotbot_and_scores(
    chain, jtod, tmp_path
):
    corpus = chain / "synthesis" / "multiple"
    report = json.loads((corpus / "synthesis.json").read_text())
    assert (report["format_version"], report["dialogues"]) == (1, 12)
    assert set(report["models"].values()) == {"a tiny random T5, trained by jtod for 10 steps"}
    assert sum(report["failed_tries"].values()) > 0
    metrics = json.loads((chain / "metrics.json").read_text())["test"]
    assert metrics["data"] == "the synthesized multiple corpus" and "standard" in metrics

    assert jtod("synthesize", "--workdir", chain, "--to", tmp_path).status == 0
    assert contents(tmp_path) == contents(corpus)


@pytest.mark.parametrize(
    ("role", "figure"),
    [("detector", "by_source"), ("user", "target_when_due"), ("transition", "bleu")],
)
def test_each_model_is_scored_alone_and_holds_no_conversation(chain, jtod, tmp_path, role, figure):
    workdir = shutil.copytree(chain / "synthesis" / "models" / role, tmp_path / role)
    metrics = jtod("predict", "--workdir", workdir, predict__max_dialogues=6).json["test"]
    assert metrics["utterances"] > 0 and metrics[figure] is not None
    assert "is for `synthesize`" in jtod("chat", "--workdir", workdir).refusal
