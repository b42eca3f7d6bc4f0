import re
import shutil
from collections import Counter

import pytest

from jtod.config import DataConfig
from jtod.corpora.generator.grammar import read_file, rules
from jtod.corpora.load import open_corpus
from jtod.errors import UserError
from jtod.policy.reading import CUES, INTENTS, ROLES
from tests.fixtures import EXAMPLE
from tests.mixed import stand_in


def generated(path, count, **settings):
    return open_corpus(DataConfig(path=str(path), generate=count, **settings))


def turns_of(corpus, split="train"):
    return [turn for dialogue in corpus.dialogues(split) for turn in dialogue.turns]


@pytest.fixture(scope="module")
def park():
    return generated("example-park", 400)


def test_each_rule_that_a_shape_names_exists():
    texts = [t for f in ("searching", "asking", "talking") for t in read_file(f"{f}.yaml").values()]
    known = {name.partition(".")[0] for name in rules()} | {"detail", "its_post"}
    assert {name for text in texts for name in re.findall(r"\{(\w+)\}", text)} <= known
    assert {role for text in texts for role in re.findall(r"\[(\w+):", text)} == {*ROLES}
    for line in (line for text in texts for line in text.splitlines()):
        assert (line.count("("), line.count("[")) == (line.count(")"), line.count("]")), line


def test_the_dialogues_are_varied_and_have_every_label(park):
    turns = turns_of(park)
    assert len({turn.user for turn in turns}) > 0.8 * len(turns)
    assert {span.slot for turn in turns for span in turn.roles} == {*ROLES}
    assert {act.intent for turn in turns for act in turn.user_acts} == {*INTENTS}
    assert {turn.cue for turn in turns} == {*CUES}
    assert not any(re.search(r"[{}|\[\]]|\$[a-z]", turn.user) for turn in turns)


def test_the_same_tables_give_the_same_dialogues_and_the_splits_differ(park):
    assert generated("example-park", 20).dialogues("train") == park.dialogues("train", 20)
    assert turns_of(park, "dev")[:5] != turns_of(park, "test")[:5]


def test_a_private_column_is_in_no_dialogue(tmp_path):
    (tmp_path / "t.csv").write_text("name,colour,owner\nAda,red,Zebedee\nBo,blue,Zebedee\n")
    (tmp_path / "schema.yaml").write_text("domains: {pet: {table: t.csv, search: [colour]}}")
    said = " ".join(turn.user + turn.system for turn in turns_of(generated(tmp_path, 100)))
    assert "ada" in said and "zebedee" not in said


@pytest.mark.parametrize(
    "schema",
    [
        "{taxi: {search: [origin, destination], book: [time], refers: {origin: from}}}",
        "{bike: {table: bikes.csv}}",
        "{bike: {table: one.csv, search: [kind, price], book: [email, people]}}",
    ],
)
def test_a_schema_with_little_in_it_gives_dialogues(tmp_path, schema):
    shutil.copy(EXAMPLE / "bikes.csv", tmp_path)
    (tmp_path / "one.csv").write_text("name,kind,price\nSwift,,?\n")
    (tmp_path / "schema.yaml").write_text(f"domains: {schema}")
    assert any(turn.booking for turn in turns_of(generated(tmp_path, 200)))


def test_written_dialogues_are_mixed_in_and_lend_their_wording():
    corpus = generated("example", 100)
    dialogues = corpus.dialogues("train")
    assert Counter(each.id.startswith("generated") for each in dialogues) == {True: 100, False: 240}
    first = next(each for each in dialogues if each.id == "train-1").turns
    assert [span.slot for span in first[1].roles + first[3].roles] == ["is", "ask"]
    replies = (t.delexicalized for d in dialogues if d.id[0] == "g" for t in d.turns)
    assert any("it costs [value_price] a" in reply for reply in replies)
    assert corpus.dialogues("test")[0].id == "test-1"


def test_only_paraphrases_that_keep_their_labels_are_used_and_none_is_asked_twice(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def answer(request):
        message = request["messages"][-1]["content"].splitlines()[0].removeprefix("Message: ")
        text = (f"Gosh, {message}", f"Gosh not, {message}", f"Gosh, tandem {message}")
        return 200, {"choices": [{"message": {"content": text[request["seed"] % 3]}}]}, {}

    with stand_in(answer) as (url, requests):
        settings = {"paraphraser": "some-model", "paraphraser_url": url, "paraphrases": 30}
        turns = turns_of(generated("example-park", 20, **settings))
        assert turns_of(generated("example-park", 20, **settings)) == turns and len(requests) == 30
    pairs = zip(turns_of(generated("example-park", 20)), turns, strict=True)
    changed = [(old, new) for old, new in pairs if old != new]
    assert 5 <= len(changed) <= 10
    for old, new in changed:
        assert new.user == f"gosh , {old.user}"
        assert new.roles == tuple(s._replace(start=s.start + 2, end=s.end + 2) for s in old.roles)


def test_it_needs_a_schema(woz):
    with pytest.raises(UserError, match=r"needs a folder with schema\.yaml"):
        generated(woz, 10)
    with pytest.raises(UserError, match="with --data"):
        open_corpus(DataConfig(generate=10))
