"""How one garment lies on the skin. This is the slow part, and holds whatever else is worn."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tannery.character.covering.cloth import Garment
from tannery.character.covering.probes import Probes
from tannery.geometry.rays import by_axis, crossings, spread_axes
from tannery.model import Array

# Along an axis, a probe looks only the way that leads out of the skin.
AXES = spread_axes(64)
_GRAZING = 0.2  # the cosine to the normal below which skin shows too little to count
_LOOSEST = 0.12  # cloth further above the skin does not cover it
_DEEPEST = 0.025  # and cloth further below is not poked through
_LINING = 0.01
_TOUCHING = 0.001
_ENCLOSED = 0.7  # the share of a probe's outlook that cloth fills, if it encloses it
_SHELTERED = 0.25
_PULLS, _LONG_LEVER = 0.4, 0.25
_FOLLOWS = 0.15  # the weight that cloth needs on a joint to move with it
_NEARBY_JOINTS = 3


@dataclass(frozen=True, eq=False)
class Cover:
    """For the N probes near the garment."""

    probes: Array  # (N,)
    blocked: Array  # (N, 8) a bit for each axis along which it cannot be seen
    heights: Array  # (N,) of the cloth's outside above the skin: negative if it is sunk in, NaN for none
    linings: Array  # (N,) the same, or that of an inner layer which the skin only just comes through
    gaps: Array  # (N,) to the nearest cloth in any direction
    within: Array  # (N,) whether it is in the garment, and will be in other poses
    drifts: Array  # (N,) how far that cloth moves against the skin, where their weights differ
    swept: Array  # (N,) whether it faces cloth that another joint pulls across it, as in a skirt


def outlooks(normals: Array) -> Array:
    """(N, axes) those along which bare skin could be seen."""
    looking: Array = np.abs(normals @ AXES.T) > _GRAZING
    return looking


def cover(probes: Probes, garment: Garment, lod: int) -> Cover:
    vertices, positions, table = garment.cloth(lod, probes.rig.joints)
    corners, weights = positions[vertices], table[vertices].max(axis=1)
    # A sleeve that hangs beside a hip, or a hem beside a hand, is elsewhere in the next pose. So only cloth
    # on the same joint or the next one covers skin, and only that on nearby joints is in the way of a look.
    related = weights @ probes.rig.kinship >= _FOLLOWS
    nearby = weights @ np.linalg.matrix_power(probes.rig.kinship, _NEARBY_JOINTS) > 0
    loosest, deepest = _LOOSEST * probes.scale, _DEEPEST * probes.scale
    low, high = corners.min(axis=(0, 1), initial=np.inf), corners.max(axis=(0, 1), initial=-np.inf)
    in_reach = ((probes.points > low - loosest) & (probes.points < high + loosest)).all(axis=1)
    near = np.flatnonzero(in_reach & nearby.any(axis=0)[probes.joint])
    points, joint, slants = probes.points[near], probes.joint[near], AXES @ probes.normals[near].T
    looking, upright = outlooks(probes.normals[near]).T, np.abs(slants).argmax(axis=0)
    blocked, held = np.zeros_like(looking), np.zeros_like(looking)
    layers, gaps = [], np.full(len(near), np.inf, np.float32)
    starts, cloth = (points - probes.middle).astype(np.float32), by_axis(corners - probes.middle)
    for index, (axis, slant) in enumerate(zip(AXES, slants, strict=True)):
        [asked] = looking[index].nonzero()
        met = crossings(starts.take(asked, axis=0), cloth, axis)
        rows = asked.take(met.points)
        heights, pairs = met.distances * slant.take(rows), met.triangles * related.shape[1] + joint.take(rows)
        above, counts = heights > 0, related.take(pairs)
        blocked[index][rows.compress(nearby.take(pairs) & above)] = True
        held[index][rows.compress(counts & above)] = True
        np.minimum.at(gaps, rows, np.abs(met.distances))
        [own] = (
            counts & (upright.take(rows) == index) & (heights > -deepest) & (heights < loosest)
        ).nonzero()
        outward = met.facing[own] == (slant[rows[own]] > 0)
        layers.append((rows[own], met.triangles[own], met.places[own], heights[own], outward))
    enough = _ENCLOSED * looking.sum(axis=0)
    blocked |= _behind_skin(probes, near, slants, looking & ~blocked & (blocked.sum(axis=0) > enough))

    rows, triangles, places, heights, outward = (
        np.concatenate(column) for column in zip(*layers, strict=True)
    )
    outer = np.flatnonzero(outward != _is_inside_out(rows, heights, outward))
    # The lowest layer above the skin, or else the highest one below.
    best = outer[_firsts(rows[outer], np.where(heights > 0, heights, loosest - heights)[outer])]
    linings, grazed = np.full(len(near), np.nan), outer[heights[outer] > -_LINING * probes.scale]
    np.fmin.at(linings, rows[np.r_[best, grazed]], heights[np.r_[best, grazed]])
    rows, triangles, heights = rows[best], triangles[best], heights[best]
    places = np.c_[1 - places[best].sum(axis=1), places[best]]
    differences = np.einsum("nk,nkj->nj", places, table[vertices[triangles]]) - probes.weights[near[rows]]
    within, bits = held.sum(axis=0) > enough, np.packbits(blocked.T, axis=1)
    swept = _swept(probes, near, corners.mean(axis=1), weights) & (
        held.sum(axis=0) > _SHELTERED * looking.sum(axis=0)
    )
    result = Cover(near, bits, np.full(len(near), np.nan), linings, gaps, within, np.zeros(len(near)), swept)
    result.heights[rows] = heights
    result.within[rows] |= weights[triangles, joint[rows]] >= _FOLLOWS
    result.drifts[rows] = probes.rig.drifts(points[rows], differences) * result.within[rows]
    result.within[rows] |= heights <= 0
    return result


def _behind_skin(probes: Probes, near: Array, slants: Array, chinks: Array) -> Array:
    """(axes, N) the `chinks` that skin fills: the way out of a shoe is up the ankle, and the ankle is in it.

    This is only asked for skin that cloth encloses. A mouth is shut by skin too, but it opens.
    """
    triangles = probes.triangles[np.isin(probes.triangles, near).all(axis=1)]
    kin = probes.rig.kinship[:, np.unique(probes.joint[near[chinks.any(axis=0)]])].any(axis=1)
    triangles = triangles[kin[probes.joint[triangles[:, 0]]]]
    points = probes.points - probes.middle
    corners, joints = by_axis(points[triangles]), probes.joint[triangles[:, 0]]
    filled = np.zeros_like(chinks)
    for index, (axis, slant) in enumerate(zip(AXES, slants, strict=True)):
        asked = np.flatnonzero(chinks[index])
        met = crossings(points[near[asked]], corners, axis)
        rows = asked[met.points]
        ahead = met.distances * np.sign(slant[rows]) > _TOUCHING * probes.scale
        related = probes.rig.kinship[joints[met.triangles], probes.joint[near[rows]]] > 0
        filled[index, rows[ahead & related]] = True
    return filled


def _swept(probes: Probes, near: Array, positions: Array, weights: Array) -> Array:
    """(N,) those that face cloth which hangs between their own joint and another, far from both."""
    from scipy.spatial import KDTree
    from scipy.spatial.distance import cdist

    far_out = cdist(positions, probes.rig.pivots) > _LONG_LEVER * probes.scale
    pulls = (weights[:, :-1] >= _PULLS) & far_out
    spanning = pulls & (pulls.sum(axis=1, keepdims=True) > 1)
    swept = np.zeros(len(near), bool)
    for joint in np.flatnonzero(spanning.any(axis=0)):
        rows, cloth = np.flatnonzero(probes.joint[near] == joint), positions[spanning[:, joint]]
        distances, nearest = KDTree(cloth).query(probes.points[near[rows]])
        heights = ((cloth[nearest] - probes.points[near[rows]]) * probes.normals[near[rows]]).sum(axis=1)
        swept[rows] = (heights > distances / 3) & (distances < _LOOSEST * probes.scale)
    return swept


def _is_inside_out(rows: Array, heights: Array, outward: Array) -> bool:
    """Whether the outermost cloth nearly always faces the skin, which a two-sided material lets pass."""
    return bool(len(rows)) and bool(outward[_firsts(rows, -heights)].mean() < 0.1)


def _firsts(rows: Array, costs: Array) -> Array:
    """For each number in `rows`, the index of its cheapest entry."""
    order = np.lexsort((costs, rows))
    firsts: Array = order[np.diff(rows[order], prepend=-1) != 0]
    return firsts
