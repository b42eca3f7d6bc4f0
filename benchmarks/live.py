"""A served bot under load, a long dialogue and a search, as one JSON object."""

import argparse
import itertools
import json
import random
import statistics
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks import serving
from benchmarks.contest import spread
from benchmarks.workload import Trained
from jtod.search.documents import read_passages
from jtod.search.local import LocalIndex


def _milliseconds(seconds: Sequence[float]) -> dict[str, float]:
    return spread([1000 * each for each in seconds])


def _long_dialogue(port: int, script: Sequence[str]) -> dict[str, float]:
    """The same few messages again and again, so that early and late turns compare."""
    messages = list(itertools.islice(itertools.cycle(script[:5]), 200))
    seconds = [each.seconds for each in serving.play(port, messages)]
    parts = {"turns_21_to_50": seconds[20:50], "turns_171_to_200": seconds[170:]}
    return {name: round(1000 * statistics.median(part)) for name, part in parts.items()}


def _searches(documents: Path) -> dict[str, Any]:
    """Each query is one to eight words of some passage."""
    began, chance = time.perf_counter(), random.Random(0)
    passages = read_passages(documents)
    search = LocalIndex("", passages, results=3)
    report = {"passages": len(passages), "seconds_to_index": round(time.perf_counter() - began, 1)}
    seconds = []
    for passage in chance.choices(passages, k=300):
        query = " ".join(chance.choices(passage.text.split(), k=chance.randint(1, 8)))
        began = time.perf_counter()
        search(query)
        seconds.append(time.perf_counter() - began)
    return report | {"milliseconds": _milliseconds(seconds)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.live", description=__doc__)
    parser.add_argument("--workdir", type=Path, required=True, metavar="DIR")
    parser.add_argument("--documents", type=Path, metavar="PATH", help="to time a local search")
    args = parser.parse_args()
    trained = Trained(args.workdir, {})
    scripts = serving.scripts_of(trained)
    with serving.served(trained) as server:
        report = {
            "seconds_until_ready": server.seconds_until_ready,
            "users": serving.under_load(server, scripts, serving.ROUND_SECONDS),
            "long_dialogue_milliseconds": _long_dialogue(server.port, scripts[0]),
        }
    if args.documents:
        report["search"] = _searches(args.documents)
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    main()
