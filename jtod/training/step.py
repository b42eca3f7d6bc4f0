"""The optimiser, and the one compiled step that applies it."""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
import optax
from jax import Array
from jax.sharding import Mesh

from jtod.config import TrainConfig
from jtod.errors import UserError
from jtod.model.attention import PLAIN, Kernel
from jtod.model.dropout import NO_DROPOUT, Dropout
from jtod.model.stacks import Execution
from jtod.model.t5 import Blueprint, Weights
from jtod.recipes.objective import Losses, standard_losses
from jtod.runtime import devices, sharding
from jtod.training.loss import Rows, Terms, mean_losses, summed_losses, token_counts

_ADAM_EPSILON = 1e-6
_LEAST_SCALE = 0.02
_LEAST_HEAD_SCALE = 0.4  # a new head starts far smaller than it must become
# A loop over the layers compiles sooner, but copies what each keeps for its gradient.
_MOST_LAYERS_UNROLLED = 12


class TrainState(NamedTuple):
    weights: Weights
    optimizer: optax.OptState


def learning_rate(train: TrainConfig, step: int, steps: int) -> float:
    """A linear warm-up, and then a linear decay or a constant. It is above 0 at every step."""
    rising = int(train.warmup * steps)
    left = (steps - step) / (steps - rising) if train.schedule == "linear" else 1
    return train.learning_rate * min((step + 1) / (rising + 1), left)


def make_optimizer(train: TrainConfig) -> optax.GradientTransformation:
    """Clipping and AdamW, without the learning rate, which the training step applies."""
    return optax.chain(
        optax.clip_by_global_norm(train.clip_norm),
        optax.scale_by_adam(b2=train.beta2, eps=_ADAM_EPSILON),
        optax.add_decayed_weights(train.weight_decay) if train.weight_decay else optax.identity(),
    )


def state_shapes(blueprint: Blueprint, train: TrainConfig) -> TrainState:
    weights = blueprint.shapes
    return TrainState(weights, jax.eval_shape(make_optimizer(train).init, weights))


def state_sharding(shapes: TrainState, mesh: Mesh) -> TrainState:
    weights, moments = shapes
    return TrainState(sharding.for_weights(weights, mesh), sharding.for_moments(moments, mesh))


def first_state(weights: Weights, train: TrainConfig, mesh: Mesh) -> TrainState:
    init = make_optimizer(train).init
    placed = sharding.put_weights(weights, mesh)
    moments = sharding.for_moments(jax.eval_shape(init, placed), mesh)
    return TrainState(placed, jax.jit(init, out_shardings=moments)(placed))


def compacted(state: TrainState, mesh: Mesh) -> TrainState:
    """With Adam's moments in a form that compresses ninefold. The old ones' buffers are donated.

    The first moment is forgotten, as it would be after some twenty steps. The second is rounded to
    a power of two, which changes the size of a weight's next updates by under a quarter.
    """

    def compact(optimizer: optax.OptState) -> optax.OptState:
        first, second = (optax.tree.get(optimizer, name) for name in ("mu", "nu"))
        rounded = jax.tree.map(lambda x: jax.lax.reduce_precision(x, 8, 0), second)
        return optax.tree.set(optimizer, mu=optax.tree.zeros_like(first), nu=rounded)

    placing = state_sharding(state, mesh).optimizer
    program = jax.jit(compact, out_shardings=placing, donate_argnums=0, keep_unused=True)
    return state._replace(optimizer=program(state.optimizer))


def _attention_kernel(blueprint: Blueprint, train: TrainConfig, mesh: Mesh) -> Kernel:
    if train.attention == "plain":
        return PLAIN
    width = blueprint.arch.d_kv
    if blueprint.compute.platform == "tpu":
        raise UserError("train.attention=fused is for NVIDIA GPUs, and not for a TPU")
    if blueprint.compute.platform == "gpu" and (width < 16 or width.bit_count() > 1):
        raise UserError(f"train.attention=fused needs heads of width 16, 32, 64..., not {width}")
    from jtod.model.fused_attention import FUSED

    return sharding.on_each_device(FUSED, mesh)


