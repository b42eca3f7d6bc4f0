"""A dialogue between the grammar and the policy."""

import contextlib
import random
from collections.abc import Callable, Sequence

from jtod.corpora.generator.fillers import Fillers, Unfit
from jtod.corpora.generator.speaker import Speaker, Utterance
from jtod.dialogue.grammar import placeholder
from jtod.dialogue.prose import Prose, Sentence, delexicalized
from jtod.dialogue.text import normalize
from jtod.dialogue.types import REFERENCE, Act, Booking, Dialogue, Goal, Turn
from jtod.policy.knowledge import Knowledge
from jtod.policy.reading import CUES
from jtod.policy.rehearsal import CODE, Rehearsal
from jtod.policy.statements import Statement, acts_of

# What a user may do next: its rule, its intents, and how likely it is after each of the CUES.
_MOVES: dict[str, tuple[str, tuple[float, ...]]] = {
    "search": ("search", (46, 12, 12, 18, 10, 4, 3, 14)),
    "refine": ("search", (6, 14, 12, 26, 10, 4, 3, 3)),
    "unspecific": ("search", (5, 1, 1, 1, 1, 1, 1, 5)),
    "dated": ("search", (2, 0.5, 0.5, 0.5, 0.5, 0, 0, 1)),
    "drop": ("search", (1, 2.5, 2, 12, 2, 0.5, 0.5, 0)),
    "order": ("search", (5, 5, 5, 2, 4, 1, 1, 1)),
    "further": ("search", (0.5, 6, 3, 2, 3, 3, 2, 0.5)),
    "choices": ("ask", (5, 2, 2, 4, 2, 0.5, 0.5, 1)),
    "question": ("ask", (8, 28, 20, 6, 12, 12, 10, 14)),
    "describe": ("describe", (1.5, 3, 4, 2, 2, 1, 1, 1)),
    "pick": ("", (3, 3, 10, 7, 6, 4, 3, 1)),
    "compare": ("compare", (2, 3, 10, 3, 5, 0.5, 0.5, 0.5)),
    "several": ("", (1, 0.5, 1.5, 0.5, 1, 0, 0, 0)),
    "list": ("list", (5, 5, 2, 2, 3, 0.5, 0.5, 1)),
    "count": ("count", (2, 1, 1, 0.5, 0.5, 0, 0, 0.5)),
    "more": ("more", (0.5, 6, 4, 3, 8, 3, 2, 1)),
    "book": ("book", (2, 12, 8, 4, 4, 3, 3, 3)),
    "give": ("", (0, 1, 0, 0, 0, 3, 60, 1)),
    "amend": ("", (0, 0, 0, 0, 0, 14, 4, 10)),
    "affirm": ("affirm", (0.7, 2.5, 1, 12, 14, 40, 2, 3)),
    "deny": ("deny", (0.7, 1.5, 1, 5, 8, 9, 4, 3)),
    "defer": ("defer", (0.3, 1, 1, 1, 1, 6, 4, 0.5)),
    "cancel": ("cancel", (0.3, 0.2, 0, 0, 0, 1, 1, 9)),
    "status": ("status", (0.3, 0.2, 0, 0, 0, 0.5, 0, 9)),
    "greeting": ("greet", (3, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2)),
    "help": ("help", (4, 0.5, 0.5, 1, 0.5, 0.3, 0.3, 0.5)),
    "thank": ("thank", (0.7, 1.5, 1, 1, 1, 1, 0.5, 12)),
    "bye": ("bye", (0.7, 1, 1, 1, 1, 1, 0.5, 10)),
    "restart": ("restart", (0.3, 1, 1, 3, 1, 0.5, 0.5, 1)),
    "other": ("other", (4, 2, 2, 2, 2, 2, 2, 2)),
}
# What may follow in the same message, and how often.
_SEQUELS = {
    "search": ("question", 0.04),
    "question": ("book", 0.02),
    "affirm": ("question", 0.12),
    "deny": ("refine", 0.15),
    "drop": ("refine", 0.3),
    "restart": ("search", 0.5),
    "thank": ("bye", 0.35),
    "pick": ("question", 0.1),
    "book": ("question", 0.05),
    "help": ("search", 0.1),
}
_SMALL_TALK = ("affirm", "deny", "defer", "greeting", "thank", "bye", "other")
_MOST_TURNS = 9

