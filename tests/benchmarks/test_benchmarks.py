import collections
import json
import math
import os
import random
import signal
import time
from pathlib import Path

import pytest

from benchmarks import benchmark, contest, ours, peer_ctranslate2, peer_torch, report
from benchmarks.contest import Contest, Result, one_by_one, race
from benchmarks.contests import QUICK
from benchmarks.main import main
from benchmarks.side import Entry
from benchmarks.worker import Failed, Worker
from benchmarks.workload import Sampler, Trained, shipped
from jtod.recipes.jobs import DecodeRequest
from tests.benchmarks.sides import InThisProcess
from tests.fixtures import EXAMPLE, corpus_at

PRETENDING = "tests.benchmarks.sides:Pretending"
DECODING = {"predict.batch_size": 1, "predict.precision": "float32"}  # to compile least


def test_each_side_races_at_its_fastest_and_a_bad_trial_ends_only_itself():
    choices = {"gear": [1, 3, 2], "fault": [None, "hangs", "dies", "raises"], "BOOST": [1, 2]}
    entries = {
        "jtod": Entry(PRETENDING, (900,)),
        "peer": Entry(PRETENDING, (100,), choices),
        "slow": Entry(PRETENDING, (100,)),
        "broken": Entry(PRETENDING, (100,), {"fault": ["raises"]}),
    }
    results = race(Contest(entries, 1, lambda turns: min(turns, 50)), seconds=600)
    peer = results["peer"].report
    assert (peer["gear"], peer["fault"], peer["BOOST"], peer["turns"]) == (3, None, 2, 50)
    assert results["peer"].speed == pytest.approx(600)
    failed = {trial["fault"]: trial["failed"] for trial in peer["trials"] if "failed" in trial}
    assert failed.keys() == {"hangs", "dies", "raises"}
    assert failed["hangs"] == "it was cut off after 5 s"
    assert results.pop("broken") == "ValueError: no such gear"
    rounds = {name: each.report["turns_per_second"]["rounds"] for name, each in results.items()}
    assert rounds == {"jtod": 3, "peer": 3, "slow": 1}


def test_a_setting_for_which_there_was_no_time_is_named():
    runner = contest.Runner("peer", Entry(PRETENDING, (100,), {"gear": [1, 3]}))
    runner.choose(1, optional_until=0, deadline=time.monotonic() + 600)
    runner.run(1, time.monotonic() + 600)
    runner.close()
    assert runner.result().untried == [{"gear": 3}]


def test_a_process_that_died_while_idle_is_a_failure_like_any_other():
    with Worker() as worker:
        os.kill(worker.wait(worker.call("os:getpid"), 600), signal.SIGKILL)
        worker.call("os:getpid").exception(600)
        with pytest.raises(Failed, match="its process died"):
            worker.wait(worker.call("os:getpid"), 600)


def test_a_contest_ends_in_its_time_whatever_its_sides_do():
    entries = dict.fromkeys(("jtod", "peer"), Entry(PRETENDING, (1,), {"fault": ["hangs"]}))
    began = time.monotonic()
    results = race(Contest(entries, 1, int), seconds=0.5)
    assert time.monotonic() - began < 120
    assert [type(each) for each in results.values()] == [str, str]


def test_a_slow_machine_gets_fewer_turns(monkeypatch):
    monkeypatch.setattr(contest, "Worker", InThisProcess)
    entries = {"jtod": Entry(PRETENDING, (0.2,)), "peer": Entry(PRETENDING, (0.2,))}
    results = race(Contest(entries, 1, lambda turns: min(round(turns), 500)), seconds=10_000)
    assert 170 < results["jtod"].report["turns"] <= 175  # four runs of both take 70% of the time


def test_sides_that_need_a_whole_device_are_timed_one_by_one():
    entries = {"good": Entry(PRETENDING, (4,)), "bad": Entry(PRETENDING, ())}
    results = dict(one_by_one(entries, 8, seconds=600))
    assert results["good"].speed == 4
    assert results["bad"].startswith("TypeError")


def test_the_best_peer_is_the_fastest_and_needs_all_peers():
    speeds = {"jtod": 12, "generate": 2, "ctranslate2": 8}
    sides = {name: Result({}, {}, speed) for name, speed in speeds.items()}
    assert report.headlines({"decode": sides}, None)["decode_vs_best"] == 1.5
    del sides["ctranslate2"]
    assert report.headlines({"decode": sides}, None) == {"decode_vs_generate": 6}


