"""MTTOD's token sequences, for training and for live turns alike.

    input      history, <user>, </s>
    belief     <belief>, the turn's domain, </s>
    response   <db>, <act>, <resp>, </s>
    history    <user>, <belief>, <db>, <act>, <resp> of each earlier turn

Each <x> is a segment between the delimiters <bos_x> and <eos_x>.

With `recipe.belief=changes`, the input opens with the last turn's <belief> and domain, and the
belief decoder writes only the slots that change. With `recipe.agenda`, the input also has the
entities that were named and the open requests, and the belief decoder adds the user's acts.
"""

import itertools
import random
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from jtod.config import Config, RecipeConfig, Share, Weight
from jtod.dialogue import grammar
from jtod.dialogue.database import DB_MARKERS, Database
from jtod.dialogue.grammar import Marker, marker
from jtod.dialogue.schema import Schema
from jtod.dialogue.spans import aligned_spans
from jtod.dialogue.types import Act, Dialogue, Span, State, Turn, changes
from jtod.recipes.acts import said_acts
from jtod.recipes.agenda import NAMED, NO_AGENDA, Agenda
from jtod.recipes.base import Example, Recipe, check_targets, reply_text, schema_markers, split_at
from jtod.recipes.mttod_conversation import MttodConversation
from jtod.recipes.objective import SPAN_FIELDS, Field
from jtod.recipes.tokenizer import EOS, Tokenizer

OUTSIDE = 1  # the span tag of a token in no span; 0 is padding, and the slots follow

_SEGMENTS = ("user", "belief", "db", "act", "resp")


class Tagged(NamedTuple):
    ids: list[int]
    tags: list[int]


class PastTurn(NamedTuple):
    tokens: Tagged  # what it adds to the history
    state: State
    domain: str
    agenda: Agenda = NO_AGENDA


def delimiters(segment: str) -> tuple[Marker, Marker]:
    return Marker(f"<bos_{segment}>"), Marker(f"<eos_{segment}>")


def untagged(ids: list[int]) -> Tagged:
    return Tagged(ids, [OUTSIDE] * len(ids))


def _joined(pieces: Iterable[Tagged]) -> Tagged:
    whole = Tagged([], [])
    for piece in pieces:
        whole.ids.extend(piece.ids)
        whole.tags.extend(piece.tags)
    return whole


def before_loop(text: str) -> str:
    """Greedy decoding can repeat itself until it runs out of room."""
    words = text.split()
    runs = list(zip(words, words[1:], words[2:], strict=False))
    again = (place for place, run in enumerate(runs) if run in runs[:place])
    return " ".join(words[: next(again, None)])


class MttodSettings(RecipeConfig):
    task: Literal["dialogue", "state"] = "dialogue"
    history: Literal["all", "utterances", "replies"] = "all"
    predict_domain: bool = True
    span_task: bool = True
    agenda: bool = False
    acts: Literal["labelled", "said"] = "labelled"
    act_weight: Weight = 1.0
    damage: Share = 0.0

    @property
    def writes_replies(self) -> bool:
        return self.task == "dialogue"

    @property
    def plans(self) -> bool:
        return True

    def check(self, config: Config) -> None:
        super().check(config)
        if config.predict.plan and not self.agenda:
            raise ValueError("predict.plan needs a model that was trained with recipe.agenda")
        if self.task == "state" and "history" not in config.predict.oracle:
            raise ValueError("recipe.task=state writes no replies, so predict.oracle needs history")
        if self.task == "state" and config.train.best_by == "combined":
            raise ValueError("recipe.task=state has no Combined to choose a checkpoint by")


