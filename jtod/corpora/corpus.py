"""What every reader offers."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from jtod.dialogue.database import Database
from jtod.dialogue.listing import Listing
from jtod.dialogue.parsing import slot_type
from jtod.dialogue.phrasebook import Phrasebook
from jtod.dialogue.schema import Domain, Schema
from jtod.dialogue.text import respace
from jtod.dialogue.types import Dialogue
from jtod.dialogue.value_types import ValueType
from jtod.errors import UserError

if TYPE_CHECKING:
    from jtod.corpora.augmentation import Augmentation
    from jtod.corpora.chat_sets.formats import Chat

Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = get_args(Split)


def plain_id(name: str) -> str:
    """A dialogue's id as the standardized evaluator spells it."""
    return name.strip().lower().removesuffix(".json")


class Corpus(ABC):
    name: str  # for messages and reports
    domains: dict[str, Domain]  # the schema's, known without reading any dialogue
    splits: tuple[Split, ...]  # those that have a file
    benchmark: str | None = None  # whose own scorers read it, if it has any
    documents: Path | None = None  # what a chat turn searches by default
    target_slots: tuple[str, ...] | None = None  # what a synthesized chat steers to; None is all
    augmentation: "Augmentation | None" = None  # of what is trained on, never of what is scored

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

    @abstractmethod
    def listings(self) -> dict[str, Listing]:
        """The tables that a bot answers from, by domain."""

    @abstractmethod
    def phrasebook(self) -> Phrasebook: ...

    @abstractmethod
    def read_typed(self, text: str) -> str:
        """What a user typed, as this corpus's dialogues would have it."""

    def read_chat(self, text: str) -> str:
        """Text from elsewhere, without the case, spacing and spellings that would mark it."""
        return self.read_typed(respace(text))

    @property
    def is_normalized(self) -> bool:
        """Whether its texts and labels are already as the model reads them."""
        return True

    @property
    def left_out(self) -> dict[str, int]:
        """How many dialogues of its files it does not have, by cause."""
        return {}

    def known_splits(self) -> dict[str, Split]:
        """By id, the split of each dialogue, and of any that it was drawn from."""
        return {dialogue.id: split for split in self.splits for dialogue in self.dialogues(split)}

    def spare_chats(self) -> list["Chat"]:
        """Chats that its files have for training dialogues, and that no split has."""
        return []

    def chat_replies(self, split: Split, limit: int | None = None) -> dict[str, dict[int, str]]:
        """By dialogue, and by the chat turn's place among all its turns."""
        return {
            dialogue.id: {n: t.system for n, t in enumerate(dialogue.turns) if t.mode == "chat"}
            for dialogue in self.dialogues(split, limit)
        }

    def as_written(self, split: Split) -> dict[str, dict[str, Any]] | None:
        """By id, its dialogues' lines, if it is in the own-corpus format."""
        return None

    def check(self, limit: int | None = None) -> dict[Split, list[str]]:
        """Raises all problems that a user can mend, and lists the values that no text has."""
        return {}

    def types(self) -> dict[str, dict[str, ValueType]]:
        """By domain, the type of each slot and public column."""
        return {
            name: {slot: slot_type(domain, slot) for slot in domain.slots}
            for name, domain in self.domains.items()
        }

    def doubtful_cells(self) -> list[str]:
        """A line for each cell that is given as it stands, but cannot be compared."""
        return []

    def require(self, *splits: Split) -> None:
        for split in splits:
            if split not in self.splits:
                raise UserError(f"{self.name} has no {split} split")
