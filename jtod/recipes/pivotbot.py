"""PivotBot's token sequences. One decoder is used twice a turn.

pass   input                                              target
1      <state> history <knowledge> the last task state    the state
2      <reply> history <knowledge> the state, with what   acts <reply> the reply
       was found for it

a task state    <task> [the turn's domain] the belief
a chat state    <chat> a query, or nothing
history         utterances, with <turn> between them
"""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from jtod.config import Config, Count, RecipeConfig, listed
from jtod.dialogue import grammar
from jtod.dialogue.database import DB_MARKERS, Database
from jtod.dialogue.grammar import Marker, marker
from jtod.dialogue.schema import Schema
from jtod.dialogue.text import respace
from jtod.dialogue.types import Act, Dialogue, Mode, State, Turn, changed_domains, changes
from jtod.recipes.base import Example, Recipe, check_targets, reply_text, schema_markers, split_at
from jtod.recipes.pivotbot_conversation import OPENING, PivotBotConversation, Plan
from jtod.recipes.tokenizer import EOS

DECODER = "text"

_MODES: dict[Mode, Marker] = {"task": Marker("<task>"), "chat": Marker("<chat>")}
_REPLY, _FOUND = Marker("<reply>"), Marker("<found>")


class _Prompt(NamedTuple):
    for_state: str
    for_reply: str
    between_turns: str
    knowledge: str


PROMPTS = {
    "markers": _Prompt(Marker("<state>"), _REPLY, Marker("<turn>"), Marker("<knowledge>")),
    # All other text is in lower case, so none can spell these.
    "godel": _Prompt(
        "Instruction: given a dialog context, predict its state. [CONTEXT]",
        "Instruction: given a dialog context and related knowledge, respond. [CONTEXT]",
        "EOS",
        "[KNOWLEDGE]",
    ),
}


class PivotBotSettings(RecipeConfig):
    modes: Annotated[tuple[Mode, ...], BeforeValidator(listed), Field(min_length=1)] = (*_MODES,)
    max_history_tokens: Count = 256
    reads_state: bool = True
    knowledge: Literal["whole", "first_domain"] = "whole"
    prompt: Literal["markers", "godel"] = "markers"

    @property
    def chats(self) -> bool:
        return "chat" in self.modes

    @property
    def prompt_words(self) -> _Prompt:
        return PROMPTS[self.prompt]

    def check(self, config: Config) -> None:
        if self.belief == "changes" and not self.reads_state:
            raise ValueError("recipe.belief=changes needs recipe.reads_state")
        if set(config.predict.oracle) - {"history"}:
            raise ValueError(f"recipe.name={self.name} has no other predict.oracle than history")


