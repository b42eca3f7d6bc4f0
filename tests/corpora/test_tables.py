"""Tables as people keep them: what their cells mean, and what their files hold."""

import contextlib
import csv
import json
import sqlite3
from datetime import date, time

import openpyxl
import pytest
import yaml

from jtod.corpora.own.writer import write_corpus
from jtod.dialogue.database import Table
from jtod.dialogue.listing import Listing
from jtod.dialogue.schema import Domain
from jtod.dialogue.text import normalize
from jtod.errors import UserError
from jtod.policy.knowledge import Knowledge
from jtod.scoring.ratings.goals import study_goals
from tests.bot.scripted import Scripted
from tests.fixtures import BIKES, SHOP_SCHEMA, corpus_at

CLEAN = [line.split(",") for line in BIKES.splitlines()]


def save(path, lines):
    header, *rows = lines
    if path.suffix == ".json":
        path.write_text(json.dumps([dict(zip(header, row, strict=True)) for row in rows]))
    elif path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for line in lines:
            book.active.append(line)
        book.save(path)
    elif path.suffix == ".sqlite":
        with contextlib.closing(sqlite3.connect(path)) as db, db:
            db.execute(f"CREATE TABLE t ({', '.join(header)})")
            db.executemany(f"INSERT INTO t VALUES ({','.join('?' * len(header))})", rows)
        return f"{path.name}#t"
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, "excel-tab" if path.suffix == ".tsv" else "excel").writerows(lines)
    return path.name


def corpus_of(folder, cells, way=None, suffix=".csv", **settings):
    """Its rows are named A, B, C and so on, and have the column `it`."""
    lines = [["name", "it"], *([chr(65 + n), cell] for n, cell in enumerate(cells))]
    domain = {"table": save(folder / f"t{suffix}", lines), "search": ["it"], **settings}
    schema = {"domains": {"thing": domain | ({way: ["it"]} if way else {})}}
    (folder / "schema.yaml").write_text(yaml.safe_dump(schema))
    return corpus_at(folder)


def found(corpus, value):
    rows = corpus.database.search("thing", {"it": normalize(value)})
    return "".join(row["name"] for row in rows)


def rows_of(shop, address="bikes.csv"):
    (shop / "schema.yaml").write_text(SHOP_SCHEMA.replace("bikes.csv", address))
    return corpus_at(shop).database.tables["bike"].rows


