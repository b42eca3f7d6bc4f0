"""English text as words, split the way MultiWOZ's annotation counts them (spaCy's rules)."""

import functools
import re
import unicodedata

_OPENER = re.compile(r"""^(?:\.\.+|[(\[{<"'`“‘$£€¥#&*_,:;!?¿¡§%=—–]|\+(?!\d))""")
_CLOSER = re.compile(
    r"""(?:\.\.+|['’][sS]|[)\]}>"'`”’#&*_,:;!?—–…。、！？]
        |(?<=\d)(?:[+$£€%]|km|kg|[GM]B|mph)
        |(?<=[^A-Z.\s])\.|(?<=\w[A-Z])\.)$""",
    re.VERBOSE,
)
_INSIDE = re.compile(
    r"""(\.\.+|…
        |(?<=\d)[-+*^](?=[\d-])
        |(?<=[a-z'")])\.(?=[A-Z'"(])
        |(?<=[^\W\d_]),(?=[^\W\d_])
        |(?<=[^\W_])(?:-{1,3}|[–—~:<>=/])(?=[^\W\d_]))""",
    re.VERBOSE,
)
_CONTRACTION = re.compile(
    r"""(?i)(ca|could|do|does|did|had|may|might|must|need|sha|should|wo|would|ai|are|is|was|were
            |have|has)(n['’]?t)
        |(i|you|he|she|it|we|they|who|what|when|where|why|how|there|that|this|these|those
            |could|might|must|should|would)(['’](?:m|d|ll|re|ve))
        |(i)(m|d|ve)|(you|they)(re|ve|ll|d)|(he|she|who|what|when|where|why|how|there|that)(s)
        |(can)(not)|(gon)(na)|(got)(ta)|(\d+)(g)|(1[0-2]|[1-9])([ap]m|[ap]\.m\.)""",
    re.VERBOSE,
)
_WHOLE = re.compile(
    r"(?:St|Dr|Mr|Mrs|Ms|Mt|Co|Inc|Ltd|vs|[a-z]|[ap]\.m|e\.g|i\.e)\.|and/or|'s|[:;]-?[()DP]"
    r"|(?:https?://|www\.)\S*[\w/]|[\w.+-]+@[\w.-]*\w"
)
_QUOTES = str.maketrans("‘’“”", "''\"\"")
# Punctuation that would hide a value from matching, whatever stands beside it.
_ALWAYS_APART = re.compile(r"""([()\[\]{}"!?;£€$。、！？]|\.$)""")
_CLITIC = re.compile(r"(n't|'(?:s|m|d|ll|re|ve))$")
_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~£€¥§¿¡—–…。、！？])")
_BELONGS_TOGETHER = re.compile(
    r"(?<!\w)\d\d? : \d\d\b|(?<!\w)\d+ \. \d+\b(?! :)|\bn ' t\b|' (?:s|m|d|ll|re|ve)\b"
)


@functools.lru_cache(maxsize=2**17)
def _split_chunk(chunk: str) -> tuple[str, ...]:
    before: list[str] = []
    after: list[str] = []
    while chunk:
        if _WHOLE.fullmatch(chunk):
            return (*before, chunk, *after)
        if contraction := _CONTRACTION.fullmatch(chunk):
            return (*before, *filter(None, contraction.groups()), *after)
        if opener := _OPENER.match(chunk):
            before.append(opener[0])
            chunk = chunk[opener.end() :]
        elif closer := _CLOSER.search(chunk, max(0, len(chunk) - 16)):
            after.insert(0, closer[0])
            chunk = chunk[: closer.start()]
        else:
            break
    return (*before, *filter(None, _INSIDE.split(chunk)), *after)


def split_words(text: str) -> list[str]:
    return [word for chunk in text.split() for word in _split_chunk(chunk)]


@functools.lru_cache(maxsize=2**17)
def _normalize_chunk(chunk: str) -> str:
    if _CLITIC.fullmatch(chunk) or (_WHOLE.fullmatch(chunk) and not chunk.endswith(".")):
        return chunk
    pieces = [piece for piece in _ALWAYS_APART.split(chunk) if piece]
    words = pieces if len(pieces) > 1 else _split_chunk(chunk)
    return chunk if len(words) == 1 else " ".join(map(_normalize_chunk, words))


def normalize(text: str) -> str:
    """Lower case, with single spaces between words and around punctuation. Idempotent."""
    lowered = unicodedata.normalize("NFC", text.lower()).translate(_QUOTES)
    return " ".join(map(_normalize_chunk, lowered.split()))


def respace(text: str) -> str:
    """As `normalize`, but whatever the spacing around punctuation was: "19: 00" is "19:00"."""
    apart = normalize(_PUNCTUATION.sub(r" \1 ", text.translate(_QUOTES)))
    apart = re.sub(r"(?<=\w)n ' t\b", " n ' t", apart)
    return _BELONGS_TOGETHER.sub(lambda found: found[0].replace(" ", ""), normalize(apart))