def test_sorting_the_corpus_keeps_each_turn_and_saves_padding(small_vocabulary):
    config = shipped("mttod", "example", model__backbone=str(small_vocabulary), model__tiny=True)
    work = Sampler(corpus_at(EXAMPLE)).for_training(config, Path())
    batches, inputs = work.sorted_batches(8), work.lengths["input"]
    assert sorted(n for batch in batches for n in batch) == list(range(len(work.turns)))
    padded = sum(len(batch) * inputs[list(batch)].max() for batch in batches)
    assert padded < 8 * inputs.reshape(-1, 8).max(1).sum()
    assert work.as_average_turns(work.lengths) == pytest.approx(len(work.turns))


@pytest.fixture(scope="module")
def held(trained, small_vocabulary, tmp_path_factory):
    """The report of the usual contests on tiny models, and the export that the peers read."""
    folder = tmp_path_factory.mktemp("benchmark")
    model = {"model.backbone": str(small_vocabulary), "model.tiny": True}
    model |= {"model.decoder_layers": 1, "model.precision": "float32", "train.dropout": 0}
    sizes = QUICK._replace(dialogues=1, trial_dialogues=1, batch_sizes=(2,), serving_seconds=0.05)
    with pytest.MonkeyPatch.context() as patch:
        for module in (benchmark, contest):
            patch.setattr(module, "Worker", InThisProcess)
        patch.setattr(contest, "_SURE_SECONDS", 0)
        patch.setattr("benchmarks.untrained._peak_gflops", lambda _: 100)
        patch.setattr("benchmarks.serving.USERS", 4)
        patch.setattr(report, "USERS", 4)
        bench = benchmark.Benchmark("example", trained, folder, 3600, model, DECODING, sizes)
        return json.dumps(bench.run(benchmark.USUAL)), folder / "export"


class Forced:
    """A turn whose decoders start from so many tokens of their labels."""

    def __init__(self, example, belief, response):
        self.input_ids, whole = example["input"], len(example["belief"])
        self._requests = [
            DecodeRequest(example["belief"][:belief], limit=whole if belief >= whole else None),
            DecodeRequest(example["response"][:response]),
        ]

    def next_request(self, written):
        return self._requests[len(written)]


def test_the_peers_write_jtods_tokens_from_any_prefix(trained, held):
    run, export = Trained(trained, DECODING), held[1]
    bot, chance = ours.loaded_bot(run), random.Random(0)
    jobs = [
        Forced(example, chance.choice([0, 2, 999]), chance.randint(3, 7))
        for dialogue in bot.corpus.dialogues("train", 3)
        for example in bot.recipe.examples(dialogue, bot.corpus.database)
    ]
    expected = [bot.dispatcher.decode(job).written for job in jobs]
    for peer in (peer_torch, peer_ctranslate2):
        engine = peer.Engine(export, {"precision": "float32", "batch_size": 4, "workers": 2})
        equal = collections.Counter(
            found.written == own
            for found, own in zip(engine.decode_all(jobs), expected, strict=True)
        )
        assert equal[False] <= 1 < equal[True], peer  # rounding may break a near tie


def test_the_whole_benchmark_gives_every_figure(held):
    figures = json.loads(held[0])
    detail = figures.pop("detail")
    assert detail["left_out"] == {}
    assert len(figures.pop("serve_memory_gib")) == 10
    assert figures.keys() == {*report.RATIOS, "median_reply_ms", "serve_64_over_1"}
    assert all(0 <= figure < math.inf for figure in figures.values())
    for name in ("jtod", "generate", "ctranslate2"):
        assert detail["decode"][name].keys() >= {"share_of_equal_turns", "combined"}
        assert detail["latency"][name].keys() >= {"share_of_equal_turns", "median_reply_ms"}
    tried = detail["decode"]["ctranslate2"]["trials"]
    assert {"float32", "int8"} <= {each["precision"] for each in tried if "failed" not in each}


def test_a_workdir_without_a_model_is_refused(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("os.environ", {})
    assert main(["--data", "example", "--workdir", str(tmp_path)]) == 2
    assert str(tmp_path) in capsys.readouterr().err
