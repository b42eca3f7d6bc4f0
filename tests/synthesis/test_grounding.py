import random

import pytest

from jtod.dialogue.types import Source
from jtod.errors import UserError
from jtod.search.base import Search, SearchFailed
from jtod.synthesis.grounding import find_fact

SWIM = "Otters swim quickly with webbed feet."


class Finding(Search):
    def __init__(self, *results):
        self._results = list(results)

    def __call__(self, query):
        result = self._results.pop(0) if len(self._results) > 1 else self._results[0]
        if isinstance(result, Exception):
            raise result
        return [result]


def told(title, text, query="otter", said="I like otters."):
    fact = find_fact(Finding(Source(title, "", text)), [query], [said], random.Random(0))
    return fact and fact.sentence


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("Otter", "Otters (Lutrinae) swim quickly with webbed feet.", SWIM),
        ("Rivers", f"Rivers run down to the sea. {SWIM}", SWIM),
        ("Otter", f"An otter is a furry animal of rivers. {SWIM}", SWIM),
        ("Rivers", "Herons often steal fresh fish from otters.", None),
        ("Wales", "Otters from Wales swim quickly to Bristol.", None),
        ("Otter", "These otters swim quickly with webbed feet.", None),
        ("Otter", "Hunters killed many otters for warm fur.", None),
        ("Otter", "Otters swim quickly with webbed feet and", None),
    ],
)
def test_a_fact_is_a_whole_sentence_about_the_query_that_suits_small_talk(title, text, expected):
    assert told(title, text) == expected


def test_a_fact_fits_the_users_words_and_is_not_told_twice():
    eat = "Otters crack hard shells with stones."
    assert told("Otter", f"{SWIM} {eat}", said="An otter stole my shells.") == eat
    assert told("Otter", SWIM, said=SWIM) is None


def test_a_name_is_not_taken_for_a_common_word():
    text = "A junction is a place where busy roads meet."
    assert told("Junction", text, "junction") == text
    assert told("Junction", text, "The Junction") is None


def test_a_failed_search_is_tried_again_and_then_stops_the_run():
    search = Finding(*[SearchFailed("it is down")] * 5, Source("Otter", "", SWIM))
    asked = search, ["otter"], ["I like otters."], random.Random(0)
    with pytest.raises(UserError, match="it is down"):
        find_fact(*asked)
    assert find_fact(*asked) == ("otter", SWIM, SWIM)


@pytest.mark.parametrize(
    ("said", "is_told"),
    [("I saw a young otter.", True), ("I swim like an otter.", False), ("My toy otter.", False)],
)
def test_a_word_in_another_sense_gets_no_fact(said, is_told):
    class Titled(Finding):
        def __call__(self, query):
            return [Source(query, "", SWIM)] if query in ("otter", "toy") else []

    assert bool(find_fact(Titled(), ["otter"], [said], random.Random(0))) == is_told
