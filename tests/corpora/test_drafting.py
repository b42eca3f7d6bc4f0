"""`init` drafts a schema that the reader accepts, and that names nothing private."""

import json
import sqlite3

import openpyxl
import pytest

from jtod.corpora.drafting.folder import init
from jtod.corpora.drafting.privacy import why_private
from jtod.corpora.own.reader import OwnCorpus
from jtod.errors import UserError
from jtod.main import main

ROWS = [
    ["ID", "Name", "Area", "Beds", "Price (£)", "Extras", "Pets", "Cost price", "Notes"],
    ["1", "Café Lodge", "lake", "4", "120", "sauna, grill", "yes", "70", "damp"],
    ["2", "Reed House", "lake", "6", "165", "grill, sauna", "no", "90", ""],
    ["3", "Owl Nook", "forest", "2", "70", "sauna, grill", "no", "30", "key under mat"],
]


def saved(rows, separator=","):
    return "\n".join(separator.join(f'"{cell}"' for cell in row) for row in rows)


def drafted(tmp_path, text, name="Holiday Cabins 2027.csv", encoding="utf-8"):
    (tmp_path / name).write_text(text, encoding=encoding)
    summary = init(str(tmp_path / name), tmp_path / "bot")
    return summary, OwnCorpus(tmp_path / "bot")


@pytest.mark.parametrize(
    "saving",
    [
        {"text": saved(ROWS)},
        {"text": saved(ROWS, ";"), "encoding": "cp1252"},
        {"text": saved(ROWS, "\t"), "encoding": "utf-16", "name": "cabins: #1.tsv"},
        {"text": f"Our cabins\nExported:,4 March\n\n{saved(ROWS)}\n,Total,,12,355,,,190,"},
        {
            "text": json.dumps([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]),
            "name": "cabins.json",
        },
    ],
)
def test_a_table_gives_the_same_schema_however_it_was_saved(tmp_path, saving):
    summary, corpus = drafted(tmp_path, **saving)
    cabin = corpus.domains["cabin"]
    assert cabin.columns == cabin.answer == ("name", "area", "beds", "price", "extras", "pets")
    assert (cabin.at_least, cabin.at_most) == (("beds",), ("price",))
    assert [*cabin.types.values()] == ["text", "number", "number", "list", "yes_no"]
    assert cabin.words["price"] == ("cost",)
    assert [row["name"] for row in corpus.database.search("cabin", {"price": "130"})] == [
        "Café Lodge",
        "Owl Nook",
    ]
    left_out = summary.partition("left out")[2]
    assert all(f"  {column} " in left_out for column in ("id", "cost_price", "notes"))


def test_limits_durations_and_money_get_their_bounds(tmp_path):
    header = "Title,Max players,Min age,Play time,Per night,Experience required,Takes new clients"
    text = f"{header}\nAzul,4,8,30 min,$5,1,yes\nRoot,6,12,90 min,$8,3,no"
    game = drafted(tmp_path, text, "game hire.csv")[1].domains["game"]
    assert game.at_least == ("max_players",) and "takes_new_clients" in game.slots
    assert game.at_most == ("min_age", "play_time", "per_night", "experience_required")
    assert game.words["per_night"] == ("price", "cost")


def test_a_workbook_with_two_tables_needs_a_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for title in ("Cabins", "Tents"):
        sheet = book.create_sheet(title)
        for row in [["Season 2027"], [], *ROWS]:
            sheet.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(path := tmp_path / "stock.xlsx")
    with pytest.raises(UserError, match=r"stock\.xlsx#Cabins"):
        init(str(path), tmp_path / "bot")
    init(f"{path}#Tents", tmp_path / "bot")
    assert len(OwnCorpus(tmp_path / "bot").database.search("tent", {"beds": "4"})) == 2


def test_the_comment_adds_a_booking(tmp_path):
    drafted(tmp_path, "name,day\nYoga,Monday\nJudo,Friday")
    schema = tmp_path / "bot/schema.yaml"
    schema.write_text(schema.read_text().replace("# book:", "book:"))
    types = OwnCorpus(schema.parent).types()["cabin"]
    assert [*types.values()][-3:] == ["date", "time", "number"]


def test_names_that_yaml_would_misread_stay_text(tmp_path):
    text = 'name,on,2024,null,"a: [b] #c\nd"\nOne,x1,5,p,q\nTwo,y1,6,r,s'
    _, corpus = drafted(tmp_path, text, "- {x}: 'yes' & nos.csv")
    assert corpus.domains["no"].answer == ("name", "on", "2024", "null", "a_b_c_d")
    assert len(corpus.database.tables["no"].rows) == 2


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("sku,colour,wine\nA1,red,Rioja\nA2,red,Merlot", "wine"),
        ("owner name,reg,make\nAl,AB12,Ford\nBo,CD34,Ford", "reg"),
        ("author,title\nAl,Dune\nBo,Emma", "title"),
    ],
)
def test_the_key_names_the_rows(tmp_path, text, key):
    assert drafted(tmp_path, text)[1].domains["cabin"].key == key


def test_an_ambiguous_column_is_not_guessed_at(tmp_path):
    summary, corpus = drafted(tmp_path, "name,opened\nOne,03/04/2027\nTwo,05/06/2027")
    assert "opened" not in corpus.domains["cabin"].slots
    assert "day_first" in summary


@pytest.mark.parametrize(
    ("column", "cell", "noun", "is_private"),
    [
        *((name, "x", "car", True) for name in ("owner_s_phone", "e_mail", "staff_notes", "vin")),
        *((name, "9", "car", True) for name in ("cost", "trade_price", "margin", "door_code")),
        *((name, "9", "car", False) for name in ("doors", "previous_owners", "width", "salary")),
        ("info", "write to al@example.org", "car", True),
        ("info", "ring Al on 07700 900123", "car", True),
        ("phone", "01632 960101", "restaurant", False),
        ("phone", "01632 960101", "tutor", True),
        ("private_garden", "yes", "flat", False),
    ],
)
def test_what_looks_private(column, cell, noun, is_private):
    assert bool(why_private(column, [cell], [column, "price"], noun)) == is_private


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs a row of column names"),
        ("name,price", "at least one row"),
        ("Swift,30\nBadger,34", "no row of column names"),
        ("email,price\na@example.org,3", "no column that names its rows"),
    ],
)
def test_a_bad_table_is_refused_and_nothing_is_written(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        drafted(tmp_path, text)
    assert not (tmp_path / "bot").exists()


def test_nothing_is_overwritten(tmp_path, capsys):
    (table := tmp_path / "cabins.csv").write_text(saved(ROWS), encoding="utf-8")
    for name in ("schema.yaml", "cabins.csv"):
        (folder := tmp_path / f"has {name}").mkdir()
        (folder / name).write_text("mine")
        assert main(["init", "--from", str(table), "--to", str(folder)]) == 2
        assert "exists" in capsys.readouterr().err
        assert [file.read_text() for file in folder.iterdir()] == ["mine"]


def test_a_database_stays_where_it_is(tmp_path):
    connection = sqlite3.connect(tmp_path / "shop.sqlite")
    connection.executescript(
        "CREATE TABLE bikes(name, gears); INSERT INTO bikes VALUES('Swift', 3)"
    )
    connection.close()
    init(f"{tmp_path}/shop.sqlite#bikes", tmp_path / "bot")
    assert [file.name for file in (tmp_path / "bot").iterdir()] == ["schema.yaml"]
    assert OwnCorpus(tmp_path / "bot").database.tables["bike"].rows[0]["gears"] == "3"
