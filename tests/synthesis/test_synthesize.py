import json
from dataclasses import replace

import pytest

from jtod.corpora.corpus import SPLITS
from jtod.synthesis import synthesizer
from tests.fixtures import BIKES, EXAMPLE, corpus_at, read_lines, snapshot
from tests.mixed import stand_in
from tests.synthesis.stand_ins import Scripted, babble


@pytest.fixture
def synthesize(jtod, tmp_path, monkeypatch):
    """The command, with a scripted model."""

    def run(folder, model=None, data="example", **settings):
        monkeypatch.setattr(
            synthesizer, "load_models", lambda _: (model or Scripted()).in_all_roles()
        )
        places = ["--workdir", tmp_path / "run", "--data", data, "--to", tmp_path / folder]
        usual = {"synthesis__batch_size": 4, "synthesis__dialogues": "null"}
        usual |= {"synthesis__chatbot": "scripted", "data__setting": "multiple"}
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
        assert ("Chatbot: scripted." in line.get("credit", "")) == has_chat


def test_multiwozs_task_turns_are_unchanged_too(synthesize, real, tmp_path):
    data = real / "data" / "multiwoz-2.0"
    assert synthesize("out", data=data, data__max_dialogues=40).status == 0
    assert_only_chat_was_added(corpus_at(data), tmp_path / "out", 40)


def fails_after(count, function):
    calls = iter(range(count))

    def limited(prompts):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return function(prompts)

    return limited


def test_a_stopped_run_resumes_to_the_same_corpus(synthesize, tmp_path):
    stopping = Scripted()
    stopping.sample = fails_after(12, stopping.sample)
    assert synthesize("stopped", stopping).status == 130
    assert list(tmp_path.glob("stopped/.unfinished/*.json"))
    assert not (tmp_path / "stopped" / "schema.yaml").exists()
    assert "other settings" in synthesize("stopped", seed=1).refusal
    resumed, whole = Scripted(), Scripted()
    assert synthesize("stopped", resumed).out == synthesize("whole", whole).out
    assert 0 < len(resumed.batches) < len(whole.batches)
    assert contents(tmp_path / "stopped") == contents(tmp_path / "whole")


def test_a_folder_with_anything_else_is_left_as_it_is(synthesize, shop, tmp_path):
    synthesize("out")
    before = snapshot(shop), snapshot(tmp_path / "out")
    assert "neither empty nor a synthesis" in synthesize("shop", data=shop).refusal
    assert "other dialogues" in synthesize("out", data=shop).refusal
    assert "other settings" in synthesize("out", data__setting="initial").refusal
    assert "other models" in synthesize("out", synthesis__user="another").refusal
    unused = Scripted()
    assert synthesize("out", unused).status == 0 and not unused.batches
    assert (snapshot(shop), snapshot(tmp_path / "out")) == before


def test_an_edited_table_is_not_passed_over(synthesize, shop):
    assert synthesize("out", data=shop).status == 0
    (shop / "bikes.csv").write_text(BIKES + "Comet,city,7,15\n")
    assert "other tables" in synthesize("out", data=shop).refusal


def test_only_the_searched_documents_are_copied(synthesize, shop, tmp_path):
    (shop / "documents").mkdir()
    for name in ("otters.txt", ".env", ".draft.txt", "salaries.xlsx"):
        (shop / "documents" / name).write_text("Otters swim.")
    assert synthesize("out", data=shop).status == 0
    assert [file.name for file in (tmp_path / "out" / "documents").iterdir()] == ["otters.txt"]


def test_added_chat_costs_no_name_its_capital(synthesize, shop, tmp_path):
    model = Scripted(react=lambda prompt: f"a swift {babble(prompt.seed)}")
    synthesize("out", model, data=shop, data__setting="initial")
    assert "a swift" in (tmp_path / "out" / "train.jsonl").read_text()
    assert corpus_at(tmp_path / "out").phrasebook().names == corpus_at(shop).phrasebook().names