@pytest.mark.parametrize(
    ("cells", "way", "value", "rows"),
    [
        (["250000", "450k", "1.2 million"], "at_most", "300,000", "A"),
        (["250000", "450k", "1.2 million"], "at_most", "500k", "AB"),
        (["250000", "450k", "1.2m"], "at_least", "1m", "C"),
        (["1.5M", "2M"], "at_most", "1,600,000", "A"),
        (["1m", "2m"], "at_most", "1.6 million", "A"),
        (["70 m²", "600 sq ft"], "at_most", "60 square metres", "B"),
        (["1 h 30 min", "2 hours"], "at_most", "100 minutes", "A"),
        (["x", ""], None, "yes", "A"),
        (["5m", "12 m"], "at_least", "10", "B"),
        (["£1.2k"], "at_most", "10", ""),
        (["1.200 €", "2.450,50 €"], "at_most", "1000", ""),
        (["1.200 €", "2.450,50 €"], "at_most", "1,500", "A"),
        (["1.200", "2.5"], "at_most", "2", "A"),
        (["Free"], "at_most", "40", "A"),
        (["Free", "50p", "£2", "on request"], "at_most", "1", "AB"),
        (["500 g", "1.2 kg"], "at_most", "1 kg", "A"),
        (["2 hours", "3 hours"], "at_most", "150 minutes", "A"),
        (["(30)", "−5", "4"], "at_most", "0", "AB"),
        (["0.05", "0.15"], "at_least", "10%", "B"),
        (["14.00", "7.30 pm"], "at_least", "10:00", "AB"),
        (["14.00", "9.30"], "at_least", "10:00", "A"),
        (["00:35", "12:30", "18:00"], "at_least", "noon", "BC"),
        (["00:35", "12:30", "18:00"], "at_least", "5.30pm", "C"),
        (["12:30", "18:00"], "at_most", "midnight", "AB"),
        (["4-Mar", "2-Apr"], "at_least", "10 February", "AB"),
        (["4-Mar", "2-Apr"], "at_least", "2031-03-10", "B"),
        (["2024-03-04", "2024-04-02"], "at_least", "10 February", "AB"),
        (["2026-12-20", "2027-01-10"], "at_most", "5 January", "A"),
        (["03/04/2027", "25/03/2027"], "at_least", "1 April 2027", "A"),
        (["03/04/2027", "03/25/2027"], "at_most", "03/05", "A"),
        (["46450", "46480"], "at_least", "1 April 2027", "B"),
        (["18", "22", "14"], "at_least", "twelve", "ABC"),
        (["18", "22", "14"], "at_least", "twenty", "B"),
        (["aircon; satnav", "aircon", "sat"], None, "satnav", "A"),
        (["aircon, satnav", "aircon"], None, "satnav and aircon", "A"),
        (["fish and chips|pies", "fish"], None, "fish and chips", "A"),
        (["TRUE", "FALSE", "Y"], None, "yes", "AC"),
        (["450k", "450,000", "450"], None, "450000", "AB"),
        (["4", "6"], None, "six", "B"),
        (["4 Mar 2027", "2027-03-05"], None, "5th of March", "B"),
        (["12 High Street", "14 High Street"], None, "12 Mill Road", ""),
        (["007", "7"], None, "7", "B"),
        (["250000", "450k"], "at_most", "300.000", "A"),
        (["2", "5"], "at_least", "2.500", "B"),
        (["50c", "$1.20"], "at_most", "1", "A"),
        (["from £30", "approx. £45", "£50 for two"], "at_least", "about 40", "BC"),
        (["18 and over", "12"], "at_least", "16", "A"),
        (["1st", "2nd", "3rd floor"], "at_least", "2", "BC"),
        (["25 min", "2 hours"], "at_most", "half an hour", "A"),
        (["12:30", "18:00"], "at_least", "5 in the afternoon", "B"),
        (["9am", "2pm", "5pm"], "at_least", "3", "C"),
        (["Thai/Lao", "Thai", "A/C"], None, "lao", "A"),
        (["A/C", "C"], None, "c", "B"),
        (["Mon-Fri", "Sat, Sun", "Fri to Mon", "Mondays"], None, "Monday", "ACD"),
        (["Y", "yes (paid)", "No", "on request", "yesterday"], None, "yes", "AB"),
        (["0", "1", "2"], None, "yes", "BC"),
    ],
)
def test_what_a_search_finds(tmp_path, cells, way, value, rows):
    corpus = corpus_of(tmp_path, cells, way)
    assert found(corpus, value) == rows
    assert corpus.database.summarize("thing", {"thing": {"it": value}}) != "[db_null]"