Wording = Callable[[Statement, random.Random], Sentence]


def play(known: Knowledge, name: str, word: Wording) -> Dialogue:
    """The same for the same name and tables."""
    chance, rehearsal = random.Random(name), Rehearsal(known)
    domain, turns = chance.choice([*known.domains]), list[Turn]()
    rows = {each: chance.randrange(len(table.rows) or 1) for each, table in known.listings.items()}
    for _ in range(chance.randint(2, _MOST_TURNS)):
        cue = rehearsal.policy.cue
        move = chance.choices(
            [*_MOVES], [weights[CUES.index(cue)] for _, weights in _MOVES.values()]
        )[0]
        if move in ("search", "unspecific") and chance.random() < 0.2:
            domain = chance.choice([*known.domains])
        search = rehearsal.policy.searches.get(domain)
        fillers = Fillers(
            known, domain, chance, rows.get(domain, 0), search.shown if search else ()
        )
        with contextlib.suppress(Unfit):
            said = _utterance(Speaker(known, domain, fillers, chance), move, chance, not turns)
            turns.append(_answered(rehearsal, said, lambda each: word(each, chance)))
            if "bye" in said.intents:
                break
    return Dialogue(name, tuple(turns), _goal(known, turns))


def _utterance(speaker: Speaker, move: str, chance: random.Random, is_first: bool) -> Utterance:
    is_plain = move in _SMALL_TALK
    if not is_plain and is_first and chance.random() < 0.2:
        speaker.say("greet", "greet")
    elif not is_plain and not is_first and chance.random() < 0.15:
        speaker.say("opener")
    if move in ("search", "unspecific", "dated", "help") and chance.random() < 0.14:
        speaker.say("context")
    speaker.say(move, *_MOVES[move][0].split())
    sequel, share = _SEQUELS.get(move, ("", 0))
    if chance.random() < share:
        speaker.end_sentence()
        speaker.say(sequel, *_MOVES[sequel][0].split())
    elif not is_plain and chance.random() < (0.14 if move in ("search", "unspecific") else 0.02):
        speaker.say("closer")
    return speaker.finish()


def _answered(rehearsal: Rehearsal, said: Utterance, word: Callable[[Statement], Sentence]) -> Turn:
    policy, cue = rehearsal.policy, rehearsal.policy.cue
    statements = rehearsal.respond(*said)
    sentences, acts = [*map(word, statements)], acts_of(statements)
    is_booked = any(act.slot == REFERENCE for act in acts)
    domain = rehearsal.domain_of(statements)
    return Turn(
        user=said.text,
        system=normalize(" ".join(map(Prose(rehearsal.known.phrasebook).phrase, sentences))),
        delexicalized=delexicalized(sentences),
        state=policy.state,
        domain=domain,
        acts=acts,
        booking=Booking(True, CODE.lower()) if is_booked else None,
        user_acts=tuple(Act(domain, intent) for intent in said.intents),
        roles=said.roles,
        cue=cue,
    )


def _goal(known: Knowledge, turns: Sequence[Turn]) -> dict[str, Goal]:
    """Of each domain, the search of the last turn that named an entity, and what was told."""
    goals = {}
    for name, listing in known.listings.items():
        own, domain = [turn for turn in turns if turn.domain == name], listing.domain
        offers = [turn for turn in own if placeholder(domain.key) in turn.delexicalized]
        slots = listing.filters(offers[-1].state.get(name, {})) if offers else {}
        if slots and not any(act.intent == "nooffer" for act in offers[-1].acts):
            told = (c for c in domain.answer if any(placeholder(c) in t.delexicalized for t in own))
            requests = tuple(column for column in told if column not in (domain.key, REFERENCE))
            goals[name] = Goal(slots, requests, any(turn.booking for turn in own))
    return goals
