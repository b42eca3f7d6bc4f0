"""A trained run as stock Hugging Face T5 folders."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import jinja2
import numpy as np
import safetensors.numpy

from jtod.config import RECIPES
from jtod.decoding.predictor import Backlog, Predictor
from jtod.dialogue.database import NOT_LOOKED_UP
from jtod.exchange.example import example_turn
from jtod.exchange.exported import EXTRA_HEADS_FILE, SPAN_HEAD_FILE, Description, write_description
from jtod.exchange.hf_export import save_t5, save_tokenizer
from jtod.exchange.trained import TrainedModel, make_stages
from jtod.model.t5 import Weights
from jtod.recipes.base import Conversation
from jtod.recipes.jobs import Decoded
from jtod.recipes.tokenizer import EOS, PAD
from jtod.runtime import sharding
from jtod.utils import files
from jtod.workdir import ON_OTHER_DATA

_SCRIPT = Path(__file__).with_name("chat_script.py")
_CARDS = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("cards")),
    trim_blocks=True,
    keep_trailing_newline=True,
)


def export(model: TrainedModel, step: int | None, destination: Path) -> int:
    """Returns the step, which is by default the best."""
    arch, config = model.manifest.architecture, model.config
    domains = model.manifest.schema.domains
    with files.new_folder(destination) as folder:
        step, on_device = model.weights(step)
        weights = jax.device_get(on_device)
        example = example_turn(model, _decoder(model, on_device))
        for name in arch.decoders:
            save_t5(folder / name, arch, weights, name)
            save_tokenizer(folder / name, model.recipe.tokenizer)
            files.write_json(folder / name / "generation_config.json", _generation(model, name))
            files.write_json(folder / name / "example.json", example.tokens[name])
        if head := weights.get("span_head"):
            _save_heads(folder / SPAN_HEAD_FILE, {"": head})
        if heads := weights.get("extra_heads"):
            _save_heads(folder / EXTRA_HEADS_FILE, {f"{n}.": head for n, head in heads.items()})
        settings = {
            key: value
            for key, value in config.flat().items()
            if key.startswith(("recipe.", "data.rules", "data.version"))
        }
        write_description(folder, Description(model.manifest, settings, step))
        # The other cards and the script spell out a recipe's input, which a user's may change.
        card_name = config.recipe.name if config.recipe.name in RECIPES else "custom"
        has_script = card_name not in ("custom", "reader") and config.recipe.writes_replies
        card = _CARDS.get_template(f"{card_name}.md.jinja").render(
            backbone="a tiny random T5" if config.model.tiny else Path(config.model.backbone).name,
            step=step,
            recipe=config.recipe,
            schema=model.manifest.schema,
            decoders=arch.decoders,
            user=repr(example.user),
            db=example.prediction.db or NOT_LOOKED_UP,
            tables=[n for n, d in domains.items() if d.slots and d.key in d.slots + d.answer],
            architecture=arch,
            has_script=has_script,
            scores=_own_scores(model, step),
        )
        files.write(folder / "README.md", card)
        if has_script:
            files.write(folder / "chat.py", _SCRIPT.read_bytes())
    return step


def _save_heads(file: Path, heads: Weights) -> None:
    """As PyTorch names and lays out linear layers."""
    tensors = {f"{name}bias": head["bias"] for name, head in heads.items()}
    tensors |= {f"{n}weight": np.ascontiguousarray(head["kernel"].T) for n, head in heads.items()}
    files.write(file, safetensors.numpy.save(tensors))


def _own_scores(model: TrainedModel, step: int) -> list[dict[str, Any]]:
    own = (scores for name, scores in model.workdir.metrics().items() if ON_OTHER_DATA not in name)
    return [scores for scores in own if scores.get("step") == step]


def _decoder(model: TrainedModel, weights: Weights) -> Callable[[Conversation], Decoded]:
    """In float32, as `transformers` decodes."""
    stages = make_stages(model.manifest, model.recipe, "float32")
    predictor, loaded = Predictor(stages, sharding.one_device(), 1), stages.load(weights)

    def decode(conversation: Conversation) -> Decoded:
        backlog: Backlog[Conversation] = Backlog()
        backlog.add(conversation)
        ((_, decoded),) = predictor.decode(loaded, backlog)
        return decoded

    return decode


def _generation(model: TrainedModel, decoder: str) -> dict[str, Any]:
    emittable = model.recipe.tokenizer.emittable(model.manifest.architecture.vocab_size)
    biases = [[[token], bias] for token, bias in model.recipe.token_bias().items()]
    return {
        **({"sequence_bias": biases} if biases else {}),
        "decoder_start_token_id": PAD,
        "pad_token_id": PAD,
        "eos_token_id": EOS,
        "max_length": 1 + model.manifest.max_tokens[decoder],
        "suppress_tokens": np.flatnonzero(~emittable).tolist(),
    }
