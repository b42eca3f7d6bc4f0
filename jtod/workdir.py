"""The folder that holds a run."""

import contextlib
import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from pydantic import TypeAdapter

from jtod.config import Config
from jtod.config.loading import build, read_settings
from jtod.dialogue.schema import Domain, Schema
from jtod.errors import UserError
from jtod.model.architecture import Architecture
from jtod.policy import encoder
from jtod.utils import files, locks

FORMAT_VERSION = 1
ON_OTHER_DATA = "-on-"  # in the name of results on other data than the run's, after the split

# In an exported bot, these paths are relative to its folder.
_INSIDE_A_BOT = ("data.path", "search.documents", "search.extractor")
# Settings that may change without making it another run. The data is compared by its content.
_FREE_SETTINGS = (
    "data.path",
    "data.chats",
    "data.chat_sets",
    "data.synthesize",
    "data.setting",
    "data.version",
    "data.max_dialogues",
    "data.exclude_domains",
    "experiment.",
    "mesh.",
    "model.precision",
    "predict.",
    "profile.",
    "published.",
    "recipe.chat_bias",
    "search.",
    "self_training.",
    "synthesis.",
    "train.attention",
    "train.checkpoint_every",
    "train.compact",
    "train.epochs",
    "train.log_every",
    "train.max_steps",
    "train.microbatches",
    "train.patience",
    "train.remat",
    "train.scan_layers",
)


@dataclass(frozen=True)
class Manifest:
    """All that it takes to rebuild the model and its recipe, besides the config and weights."""

    architecture: Architecture
    schema: Schema
    markers: tuple[str, ...]
    max_tokens: dict[str, int]  # the most that each decoder may write
    data_digest: str  # of the tokenized training and dev turns; empty for an imported model
    format_version: int = FORMAT_VERSION

    def fits(self, domains: Mapping[str, Domain]) -> bool:
        """Whether those have the slots that the model was trained on."""
        own, given = (
            {n: set(d.slots) for n, d in s.items()} for s in (self.schema.domains, domains)
        )
        return own == given


_MANIFEST = TypeAdapter(Manifest)
_METRICS = TypeAdapter(dict[str, dict[str, Any]])


def saved_steps(checkpoints: Path) -> list[int]:
    """On a disk, a checkpoint gets its name when it is whole. In a bucket, it gets a mark."""
    return sorted(
        int(step.name)
        for step in checkpoints.glob("*")
        if step.name.isdigit()
        and (not files.is_remote(step) or (step / "commit_success.txt").exists())
    )


