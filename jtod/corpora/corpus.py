"""What every reader offers."""

from abc import ABC, abstractmethod
from typing import Literal, get_args

from jtod.dialogue.database import Database
from jtod.dialogue.schema import Domain, Schema
from jtod.dialogue.types import Dialogue
from jtod.errors import UserError

Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = get_args(Split)


def plain_id(name: str) -> str:
    """A dialogue's id as the standardized evaluator spells it."""
    return name.strip().lower().removesuffix(".json")


class Corpus(ABC):
    name: str  # for messages and reports
    domains: dict[str, Domain]  # the schema's, known without reading any dialogue
    splits: tuple[Split, ...]  # those that have a file

    @property
    @abstractmethod
    def schema(self) -> Schema: ...

    @property
    @abstractmethod
    def database(self) -> Database: ...

    @abstractmethod
    def dialogues(self, split: Split, limit: int | None = None) -> list[Dialogue]:
        """The first `limit` dialogues, in the file's order."""

    @abstractmethod
    def fingerprint(self, split: Split) -> str:
        """A digest of all the content and rules that shape the split."""

    def require(self, *splits: Split) -> None:
        for split in splits:
            if split not in self.splits:
                raise UserError(f"{self.name} has no {split} split")
