"""One compiled program for a whole turn: encode, write the belief, look it up, write the reply.

It runs on any mesh, and all its rows start and end together. Each host has the turns of its rows.
"""

import functools
from collections.abc import Sequence

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.sharding import Mesh

from jtod.decoding.padding import batch_of, padded, rounded_up
from jtod.decoding.stages import DecodeBatch, DecodeState, Loaded, Stages
from jtod.recipes.jobs import Decoded, DecodeRequest, Job
from jtod.runtime import devices, sharding

_WIDTHS = 4  # to which inputs are padded. Each compiles once
_WIDTH_STEP = 128


def _unpadded(row: np.ndarray) -> list[int]:
    return row[: np.count_nonzero(row)].tolist()


class CompiledTurn:
    def __init__(self, stages: Stages, mesh: Mesh, batch_size: int) -> None:
        self._stages, self._mesh = stages, mesh
        self._rows = rounded_up(batch_size, sharding.row_groups(mesh))
        self.own_rows = sharding.own_rows(mesh, self._rows)
        self._jobs: dict[int, Job] = {}  # by row
        rows = sharding.by_rows(mesh)
        self._program = jax.jit(
            self._decode_turn,
            in_shardings=(None, rows, rows),
            out_shardings=rows,
            compiler_options=devices.compiler_options(devices.platform_of(mesh)),
        )

    def decode(self, loaded: Loaded, jobs: Sequence[Job], longest: int) -> list[Decoded]:
        """`jobs` are this host's, and `longest` is the most input tokens on any host."""
        self._jobs = dict(zip(self.own_rows, jobs, strict=False))
        inputs = [self._jobs[n].input_ids if n in self._jobs else () for n in range(self._rows)]
        step = rounded_up(self._stages.max_input, _WIDTHS * _WIDTH_STEP) // _WIDTHS
        ids = padded(inputs, self._rows, rounded_up(longest, step))
        arrays = sharding.put_rows((ids, self._look_up(np.arange(self._rows))), self._mesh)
        written, tags = jax.tree.map(sharding.get_rows, self._program(loaded, *arrays))
        return [
            Decoded(
                [_unpadded(tokens[row]) for tokens in written],
                None if tags is None else tags[row, : len(inputs[row])].tolist(),
            )
            for row in self._jobs
        ]

    def _decode_turn(
        self, loaded: Loaded, ids: Array, batch: DecodeBatch
    ) -> tuple[list[Array], Array | None]:
        stages = self._stages
        encoded, tags = stages.encode(loaded.encoder, ids, (ids > 0).astype(jnp.int32))
        written: list[Array] = []
        window = stages.window(self._rows // sharding.row_groups(self._mesh))
        for name in stages.lengths:
            if written:
                with jax.named_scope("look_up"):
                    batch = self._call_back(batch, written)
            with jax.named_scope(f"{name}_decoder"):
                decoder = loaded.decoders[name]
                state = DecodeState(batch, stages.decoder.empty_cache(len(ids), stages.length))
                last = stages.generate(decoder, encoded, state, window)
            is_written = jnp.arange(stages.length) < last.batch.position[:, None]
            written.append(jnp.where(is_written, last.batch.tokens, 0))
        return written, tags

    def _call_back(self, like: DecodeBatch, written: list[Array]) -> DecodeBatch:
        """Under `shard_map`, each host is called for its own devices' rows."""
        spec = sharding.by_rows(self._mesh).spec

        @jax.shard_map(mesh=self._mesh, in_specs=spec, out_specs=spec, check_vma=False)
        def on_each_device(shapes: DecodeBatch, rows: Array, tokens: list[Array]) -> DecodeBatch:
            return jax.pure_callback(self._look_up, shapes, rows, *tokens)

        return on_each_device(like, jnp.arange(len(written[0])), written)

    @functools.partial(jax.profiler.annotate_function, name="look_up")
    def _look_up(self, rows: np.ndarray, *written: np.ndarray) -> DecodeBatch:
        """What the next decoder starts from in those rows, given what the earlier ones wrote."""
        tokens, numbers = list(map(np.asarray, written)), np.asarray(rows).tolist()
        requests = [
            self._jobs[row].next_request([_unpadded(each[index]) for each in tokens])
            if row in self._jobs
            else DecodeRequest()
            for index, row in enumerate(numbers)
        ]
        most = list(self._stages.lengths.values())[len(written)]
        batch = batch_of(requests, len(numbers), most, self._stages.length)
        has_turn = np.array([row in self._jobs for row in numbers])
        return batch._replace(limit=batch.limit * has_turn)
