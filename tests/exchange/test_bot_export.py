import shutil
from types import SimpleNamespace

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jtod import Bot, UserError
from jtod.config.loading import build
from jtod.corpora.own.writer import write_schema
from jtod.exchange import bot_export
from jtod.main import main
from jtod.search.documents import read_passages
from jtod.workdir import Workdir
from tests.fixtures import (
    BOOKING_SCRIPT,
    EXAMPLE,
    SHOP_SCHEMA,
    corpus_at,
    last_weights,
    shop_turn,
    snapshot,
    write_lines,
)

PRIVATE = "01632960777"


@pytest.fixture(scope="module")
def exported(trained, tmp_path_factory):
    """It has been moved, and the tables that it was exported from are gone."""
    base = tmp_path_factory.mktemp("bot")
    data = shutil.copytree(EXAMPLE, base / "data")
    header, *rows = (data / "bikes.csv").read_text().splitlines()
    lines = [f"{header},owner_phone", *(f"{row},{PRIVATE}" for row in rows)]
    (data / "bikes.csv").write_text("\n".join(lines))
    run = shutil.copytree(trained, base / "run")
    (run / "model" / "notes.txt").write_text(PRIVATE)
    arguments = "export", "--bot", "--workdir", run, "--data", data, "--to", base / "first"
    assert main(list(map(str, arguments))) == 0
    shutil.rmtree(data)
    return (base / "first").rename(base / "moved")


def as_a_bot_sees(corpus):
    return corpus.phrasebook(), {
        name: (
            [
                {column: each.shown(row, column) for column in each.columns}
                for row in range(len(each.rows))
            ],
            {slot: each.type_of(slot) for slot in (*each.domain.columns, *each.domain.slots)},
            each.domain.units,
        )
        for name, each in corpus.listings().items()
    }


def test_it_has_the_weights_rounded_to_bfloat16_and_nothing_private(trained, exported):
    def check(ours, whole):
        assert np.array_equal(ours, whole) or np.array_equal(ours, np.array(whole, jnp.bfloat16))

    weights = last_weights(trained)
    jax.tree.map(check, last_weights(exported), weights)
    size = (exported / "model" / "weights.safetensors").stat().st_size
    assert size < 0.6 * sum(leaf.nbytes for leaf in jax.tree.leaves(weights))
    everything = b"".join(snapshot(exported).values())
    for secret in (PRIVATE, "owner_phone", str(trained.parent), '"turns"'):
        assert secret.encode() not in everything
    assert Workdir(exported).settings()["model.tiny"]
    assert Workdir(exported).load_ngrams().keys() == {"belief", "response"}


def test_it_is_a_bot_wherever_it_lies(jtod, exported, monkeypatch):
    monkeypatch.chdir(exported.parent)
    before, bot = snapshot(exported), Bot.load("moved")
    assert as_a_bot_sees(bot.corpus) == as_a_bot_sees(corpus_at("example"))
    assert bot.chat().send(BOOKING_SCRIPT[0]).text
    assert "or an exported bot" in jtod("train", "--workdir", "moved").refusal
    assert "needs no import" in jtod("import", "--from", "moved", "--workdir", "new").refusal
    assert snapshot(exported) == before


@pytest.mark.parametrize(
    ("damage", "cause"),
    [(lambda data: data[:-9], "cannot read"), (lambda data: data[:-9] + bytes(9), "checksum")],
)
def test_damaged_weights_are_refused(exported, tmp_path, damage, cause):
    file = shutil.copytree(exported, tmp_path / "copy") / "model" / "weights.safetensors"
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(UserError, match=cause):
        Bot.load(tmp_path / "copy")


def test_the_tables_keep_what_their_headers_and_the_dialogues_said(shop, tmp_path):
    (shop / "schema.yaml").write_text(SHOP_SCHEMA.replace("[day]", "[day, slot]"))
    (shop / "bikes.csv").write_text('name;kind;gears;Price (€)\nSwift;road;18;"1.200,50"\n')
    turn = shop_turn(system="Fetch it in Oakley.", state={"bike": {"slot": "14:30"}})
    write_lines(shop / "train.jsonl", [{"id": "a", "turns": [turn]}])
    write_schema(corpus_at(shop), tmp_path / "copy", without_dialogues=True)
    phrasebook, tables = seen = as_a_bot_sees(corpus_at(tmp_path / "copy"))
    assert seen == as_a_bot_sees(corpus_at(shop))
    _, types, units = tables["bike"]
    assert (phrasebook.names, types["slot"], units) == (("Oakley",), "time", {"price": "€"})


def test_documents_and_an_extractor_come_along_and_nothing_else(tmp_path, monkeypatch):
    page = "# A &amp; <b>a < b</b>\n\n<!-- secret -->\n\n|x|y|\n|-|-|\n|1 &lt;i&gt;|2|\n\n- one\n\n"
    (tmp_path / "a&b.md").write_text(page + "Otters swim far. " * 50)
    (tmp_path / "config.json").write_text("{}")
    extractor = SimpleNamespace(files=[tmp_path / "config.json"])
    monkeypatch.setattr("jtod.search.load.Extractor", lambda _: extractor)
    config = build({"recipe.name": "pivotbot", "search.documents": str(tmp_path / "a&b.md")})
    given = config, corpus_at("example"), tmp_path / "bot"
    copy = tmp_path / "bot" / bot_export._write_documents(*given)
    assert read_passages(copy) == read_passages(tmp_path / "a&b.md")
    assert "1 <i>\t2\none" in read_passages(copy)[0].text and "secret" not in copy.read_text()
    assert (tmp_path / "bot" / bot_export._write_extractor(*given) / "config.json").exists()


def test_multiwozs_tables_are_copied_without_the_columns_that_no_reply_gives(woz, tmp_path):
    (woz / "db" / "hotel_db.json").write_text('[{"name": "elm", "location": "5", "area": "east"}]')
    corpus_at(woz).write_tables(tmp_path / "copy")
    assert as_a_bot_sees(corpus_at(tmp_path / "copy")) == as_a_bot_sees(corpus_at(woz))
    assert b"location" not in b"".join(snapshot(tmp_path / "copy").values())
