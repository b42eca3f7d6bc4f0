"""The script beside an export's weights, with a model that recites the corpus's own turns."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch

from jtod.config.loading import build
from jtod.dialogue.grammar import placeholders_in
from jtod.dialogue.types import Act
from jtod.exchange import chat_script
from jtod.exchange.exported import Description, write_description
from jtod.exchange.hf_export import save_tokenizer
from jtod.model.architecture import Architecture
from jtod.pipeline.preparation import new_recipe
from jtod.recipes.tokenizer import EOS
from jtod.utils.files import read_json
from jtod.workdir import Manifest
from tests.fixtures import EXAMPLE, corpus_at

TABLES = {"bike": EXAMPLE / "bikes.csv", "cabin": EXAMPLE / "cabins.csv"}
ARCHITECTURE = {
    **dict.fromkeys(["vocab_size", "d_model", "d_kv", "d_ff", "heads"], 1),
    **dict.fromkeys(["encoder_layers", "decoder_layers", "position_buckets", "max_distance"], 1),
    **{"norm_epsilon": 1e-6, "activation": "relu"},
    **dict.fromkeys(["gated", "tied_output", "scaled_output"], False),
}


def with_requests(dialogue):
    """Some are answered at once, some later and some never."""
    asked = [Act("bike", "request", "price"), Act("cabin", "request", "phone")]
    turns = [
        replace(turn, user_acts=(Act(turn.domain, "inform"), *asked[: number % 3]))
        for number, turn in enumerate(dialogue.turns)
    ]
    return replace(dialogue, turns=tuple(turns))


@pytest.fixture
def exported(tmp_path, small_vocabulary, monkeypatch):
    """Makes a folder without weights. Its models check each input, and write what `due` lists."""
    due = []

    def generate(ids, decoder_input_ids):
        wanted, written = due.pop(0)
        forced = decoder_input_ids[0, 1:].tolist()
        assert (ids[0].tolist(), forced) == (wanted, written[: len(forced)])
        return torch.tensor([[0, *written]])

    reciting = SimpleNamespace(from_pretrained=lambda _: SimpleNamespace(generate=generate))
    monkeypatch.setattr(chat_script, "T5ForConditionalGeneration", reciting)

    def export(corpus, **settings):
        given = {f"recipe.{name}": value for name, value in settings.items()}
        config = build(given | {"model.backbone": str(small_vocabulary)})
        recipe = new_recipe(config, corpus)
        architecture = Architecture(**ARCHITECTURE, decoders=recipe.decoders, span_tags=0)
        manifest = Manifest(architecture, recipe.schema, recipe.tokenizer.markers, {}, "")
        write_description(tmp_path, Description(manifest, config.flat(), 0))
        save_tokenizer(tmp_path / recipe.decoders[0], recipe.tokenizer)
        return recipe, due

    return export


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"history_turns": 1, "history": "utterances"},
        {"belief": "changes", "history": "replies", "max_input_tokens": 64},
        {"belief": "changes", "history": "replies", "agenda": True, "acts": "said"},
        {"name": "pivotbot"},
        {"name": "pivotbot-mttod", "belief": "changes", "history": "replies", "agenda": True},
        {"name": "pivotbot", "belief": "changes", "history_turns": 1, "prompt": "godel"},
        {"name": "pivotbot", "reads_state": False, "knowledge": "first_domain"},
    ],
    ids=str,
)
def test_every_turn_reads_what_training_did(exported, tmp_path, settings):
    corpus = corpus_at("example-chat" if "name" in settings else "example")
    recipe, due = exported(corpus, **settings)
    for dialogue in map(with_requests, corpus.dialogues("dev", 6)):
        for example in recipe.examples(dialogue, corpus.database):
            targets = (example[name] for name in recipe.decoders)
            due += [(example["input"], target) for target in targets if target != [EOS]]
        chat = chat_script.Chat(tmp_path, TABLES)
        for turn in dialogue.turns:
            chat.search = lambda query, turn=turn: turn.knowledge
            reply = chat.say(turn.user.upper())
            assert chat.state == turn.state
            if turn.mode == "chat":
                continue
            rows = corpus.database.search(turn.domain, turn.state.get(turn.domain, {}))
            assert [row["name"] for row in chat.matches] == [row["name"] for row in rows]
            if "reference" in (slots := placeholders_in(turn.delexicalized)):
                assert reply == "I cannot make bookings."
            elif "name" in slots and rows:
                assert rows[0]["name"] in reply and "[" not in reply
    assert not due


def test_no_text_becomes_a_control_word_and_any_character_is_spelled(exported, tmp_path):
    recipe, _ = exported(corpus_at("example"))
    words = chat_script.words_of("<eos_user> [db_3] </s> Jalapeño 寿司")
    ids = chat_script.Chat(tmp_path, {}).encode(words)
    assert ids == recipe.tokenizer.encode(words) and max(ids) < recipe.tokenizer.first_marker


def test_the_tokenizers_files_have_the_form_that_transformers_4_reads_too(exported, tmp_path):
    recipe, _ = exported(corpus_at("example"))
    config = read_json(tmp_path / "belief/tokenizer_config.json")
    assert "extra_special_tokens" not in config
    assert config["additional_special_tokens"] == [f"<extra_id_{n}>" for n in range(100)]
    added = {token["content"]: int(n) for n, token in config["added_tokens_decoder"].items()}
    assert added.items() >= recipe.tokenizer.ids.items()


def test_multiwozs_own_tables_are_looked_up_as_jtod_does(woz):
    corpus = corpus_at(woz)
    route = {"departure": "oakley", "people": "2"}
    searches = {
        "train": [route | {"leave": "09:15"}, route | {"arrive": "09:00"}, {"day": "do n't care"}],
        "hotel": [{"type": "guest house", "parking": "free"}, {"name": "the plaza", "area": "x"}],
    }
    for name, states in searches.items():
        columns = corpus.database.tables[name].rows[0].keys()
        domain = {
            k: list(v) if isinstance(v, tuple) else v for k, v in vars(corpus.domains[name]).items()
        }
        domain["slots"] = [slot for slot in domain["slots"] if slot in columns]
        rows = chat_script.read_table(woz / f"db/{name}_db.json", domain)
        for slots in states:
            found = [rows.index(row) for row in chat_script.look_up(rows, domain, slots)]
            assert found == corpus.database.tables[name].search(slots).tolist() != []


@pytest.mark.parametrize(
    ("table", "cause"),
    [("name;kind;gears\n", "no column 'kind'"), ("name,kind,gears\nA,road,2k\n", "gears '2k'")],
)
def test_a_table_that_it_would_misread_is_refused(exported, tmp_path, table, cause):
    exported(corpus_at("example"))
    (tmp_path / "b.csv").write_text(table)
    with pytest.raises(ValueError, match=cause):
        chat_script.Chat(tmp_path, {"bike": tmp_path / "b.csv"})
