"""T5's SentencePiece vocabulary, with our markers after it and an escape for what it lacks."""

import base64
import functools
import itertools
import re
from collections.abc import Iterable, Sequence

import numpy as np
import sentencepiece

from jtod.dialogue.grammar import Marker
from jtod.errors import UserError
from jtod.utils import cache, files, hub

PAD, EOS, UNKNOWN = 0, 1, 2
SENTINELS = 100  # T5's <extra_id_N>, between the pieces and our markers

_ESCAPE = re.compile(r"&#(\d{1,7});")


def _unescape(found: re.Match[str]) -> str:
    code = int(found[1])
    return chr(code) if code < 0xD800 or 0xE000 <= code < 0x110000 else ""


def name_words(marker: str) -> list[str]:
    return re.findall(r"[^\W_]+", marker.removeprefix("[value_"))


class Tokenizer:
    """Only a `Marker` becomes a control token. Any other string is spelled in ordinary pieces."""

    def __init__(self, model: bytes, markers: Sequence[str] = ()) -> None:
        self.model = model
        self.markers = tuple(map(Marker, dict.fromkeys(markers)))
        self._pieces = sentencepiece.SentencePieceProcessor(model_proto=model)
        self.first_marker = len(self._pieces) + SENTINELS
        self.size = self.first_marker + len(self.markers)
        self.ids: dict[str, int] = dict(zip(self.markers, itertools.count(self.first_marker)))
        self.spelled = functools.lru_cache(maxsize=2**16)(self._spell)
        self._read = functools.lru_cache(maxsize=2**16)(self._text_of)
        self._escaped = functools.lru_cache(maxsize=2**16)(self._escape)

    @property
    def fingerprint(self) -> str:
        return cache.digest(self.model, *self.markers)

    def encode(self, parts: Iterable[str]) -> list[int]:
        """A marker that the vocabulary lacks is spelled like any text."""
        ids: list[int] = []
        for part in parts:
            if isinstance(part, Marker) and part in self.ids:
                ids.append(self.ids[part])
            else:
                for word in part.split():
                    ids += self.spelled(word)
        return ids

    def decode(self, ids: Iterable[int]) -> list[str]:
        """The markers, and the text between them, up to the end-of-sequence token."""
        parts: list[str] = []
        written = itertools.takewhile(EOS.__ne__, map(int, ids))
        for is_marker, run in itertools.groupby(written, self.first_marker.__le__):
            if is_marker:
                parts += [self.markers[t - self.first_marker] for t in run if t < self.size]
            elif text := self._read(tuple(run)):
                parts.append(text)
        return parts

    def emittable(self, rows: int) -> np.ndarray:
        """Which of an embedding's `rows` have a text, or end one."""
        ids = np.arange(rows)
        is_piece = (ids > UNKNOWN) & (ids < len(self._pieces))
        return (ids == EOS) | is_piece | ((ids >= self.first_marker) & (ids < self.size))

    @functools.cached_property
    def words(self) -> list[str]:
        """The pieces that are whole words in lower case."""
        pieces = self._pieces.id_to_piece([*range(len(self._pieces))])
        return re.findall("(?m)^▁([a-z]{4,})$", "\n".join(pieces))

    def marker_init_ids(self) -> dict[int, list[int]]:
        """For each marker's id, the pretrained tokens that its embedding can start from.

        The words of its name give it a meaning, and a sentinel sets it apart from those words.
        """
        return {
            token: [
                *self.encode(name_words(text)),
                self.first_marker - 1 - number % SENTINELS,
            ]
            for number, (text, token) in enumerate(self.ids.items())
        }

    def _text_of(self, run: tuple[int, ...]) -> str:
        pieces = self.first_marker - SENTINELS
        text = self._pieces.decode([token for token in run if UNKNOWN < token < pieces])
        return " ".join(_ESCAPE.sub(_unescape, text).split())

    def _spell(self, word: str) -> tuple[int, ...]:
        escaped = "".join(map(self._escaped, word.replace("&#", "&#38;#")))
        return tuple(self._pieces.encode(escaped))

    def _escape(self, character: str) -> str:
        survives = self._pieces.decode(self._pieces.encode(character)) == character
        return character if survives else f"&#{ord(character)};"


def load_pieces(backbone: str) -> bytes:
    """A backbone's SentencePiece model, from spiece.model or rebuilt from tokenizer.json."""
    path = hub.find_file(backbone, "spiece.model", "tokenizer.json")
    try:
        model = path.read_bytes() if path.suffix == ".model" else _rebuilt(files.read_json(path))
        pieces = sentencepiece.SentencePieceProcessor(model_proto=model)
    except (RuntimeError, KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path} is not a T5 tokenizer") from error
    if (pieces.pad_id(), pieces.eos_id(), pieces.unk_id()) != (PAD, EOS, UNKNOWN):
        raise UserError(f"{path} is not a T5 tokenizer: its first tokens are not <pad> </s> <unk>")
    return model


def _rebuilt(saved: dict) -> bytes:
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # slow to import

    proto, kind = ModelProto(), ModelProto.SentencePiece
    spec = proto.trainer_spec
    spec.pad_id, spec.eos_id, spec.unk_id, spec.bos_id = PAD, EOS, UNKNOWN, -1
    kinds = {PAD: kind.CONTROL, EOS: kind.CONTROL, UNKNOWN: kind.UNKNOWN}
    for index, (piece, score) in enumerate(saved["model"]["vocab"]):
        if "<extra_id_" not in piece:
            proto.pieces.add(piece=piece, score=score, type=kinds.get(index, kind.NORMAL))
    normalizer = saved["normalizer"] or {}
    for step in normalizer.get("normalizers", [normalizer]):
        if charsmap := step.get("precompiled_charsmap"):
            proto.normalizer_spec.precompiled_charsmap = base64.b64decode(charsmap)
    return proto.SerializeToString()
