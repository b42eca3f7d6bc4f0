"""Weaving stretches of the chat sets into task dialogues."""

import functools
import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from jtod.corpora.chat_sets.formats import Chat, Exchange
from jtod.corpora.chat_sets.questions import Questions, with_queries
from jtod.corpora.chat_sets.sources import ChatSet
from jtod.corpora.corpus import SPLITS, Corpus, Split
from jtod.dialogue.targets import keywords, named_values
from jtod.dialogue.text import respace
from jtod.dialogue.types import GENERAL, Dialogue, State, Turn, chat_turn
from jtod.errors import UserError
from jtod.utils import cache

logger = logging.getLogger(__name__)

# How often each kind is drawn, whatever the sizes of the sets.
_KINDS = {"lead_in": 7, "grounded": 4, "plain": 4, "question": 5, "own": 3}
_PLACES = {"start": 2, "between_domains": 3, "anywhere": 5}
_MOST_TURNS = 3
_ENDS_IN_A_LEAD_IN = 0.4
_NAMES_A_VALUE = 0.3
_LONGEST_UTTERANCE = 400  # characters
_SPLIT_OF = SPLITS + SPLITS[:1] * 17  # a twentieth each for dev and test


def split_of(chat: Chat, of_task: Split | None) -> Split | None:
    """What is held out of the task corpus is held out here, whatever the chat's file says."""
    if of_task in ("dev", "test"):
        return of_task
    if chat.is_lead_in:
        return chat.split or of_task
    return chat.split or _SPLIT_OF[int(cache.digest(chat.id), 16) % len(_SPLIT_OF)]


def _kind(chat: Chat) -> str:
    if chat.is_lead_in:
        return "lead_in"
    return "grounded" if any(turn.knowledge for turn in chat.turns) else "plain"


class Weaver:
    """Of the task corpus it reads the tables, the ids and any spare chats, and no dialogue."""

    def __init__(
        self, corpus: Corpus, sets: Sequence[ChatSet], split: Split, chance: random.Random
    ) -> None:
        self._chance, self._slots = chance, corpus.target_slots
        self._clean = functools.cache(lambda text: corpus.read_chat(text[:_LONGEST_UTTERANCE]))
        self._chats: dict[str, list[Chat]] = {}
        known = corpus.known_splits()
        for each in sets:
            chats = [(chat, split_of(chat, known.get(chat.id))) for chat in each.read()]
            if split == "train" and (unknown := sum(own is None for _, own in chats)):
                logger.info("Left out of %s: %d lead-in(s) of unknown split", each.name, unknown)
            for chat in (chat for chat, own in chats if own == split):
                self._chats.setdefault(_kind(chat), []).append(chat)
        if split == "train" and (spare := corpus.spare_chats()):
            self._chats["own"] = spare
        if not self._chats and split == "train":
            raise UserError("data.chat_sets has no chat that may be trained on")
        facts = (turn.knowledge for chat in self._chats.get("grounded", ()) for turn in chat.turns)
        self._questions = Questions(facts, corpus.domains, chance)
        self._kinds = [*self._chats, *["question"] * bool(self._questions)]
        self._decks = {kind: self._dealt(chats) for kind, chats in self._chats.items()}

    def woven(self, dialogue: Dialogue, chats: int) -> Dialogue:
        """With so many stretches of chat, each just before a task turn."""
        places = [n for n, turn in enumerate(dialogue.turns) if turn.mode == "task"]
        if not places or not self._kinds:
            return dialogue
        chosen = [self._place(dialogue.turns, places) for _ in range(chats)]
        turns: list[Turn] = []
        for number, turn in enumerate(dialogue.turns):
            state = turns[-1].state if turns else {}
            for _ in range(chosen.count(number)):
                turns += [self._turn(each, state) for each in self._stretch(turn)]
            turns.append(turn)
        return replace(dialogue, turns=tuple(turns))

    def _place(self, turns: Sequence[Turn], places: list[int]) -> int:
        domains = [turns[place].domain for place in places]
        pairs = zip(places[1:], domains, domains[1:], strict=False)
        between = [place for place, last, domain in pairs if domain not in (last, GENERAL)]
        (kind,) = self._chance.choices([*_PLACES], [*_PLACES.values()])
        fitting = {"start": places[:1], "between_domains": between}.get(kind)
        return self._chance.choice(fitting or places)

    def _stretch(self, following: Turn) -> list[Exchange]:
        chance = self._chance
        (kind,) = chance.choices(self._kinds, [_KINDS[kind] for kind in self._kinds])
        if kind == "question":
            return self._questions.draw()
        turns, length = next(self._decks[kind]).turns, chance.randint(1, _MOST_TURNS)
        if kind == "lead_in":  # its last turns are the nearest to a request
            return [*turns[-length:]]
        start = chance.randrange(max(1, len(turns) - length + 1))
        stretch = turns[start : start + length]
        queried = with_queries(stretch) if kind != "plain" else stretch
        said = [self._naming(turn, following) for turn in queried]
        if "lead_in" in self._decks and chance.random() < _ENDS_IN_A_LEAD_IN:
            said.append(next(self._decks["lead_in"]).turns[-1])
        return said

    def _naming(self, turn: Exchange, following: Turn) -> Exchange:
        """Small talk may name a value or a domain of the task, and is still no request."""
        if turn.query or "?" in turn.user or self._chance.random() >= _NAMES_A_VALUE:
            return turn
        values = [value for _, _, value in named_values(following.state, self._slots)]
        names, topics = [*values, *following.state], keywords(turn.user)
        if not names or not topics:
            return turn
        text = f" {respace(turn.user)} ".replace(
            f" {topics[0]} ", f" {self._chance.choice(names)} "
        )
        return Exchange(text, "")

    def _turn(self, said: Exchange, state: State) -> Turn:
        user, system = map(self._clean, said[:2])
        return chat_turn(user, system, state, said.query, said.knowledge[:_LONGEST_UTTERANCE])

    def _dealt(self, chats: list[Chat]) -> Iterator[Chat]:
        """None comes again before all have come."""
        while True:
            yield from self._chance.sample(chats, len(chats))
