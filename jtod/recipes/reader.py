"""A model that only reads messages and words single acts. The policy decides the rest.

pass      input                                          output
reading   [cue] the message, with a hint before each     the belief decoder writes the intents, and
          run of words that code has matched             the span head gives each word a role
wording   <word> [domain] [intent] [value_slot]          the response decoder writes a sentence

Neither the hints nor the roles name a column, so a table can change without new training.
"""

import dataclasses
import functools
import itertools
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from jtod.config import Config, RecipeConfig
from jtod.dialogue import grammar
from jtod.dialogue.database import Database
from jtod.dialogue.grammar import Marker, marker, placeholder
from jtod.dialogue.listing import Listing
from jtod.dialogue.phrasebook import Phrasebook
from jtod.dialogue.prose import split_sentences
from jtod.dialogue.schema import Schema
from jtod.dialogue.types import Act, Dialogue, Span, Turn
from jtod.errors import UserError
from jtod.policy import wording
from jtod.policy.knowledge import Knowledge
from jtod.policy.mentions import KINDS, Message, matcher_of
from jtod.policy.reading import CUES, INTENTS, ROLES
from jtod.policy.statements import WORD
from jtod.recipes.base import Example, Recipe, reply_text, schema_markers
from jtod.recipes.jobs import Decoded, DecodeRequest
from jtod.recipes.mttod import OUTSIDE
from jtod.recipes.objective import SPAN_FIELDS, Field
from jtod.recipes.reader_conversation import ReaderConversation
from jtod.recipes.reader_disguise import disguised
from jtod.recipes.tokenizer import EOS, Tokenizer

_WORD = Marker("<word>")
_WORDED_ONE_IN = 8  # turns. Reading is far harder to learn than wording


def _hint(kind: str) -> Marker:
    return Marker(f"<{kind}>")


def _cue(cue: str) -> Marker:
    return Marker(f"<after_{cue}>")


def _intent(intent: str) -> Marker:
    return Marker(f"({intent})")


@dataclasses.dataclass(eq=False)
class Pass:
    """A job for the decoding engine."""

    input_ids: list[int]
    words: Sequence[int | None] = ()  # for each token, the word whose role it carries

    def next_request(self, written: Sequence[Sequence[int]]) -> DecodeRequest:
        is_wanted = bool(written) != bool(self.words)
        return DecodeRequest(limit=None if is_wanted else 1)


class Labels(NamedTuple):
    roles: tuple[Span, ...]
    intents: tuple[str, ...]


class ReaderSettings(RecipeConfig):
    thesaurus: str | None = None

    def check(self, config: Config) -> None:
        super().check(config)
        if config.self_training.rounds:
            raise ValueError("a reader's replies are decided in code, so it has no self-training")
        if config.predict.oracle:
            raise ValueError("recipe.name=reader has no predict.oracle")


class Reader(Recipe):
    Settings = ReaderSettings
    conversation = ReaderConversation
    decoders = ("belief", "response")
    span_tags = OUTSIDE + 1 + len(ROLES)

    def __init__(self, config: RecipeConfig, schema: Schema, tokenizer: Tokenizer) -> None:
        if WORD not in schema.placeholders:  # only a generated corpus has it, and so the roles
            raise UserError("recipe.name=reader learns from generated dialogues: set data.generate")
        super().__init__(config, dataclasses.replace(schema, span_slots=ROLES), tokenizer)
        self.knowledge = functools.lru_cache(maxsize=1)(self._knowledge)

    @staticmethod
    def markers(schema: Schema) -> list[Marker]:
        own = [*map(_intent, INTENTS), *map(_hint, KINDS), *map(_cue, CUES), _WORD]
        return [*own, *schema_markers(schema)]

    def fields(self) -> dict[str, Field]:
        return dict(SPAN_FIELDS)

    def examples(self, dialogue: Dialogue, database: Database) -> list[Example]:
        known, examples = self.knowledge(database), []
        for turn in dialogue.turns:
            if turn.cue:
                message = disguised(matcher_of(known).match(turn.user), turn, self.tokenizer.words)
                examples.append(self._reading_example(message, turn))
            if zlib.crc32(turn.user.encode()) % _WORDED_ONE_IN == 0:
                examples += self._wording_examples(known, turn)
        return examples

    def reading(self, message: Message, cue: str) -> Pass:
        """Of a message that is too long, the end is read."""
        hints = {mention.start: _hint(mention.kind) for mention in message.mentions}
        tokens: list[tuple[int, int | None]] = []
        for number, word in enumerate(message.words):
            ids = self.tokenizer.encode([hints[number], word] if number in hints else [word])
            first = number in hints  # the word's first piece carries its role
            tokens += ((token, number if n == first else None) for n, token in enumerate(ids))
        kept = tokens[2 - self.config.max_input_tokens :]
        ids = [*self.tokenizer.encode([_cue(cue)]), *(token for token, _ in kept), EOS]
        return Pass(ids, [None, *(word for _, word in kept), None])

    def read_labels(self, job: Pass, decoded: Decoded) -> Labels:
        written = self.tokenizer.decode(decoded.written[0])
        pairs = zip(job.words, decoded.tags or (), strict=False)
        tags = {word: tag - OUTSIDE - 1 for word, tag in pairs if word is not None}
        runs = ((tag, [*run]) for tag, run in itertools.groupby(tags, tags.__getitem__))
        roles = tuple(Span(ROLES[tag], run[0], run[-1] + 1) for tag, run in runs if tag >= 0)
        return Labels(roles, tuple(each for each in INTENTS if _intent(each) in written))

    def wording(self, act: Act) -> Pass:
        parts = [_WORD, marker(act.domain), marker(act.intent), placeholder(act.slot)]
        return Pass([*self.tokenizer.encode(parts)[: self.config.max_input_tokens - 1], EOS])

    def read_sentences(self, decoded: Decoded) -> list[list[str]]:
        """There are none if the model rambled until it ran out of room."""
        ids = decoded.written[-1]
        return split_sentences(reply_text(self.tokenizer.decode(ids))) if EOS in ids else []

    def texts(self, turn: Turn) -> Iterable[str]:
        return [*super().texts(turn), *INTENTS]

    def _reading_example(self, message: Message, turn: Turn) -> Example:
        job = self.reading(message, turn.cue)
        roles = {n: ROLES.index(role) for role, start, end in turn.roles for n in range(start, end)}
        tags = [0 if word is None else OUTSIDE + 1 + roles.get(word, -1) for word in job.words]
        intents = self.tokenizer.encode(_intent(act.intent) for act in turn.user_acts)
        return {"input": job.input_ids, "tags": tags, "belief": [*intents, EOS], "response": [EOS]}

    def _wording_examples(self, known: Knowledge, turn: Turn) -> Iterator[Example]:
        for act, words in itertools.product(turn.acts, split_sentences(turn.delexicalized)):
            if wording.fits(known, act, words, is_about_it=True):
                ids = self.wording(act).input_ids
                said = grammar.write_reply(" ".join(words), self.schema.placeholders)
                response = [*self.tokenizer.encode(said), EOS]
                yield {"input": ids, "tags": [0] * len(ids), "belief": [EOS], "response": response}

    def _knowledge(self, database: Database) -> Knowledge:
        listings = {name: Listing(table) for name, table in database.tables.items()}
        domains = self.schema.domains | {name: each.domain for name, each in listings.items()}
        return Knowledge(domains, listings, Phrasebook())
