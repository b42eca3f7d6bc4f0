"""The PivotBot authors' MultiWOZChat files, of which only the chat turns and their places count."""

import re
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from jtod.config import Setting
from jtod.corpora.corpus import Split, plain_id
from jtod.errors import Problems, UserError
from jtod.utils import files
from jtod.utils.markup import without_markup

_STEMS: dict[Split, str] = {"train": "train", "dev": "valid", "test": "test"}
_SNIPPET_NUMBER = re.compile(r"(?:^|(?<=; ))_\d+ \|(?: |$)")


class ChatTurn(NamedTuple):
    user: str
    system: str
    query: str
    knowledge: str


Outline = list[ChatTurn | None]  # a dialogue's turns, with None for each task turn


class _Line(files.LooseRecord):
    id: str
    task: Literal["taskbot", "chitchat"]
    context: str
    response: str
    query: str | None = None
    knowledge: str | None = None

    def chat_turn(self) -> ChatTurn:
        knowledge = _SNIPPET_NUMBER.sub("", without_markup(self.knowledge or ""))
        user = self.context.rpartition(" EOS ")[2]
        return ChatTurn(user, self.response, self.query or "", knowledge)


def find_files(path: Path, setting: str) -> dict[Split, Path]:
    """A folder's SETTING-train, -valid and -test files, or the one file that `path` is."""
    if not path.exists():
        raise UserError(f"data.chats: {path} does not exist")
    if path.is_file():
        return {"train": path}
    if not (found := _of_setting(path, setting)):
        raise UserError(f"{path} has no {setting}-train.jsonl, -valid.jsonl or -test.jsonl")
    return found


def all_files(path: Path) -> list[Path]:
    """Of every setting."""
    found = [file for setting in get_args(Setting) for file in _of_setting(path, setting).values()]
    return [path] if path.is_file() else found


def _of_setting(folder: Path, setting: str) -> dict[Split, Path]:
    return {
        split: file
        for split, stem in _STEMS.items()
        for file in (folder / f"{setting}-{stem}.jsonl.gz", folder / f"{setting}-{stem}.jsonl")
        if file.is_file()
    }


def read_outlines(file: Path) -> dict[str, Outline]:
    outlines: dict[str, Outline] = {}
    problems = Problems()
    for place, text in files.numbered_lines(file):
        with problems.noted(), files.reading(place):
            line = _Line.model_validate_json(text)
            turn = line.chat_turn() if line.task == "chitchat" else None
            outlines.setdefault(plain_id(line.id), []).append(turn)
    problems.raise_any()
    return outlines
