"""Model FLOPs: those of the matrix products on real tokens, without padding or recomputation."""

from collections.abc import Mapping

import numpy as np

from jtod.model.architecture import Architecture

TRAINING_PASSES = 3  # the backward pass does two products for each of the forward pass


def forward_flops(arch: Architecture, lengths: Mapping[str, np.ndarray]) -> float:
    """For turns whose input and each decoder's target have these lengths [turns]."""
    inner = arch.heads * arch.d_kv
    projection = arch.d_model * inner
    feed_forward = (2 + arch.gated) * arch.d_model * arch.d_ff
    source = np.asarray(lengths["input"], float)
    products = arch.encoder_layers * source * (4 * projection + feed_forward + 2 * inner * source)
    for name in arch.decoders:
        target = np.asarray(lengths[name], float)
        a_token = 6 * projection + feed_forward + 2 * inner * (target / 2 + source)
        products += arch.decoder_layers * (target * a_token + source * 2 * projection)
        products += target * arch.d_model * arch.vocab_size
    return 2 * float(products.sum())
