"""The config of the run that `model.warm_start` has trained first."""

from jtod.config import Config
from jtod.config.loading import build, find, read_settings
from jtod.errors import UserError

_INHERITED = (
    *("seed", "data.path", "data.version", "data.rules", "data.max_dialogues"),
    *("data.exclude_domains", "data.train_sample", "data.generate", "data.paraphrase"),
    *("data.chat_sets", "model.backbone", "model.tiny", "model.precision", "mesh."),
)
_OF_THE_SPLITS = ("data.chats", "data.setting", "data.split_seed")


def warm_start_config(config: Config) -> Config | None:
    """It reads the run's own training dialogues, so a few-shot run stays one."""
    name = config.model.warm_start
    if not name or config.model.start_from:
        return None
    own = config.flat()
    settings = read_settings(find(name))
    settings |= {key: value for key, value in own.items() if key.startswith(_INHERITED)}
    if config.data.chats_for != "test":
        settings |= {key: own[key] for key in _OF_THE_SPLITS}
    if config.model.tiny:  # a trial of the whole chain
        settings |= {key: value for key, value in own.items() if key.startswith("train.")}
        settings["self_training.rounds"] = 0
    warm = build(settings)
    if warm.model.warm_start:
        raise UserError(f"model.warm_start: {name} has a warm start of its own")
    return warm
