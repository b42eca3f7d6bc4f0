import dataclasses
import functools
import json
import queue
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jtod.config import PredictConfig
from jtod.config.loading import build
from jtod.decoding import drafts
from jtod.decoding.buckets import Buckets
from jtod.decoding.dispatcher import Dispatcher
from jtod.decoding.engine import Engine
from jtod.decoding.padding import batch_of
from jtod.decoding.predictor import Predictor, default_batch_size
from jtod.decoding.programs import programs_of
from jtod.decoding.stages import DecodeState, Stages
from jtod.dialogue.grammar import write_state
from jtod.errors import UserError
from jtod.model.architecture import Architecture, tiny
from jtod.model.compute import Compute
from jtod.model.t5 import Blueprint
from jtod.pipeline.dialogues import predict_dialogues
from jtod.pipeline.preparation import new_recipe
from jtod.recipes.jobs import DecodeRequest
from jtod.recipes.mttod import Mttod
from jtod.recipes.mttod_conversation import MttodConversation
from jtod.recipes.tokenizer import EOS, Tokenizer, load_pieces
from jtod.runtime import compilations, devices, sharding
from jtod.search.base import NO_SEARCH
from jtod.training.checkpoints import Checkpoints
from jtod.workdir import Workdir
from tests.decoding.jobs import Scripted, decode_all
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
    _, weights = Checkpoints(workdir.checkpoints).load_weights(
        blueprint.shapes, sharding.one_device()
    )
    return recipe, blueprint, weights, manifest.max_tokens


def plain_predictions(recipe, blueprint, weights, lengths, dialogues):
    """One dialogue at a time, and the whole model again for each token."""
    model = blueprint.bind(weights)
    emittable = recipe.tokenizer.emittable(blueprint.arch.vocab_size)

    @functools.partial(jax.jit, static_argnums=0)
    def forward(decoder, inputs, before):
        encoded = model.encode(inputs, (inputs > 0).astype(int))
        logits = model.logits(
            decoder, model.decode(decoder, before, jnp.ones_like(before), encoded)
        )
        return logits[0], model.span_logits(encoded)[0].argmax(-1)

    def write(decoder, input_ids, tokens):
        while len(tokens) < lengths[decoder] and EOS not in tokens:
            inputs = np.pad(input_ids, (0, 130 - len(input_ids)))[None]
            before = np.pad([0, *tokens], (0, lengths[decoder] - len(tokens)))[None]
            logits, tags = jax.device_get(forward(decoder, inputs, before))
            tokens = [*tokens, np.where(emittable, logits[len(tokens)], -np.inf).argmax()]
        return tokens, tags

    for dialogue in dialogues:
        conversation = recipe.converse(CORPUS.database)
        for turn in dialogue.turns:
            conversation.observe(turn.user)
            belief, tags = write("belief", conversation.input_ids, [])
            response, _ = write("response", conversation.input_ids, conversation.look_up(belief))
            yield dialogue.id, belief, response, conversation.conclude(belief, response, tags)


def make_stages(recipe, blueprint, lengths):
    return Stages(blueprint, recipe.tokenizer.emittable(blueprint.arch.vocab_size), EOS, lengths)


def test_refilling_drafting_and_the_compiled_turn_equal_a_plain_loop(system, monkeypatch):
    recipe, blueprint, weights, lengths = system
    dialogues = CORPUS.dialogues("dev", 9)
    expected = list(plain_predictions(*system, dialogues))
    concluded, tokens = MttodConversation.conclude, {}

    def recording(self, belief, response, tags):
        said = concluded(self, belief, response, tags)
        tokens[id(said)] = belief, response
        return said

    monkeypatch.setattr(MttodConversation, "conclude", recording)
    stages = make_stages(recipe, blueprint, lengths)
    for size, refills, draft in [
        (1, True, False),
        (1, True, True),
        (8, True, True),
        (3, False, True),
    ]:
        predictor = Predictor(stages, sharding.one_device(), size, refills)
        decode = functools.partial(predictor.decode, stages.load(weights))
        settings = PredictConfig(draft=draft)
        predictions = predict_dialogues(decode, recipe, CORPUS.database, settings, dialogues)
        assert [
            (name, *tokens[id(said)], said) for name, turns in predictions.items() for said in turns
        ] == expected


