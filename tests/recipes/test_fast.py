import hypothesis
import jax
import numpy as np
import pytest
from hypothesis import strategies as st

from jtod.config.loading import build, find, read_settings
from jtod.dialogue.types import Dialogue, Turn, changes, with_changes
from jtod.pipeline.initial import initial_model, planned_architecture
from jtod.pipeline.preparation import new_recipe
from jtod.recipes.states import with_said_names, with_timely_values
from jtod.recipes.tokenizer import Tokenizer, load_pieces
from jtod.recipes.vocabulary import backbone_rows
from tests.fixtures import corpus_at

CORPUS = corpus_at("example")
TRACKS = {"predict.oracle": "history"}
STATES = st.dictionaries(
    st.sampled_from("abc"),
    st.dictionaries(st.sampled_from("xyz"), st.sampled_from("123"), min_size=1),
)


@pytest.fixture(scope="module")
def recipe():
    return new_recipe(build(read_settings(find("mttod-fast")) | {"recipe.damage": 0}), CORPUS)


@hypothesis.given(STATES, STATES)
def test_changes_lead_from_any_state_to_any_other(before, after):
    assert with_changes(before, changes(before, after)) == after
    assert changes(after, after) == {}


def test_a_live_dialogue_reads_what_training_read(recipe):
    for dialogue in CORPUS.dialogues("dev", 20):
        conversation, examples = (
            recipe.converse(CORPUS.database),
            recipe.examples(dialogue, CORPUS.database),
        )
        for turn, example in zip(recipe._turns(dialogue), examples, strict=True):
            conversation.observe(turn.user)
            assert conversation.input_ids == example["input"]
            assert conversation.look_up(example["belief"]) == example["response"][:3]
            assert (
                conversation.conclude(example["belief"], example["response"], None).state
                == turn.state
            )


def test_the_model_reads_the_grounded_state_and_what_was_really_said(recipe):
    first = recipe.examples(CORPUS.dialogues("dev", 1)[0], CORPUS.database)[0]
    conversation = recipe.converse(CORPUS.database)
    conversation.observe("hello", ground=lambda *_: ({"cabin": {"area": "moon"}}, "cabin"))
    assert conversation.conclude(first["belief"], first["response"], None).db == "[db_0]"
    conversation.replace_reply((), "try [value_name] .")
    conversation.observe("why ?")
    assert " ".join(recipe.tokenizer.decode(conversation.input_ids)) == (
        "<bos_belief> [cabin] [value_area] moon <eos_belief> [cabin] [cabin] named "
        "<bos_resp> try [value_name] . <eos_resp> <bos_user> why ? <eos_user>"
    )


def test_the_input_is_the_state_the_last_reply_and_the_user(recipe):
    second = recipe.examples(CORPUS.dialogues("dev", 1)[0], CORPUS.database)[2]
    read, written = (
        " ".join(recipe.tokenizer.decode(second[name])) for name in ("input", "belief")
    )
    assert read.startswith(
        "<bos_belief> [cabin] [value_area] forest <eos_belief> [cabin] [cabin] named <bos_resp> we"
    )
    assert read.endswith("<eos_resp> <bos_user> what is the price ? <eos_user>")
    assert written == "<bos_belief> <eos_belief> [cabin]"


def test_a_name_enters_the_state_when_the_user_says_it():
    state = {"cabin": {"name": "the otter lodge"}}
    turns = [Turn(said, "", "", state, "cabin") for said in ("that one", "yes , otter lodg", "ok")]
    kept = with_said_names(Dialogue("d", tuple(turns), {}), CORPUS.schema)
    assert [turn.state for turn in kept] == [{}, state, state]


@pytest.mark.parametrize(
    ("said", "labelled", "timely"),
    [
        ("- lake - -", "- - - lake", "- lake lake lake"),
        ("- - lake -", "lake lake lake lake", "- - lake lake"),
        ("lake - forest -", "lake lake lake forest", "lake lake forest forest"),
        ("lake - - -", "lake - - lake", "lake lake lake lake"),
        ("lake - - -", "lake lake - -", "lake lake - -"),  # withdrawn
        ("- - - -", "- lake lake lake", "- lake lake lake"),  # in other words
        ("18:45 - - -", "- 1 1 1", "- 1 1 1"),
    ],
)
def test_a_value_enters_the_state_when_the_user_says_it(said, labelled, timely):
    def states(values):
        return [{} if value == "-" else {"cabin": {"area": value}} for value in values.split()]

    turns = [
        Turn(u, "", "", s, "cabin") for u, s in zip(said.split(), states(labelled), strict=True)
    ]
    assert [turn.state for turn in with_timely_values(turns, CORPUS.schema)] == states(timely)


def test_shallow_decoders_keep_the_first_and_last_layers_of_the_backbone(woz):
    def start(**settings):
        config = build({"recipe.vocabulary": "corpus", "recipe.task": "state"} | TRACKS | settings)
        recipe = new_recipe(config, corpus_at(woz))
        return config, recipe, initial_model(config, recipe)

    whole = start()[2].weights["decoders"]["belief"]["blocks"]
    config, recipe, shallow = start(**{"model.decoder_layers": 2})
    assert planned_architecture(config, recipe) == shallow.architecture
    kept = shallow.weights["decoders"]["belief"]["blocks"]
    jax.tree.map(np.testing.assert_array_equal, kept, {0: whole[0], 1: whole[5]})


def test_the_cut_vocabulary_spells_the_corpus_as_the_backbone_does(recipe):
    whole = Tokenizer(load_pieces("google-t5/t5-small"))
    rows = backbone_rows(recipe.tokenizer.model, whole.model)
    texts = [turn.user for dialogue in CORPUS.dialogues("train") for turn in dialogue.turns]
    assert [rows[token] for token in recipe.tokenizer.encode(texts)] == whole.encode(texts)
    assert recipe.tokenizer.size < whole.size / 10


@hypothesis.given(st.text(st.characters(categories=["L", "N", "P"]), min_size=1))
@hypothesis.example("zyzzyva's-jalapeño寿司")
def test_the_cut_vocabulary_loses_no_unseen_name(recipe, name):
    assert recipe.tokenizer.decode(recipe.tokenizer.encode([name])) == [name]
