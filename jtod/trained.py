"""A trained run, opened for decoding."""

from jax.sharding import Mesh

from jtod import devices
from jtod.config import Config, build
from jtod.decoding.stages import Stages
from jtod.model.t5 import Blueprint, Weights
from jtod.recipes.mttod import Mttod
from jtod.recipes.tokenizer import EOS, Tokenizer
from jtod.training.checkpoints import Checkpoints
from jtod.workdir import Manifest, Workdir


def make_stages(manifest: Manifest, recipe: Mttod, precision: str) -> Stages:
    arch = manifest.architecture
    blueprint = Blueprint(arch, devices.decoding_dtype(precision))
    return Stages(blueprint, recipe.tokenizer.emittable(arch.vocab_size), EOS, manifest.max_tokens)


class TrainedModel:
    """`config` is by default the one that the workdir holds."""

    def __init__(self, workdir: Workdir, mesh: Mesh, config: Config | None = None) -> None:
        self.workdir, self._mesh = workdir, mesh
        self.config = config or build(workdir.settings())
        self.manifest, pieces = workdir.load_model()
        tokenizer = Tokenizer(pieces, self.manifest.markers)
        self.recipe = Mttod(self.config.recipe, self.manifest.schema, tokenizer)
        self.stages = make_stages(self.manifest, self.recipe, self.config.model.precision)

    def weights(self, step: int | None = None) -> Weights:
        """By default those of the best checkpoint."""
        with Checkpoints(self.workdir.checkpoints, read_only=True) as checkpoints:
            shapes, whole = self.stages.blueprint.shapes, devices.replicated(self._mesh)
            return checkpoints.load_weights(step or checkpoints.best, shapes, whole)
