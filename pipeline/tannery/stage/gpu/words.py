"""All that is an actor's own, as one block of 32-bit words. `deform.wgsl` reads it."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import numpy as np

from tannery.geometry.color import to_linear
from tannery.model import Array
from tannery.stage.actor import Actor
from tannery.stage.scene.costume import Level
from tannery.stage.scene.morphs import Target

# The block starts with the placement (12 floats), the highlight's colour (4) and the selection (1).
_HEADER = 17
_HIGHLIGHT_STRENGTH = 0.55


def floats(values: Array | Sequence[float]) -> Array:
    return np.ascontiguousarray(values, np.float32).reshape(-1).view(np.uint32)


@functools.lru_cache(64)
def _tint(colour: tuple[float, ...]) -> tuple[float, ...]:
    return *to_linear(np.array(colour[:3])).tolist(), (*colour, _HIGHLIGHT_STRENGTH)[3]


class Block:
    """After the header and the pose's matrices come the parts that a new pose leaves alone."""

    def __init__(self, actor: Actor, levels: list[Level]) -> None:
        posed = actor.posed()
        self._made_from = (actor.form, levels, posed.shapes)
        self._highlights = actor.highlights
        self._chunks: list[Array] = []
        self.size = _HEADER + 12 * len(posed.matrices)
        self._bends: dict[int, int] = {}
        # For each draw call: the level, the material slot, and where their words are.
        self.uses = [
            (level, slot, record, self._put(floats(paint.numbers)))
            for level in levels
            for record in [self._record(actor, level)]
            for slot, paint in level.paints.items()
        ]

    def fits(self, actor: Actor, levels: list[Level]) -> bool:
        same = self._made_from == (actor.form, levels, actor.posed().shapes)
        return same and self._highlights is actor.highlights

    def write_still(self, words: Array) -> None:
        np.concatenate(self._chunks, out=words[self.size - sum(map(len, self._chunks)) : self.size])

    def write_moving(self, words: Array, actor: Actor, selected: bool) -> None:
        numbers, matrices = words.view(np.float32), actor.posed().matrices
        numbers[:12] = actor.placement[:3].reshape(-1)
        numbers[12:_HEADER] = *_tint(actor.highlight_colour), selected
        numbers[_HEADER : _HEADER + 12 * len(matrices)] = matrices[:, :3].reshape(-1)

    def _record(self, actor: Actor, level: Level) -> int:
        posed, form = actor.posed(), actor.form.levels[level]
        shapes, weights = posed.shapes.get(level, []), actor.highlights.get(level.mesh)
        if form.bends is not None and id(form.bends) not in self._bends:
            self._bends[id(form.bends)] = self._put(floats(form.bends[:, :3]))
        fields = [
            _HEADER + 12 * posed.first[level],
            self._bends.get(id(form.bends), 0),
            self._put(level.hidden),
            self._put(level.tucks),
            len(level.tucks) // 4,
            self._put(_morphs(shapes + form.effects)),
            len(shapes),
            len(shapes) + len(form.effects),
            0 if weights is None else self._put(floats(weights[level.surface.vertices])),
        ]
        return self._put(np.concatenate([floats(form.bind[:3]), np.array(fields, np.uint32)]))

    def _put(self, words: Array) -> int:
        """Where they start; 0 for none."""
        self._chunks.append(words)
        self.size += len(words)
        return self.size - len(words) if len(words) else 0


def _morphs(weighted: list[tuple[Target, float]]) -> Array:
    words = np.array([(one.start, one.first, one.count, 0) for one, _ in weighted], np.uint32).reshape(-1, 4)
    words[:, 3] = floats([weight for _, weight in weighted])
    return words.reshape(-1)
