"""Finding the words of a passage that answer a question, with a model trained on SQuAD 2.0."""

from typing import NamedTuple

import numpy as np
from tokenizers import Encoding

from jtod.errors import UserError
from jtod.utils.bert import Bert

_MAX_TOKENS = 256
_LONGEST_ANSWER = 40  # tokens
_HEAD = "qa_outputs"


class Extract(NamedTuple):
    """The characters `start` to `end` of a text."""

    start: int
    end: int
    margin: float  # by how much its logits beat those of "this text has no answer"


class Extractor:
    def __init__(self, model: str) -> None:
        self._bert = Bert(model, _MAX_TOKENS)
        self.files = self._bert.files
        if f"{_HEAD}.weight" not in self._bert.weights:
            raise UserError(f"{model} was not trained to answer questions")

    def __call__(self, question: str, text: str) -> Extract:
        """The likeliest answer, however unlikely."""
        pair = self._bert.tokenizer.encode(question, text)
        return self._best(pair, self._bert.linear(_HEAD, self._bert.states([pair])[0]))

    @staticmethod
    def _best(pair: Encoding, logits: np.ndarray) -> Extract:
        """`logits` are [tokens, 2], for an answer's first token and its last."""
        own = np.flatnonzero([part == 1 for part in pair.sequence_ids])
        lengths = own[None] - own[:, None]
        sums = logits[own, :1] + logits[own, 1]
        sums[(lengths < 0) | (lengths >= _LONGEST_ANSWER)] = -np.inf
        first, last = own[list(np.unravel_index(sums.argmax(), sums.shape))]
        margin = float(sums.max() - logits[0].sum())
        return Extract(pair.offsets[first][0], pair.offsets[last][1], margin)
