"""The back end that a config names."""

import logging
from pathlib import Path

from jtod.config import Config, SearchConfig
from jtod.errors import UserError
from jtod.search.answers import Answerer
from jtod.search.base import NO_SEARCH, RECORDED, Search
from jtod.search.documents import read_passages
from jtod.search.extraction import Extractor

logger = logging.getLogger(__name__)


def open_search(config: Config, documents: Path | None) -> Search:
    return open_back_end(config.search, documents) if config.recipe.chats else NO_SEARCH


def open_answerer(config: Config, search: Search) -> Answerer | None:
    """For a bot that chats. One whose default extractor cannot be downloaded still starts."""
    if not config.recipe.chats:
        return None
    name, is_default = config.search.extractor, config.search.extractor == SearchConfig().extractor
    if search is NO_SEARCH or name is None or (is_default and config.model.tiny):
        return Answerer(search, None)
    try:
        return Answerer(search, Extractor(name))
    except UserError as error:
        if not is_default:
            raise UserError(f"search.extractor: {error}") from error
        logger.warning("Questions are answered by shared words alone, and less well: %s", error)
        return Answerer(search, None)


def open_back_end(search: SearchConfig, documents: Path | None) -> Search:
    """`documents` are the corpus's own. Each back end's libraries are imported only for it."""
    if search.backend == "recorded":
        return RECORDED
    if search.backend != "local":
        from jtod.search.remote import Searxng, Wikipedia

        return Wikipedia(search) if search.backend == "wikipedia" else Searxng(search)
    path = Path(search.documents) if search.documents else documents
    if path is None:
        logger.info("Searches will find nothing, as search.documents is not set")
        return NO_SEARCH
    passages = read_passages(path)

    from jtod.search.local import LocalIndex

    return LocalIndex(f"local: {path.name}", passages, search.results)
