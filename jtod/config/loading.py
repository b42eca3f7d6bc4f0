"""Finding and reading config files, and building a checked `Config` from their settings."""

import contextlib
import functools
import itertools
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from pydantic import (
    ValidationError,
)

from jtod.config import (
    CHAT_SETS,
    EXAMPLES,
    RECIPE_FORMS,
    RECIPES,
    ROLES,
    Config,
    UnimportedRecipe,
    find_recipe,
    flatten,
    listed,
    settings_class,
)
from jtod.errors import UserError, nearest
from jtod.utils import files, user_code

# A wheel carries the shipped configs inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parents[1]
SHIPPED = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"

_PATHS = (
    *("data.path", "data.chats", "data.chat_sets"),
    *("model.start_from", "search.documents", "synthesis.personas"),
)
_NAMES_OR_PATHS = (
    *(f"synthesis.{model}" for model in ("model", *ROLES)),
    "search.extractor",
    "model.warm_start",
)
_NO_PATHS = {"data.path": (*EXAMPLES,), "data.chat_sets": (*CHAT_SETS, "example-chat")}


class GridRow(NamedTuple):
    """A config that is one row of a paper's table. docs/experiments.md has a grid's format."""

    extends: str
    settings: dict[str, Any]


def _grid_rows(file: Path) -> Iterator[tuple[str, GridRow]]:
    grid = files.read_yaml(file)
    axes: list[list[Any]] = [[("", {}), *axis.items()] for axis in grid["axes"]]
    by_name = {
        "-".join(word for word, _ in choice if word): [tree for _, tree in choice]
        for choice in itertools.product(*axes)
    }
    for table in grid["tables"]:
        for name, figures in table["rows"].items():
            published = dict(zip(table["columns"], figures, strict=True), source=table["source"])
            trees = [*by_name[name], {"published": published}]
            settings = dict(itertools.chain(*map(flatten, trees)))
            yield f"{file.parent.name}/{name}", GridRow(grid["extends"], settings)


@functools.cache
def shipped() -> Mapping[str, Path | GridRow]:
    """The shipped configs, by name."""
    found: dict[str, Path | GridRow] = {}
    for file in sorted(SHIPPED.rglob("*.yaml")):
        name = file.relative_to(SHIPPED).with_suffix("").as_posix()
        found.update(_grid_rows(file) if file.stem == "grid" else {name: file})
    return found


def find(name: str, beside: Path = Path()) -> Path | GridRow:
    """The file of that name, or else the shipped config."""
    if (beside / name).is_file():
        return beside / name
    if name in shipped():
        return shipped()[name]
    raise UserError(f"'{name}' is neither a file nor a shipped config{nearest(name, shipped())}")


class _SavedName(str):
    """A recipe's name from a run's folder, which may be somebody else's."""


def read_settings(path: Path | GridRow, _heirs: tuple[Path, ...] = ()) -> dict[str, Any]:
    """A config's settings by dotted key, on top of those of the config that it extends."""
    if isinstance(path, GridRow):
        return read_settings(shipped()[path.extends]) | path.settings
    if path.resolve() in _heirs:
        raise UserError(f"{path} extends itself")
    tree = files.read_yaml(path) or {}
    if not isinstance(tree, dict):
        raise UserError(f"{path} should map settings to their values")
    # A workdir's config.yaml is a config too.
    is_saved = tree.pop("format_version", None) is not None
    is_saved |= any((path.parent / name).exists() for name in ("model/manifest.json", "jtod.json"))
    parent = tree.pop("extends", None)
    heirs = (*_heirs, path.resolve())
    inherited = read_settings(find(str(parent), path.parent), heirs) if parent else {}
    own = {k: v for k, v in flatten(tree) if v is not None or k not in Config.model_fields}
    settings = inherited | (_without_trained_roles(own) if is_saved else own)
    if is_saved and "recipe.name" in settings:
        settings["recipe.name"] = _SavedName(settings["recipe.name"])
    return settings