@pytest.fixture(scope="module")
def babbler():
    """A random model that never stops by itself, and whose words depend on all before them."""
    blueprint = Blueprint(dataclasses.replace(tiny(200), tied_output=False))
    stages = Stages(blueprint, np.arange(200) > EOS, EOS, {"belief": 70, "response": 90})
    weights = blueprint.random_weights(1)
    for decoder in weights["decoders"].values():  # sharp attention keeps it out of short cycles
        decoder["position_bias"]["table"] *= 20
        for name in ("self_attention", "cross_attention"):
            decoder["blocks"][0][name]["q"]["kernel"] *= 4
    return stages, weights


def test_no_draft_changes_what_is_written(babbler):
    def job(draft):
        return Scripted((5, 6, 7), (DecodeRequest(draft=tuple(draft)), DecodeRequest(limit=1)))

    ((truth, _),) = decode_all(*babbler, [job(())], 1)
    assert len(truth) == 70 and len(set(truth)) > 5
    spoiled = [[*truth[:at], 199, *truth[at + 1 :]] for at in (0, 1, 15, 16, 17, 63, 64, 69)]
    drafts = [truth, truth[:3], truth[:16], truth[:64], truth * 3, [*truth[:9], EOS], *spoiled]
    for size in (1, 16):
        assert all(
            belief == truth for belief, _ in decode_all(*babbler, list(map(job, drafts)), size)
        )


def with_ngrams(stages, targets, compute=None):
    blueprint = Blueprint(stages.blueprint.arch, compute or stages.blueprint.compute)
    ngrams = dict.fromkeys(stages.lengths, drafts.learn(targets))
    return Stages(blueprint, np.arange(200) > EOS, EOS, stages.lengths, ngrams=ngrams)


def test_guesses_save_passes_and_a_wrong_one_does_not_spoil_the_rest(babbler):
    job = Scripted((5, 6, 7), (DecodeRequest(), DecodeRequest(limit=1)))
    ((truth, _),) = decode_all(*babbler, [job], 1)
    stages, ids = with_ngrams(babbler[0], [truth] * 2), np.array([[5, 6, 7]])
    loaded = stages.load(babbler[1])
    decoder = loaded.decoders["belief"]
    encoded, _ = jax.jit(stages.encode)(loaded.encoder, ids, np.ones_like(ids))
    sources, advance = (
        stages.decoder.sources(decoder.step, encoded),
        jax.jit(stages.advance, static_argnums=3),
    )

    def passes(decoder, draft):
        batch = batch_of([DecodeRequest(draft=draft)], 1, 70, stages.length)
        state, count = DecodeState(batch, stages.decoder.empty_cache(1, stages.length)), 0
        while state.running.any():
            state, count = advance(decoder, sources, state, 8), count + 1
        assert state.batch.tokens[0, :70].tolist() == truth
        return count

    no_table = decoder._replace(ngrams=None)
    assert passes(no_table, ()) == 70
    assert max(passes(decoder, ()), passes(no_table, truth)) < 24
    assert passes(no_table, [*truth[:3], 199, 199, *truth[3:]]) < 28


@pytest.mark.parametrize(("platform", "batch_size"), [("cpu", 16), ("cpu", 1), ("gpu", 16)])
def test_rows_of_any_lengths_do_not_disturb_each_other(babbler, platform, batch_size):
    """The forms that a GPU gets run on the CPU too."""
    random = np.random.default_rng(0)

    def some(most):
        return tuple(random.integers(2, 200, random.integers(1, most)).tolist())

    jobs = [
        Scripted(
            some(most),
            (DecodeRequest(limit=len(some(80))), DecodeRequest(some(20), limit=20 + len(some(70)))),
        )
        for most in [100, 300, 512] * 20
    ]
    together = decode_all(*babbler, jobs, 60, refills=False)
    assert [len(belief) for belief, _ in together] == [min(j.requests[0].limit, 70) for j in jobs]
    # The table guesses some turns well, and others wrongly.
    known = [tokens for written in together[::2] for tokens in written] * 2
    stages = with_ngrams(babbler[0], known, Compute(platform=platform))
    with pytest.MonkeyPatch.context() as patch, compilations.recorded() as compiled:
        patch.setattr(devices, "compiler_options", lambda _: {})
        patch.setattr(devices, "cores", lambda: 3)
        assert decode_all(stages, babbler[1], jobs, batch_size) == together
    assert len(compiled) <= 14  # and one checks the checkpoint


