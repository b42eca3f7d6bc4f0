"""Plain text from text that may hold HTML."""

import html
import re

_OPENS_NO_TAG = re.compile(r"(?i)<(?!/?[a-z][a-z\d-]*(?:\s[^<>]*)?/?>|!--|!doctype\s)")
_BLOCK = re.compile(r"(?i)<(?=/?[a-z])(?!/?(?:a|b|i|u|s|em|strong|span|mark|code|su[bp]|small)\b)")
_BETWEEN_CELLS = re.compile(r"(?i)</t[dh]>\s*<t[dh](?:\s[^<>]*)?>")
_BREAK = re.compile(r"\u2029|\n[ \t\r]*\n|\n(?=[ \t]*[-*•] )")


def one_line(text: str) -> str:
    return " ".join("".join(c for c in text if c.isprintable() or c.isspace()).split())


def plain_blocks(text: str) -> list[str]:
    """Each paragraph, heading, item or row on one line, with a tab between a row's cells.

    A `<` that opens no HTML tag is text.
    """
    if "<" in text or "&" in text:
        from bs4 import BeautifulSoup  # most commands never need it

        marked = _BETWEEN_CELLS.sub("\u2028", _OPENS_NO_TAG.sub("&lt;", text))
        marked = _BLOCK.sub("\u2029<", marked)
        text = BeautifulSoup(f"<div>{marked}</div>", "html.parser").get_text()
    rows = (map(one_line, block.split("\u2028")) for block in _BREAK.split(text))
    return list(filter(None, ("\t".join(filter(None, cells)) for cells in rows)))


def as_markup(text: str) -> str:
    """The text whose `plain_blocks` are these lines."""
    return html.escape(text, quote=False).replace("\t", "</td><td>").replace("\n", "\n\n")


def without_markup(text: str) -> str:
    """On one line."""
    return " ".join(plain_blocks(text)).replace("\t", " ")