def _without_trained_roles(saved: dict[str, Any]) -> dict[str, Any]:
    """The first release saved the configs of the models that it trained for a synthesis."""
    if "synthesis.detector" not in saved:
        return saved
    roles = ["detector", "user", "transition"]
    roles += ["chatbot", "chatbot_kind"] if saved.get("synthesis.chatbot_kind") == "jtod" else []
    retired = ["data.blend", *(f"synthesis.{name}" for name in roles)]
    return {key: value for key, value in saved.items() if key not in retired}


def parse_overrides(assignments: Sequence[str]) -> dict[str, Any]:
    """Values stay text until their setting's type reads them, but for `null` and [lists]."""
    settings: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise UserError(f"--set takes key=value, not '{assignment}'")
        with files.reading(f"the value of {key}"):
            is_yaml = value == "null" or (value.startswith("[") and value.endswith("]"))
            settings[key.strip()] = yaml.safe_load(value) if is_yaml else value
    return settings


def _anchored(key: str, value: Any) -> Any:
    """With any path made absolute, as a saved config must mean the same from any folder."""
    if isinstance(value, list | tuple):
        return [_anchored(key, item) for item in value]
    if key not in _PATHS + _NAMES_OR_PATHS or not isinstance(value, str):
        return value
    if not value or value in _NO_PATHS.get(key, ()) or files.is_remote(value):
        return value
    path = os.path.realpath(os.path.expanduser(value))  # noqa: PTH111 (pathlib's may raise)
    return path if key in _PATHS or os.path.exists(path) else value  # noqa: PTH110 (likewise)


def _is_another_recipes_default(name: str, value: object) -> bool:
    """The first release saved the settings of all recipes, whichever one a run had."""
    for owner in RECIPES:
        if name in (settings := settings_class(owner)).model_fields:
            with contextlib.suppress(ValidationError):
                if settings.model_validate({name: value}) == settings():
                    return True
            raise UserError(f"recipe.{name} is only for recipe.name={owner}")
    return False


def build(settings: Mapping[str, Any]) -> Config:
    """This imports no user's recipe, so `settings` may come from anywhere."""
    recipe = settings_class(settings.get("recipe.name", "mttod"))
    valid = [key for key in Config().flat() if not key.startswith("recipe.")]
    valid += [f"recipe.{name}" for name in recipe.model_fields]
    tree: dict[str, Any] = {}
    for key, value in settings.items():
        path = key.split(".")
        is_recipes = path[0] == "recipe" and len(path) > 1  # its own settings may be nested
        if key not in valid and not (
            is_recipes and (path[1] in recipe.model_fields or recipe is UnimportedRecipe)
        ):
            if is_recipes and _is_another_recipes_default(path[1], value):
                continue
            raise UserError(f"unknown setting '{key}'{nearest(key, valid)}")
        branch = tree
        for name in path[:-1]:
            if not isinstance(branch := branch.setdefault(name, {}), dict):
                raise UserError(f"unknown setting '{key}'{nearest(key, valid)}")
        branch[path[-1]] = _anchored(key, listed(value) if key == "data.chat_sets" else value)
    try:
        return Config.model_validate(tree)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"][:2]))
        given = f" {settings[key]!r}" if key in settings else ""
        cause = first["msg"].removeprefix("Value error, ")
        raise UserError(f"bad value{given} for {key}: {cause}" if key else cause) from error


def overridden(saved: Mapping[str, Any], given: Mapping[str, Any] | None = None) -> Config:
    """With the caller's own settings on top. Only a recipe that those name is imported."""
    own = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in flatten(given or {})}
    name = str(own.get("recipe.name", "mttod"))
    if find_recipe(name) is None:
        user_code.import_named("recipe.name", RECIPE_FORMS, name)
    return build({**saved, **own})


def load_config(
    source: str | os.PathLike[str], settings: Mapping[str, Any] | None = None
) -> Config:
    """A shipped config such as "quickstart", or a YAML file, with `settings` as for --set.

    A recipe that the file names is imported, unless the file is one that a run saved.
    """
    read = read_settings(find(os.fspath(source)))
    own = {key: value for key, value in read.items() if not isinstance(value, _SavedName)}
    return overridden(read, {**own, **(settings or {})})
