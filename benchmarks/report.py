"""From the contests' results to the figures of the report."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from benchmarks.contest import OURS, Result
from benchmarks.contests import EXACT
from benchmarks.serving import USERS
from jtod.dialogue.types import Prediction
from jtod.scoring.scorer import Scorer

# Each ratio is jtod's speed in a contest over that of the fastest of these peers. It is given only
# if all of them have a result, as the missing one might have been the fastest.
RATIOS = {
    "train_vs_torch_best": ("train", ["torch_best"]),
    "decode_vs_best": ("decode", ["ctranslate2", "generate"]),
    "latency_vs_best": ("latency", ["ctranslate2", "generate"]),
    "train_vs_reference": ("train", ["reference"]),
    "decode_vs_generate": ("decode", ["generate"]),
    "decode_vs_ctranslate2": ("decode", ["ctranslate2"]),
    "latency_vs_generate": ("latency", ["generate"]),
    "latency_vs_ctranslate2": ("latency", ["ctranslate2"]),
}


def headlines(results: Mapping[str, Mapping[str, Result]], serve: Any) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for key, (contest, peers) in RATIOS.items():
        if (sides := results.get(contest, {})).keys() >= {OURS, *peers}:
            figures[key] = round(sides[OURS].speed / max(sides[peer].speed for peer in peers), 2)
    if live := results.get("latency", {}).get(OURS):
        figures["median_reply_ms"] = live.report["median_reply_ms"]
    if serve:
        crowd = serve["users"][str(USERS)]
        figures["serve_64_over_1"] = crowd["times_one_user"]
        figures["serve_memory_gib"] = [each["resident_gib"] for each in crowd["rounds"]]
    return figures


def _turns(result: Result) -> Sequence[object]:
    """Without their spans, which CTranslate2 does not find."""
    turns = (turn for dialogue in result.written.values() for turn in dialogue)
    return [replace(t, spans=None) if isinstance(t, Prediction) else t for t in turns]


def side_by_side(results: Mapping[str, Result], scorer: Scorer | None) -> dict[str, Any]:
    """Each side's report, with how it compares. The `scorer` is for sides that predict."""
    reports = {name: dict(result.report) for name, result in results.items()}
    exact = results.get(EXACT) or (results.get(OURS) if "no_draft" in results else None)
    for name, own in results.items():
        if OURS in results and name not in (OURS, EXACT):
            reports[name]["jtod_is_faster_by"] = round(results[OURS].speed / own.speed, 2)
        if exact and own is not exact:
            equal = [a == b for a, b in zip(_turns(own), _turns(exact), strict=True)]
            reports[name]["share_of_equal_turns"] = round(sum(equal) / len(equal), 3)
        if scorer:
            reports[name]["combined"] = round(scorer.score(own.written).summary["combined"], 1)
    return reports


def use_of_device(result: Result, gflop_a_turn: float, peaks: Mapping[str, int]) -> dict[str, Any]:
    rate = gflop_a_turn * result.speed
    share = rate / max(1, peaks[result.report["precision"]])
    return {"model_gflops": round(rate, 1), "share_of_peak": round(share, 3)}
