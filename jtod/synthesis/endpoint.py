"""An OpenAI-compatible endpoint as the chatbot."""

import logging
from collections.abc import Sequence
from urllib.parse import urlsplit

from jtod.config import SynthesisConfig
from jtod.corpora.endpoint import Endpoint
from jtod.recipes.synthesis import MAX_UTTERANCE_TOKENS
from jtod.search.base import Search
from jtod.synthesis.instructed import InstructedChatbot, Messages
from jtod.synthesis.roles import whole_sentences
from jtod.utils import cache

logger = logging.getLogger(__name__)


class EndpointChatbot(InstructedChatbot):
    def __init__(self, config: SynthesisConfig, search: Search) -> None:
        super().__init__(search)
        self.name = f"{config.chatbot}, at an OpenAI-compatible endpoint"
        self._endpoint = Endpoint(
            *(str(config.url), config.chatbot, "the chatbot at synthesis.url"),
            max_tokens=MAX_UTTERANCE_TOKENS,
            top_p=config.top_p,
            temperature=config.temperature,
        )
        url = self._endpoint.url
        logger.info("Dialogues and search results are sent to %s", urlsplit(url).hostname)
        self.digest = cache.digest(self.name, url)

    def _complete(self, talks: Sequence[Messages], seeds: Sequence[int]) -> list[str]:
        answers = self._endpoint.complete(talks, seeds)
        return [whole_sentences(text) if is_cut else text for text, is_cut in answers]
