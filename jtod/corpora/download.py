"""Fetching files into the cache, each checked against a digest."""

import hashlib
import http.client
import logging
import shutil
import urllib.request
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import filelock

from jtod.errors import UserError

logger = logging.getLogger(__name__)

GITHUB = "https://raw.githubusercontent.com"
_BLOB_ID_LENGTH = 40


class Pinned(NamedTuple):
    address: str
    digest: str  # a git blob id or a SHA-256

    @property
    def name(self) -> str:
        return self.address.rpartition("/")[2]

    def is_at(self, path: Path) -> bool:
        if not path.is_file():
            return False
        if len(self.digest) == _BLOB_ID_LENGTH:
            return blob_id(path.read_bytes()) == self.digest
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.digest


def blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def fetch_into(folder: Path, pinned: Sequence[Pinned], title: str, setting: str) -> None:
    """Those that `folder` lacks. `setting` is the one that can name a copy instead."""
    with filelock.FileLock(folder / ".lock"):
        missing = [file for file in pinned if not file.is_at(folder / file.name)]
        for index, file in enumerate(missing):
            try:
                _download(file, folder)
            except (OSError, http.client.HTTPException) as error:
                raise UserError(
                    f"cannot download {title} ({error}); set {setting} to a copy, or put these "
                    f"files in {folder}: {' '.join(rest.address for rest in missing[index:])}"
                ) from error


def _download(file: Pinned, folder: Path) -> None:
    partial = folder / f".{file.name}"
    try:
        with (
            urllib.request.urlopen(file.address, timeout=60) as response,
            partial.open("wb") as copy,
        ):
            logger.info("Downloading %s", file.address)
            shutil.copyfileobj(response, copy)
        if not file.is_at(partial):
            raise UserError(f"{file.address} fails its check: its digest is not {file.digest}")
        partial.replace(folder / file.name)
    finally:
        partial.unlink(missing_ok=True)