@pytest.mark.parametrize(
    ("suffix", "cells", "way", "value"),
    [
        (".json", [["Thai", "Lao"], ["Greek"]], None, "lao"),
        (".json", [1.125, 3], "at_most", "2"),
        (".sqlite", ['["Thai", "Lao"]', "[]"], None, "thai"),
        (".sqlite", [1, 0], None, "yes"),
        (".tsv", ["450k", "1.2 million"], "at_most", "500k"),
        (".xlsx", [date(2027, 3, 4), date(2027, 4, 3)], "at_most", "10 March"),
        (".xlsx", [time(9, 15), time(14)], "at_most", "noon"),
        (".xlsx", ["12,5", "24.000", 30.0], "at_most", "25"),
        (".xlsx", [1.125, "12,5"], "at_most", "2"),
        (".xlsx", [0.1 + 0.2, "#DIV/0!"], "at_most", "0.3"),
    ],
)
def test_each_formats_own_values_survive_a_copy(tmp_path, suffix, cells, way, value):
    corpus = corpus_of(tmp_path, cells, way, suffix)
    write_corpus(corpus, tmp_path / "copy")
    assert found(corpus, value) == found(corpus_at(tmp_path / "copy"), value) == "A"


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (
            ["03/04", "05/06"],
            "line 2: '03/04' in column 'it' could be 3 April or 4 March; .*day_fi",
        ),
        (["950", "1.200 €"], "line 3: '1.200 €' .* could be 1.2 or 1200; set `conventions: {it:"),
        (["25/03/2027", "03/25/2027", "03/04/2027"], "line 4: '03/04/2027' .* could be"),
        (["1 Feb 2027", "31 Feb 2027"], "line 3: .* no day of the calendar"),
        (["12", "14", "4-Mar"], "line 4: '4-Mar' .* cannot be compared"),
        (["1,5", "1.5", "1,125"], "line 4: .* could be 1125 or 1.125"),
        (["Mar-27"], "line 2: .* could be a day, or a month of a year"),
        (["10-20"], "line 2: '10-20' .* cannot be compared"),
    ],
)
def test_a_cell_in_doubt_is_refused_with_its_cause(tmp_path, cells, cause):
    with pytest.raises(UserError, match=cause):
        corpus_of(tmp_path, cells, "at_least").database  # noqa: B018


@pytest.mark.parametrize(
    ("cells", "bound", "cause"),
    [
        (["£30", "£35", "$40"], "1", "cannot be compared with amounts in £"),
        (["£30 a day", "£40/day", "£90 pw"], "1", "is by the week, not by the day"),
        (["2 hours", "90 min", "3"], "1 min", "needs a unit"),
    ],
)
def test_a_cell_in_another_unit_is_named_and_meets_no_bound(tmp_path, caplog, cells, bound, cause):
    assert found(corpus_of(tmp_path, cells, "at_least"), bound) == "AB"
    assert f"line 4: '{cells[2]}' in column 'it' {cause}, so it meets no bound" in caplog.text


@pytest.mark.parametrize(
    ("name", "cells", "bound", "rows"),
    [
        ("price_per_day", ["30", "50"], "£40", [0]),
        ("cost_night", ["30", "50"], "40 pounds a night", [0]),
        ("price_per_day", ["30", "50"], "£200 a week", None),
        ("miles_per_litre", ["30", "50"], "40 miles", [0]),
        ("first_hour", ["1", "3"], "£2", [0]),
        ("rent", ["30 p/w", "45 p/w"], "£40 a week", [0]),
        ("rent", ["£900 pm", "£1,200 pcm"], "1000 a month", [0]),
        ("rent", ["£900 pm"], "£200 p/w", None),
        ("prep_time", ["15", "45"], "20 minutes", [0]),
        ("length", ["25", "50"], "30m", [0]),
        ("length", ["150", "200"], "1.8m", None),
        ("minutes", ["30", "90", "150"], "2 hours", [0, 1]),
        ("mileage", ["8000", "12000"], "15000 km", [0]),
        ("duration", ["30", "90", "150"], "45 minutes", [0]),
        ("duration", ["30", "90", "150"], "2 hours", None),
        ("storage", ["128", "1024"], "1 TB", None),
        ("price_k", ["250", "450"], "300k", [0]),
        ("price_000", ["250", "450"], "300", [0]),
        ("rating", ["4/5", "4.5 out of 5", "★★★"], "4", [0, 2]),
        ("departs", ["0930", "1445"], "2pm", [0]),
        ("when", ["2027-03-04 09:00", "2027-03-04 18:00"], "2027-03-04 12:00", None),
    ],
)
def test_a_bound_is_put_in_the_columns_unit_or_is_unreadable(name, cells, bound, rows):
    table = Table(Domain((name,), at_most=(name,)), [{name: cell} for cell in cells])
    state = {name: normalize(bound)}
    assert (None if table.unreadable(state) else table.search(state).tolist()) == rows


