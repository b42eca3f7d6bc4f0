"""The sentence encoder behind a bot's thesaurus."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from jtod.utils import hub

if TYPE_CHECKING:
    from jtod.utils.bert import Bert

FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MOST_TOKENS = 16


def packed(model: str) -> dict[str, bytes]:
    """Its files, with the weights in float16, which halves them."""
    import safetensors.numpy

    *others, weights = (hub.find_file(model, name) for name in FILES)
    tensors = safetensors.numpy.load_file(weights)
    halved = {name: t.astype(np.float16) for name, t in tensors.items() if t.dtype.kind == "f"}
    contents = [*(file.read_bytes() for file in others), safetensors.numpy.save(halved)]
    return dict(zip(FILES, contents, strict=True))


class SentenceEncoder:
    """It loads `model` when the first unknown word comes, so a bot starts no later for it."""

    def __init__(self, model: str) -> None:
        self._model = model

    @functools.cached_property
    def _bert(self) -> "Bert":
        from jtod.utils.bert import Bert

        return Bert(self._model, _MOST_TOKENS)

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """[texts, width]: the mean of each text's states, of length 1."""
        states = self._bert.states([self._bert.tokenizer.encode(text) for text in texts])
        means = np.stack([each.mean(0) for each in states])
        return means / np.linalg.norm(means, axis=1, keepdims=True)
