"""What a bot is for, and messages to try, made from its schema and tables."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from jtod.bot.bot import Bot
from jtod.dialogue.listing import Listing
from jtod.dialogue.phrasebook import Phrasebook
from jtod.dialogue.prose import article
from jtod.dialogue.schema import Domain

_EXAMPLES = 4
_ROWS_TRIED = 20
_LONGEST_VALUE = 40  # characters
# The last words of labels whose values say where a thing is, and whose values go before its noun.
_PLACES = {"area", "city", "town", "district", "region", "location"}
_QUALITIES = {
    *("kind", "type", "category", "style", "make", "brand", "colour", "color", "size"),
    *("material", "fuel", "cuisine", "food", "genre", "level", "range"),
}


class Topic(BaseModel):
    noun: str = Field(description="with its article")
    rows: int | None = Field(description="of its table, if it has one")
    columns: dict[str, str] = Field(description="each with its label, the entity's name first")
    search: list[str] = Field(description="the labels of what a user can search by")
    answer: list[str] = Field(description="the labels of what a user can ask for")
    can_book: bool


class About(BaseModel):
    domains: dict[str, Topic]
    chats: bool = Field(description="whether it also chats of other things")
    examples: list[str] = Field(description="messages to open a conversation with")


def _topic(name: str, domain: Domain, listing: Listing | None, words: Phrasebook) -> Topic:
    searched = [slot for slot in domain.slots if slot not in (domain.key, *domain.book)]
    lead = "the" if listing and len(listing.rows) == 1 else article(name)
    return Topic(
        noun=f"{lead} {name.replace('_', ' ')}",
        rows=len(listing.rows) if listing else None,
        columns={column: words.label(column) for column in domain.columns},
        search=[words.label(slot) for slot in searched],
        answer=[words.label(c) for c in domain.answer if c not in (domain.key, *searched)],
        can_book=bool(domain.book),
    )


def _cell(listing: Listing, column: str) -> str | None:
    """One of the first that is short enough for a message."""
    cells = (listing.shown(row, column) for row in range(min(len(listing.rows), _ROWS_TRIED)))
    return next((cell for cell in cells if cell and len(cell) <= _LONGEST_VALUE), None)


def _narrowed(thing: str, label: str, cell: str, preposition: str | None) -> str | None:
    """As people say it: "a road bike". None if the column's label does not tell how they do."""
    sort = label.lower().rpartition(" ")[2]
    if preposition:
        return f"{article(thing)} {thing} {preposition} {cell}"
    if sort in _PLACES:
        return f"{article(thing)} {thing} in the {cell.removeprefix('the ')} area"
    if sort in _QUALITIES and thing not in cell.lower():
        return f"{article(cell)} {cell} {thing}"
    return None


def _openings(topic: Topic, listing: Listing | None) -> list[str]:
    """A search that has a match, and a question about an entity."""
    if not listing or len(listing.rows) == 1:
        return [f"I am looking for {topic.noun}."]
    domain, thing = listing.domain, topic.noun.partition(" ")[2]
    cells = [
        (topic.columns[slot], cell, domain.refers.get(slot))
        for slot in domain.slots
        if slot not in (domain.key, *domain.book, *domain.bounds)
        if listing.type_of(slot) == "text" and (cell := _cell(listing, slot))
    ]
    wishes = [
        *filter(None, (_narrowed(thing, *each) for each in cells)),
        *(f"{topic.noun} whose {label} is {cell}" for label, cell, _ in cells),
        topic.noun,
    ]
    name = _cell(listing, domain.key) if domain.key in domain.slots else None
    named = [f"Tell me about the {thing} called {name}."] if name else []
    return [f"I am looking for {wishes[0]}.", *named]


def describe(bot: Bot) -> About:
    known = bot.knowledge
    main_first = sorted(known.domains.items(), key=lambda each: -len(each[1].slots))
    topics = {
        name: _topic(name, domain, known.listings.get(name), known.phrasebook)
        for name, domain in main_first
    }
    openings = [_openings(topic, known.listings.get(name)) for name, topic in topics.items()]
    examples = [each[0] for each in openings] + [text for each in openings for text in each[1:]]
    return About(domains=topics, chats=bot.recipe.config.chats, examples=examples[:_EXAMPLES])


def about_routes(bot: Bot) -> APIRouter:
    """It quotes the tables, so it is behind the token, and no part of the page's own text."""
    router, about = APIRouter(tags=["bot"]), describe(bot)

    @router.get("/bot")
    async def describe_the_bot() -> About:
        return about

    return router
