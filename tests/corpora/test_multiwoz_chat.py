import pytest

from jtod.config import DataConfig
from jtod.corpora.load import open_corpus
from jtod.dialogue.text import respace
from jtod.errors import UserError
from tests.fixtures import corpus_at, write_lines
from tests.mixed import chat_line, task_line, write_chats

SPLITS = ("train", "dev", "test")


def mixed(woz, chats, **settings):
    return open_corpus(DataConfig(path=str(woz), chats=str(chats), **settings))


def ids(corpus):
    return [[dialogue.id for dialogue in corpus.dialogues(split)] for split in SPLITS]


def test_chat_turns_go_between_multiwozs_own(woz, tmp_path):
    corpus = mixed(woz, write_chats(tmp_path / "chats"), setting="transition", train_sample=4)
    first, chat, second = corpus.dialogues("test")[0].turns
    assert (first, second) == corpus_at(woz).dialogues("test")[0].turns
    assert (chat.mode, chat.user, chat.state) == ("chat", "do you like tea ?", first.state)
    assert chat.system == "yes , i am no friend of coffee ."  # "i 'm" occurs in no task turn
    assert (chat.query, chat.knowledge) == ("Tea", 'Tea is "hot". ; It is old.')
    assert corpus.left_out == {"not_in_multiwoz": 1, "other_turns": 1}


def test_the_split_follows_its_seed_and_is_alike_in_each_setting(woz, tmp_path):
    chats = write_chats(tmp_path / "chats")
    split = ids(mixed(woz, chats, train_sample=4))
    assert list(map(len, split)) == [4, 1, 3] and len({n for part in split for n in part}) == 8
    assert ids(mixed(woz, chats / "transition-valid.jsonl", train_sample=4)) == split
    assert ids(mixed(woz, chats, train_sample=4, split_seed=1)) != split
    with pytest.raises(UserError, match="8 usable dialogues, so 100 for training"):
        ids(mixed(woz, chats))
    with pytest.raises(UserError, match=r"no multiple-train\.jsonl"):
        ids(mixed(woz, chats, setting="multiple"))


def test_three_files_are_three_splits(woz, tmp_path):
    for stem, name in (("train", "VAL0"), ("valid", "TEST1"), ("test", "TRAIN2")):
        lines = [chat_line(name), task_line(name), task_line(name)]
        write_lines(tmp_path / f"initial-{stem}.jsonl", lines)
    assert ids(mixed(woz, tmp_path)) == [["val0"], ["test1"], ["train2"]]
    with pytest.raises(UserError, match="train has 1"):
        ids(mixed(woz, tmp_path, train_sample=2))
    write_lines(tmp_path / "initial-test.jsonl", [chat_line("VAL0"), *[task_line("VAL0")] * 2])
    with pytest.raises(UserError, match="val0"):
        ids(mixed(woz, tmp_path))
    write_lines(tmp_path / "initial-test.jsonl", [chat_line("TEST0", Task="other")])
    with pytest.raises(UserError, match="line 1: task"):
        ids(mixed(woz, tmp_path))


@pytest.mark.parametrize(("setting", "chat_turns"), [("initial", 565), ("transition", 510)])
def test_the_authors_files(real, setting, chat_turns):
    corpus = mixed(real / "data/multiwoz-2.0", real / "data/multiwozchat", setting=setting)
    splits = [corpus.dialogues(split) for split in SPLITS]
    turns = [turn for dialogues in splits for dialogue in dialogues for turn in dialogue.turns]
    assert list(map(len, splits)) == [100, 10, 88]
    assert sum(turn.mode == "chat" for turn in turns) == chat_turns
    assert not any("<b>" in turn.knowledge or "_0 |" in turn.knowledge for turn in turns)
    for spelling in ("'m", "'ve", "'re", "'ll", "'d", "n't"):
        modes = [turn.mode for turn in turns if spelling in respace(turn.user).split()]
        assert len(modes) < 3 or "task" in modes, spelling


def test_a_bot_for_all_of_multiwoz_is_tested_on_nothing_that_it_trains_or_is_chosen_on(
    woz, tmp_path
):
    corpus = mixed(woz, write_chats(tmp_path / "chats"), chats_for="test")
    assert corpus.dialogues("train") == corpus_at(woz).dialogues("train")
    assert ids(corpus)[1:] == [["val2"], ["val0", "val1", "test0", "test1", "test2"]]
    assert all(dialogue.turns[0].mode == "chat" for dialogue in corpus.dialogues("test"))
    assert corpus.left_out["in_multiwoz_train"] == 3
