"""How far edges stretch, and a limit to that."""

from __future__ import annotations

import numpy as np

from tannery.character.deformation.nearest import WELD
from tannery.model import Array

_ROUNDS = 60
_OVERSHOOT = 0.002  # aiming just at the limit would never quite reach it


def stretches(points: Array, edges: Array, offsets: Array) -> Array:
    """(E,) each edge's length over what it was."""
    sides = points[edges[:, 1]] - points[edges[:, 0]]
    moved = sides + offsets[edges[:, 1]] - offsets[edges[:, 0]]
    ratios: Array = np.linalg.norm(moved, axis=1) / np.maximum(np.linalg.norm(sides, axis=1), WELD)
    return ratios


def limited(points: Array, edges: Array, offsets: Array, limit: float) -> Array:
    """`offsets` (P, 3), with the excess of `edges` (E, 2) shared out among their neighbours."""
    offsets = offsets.copy()
    for _ in range(_ROUNDS):
        ratios = stretches(points, edges, offsets)
        if not (over := ratios > limit).any():
            break
        starts, ends = edges[over].T
        moved = points + offsets
        pulls = (moved[ends] - moved[starts]) * (1 - (limit - _OVERSHOOT) / ratios[over, None]) / 2
        counts = np.bincount(edges[over].ravel(), minlength=len(points))[:, None]
        np.add.at(offsets, starts, pulls / counts[starts])
        np.subtract.at(offsets, ends, pulls / counts[ends])
    return offsets
