"""The models that a config names for a synthesis, trained first where they have to be."""

import logging
from pathlib import Path
from typing import NamedTuple

import jax

from jtod import cache
from jtod import config as configs
from jtod.config import PARTS, Config
from jtod.corpora.chat_sets.blend import Blend, Ingredients
from jtod.corpora.corpus import Corpus
from jtod.errors import UserError
from jtod.run import Run
from jtod.search.base import Search
from jtod.synthesis.models import Detector, GuidedUser, OwnChatbot, Transition
from jtod.synthesis.roles import Cast, Chatbot
from jtod.workdir import Workdir

logger = logging.getLogger(__name__)

_INHERITED = (
    "data.path",
    "data.version",
    "data.rules",
    "data.chat_sets",
    "model.precision",
    "mesh.",
)


class Casting(NamedTuple):
    cast: Cast
    names: dict[str, str]  # by role
    digest: str


def open_cast(config: Config, corpus: Corpus, search: Search, folder: Path) -> Casting:
    """Models that are given as configs are trained, or resumed, in `folder`."""
    chatbot = _foreign_chatbot(config, search)
    roles = PARTS if chatbot else (*PARTS, "chatbot")
    given = {role: _resolved(config, role, folder) for role in roles}
    untrained = {role: (workdir, own) for role, (workdir, own) in given.items() if own}
    ingredients = Ingredients(corpus, config.data.chat_sets if untrained else ())
    for role, (workdir, own) in untrained.items():
        logger.info("The %s model is in %s", role, workdir.path)
        Run(own, workdir, Blend(ingredients, own.data.blend) if own.data.blend else corpus).train()
        jax.clear_caches()

    detector = Detector(given["detector"][0], config)
    user = GuidedUser(given["user"][0], config)
    transition = Transition(given["transition"][0], config)
    chatbot = chatbot or OwnChatbot(given["chatbot"][0], config, search)
    names = detector.name, user.name, transition.name, chatbot.name
    return Casting(
        Cast(detector.is_chat, user.write, transition.write, chatbot.answer),
        dict(zip((*PARTS, "chatbot"), names, strict=True)),
        cache.digest(detector.digest, user.digest, transition.digest, chatbot.digest),
    )


def _foreign_chatbot(config: Config, search: Search) -> Chatbot | None:
    if config.synthesis.chatbot_kind == "huggingface":
        from jtod.synthesis.huggingface import HuggingFaceChatbot

        return HuggingFaceChatbot(config, search)
    if config.synthesis.chatbot_kind == "openai":
        from jtod.synthesis.endpoint import EndpointChatbot

        return EndpointChatbot(config.synthesis, search)
    return None


def _resolved(config: Config, role: str, folder: Path) -> tuple[Workdir, Config | None]:
    """The role's workdir, with the config to train it by unless it was given trained."""
    name = getattr(config.synthesis, role)
    if Path(name).is_dir():
        Workdir(Path(name)).settings()
        Workdir(Path(name)).load_model()
        return Workdir(Path(name)), None
    settings = configs.read_settings(configs.find(name))
    settings |= {key: value for key, value in config.flat().items() if key.startswith(_INHERITED)}
    if config.model.tiny:  # a trial of the whole chain
        settings |= {k: v for k, v in config.flat().items() if k.startswith(("model.", "train."))}
        settings["train.best_by"] = "loss"
    own, workdir = configs.build(settings), Workdir(folder / role)
    if own.recipe.name != (wanted := role if role in PARTS else "pivotbot"):
        raise UserError(f"synthesis.{role} needs a config with recipe.name={wanted}")
    workdir.check(own)
    return workdir, own
