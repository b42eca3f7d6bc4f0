import contextlib
import gzip
import json
import sqlite3

import pytest

from jtod.dialogue.types import Goal, Span
from jtod.errors import UserError
from tests.fixtures import (
    BIKES,
    SHOP_SCHEMA,
    corpus_at,
    shop_turn,
    write_lines,
)


def read(shop, *turns, **fields):
    write_lines(shop / "dev.jsonl", [{"id": "D1", "turns": list(turns), **fields}])
    return corpus_at(shop).dialogues("dev")[0]


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        (
            "The Road King is 30 a day, ready at 10:30",
            "the [value_name] is [value_price] a day , ready at 10:30",
        ),
        (
            "Two road bikes, or 2 broad ones.",
            "[value_choice] [value_kind] bikes , or [value_choice] broad ones .",
        ),
        ("JALAPEÑO: £12.50.", "[value_name] : £ [value_price] ."),
        ("Swift has 18 gears. Call 1830.", "[value_name] has [value_gears] gears . call 1830 ."),
    ],
)
def test_placeholders_come_from_whole_values(shop, system, expected):
    assert read(shop, shop_turn(system=system)).turns[0].delexicalized == expected


def test_a_later_reply_gives_the_details_of_the_entity_named_before(shop):
    later = shop_turn(system="It is 12.5, ref AB12.", booking={"ok": True, "reference": "AB12"})
    dialogue = read(shop, shop_turn(system="Try the Jalapeño."), later)
    assert dialogue.turns[1].delexicalized == "it is [value_price] , ref [value_reference] ."
    assert dialogue.goal == {"bike": Goal({"kind": "road"}, ("price",), book=True)}


@pytest.mark.parametrize(
    ("given", "spans"),
    [
        (None, (Span("kind", 1, 2),)),
        ([], ()),
        ({"kind": "road bike"}, (Span("kind", 1, 3),)),
        ([["day", 13, 19]], (Span("day", 4, 5),)),
    ],
)
def test_given_spans_win_over_matching(shop, given, spans):
    assert read(shop, shop_turn(spans=given)).turns[0].spans == spans


def test_given_labels_win(shop):
    turn = shop_turn(delexicalized="The Swift is [value_cost].", domain="general")
    dialogue = read(shop, turn, goal={"bike": {"constraints": {"gears": 3}, "requests": ["price"]}})
    assert dialogue.turns[0].delexicalized == "the swift is [value_cost] ."
    assert dialogue.turns[0].domain == "general"
    assert dialogue.goal == {"bike": Goal({"gears": "3"}, ("price",))}


def test_a_chat_turn_keeps_the_state_and_its_text(shop):
    chat = {"user": "Why?", "system": "A road is flat.", "mode": "chat", "query": "roads"}
    first, second, third = read(shop, shop_turn(), chat, shop_turn()).turns
    assert (second.state, second.delexicalized) == (first.state, "a road is flat .")
    assert (second.domain, third.domain) == ("general", "bike")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + BIKES.replace("\n", "\r\n"),
        BIKES.replace(",", ";"),
        BIKES.replace(",", "\t"),
        BIKES.replace(",", ", "),
        BIKES.replace("name,kind,gears,price", " Name,KIND ,Gears,Price"),
        "Our bikes, by name\n\n" + BIKES.replace("\n", "\n,,,\n\n"),
        BIKES.replace("\n", ",\n"),
        BIKES.replace("price\n", "price\n,,-,$\n"),
    ],
)
def test_a_table_as_people_save_it(shop, text):
    clean = corpus_at(shop).database.tables["bike"].rows
    (shop / "bikes.csv").write_bytes(text.encode())
    assert corpus_at(shop).database.tables["bike"].rows == clean
    assert clean[2] == {"name": "Jalapeño", "kind": "city", "gears": "3", "price": "12.5"}


def test_json_and_sqlite_tables(shop):
    clean = corpus_at(shop).database.tables["bike"].rows
    typed = [row | {"gears": int(row["gears"]), "price": float(row["price"])} for row in clean]
    (shop / "bikes.json").write_text(json.dumps(typed))
    with contextlib.closing(sqlite3.connect(shop / "a?b.sqlite")) as db, db:
        db.execute('CREATE TABLE "my ""bikes" (Name, Kind, Gears, Price)')
        db.executemany('INSERT INTO "my ""bikes" VALUES (:name, :kind, :gears, :price)', typed)
    for address in ("bikes.json", 'a?b.sqlite#my "bikes'):
        (shop / "schema.yaml").write_text(SHOP_SCHEMA.replace("bikes.csv", address))
        assert corpus_at(shop).database.tables["bike"].rows == clean