@pytest.mark.parametrize("platform", ["cpu", "gpu"])
def test_no_prediction_can_need_more_than_twelve_shapes(platform):
    blueprint = Blueprint(tiny(50), Compute(platform=platform))
    for longest in (16, 100, 511, 4096):
        stages = Stages(blueprint, np.ones(50, bool), EOS, {"belief": 150}, longest)
        for batch_size in (1, 2, 7, 32, 1000):
            buckets = Buckets.for_prediction(stages, batch_size)
            assert sum(len(set(shapes)) for shapes in buckets[:2]) <= 12


@pytest.mark.parametrize(("gib", "turns"), [(71, 512), (16, 128), (0.01, 1)])
def test_the_default_batch_fits_the_device(monkeypatch, gib, turns):
    monkeypatch.setattr(devices, "device_bytes", lambda _: gib * 2**30)
    t5_base = Blueprint(
        Architecture(32160, 768, 64, 3072, 12, 12, 12), Compute(jnp.bfloat16, "gpu")
    )
    stages = Stages(t5_base, np.ones(32160, bool), EOS, {"belief": 122, "response": 143})
    assert default_batch_size(stages, sharding.one_device()) == turns


def test_a_warm_server_compiles_nothing_and_reads_back_no_encoding(babbler):
    stages = Stages(babbler[0].blueprint, np.arange(200) > EOS, EOS, babbler[0].lengths, 60)
    jobs = [
        Scripted(
            tuple(range(2, 2 + n)), (DecodeRequest(limit=9), DecodeRequest((7,) * 9, limit=70))
        )
        for n in range(1, 60, 6)
    ]
    expected = decode_all(*babbler, jobs, 10, refills=False)
    dispatcher = Dispatcher(stages, stages.load(babbler[1]), 4)
    dispatcher.warm_up()
    with (
        compilations.recorded() as compiled,
        mock.patch.object(jax, "device_get", wraps=jax.device_get) as fetch,
        ThreadPoolExecutor(6) as users,
    ):
        assert [each.written for each in users.map(dispatcher.decode, jobs)] == expected
    assert not compiled
    fetched = jax.tree.leaves([call.args for call in fetch.call_args_list])
    assert {x.dtype for x in fetched} == {np.dtype("int32")}
    assert fetch.call_count <= 3 * len(jobs)  # and not one for each token


def test_a_second_pass_encodes_nothing_and_takes_no_pass_for_a_whole_prefix(babbler):
    first = Scripted((5, 6, 7), (DecodeRequest(limit=9), DecodeRequest(limit=9)))
    others = [first._replace(input_ids=(n, 6)) for n in range(2, 12)]
    expected = decode_all(*babbler, [*others, first], 1)
    stages, loaded, programs = babbler[0], babbler[0].load(babbler[1]), programs_of(babbler[0])
    engine = Engine(stages, loaded, Buckets.for_prediction(stages, 1))

    def written(job):
        engine.start([job])
        while not (done := engine.step()):
            pass
        return done[0][1].written

    belief, response = written(first)
    second = first._replace(requests=(DecodeRequest(tuple(belief), limit=9), first.requests[1]))
    with mock.patch.multiple(programs, encode=None, generate=mock.Mock(wraps=programs.generate)):
        assert written(second) == [belief, response]
        assert programs.generate.call_count == 1
    # More inputs than there are slots, so that the kept encodings have to give way.
    assert [written(job) for job in [*others, first]] == expected

    dispatcher = Dispatcher(stages, loaded, 1)
    with mock.patch.object(programs, "encode", wraps=programs.encode) as encode:
        assert dispatcher.decode(first) == dispatcher.decode(first)
    assert encode.call_count == 2  # a server keeps nothing of one user's turn for another's


def test_a_turn_does_not_wait_for_a_busy_engine_while_a_core_is_free(babbler, monkeypatch):
    monkeypatch.setattr("jtod.runtime.devices.cores", lambda: 2)
    jobs = [Scripted((n, 6), (DecodeRequest(limit=2),) * 2) for n in (4, 5)]
    dispatcher, both = Dispatcher(babbler[0], babbler[0].load(babbler[1]), 1), threading.Barrier(2)
    start = Engine.start

    def together(engine, started):
        both.wait(timeout=120)
        start(engine, started)

    expected = decode_all(*babbler, jobs, 1)
    with mock.patch.object(Engine, "start", together), ThreadPoolExecutor(2) as users:
        assert [each.written for each in users.map(dispatcher.decode, jobs)] == expected


