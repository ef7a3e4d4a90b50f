"""Keeps cloth outside the reshaped skin."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tannery.character.deformation.surface import Surface
from tannery.model import Array

_SLACK = 1e-4  # metres
_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Clearance:
    points: Array  # (N, 3) on the neutral body
    heights: Array  # (N,) over the skin, that they are to keep
    parts: Array  # (N,) points with one number are pushed as one
    spread: Callable[[Array], Array]  # shares pushes (N, 3) with the neighbours, so that no bump shows

    def kept(self, offsets: Array, rows: Array, skin: Surface) -> Array:
        """`offsets` (N, 3), with the points `rows` pushed out of `skin` where they need it."""
        for attempt in range(_ROUNDS):
            moved = self.points[rows] + offsets[rows]
            found, outward = skin.heights(moved, skin.nearest.walk(moved))
            lacks = self.heights[rows] - found
            low = np.flatnonzero(lacks > _SLACK)
            if not len(low):
                break
            low = low[np.argsort(lacks[low])]
            by_part = np.zeros((self.parts.max() + 1, 3))
            by_part[self.parts[rows[low]]] = (lacks[low, None] + _SLACK) * outward[low]
            pushes = by_part[self.parts]
            offsets = offsets + (pushes if attempt else self.spread(pushes))
            rows = rows[pushes[rows].any(axis=1) | (lacks > -lacks.max()) & (attempt == 0)]
        return offsets
