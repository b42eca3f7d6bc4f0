import gzip
import json

import pytest

from jtod.errors import UserError
from jtod.search.documents import read_passages
from jtod.search.local import LocalIndex


@pytest.fixture
def folder(tmp_path):
    lines = [
        {"title": "Otters", "url": "https://example.org/o", "text": "They swim and eat fish."},
        {"Title ": "São Paulo", "URL": "javascript:alert(1)", "Text": "A city.", "id": 3},
        {"text": "It is the."},
    ]
    text = "\ufeff" + "\r\n\r\n".join(map(json.dumps, lines))
    (tmp_path / "wiki.JSONL.GZ").write_bytes(gzip.compress(text.encode()))
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "Mill.HTML").write_text("<script>x()</script><p>Old</p><p>mill &amp; pond")
    (tmp_path / ".secret.txt").write_text("otters")
    (tmp_path / "picture.png").write_bytes(b"\xff")
    return tmp_path


def test_a_folder_of_documents_is_searched_by_stems(folder):
    search = LocalIndex("local", read_passages(folder), 3)
    assert search("An OTTER swimming") == [
        ("Otters", "https://example.org/o", "They swim and eat fish.")
    ]
    assert search("são paulo") == [("São Paulo", "", "A city.")]
    assert search("ponds") == [("Mill", "", "Old\nmill & pond")]
    assert [source.title for source in search("city otter fish")] == ["Otters", "São Paulo"]
    assert search("") == search("the") == search("zebra") == search("-") == []


def test_a_long_text_is_cut_into_passages_and_nothing_is_lost(tmp_path):
    text = " ".join([*(f"Sentence number {n} ends here." for n in range(40)), *["word"] * 200])
    (tmp_path / "long.txt").write_text(text)
    passages = [passage.text for passage in read_passages(tmp_path / "long.txt")]
    assert " ".join(passages) == text
    assert max(len(passage.split()) for passage in passages) == 60
    assert passages[0].endswith("11 ends here.")


def test_bad_documents_are_named(tmp_path):
    with pytest.raises(UserError, match="has no text"):
        read_passages(tmp_path)
    with pytest.raises(UserError, match="does not exist"):
        read_passages(tmp_path / "gone")
    (tmp_path / "a.jsonl").write_text('{"text": "fine"}\n{"body": "x"}\n')
    with pytest.raises(UserError, match=r"a\.jsonl, line 2: text: Field required"):
        read_passages(tmp_path)


@pytest.mark.parametrize(
    ("name", "saved", "text"),
    [
        ("a.txt", "If x<y and z>w, &amp; <![ stays.", "If x<y and z>w, &amp; <![ stays."),
        (
            "a.jsonl",
            '{"text": "At <age 9, mail <a@b.org> <![ R&D"}',
            "At <age 9, mail <a@b.org> <![ R&D",
        ),
        (
            "a.html",
            "<!DOCTYPE html><h1>A</h1><b>O</b>tters, ex&shy;tra<br>b<!-- c -->",
            "A\nOtters, extra\nb",
        ),
        (
            "a.md",
            "---\nk: v\n---\n# A\n**Big** [river](https://e.org)\n\n|x|y|\n|-|-|",
            "A\nBig river\nx\ty",
        ),
    ],
)
def test_markup_goes_and_text_stays(tmp_path, name, saved, text):
    (tmp_path / name).write_text(saved)
    assert [passage.text for passage in read_passages(tmp_path)] == [text]