def test_a_setting_given_for_one_run_does_not_stay(synthesize, jtod, tmp_path):
    synthesize("out")
    before = snapshot(tmp_path / "run")
    places = ["--workdir", tmp_path / "run", "--to", tmp_path / "again"]
    assert jtod("synthesize", *places, synthesis__tries=1).status == 0
    assert snapshot(tmp_path / "run") == before


def test_all_roles_can_be_behind_an_endpoint_which_may_be_mended(jtod, tmp_path, monkeypatch):
    def speak(request):
        label, _, given = request["messages"][-1]["content"].splitlines()[-1].partition(": ")
        instruction = request["messages"][0]["content"]
        text = f"{given if label in ('Plan', 'Thing') else ''} {babble(request['seed'])}"
        text = f"I plan to get {given}." if label == "Thing" else text
        text += "?" * ("Offer help" in instruction)
        return 200, {"choices": [{"message": {"content": text}}]}, {}

    def run(answer, **more):
        with stand_in(answer) as (url, requests):
            own = {"model_kind": "openai", "model": "large", "url": url, "candidates": 1} | more
            settings = {f"synthesis__{name}": value for name, value in own.items()}
            places = "--workdir", tmp_path / "run", "--to", tmp_path / "out"
            return jtod("synthesize", "--config=synthesis-smoke", *places, **settings), requests

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert "answered 401" in run(lambda _: (401, {}, {}))[0].err
    outcome, requests = run(speak, transition="small")
    assert "Transition: small, at an OpenAI-compatible endpoint" in outcome.out
    report = json.loads((tmp_path / "out" / "synthesis.json").read_text())
    assert report["chats"] > 0 == report["dropped"]
    for request in requests:
        sees_ahead = "next words will be" in request["messages"][-1]["content"]
        assert request["model"] == ("small" if sees_ahead else "large")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"synthesis__target_slots": "kinds"}, "no slot 'kinds'"),
        ({"synthesis__personas": "absent.txt"}, "absent.txt"),
        ({"synthesis__user_kind": "openai"}, "synthesis.url need each other"),
        ({"synthesis__detector": "synthesis/detector"}, "unknown setting"),
        ({"synthesis__dialogues": 100}, "give three numbers"),
        ({"search__backend": "recorded"}, "a search.backend that searches"),
    ],
)
def test_a_wrong_setting_is_refused_before_any_work(synthesize, tmp_path, settings, cause):
    assert cause in synthesize("out", **settings).refusal
    assert not (tmp_path / "out").exists()


def test_one_command_synthesizes_with_a_real_model_trains_pivotbot_and_scores(
    jtod, small_vocabulary, tmp_path
):
    run = "--config", "synthesis-smoke", "--workdir", tmp_path
    outcome = jtod(*run, model__backbone=small_vocabulary, synthesis__tries=6)
    assert outcome.status == 0, outcome.err
    corpus = tmp_path / "synthesis" / "initial"
    report = json.loads((corpus / "synthesis.json").read_text())
    assert set(report["models"].values()) == {"HuggingFaceTB/SmolLM2-135M-Instruct"}
    assert (report["format_version"], report["dialogues"]) == (1, 4)
    lines = [line for split in SPLITS for line in read_lines(corpus / f"{split}.jsonl")]
    assert sum(line["turns"][0].get("mode") == "chat" for line in lines) == report["chats"] > 0
    metrics = json.loads((tmp_path / "metrics.json").read_text())["test"]
    assert metrics["data"] == "the synthesized initial corpus"

    def modes(*data):
        lines = jtod("inspect", "--workdir", tmp_path, *data).out.splitlines()
        return {json.loads(line).get("mode", "task") for line in lines}

    assert (modes(), modes("--data", EXAMPLE)) == ({"task", "chat"}, {"task"})
