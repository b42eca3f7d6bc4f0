"""What every recipe offers the trainer, and what its conversations offer the decoder."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from jtod.config import RecipeConfig, TrainConfig
from jtod.dialogue import grammar
from jtod.dialogue.database import Database
from jtod.dialogue.grammar import Marker, marker
from jtod.dialogue.schema import Schema
from jtod.dialogue.types import GENERAL, Act, Dialogue, Mode, Prediction, State, Turn, with_changes
from jtod.errors import UserError
from jtod.recipes.jobs import Decoded, DecodeRequest
from jtod.recipes.objective import Field, Loss, standard_losses
from jtod.recipes.states import with_said_names, with_timely_values
from jtod.recipes.tokenizer import Tokenizer
from jtod.search.base import NO_SEARCH, Search

MAX_TARGET_TOKENS = 512

Example = dict[str, Any]  # the token ids of "input" and of each decoder, and each field's values
# A bot's correction: (last state, predicted state, predicted domain) -> (state, domain).
Ground = Callable[[State, State, str], tuple[State, str]]


def schema_markers(schema: Schema) -> list[Marker]:
    return [
        *map(marker, sorted([*schema.domains, GENERAL])),
        *map(marker, sorted(schema.intents)),
        *map(grammar.placeholder, schema.placeholders),
    ]


def split_at(parts: Sequence[str], delimiter: Marker) -> tuple[Sequence[str], Sequence[str]]:
    """What stands before and after the first `delimiter`; without one, all stands before."""
    for index, part in enumerate(parts):
        if isinstance(part, Marker) and part == delimiter:
            return parts[:index], parts[index + 1 :]
    return parts, []


def reply_text(parts: Iterable[str]) -> str:
    """The parts as one text, without any control token that is not a placeholder."""
    return " ".join(part for part in parts if not isinstance(part, Marker) or grammar.slot_of(part))


def check_targets(dialogue: Dialogue, number: int, *targets: Sequence[int]) -> None:
    if max(map(len, targets)) > MAX_TARGET_TOKENS:
        raise UserError(
            f"dialogue {dialogue.id}, turn {number}: a state or a reply may have at most "
            f"{MAX_TARGET_TOKENS} tokens"
        )


class Recipe(ABC):
    """How dialogues become examples, what is learned from them, and how a live turn goes."""

    Settings: type[RecipeConfig] = RecipeConfig
    # Takes the recipe, and then the arguments of `converse`.
    conversation: Callable[..., "Conversation"] | None = None
    decoders: tuple[str, ...]
    span_tags = 0
    passes = 1  # how often a turn is encoded, and so how many examples it gives

    def __init__(self, config: RecipeConfig, schema: Schema, tokenizer: Tokenizer) -> None:
        self.config = config
        self.schema = schema
        self.tokenizer = tokenizer
        self._domains = {*schema.domains, GENERAL}

    @staticmethod
    @abstractmethod
    def markers(schema: Schema) -> list[Marker]:
        """The control words that its tokenizer needs."""

    @abstractmethod
    def examples(self, dialogue: Dialogue, database: Database) -> list[Example]: ...

    def fields(self) -> dict[str, Field]:
        """What an example has besides its tokens."""
        return {}

    def heads(self) -> dict[str, int]:
        """The number of outputs of each linear layer that its losses need."""
        return {}

    def losses(self, train: TrainConfig) -> dict[str, Loss]:
        return standard_losses(self.decoders, self.span_tags, train)

    def token_bias(self) -> dict[int, float]:
        """What decoding adds to some tokens' logits."""
        return {}

    def converse(
        self,
        database: Database,
        search: Search = NO_SEARCH,
        oracle: Collection[str] = (),
        drafts: bool = True,
    ) -> "Conversation":
        assert self.conversation
        return self.conversation(self, database, search, oracle, drafts)

    def texts(self, turn: Turn) -> Iterable[str]:
        """The texts of a turn that its examples have, which a cut vocabulary must cover."""
        return [turn.user, *grammar.write_reply(turn.delexicalized, self.schema.placeholders)]

    def uniform(self, text: str) -> str:
        """The text as the model reads it, without any differences that it must not see."""
        return text

    def _turns(self, dialogue: Dialogue) -> Iterable[Turn]:
        said_only = self.config.names == "said"
        turns = list(with_said_names(dialogue, self.schema) if said_only else dialogue.turns)
        return with_timely_values(turns, self.schema) if self.config.values == "said" else turns

    def _read_state(self, parts: Iterable[str], before: State | None) -> State:
        written = grammar.parse_state(parts, self.schema.domains)
        if before is not None and self.config.belief == "changes":
            written = with_changes(before, written)
        # The order stays the model's own, as the next turn's history is its own words.
        known = self.schema.ordered(written)
        return {
            domain: {slot: value for slot, value in slots.items() if slot in known[domain]}
            for domain, slots in written.items()
            if domain in known
        }

    def _named_domain(self, parts: Iterable[str]) -> str | None:
        return next((name for name in map(grammar.name_of, parts) if name in self._domains), None)


def make_recipe(
    config: RecipeConfig, schema: Schema, pieces: bytes, markers: tuple[str, ...] | None = None
) -> Recipe:
    """`markers` are those of a trained model."""
    kind = config.recipe_class
    return kind(config, schema, Tokenizer(pieces, markers or kind.markers(schema)))


class Conversation(ABC):
    """A dialogue in progress, whose history is what the model itself wrote.

    For each turn, call `observe`. The conversation is then a `Job`: decode it, and pass the result
    to `advance`. Repeat that until `advance` returns a prediction.
    """

    input_ids: list[int]
    plans = snaps = False  # as `predict.plan` and `predict.snap` say

    @abstractmethod
    def observe(
        self,
        text: str,
        gold: Turn | None = None,
        ground: Ground | None = None,
        mode: Mode | None = None,
    ) -> None:
        """Starts a turn with the user's text. Of `gold`, only what an oracle names is read.

        A bot passes `ground`, which corrects the model's state, and a `mode` if it knows one.
        """

    @abstractmethod
    def next_request(self, written: Sequence[Sequence[int]]) -> DecodeRequest: ...

    @abstractmethod
    def advance(self, decoded: Decoded) -> Prediction | None: ...

    @abstractmethod
    def replace_reply(self, acts: Sequence[Act], reply: str) -> None:
        """Replaces the answer of the turn that has just ended with what a bot really said."""
