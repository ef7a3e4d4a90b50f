"""How one garment lies on the skin. This is the slow part, and holds whatever else is worn."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tannery.character.covering.cloth import Garment
from tannery.character.covering.probes import Probes
from tannery.geometry.rays import crossings, spread_axes
from tannery.model import Array

# One bit of a uint64 each. Along an axis, a probe looks only the way that leads out of the skin.
AXES = spread_axes(64)
_GRAZING = 0.2  # the cosine to the normal below which skin shows too little to count
_LOOSEST = 0.12  # cloth further above the skin does not cover it
_DEEPEST = 0.025  # and cloth further below is not poked through
_FOLLOWS = 0.15  # the weight that cloth needs on a joint to move with it


@dataclass(frozen=True, eq=False)
class Cover:
    """For the N probes near the garment."""

    probes: Array  # (N,)
    blocked: Array  # (N,) a bit for each axis along which the garment is in the way
    heights: Array  # (N,) of the cloth's outside above the skin: negative if it is sunk in, NaN for none
    follows: Array  # (N,) whether that cloth moves with the skin, and not just with a joint next to it


def outlooks(probes: Probes) -> Array:
    """(P,) a bit for each axis along which a probe could be seen."""
    bits = np.packbits(np.abs(probes.normals @ AXES.T) > _GRAZING, axis=1, bitorder="little")
    return np.ascontiguousarray(bits).view("<u8")[:, 0]


def cover(probes: Probes, garment: Garment, lod: int) -> Cover:
    corners, weights = garment.cloth(lod, probes.joints)
    # A sleeve that hangs beside a hip, or a hem beside a hand, is elsewhere in the next pose.
    related = weights @ probes.kinship >= _FOLLOWS
    loosest, deepest = _LOOSEST * probes.scale, _DEEPEST * probes.scale
    low, high = corners.min(axis=(0, 1), initial=np.inf), corners.max(axis=(0, 1), initial=-np.inf)
    in_reach = ((probes.points > low - loosest) & (probes.points < high + loosest)).all(axis=1)
    near = np.flatnonzero(in_reach & related.any(axis=0)[probes.joint])
    points, joint = probes.points[near], probes.joint[near]
    slants = AXES @ probes.normals[near].T
    upright = np.abs(slants).argmax(axis=0)
    blocked = np.zeros(len(near), np.uint64)
    found = []
    for index, (axis, slant) in enumerate(zip(AXES, slants, strict=True)):
        looking = np.flatnonzero(np.abs(slant) > _GRAZING)
        met = crossings(points[looking], corners, axis)
        rows = looking[met.points]
        heights, counts = met.distances * slant[rows], related[met.triangles, joint[rows]]
        blocked[rows[counts & (heights > 0)]] |= np.uint64(1 << index)
        own = counts & (upright[rows] == index) & (heights > -deepest) & (heights < loosest)
        found.append((rows[own], met.triangles[own], heights[own], met.facing[own] == (slant[rows[own]] > 0)))
    rows, triangles, heights, outward = (np.concatenate(column) for column in zip(*found, strict=True))
    outer = outward != _is_inside_out(rows, heights, outward)
    rows, triangles, heights = rows[outer], triangles[outer], heights[outer]
    # The lowest layer above the skin, or else the highest one below.
    best = _firsts(rows, np.where(heights > 0, heights, loosest - heights))
    rows, result = rows[best], Cover(near, blocked, np.full(len(near), np.nan), np.zeros(len(near), bool))
    result.heights[rows] = heights[best]
    result.follows[rows] = weights[triangles[best], joint[rows]] >= _FOLLOWS
    return result


def _is_inside_out(rows: Array, heights: Array, outward: Array) -> bool:
    """Whether the outermost cloth nearly always faces the skin, which a two-sided material lets pass."""
    return bool(len(rows)) and bool(outward[_firsts(rows, -heights)].mean() < 0.1)


def _firsts(rows: Array, costs: Array) -> Array:
    """For each number in `rows`, the index of its cheapest entry."""
    order = np.lexsort((costs, rows))
    firsts: Array = order[np.diff(rows[order], prepend=-1) != 0]
    return firsts
