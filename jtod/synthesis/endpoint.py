"""A model at an OpenAI-compatible endpoint."""

import itertools
import logging
from collections.abc import Sequence
from urllib.parse import urlsplit

from jtod.config import SynthesisConfig
from jtod.corpora.endpoint import Endpoint
from jtod.synthesis.prompts import Messages, Prompt
from jtod.synthesis.roles import MAX_UTTERANCE_TOKENS, Candidate, LanguageModel, whole_sentences

logger = logging.getLogger(__name__)


class EndpointModel(LanguageModel):
    """Each candidate is a request, as many servers ignore `n`. It chooses its own first words."""

    def __init__(self, name: str, config: SynthesisConfig) -> None:
        self._endpoint = Endpoint(
            *(str(config.url), name, "the model at synthesis.url"),
            max_tokens=MAX_UTTERANCE_TOKENS,
            top_p=config.top_p,
            temperature=config.temperature,
        )
        host = urlsplit(self._endpoint.url).hostname
        logger.info("Dialogues and search results are sent to %s", host)

    def sample(self, prompts: Sequence[Prompt]) -> list[list[Candidate]]:
        talks = [_messages(p) for p in prompts for _ in p.beginnings]
        seeds = [p.seed + number for p in prompts for number in range(len(p.beginnings))]
        candidates = (
            Candidate((whole_sentences(text) if is_cut else text).strip())
            for text, is_cut in self._endpoint.complete(talks, seeds)
        )
        return [list(itertools.islice(candidates, len(p.beginnings))) for p in prompts]


def _messages(prompt: Prompt) -> Messages:
    """Such a model is large enough to make use of the background."""
    return prompt.job.messages(f"{prompt.background}\n\n{prompt.question}".strip())