def test_packed_dialogues_with_empty_lines(shop):
    clean = corpus_at(shop).dialogues("dev")
    text = "\ufeff\r\n" + (shop / "dev.jsonl").read_text().replace("\n", "\r\n\r\n")
    (shop / "dev.jsonl.gz").write_bytes(gzip.compress(text.encode()))
    with pytest.raises(UserError, match=r"both dev\.jsonl and dev\.jsonl\.gz"):
        corpus_at(shop)
    (shop / "dev.jsonl").unlink()
    assert corpus_at(shop).dialogues("dev") == clean


def test_without_acts_a_turn_can_return_to_an_earlier_domain(shop):
    (shop / "schema.yaml").write_text(SHOP_SCHEMA + "  taxi: {book: [day]}")
    both = {"bike": {"kind": "road"}, "taxi": {"day": "monday"}}
    turns = [shop_turn(), shop_turn("A taxi too.", "Fine.", state=both)]
    last = read(shop, *turns, shop_turn("What was the bike?", "It was 25.", state=both)).turns[-1]
    assert (last.domain, last.delexicalized) == ("bike", "it was [value_price] .")


def line(**labels):
    return json.dumps({"id": "d", "turns": [shop_turn(**labels)]})


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("bikes.csv", BIKES.replace("gears", "gear"), "no column 'gears'; did you mean 'gear'"),
        ("bikes.csv", BIKES.replace("12.5", "12,5"), "line 4: 5 cells under 4 column names"),
        ("bikes.csv", BIKES.replace("Swift", '"Swift'), "line 3: unexpected end of data"),
        ("bikes.csv", BIKES.replace("price", "price,Price"), "two columns named 'price'"),
        ("dev.jsonl", "ñ".encode("cp1252"), "dev.jsonl is not UTF-8"),
        (
            "bikes.csv",
            BIKES.replace("21", "2024-05-01"),
            "'2024-05-01' in column 'gears' cannot be compared",
        ),
        ("schema.yaml", SHOP_SCHEMA + "    book: []", "line 8 repeats 'book'"),
        (
            "dev.jsonl",
            '{"id": 1, "turns": [], "goal": {"bike": {"requests": ["prize"]}}}',
            "goal: .* did you mean 'price'",
        ),
        ("bikes.csv", "", "bikes.csv is empty"),
        ("schema.yaml", SHOP_SCHEMA.replace("search", "serch"), "did you mean 'search'"),
        ("schema.yaml", SHOP_SCHEMA.replace("bikes.csv", "gone.csv"), "gone.csv does not exist"),
        ("schema.yaml", SHOP_SCHEMA.replace("bike:", "general:"), "cannot be named 'general'"),
        ("schema.yaml", "format_version: 2\n" + SHOP_SCHEMA, "format_version"),
        ("schema.yaml", "domains: [", "schema.yaml is not valid YAML"),
        ("dev.jsonl", line() + "\n{", "dev.jsonl, line 2 is not valid JSON"),
        ("dev.jsonl", line() + "\n" + line(), "line 2: an earlier dialogue has the id 'd'"),
        ("dev.jsonl", line(state={"bike": {"kin": "x"}}), "line 1, turn 1: .* did you mean 'kind'"),
        ("dev.jsonl", line(state=None), "a task turn needs its `state`"),
        ("dev.jsonl", line(acts=[["boat", "inform"]]), "no domain 'boat'"),
        ("dev.jsonl", line(spans=[["kind", 5, 500]]), "not within the user's text"),
        ("dev.jsonl", line(system=None), "turns.0.system: Field required"),
    ],
)
def test_a_broken_file_is_named_with_its_cause(shop, file, content, cause):
    (shop / file).write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(UserError, match=cause):
        corpus_at(shop).dialogues("dev")


def test_the_examples_test_split_has_what_training_lacks():
    corpus = corpus_at("example")
    train, test = ([t for d in corpus.dialogues(s) for t in d.turns] for s in ("train", "test"))
    for novelty in ("tandem", "harbour", "double trouble", "anchor rest", "sorry , switch that"):
        seen = [any(novelty in t.user + t.system for t in turns) for turns in (train, test)]
        assert seen == [False, True], novelty
    assert {corpus.database.summarize(t.domain, t.state) for t in test} >= {"[db_0]", "[db_1]"}
    assert any(turn.booking for turn in test)