def test_the_dialogues_bounds_may_show_the_decimal_point(tmp_path):
    def corpus(bound):
        turn = {"user": bound, "system": "Yes.", "state": {"thing": {"it": bound}}}
        (tmp_path / "train.jsonl").write_text(json.dumps({"id": "1", "turns": [turn]}))
        return corpus_of(tmp_path, ["1.125", "2.250", "3"], "at_most")

    assert found(corpus("2"), "2") == "A"
    with pytest.raises(UserError, match=r"could be 1\.125 or 1125"):
        found(corpus("2000"), "2000")


@pytest.mark.parametrize(
    ("cells", "settings", "value", "rows"),
    [
        (["03/04", "04/03"], {"conventions": {"it": "day_first"}}, "1 April", "A"),
        (["03/04", "04/03"], {"conventions": {"it": "month_first"}}, "1 April", "B"),
        (["1.200", "950"], {"conventions": {"it": "decimal_comma"}}, "1000", "A"),
        (["0930", "1415"], {"types": {"it": "time"}}, "noon", "B"),
        (["46450", "46480"], {"types": {"it": "date"}}, "1 April 2027", "B"),
    ],
)
def test_the_schema_settles_it(tmp_path, cells, settings, value, rows):
    assert found(corpus_of(tmp_path, cells, "at_least", **settings), value) == rows


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"types": {"its": "number"}}, "did you mean 'it'"),
        ({"types": {"it": "money"}}, "should be 'text', 'number'"),
        ({"types": {"it": "list"}, "at_most": ["it"]}, "its type cannot be list"),
        ({"types": {"it": "yes_no"}}, "'maybe' in column 'it' is neither yes nor no"),
    ],
)
def test_a_wrong_type_is_refused(tmp_path, settings, cause):
    with pytest.raises(UserError, match=cause):
        corpus_of(tmp_path, ["yes", "maybe"], **settings).database  # noqa: B018


@pytest.mark.parametrize(
    ("cells", "bound"),
    [
        (["18"], "cheap"),
        (["18"], "5 pm"),
        (["£18"], "$30"),
        (["09:15"], "seven"),
        (["2027-03-04"], "03/04"),
        (["2027-03-04"], "31 february"),
        (["small", "large"], "3"),
    ],
)
def test_an_unreadable_bound_is_not_no_match(tmp_path, cells, bound):
    corpus = corpus_of(tmp_path, cells, "at_least")
    assert corpus.database.summarize("thing", {"thing": {"it": bound}}) == "[db_null]"
    assert corpus.listings()["thing"].unreadable({"it": bound})["it"].text == bound


def test_line_breaks_part_a_declared_list(tmp_path):
    assert found(corpus_of(tmp_path, ["wifi\nhot tub"], types={"it": "list"}), "hot tub") == "A"


def test_another_column_may_show_a_decimal_comma_but_not_a_point(shop):
    def are_thousands(gears, price):
        (shop / "bikes.csv").write_text(f"name;kind;gears;price\nA;road;{gears};{price}")
        return bool(corpus_at(shop).database.search("bike", {"gears": "2"}))

    (shop / "train.jsonl").unlink()
    assert are_thousands("1,125", "12.5") and are_thousands("1.125", "12,5")
    assert not are_thousands("1,125", "12,5")
    with pytest.raises(UserError, match="or 1125"):
        are_thousands("1.125", "12.5")


@pytest.mark.parametrize("written", ["satnav", "sat"])
def test_a_bot_searches_for_the_item_and_not_for_its_whole_cell(tmp_path, written):
    corpus = corpus_of(tmp_path, ["aircon; satnav", "satnav", "aircon"])
    say = Scripted(knowledge=Knowledge(corpus.domains, corpus.listings(), corpus.phrasebook()))
    reply = say("One with satnav", "i have [value_choice] .", "thing", it=written)
    assert reply.startswith("I found 2 things") and say.state == {"thing": {"it": "satnav"}}


def test_a_bot_says_which_bound_it_cannot_read(tmp_path):
    corpus = corpus_of(tmp_path, ["18"], "at_most")
    say = Scripted(knowledge=Knowledge(corpus.domains, corpus.listings(), corpus.phrasebook()))
    assert "could not read" in say("A cheap one", "we have none .", "thing", it="cheap")