class PivotBot(Recipe):
    Settings = PivotBotSettings
    conversation = PivotBotConversation
    config: PivotBotSettings
    decoders = (DECODER,)
    passes = 2

    @staticmethod
    def markers(schema: Schema) -> list[Marker]:
        own = map(Marker, [*PROMPTS["markers"], *_MODES.values(), _FOUND])
        return [*schema_markers(schema), *own, *DB_MARKERS]

    def examples(self, dialogue: Dialogue, database: Database) -> list[Example]:
        history: list[list[int]] = []
        found: str
        last, examples = OPENING, []
        for number, turn in enumerate(self._turns(dialogue), 1):
            if turn.mode == "task":
                plan = Plan("task", turn.state, turn.domain)
                found, acts = database.summarize(turn.domain, turn.state), turn.acts
            else:
                plan = last._replace(mode="chat", query=turn.query)
                found, acts = turn.knowledge, ()
            history.append(self.user(turn.user))
            reply = grammar.write_reply(turn.delexicalized, self.schema.placeholders)
            state = self.state_target(last, plan)
            response = [*self.tokenizer.encode([*grammar.write_acts(acts), _REPLY, *reply]), EOS]
            check_targets(dialogue, number, state, response)
            if turn.mode in self.config.modes:
                examples += [
                    {"input": self.state_input(history, last), DECODER: state},
                    {"input": self.reply_input(history, plan, found), DECODER: response},
                ]
            history.append(self.reply(turn.delexicalized))
            last = plan
        return examples

    def texts(self, turn: Turn) -> Iterable[str]:
        yield from super().texts(turn)
        yield from map(respace, [*super().texts(turn), turn.query, turn.knowledge])
        yield from self.config.prompt_words

    def uniform(self, text: str) -> str:
        return respace(text)

    def user(self, text: str) -> list[int]:
        return self.tokenizer.encode([respace(text)])

    def reply(self, delexicalized: str) -> list[int]:
        """A reply's tokens in the history, with its spacing normalised.

        A training target keeps its spacing instead, or "a@b.org" would fall apart.
        """
        parts = grammar.write_reply(delexicalized, self.schema.placeholders)
        return self.tokenizer.encode(p if isinstance(p, Marker) else respace(p) for p in parts)

    def state_input(self, history: Sequence[list[int]], last: Plan) -> list[int]:
        """`history` has each utterance so far, and ends with the user's."""
        known = self._task(last.domain, self.schema.ordered(last.state))
        opening = self.config.prompt_words.for_state
        return self._input(opening, history, known if self.config.reads_state else [])

    def reply_input(self, history: Sequence[list[int]], plan: Plan, found: str) -> list[int]:
        """`found` is the database's marker, or the text that a search gave."""
        state = self.schema.ordered(plan.state)
        if plan.mode == "chat":
            known = [_MODES["chat"], respace(plan.query), _FOUND, respace(found)]
        elif self.config.knowledge == "whole":
            known = [found, *self._task(plan.domain, state)]  # first, as a long state is cut
        else:
            known = [_MODES["task"], *grammar.write_state(dict(list(state.items())[:1]))]
        return self._input(self.config.prompt_words.for_reply, history, known)

    def state_target(self, last: Plan, plan: Plan) -> list[int]:
        if plan.mode == "chat":
            return [*self.tokenizer.encode([_MODES["chat"], respace(plan.query)]), EOS]
        state = changes(last.state, plan.state) if self.config.belief == "changes" else plan.state
        return [*self.tokenizer.encode(self._task(plan.domain, state)), EOS]

    def state_prefix(self, mode: Mode | None = None) -> list[int]:
        """Forces the mode, if it is given or the model has learned only one."""
        possible = [mode] if mode in self.config.modes and mode else set(self.config.modes)
        return self.tokenizer.encode(_MODES[m] for m in possible) if len(possible) == 1 else []

    def reply_prefix(self, plan: Plan) -> list[int]:
        return self.tokenizer.encode([_REPLY] if plan.mode == "chat" else [])

    def read_plan(self, ids: Iterable[int], last: Plan) -> Plan:
        parts = self.tokenizer.decode(ids)
        if parts and isinstance(parts[0], Marker) and parts[0] == _MODES["chat"]:
            query = " ".join(part for part in parts if not isinstance(part, Marker))
            return last._replace(mode="chat", query=query)
        state = self._read_state(parts, last.state)
        guess = [last.domain, *changed_domains(last.state, state)][-1]
        return Plan("task", state, self._named_domain(parts) or guess)

    def read_response(self, ids: Iterable[int]) -> tuple[tuple[Act, ...], str]:
        acts, reply = split_at(self.tokenizer.decode(ids), _REPLY)
        return grammar.parse_acts(acts, self._domains), reply_text(reply)

    @staticmethod
    def _task(domain: str, state: State) -> list[str]:
        return [_MODES["task"], marker(domain), *grammar.write_state(state)]

    def _input(self, opening: str, history: Sequence[list[int]], known: list[str]) -> list[int]:
        """A long history loses its start. The knowledge gets the room left, and loses its end."""
        config, encode = self.config, self.tokenizer.encode
        prompt = config.prompt_words
        between = encode([prompt.between_turns])
        window = 0 if config.history_turns is None else -2 * config.history_turns - 1
        said = [token for utterance in history[window:] for token in (*between, *utterance)]
        most = min(config.max_history_tokens, config.max_input_tokens // 2)
        tokens = encode([opening])[: config.max_input_tokens // 4] + said[len(between) :][-most:]
        tokens += encode([prompt.knowledge, *known]) if known else []
        return [*tokens[: config.max_input_tokens - 1], EOS]
