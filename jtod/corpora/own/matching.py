"""Finding table and state values in a text, for placeholders and span labels."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from jtod.dialogue.database import Database, Row
from jtod.dialogue.grammar import placeholder
from jtod.dialogue.schema import Schema
from jtod.dialogue.text import normalize
from jtod.dialogue.types import COUNT, REFERENCE, Span, State
from jtod.dialogue.values import canonical, constrains

Phrase = tuple[str, ...]  # a value's words, each in its canonical spelling

_LONGEST_PHRASE = 24  # words
_ROWS_CONSIDERED = 50  # of the matches, as sources of a reply's values
_COUNT_WORDS = "two three four five six seven eight nine ten eleven twelve".split()
_ORDINARY_WORDS = frozenset("yes no true false a an i is it in on the".split())


def _phrase(value: str) -> Phrase:
    return tuple(map(canonical, normalize(value).split()))


def _is_telling(value: str) -> bool:
    return (
        constrains(value) and any(map(str.isalnum, value)) and value.lower() not in _ORDINARY_WORDS
    )


def _lexicon(values: Iterable[tuple[str, str]]) -> dict[Phrase, str]:
    """The slot of each value. Of two slots with one value, the first wins."""
    slots: dict[Phrase, str] = {}
    for slot, value in values:
        if _is_telling(value):
            slots.setdefault(_phrase(value), slot)
            slots.setdefault(tuple(canonical(value).split()), slot)
    return slots


def _find(
    words: Sequence[str], *lexicons: Mapping[Phrase, object]
) -> list[tuple[int, int, Phrase]]:
    """Whole words only, and the longest of overlapping phrases: (start, end, phrase)."""
    keys = tuple(map(canonical, words))
    found = [
        (start, end, keys[start:end])
        for start in range(len(keys))
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(keys)) + 1)
        if any(keys[start:end] in lexicon for lexicon in lexicons)
    ]
    kept: list[tuple[int, int, Phrase]] = []
    for start, end, phrase in sorted(found, key=lambda match: match[0] - match[1]):
        if all(end <= other_start or other_end <= start for other_start, other_end, _ in kept):
            kept.append((start, end, phrase))
    return sorted(kept)


def find_spans(text: str, values: Iterable[tuple[str, str]]) -> tuple[Span, ...]:
    """Where `text` gives one of the (slot, value) pairs. A slot keeps its last span."""
    slots = _lexicon(values)
    spans = {slots[p]: Span(slots[p], start, end) for start, end, p in _find(text.split(), slots)}
    return tuple(sorted(spans.values(), key=lambda span: span.start))


def has_value(text: str, value: str) -> bool:
    return bool(_find(text.split(), {_phrase(value): "", tuple(canonical(value).split()): ""}))


class ReplyMatcher:
    def __init__(self, schema: Schema, database: Database) -> None:
        self._schema = schema
        self._database = database
        self._entities: dict[Phrase, list[tuple[str, Row]]] = {}
        for domain, table in database.tables.items():
            for row in table.rows:
                if _is_telling(name := row.get(table.domain.key, "")):
                    self._entities.setdefault(_phrase(name), []).append((domain, row))

    def delexicalize(
        self, text: str, domain: str, state: State, reference: str, focus: dict[str, list[Row]]
    ) -> str:
        """`focus` holds the entities last named in each domain, and is brought up to date."""
        words = text.split()
        matches = self._database.search(domain, state.get(domain, {}))
        named = self._named(words, domain, matches)
        focus.update(named)

        # From the surest reading of a value to the least sure: 3 may be a price, a count or a slot.
        counted = [(COUNT, str(len(matches)))] if matches else []
        counted += [(COUNT, word) for word in _COUNT_WORDS[len(matches) - 2 :][: len(matches) > 1]]
        details = [pair for name, rows in named.items() for pair in self._cells(name, rows)]
        recalled = [pair for d in (domain, *focus) for pair in self._cells(d, focus.get(d, []))]
        asked = [*state.get(domain, {}).items(), *(p for s in state.values() for p in s.items())]
        listed = self._cells(domain, matches[:_ROWS_CONSIDERED])
        slots = _lexicon([(REFERENCE, reference), *details, *asked, *counted, *recalled, *listed])

        for start, end, phrase in reversed(_find(words, slots)):
            words[start:end] = [placeholder(slots[phrase])]
        return " ".join(words)

    def _named(self, words: list[str], domain: str, matches: list[Row]) -> dict[str, list[Row]]:
        named: dict[str, list[Row]] = {}
        for _, _, phrase in _find(words, self._entities):
            namesakes = self._entities[phrase]
            likely = [(d, row) for d, row in namesakes if d == domain and row in matches]
            if likely or not "".join(phrase).isdigit():  # a bare number is seldom a name
                for owner, row in likely or namesakes:
                    named.setdefault(owner, []).append(row)
        return named

    def _cells(self, domain: str, rows: Sequence[Row]) -> Iterator[tuple[str, str]]:
        if spec := self._schema.domains.get(domain):
            for column in (spec.key, *spec.answer, *spec.slots):
                yield from ((column, row[column]) for row in rows if column in row)
