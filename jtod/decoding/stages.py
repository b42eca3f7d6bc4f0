"""The pure stages of decoding, which two drivers compile in their own ways.

Shapes: B rows, S input tokens, T output tokens.
"""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.sharding import NamedSharding, PartitionSpec

from jtod.decoding import drafts
from jtod.decoding.sampling import Sampling, argmax, sample
from jtod.model.compute import Matrix
from jtod.model.incremental import Cache, CachedDecoder, Source, StepWeights
from jtod.model.layers import mask_bias
from jtod.model.stacks import Encoded
from jtod.model.t5 import Blueprint, Weights
from jtod.runtime.copies import jit_without_copies

# On a GPU, the host reads a loop's condition before each trip, and the device waits meanwhile.
_PASSES_A_TRIP = {"gpu": 2}
# Up to so many tokens, a pass takes its time from reading the weights, and guesses cost little.
_TOKENS_A_PASS = {"cpu": 32}
_TOKENS_A_PASS_ELSEWHERE = 1024


class DecoderWeights(NamedTuple):
    embedding: Array  # [V, D]
    step: StepWeights
    ngrams: Array | None  # see `drafts.learn`


class Loaded(NamedTuple):
    """Weights as the stages take them."""

    encoder: Weights  # with the embedding and the span head
    decoders: dict[str, DecoderWeights]


class DecodeBatch(NamedTuple):
    """The rows that one decoder is writing, each at a position of its own.

    Before its position, a row's tokens are its output so far. Its first `forced` tokens are kept
    whatever the model predicts. Any further ones are guesses.
    """

    tokens: Array | np.ndarray  # [B, T], padded with 0
    drafts: Array | np.ndarray  # [B, T], padded with 0: what each row is expected to write
    forced: Array | np.ndarray  # [B]
    limit: Array | np.ndarray  # [B], the most tokens; a row has ended when its position is there
    seed: Array | np.ndarray  # [B]; 0 for a row that is written greedily
    position: Array | np.ndarray  # [B]


class DecodeState(NamedTuple):
    batch: DecodeBatch
    cache: Cache

    @property
    def cache_length(self) -> int:
        return self.cache[0][0].shape[2]

    @property
    def running(self) -> Array:
        """[B]: the rows that have not ended, and have room in the cache."""
        return jnp.minimum(self.batch.limit, self.cache_length) > self.batch.position


