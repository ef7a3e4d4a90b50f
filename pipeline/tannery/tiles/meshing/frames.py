"""A box as it is seen from each of its six sides, upright and from outside."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tannery.model import Array
from tannery.tiles.voxels import SIDES

_RIGHT = np.array([[0, 0, -1], [0, 0, 1], [1, 0, 0], [1, 0, 0], [1, 0, 0], [-1, 0, 0]])
_DOWN = np.array([[0, -1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1], [0, -1, 0], [0, -1, 0]])
FRAMES = np.stack([-SIDES, _DOWN, _RIGHT], axis=1)  # (6, 3, 3) rows: into the box, down, and right
AXES = np.abs(FRAMES).argmax(axis=2)  # (6, 3) the axis of each row
BACKWARDS = -FRAMES.sum(axis=1).clip(max=0)  # (6, 3) 1 for the axes that a frame counts from their far end


@dataclass(frozen=True, eq=False)
class Rectangles:
    """N rectangles, in voxels from the near top left corner of their side's frame."""

    rows: Array  # (6, N): side, depth, top, left, height and width

    def __len__(self) -> int:
        return int(self.rows.shape[1])

    def __getitem__(self, chosen: Array | slice) -> Rectangles:
        return Rectangles(self.rows[:, chosen])

    @property
    def sides(self) -> Array:
        sides: Array = self.rows[0]
        return sides

    @property
    def places(self) -> Array:
        """(2, N) top and left."""
        return self.rows[2:4]

    @property
    def sizes(self) -> Array:
        """(2, N) height and width."""
        return self.rows[4:]

    @property
    def areas(self) -> Array:
        areas: Array = self.rows[4] * self.rows[5]
        return areas

    def in_array(self, shape: tuple[int, ...]) -> tuple[Array, Array, Array]:
        """Each one's top left corner as an index into a flat array, and the steps down and right.

        With the shape of the cells these are the cells under it; with one more a side, its lattice points.
        """
        origins, inward, down, right = _steps(shape).take(self.sides, axis=1)
        return origins + self.rows[1] * inward + self.rows[2] * down + self.rows[3] * right, down, right


@lru_cache(maxsize=64)
def _steps(shape: tuple[int, ...]) -> Array:
    """(4, 6) in a flat array: where each side's frame starts, and its steps inward, down and right."""
    strides = np.array([shape[1] * shape[2], shape[2], 1], np.int64)
    return np.array([(BACKWARDS * (np.array(shape) - 1)) @ strides, *(FRAMES @ strides).T])
