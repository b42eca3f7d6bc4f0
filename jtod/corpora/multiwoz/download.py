"""Fetching MultiWOZ from pinned commits, checked against the files' git blob ids."""

import hashlib
import http.client
import logging
import urllib.request
from pathlib import Path
from typing import NamedTuple

from jtod import cache, files
from jtod.errors import UserError

logger = logging.getLogger(__name__)

HOST = "https://raw.githubusercontent.com"
_CONVLAB = "ConvLab/ConvLab/a04582a77537c1a706fbf64715baa9ad0be1301a/data/multiwoz"
_OFFICIAL = "budzianowski/multiwoz/fe0c8e65cfcd8462bd33c86e35f21addc84ca82b"
_TABLES = f"{_OFFICIAL}/db"


class Pinned(NamedTuple):
    folder: str
    name: str
    blob_id: str


PINNED = {
    "2.0": [
        Pinned(_CONVLAB, "train.json.zip", "4841b4fd09fbc5b130f53fcb589b0278c7d4057c"),
        Pinned(_CONVLAB, "val.json.zip", "6f59c23ce2cf362c7a681007eb5e57a6e441b3d8"),
        Pinned(_CONVLAB, "test.json.zip", "ef936133acdc712573c5b7f848fab00ff20a49cc"),
        Pinned(_TABLES, "attraction_db.json", "4f5fbc75aea1cb2d41c8da641b8f7baef49f08ad"),
        Pinned(_TABLES, "hospital_db.json", "82fe62e887d95d78b05c9de5bff3208c55bff8b3"),
        Pinned(_TABLES, "hotel_db.json", "438601caef140ed7b6b441365bf09055ae33e0ed"),
        Pinned(_TABLES, "police_db.json", "dbe208f09942f74c89cdabc8510dae457a0d905f"),
        Pinned(_TABLES, "restaurant_db.json", "58ed562b1f87aba62d9e40fa5c909e1ff470a6f2"),
        Pinned(_TABLES, "taxi_db.json", "60ef8bd4b8f7396b4d7f7c241571c8a507c945d1"),
        Pinned(_TABLES, "train_db.json", "050d9f184809d69d32d5f2f4996905609b176b55"),
    ],
    "2.1": [
        Pinned(f"{_OFFICIAL}/data", "MultiWOZ_2.1.zip", "c30d869f77e86fe2bf19245120e771f28cb32bfa")
    ],
}


def blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def fetch(version: str) -> Path:
    """The folder or zip of that version, downloaded if the cache lacks it."""
    folder = cache.folder(f"multiwoz-{version}")
    pinned = PINNED[version]
    missing = [file for file in pinned if not _is_sound(folder / file.name, file)]
    for index, file in enumerate(missing):
        address = f"{HOST}/{file.folder}/{file.name}"
        try:
            with urllib.request.urlopen(address, timeout=60) as response:
                logger.info("Downloading %s", address)
                content = response.read()
        except (OSError, http.client.HTTPException) as error:
            addresses = " ".join(f"{HOST}/{rest.folder}/{rest.name}" for rest in missing[index:])
            raise UserError(
                f"cannot download MultiWOZ {version} ({error}); set data.path to a copy, or "
                f"put these files in {folder}: {addresses}"
            ) from error
        if blob_id(content) != file.blob_id:
            raise UserError(f"{address} fails its check: its git blob id is not {file.blob_id}")
        files.write(folder / file.name, content)
    return folder / pinned[0].name if len(pinned) == 1 else folder


def _is_sound(path: Path, file: Pinned) -> bool:
    return path.is_file() and blob_id(path.read_bytes()) == file.blob_id
