"""Having a language model reword generated messages, and keeping those whose labels still hold."""

import itertools
import json
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from jtod.config import DataConfig
from jtod.corpora.endpoint import Endpoint, Messages
from jtod.dialogue.text import normalize
from jtod.dialogue.types import Dialogue, Span, Turn
from jtod.policy.knowledge import Knowledge
from jtod.policy.lexicon import NEGATIONS, OPERATORS
from jtod.policy.mentions import matcher_of
from jtod.utils import cache
from jtod.utils.progress import progress_bar

logger = logging.getLogger(__name__)

_INSTRUCTION = (
    "A customer typed the following message to an assistant. Write it again as another customer "
    "might, with the same meaning. Keep the phrases to keep word for word, and keep each "
    "comparison and negation. Add no wish of your own. Answer with the new message alone."
)
_AT_A_TIME = 40  # messages, whose answers are cached together
_MAX_TOKENS = 80
_SHORTEST = 3  # words


def paraphrased(
    known: Knowledge, dialogues: Sequence[Dialogue], data: DataConfig
) -> list[Dialogue]:
    """The answers are cached, so that a run sees the same dialogues when it resumes."""
    model, title = str(data.paraphraser), "the paraphraser at data.paraphraser_url"
    endpoint = Endpoint(str(data.paraphraser_url), model, title, _MAX_TOKENS, temperature=1.0)
    turns = [t for d in dialogues for t in d.turns if len(t.user.split()) >= _SHORTEST]
    turns = turns[: data.paraphrases]
    logger.info(
        "Generated messages, with your tables' values, go to %s", urlsplit(endpoint.url).hostname
    )
    answers: list[str] = []
    with progress_bar("paraphrase", "message", len(turns)) as bar:
        for start in range(0, len(turns), _AT_A_TIME):
            talks = [*map(_talk, turns[start : start + _AT_A_TIME])]
            answers += _answers(endpoint, model, talks)
            bar.update(len(talks))
    pairs = zip(turns, answers, strict=True)
    kept = {id(turn): new for turn, text in pairs if (new := reworded(known, turn, text))}
    logger.info("%d of %d paraphrases kept their labels", len(kept), len(turns))
    return [replace(d, turns=tuple(kept.get(id(t), t) for t in d.turns)) for d in dialogues]


def _talk(turn: Turn) -> Messages:
    words = turn.user.split()
    kept = "; ".join(" ".join(words[start:end]) for _, start, end in turn.roles) or "none"
    request = f"Message: {turn.user}\nPhrases to keep: {kept}"
    return [{"role": "system", "content": _INSTRUCTION}, {"role": "user", "content": request}]


def _answers(endpoint: Endpoint, model: str, talks: Sequence[Messages]) -> list[str]:
    def ask() -> bytes:
        completions = endpoint.complete(talks, range(len(talks)))
        return json.dumps(["" if is_cut else text for text, is_cut in completions]).encode()

    name = cache.digest(endpoint.url, model, json.dumps(talks))
    return list(json.loads(cache.entry("paraphrases", name, ask)))


def reworded(known: Knowledge, turn: Turn, text: str) -> Turn | None:
    """None if the text loses a labelled phrase, adds a value, or changes a comparison."""
    old, new = turn.user.split(), normalize(text.strip().strip('"')).split()
    roles = []
    for role, start, end in turn.roles:
        places = [n for n in range(len(new)) if new[n : n + end - start] == old[start:end]]
        if len(places) != 1:
            return None
        roles.append(Span(role, places[0], places[0] + end - start))
    is_in_order = all(one.end <= other.start for one, other in itertools.pairwise(roles))
    is_same = _decisive(known, old) == _decisive(known, new)
    if not (is_in_order and is_same and 0 < len(new) <= 2 * len(old) + 10):
        return None
    return replace(turn, user=" ".join(new), roles=tuple(roles))


def _decisive(known: Knowledge, words: Sequence[str]) -> Counter[str]:
    message = matcher_of(known).match(" ".join(words))
    values = (m for m in message.mentions if m.kind not in ("topic", "column", "adjective"))
    signs = ("not" if w in NEGATIONS else w for w in words if w in NEGATIONS or w in OPERATORS)
    return Counter([*(message.text(each.start, each.end) for each in values), *signs])
