"""Orbax checkpoints: the two newest, and the best on dev."""

from pathlib import Path
from typing import Any, Self

import jax
import orbax.checkpoint as ocp
from jax.sharding import Sharding

from jtod.errors import UserError
from jtod.model.t5 import Weights
from jtod.training.step import TrainState


def _merit(metrics: dict[str, float]) -> float:
    return metrics["merit"]


class Checkpoints:
    def __init__(self, folder: Path, read_only: bool = False) -> None:
        policies = ocp.checkpoint_managers
        kept = [
            policies.LatestN(2),
            policies.BestN(get_metric_fn=_merit, n=1, keep_checkpoints_without_metrics=False),
        ]
        options = ocp.CheckpointManagerOptions(
            best_fn=_merit,
            preservation_policy=policies.AnyPreservationPolicy(kept),
            cleanup_tmp_directories=not read_only,
        )
        self._folder = folder
        self._manager = ocp.CheckpointManager(folder.absolute(), options=options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._manager.close()  # waits for a save in progress

    @property
    def latest(self) -> int | None:
        return self._manager.latest_step()

    @property
    def best(self) -> int:
        """The step with the highest merit, or the latest if none was judged."""
        step = self._manager.best_step() or self.latest
        if step is None:
            raise UserError(f"{self._folder} holds no checkpoint")
        return step

    def save(self, step: int, state: TrainState, merit: float | None) -> None:
        """Returns once the state is copied; writing goes on in the background."""
        items = {name: ocp.args.StandardSave(tree) for name, tree in state._asdict().items()}
        metrics = None if merit is None else {"merit": merit}
        self._manager.save(step, args=ocp.args.Composite(**items), metrics=metrics, force=True)

    def load_state(self, step: int, shapes: TrainState, sharding: Sharding) -> TrainState:
        return TrainState(**self._load(step, shapes._asdict(), sharding))

    def load_weights(self, step: int, shapes: Weights, sharding: Sharding) -> Weights:
        return self._load(step, {"weights": shapes}, sharding)["weights"]

    def _load(self, step: int, shapes: dict[str, Any], sharding: Sharding) -> dict[str, Any]:
        targets = jax.tree.map(
            lambda leaf: jax.ShapeDtypeStruct(leaf.shape, leaf.dtype, sharding=sharding), shapes
        )
        items = {name: ocp.args.StandardRestore(tree) for name, tree in targets.items()}
        try:
            return dict(self._manager.restore(step, args=ocp.args.Composite(**items)))
        except Exception as error:  # Orbax and TensorStore raise many kinds, the base one too
            cause = str(error).strip().partition("\n")[0][:200]
            raise UserError(
                f"cannot read the checkpoint {self._folder / str(step)}: {cause}"
            ) from error