class Stages:
    """`emittable` [vocabulary] says which ids may be written, and `stop` ends a sequence.

    `lengths` holds the most tokens that each decoder may write, and `max_input` the most that the
    encoder reads. Without `sampling`, seeds are passed over. `ngrams` has a table for each decoder.
    """

    def __init__(
        self,
        blueprint: Blueprint,
        emittable: np.ndarray,
        stop: int,
        lengths: Mapping[str, int],
        max_input: int = 512,
        sampling: Sampling | None = None,
        ngrams: Mapping[str, np.ndarray] | None = None,
        token_bias: Mapping[int, float] | None = None,
    ) -> None:
        self.blueprint, self.lengths, self.max_input = blueprint, lengths, max_input
        self.length = max(lengths.values(), default=0)  # one T lets the decoders share programs
        self.is_on_cpu = blueprint.compute.platform == "cpu"
        self.decoder = CachedDecoder(blueprint, self.length)
        self._encoder = Blueprint(
            dataclasses.replace(blueprint.arch, decoders=()), blueprint.compute
        )
        self._emittable, self._stop, self._sampling = emittable, stop, sampling
        self._token_bias = np.zeros(len(emittable), np.float32)
        for token, bias in (token_bias or {}).items():
            self._token_bias[token] = bias
        self.ngrams = dict(ngrams or {})
        self._lay_out = jit_without_copies(self.lay_out)

    def lay_out(self, weights: Weights) -> tuple[Weights, dict[str, StepWeights]]:
        """The encoder's and each decoder's weights, in the form and precision of their products."""

        def stored(path: Any, x: Array) -> Matrix:
            is_matrix = path[0].key == "encoder" and path[-1].key == "kernel"
            return self.blueprint.compute.stored(x) if is_matrix else x

        weights = jax.tree.map(lambda x: x.astype(jnp.float32), weights)
        encoder = jax.tree.map_with_path(stored, {n: weights[n] for n in self._encoder.shapes})
        return encoder, {name: self.decoder.lay_out(weights, name) for name in self.lengths}

    def load(self, weights: Weights) -> Loaded:
        """`weights` may be on the host, and in bfloat16. The result shares what needs no change."""
        first = jax.tree.leaves(weights)[0]
        devices = first.sharding.device_set if isinstance(first, Array) else jax.local_devices()[:1]
        # On one device, equal programs would compile again for each way of saying where they run.
        place = _whole(first) if len(devices) > 1 else next(iter(devices))
        encoder, steps = self._lay_out(
            weights if len(devices) > 1 else jax.device_put(weights, place)
        )
        return self.joined(encoder, steps, jax.device_put(self.ngrams, place))

    def joined(
        self, encoder: Weights, steps: Mapping[str, StepWeights], ngrams: Mapping[str, Array]
    ) -> Loaded:
        embedding = encoder["embedding"]
        return Loaded(
            encoder,
            {n: DecoderWeights(embedding, step, ngrams.get(n)) for n, step in steps.items()},
        )

    def window(self, rows: int) -> int:
        """How many tokens a pass over so many rows should take in each, if there are guesses."""
        if self._sampling:  # a sample is hard to guess
            return 1
        tokens = _TOKENS_A_PASS.get(self.blueprint.compute.platform, _TOKENS_A_PASS_ELSEWHERE)
        return min(max(tokens // rows, 2), 1 + drafts.LONGEST)

    def encode(self, weights: Weights, ids: Array, segments: Array) -> tuple[Encoded, Array | None]:
        """`ids` and `segments` [B, S] to their encoding, and the span head's tags [B, S]."""
        model = self._encoder.bind(weights)
        encoded = model.encode(ids, segments)
        return encoded, model.span_logits(encoded).argmax(-1) if model.arch.span_tags else None

    def generate(
        self,
        decoder: DecoderWeights,
        source: Encoded,
        state: DecodeState,
        window: int,
        leave: Array | int = 0,
    ) -> DecodeState:
        """Writes up to `window` tokens a pass in each row, until at most `leave` are running."""
        passes = _PASSES_A_TRIP.get(self.blueprint.compute.platform)
        sources = self.decoder.sources(decoder.step, source)

        def step(now: DecodeState) -> DecodeState:
            return self.advance(decoder, sources, now, window)

        def trip(now: DecodeState) -> DecodeState:
            return jax.lax.fori_loop(0, passes, lambda _, x: step(x), now) if passes else step(now)

        return jax.lax.while_loop(lambda now: now.running.sum() > leave, trip, state)

    def advance(
        self, decoder: DecoderWeights, sources: list[Source], now: DecodeState, window: int
    ) -> DecodeState:
        """One pass, which writes a token in each running row, and one more for each right guess."""
        tokens, drafted, forced, limit, seed, position = map(jnp.asarray, now.batch)
        at = position[:, None] + jnp.arange(window)
        place, is_forced = (jnp.arange(len(at))[:, None], at), at < forced[:, None]
        expected = tokens.at[place].get(mode="clip")
        if window > 1:
            guessed = drafts.guess(decoder.ngrams, drafted, tokens, position)
            expected = jnp.where(
                is_forced, expected, jnp.pad(guessed, ((0, 0), (0, 1)))[:, :window]
            )
        last = jnp.take_along_axis(tokens, position[:, None] - 1, 1, mode="clip")
        before = jnp.concatenate([last * (at[:, :1] > 0), expected[:, :-1]], 1)  # 0 is the start
        embedded = decoder.embedding[before]
        logits, cache = self.decoder.step(decoder.step, embedded, at, sources, now.cache)
        logits += mask_bias(jnp.asarray(self._emittable)) + self._token_bias
        platform = self.blueprint.compute.platform
        best = argmax(logits, platform)
        if self._sampling:
            drawn = sample(logits, self._sampling, seed, at, platform)
            best = jnp.where(seed[:, None] > 0, drawn, best)
        chosen = jnp.where(is_forced, expected, best)

        ends = (chosen == self._stop) | (at + 1 >= limit[:, None])
        # A position counts if all before it were fed what the model chose there.
        holds = jnp.cumprod((chosen == expected) & ~ends, axis=1).astype(bool)
        counts = jnp.pad(holds[:, :-1], ((0, 0), (1, 0)), constant_values=True)
        counts &= now.running[:, None] & (at < now.cache_length)
        tokens = tokens.at[place].set(jnp.where(counts, chosen, expected), mode="drop")
        position += counts.sum(1, dtype=jnp.int32)
        limit = jnp.where((counts & ends).any(1), position, limit)
        return DecodeState(DecodeBatch(tokens, drafted, forced, limit, seed, position), cache)


def _whole(like: Array) -> NamedSharding:
    """A copy on each device of the mesh that `like` lies on."""
    assert isinstance(like.sharding, NamedSharding)
    return NamedSharding(like.sharding.mesh, PartitionSpec())
