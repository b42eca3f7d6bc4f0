"""The user's documents, cut into passages."""

import html
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from markdown_it import MarkdownIt

from jtod.dialogue.types import Source
from jtod.errors import Problems, UserError
from jtod.search.base import web_address
from jtod.utils import files
from jtod.utils.markup import plain_blocks, without_markup

_KINDS = (".jsonl", ".txt", ".md", ".html", ".htm")
_PASSAGE_WORDS = 60
_SENTENCE_END = re.compile(r"(?<=[.!?]\s)")
_WORD = re.compile(r"\S+\s?")
_FRONT_MATTER = re.compile(r"\A---\r?\n.*?\n---\r?\n", re.DOTALL)
_AS_HTML: dict[str, Callable[[str], str]] = {
    ".txt": html.escape,
    ".md": lambda text: MarkdownIt().enable("table").render(_FRONT_MATTER.sub("", text)),
}


class _Document(files.LooseRecord):
    text: str
    title: str | None = None
    url: str | None = None


def _unpacked(file: Path) -> Path:
    return file.with_suffix("") if file.suffix.lower() == ".gz" else file


def _documents(file: Path, problems: Problems) -> Iterator[_Document]:
    name = _unpacked(file)
    if name.suffix.lower() != ".jsonl":
        as_html = _AS_HTML.get(name.suffix.lower(), str)
        yield _Document(text=as_html(files.read_text(file)), title=html.escape(name.stem))
        return
    for place, line in files.numbered_lines(file):
        with problems.noted(), files.reading(place):
            yield _Document.model_validate_json(line)


def _passages(text: str) -> Iterator[str]:
    """Of whole sentences, where those are short enough.

    A synthesis stores a digest of these, so the places of the cuts must stay.
    """
    words: list[str] = []
    for sentence in map(_WORD.findall, _SENTENCE_END.split(text)):
        for start in range(0, len(sentence), _PASSAGE_WORDS):
            part = sentence[start : start + _PASSAGE_WORDS]
            if len(words) + len(part) > _PASSAGE_WORDS:
                yield "".join(words).rstrip()
                words = []
            words += part
    if words:
        yield "".join(words).rstrip()


def document_files(path: Path) -> list[Path]:
    """The file, or those in the folder and below it that are of a known kind and not hidden."""
    if not path.exists():
        raise UserError(f"search.documents: {path} does not exist")
    return [
        file
        for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
        if file.is_file() and _unpacked(file).suffix.lower() in _KINDS
        if not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]


def read_passages(path: Path) -> list[Source]:
    passages, problems = [], Problems()
    for file in document_files(path):
        with problems.noted():
            for document in _documents(file, problems):
                title, url = without_markup(document.title or ""), web_address(document.url or "")
                text = "\n".join(plain_blocks(document.text))
                passages += [Source(title, url, passage) for passage in _passages(text)]
    problems.raise_any()
    if not passages:
        raise UserError(f"search.documents: {path} has no text in a {', '.join(_KINDS)} file")
    return passages
