import pytest
from hypothesis import given
from hypothesis import strategies as st

from jtod.dialogue.database import Database, Table
from jtod.dialogue.schema import Domain
from tests.fixtures import corpus_at

BIKE = Domain(("kind", "gears", "price", "name", "day"), "name", ("day",), ("gears",), ("price",))
rows = st.fixed_dictionaries(
    {"kind": st.sampled_from(["Road", "road", "city"]), "price": st.integers(1, 20).map(str)},
    optional={"gears": st.integers(1, 20).map(str)},
)


@given(st.lists(rows), st.sampled_from(["road", "city"]), st.integers(1, 20), st.integers(1, 20))
def test_search_equals_a_plain_filter(table, kind, gears, price):
    wanted = {"kind": kind, "gears": str(gears), "price": f"{price}.0", "day": "monday"}
    assert Table(BIKE, table).search(wanted).tolist() == [
        number
        for number, row in enumerate(table)
        if row["kind"].lower() == kind
        and int(row.get("gears", 0)) >= gears
        and int(row["price"]) <= price
    ]


@given(st.dictionaries(st.sampled_from([*BIKE.slots, "colour"]), st.text(max_size=8)))
def test_no_value_raises(constraints):
    assert set(Table(BIKE, [{"name": "Swift", "gears": "3"}]).search(constraints)) <= {0}


def test_a_name_wins_and_other_slots_choose_among_namesakes():
    table = Table(BIKE, [{"name": "Swift", "kind": k} for k in ("road", "city")] + [{"name": "X"}])
    assert table.search({"name": "swift", "kind": "city"}).tolist() == [1]
    assert table.search({"name": "swift", "kind": "cargo"}).tolist() == [0, 1]


@pytest.mark.parametrize(("count", "token"), [(0, 0), (1, 1), (2, 2), (3, 2), (4, 3)])
def test_db_token(count, token):
    database = Database({"bike": Table(BIKE, [{"kind": "road"}] * count)})
    assert database.summarize("bike", {"bike": {"kind": "road"}}) == f"[db_{token}]"
    assert database.summarize("bike", {}) == database.summarize("general", {}) == "[db_null]"


def departures(corpus, **constraints):
    return [row["leave"] for row in corpus.database.search("train", constraints)]


def test_odd_times(woz):
    corpus = corpus_at(woz)
    later = ["09:15", "11:00", "23:30", "23:40"]
    assert departures(corpus, leave="9:15") == departures(corpus, leave="09:15") == later
    assert len(departures(corpus, leave="dontcare")) == 5
    for value in ("soonest", "929", "sunday"):
        assert departures(corpus, leave=value) == []


def test_a_train_that_arrives_after_midnight_is_not_early(woz):
    assert departures(corpus_at(woz), arrive="09:00") == ["08:00"]
    assert departures(corpus_at(woz), leave="23:00", arrive="24:25") == ["23:30"]


def test_the_authors_rules_reverse_times_and_ignore_unknown_names(woz):
    mended, authors = corpus_at(woz), corpus_at(woz, "authors")
    assert departures(authors, leave="09:15") == ["08:00", "09:15"]
    assert mended.database.search("hotel", {"name": "nowhere inn"}) == []
    assert len(authors.database.search("hotel", {"name": "nowhere inn"})) == 2
    assert len(mended.database.search("hotel", {"parking": "free"})) == 1


@pytest.mark.parametrize(
    ("domain", "constraints", "count"),
    [
        ("attraction", {"area": "north", "people": "2", "stay": "1"}, 1),
        ("attraction", {"area": "north", "day": "monday"}, 0),
        ("hotel", {"area": "do not care"}, 0),
        ("hotel", {"name": "elm lodge", "area": "west"}, 1),
        ("hotel", {"area": "none"}, 0),
        ("train", {"name": "any"}, 5),
        ("train", {"id": "tr9999", "day": "monday"}, 0),
        ("train", {"leave": "soon"}, 0),
    ],
)
def test_corners_of_the_authors_query(woz, domain, constraints, count):
    assert len(corpus_at(woz, "authors").database.search(domain, constraints)) == count
