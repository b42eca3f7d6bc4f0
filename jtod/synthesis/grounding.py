"""The knowledge behind a synthesized turn."""

from jtod.errors import UserError
from jtod.search.base import Search, SearchFailed, as_knowledge

_TRIES = 3


def knowledge_for(search: Search, query: str) -> str:
    """A search that keeps failing stops the run, or an outage would end up in the corpus."""
    for _ in range(_TRIES):
        try:
            return as_knowledge(search(query)) if query else ""
        except SearchFailed as error:
            failure = error
    raise UserError(f"a search failed ({failure}); the same command resumes") from failure
