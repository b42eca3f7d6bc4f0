"""Orbax checkpoints, one folder a step: the two newest, and the best on dev."""

import contextlib
import logging
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

import jax
import numpy as np
import orbax.checkpoint as ocp
from etils import epath
from jax.sharding import Mesh

from jtod.errors import UserError
from jtod.model.t5 import Weights
from jtod.runtime import hosts, sharding
from jtod.training.checksums import checksum
from jtod.training.step import TrainState, state_sharding
from jtod.utils import files
from jtod.workdir import saved_steps

logger = logging.getLogger(__name__)

_NEWEST_KEPT = 2
_SECONDS_BEFORE_TRIES = (0, 1)  # so that a passing fault of the storage is not taken for damage
_DELETING = "deleting-"


def _placed(shapes: Any, placing: Any) -> Any:
    return jax.tree.map(
        lambda leaf, lies: jax.ShapeDtypeStruct(leaf.shape, leaf.dtype, sharding=lies),
        shapes,
        placing,
    )


def _cause(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__


class Checkpoints:
    """Reading changes nothing. To write, hold the workdir's lock and enter this as a context."""

    def __init__(self, folder: Path) -> None:
        self._folder = epath.Path(folder if files.is_remote(folder) else folder.absolute())
        self._orbax = ocp.AsyncCheckpointer(ocp.CompositeCheckpointHandler())
        self._background = ThreadPoolExecutor(1)
        self._pending: list[Future[None]] = []

    def __enter__(self) -> Self:
        hosts.as_leader(self._clear_leftovers)
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.wait()
        finally:
            self._background.shutdown()

    @property
    def steps(self) -> list[int]:
        return saved_steps(self._folder)

    @property
    def latest(self) -> int | None:
        return max(self.steps, default=None)

    @property
    def best(self) -> int:
        """The step with the highest dev score, or the latest if none has one."""
        return self._ranked()[0]

    def dev_score(self, step: int) -> float | None:
        with contextlib.suppress(UserError, KeyError, TypeError):
            return float(files.read_json(self._dev_score_file(step))["merit"])
        return None

    def replace_dev_scores(self, scores: Mapping[int, float]) -> None:
        """For a run that goes on to choose by another score. Other steps are left without one."""
        for step, score in scores.items():
            files.write_json(self._dev_score_file(step), {"merit": score})
        for step in set(self.steps) - scores.keys():
            self._dev_score_file(step).unlink(missing_ok=True)

    def save(self, step: int, items: Mapping[str, Any]) -> None:
        """Returns once the arrays are copied; writing goes on in the background."""
        self.wait()
        sums = {name: checksum(tree) for name, tree in items.items()}
        trees = {name: ocp.args.StandardSave(tree) for name, tree in items.items()}
        with self._writing(step):
            everything = ocp.args.Composite(**trees, checksums=ocp.args.JsonSave(sums))
            self._orbax.save(self._folder / str(step), args=everything)
        self._pending.append(self._background.submit(self._finish, step))

    def record_dev_score(self, step: int, dev_score: float | None) -> None:
        """Once the step is saved, records its dev score and deletes what is no longer needed."""
        if hosts.is_leader():
            self._pending.append(self._background.submit(self._record_and_prune, step, dev_score))

    def keep_only_the_needed(self) -> None:
        """Of a finished run, that is the last checkpoint and the weights of the best."""
        self.wait()
        hosts.as_leader(self._delete_unneeded)

    def raise_failure(self) -> None:
        """Raises the error of a background save that has failed. It waits for no save."""
        while self._pending and self._pending[0].done():
            self._pending.pop(0).result()

    def wait(self) -> None:
        while self._pending:
            self._pending.pop(0).result()

    def resume(self, shapes: TrainState, mesh: Mesh) -> tuple[int, TrainState]:
        """The newest checkpoint that is whole. Newer ones are set aside."""
        targets = _placed(shapes, state_sharding(shapes, mesh))._asdict()
        step, items = self._first_whole(self.steps[::-1], targets)
        hosts.as_leader(lambda: self._set_aside_after(step))
        return step, TrainState(**items)

    def load_weights(
        self, shapes: Weights, mesh: Mesh | None, step: int | None = None
    ) -> tuple[int, Weights]:
        """By default, those of the best checkpoint that is whole. With no mesh, in NumPy arrays."""
        if step is not None and step not in self.steps:
            raise UserError(f"{self._folder} has no step {step}, only {self.steps}")
        candidates = self._ranked() if step is None else [step]
        if mesh is None:
            target = jax.tree.map(lambda leaf: np.empty(leaf.shape, leaf.dtype), shapes)
        else:
            target = _placed(shapes, sharding.for_weights(shapes, mesh))
        step, items = self._first_whole(candidates, {"weights": target})
        return step, items["weights"]

    def _dev_score_file(self, step: int) -> Any:
        return self._folder / str(step) / "metrics" / "metrics"

    def _ranked(self) -> list[int]:
        dev_scores = {step: self.dev_score(step) for step in self.steps}
        if not dev_scores:
            raise UserError(f"{self._folder} holds no checkpoint")
        return sorted(
            dev_scores,
            key=lambda s: (dev_scores[s] is not None, dev_scores[s] or 0, s),
            reverse=True,
        )

    def _first_whole(
        self, steps: Sequence[int], targets: Mapping[str, Any]
    ) -> tuple[int, dict[str, Any]]:
        faults: list[str] = []
        for step in steps:
            for pause in _SECONDS_BEFORE_TRIES:
                time.sleep(pause)
                try:
                    items, cause = self._load(step, targets), ""
                except Exception as error:  # Orbax and TensorStore raise the base kind too
                    cause = _cause(error)
                if not hosts.on_any(bool(cause)):
                    for fault in faults:
                        logger.warning("Warning: %s. Step %d takes its place", fault, step)
                    return step, items
            faults.append(f"cannot read the checkpoint {self._folder / str(step)}: {cause}")
        raise UserError(faults[0])

    def _load(self, step: int, targets: Mapping[str, Any]) -> dict[str, Any]:
        folder = self._folder / str(step)
        wanted = {name: ocp.args.StandardRestore(tree) for name, tree in targets.items()}
        items = dict(self._orbax.restore(folder, args=ocp.args.Composite(**wanted)))
        if (folder / "checksums").exists():  # the first release wrote none
            sums = files.read_json(folder / "checksums" / "metadata")
            for name in wanted:
                if checksum(items[name]) != sums[name]:
                    raise ValueError(f"the checksum of its {name} is wrong")
        return {name: items[name] for name in wanted}

    @contextlib.contextmanager
    def _writing(self, step: int) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if hosts.is_leader():
                with contextlib.suppress(OSError):
                    self._clear_leftovers()
            kept = "none is" if self.latest is None else f"that of step {self.latest} is"
            raise UserError(
                f"cannot write the checkpoint of step {step} in {self._folder}, and {kept} kept: "
                + _cause(error)
            ) from error

    def _finish(self, step: int) -> None:
        with self._writing(step):
            self._orbax.wait_until_finished()

    def _record_and_prune(self, step: int, dev_score: float | None) -> None:
        if step not in self.steps:  # its save failed
            return
        if dev_score is not None:
            files.write_json(self._dev_score_file(step), {"merit": dev_score})
        for old in set(self.steps[:-_NEWEST_KEPT]) - {self.best}:
            self._delete(self._folder / str(old))

    def _delete_unneeded(self) -> None:
        for step in self.steps[:-1]:
            if step != self.best:
                self._delete(self._folder / str(step))
            elif (moments := self._folder / str(step) / "optimizer").exists():
                moments.rmtree()

    def _delete(self, folder: epath.Path) -> None:
        """Deletes a checkpoint so that a kill cannot leave a part that passes for a whole one."""
        if files.is_remote(folder):
            (folder / "commit_success.txt").unlink(missing_ok=True)
        else:
            folder = folder.rename(folder.with_name(_DELETING + folder.name))
        folder.rmtree()

    def _set_aside_after(self, whole: int) -> None:
        for step in (step for step in self.steps if step > whole):
            place = self._folder.parent / "damaged" / f"{step}-{uuid.uuid4().hex[:6]}"
            place.parent.mkdir(exist_ok=True)
            (self._folder / str(step)).rename(place)
            logger.warning("The damaged checkpoint is set aside as %s", place)

    def _clear_leftovers(self) -> None:
        whole = set(map(str, self.steps))
        for entry in self._folder.glob("*"):
            name = entry.name.removeprefix(_DELETING).partition(".orbax-checkpoint-tmp")[0]
            if name.isdigit() and entry.name not in whole:
                entry.rmtree()
