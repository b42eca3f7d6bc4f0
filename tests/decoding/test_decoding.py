import dataclasses
import functools
import json
import shutil

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jtod import devices
from jtod.config import PredictConfig, build
from jtod.decoding.predictor import Predictor
from jtod.decoding.stages import Stages
from jtod.decoding.turn import compile_turn
from jtod.dialogue.grammar import write_state
from jtod.model.architecture import tiny
from jtod.model.t5 import Blueprint
from jtod.preparation import new_recipe
from jtod.recipes.conversation import Conversation
from jtod.recipes.mttod import Mttod
from jtod.recipes.tokenizer import EOS, Tokenizer, load_pieces
from jtod.training.checkpoints import Checkpoints
from jtod.workdir import Workdir
from tests.fixtures import EXAMPLE, corpus_at, read_lines, write_lines

CORPUS = corpus_at("example")


@pytest.fixture(scope="module", params=["trained", "random"])
def system(request, trained):
    """A trained model stops by itself. A random one, here a deeper T5 1.1, writes nonsense."""
    workdir = Workdir(trained)
    manifest, pieces = workdir.load_model()
    recipe = Mttod(
        build(workdir.settings()).recipe, manifest.schema, Tokenizer(pieces, manifest.markers)
    )
    if request.param == "random":
        changes = {"gated": True, "tied_output": False, "scaled_output": False, "decoder_layers": 2}
        blueprint = Blueprint(dataclasses.replace(manifest.architecture, **changes))
        return recipe, blueprint, blueprint.random_weights(0), {"belief": 12, "response": 15}
    blueprint = Blueprint(manifest.architecture)
    with Checkpoints(workdir.checkpoints) as saved:
        weights = saved.load_weights(
            saved.best, blueprint.shapes, devices.replicated(devices.make_mesh())
        )
    return recipe, blueprint, weights, manifest.max_tokens


def plain_predictions(recipe, blueprint, weights, lengths, dialogues):
    """One dialogue at a time, and the whole model again for each token."""
    model = blueprint.bind(weights)
    emittable = recipe.tokenizer.emittable(blueprint.arch.vocab_size)

    @functools.partial(jax.jit, static_argnums=0)
    def forward(decoder, inputs, before):
        encoded = model.encode(inputs, (inputs > 0).astype(int))
        logits = model.decode(decoder, before, jnp.ones_like(before), encoded)
        return logits[0], model.span_logits(encoded)[0].argmax(-1)

    def write(decoder, input_ids, tokens):
        while len(tokens) < lengths[decoder] and EOS not in tokens:
            inputs = np.pad(input_ids, (0, 130 - len(input_ids)))[None]
            before = np.pad([0, *tokens], (0, lengths[decoder] - len(tokens)))[None]
            logits, tags = jax.device_get(forward(decoder, inputs, before))
            tokens = [*tokens, np.where(emittable, logits[len(tokens)], -np.inf).argmax()]
        return tokens, tags

    for dialogue in dialogues:
        talk = Conversation(recipe, CORPUS.database)
        for turn in dialogue.turns:
            talk.hear(turn.user)
            belief, tags = write("belief", talk.input_ids, [])
            response, _ = write("response", talk.input_ids, talk.look_up(belief))
            yield dialogue.id, belief, response, talk.conclude(belief, response, tags)


def test_the_compiled_turn_equals_a_plain_loop_at_any_batch_size(system, monkeypatch):
    recipe, blueprint, weights, lengths = system
    dialogues = CORPUS.dialogues("dev", 5)
    expected = list(plain_predictions(*system, dialogues))
    concluded, tokens = Conversation.conclude, {}

    def recording(self, belief, response, tags):
        said = concluded(self, belief, response, tags)
        tokens[id(said)] = [np.trim_zeros(ids, "b").tolist() for ids in (belief, response)]
        return said

    monkeypatch.setattr(Conversation, "conclude", recording)
    for size in (1, 3, 32):
        predictor = Predictor(
            PredictConfig(batch_size=size),
            recipe,
            CORPUS.database,
            blueprint,
            lengths,
            devices.make_mesh(),
        )
        predictions = predictor.predict(weights, dialogues)
        assert [
            (name, *tokens[id(said)], said) for name, turns in predictions.items() for said in turns
        ] == expected


