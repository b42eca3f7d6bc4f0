"""The files and models that a config reads, and where each goes in a bundle."""

import json
import os
from pathlib import Path
from typing import Any

import huggingface_hub
import ml_dtypes
import safetensors.numpy

from jtod.config import ROLES, Config, loading
from jtod.config.warm_start import warm_start_config
from jtod.corpora.chat_sets.sources import PINNED
from jtod.corpora.download import fetch_into
from jtod.corpora.load import open_corpus
from jtod.corpora.multiwoz.download import fetch
from jtod.errors import UserError
from jtod.model.pretrained import read_tensors
from jtod.policy import encoder
from jtod.utils import cache, files, hub
from launch.bundling.start import UNPACKED

_BACKBONE = "model.backbone"
_REVISION = "0" * 40  # the hub's cache wants one, and these files may be of none
_SPEAKER_FILES = ["*.json", "*.safetensors", "*.model", "*.txt", "*.jinja"]


class Inputs:
    def __init__(self, scratch: Path, as_bfloat16: bool) -> None:
        self._scratch, self._as_bfloat16 = scratch, as_bfloat16
        self.data: dict[str, Path] = {}  # by their place in the archive
        self.models: dict[str, Path] = {}
        self.configs: dict[str, dict[str, Any]] = {}  # by their place in the unpacked bundle
        self.moved: dict[str, str] = {}  # by what a user may call them

    def add_run(self, name: str, given: dict[str, Any]) -> str:
        """Returns the place of its config."""
        settings = loading.read_settings(loading.find(name)) | given
        config = loading.load_config(name, given)
        _ = config.recipe.recipe_class  # refuses one that only a saved run names
        open_corpus(config.data)  # a wrong path should show here, not on the other machine
        if config.data.path is None:
            settings["data.path"] = str(fetch(config.data.version))
        if warm := warm_start_config(config):
            first = str(config.model.warm_start)
            own = loading.read_settings(loading.find(first)) | {_BACKBONE: warm.model.backbone}
            settings["model.warm_start"] = self._add_config(first, own, config.model.tiny)
        if config.data.weave or (warm and warm.data.weave):
            settings["data.chat_sets"] = list(map(_chat_set, config.data.chat_sets))
        if config.data.synthesize or any(key.startswith("synthesis.") for key in settings):
            self._add_speakers(config)
        return self._add_config(name, settings, config.model.tiny)

    def _add_speakers(self, config: Config) -> None:
        """The hub's models that play a synthesis's roles."""
        for kind, name in dict.fromkeys(map(config.synthesis.speaker, ROLES)):
            if kind == "huggingface" and not Path(name).is_dir():
                hub.find_file(name, "config.json")
                folder = huggingface_hub.snapshot_download(name, allow_patterns=_SPEAKER_FILES)
                own = (file for file in Path(folder).iterdir() if file.is_file())
                self._add_model(name, {file.name: file for file in own})

    def _add_config(self, name: str, settings: dict[str, Any], is_tiny: bool) -> str:
        config = loading.build(settings)
        flat, model = config.flat(), config.model
        own = {k: self._carried(k, flat[k], v) for k, v in settings.items() if k != _BACKBONE}
        needs_weights = not model.start_from or config.recipe.vocabulary == "extended"
        own[_BACKBONE] = self._add_backbone(model.backbone, needs_weights and not is_tiny)
        thesaurus = flat.get("recipe.thesaurus")
        if thesaurus and not Path(thesaurus).is_dir():
            self._add_model(thesaurus, {n: hub.find_file(thesaurus, n) for n in encoder.FILES})
        # A run's default workdir is named after its config's file.
        place = f"configs/{len(self.configs)}/{Path(name).name.removesuffix('.yaml')}.yaml"
        self.configs[place] = own
        return self._note(name, place)

    def _carried(self, key: str, value: Any, as_given: Any = None) -> Any:
        """The setting's value in the bundle. In a built config, every path is absolute."""
        if isinstance(value, list):
            return [self._carried(key, item) for item in value]
        if not isinstance(value, str) or not (source := Path(value)).is_absolute():
            return value
        if not source.exists():
            raise UserError(f"{key}: {value} does not exist")
        known = {path: place for place, path in self.data.items()}
        place = known.get(source, f"{len(known)}/{source.name}")
        self.data[place] = source
        if isinstance(as_given, str):
            self._note(as_given, f"data/{place}")
        return self._note(value, f"data/{place}")

    def _add_backbone(self, backbone: str, needs_weights: bool) -> str:
        tokenizer = hub.find_file(backbone, "spiece.model", "tokenizer.json")
        members = {tokenizer.name: tokenizer}
        if needs_weights:
            members |= self._converted(backbone)
        if not Path(backbone).is_dir():
            self._add_model(backbone, members)
            return backbone
        folder = Path(backbone).resolve()
        place = f"folders/{cache.digest(str(folder))}/{folder.name}"
        self.models |= {f"{place}/{name}": file for name, file in members.items()}
        return self._note(backbone, f"models/{place}")

    def _converted(self, backbone: str) -> dict[str, Path]:
        """As one safetensors file, which needs no PyTorch, however it was published."""
        folder = self._scratch / cache.digest(backbone)
        if not folder.exists():
            published = files.read_json(hub.find_file(backbone, "config.json"))
            # Otherwise transformers, in the benchmark, would compute in the file's type.
            files.write(folder / "config.json", json.dumps(published | {"dtype": "float32"}))
            tensors = read_tensors(backbone)
            if self._as_bfloat16:
                tensors = {name: each.astype(ml_dtypes.bfloat16) for name, each in tensors.items()}
            safetensors.numpy.save_file(tensors, folder / "model.safetensors", {"format": "pt"})
        return {file.name: file for file in folder.iterdir()}

    def _add_model(self, name: str, members: dict[str, Path]) -> None:
        """In the layout of the hub's cache, so that a workdir keeps the model's public name."""
        place = f"hub/models--{name.replace('/', '--')}"
        files.write(self._scratch / "revision", _REVISION)
        self.models[f"{place}/refs/main"] = self._scratch / "revision"
        self.models |= {f"{place}/snapshots/{_REVISION}/{n}": file for n, file in members.items()}

    def _note(self, given: str, place: str) -> str:
        for name in (given, Path(given).name):
            self.moved.setdefault(os.path.normpath(name), f"{UNPACKED}/{place}")
        return f"{UNPACKED}/{place}"


def _chat_set(name: str) -> str:
    if name not in PINNED:
        return name
    folder = cache.folder("chat-sets")
    fetch_into(folder, [PINNED[name]], name, "data.chat_sets")
    return str(folder / PINNED[name].name)
