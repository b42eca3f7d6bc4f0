"""The models that a config names for the three roles."""

from pathlib import Path

from jtod.config import ROLES, ModelKind, Role, SynthesisConfig
from jtod.errors import UserError
from jtod.synthesis.endpoint import EndpointModel
from jtod.synthesis.huggingface import load_model
from jtod.synthesis.roles import LanguageModel

_LOADERS = {"huggingface": load_model, "openai": EndpointModel}


def load_models(config: SynthesisConfig) -> dict[Role, LanguageModel]:
    """A model that plays several roles is loaded once."""
    loaded: dict[tuple[ModelKind, str], LanguageModel] = {}
    for role in ROLES:
        kind, name = speaker = config.speaker(role)
        if speaker not in loaded:
            loaded[speaker] = _LOADERS[kind](name, config)
        if role != "chatbot" and not loaded[speaker].follows_instructions:
            raise UserError(f"{name} is an encoder-decoder, which can only be synthesis.chatbot")
    return {role: loaded[config.speaker(role)] for role in ROLES}


def model_names(config: SynthesisConfig) -> dict[str, str]:
    """By role, for the output's credit."""
    return {role: _credited(*config.speaker(role)) for role in ROLES}


def _credited(kind: ModelKind, name: str) -> str:
    if kind == "openai":
        return f"{name}, at an OpenAI-compatible endpoint"
    return Path(name).name if Path(name).is_absolute() else name
