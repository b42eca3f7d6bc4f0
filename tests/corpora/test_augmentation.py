import json
import random

import pytest

from jtod.config import DataConfig
from jtod.corpora.chat_sets.formats import Exchange
from jtod.corpora.chat_sets.questions import Questions, with_queries
from jtod.corpora.load import open_corpus
from jtod.corpora.selection import Selection
from jtod.dialogue.targets import mentions
from jtod.dialogue.text import respace
from jtod.errors import UserError
from tests.fixtures import write_lines
from tests.mixed import write_chats

IDS = [f"{stem}{number}" for stem in ("train", "val", "test") for number in range(3)]


def augmented(split="train", **settings):
    corpus = open_corpus(DataConfig(**settings))
    return corpus, corpus.augmentation.dialogues(split, Selection())


def chats_of(dialogues):
    return {turn.user for dialogue in dialogues for turn in dialogue.turns if turn.mode == "chat"}


@pytest.fixture
def lead_ins(tmp_path):
    """Each says whose it is. The second file wrongly calls them all training chats."""
    fused = {name.upper(): {"turns": [name], "types": ["prepended"]} for name in [*IDS, "unknown"]}
    (tmp_path / "a.json").write_text(json.dumps(fused))
    own = [{"id": name, "split": "train", "turns": [], "last_user": name} for name in IDS]
    write_lines(tmp_path / "b.jsonl", own)
    return [str(tmp_path / name) for name in ("a.json", "b.jsonl")]


def test_no_lead_in_of_a_dev_or_test_dialogue_is_trained_on(woz, lead_ins):
    _, dialogues = augmented(path=str(woz), chat_sets=lead_ins, weave=9)
    assert chats_of(dialogues) == {"train0", "train1", "train2"}


@pytest.mark.parametrize("seed", range(3))
def test_a_few_shot_warm_start_reads_only_its_own_dialogues(woz, lead_ins, tmp_path, seed):
    few = {"chats": str(write_chats(tmp_path / "chats")), "train_sample": 6, "split_seed": seed}
    corpus, dialogues = augmented(
        path=str(woz), chat_sets=lead_ins, weave=9, copies=2, chats_for="tasks", **few
    )
    own = {dialogue.id for dialogue in corpus.dialogues("train")}
    assert {dialogue.id.partition("/")[0] for dialogue in dialogues} == own
    assert chats_of(dialogues) == {name for name in own if name.startswith("train")}


def test_only_the_authors_chats_of_training_dialogues_are_woven_in(woz, lead_ins, tmp_path):
    given = {"chats": str(write_chats(tmp_path / "chats")), "chats_for": "test"}
    corpus, dialogues = augmented(path=str(woz), chat_sets=lead_ins, weave=20, **given)
    assert [chat.id for chat in corpus.spare_chats()] == 2 * ["train0", "train1", "train2"]
    assert "do you like tea ?" in chats_of(dialogues)


def test_sets_with_only_held_out_chats_are_refused(woz, tmp_path):
    write_lines(tmp_path / "a.jsonl", [{"id": "val0", "turns": [], "last_user": "Hi."}])
    with pytest.raises(UserError, match="no chat that may be trained on"):
        augmented(path=str(woz), chat_sets=[str(tmp_path / "a.jsonl")], weave=1)


def test_woven_chats_leave_the_task_and_the_scored_dialogues_alone():
    corpus, dialogues = augmented(path="example", chat_sets=["example-chat"], weave=3)
    places = set()
    for woven, plain in zip(dialogues, corpus.dialogues("train"), strict=True):
        assert tuple(turn for turn in woven.turns if turn.mode == "task") == plain.turns
        for number, turn in enumerate(woven.turns):
            if turn.mode == "chat":
                assert turn.state == (woven.turns[number - 1].state if number else {})
                places.add(min(number, 1))
    assert places == {0, 1}


def test_a_copy_says_its_new_values_and_finds_as_many_rows():
    corpus, dialogues = augmented(path="example", copies=2)
    half, swaps = len(dialogues) // 2, 0
    assert dialogues[:half] == corpus.dialogues("train")
    for plain, copy in zip(dialogues[:half], dialogues[half:], strict=True):
        said = " ".join(turn.user for turn in copy.turns)
        for old, new in zip(plain.turns, copy.turns, strict=True):
            found = (corpus.database.summarize(turn.domain, turn.state) for turn in (old, new))
            assert len(set(found)) == 1 and old.acts == new.acts
            values = {value for slots in new.state.values() for value in slots.values()}
            for span in new.spans if new.user != old.user else ():
                assert 0 <= span.start < span.end <= len(new.user.split())
            for value in values - {v for slots in old.state.values() for v in slots.values()}:
                assert mentions(said, value)
                swaps += 1
    assert swaps > half
    assert augmented(path="example", copies=2)[1] == dialogues


def test_a_query_is_made_of_words_that_the_model_can_read():
    turns = [
        Exchange("I keep bees.", "They dance.", "", "Honey bees dance in the hive."),
        Exchange("How much do they weigh?", "Little."),
        Exchange("Do you sing?", "Paris is big.", "Paris", "Paris is big."),
    ]
    assert [(turn.query, turn.system) for turn in with_queries(turns)] == [
        ("bees", "They dance."),
        ("bees weigh", "Little."),
        ("", ""),
    ]


def test_every_made_question_has_a_query_of_said_words():
    facts = ["Ada Lovelace was a writer on the engine of Charles Babbage.", "It is a long story."]
    questions = Questions(facts, ["hotel"], random.Random(0))
    for _ in range(500):
        turns = questions.draw()
        said = respace(" ".join(turn.user for turn in turns)).split()
        for turn in turns:
            assert turn.query and set(turn.query.split()) <= set(said), turns
            assert turn.system == turn.knowledge in ("", facts[0])
