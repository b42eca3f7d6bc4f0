import gzip
import hashlib
import json
import tarfile

import pytest

from jtod.config import CHAT_SETS
from jtod.corpora.chat_sets import sources
from jtod.corpora.chat_sets.formats import Exchange
from jtod.corpora.chat_sets.sources import ChatSet
from jtod.corpora.download import Pinned
from jtod.errors import UserError
from tests.fixtures import serving

TEA, BEES = Exchange("Do you like tea?", "I do."), Exchange("I keep bees.", "How many?")
CONVAI2 = """\
1 your persona: i like tea.
2 Do you like tea?\tI do.\t\tNo.|I do.
3 I keep bees.\tHow many?
1 partner's persona: i keep bees.
2 __SILENCE__\tHello.
3 I keep bees.\tHow many?
"""


def read(folder, name, content):
    (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return ChatSet(str(folder / name)).read()


def test_convai2_is_read_without_personas_candidates_or_silence(tmp_path):
    clean = read(tmp_path, "a.txt", CONVAI2)
    assert [chat.turns for chat in clean] == [(TEA, BEES), (BEES,)]
    saved = "\ufeff" + CONVAI2.replace("\n", "\r\n\r\n").replace("your", "Your")
    (tmp_path / "B.TXT.GZ").write_bytes(gzip.compress(saved.encode()))
    assert ChatSet(str(tmp_path / "B.TXT.GZ")).read() == clean


def test_wizard_of_wikipedia_keeps_the_sentence_that_the_wizard_chose(tmp_path):
    chosen = {"checked_sentence": {"a": "Tea is hot."}, "checked_passage": {"b": "Tea"}}
    none = {"checked_sentence": {"no_passages_used": "no_passages_used"}, "checked_passage": {}}
    dialog = [
        {"speaker": "0_Wizard", "text": "Hello."},
        {"speaker": "1_Apprentice", "text": TEA.user},
        {"speaker": "0_Wizard", "text": TEA.system, **chosen},
        {"speaker": "1_Apprentice", "text": BEES.user},
        {"speaker": "0_Wizard", "text": BEES.system, **none},
    ]
    (chat,) = read(tmp_path, "a.json", [{"chosen_topic": "Tea", "dialog": dialog}])
    assert chat.turns == (TEA._replace(query="Tea", knowledge="Tea is hot."), BEES)


def test_wizard_of_the_internet_keeps_the_last_query_and_the_selected_sentences(tmp_path):
    found = {
        "contents": [{"content": ["Menu", "Tea is hot."]}, {"content": ["It is old."]}],
        "selected_contents": [[False], [False, True], [True]],
    }
    history = [
        {"action": "Apprentice => Wizard", "text": TEA.user, "context": {}},
        {"action": "Wizard => SearchAgent", "text": "tee"},
        {"action": "SearchAgent => Wizard", "text": "", "context": found},
        {"action": "Wizard => SearchAgent", "text": "tea"},
        {"action": "Wizard => Apprentice", "text": TEA.system, "context": found},
        {"action": "Apprentice => Wizard", "text": BEES.user},
        {"action": "Wizard => Apprentice", "text": BEES.system},
    ]
    (chat,) = read(tmp_path, "a.jsonl", {"7": {"dialog_history": history}})
    assert chat.turns == (TEA._replace(query="tea", knowledge="Tea is hot. It is old."), BEES)


def fused(*names):
    turns = ["I'm moving East.", "Why?", "My Aunt is in the east.", "A room, please.", "Where?"]
    return {n: {"turns": turns, "types": ["prepended"] * 3 + ["original"] * 2} for n in names}


def test_fusedchat_gives_only_the_chat_that_leads_into_the_task(tmp_path):
    (chat,) = read(tmp_path, "a.json", fused("MUL1.json"))
    assert (chat.id, chat.is_lead_in) == ("mul1", True)
    assert chat.turns == (
        Exchange("I'm moving East.", "Why?"),
        Exchange("My Aunt is in the east.", ""),
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "user,system", r"is a \.txt, \.json or \.jsonl"),
        ("a.txt", "1 hi\tho\nhello", r"a\.txt.*2: a line of ConvAI2"),
        ("a.txt", "", "has no chat turn"),
        ("a.json", [{"turns": []}], "read as Wizard of Wikipedia"),
        ("a.json", {"x": {"turns": ["a"], "types": []}}, "as many types as turns"),
        ("a.jsonl", "{", r"a\.jsonl.*1"),
        ("a.tgz", "no archive", "is damaged"),
    ],
)
def test_a_file_in_no_known_format_is_refused(tmp_path, name, content, cause):
    with pytest.raises(UserError, match=cause):
        read(tmp_path, name, content)


def test_a_named_set_is_downloaded_and_checked(tmp_path, monkeypatch):
    assert tuple(sources.PINNED) == CHAT_SETS
    monkeypatch.setenv("JTOD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    expected = read(tmp_path, "a.txt", CONVAI2)
    with tarfile.open(tmp_path / "set.tgz", "w:gz") as archive:
        archive.add(tmp_path / "a.txt", "../train_self_original_no_cands.txt")
    digest = hashlib.sha256((tmp_path / "set.tgz").read_bytes()).hexdigest()
    with serving(tmp_path) as server:
        monkeypatch.setitem(sources.PINNED, "convai2", Pinned(f"{server.url}/set.tgz", "0" * 64))
        with pytest.raises(UserError, match="fails its check"):
            ChatSet("convai2").read()
        monkeypatch.setitem(sources.PINNED, "convai2", Pinned(f"{server.url}/set.tgz", digest))
        assert ChatSet("convai2").read() == expected
    assert ChatSet("convai2").read() == expected
    assert not list(tmp_path.rglob("train_self*"))


def test_the_published_files_are_read_whole(real):
    counts = {
        "convai2-valid_self_original_no_cands.txt.gz": 1000,
        "wizard-of-wikipedia-original-sample.json.gz": 5,
        "wizard-of-the-internet.jsonl.gz": 516,
        "fusedchat-prepended.jsonl.gz": 4644,
    }
    chats = {name: ChatSet(str(real / "data" / "chat" / name)).read() for name in counts}
    assert {name: len(each) for name, each in chats.items()} == counts
    assert all(any(turn.knowledge for turn in chat.turns) for chat in [*chats.values()][1])
