"""A tiny PivotBot through every command. It recites its words."""

import json
import re
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from jtod import Bot, UserError
from jtod.main import main
from tests.browser import expect
from tests.fixtures import EXAMPLE, write_lines
from tests.mixed import OTTERS, searxng_answer, stand_in
from tests.serving.reciting import reciting

pytestmark = pytest.mark.usefixtures("recited")

ROAD = {"bike": {"kind": "road"}}
QUESTION = "Where do otters live?"
QUOTED = f'The closest that I found is in "Otters": {OTTERS}'
TURNS = [
    {"mode": "chat", "user": "Hello, it's me!", "system": "Nice to meet you."},
    {
        "user": "A road bike, please.",
        "system": "We have 3 such bikes. I recommend Swift.",
        "state": ROAD,
    },
    {
        "mode": "chat",
        "user": QUESTION,
        "system": "Under the North Jetty.",
        "query": "otters",
        "knowledge": OTTERS,
    },
    {"user": "How much is it?", "system": "It costs 30 a day.", "state": ROAD},
]
SETTINGS = {
    "recipe.name": "pivotbot",
    "recipe.belief": "changes",
    "recipe.history_turns": 0,
    "recipe.max_input_tokens": 64,
    "train.batch_size": 8,
    "train.max_steps": 2,
    "predict.batch_size": 2,
}


@pytest.fixture(scope="module")
def workdir(tmp_path_factory, tiny_config):
    folder = tmp_path_factory.mktemp("pivotbot")
    data = shutil.copytree(EXAMPLE, folder / "data", ignore=shutil.ignore_patterns("chat"))
    for split in ("train", "dev", "test"):
        write_lines(data / f"{split}.jsonl", [{"id": n, "turns": TURNS} for n in range(3)])
    document = {"title": "<i>Otters</i>", "url": "https://example.org/otters", "text": OTTERS}
    write_lines(data / "documents.jsonl", [document])
    arguments = "--config", tiny_config, "--data", data, "--workdir", folder / "run"
    with reciting():
        assert main([*map(str, arguments), *(f"--set={k}={v}" for k, v in SETTINGS.items())]) == 0
    return folder / "run"


@pytest.fixture(scope="module")
def bot(workdir):
    return Bot.load(workdir)


def test_a_run_has_mixed_scores_and_names_its_knowledge(workdir):
    test = json.loads((workdir / "metrics.json").read_text())["test"]
    assert (test["knowledge"], test["oracle"]) == ("local: documents.jsonl", [])
    for name in ("mode_accuracy", "task_mode_accuracy", "chat_success", "chat_bleu"):
        assert test["mixed"][name] == 100
    assert test["mixed"]["task_combined"] == test["standard"]["combined"]
    assert 'id="mixed"' in (workdir / "report.html").read_text()


def test_case_and_spacing_change_no_prediction(jtod, workdir, tmp_path):
    data = shutil.copytree(workdir.parent / "data", tmp_path / "data")
    moved = shutil.copytree(workdir, tmp_path / "run")
    shouted = [t | {"user": re.sub(r"(\W)", r"  \1 ", t["user"].upper())} for t in TURNS]
    write_lines(data / "test.jsonl", [{"id": n, "turns": shouted} for n in range(3)])
    test = jtod("predict", "--workdir", moved, "--data", data, search__backend="recorded").json[
        "test"
    ]
    before = (workdir / "predictions/test.json").read_text()
    (after,) = (file.read_text() for file in moved.glob("predictions/test-on-*.json"))
    assert (after, test["knowledge"]) == (before, "recorded")


def test_an_evaluation_repeats_without_the_search_engine(jtod, workdir, tmp_path):
    moved = shutil.copytree(workdir, tmp_path / "run")
    with stand_in(lambda _: searxng_answer()) as (url, requests):
        first = jtod("predict", "--workdir", moved, search__backend="searxng", search__url=url).json
    again = jtod("predict", "--workdir", moved, search__backend="searxng", search__url=url).json
    assert first == again and len(requests) == 1
    assert (first["test"]["knowledge"], first["test"]["failed_searches"]) == ("searxng", 0)


def test_an_exported_bot_chats_searches_and_returns_to_its_task(jtod, workdir, tmp_path):
    assert jtod("export", "--bot", "--workdir", workdir, "--to", tmp_path / "first").status == 0
    chat = Bot.load((tmp_path / "first").rename(tmp_path / "moved")).chat()
    replies = [chat.send(turn["user"]) for turn in TURNS]
    assert [reply.mode for reply in replies] == ["chat", "task", "chat", "task"]
    assert (replies[2].text, replies[2].query) == (QUOTED, "otters")
    assert replies[2].sources == (("Otters", "https://example.org/otters", OTTERS),)
    assert [reply.source for reply in replies] == [None, None, replies[2].sources[0], None]
    assert replies[2].state == ROAD and replies[3].text == "It costs 30 a day."


def test_a_failed_search_is_said_and_holds_up_nobody(workdir):
    asked, released = threading.Event(), threading.Event()

    def fail_late(_):
        asked.set()
        released.wait()
        return 500, [], {}

    with stand_in(fail_late) as (url, _), ThreadPoolExecutor(1) as thread:
        settings = {"search.backend": "searxng", "search.url": url, "search.seconds": 300}
        bot = Bot.load(workdir, settings=settings)
        waiting = thread.submit(bot.chat().send, QUESTION)
        try:
            assert asked.wait(120)
            assert bot.chat().send(TURNS[1]["user"]).text.startswith("I found 3 bikes")
            assert not waiting.done()
        finally:
            released.set()
        assert waiting.result().search_failed
        assert waiting.result().text.startswith("My search failed")
    with pytest.raises(UserError, match="recorded is for evaluation"):
        Bot.load(workdir, settings={"search.backend": "recorded"})


def test_the_page_shows_mode_query_and_sources(visit, serve, bot):
    page = visit(serve(bot))
    page.keyboard.type(QUESTION + "\n")
    expect(page.locator("#mode")).to_have_text("chat, searched for “otters”", timeout=60_000)
    expect(page.locator("#sources")).to_have_text(f"Otters quoted {OTTERS}")
    expect(page.get_by_role("link", name="Otters")).to_have_attribute(
        "href", "https://example.org/otters"
    )


def test_the_openai_route_cites_the_quoted_page(serve, bot):
    body = {"messages": [{"role": "user", "content": QUESTION}]}
    answer = serve(bot).post("/v1/chat/completions", json=body)
    message = answer.json()["choices"][0]["message"]
    assert message["content"] == QUOTED
    assert message["annotations"][0]["url_citation"]["url"] == "https://example.org/otters"


def test_an_export_runs_its_card_and_comes_back(jtod, workdir, tmp_path):
    assert jtod("export", "--workdir", workdir, "--to", tmp_path / "hf").status == 0
    example = json.loads((tmp_path / "hf" / "text" / "example.json").read_text())
    code = re.search(r"```python\n(.*?)```", (tmp_path / "hf" / "README.md").read_text(), re.S)[1]
    ours = f"tokenizer.decode({example['output_ids']}, skip_special_tokens=True).strip()"
    check = f"assert state == {ours}"
    subprocess.run([sys.executable, "-c", code + check], cwd=tmp_path / "hf", check=True)
    back, data = tmp_path / "back", workdir.parent / "data"
    assert jtod("import", "--from", tmp_path / "hf", "--workdir", back, "--data", data).status == 0
    bot = Bot.load(back, settings={"predict.batch_size": 2, "search.extractor": None})
    assert bot.chat().send(QUESTION).text == QUOTED