def test_only_a_bot_knows_what_day_it_is(tmp_path):
    corpus = corpus_of(tmp_path, ["2001-01-01", "2999-01-01"], "at_least")
    assert corpus.listings()["thing"].matches({"it": "tomorrow"}).tolist() == [1]
    assert corpus.database.summarize("thing", {"thing": {"it": "tomorrow"}}) == "[db_null]"


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["£30", "Free", "n/a", "1,200"], "number"),
        (["01632 960101", "01632 960102"], "text"),
        (["1 Mill Road", "2 High Street"], "text"),
        (["Monday", "Friday"], "text"),
        (["4-Mar", "03/04"], "date"),
        (["09.30", "14.00"], "time"),
        (["12.50", "0.45"], "number"),
        (["Yes", "no"], "yes_no"),
        (["F"], "text"),
        (["aircon; satnav"], "list"),
    ],
)
def test_a_columns_type(tmp_path, cells, kind):
    types = corpus_of(tmp_path, cells, book=["day"]).types()
    assert types == {"thing": {"name": "text", "it": kind, "day": "date"}}


@pytest.mark.parametrize(
    ("name", "shown"), [("available_from", "Thursday 4 March 2027"), ("price_per_day", "46450")]
)
def test_a_columns_name_tells_a_serial_date_from_a_number(name, shown):
    listing = Listing(Table(Domain((name,), at_least=(name,)), [{name: "46450"}]))
    assert listing.shown(0, name) == shown


def test_cells_without_an_amount_are_named(tmp_path):
    (doubt,) = corpus_of(tmp_path, ["30", "ask us"], "at_most").doubtful_cells()
    assert "line 3: 'ask us' in column 'it' has no amount" in doubt


@pytest.mark.parametrize(
    ("encoding", "separator"), [("cp1252", ";"), ("utf-16", "\t"), ("utf-8-sig", ",")]
)
def test_excels_encodings(shop, encoding, separator):
    text = BIKES.replace("Swift", "Œuf’s €5")
    (shop / "bikes.csv").write_text(text, "utf-8")
    clean = rows_of(shop)
    (shop / "bikes.csv").write_bytes(text.replace(",", separator).encode(encoding))
    assert rows_of(shop) == clean


def test_a_workbook(shop):
    clean, book = rows_of(shop), openpyxl.Workbook()
    book.active.append(["Some notes"])
    sheet = book.create_sheet("Bikes #1")
    for line in [["Our bikes"], [], CLEAN[0], *([*r[:2], *map(float, r[2:])] for r in CLEAN[1:])]:
        sheet.append(line)
    sheet.merge_cells("B4:B5")
    book.save(shop / "stock.xlsx")
    assert rows_of(shop, "stock.xlsx") == rows_of(shop, "'stock.xlsx#bikes #1'") == clean
    with pytest.raises(UserError, match="no sheet 'Bikes'; did you mean 'Bikes #1'"):
        rows_of(shop, "stock.xlsx#Bikes")
    book.copy_worksheet(sheet)
    book.save(shop / "stock.xlsx")
    with pytest.raises(UserError, match="have the schema's columns; name one"):
        rows_of(shop, "stock.xlsx")
    (shop / "stock.xlsx").write_text(BIKES)
    with pytest.raises(UserError, match="cannot be read as a workbook"):
        rows_of(shop, "stock.xlsx")


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ('"Nonna" Pasta', "Swift", ['"Nonna" Pasta', "Swift"]),
        ('"""Nonna"" Pasta"', '"Swift, red"', ['"Nonna" Pasta', "Swift, red"]),
        ('"Big', 'Wheel 26"', ['"Big', 'Wheel 26"']),
    ],
)
def test_quotes_in_a_tsv_file(shop, first, second, names):
    text = BIKES.replace(",", "\t").replace("Road King", first).replace("Swift", second)
    (shop / "bikes.tsv").write_text(text, "utf-8")
    assert [row["name"] for row in rows_of(shop, "bikes.tsv")] == [*names, "Jalapeño"]


