"""Cutting a backbone's vocabulary to what a corpus needs."""

from collections.abc import Iterable

import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from jtod.recipes.tokenizer import SENTINELS, UNKNOWN, Tokenizer

# SentencePiece lists pieces by frequency. These keep everyday words whole in a small corpus.
_COMMON_PIECES = 2000


def cut_pieces(model: bytes, texts: Iterable[str], earlier: bytes = b"") -> bytes:
    """A SentencePiece model that spells `texts` as `model` does, and all else in shorter pieces.

    It keeps all the pieces of an `earlier` cut.
    """
    used = set(Tokenizer(model).encode({word for text in texts for word in text.split()}))
    used.update(backbone_rows(earlier, model))
    proto = ModelProto.FromString(model)
    kept = [
        piece
        for number, piece in enumerate(proto.pieces)
        if number in used
        or number <= UNKNOWN
        or len(piece.piece) == 1
        or (number < _COMMON_PIECES and piece.piece == piece.piece.lower())
    ]
    del proto.pieces[:]
    proto.pieces.extend(kept)
    return proto.SerializeToString()


def backbone_rows(cut: bytes, model: bytes) -> list[int]:
    """For each piece of `cut` and each sentinel, its id in `model`."""
    whole = sentencepiece.SentencePieceProcessor(model_proto=model)
    pieces = [whole.piece_to_id(piece.piece) for piece in ModelProto.FromString(cut).pieces]
    return [*pieces, *range(len(whole), len(whole) + SENTINELS)]
