import pytest
from hypothesis import given
from hypothesis import strategies as st

from jtod.dialogue.text import normalize, split_words
from jtod.dialogue.values import canonical, quantity


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        ("I can't, it's 10.10 (St. Ives).", "I ca n't , it 's 10.10 ( St. Ives ) ."),
        ("A 4-star at 17:15. Ref 5F8G6J1G.", "A 4 - star at 17:15 . Ref 5F8G6J1G ."),
        ("Yes.It is £30,no?", "Yes . It is £ 30,no ?"),
    ],
)
def test_words_are_split_as_the_annotation_counts_them(raw, words):
    assert " ".join(split_words(raw)) == words


def test_normalize():
    assert (
        normalize("  It’s £30, at 10:30.\nJalapen\u0303o!") == "it 's £ 30 , at 10:30 . jalapeño !"
    )


@given(st.text("aAs nt'’.,:-()£19É\n", max_size=20))
def test_normalize_is_idempotent(text):
    assert normalize(normalize(text)) == normalize(text)


def test_a_long_run_of_punctuation_is_handled():
    assert normalize("(" * 5000 + "a" + "," * 5000).split().count("a") == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("9:15", "09:15"),
        ("5pm", "17:00"),
        ("30.0", "30"),
        ("12,50", "12.5"),
        ("1,200", "1200"),
        ("1.230,5", "1 230.50"),
        ("1.2305E+03", "$1230.5"),
        ("ｒｏａｄ.", "Road"),
    ],
)
def test_spellings_of_one_value(first, second):
    assert canonical(first) == canonical(second)


def test_codes_keep_their_zeros():
    assert canonical("007") != canonical("7")
    assert canonical("100") == "100"


def test_quantities():
    assert quantity("£23.60") == quantity("23.60 pounds") == ("number", 23.6)
    assert quantity("12:30 am") == ("time", 30)
    assert quantity("soonest") is None