def test_an_input_past_the_limit_is_refused_and_fails_no_other_turn(babbler):
    job = Scripted((5,) * 513, ())
    with pytest.raises(UserError, match="513 tokens, more than"):
        decode_all(*babbler, [job], 1)
    dispatcher = Dispatcher(babbler[0], babbler[0].load(babbler[1]), 1)
    with mock.patch.object(Engine, "start") as start, pytest.raises(UserError, match="513 tokens"):
        dispatcher.decode(job)
    assert not start.called


def test_turns_fail_and_do_not_hang_while_the_device_has_no_memory(babbler):
    stages, weights = babbler
    job = Scripted((5, 6, 7), (DecodeRequest(limit=2),) * 2)
    dispatcher, outcomes = Dispatcher(stages, stages.load(weights), 1), queue.Queue()

    def turn():
        def decode():
            try:
                outcomes.put([len(tokens) for tokens in dispatcher.decode(job).written])
            except MemoryError:
                outcomes.put("failed")

        threading.Thread(target=decode, daemon=True).start()
        return outcomes.get(timeout=120)

    full = mock.Mock(side_effect=MemoryError)
    with mock.patch.multiple(programs_of(stages), allocate=full, encode=full):
        assert [turn(), turn()] == ["failed", "failed"]
    assert turn() == [2, 2]


@pytest.mark.parametrize("added", [5, 60])
def test_no_id_without_text_is_emitted(added):
    tokenizer = Tokenizer(load_pieces("google-t5/t5-small"), [f"[m{n}]" for n in range(added)])
    rows = max(32128, tokenizer.size)
    blueprint = Blueprint(dataclasses.replace(tiny(rows), decoders=("belief",), tied_output=False))
    weights = blueprint.random_weights(0)
    textless = [0, 2, *range(32000, 32100), *range(32100 + added, rows)]
    # Left to itself, this model would write nothing else.
    weights["outputs"]["belief"] *= np.where(np.isin(np.arange(rows), textless), 1000, 1)[:, None]
    jobs = [Scripted(tuple(range(n, n + 5)), (DecodeRequest(),)) for n in range(3, 43, 5)]

    def written(emittable):
        stages = Stages(blueprint, emittable, EOS, {"belief": 10})
        return [t for (belief,) in decode_all(stages, weights, jobs, 8, False) for t in belief]

    assert np.isin(written(np.ones(rows, bool)), textless).all()
    assert not np.isin(written(tokenizer.emittable(rows)), textless).any()
    assert tokenizer.emittable(rows)[32100:].sum() == added


def test_odd_train_times_in_one_batch(woz, small_vocabulary):
    corpus = corpus_at(woz)
    recipe = new_recipe(build({"model.backbone": str(small_vocabulary)}), corpus)
    times = ["soonest", "929", "9:15", "09:15", "dontcare", "sunday"]
    parts = [[*write_state({"train": {"leave": time}})] for time in times]

    class Believing(MttodConversation):
        """Has its belief forced."""

        def next_request(self, written):
            return (
                super().next_request(written)
                if written
                else DecodeRequest(prefix=[*self.belief, EOS])
            )

    conversations = [Believing(recipe, corpus.database, NO_SEARCH, (), True) for _ in times]
    for conversation, belief in zip(conversations, parts, strict=True):
        conversation.observe("a train")
        conversation.belief = recipe.tokenizer.encode(belief)
    blueprint = Blueprint(tiny(recipe.tokenizer.size))
    stages = make_stages(recipe, blueprint, {"belief": 60, "response": 3})
    written = decode_all(stages, blueprint.random_weights(0), conversations, 6, refills=False)
    tokens = [recipe.tokenizer.decode(response)[1] for _, response in written]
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
    (on_other_data,) = workdir.glob("predictions/test-on-data-*.json")
    assert json.loads(on_other_data.read_text()) == before
    assert len({turn["response"] for turns in before.values() for turn in turns}) > 5

    leaked = jtod("predict", "--workdir", workdir, "--data", data, predict__oracle="belief,history")
    assert leaked.json["test"]["standard"]["oracle"] == ["belief", "history"]
    assert json.loads(on_other_data.read_text()) != before
