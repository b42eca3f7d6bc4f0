"""Telling names from ordinary words in text that has no capitals, as a model's has none."""

import sentencepiece

from jtod.dialogue.targets import COMMON_WORDS
from jtod.search.english import FUNCTION_WORDS

_ABSENT = -99.0
_LEEWAY = 0.7  # in log frequency. "River" is a little more frequent than "river", and is no name


class Vocabulary:
    """T5's pieces keep their case, and each has its frequency: "Paris" is one, "paris" is not.

    A word that is too rare to be a piece is neither ordinary nor known as a name.
    """

    def __init__(self, pieces: bytes) -> None:
        self._pieces = sentencepiece.SentencePieceProcessor(model_proto=pieces)

    def is_ordinary(self, word: str) -> bool:
        if len(word) < 3 or word in COMMON_WORDS or word in FUNCTION_WORDS:
            return True
        forms = (word, word.removesuffix("s"))
        known = next((f for f in forms if max(map(self._score, (f, f.title()))) > _ABSENT), word)
        return self._score(known) > max(self._score(known.title()) - _LEEWAY, _ABSENT)

    def is_name(self, word: str) -> bool:
        return self._score(word.title()) > _ABSENT and not self.is_ordinary(word)

    def _score(self, word: str) -> float:
        piece = self._pieces.piece_to_id(f"▁{word}")
        return _ABSENT if self._pieces.is_unknown(piece) else float(self._pieces.get_score(piece))
