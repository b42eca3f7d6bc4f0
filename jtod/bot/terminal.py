"""Chatting in the terminal, or through a pipe with one reply a line."""

import io
import sys
from collections.abc import Iterator

from jtod.bot.bot import Bot
from jtod.bot.chat import Reply
from jtod.errors import UserError
from jtod.utils.markup import one_line

_HELP = "/show switches the state, matches and acts on or off, /reset starts over, /quit ends."
_ROWS_SHOWN = 5


def _typed() -> Iterator[str]:
    import readline  # noqa: F401 (it gives `input` line editing and a history)

    try:
        while True:
            yield input("you> ")
    except EOFError:
        print()


def _insides(reply: Reply) -> Iterator[str]:
    def pairs(values: dict[str, str]) -> str:
        return ", ".join(f"{name}={value}" for name, value in values.items())

    if reply.mode == "chat":
        yield "mode     chat"
        yield f"query    {reply.query or '-'}{' (the search failed)' * reply.search_failed}"
        for source in reply.sources:
            label = "quoted" if source == reply.source else "source"
            yield f"{label}   {source.title} {source.url}: {one_line(source.text)}"
        return
    yield "mode     task"
    state = "; ".join(f"{domain}: {pairs(slots)}" for domain, slots in reply.state.items())
    yield f"state    {state or '-'}"
    yield f"acts     {', '.join(' '.join(act).strip() for act in reply.acts) or '-'}"
    yield f"matches  {len(reply.matches)}"
    yield from (f"         {pairs(row)}" for row in reply.matches[:_ROWS_SHOWN])


def converse(bot: Bot, shows: bool) -> None:
    """Stdout gets exactly one line for each line of input."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", errors="replace")
    chat, is_live = bot.chat(), sys.stdin.isatty()
    if is_live:
        print(f"Ask about: {', '.join(bot.knowledge.domains)}.\n{_HELP}", file=sys.stderr)
    for line in _typed() if is_live else sys.stdin:
        reply = None
        match line.strip().lower():
            case "/quit" | "/exit":
                return
            case "/reset":
                chat.reset()
                said = "This is a new conversation."
            case "/show":
                shows = not shows
                said = f"State, matches and acts are {'shown' if shows else 'hidden'}."
            case "/help":
                said = _HELP
            case _:
                try:
                    reply = chat.send(line.strip())
                    said = reply.text
                except UserError as error:
                    said = f"Sorry, {error}."
        print("bot> " * is_live + said, flush=True)
        for inside in _insides(reply) if reply and shows else ():
            print("    ", inside, file=sys.stderr)
