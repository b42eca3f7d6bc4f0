"""Who takes part in each contest, with which choices, and on what."""

import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.contest import OURS, Contest
from benchmarks.serving import ROUND_SECONDS
from benchmarks.side import Entry
from benchmarks.workload import Sampler, Trained, shipped

EXACT = "jtod_float32"  # whose turns the others' are compared with
_EXACT_SETTINGS = {"predict.precision": "float32"}

Choices = dict[str, Any]  # the values that a side tries, by their name


class Sizes(NamedTuple):
    """The most that is timed. On an accelerator, the first three are eight times as much."""

    dialogues: int = 200  # decoded together
    trial_dialogues: int = 128  # of which only the first turn is taken
    batch_sizes: tuple[int, ...] = (32, 16, 64)  # to try, of which jtod tries the first two
    live_dialogues: int = 8
    training_steps: int = 5  # odd, so that the trial's step is one of them
    rounds: int = 3
    serving_seconds: float = ROUND_SECONDS
    compiles: bool = True  # whether PyTorch tries torch.compile, which takes minutes


QUICK = Sizes(8, 8, (8, 4), 1, training_steps=1, rounds=1, serving_seconds=1, compiles=False)


class Contests:
    def __init__(
        self, data: str, sampler: Sampler, folder: Path, backend: str, sizes: Sizes
    ) -> None:
        self._data, self._sampler, self._folder = data, sampler, folder
        self._is_cpu, self._sizes = backend == "cpu", sizes
        self._scale, self._cores = 1 if self._is_cpu else 8, len(os.sched_getaffinity(0))
        self._entry = functools.partial(Entry, rounds=sizes.rounds)

    def train(self, name: str, model: Mapping[str, Any], has_peers: bool) -> Contest:
        config = shipped(name, self._data, **model)
        work = self._sampler.for_training(config, self._folder / "untrained")
        entries = {OURS: self._entry("benchmarks.untrained:Training", (work,))}
        if has_peers:
            peer = "benchmarks.peer_torch:Training"
            choices: Choices = {"precision": ["float32", "bfloat16"]}
            choices["compiled"] = sorted({False, self._sizes.compiles})
            entries["reference"] = Entry(peer, (work, False), {"precision": ["float32"]}, rounds=1)
            entries["torch_best"] = self._entry(peer, (work, True), choices)
        most = self._sizes.training_steps
        return Contest(
            entries, 1, lambda turns: int(max(1, min(most, turns // config.train.batch_size)))
        )

    def decode(self, trained: Trained) -> Contest:
        sizes = {"batch_size": [self._scale * size for size in self._sizes.batch_sizes]}
        workers = {"workers": sorted({1, min(2, self._cores), self._cores if self._is_cpu else 1})}
        own = {"predict.batch_size": self._sizes.batch_sizes[:2]} if self._is_cpu else {}
        return self._in_batches(self._sides("Predicting", trained, own, sizes, workers | sizes))

    def latency(self, trained: Trained) -> Contest:
        threads = {"threads": sorted({self._cores, 1}, reverse=True)} if self._is_cpu else {}
        return self._live(self._sides("Chatting", trained, {}, {}, threads))

    def drafting(self, trained: Trained) -> Contest:
        return self._in_batches(self._with_and_without_drafts("Predicting", trained))

    def drafting_live(self, trained: Trained) -> Contest:
        return self._live(self._with_and_without_drafts("Chatting", trained))

    def host(self, model: Mapping[str, Any]) -> Contest:
        """The Python work alone, in the batches of an accelerator."""
        test, side = self._sampler.test, "benchmarks.host:HostWork"
        entries = {
            name: Entry(side, (shipped(config, self._data, **model), test), rounds=1)
            for name, config in (("paper", "mttod-small"), ("fast", "mttod-fast"))
        }
        return Contest(entries, test[:1], lambda _: test)

    def _in_batches(self, entries: dict[str, Entry]) -> Contest:
        trial = self._sampler.trial(self._scale * self._sizes.trial_dialogues, turns=1)
        most = self._scale * self._sizes.dialogues
        return Contest(entries, trial, functools.partial(self._sampler.test_dialogues, most))

    def _live(self, entries: dict[str, Entry]) -> Contest:
        most = self._sizes.live_dialogues
        trial = self._sampler.trial(min(2, most))
        return Contest(entries, trial, functools.partial(self._sampler.test_dialogues, most))

    def _with_and_without_drafts(self, task: str, trained: Trained) -> dict[str, Entry]:
        side, plain = f"benchmarks.ours:{task}", trained.with_settings({"predict.draft": False})
        return {OURS: self._entry(side, (trained,)), "no_draft": self._entry(side, (plain,))}

    def _sides(
        self, task: str, trained: Trained, own: Choices, torch: Choices, ctranslate2: Choices
    ) -> dict[str, Entry]:
        """A precision that a peer does not have on this device fails its trial at once."""
        ours, peer = f"benchmarks.ours:{task}", f"benchmarks.peers:{task}"
        own = {"predict.precision": ["float32", "int8"], **own} if self._is_cpu else own
        own = {key: values for key, values in own.items() if key not in trained.settings}
        torch = {"precision": ["float32", "bfloat16", *["int8"] * self._is_cpu], **torch}
        others = ["int16"] if self._is_cpu else ["bfloat16", "int8_bfloat16"]
        ctranslate2 = {"precision": ["float32", "int8", *others], **ctranslate2}
        if self._is_cpu and "avx512f" in Path("/proc/cpuinfo").read_text():
            ctranslate2["CT2_FORCE_CPU_ISA"] = ["AVX2", "AVX512"]  # by itself, it takes the first
        given = trained, self._folder / "export"
        return {
            OURS: self._entry(ours, (trained,), own, compiles=True),
            EXACT: Entry(ours, (trained.with_settings(_EXACT_SETTINGS),), rounds=0),
            "ctranslate2": self._entry(
                peer, (*given, "benchmarks.peer_ctranslate2:Engine"), ctranslate2
            ),
            "generate": self._entry(peer, (*given, "benchmarks.peer_torch:Engine"), torch),
        }