class Mttod(Recipe):
    Settings: type[MttodSettings] = MttodSettings
    conversation: type[MttodConversation] = MttodConversation
    config: MttodSettings

    def __init__(self, config: MttodSettings, schema: Schema, tokenizer: Tokenizer) -> None:
        super().__init__(config, schema, tokenizer)
        self.decoders = ("belief", "response") if config.task == "dialogue" else ("belief",)
        self.span_tags = OUTSIDE + 1 + len(schema.span_slots) if config.span_task else 0

    @staticmethod
    def markers(schema: Schema) -> list[Marker]:
        """The control tokens, in the order of the authors' vocabulary."""
        own = itertools.chain.from_iterable(map(delimiters, _SEGMENTS))
        return [*schema_markers(schema), *own, *DB_MARKERS]

    def fields(self) -> dict[str, Field]:
        is_weighted = self.config.act_weight != 1 and "response" in self.decoders
        return SPAN_FIELDS | ({"response_weights": Field("response", float)} if is_weighted else {})

    def examples(self, dialogue: Dialogue, database: Database) -> list[Example]:
        history: list[PastTurn] = []
        examples: list[Example] = []
        chance = random.Random(dialogue.id)
        for number, turn in enumerate(self._turns(dialogue), 1):
            user = self.user(turn.user, turn.spans)
            example, past = self._task_example(history, user, turn, database, chance)
            check_targets(dialogue, number, *(example[name] for name in self.decoders))
            if self.config.task == "state":
                past = past._replace(tokens=self._with_reply_spans(past.tokens, turn, dialogue))
            examples.append(example)
            history.append(past)
        return examples

    def _task_example(
        self,
        history: list[PastTurn],
        user: Tagged,
        turn: Turn,
        database: Database,
        chance: random.Random,
    ) -> tuple[Example, PastTurn]:
        db = database.summarize(turn.domain, turn.state)
        reply, acts, shown = self.reply_of(turn), self.acts_of(turn), history
        if history and chance.random() < self.config.damage:
            shown = [*history[:-1], self._damaged(history[-1], turn)]
        belief = self.belief_target(shown, turn.state, turn.domain, turn.user_acts)
        response = [*self.response_prefix(db, acts), *self._reply(reply), EOS]
        ids, tags = self.input(shown, user)
        targets = zip(self.decoders, (belief, response), strict=False)
        example: Example = {"input": ids, "tags": tags, **dict(targets)}
        if "response_weights" in self.fields():
            example["response_weights"] = self._weights(response)
        agenda = self.agenda(history, turn.user_acts)
        return example, self.past_turn(user, turn.state, turn.domain, db, acts, reply, agenda)

    def _damaged(self, last: PastTurn, turn: Turn) -> PastTurn:
        """As if the model had missed what this turn says again, so that it learns to catch up."""
        state = {
            domain: {s: v for s, v in slots.items() if f" {v} " not in f" {turn.user} "}
            if domain == turn.domain
            else slots
            for domain, slots in last.state.items()
        }
        rules = self.schema.domains.get(turn.domain)
        names = rules and rules.key in grammar.placeholders_in(turn.delexicalized)
        agenda = last.agenda.without_offer(turn.domain) if names else last.agenda
        return last._replace(state=self.schema.ordered(state), agenda=agenda)

    def _weights(self, response: Sequence[int]) -> list[float]:
        """The acts and the placeholders decide a dialogue's success, so they count for more."""
        ids, markers = self.tokenizer.ids, self.tokenizer.markers
        start, end = (response.index(ids[each]) for each in delimiters("act"))
        slots = {ids[each] for each in markers if grammar.slot_of(each)}
        return [
            self.config.act_weight if start < place <= end or token in slots else 1.0
            for place, token in enumerate(response)
        ]

    def texts(self, turn: Turn) -> Iterable[str]:
        intents = [NAMED, *(act.intent for act in turn.user_acts)] if self.config.agenda else []
        return [*super().texts(turn), *intents]

    def agenda(self, history: Sequence[PastTurn], user_acts: Iterable[Act]) -> Agenda:
        """Once the user has spoken."""
        return (history[-1].agenda if history else NO_AGENDA).heard(user_acts)

    def acts_of(self, turn: Turn) -> tuple[Act, ...]:
        return said_acts(turn, self.schema) if self.config.acts == "said" else turn.acts

    def reply_of(self, turn: Turn) -> str:
        """A state tracker reads the reply with its values, as it writes none itself."""
        return turn.delexicalized if self.config.task == "dialogue" else turn.system

    def user(self, text: str, spans: Iterable[Span] = ()) -> Tagged:
        """The user's segment. Of a text that would not fit the input alone, the end is kept."""
        tags = self._word_tags(spans)
        tokens = self._user_tokens(text)
        opening, closing = self.tokenizer.encode(delimiters("user"))
        return Tagged(
            [opening, *(token for token, _ in tokens), closing],
            [OUTSIDE, *(tags.get(word, OUTSIDE) for _, word in tokens), OUTSIDE],
        )

    def input(self, history: Sequence[PastTurn], user: Tagged) -> Tagged:
        """The encoder's input, with as many whole recent turns as fit."""
        kept = [untagged([EOS]), user]
        remaining = self.config.max_input_tokens - len(user.ids) - 1
        opening = self._opening(history[-1])[:remaining] if history else []
        remaining -= len(opening)
        for turn in itertools.islice(reversed(history), self.config.history_turns):
            remaining -= len(turn.tokens.ids)
            if remaining < 0:
                break
            kept.append(turn.tokens)
        return _joined([untagged(opening), *reversed(kept)])

    def _opening(self, last: PastTurn) -> list[int]:
        opening = []
        if self.config.belief == "changes":
            opening += self._belief(self.schema.ordered(last.state), last.domain)
        return opening + self._user_acts(last.agenda.as_acts(self.schema, last.state))

    def past_turn(
        self,
        user: Tagged,
        state: State,
        domain: str,
        db: Marker,
        acts: Sequence[Act],
        reply: str,
        agenda: Agenda = NO_AGENDA,
    ) -> PastTurn:
        kept = [] if self.config.history == "replies" else [user]
        if self.config.history == "all":
            kept.append(untagged(self._belief(state) + self.response_prefix(db, acts)))
        agenda = agenda.answered(self.schema, state, domain, acts, reply)
        return PastTurn(_joined([*kept, untagged(self._reply(reply))]), state, domain, agenda)

    def belief_target(
        self, history: Sequence[PastTurn], state: State, domain: str, user_acts: Iterable[Act] = ()
    ) -> list[int]:
        """What the belief decoder writes to arrive at `state`."""
        if history and self.config.belief == "changes":
            state = changes(history[-1].state, state)
        return [*self._belief(state, domain), *self._user_acts(user_acts), EOS]

    def response_prefix(self, db: Marker, acts: Sequence[Act] | None = None) -> list[int]:
        """The tokens that the response decoder is made to start with."""
        prefix = self._segment("db", [db])
        return prefix if acts is None else prefix + self._segment("act", grammar.write_acts(acts))

    def read_belief(
        self, ids: Iterable[int], history: Sequence[PastTurn] = ()
    ) -> tuple[State, str | None]:
        """The state, and the turn's domain if the model named one."""
        belief, rest = split_at(self.tokenizer.decode(ids), delimiters("belief")[1])
        state = self._read_state(belief, history[-1].state if history else None)
        return state, self._named_domain(rest) if self.config.predict_domain else None

    def read_user_acts(self, belief_ids: Iterable[int]) -> tuple[Act, ...]:
        rest = split_at(self.tokenizer.decode(belief_ids), delimiters("belief")[1])[1]
        return grammar.parse_user_acts(rest, self._domains) if self.config.agenda else ()

    def read_response(self, ids: Iterable[int]) -> tuple[tuple[Act, ...], str]:
        """The acts and the delexicalised reply. One that was cut off is kept up to any loop."""
        parts = self.tokenizer.decode(ids)
        acts, reply = (
            split_at(split_at(parts, opening)[1], closing)[0]
            for opening, closing in map(delimiters, ("act", "resp"))
        )
        acts = split_at(acts, delimiters("resp")[0])[0]
        text = reply_text(reply)
        is_whole = delimiters("resp")[1] in parts
        return grammar.parse_acts(acts, self._domains), text if is_whole else before_loop(text)

    def read_spans(self, text: str, input_tags: Sequence[int]) -> tuple[Span, ...]:
        """The spans that the tags of a whole input put on its last user text."""
        tokens = self._user_tokens(text)
        word_tags: dict[int, int] = {}
        for (_, word), tag in zip(tokens, input_tags[-2 - len(tokens) : -2], strict=True):
            word_tags.setdefault(word, int(tag))
        spans = []
        for tag, run in itertools.groupby(word_tags, word_tags.__getitem__):
            words = list(run)
            if 0 <= tag - OUTSIDE - 1 < len(self.schema.span_slots):
                spans.append(
                    Span(self.schema.span_slots[tag - OUTSIDE - 1], words[0], words[-1] + 1)
                )
        return tuple(spans)

    def _word_tags(self, spans: Iterable[Span]) -> dict[int, int]:
        return {
            word: OUTSIDE + 1 + self.schema.span_slots.index(span.slot)
            for span in spans
            for word in range(span.start, span.end)
        }

    def _with_reply_spans(self, past: Tagged, turn: Turn, dialogue: Dialogue) -> Tagged:
        """Tags the values in the reply with which a state tracker's past turn ends."""
        states = (anytime.state for anytime in dialogue.turns)
        spans = aligned_spans(
            turn.system, lambda: turn.delexicalized, turn.domain, states, self.schema.span_slots
        )
        by_word = self._word_tags(spans)
        tags = [by_word.get(word, OUTSIDE) for _, word in self._word_tokens(turn.system)]
        return Tagged(past.ids, [*past.tags[: -1 - len(tags)], *tags, OUTSIDE])

    def _user_tokens(self, text: str) -> list[tuple[int, int]]:
        return self._word_tokens(text)[-(self.config.max_input_tokens - 3) :]

    def _word_tokens(self, text: str) -> list[tuple[int, int]]:
        """Each token with the number of its word."""
        return [
            (token, number)
            for number, word in enumerate(text.split())
            for token in self.tokenizer.spelled(word)
        ]

    def _belief(self, state: State, domain: str | None = None) -> list[int]:
        named = [marker(domain)] if domain and self.config.predict_domain else []
        return self._segment("belief", grammar.write_state(state)) + self.tokenizer.encode(named)

    def _user_acts(self, acts: Iterable[Act]) -> list[int]:
        return self.tokenizer.encode(grammar.write_user_acts(acts)) if self.config.agenda else []

    def _reply(self, text: str) -> list[int]:
        slots = self.schema.placeholders if self.config.task == "dialogue" else ()
        return self._segment("resp", grammar.write_reply(text, slots))

    def _segment(self, name: str, parts: Iterable[str]) -> list[int]:
        opening, closing = delimiters(name)
        return self.tokenizer.encode([opening, *parts, closing])