class Workdir:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.config_file = path / "config.yaml"
        self.checkpoints = path / "checkpoints"
        self.logs = path / "logs"
        self.curves_file = self.logs / "curves.jsonl"
        self.metrics_file = path / "metrics.json"
        self.searches = path / "searches"
        self.warm_start = path / "warm-start"
        self.model_folder = path / "model"
        self.weights_file = self.model_folder / "weights.safetensors"
        self.thesaurus = self.model_folder / "thesaurus"
        self._manifest_file = self.model_folder / "manifest.json"
        self._pieces_file = self.model_folder / "spiece.model"
        self.ngrams_file = self.model_folder / "ngrams.npz"

    def predictions_file(self, split: str) -> Path:
        return self.path / "predictions" / f"{split}.json"

    def round_file(self, number: int) -> Path:
        return self.path / "self-training" / f"round-{number}.json"

    def synthesized(self, setting: str) -> Path:
        return self.path / "synthesis" / setting

    def report_file(self, split: str) -> Path:
        return self.path / ("report.html" if split == "test" else f"report-{split}.html")

    @property
    def latest_step(self) -> int | None:
        return max(saved_steps(self.checkpoints), default=None)

    @property
    def is_exported_bot(self) -> bool:
        """Such a workdir has a file of weights in place of checkpoints, and its own tables."""
        return self.weights_file.exists()

    @property
    def is_trained(self) -> bool:
        return self.latest_step is not None or self.is_exported_bot

    def settings(self) -> dict[str, Any]:
        """The saved config, by dotted key."""
        if not self.config_file.exists():
            if (self.path / "jtod.json").exists():
                raise UserError(
                    f"{self.path} is an export for Hugging Face: `import` it, or export the run "
                    "with --bot"
                )
            raise UserError(f"{self.path} holds no run: it has no config.yaml")
        saved = files.read_yaml(self.config_file)
        version = saved.get("format_version") if isinstance(saved, dict) else None
        if not isinstance(version, int):
            raise UserError(f"{self.path} is no workdir: jtod did not write its config.yaml")
        if version > FORMAT_VERSION:
            raise UserError(f"{self.path} has format {version}, which needs a newer jtod")
        settings = read_settings(self.config_file)
        for key in _INSIDE_A_BOT if self.is_exported_bot else ():
            inside = self.path / str(settings.get(key))
            if settings.get(key) and (key != "search.extractor" or inside.exists()):  # or a name
                settings[key] = str(inside)
        return settings

    def check(self, config: Config) -> None:
        """Refuses a folder whose content a run with `config` would spoil."""
        if self.path.exists() and not self.path.is_dir():
            raise UserError(f"the workdir {self.path} is a file")
        if not self.config_file.exists():
            for name in ("checkpoints", "model", "predictions", "metrics.json", "report.html"):
                if (self.path / name).exists():
                    raise UserError(
                        f"{self.path} has {name} but no config.yaml; choose another workdir"
                    )
            return
        saved = build(self.settings()).flat()
        self.metrics()  # a damaged file would otherwise be found after decoding
        for key, value in config.flat().items():
            if self.is_trained and value != saved.get(key) and not key.startswith(_FREE_SETTINGS):
                raise self.different_run(f"its {key} is {saved.get(key)}, not {value}")

    def different_run(self, difference: str) -> UserError:
        return UserError(f"{self.path} holds a different run: {difference}; choose another workdir")

    def locked(self) -> contextlib.AbstractContextManager[None]:
        return locks.locked(self.path)

    def save_config(self, config: Config) -> None:
        content = {"format_version": FORMAT_VERSION, **config.model_dump(mode="json")}
        files.write(self.config_file, yaml.safe_dump(content, sort_keys=False, allow_unicode=True))

    def save_model(self, manifest: Manifest, pieces: bytes) -> None:
        files.write(self._pieces_file, pieces)
        files.write(self._manifest_file, _MANIFEST.dump_json(manifest, indent=1))

    def save_thesaurus(self, model: str) -> None:
        """A copy, so that a trained bot needs neither the hub nor its cache."""
        if not all((self.thesaurus / name).exists() for name in encoder.FILES):
            for name, content in encoder.packed(model).items():
                files.write(self.thesaurus / name, content)

    def thesaurus_files(self) -> list[Path]:
        copies = [self.thesaurus / name for name in encoder.FILES]
        if not all(copy.exists() for copy in copies):
            remedy = "export the bot" if self.is_exported_bot else "run `train` on this workdir"
            raise UserError(f"{self.thesaurus} is incomplete; {remedy} again to restore it")
        return copies

    def load_model(self) -> tuple[Manifest, bytes]:
        """The manifest and the SentencePiece model of a trained run."""
        if not self.is_trained:
            raise UserError(f"{self.path} has no checkpoint; train first")
        with files.reading(self._manifest_file):
            manifest = _MANIFEST.validate_json(self._manifest_file.read_bytes())
        with files.reading(self._pieces_file):
            return manifest, self._pieces_file.read_bytes()

    def save_ngrams(self, tables: dict[str, np.ndarray]) -> None:
        content = io.BytesIO()
        np.savez_compressed(content, allow_pickle=False, **tables)
        files.write(self.ngrams_file, content.getvalue())

    def load_ngrams(self) -> dict[str, np.ndarray]:
        """The tables that draft each decoder's output. An imported model has none."""
        if not self.ngrams_file.exists():
            return {}
        with files.reading(self.ngrams_file):
            return dict(np.lib.npyio.NpzFile(io.BytesIO(self.ngrams_file.read_bytes())))

    def curves(self) -> list[dict[str, Any]]:
        text = files.read_text(self.curves_file) if self.curves_file.exists() else ""
        return [json.loads(line) for line in text.split("\n")[:-1]]  # a kill may cut the last

    def metrics(self) -> dict[str, Any]:
        """By split."""
        if not self.metrics_file.exists():
            return {}
        with files.reading(self.metrics_file):
            return _METRICS.validate_python(files.read_json(self.metrics_file))