def _execution(blueprint: Blueprint, train: TrainConfig, mesh: Mesh) -> Execution:
    is_deep = blueprint.arch.encoder_layers > _MOST_LAYERS_UNROLLED
    scan = is_deep if train.scan_layers is None else train.scan_layers
    kernel = _attention_kernel(blueprint, train, mesh)
    return Execution(scan, train.remat, kernel, sharding.by_rows(mesh))


def _over_microbatches(work: Callable[[Rows], optax.Params], batch: Rows) -> optax.Params:
    """The sum of `work(rows)` over the batch's first axis."""
    count = len(batch["input"]["ids"])

    def one(number: Array) -> optax.Params:
        return work(jax.tree.map(lambda rows: rows[number], batch))

    if count == 1:
        return one(jnp.int32(0))
    zeros = optax.tree.zeros_like(jax.eval_shape(one, jnp.int32(0)))
    return jax.lax.fori_loop(
        0, count, lambda number, total: optax.tree.add(total, one(number)), zeros
    )


def _scaled(name: str, updates: optax.Updates, weights: optax.Params) -> optax.Updates:
    least = _LEAST_HEAD_SCALE if name in ("span_head", "extra_heads") else _LEAST_SCALE
    return optax.scale_by_param_block_rms(least).update(updates, optax.EmptyState(), weights)[0]


def compile_step(
    blueprint: Blueprint, train: TrainConfig, mesh: Mesh, losses: Losses | None = None
) -> jax.stages.Wrapped:
    """A function from (state, batch, learning rate, dropout key) to the next state and the losses.

    The old state's buffers are donated to the new one.
    """
    optimizer, how = make_optimizer(train), _execution(blueprint, train, mesh)
    losses = losses or standard_losses(blueprint.arch.decoders, blueprint.arch.span_tags, train)
    boosts = dict.fromkeys(("embedding", "outputs"), train.embedding_boost)

    def train_step(
        state: TrainState, batch: Rows, rate: float, key: Array
    ) -> tuple[TrainState, Terms]:
        counts = token_counts(losses, batch)  # of the whole batch, on all devices

        def loss(weights: Weights, rows: Rows) -> tuple[Array, Terms]:
            model, dropout = blueprint.bind(weights), Dropout.of(train.dropout, key)
            terms = mean_losses(losses, summed_losses(model, losses, rows, dropout, how), counts)
            return terms["loss"], terms

        gradient = jax.grad(loss, has_aux=True)
        grads, terms = _over_microbatches(lambda rows: gradient(state.weights, rows), batch)
        with jax.named_scope("optimizer"):
            grads = jax.lax.with_sharding_constraint(grads, sharding.for_moments(grads, mesh))
            updates, moments = optimizer.update(grads, state.optimizer, state.weights)
            if train.parameter_scaling:  # T5 was pretrained so, and its tensors differ 500-fold
                updates = {n: _scaled(n, updates[n], part) for n, part in state.weights.items()}
            weights = {
                name: optax.tree.add_scale(part, -rate * boosts.get(name, 1), updates[name])
                for name, part in state.weights.items()
            }
            return TrainState(weights, moments), terms | {"gradient_norm": optax.tree.norm(grads)}

    whole, kept = sharding.replicated(mesh), state_sharding(state_shapes(blueprint, train), mesh)
    return jax.jit(
        train_step,
        in_shardings=(kept, sharding.by_rows(mesh, axis=1), whole, whole),
        out_shardings=(kept, whole),
        donate_argnums=0,
        compiler_options=devices.compiler_options(blueprint.compute.platform),
    )


def compile_evaluation(
    blueprint: Blueprint, train: TrainConfig, mesh: Mesh, losses: Losses
) -> Callable[[Weights, Rows], tuple[Terms, Terms]]:
    """(weights, batch) to the summed losses and their token counts, without dropout."""
    how = _execution(blueprint, train, mesh)

    def evaluate(weights: Weights, batch: Rows) -> tuple[Terms, Terms]:
        model = blueprint.bind(weights)
        sums = _over_microbatches(
            lambda rows: summed_losses(model, losses, rows, NO_DROPOUT, how), batch
        )
        return sums, token_counts(losses, batch)

    return jax.jit(
        evaluate,
        in_shardings=(sharding.for_weights(blueprint.shapes, mesh), sharding.by_rows(mesh, axis=1)),
        out_shardings=sharding.replicated(mesh),
        compiler_options=devices.compiler_options(blueprint.compute.platform),
    )
