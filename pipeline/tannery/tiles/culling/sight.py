"""A camera, as far as culling needs it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tannery.model import Array
from tannery.tiles.views import TURNS

EXACT = 1e-12  # a part of a direction that is under this is none


@dataclass(frozen=True, eq=False)
class Sight:
    """In cells."""

    axes: Array  # (3, 3) rows: right, up and back
    eye: Array
    spread: Array  # (2,) half the picture's width and height; in perspective, one cell away
    near: float | None = None  # None for an orthographic camera, which also sees behind itself

    @property
    def is_level(self) -> bool:
        """Orthographic, and looking neither up nor down."""
        return self.near is None and abs(self.axes[2, 1]) < EXACT

    @property
    def view(self) -> int | None:
        """Which of the four it is, if any."""
        same = np.flatnonzero(abs(TURNS[:, :, 2] - self.axes[2]).max(1) < EXACT)
        return int(same[0]) if self.is_level and len(same) else None

    def holds(self, boxes: Array) -> Array:
        """(N,) whether each of the boxes (N, 2, 3) may reach into the picture."""
        outward, limits = np.r_[self.axes[:2], -self.axes[:2]], np.tile(self.spread, 2)
        if self.near is not None:
            outward, limits = outward + limits[:, None] * self.axes[2], 0 * limits
        least = boxes.reshape(-1, 6) @ np.c_[outward.clip(min=0), outward.clip(max=0)].T
        held: Array = (least <= limits + outward @ self.eye).all(1)
        return held

    def facing(self, cells: Array) -> Array:
        """For each cell, a bit for each of its sides that is turned to the camera."""
        if self.near is None:
            away, least = self.axes[2][None], EXACT
        else:
            away, least = self.eye - cells - (0, 0.5, 0), 0.5
        bits: Array = (away > least) @ np.array([1, 4, 16]) + (away < -least) @ np.array([2, 8, 32])
        return bits