@pytest.mark.parametrize("suffix", [".csv", ".json", ".sqlite", ".xlsx"])
@pytest.mark.parametrize(
    ("last", "note"),
    [
        (["", "road", "3", "9"], "has no name"),
        (["#N/A", "road", "3", "9"], "has no name"),
        (["Average", "", "14", "22.5"], "is a row of totals or averages, 'Average'"),
        (["Total bikes:", "", "42", "£67.50"], "is a row of totals"),
        (["Prices include VAT and a helmet", "", "", ""], "is a remark"),
    ],
)
def test_a_row_that_is_no_entity_is_named_and_left_out(shop, caplog, suffix, last, note):
    clean = rows_of(shop)
    assert rows_of(shop, save(shop / f"t{suffix}", [*CLEAN, last])) == clean
    assert f"{4 + (suffix in ('.csv', '.xlsx'))} {note}" in caplog.text


def test_an_entity_may_have_a_footers_name(shop):
    lines = [*CLEAN, ["Max", "road", "3", "9"], ["Total Eclipse", "city", "3", "9"]]
    assert len(rows_of(shop, save(shop / "t.csv", lines))) == 5


def test_an_entity_may_lack_a_remark_that_few_rows_have(shop):
    lines = [["name", "kind", "gears", "price"], ["Rex", "shy", "3", "9"], ["Fly", "", "4", "8"]]
    assert len(rows_of(shop, save(shop / "t.csv", [*lines, ["Max", "", "5", "7"]]))) == 3


@pytest.mark.parametrize(("gears", "count"), [("7", 2), ("8", 3)])
def test_a_last_row_of_sums_is_a_footer_under_any_name(shop, gears, count):
    lines = [CLEAN[0], ["A", "road", "3", "9"], ["B", "city", "4", "8"], ["Summe", "", gears, "17"]]
    assert len(rows_of(shop, save(shop / "t.csv", lines))) == count


@pytest.mark.parametrize("error", ["#REF!", "#DIV/0!", "#NAME?", "#N/A", "#####"])
def test_an_error_cell_is_unknown(shop, error):
    (shop / "bikes.csv").write_text(BIKES.replace("21,30", f"{error},{error}"), "utf-8")
    assert rows_of(shop)[0] == {"name": "Road King", "kind": "road"}
    assert corpus_at(shop).listings()["bike"].shown(0, "price") is None


def test_a_stray_json_key_is_named(shop, caplog):
    text = json.dumps(rows_of(shop)).replace('"kind": "city"', '"knid": "city"')
    (shop / "t.json").write_text(text)
    assert len(rows_of(shop, "t.json")) == 3
    assert "t.json, row 3: the key 'knid'" in caplog.text
    assert "did you mean 'kind'" in caplog.text


@pytest.mark.parametrize(
    "prices",
    [
        '"Price (£)": 1, "Price (€)": 2',
        '"Price": 1, "price": 2',
        '"price": 1, "price": 2',
        '"Price (£)": 1}, {"name": "B", "Price (€)": 2',
    ],
)
def test_json_keys_that_would_merge_are_refused(shop, prices):
    (shop / "t.json").write_text(f'[{{"name": "A", "kind": "x", "gears": 1, {prices}}}]', "utf-8")
    with pytest.raises(UserError, match=r"two columns named 'price'|'price' twice"):
        rows_of(shop, "t.json")


def test_only_the_schemas_columns_leave_the_process(shop, tmp_path):
    save(shop / "bikes.csv", [[*CLEAN[0], "owner"], *([*row, "Secret"] for row in CLEAN[1:])])
    corpus = corpus_at(shop)
    listing = corpus.listings()["bike"]
    assert listing.rows[0]["owner"] == "Secret"  # for the booking function
    assert list(listing.domain.public(listing.rows[0])) == CLEAN[0]
    write_corpus(corpus, tmp_path / "copy")
    copied = [file.read_text("utf-8") for file in (tmp_path / "copy").rglob("*.*")]
    seen = repr([copied, study_goals(corpus), listing.columns, listing.shown(0, "owner")]).lower()
    assert "road king" in seen
    assert "secret" not in seen
    assert "owner" not in seen
