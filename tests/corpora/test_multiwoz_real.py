"""Against real MultiWOZ, and what the MTTOD authors' program makes of it."""

import json

import pytest

from jtod.corpora.own.writer import write_corpus
from jtod.dialogue.grammar import write_state
from tests.fixtures import corpus_at, read_lines


@pytest.mark.parametrize("version", ["2.0", "2.1"])
def test_inspect_equals_the_authors_turns(real, jtod, version):
    data = real / "data" / f"multiwoz-{version}"
    shown = jtod("inspect", "--data", data, "--split", "dev", data__rules="authors")
    ours = {(t["id"], t["turn"]): t for t in map(json.loads, shown.out.splitlines())}
    golden = read_lines(real / "golden" / f"turns-{version}-dev.jsonl.gz")
    assert len(ours) == len(golden) == 7365
    for field in ("user", "belief", "db", "act", "response"):
        theirs = "response_delex" if field == "response" else field
        differing = [g for g in golden if ours[g["id"], g["turn"]][field] != g[theirs]]
        # Twice in 2.0, a double space in a value makes the authors' look-up fail.
        assert len(differing) == (2 if (field, version) == ("db", "2.0") else 0), field


def test_no_test_dialogue_is_dropped(real):
    dialogues = {d.id: d for d in corpus_at(real / "data" / "multiwoz-2.0").dialogues("test")}
    assert (len(dialogues), sum(len(d.turns) for d in dialogues.values())) == (1000, 7372)
    assert len(dialogues["mul0789"].turns) == 18


def test_the_whole_training_split_reads_with_its_flaws(real):
    dialogues = {d.id: d for d in corpus_at(real / "data" / "multiwoz-2.0").dialogues("train")}
    assert len(dialogues) == 8392
    assert dialogues["sng1213"].turns[-1].user.startswith("it has 2 stars")


def test_the_raw_release_gives_the_tokenized_copys_turns(real):
    raw = corpus_at(real / "data" / "multiwoz-2.1-release-sample.zip")
    copy = corpus_at(real / "data" / "multiwoz-2.1")
    assert [len(raw.dialogues(split)) for split in ("train", "dev", "test")] == [334, 51, 62]
    compared, differing = 0, []
    for split in ("dev", "test"):
        twins = {dialogue.id: dialogue for dialogue in copy.dialogues(split)}
        logs = raw.release.dialogues(split), copy.release.dialogues(split)
        for dialogue in raw.dialogues(split):
            for n, (ours, twin) in enumerate(
                zip(dialogue.turns, twins[dialogue.id].turns, strict=True)
            ):
                same = (ours.user, ours.system, ours.state) == (twin.user, twin.system, twin.state)
                first, second = (log[dialogue.id]["log"][2 * n + 1] for log in logs)
                if first["span_info"] == second["span_info"]:
                    same &= ours.delexicalized == twin.delexicalized
                compared += 1
                differing += [] if same else [(ours, twin)]
    assert compared > 500
    assert differing == []


def test_written_as_an_own_corpus_it_reads_back(real, tmp_path):
    original = corpus_at(real / "data" / "multiwoz-2.1")
    write_corpus(original, tmp_path)
    copy = corpus_at(tmp_path)
    for first, second in zip(original.dialogues("dev"), copy.dialogues("dev"), strict=True):
        assert first == second
        for turn, twin in zip(first.turns, second.turns, strict=True):
            assert write_state(turn.state) == write_state(twin.state)
            tokens = {c.database.summarize(turn.domain, turn.state) for c in (original, copy)}
            assert len(tokens) == 1
