"""MultiWOZ's files, in either layout, as a folder or a zip."""

import contextlib
import functools
import io
import json
import logging
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jtod.corpora.corpus import SPLITS, Split, plain_id
from jtod.corpora.multiwoz.alignment import realign
from jtod.corpora.multiwoz.facts import DOMAINS
from jtod.dialogue.text import split_words
from jtod.errors import UserError
from jtod.utils import cache, files

logger = logging.getLogger(__name__)

RawDialogue = dict[str, Any]

_STEMS: dict[Split, str] = {"train": "train", "dev": "val", "test": "test"}
_WHOLE = "data.json"
# These have no acts, so the annotated copy and the MTTOD authors leave them out.
_UNANNOTATED = frozenset(["pmul4707", "pmul2245", "pmul4776", "pmul3872", "pmul4859"])
_MISPLACED = {
    "moved": "%s: %d text(s) have spans that missed their values, and were aligned again (%s)",
    "lost": "%s: %d text(s) have a span whose code or address cannot be found (%s)",
}
_CAR_WORD = re.compile(r"""["']([a-z]+)["']""")


def _unzipped(source: files.Source) -> zipfile.Path:
    with files.reading(source):
        archive = zipfile.ZipFile(io.BytesIO(source.read_bytes()))
    archive.filename = str(source)
    return zipfile.Path(archive)


def _listing(folder: files.Source) -> dict[str, files.Source]:
    """A folder's entries, looking through the lone folder that unpacking tends to add."""
    with files.reading(folder):
        entries: dict[str, files.Source] = {
            entry.name.lower(): entry
            for entry in folder.iterdir()
            if not entry.name.startswith((".", "__MACOSX"))
        }
    only = next(iter(entries.values())) if len(entries) == 1 else None
    return _listing(only) if only is not None and only.is_dir() else entries


class Release:
    """Either a file of tokenized text for each split, or raw data.json with two lists of ids."""

    def __init__(self, path: Path) -> None:
        self.path = path
        is_corpus = path.is_dir() or path.suffix.lower() == ".zip"
        self._entries = _listing(path if path.is_dir() else _unzipped(path)) if is_corpus else {}
        if "db" in self._entries:
            self._entries |= _listing(self._entries["db"])
        self.splits = tuple(split for split in SPLITS if self._source(split))
        if not self.splits and "hotel_db.json" not in self._entries:  # a bot needs only tables
            raise UserError(
                f"{path} is no corpus: expected a folder with schema.yaml, or a folder or zip "
                "with MultiWOZ's data.json or its train.json, val.json and test.json"
            )

    def dialogues(self, split: Split, limit: int | None = None) -> dict[str, RawDialogue]:
        """The first `limit` by id, in lower case and with spaces between the words of each text."""
        dialogues = self._read(split, limit)
        self._realign(dialogues)
        return dialogues

    def known_splits(self) -> dict[str, Split]:
        """Cached, as it takes all the files to list their ids."""

        def gather() -> bytes:
            return json.dumps({n: s for s in self.splits for n in self._read(s, None)}).encode()

        key = cache.key(*map(self.fingerprint, self.splits))
        return json.loads(cache.entry("splits", key, gather))

    def _realign(self, dialogues: dict[str, RawDialogue]) -> None:
        found: dict[str, list[str]] = {outcome: [] for outcome in _MISPLACED}
        for name, dialogue in dialogues.items():
            with self.blaming(name):
                for entry in dialogue["log"]:
                    for outcome in realign(entry):
                        found[outcome].append(name)
        for outcome, names in found.items():
            if names:
                first = ", ".join(list(dict.fromkeys(names))[:5])
                logger.warning(_MISPLACED[outcome], self.path, len(names), first)

    def _read(self, split: Split, limit: int | None) -> dict[str, RawDialogue]:
        source = self._source(split)
        assert source is not None
        if source.name.lower() == _WHOLE:
            names = [name for name in self._whole if self._split_of.get(name, "train") == split]
            return {name: self._tokenized(self._whole[name]) for name in names[:limit]}
        if source.name.lower().endswith(".zip"):
            inside = [
                f for name, f in _listing(_unzipped(source)).items() if name.endswith(".json")
            ]
            if len(inside) != 1:
                raise UserError(f"{source} should hold one .json file, and holds {len(inside)}")
            source = inside[0]
        with files.reading(source):
            content = json.loads(files.read_text(source).lower())
        return dict(list(self._by_id(source, content).items())[:limit])

    def table(self, domain: str) -> list[dict[str, Any]]:
        source = self._needed(f"{domain}_db.json")
        rows = files.read_json(source)
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise UserError(f"{source} should be a list of rows")
        return rows

    def cars(self) -> list[str]:
        """The taxis' colours and makes, found as quoted words: the 2.1 table is not JSON."""
        return _CAR_WORD.findall(files.read_text(self._needed("taxi_db.json")).lower())

    @contextlib.contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        """Names the dialogue whose annotation turns out to have the wrong shape."""
        try:
            yield
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise UserError(f"{self.path}: dialogue {name} is malformed: {error!r}") from error

    def fingerprint(self, split: Split) -> str:
        sources = [self._source(split), *(self._needed(f"{name}_db.json") for name in DOMAINS)]
        sources += [self._entries[name] for name in sorted(self._entries) if "listfile" in name]
        with files.reading(self.path):
            return cache.digest(split, *(source.read_bytes() for source in sources if source))

    def _source(self, split: Split) -> files.Source | None:
        names = (f"{_STEMS[split]}.json", f"{_STEMS[split]}.json.zip", _WHOLE)
        return next((self._entries[name] for name in names if name in self._entries), None)

    def _needed(self, name: str) -> files.Source:
        if name.lower() not in self._entries:
            raise UserError(f"{self.path} lacks {name}")
        return self._entries[name.lower()]

    @functools.cached_property
    def _whole(self) -> dict[str, RawDialogue]:
        source = self._entries[_WHOLE]
        return self._by_id(source, files.read_json(source))

    @functools.cached_property
    def _split_of(self) -> dict[str, Split]:
        return {
            plain_id(name): split
            for split in SPLITS[1:]
            for name in files.read_text(self._needed(f"{_STEMS[split]}ListFile.txt")).split()
        }

    @staticmethod
    def _tokenized(dialogue: RawDialogue) -> RawDialogue:
        # Splitting comes first, because it goes by letter case.
        log = [entry | {"text": " ".join(split_words(entry["text"]))} for entry in dialogue["log"]]
        return json.loads(json.dumps(dialogue | {"log": log}, ensure_ascii=False).lower())

    @staticmethod
    def _by_id(source: files.Source, content: Any) -> dict[str, RawDialogue]:
        if not isinstance(content, dict):
            raise UserError(f"{source} should map dialogue ids to dialogues")
        dialogues = {plain_id(name): dialogue for name, dialogue in content.items()}
        dialogues = {name: d for name, d in dialogues.items() if name not in _UNANNOTATED}
        for name, dialogue in dialogues.items():
            log = dialogue.get("log") if isinstance(dialogue, dict) else None
            if not isinstance(log, list) or not isinstance(dialogue.get("goal"), dict):
                raise UserError(f"{source}: dialogue {name} lacks its goal or its log")
            if not all(isinstance(e, dict) and isinstance(e.get("text"), str) for e in log):
                raise UserError(f"{source}: dialogue {name} has an entry without text")
        if dialogues and not any("dialog_act" in e for d in dialogues.values() for e in d["log"]):
            raise UserError(f"{source} has no acts or spans; use ConvLab's 2.0 or the 2.1 release")
        return dialogues
