"""Keeps cloth outside the reshaped skin."""

from __future__ import annotations

import numpy as np

from tannery.character.deformation.surface import Surface
from tannery.model import Array

_MARGIN = 0.002  # metres
_SLACK = 0.0002
_ROUNDS = 6


def cleared(points: Array, offsets: Array, heights: Array, free: Array, skin: Surface) -> Array:
    """`offsets` (N, 3), with the `free` points pushed out to a margin, or to the `heights` they had."""
    offsets, wanted = offsets.copy(), np.minimum(heights, _MARGIN)
    rows = np.flatnonzero(free)
    for _ in range(_ROUNDS):
        if not len(rows):
            break
        moved = points[rows] + offsets[rows]
        found, outward = skin.heights(moved, skin.nearest(moved))
        low = found < wanted[rows] - _SLACK
        rows = rows[low]
        offsets[rows] += (wanted[rows] - found[low])[:, None] * outward[low]
    return offsets
