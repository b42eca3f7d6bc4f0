"""Twin t5-base on one GPU or TPU, beside PyTorch: python -m benchmarks.accelerator --data PATH

The weights are random, so only the config's tokenizer has to be at hand. On a CPU this rehearses
the same steps with a tiny model, and its figures mean nothing.
"""

import argparse
import dataclasses
import importlib.util
import json
import multiprocessing
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.contest import Result, one_by_one
from benchmarks.side import Entry
from benchmarks.workload import Sampler, shipped
from jtod.config.loading import parse_overrides
from jtod.corpora.load import open_corpus
from jtod.model.architecture import Architecture, tiny

_T5_BASE = Architecture(32128, 768, 64, 3072, heads=12, encoder_layers=12, decoder_layers=12)
_BATCH, _STEPS, _DIALOGUES = 256, 10, 1000


def _prepare(tokenizer: str, data: str, folder: Path) -> dict[str, Any]:
    """Writes a random backbone and the peers' copies of it, and describes the device."""
    import jax
    import numpy as np

    from benchmarks import untrained
    from jtod.exchange.hf_export import save_t5
    from jtod.model.t5 import Blueprint
    from jtod.recipes.tokenizer import load_pieces

    small = dataclasses.replace(tiny(_T5_BASE.vocab_size), d_kv=16)
    arch = small if jax.default_backend() == "cpu" else _T5_BASE
    arch, random = dataclasses.replace(arch, decoders=("belief",)), np.random.default_rng(0)
    weights = jax.tree.map(
        lambda x: random.standard_normal(x.shape, np.float32) * 0.02 + (x.ndim == 1),
        Blueprint(arch).shapes,
    )
    save_t5(folder / "backbone", arch, weights, "belief")
    (folder / "backbone" / "spiece.model").write_bytes(load_pieces(tokenizer))
    config = shipped("mttod", data, model__backbone=str(folder / "backbone"))
    untrained.save_for_peers(config, folder)
    return untrained.describe_device()


def _entries(data: str, folder: Path, platform: str) -> tuple[dict[str, Entry], float]:
    """With the model GFLOP of training on an average turn."""
    batch, steps, dialogues = (8, 2, 2) if platform == "cpu" else (_BATCH, _STEPS, _DIALOGUES)
    settings = {"model__backbone": str(folder / "backbone"), "train__batch_size": batch}
    settings["train__max_shapes"] = 1 if platform == "cpu" else 4
    paper = shipped("mttod", data, **settings)
    sampler = Sampler(open_corpus(paper.data))
    work = sampler.for_training(paper, folder, steps * batch // 8)
    fused = shipped("mttod", data, train__attention="fused", **settings)
    decoding = sampler.for_decoding(paper, folder, dialogues), "bfloat16", 2 * batch

    # Each holds memory until its turn ends, so those that need nearly all of it come last.
    entries = {"decode": Entry("benchmarks.untrained:Decoding", decoding)}
    if platform != "tpu" and importlib.util.find_spec("torch"):
        for name, compiled in (("torch_eager", False), ("torch_compiled", True)):
            setting: dict[str, Any] = {"precision": ["bfloat16"], "compiled": [compiled]}
            entries[name] = Entry("benchmarks.peer_torch:Training", (work, True), setting)
    entries["jtod"] = Entry("benchmarks.untrained:Training", (work,))
    if platform != "tpu":
        fused_work = dataclasses.replace(work, config=fused)
        entries["jtod_fused"] = Entry("benchmarks.untrained:Training", (fused_work,))
    return entries, work.training_gflop_a_turn


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, metavar="PATH", help="a copy of MultiWOZ")
    parser.add_argument("--config", default="mttod-fast", help="names the tokenizer's backbone")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--seconds", type=int, default=600, help="default: %(default)s")
    args, began = parser.parse_args(), time.monotonic()
    os.environ |= {"XLA_PYTHON_CLIENT_PREALLOCATE": "false", "TQDM_DISABLE": "1"}
    tokenizer = shipped(args.config, args.data, **parse_overrides(args.set)).model.backbone
    with tempfile.TemporaryDirectory() as scratch:
        with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as worker:
            machine = worker.submit(_prepare, tokenizer, args.data, Path(scratch)).result()
        entries, gflop = _entries(args.data, Path(scratch), machine["backend"])
        is_exclusive = machine["backend"] == "tpu"  # only one process can hold a TPU
        outcomes: dict[str, Result | str] = {}
        for names in [[name] for name in reversed(entries)] if is_exclusive else [list(entries)]:
            left = args.seconds - (time.monotonic() - began)
            for name, outcome in one_by_one({name: entries[name] for name in names}, _STEPS, left):
                outcomes[name] = outcome
                print(name, outcome, file=sys.stderr, flush=True)
    results = {name: each for name, each in outcomes.items() if not isinstance(each, str)}
    summary: dict[str, Any] = {"device": machine["device"]}
    for name in sorted(results.keys() & {"jtod", "jtod_fused"}):
        own, suffix = results[name], name.removeprefix("jtod")
        gflops = gflop * own.speed
        summary[f"share_of_peak{suffix}"] = round(gflops / machine["peak_gflops"]["bfloat16"], 3)
        if peers := [each.speed for peer, each in results.items() if peer.startswith("torch")]:
            summary[f"train_vs_torch_best{suffix}"] = round(own.speed / max(peers), 2)
    if decode := results.get("decode"):
        summary["decode_seconds"] = round(decode.report["turns"] / decode.speed, 1)
    summary["left_out"] = {name: why for name, why in outcomes.items() if name not in results}
    detail = {name: each.report for name, each in results.items()}
    print(json.dumps(summary | {"detail": {"machine": machine, **detail}}, indent=1))
    return 0 if "jtod" in results else 1


if __name__ == "__main__":
    sys.exit(main())
