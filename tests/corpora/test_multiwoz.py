import json
import shutil
import zipfile

import pytest

from jtod.corpora.multiwoz.cleaning import Cleaner
from jtod.corpora.multiwoz.defects import RULES
from jtod.corpora.own.writer import write_corpus
from jtod.dialogue.grammar import write_acts
from jtod.dialogue.types import Booking, Goal
from jtod.errors import UserError
from tests.fixtures import WOZ_TABLES, corpus_at, entry, woz_dialogue


def turns(woz, rules, *log):
    (woz / "val.json").write_text(json.dumps({"A": woz_dialogue(*log)}))
    return corpus_at(woz, rules).dialogues("dev")[0].turns


def test_a_dialogue(woz):
    dialogue = corpus_at(woz).dialogues("test")[0]
    assert (dialogue.id, dialogue.goal) == ("test0", {"hotel": Goal({"area": "east"}, ("phone",))})
    first, second = dialogue.turns
    assert first.user == "i am after a room in the east ."
    assert (second.state, second.domain) == ({"hotel": {"area": "east"}}, "hotel")
    assert second.delexicalized == "try [value_name] , on [value_phone] ."
    assert " ".join(write_acts(second.acts)) == "[hotel] [inform] name phone"


def test_a_zip_reads_as_its_folder(woz, tmp_path):
    archive = shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "woz")
    assert corpus_at(archive).dialogues("dev") == corpus_at(woz).dialogues("dev")


def test_the_release_layout_with_raw_text_and_its_invalid_taxi_table(woz, tmp_path):
    raw = woz_dialogue()
    for item in raw["log"]:
        for apart in (" '", " n't", " .", " ,", " ?"):
            item["text"] = item["text"].replace(apart, apart[1:])
    with zipfile.ZipFile(tmp_path / "release.zip", "w") as archive:
        archive.writestr("__MACOSX/._W", "")
        archive.writestr("W/data.json", json.dumps({f"{n}.json": raw for n in ("A", "VAL0", "B")}))
        archive.writestr("W/valListFile.txt", "VAL0.json\nABSENT.json\n")
        archive.writestr("W/testListFile.txt", "B.json\n")
        for domain, rows in WOZ_TABLES.items():
            invalid = '[\n "taxi_colors" : [\'green\']\n "taxi_types": ["rover"]]'
            archive.writestr(
                f"W/{domain}_db.json", invalid if domain == "taxi" else json.dumps(rows)
            )
    release = corpus_at(tmp_path / "release.zip")
    assert release.dialogues("dev") == corpus_at(woz).dialogues("dev", 1)
    assert [d.id for d in release.dialogues("train")] == ["a"]
    assert release.release.cars() == ["green", "rover"]


@pytest.mark.parametrize(
    ("raw", "authors", "mended"),
    [
        ("at 9:30am or 5 pm", "at 09:30 or 17:00", "at 09:30 or 17:00"),
        ("2 american at 12:30pm", "02:00erican at 24:30", "2 american at 12:30"),
        ("we 're in , train i d 5", "we 're in , trainid5", "we are in , train id 5"),
    ],
)
def test_text_rules(raw, authors, mended):
    assert [Cleaner(RULES[name]).text(raw) for name in ("authors", "mended")] == [authors, mended]


@pytest.mark.parametrize(
    ("domain", "slot", "raw", "authors", "mended"),
    [
        ("hotel", "type", "dont care", "", "do n't care"),
        ("hotel", "type", "igloo", "", ""),
        ("train", "leave", "1030", "1030", "10:30"),
        ("attraction", "name", "queens' college", "queens ' college", "queens ' college"),
    ],
)
def test_value_rules(domain, slot, raw, authors, mended):
    cleaned = [Cleaner(RULES[name]).value(domain, slot, raw) for name in ("authors", "mended")]
    assert cleaned == [authors, mended]


def test_spans_past_the_end_of_the_text(woz):
    spans = [["Hotel-Inform", "Area", "east", 40, 41], ["Hotel-Inform", "Name", "x", 6, 50]]
    log = entry("Hi", spans=spans), entry("a b c d e f g h", acts={"general-bye": []}, spans=spans)
    assert turns(woz, "mended", *log)[0].delexicalized == "a b c d e f [value_name]"
    assert turns(woz, "authors", *log)[0].delexicalized == "a b c d e [value_area] [value_name]"


def test_values_are_found_without_spans(woz):
    log = entry("Hi"), entry("A green rover to red pottery , or red pot", acts={"general-bye": []})
    assert (
        turns(woz, "mended", *log)[0].delexicalized
        == "a [value_car] to red pottery , or [value_name]"
    )
    assert "[value_name]tery" in turns(woz, "authors", *log)[0].delexicalized


def test_a_withdrawn_slot_and_a_domain_outside_the_goal(woz):
    later = {"hotel": {"area": ""}, "train": {"day": "monday"}}
    log = entry("a"), entry("b", {"hotel": {"area": "east"}}), entry("c"), entry("d", later)
    assert turns(woz, "mended", *log)[1].state == {"train": {"day": "monday"}}
    assert turns(woz, "authors", *log)[1].state == {"hotel": {"area": "east"}}


def test_booking_acts_go_to_the_turns_domain(woz):
    acts = {
        "general-reqmore": [["none", "none"]],
        "Hotel-Request": [["Area", "?"]],
        "Booking-Request": [["Day", "?"]],
        "Booking-Book": [["Ref", "AB12"]],
    }
    log = entry("a"), entry("b", {"hotel": {"area": "east"}}, acts)
    for rules, asked in (("mended", "area day"), ("authors", "day")):
        (turn,) = turns(woz, rules, *log)
        expected = f"[hotel] [offerbooked] reference [request] {asked} [general] [reqmore]"
        assert (" ".join(write_acts(turn.acts)), turn.booking) == (expected, Booking(True, "ab12"))


def test_written_as_an_own_corpus_it_reads_back(woz, tmp_path):
    write_corpus(corpus_at(woz), tmp_path / "own")
    assert corpus_at(tmp_path / "own").dialogues("train") == corpus_at(woz).dialogues("train")


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("val.json", "{", "val.json is not valid JSON"),
        ("val.json", "[]", "should map dialogue ids"),
        ("val.json", '{"A": {"log": []}}', "dialogue a lacks its goal"),
        ("val.json", '{"A": {"goal": {}, "log": [{"text": "x"}]}}', "has no acts or spans"),
        ("val.json", json.dumps({"A": woz_dialogue(entry("a"), {"text": ""})}), "a is malformed"),
        ("db/hotel_db.json", "{}", "should be a list of rows"),
        ("db/hotel_db.json", None, "lacks hotel_db.json"),
        ("val.json", None, "has no dev split"),
    ],
)
def test_a_broken_file_is_named(woz, file, content, cause):
    (woz / file).unlink()
    if content is not None:
        (woz / file).write_text(content)
    with pytest.raises(UserError, match=cause):
        corpus_at(woz).dialogues("dev")