def test_the_stages_alone_give_the_programs_tokens(system):
    recipe, blueprint, weights, lengths = system
    stages = Stages(blueprint, recipe.tokenizer.emittable(blueprint.arch.vocab_size), EOS)
    rows = [recipe.input([], recipe.user(d.turns[0].user)).ids for d in CORPUS.dialogues("dev", 3)]
    ids = np.array([np.pad(row, (0, 128 - len(row))) for row in rows], np.int32)
    calls = []

    def look_up(numbers, beliefs):
        calls.append(np.asarray(numbers).tolist())
        return np.pad(np.asarray(beliefs)[:, 1:4], ((0, 0), (0, lengths["response"] - 3)))

    whole = jax.device_get(
        compile_turn(stages, lengths, False, look_up, devices.make_mesh())(weights, ids)
    )
    assert calls == [[0, 1, 2]]
    encoded = stages.encode(weights, ids)
    belief = stages.write("belief", weights, encoded, np.zeros((3, lengths["belief"]), np.int32))
    np.testing.assert_array_equal(belief, whole.belief)
    np.testing.assert_array_equal(
        stages.write("response", weights, encoded, look_up([], belief)), whole.response
    )


@pytest.mark.parametrize("added", [5, 60])
def test_no_id_without_text_is_emitted(added):
    tokenizer = Tokenizer(load_pieces("google-t5/t5-small"), [f"[m{n}]" for n in range(added)])
    rows = max(32128, tokenizer.size)
    blueprint = Blueprint(dataclasses.replace(tiny(rows), decoders=("belief",), tied_output=False))
    weights = blueprint.random_weights(0)
    textless = [0, 2, *range(32000, 32100), *range(32100 + added, rows)]
    # Left to itself, this model would write nothing else.
    weights["outputs"]["belief"] *= np.where(np.isin(np.arange(rows), textless), 1000, 1)[:, None]
    ids, prefix = np.arange(3, 43).reshape(8, 5), np.zeros((8, 10), np.int32)

    def written(emittable):
        stages = Stages(blueprint, emittable, EOS)
        return np.asarray(stages.write("belief", weights, stages.encode(weights, ids), prefix))

    assert np.isin(written(np.ones(rows, bool)), textless).all()
    assert not np.isin(written(tokenizer.emittable(rows)), textless).any()
    assert tokenizer.emittable(rows)[32100:].sum() == added


def test_odd_train_times_in_one_batch(woz, small_vocabulary):
    corpus = corpus_at(woz)
    recipe = new_recipe(build({"model.backbone": str(small_vocabulary)}), corpus)
    times = ["soonest", "929", "9:15", "09:15", "dontcare", "sunday"]
    parts = [[*write_state({"train": {"leave": time}})] for time in times]
    beliefs = np.array(
        [np.pad(ids, (0, 60 - len(ids))) for ids in map(recipe.tokenizer.encode, parts)]
    )

    class Scripted:
        """Stages that write those beliefs, and then the prefix that they are given."""

        def encode(self, weights, ids):
            return ids

        def write(self, decoder, weights, encoded, prefix):
            return jnp.asarray(beliefs, jnp.int32) if decoder == "belief" else prefix

    talks = [Conversation(recipe, corpus.database) for _ in times]

    def look_up(numbers, rows):
        return np.array(
            [talks[n].look_up(row) for n, row in zip(numbers, np.asarray(rows), strict=True)],
            np.int32,
        )

    turn = compile_turn(
        Scripted(), {"belief": 60, "response": 3}, False, look_up, devices.make_mesh()
    )
    tokens = [recipe.tokenizer.decode(row)[1] for row in np.asarray(turn({}, beliefs).response)]
    assert tokens == ["[db_0]", "[db_0]", "[db_1]", "[db_1]", "[db_1]", "[db_0]"]


def test_gold_labels_change_no_prediction(jtod, trained, tmp_path):
    workdir = shutil.copytree(trained, tmp_path / "moved")
    data = shutil.copytree(EXAMPLE, tmp_path / "data")
    dialogues = read_lines(data / "test.jsonl")
    for dialogue in dialogues:
        dialogue["goal"] = {"cabin": {"constraints": {"area": "lake"}}}
        for turn in dialogue["turns"]:
            wrong = {
                "system": "Nonsense.",
                "state": {"bike": {"kind": "city"}},
                "acts": [["cabin", "sing"]],
            }
            turn.update(wrong, delexicalized="[value_new]", domain="cabin")
    write_lines(data / "test.jsonl", dialogues)
    before = json.loads((trained / "predictions/test.json").read_text())

    assert (
        jtod("predict", "--workdir", workdir, "--data", data).json["test"]["standard"]["bleu"] < 1
    )
    assert json.loads((workdir / "predictions/test.json").read_text()) == before
    assert len({turn["response"] for turns in before.values() for turn in turns}) > 5

    leaked = jtod("predict", "--workdir", workdir, "--data", data, predict__oracle="belief,history")
    assert leaked.json["test"]["standard"]["oracle"] == ["belief", "history"]
    assert json.loads((workdir / "predictions/test.json").read_text()) != before
