"""What a generated corpus takes from dialogues that its owner wrote: their messages and wording."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from jtod.corpora.own.matching import find_spans
from jtod.dialogue.grammar import placeholders_in
from jtod.dialogue.prose import split_sentences
from jtod.dialogue.query import bare_operator
from jtod.dialogue.types import Act, Dialogue, Span, State, Turn, changes
from jtod.policy.knowledge import Knowledge
from jtod.policy.lexicon import NEGATIONS
from jtod.policy.mentions import matcher_of
from jtod.policy.reading import INTENTS

_MOST_SENTENCES = 200  # of a domain


def own_sentences(dialogues: Iterable[Dialogue]) -> dict[str, list[list[str]]]:
    """By domain, the replies' sentences that have a placeholder, the commonest first."""
    counts: dict[str, Counter[tuple[str, ...]]] = {}
    for turn in (turn for dialogue in dialogues for turn in dialogue.turns):
        said = (s for s in split_sentences(turn.delexicalized) if placeholders_in(" ".join(s)))
        counts.setdefault(turn.domain, Counter()).update(map(tuple, said))
    return {
        domain: [[*words] for words, _ in each.most_common(_MOST_SENTENCES)]
        for domain, each in counts.items()
    }


def with_roles(known: Knowledge, dialogue: Dialogue) -> Dialogue:
    """Labels each turn whose state and reply show what all of its words are doing."""
    turns, before = [], dict[str, dict[str, str]]()
    for turn in dialogue.turns:
        labels = _labels(known, turn, before)
        if labels and labels[1]:
            acts = tuple(Act(turn.domain, intent) for intent in INTENTS if intent in labels[1])
            cue = "offer" if before else "open"
            turn = replace(turn, roles=tuple(labels[0]), user_acts=acts, cue=cue)
        turns.append(turn)
        before = turn.state
    return replace(dialogue, turns=tuple(turns))


def _labels(known: Knowledge, turn: Turn, before: State) -> tuple[list[Span], set[str]] | None:
    changed = changes(before, turn.state)
    if turn.mode == "chat":
        return [], {"other"}
    domain, words = known.domains.get(turn.domain), turn.user.split()
    if not domain or changed.keys() - {turn.domain} or not NEGATIONS.isdisjoint(words):
        return None
    slots, details = changed.get(turn.domain, {}), known.details[turn.domain]
    spans = find_spans(turn.user, slots.items())
    if len(spans) < len(slots):
        return None  # a value is only implied
    roles, intents = [], {"book"} if turn.booking else set()
    for span in spans:
        role = "entity" if span.slot == domain.key else bare_operator(domain, span.slot)
        roles.append(span._replace(slot="detail" if span.slot in details else role))
        intents |= {"search"} if roles[-1].slot not in ("detail", "entity") else set()
    told = {*placeholders_in(turn.delexicalized)} - {domain.key, *slots}
    for mention in matcher_of(known).match(turn.user).mentions:
        if any(span.start < mention.end and mention.start < span.end for span in roles):
            continue
        columns = {each.column for each in mention.meaning(turn.domain, "column", "flag")}
        if mention.meaning(turn.domain, "topic"):
            roles.append(Span("topic", mention.start, mention.end))
        elif columns & told:
            roles.append(Span("ask", mention.start, mention.end))
            intents.add("ask")
        elif roles and roles[-1].end == mention.start and columns & slots.keys():
            roles[-1] = roles[-1]._replace(end=mention.end)  # the unit of "6 beds"
    return sorted(roles, key=lambda span: span.start), intents
