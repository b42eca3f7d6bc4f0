"""Reading users' files, with errors that name the file, and writing ours in one piece."""

import contextlib
import gzip
import importlib.util
import json
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, cast

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from jtod.errors import UserError

Source = Path | zipfile.Path


class LooseRecord(BaseModel):
    """A JSON object whose keys may be in any case, and which may have others."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _in_any_case(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {key.strip().lower(): value for key, value in given.items()}


def is_remote(path: object) -> bool:
    return str(path).startswith("gs://")


def location(text: str) -> Path:
    """A local path, or a gs:// one that acts like it."""
    if not is_remote(text):
        return Path(text)
    if not importlib.util.find_spec("gcsfs"):
        raise UserError(f"{text} needs jtod's `gcs` extra")
    from etils import epath

    return cast(Path, epath.Path(text))


def described(fault: Mapping[str, Any]) -> str:
    """One of a `ValidationError`'s."""
    where = ".".join(map(str, fault["loc"]))
    return f"{where}{': ' * bool(where)}{fault['msg'].removeprefix('Value error, ')}"


@contextlib.contextmanager
def reading(place: object) -> Iterator[None]:
    """Blames `place` for a file that is missing, cut short or malformed."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise UserError(f"{place} is not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise UserError(f"cannot read {place}: {error.strerror or error}") from error
    except ValidationError as error:
        raise UserError(f"{place}: {described(error.errors()[0])}") from error
    except json.JSONDecodeError as error:
        raise UserError(f"{place} is not valid JSON: {error}") from error
    except yaml.YAMLError as error:
        raise UserError(f"{place} is not valid YAML: {error}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise UserError(f"{place} is damaged: {error}") from error


def read_text(source: Source) -> str:
    """UTF-8 text, unpacked if the name ends in .gz."""
    with reading(source):
        data = source.read_bytes()
        is_packed = source.name.lower().endswith(".gz")
        return (gzip.decompress(data) if is_packed else data).decode("utf-8-sig")


def read_exported_text(source: Source) -> tuple[str, str]:
    """Text as Excel saves it, in UTF-8, UTF-16 or Windows-1252, and the name of its encoding."""
    with reading(source):
        data = source.read_bytes()
    if data.isascii():  # nothing to decide, and bs4 takes a tenth of a second to import
        return data.decode(), "utf-8"
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"


def numbered_lines(source: Source) -> Iterator[tuple[str, str]]:
    """The lines that are not blank, each after its place for a message."""
    # Not splitlines(): JSON may hold U+2028 inside a string.
    for number, line in enumerate(re.split("[\r]?\n|\r", read_text(source)), 1):
        if line.strip():
            yield f"{source}, line {number}", line


def read_json(source: Source) -> Any:
    with reading(source):
        return json.loads(read_text(source))


class _StrictLoader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would keep only the last."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        names = [key.value for key, _ in node.value]
        for index, (key, _) in enumerate(node.value):
            if key.value in names[:index]:
                raise yaml.YAMLError(f"line {key.start_mark.line + 1} repeats '{key.value}'")
        return node


def read_yaml(source: Source) -> Any:
    with reading(source):
        return yaml.load(read_text(source), _StrictLoader)


def write(path: Path, content: str | bytes) -> None:
    """Readers see the old file or the new one, never a part."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    try:
        if is_remote(path):
            path.write_bytes(data)  # an object appears only when it is whole
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror or error}") from error


@contextlib.contextmanager
def new_folder(destination: Path) -> Iterator[Path]:
    """A folder to fill, which gets that name only when it is whole."""
    if destination.exists() and (not destination.is_dir() or any(destination.iterdir())):
        raise UserError(f"{destination} exists and is not an empty folder; export to a new one")
    try:
        destination = destination.resolve()
        destination.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".export-") as scratch:
            yield Path(scratch) / "model"
            (Path(scratch) / "model").replace(destination)
    except OSError as error:
        raise UserError(f"cannot write {destination}: {error.strerror}") from error


def write_json(path: Path, content: object) -> None:
    write(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")
