"""The knowledge behind a synthesized turn."""

from jtod.errors import UserError
from jtod.search.base import Search, SearchFailed, as_knowledge

_TRIES = 3


def knowledge_for(search: Search, query: str, tries: int = _TRIES) -> str:
    """A search that keeps failing stops the run, or an outage would end up in the corpus."""
    try:
        return as_knowledge(search(query)) if query else ""
    except SearchFailed as failure:
        if tries > 1:
            return knowledge_for(search, query, tries - 1)
        raise UserError(f"a search failed ({failure}); the same command resumes") from failure
