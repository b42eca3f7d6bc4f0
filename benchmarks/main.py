"""jtod beside its peers, as one JSON object."""

import argparse
import json
import logging
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.benchmark import SHARES, USUAL, Benchmark
from benchmarks.contests import QUICK, Sizes
from benchmarks.worker import Failed
from jtod.config.loading import parse_overrides
from jtod.errors import UserError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="benchmarks/run.sh", description=__doc__)
    add = parser.add_argument
    add("--data", required=True, metavar="PATH", help="a copy of MultiWOZ")
    add("--workdir", type=Path, metavar="DIR", help="a trained run; by default it trains one")
    add("--backbone", default="google-t5/t5-small", help="of new models (default: %(default)s)")
    add(
        "--only",
        nargs="+",
        choices=list(SHARES),
        default=USUAL,
        metavar="CONTEST",
        help=f"of %(choices)s (default: {' '.join(USUAL)})",
    )
    add("--minutes", type=float, default=27, help="to end within (default: %(default)s)")
    add("--quick", action="store_true", help="one round of a few turns, whose figures are rough")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="for jtod's decoding")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(arguments)
    logger = logging.getLogger("benchmarks")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # the sides share a GPU
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    # A side that is killed leaves its locks to the tracker, which would warn of them.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    os.environ["TQDM_DISABLE"] = "1"
    # jtod keeps freed memory mapped (see jtod/runtime/heap.py), so the peers do too.
    os.environ.update(MALLOC_MMAP_MAX_="0", MALLOC_TRIM_THRESHOLD_=str(2**40), MALLOC_ARENA_MAX="1")
    try:
        with tempfile.TemporaryDirectory() as folder:
            benchmark = Benchmark(
                *(args.data, args.workdir, Path(folder), 60 * args.minutes),
                model={"model.backbone": args.backbone},
                settings=parse_overrides(args.set),
                sizes=QUICK if args.quick else Sizes(),
            )
            print(json.dumps(benchmark.run(args.only), indent=1))
    except (UserError, Failed) as error:
        print("error:", error, file=sys.stderr)
        return error.exit_status if isinstance(error, UserError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
