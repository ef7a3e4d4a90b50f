"""Closest points on a triangle mesh."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tannery.model import Array

_PAIRS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class Closest:
    triangles: Array  # (N,)
    weights: Array  # (N, 3) barycentric
    distances: Array  # (N,)


def closest_points(points: Array, corners: Array, normals: Array | None = None) -> Closest:
    """Exact, for points (N, 3) and at least one triangle (T, 3, 3).

    Given the points' `normals`, a triangle that faces the other way counts as its own size further off. That
    keeps a point on its own side of lips, fingers and thin cloth.
    """
    from scipy.spatial import KDTree

    points, corners = np.asarray(points, np.float64), np.asarray(corners, np.float64)
    centres = corners.mean(axis=1)
    radii = np.linalg.norm(corners - centres[:, None], axis=2).max(axis=1)
    facing = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    count = len(points)
    found = Closest(np.zeros(count, np.intp), np.zeros((count, 3)), np.full(count, np.inf))
    costs = np.full(count, np.inf)

    def consider(rows: Array, candidates: Array) -> None:
        weights, distances = on_triangles(points[rows, None], corners[candidates])
        tried = distances
        if normals is not None:
            tried = distances + radii[candidates] * (_dot(facing[candidates], normals[rows, None]) < 0)
        best = np.arange(len(rows)), tried.argmin(axis=1)
        better = tried[best] < costs[rows]
        rows, best = rows[better], (best[0][better], best[1][better])
        costs[rows], found.triangles[rows] = tried[best], candidates[best]
        found.weights[rows], found.distances[rows] = weights[best], distances[best]

    for rows in _batches(np.arange(count), 1):
        consider(rows, KDTree(centres).query(points[rows], [1])[1])
    # A tree for each size of triangle, so that a few large ones do not widen every search.
    sizes = np.floor(np.log2(np.maximum(radii, radii.max() / 1024 + 1e-30)))
    for members in (np.flatnonzero(sizes == size) for size in np.unique(sizes)):
        tree, reach = KDTree(centres[members]), radii[members].max()
        pending, done = np.arange(count), 0
        while len(pending) and done < len(members):
            ranks = list(range(done + 1, min(2 * done + 2, len(members)) + 1))
            unsettled = []
            for rows in _batches(pending, len(ranks)):
                spans, nearest = tree.query(points[rows], ranks)
                in_reach = spans[:, 0] - reach < costs[rows]
                consider(rows[in_reach], members[nearest[in_reach]])
                unsettled.append(rows[spans[:, -1] - reach < costs[rows]])
            pending, done = np.concatenate(unsettled), ranks[-1]
    return found


def _batches(rows: Array, pairs_a_row: int) -> list[Array]:
    return np.array_split(rows, len(rows) * pairs_a_row // _PAIRS_AT_ONCE + 1)


def _dot(a: Array, b: Array) -> Array:
    result: Array = np.einsum("...i,...i->...", a, b)
    return result


def on_triangles(points: Array, corners: Array) -> tuple[Array, Array]:
    """Barycentric weights and distances, for points (..., 3) paired with triangles (..., 3, 3)."""
    sides, offsets = np.roll(corners, -1, axis=-2) - corners, points[..., None, :] - corners
    along = (_dot(offsets, sides) / np.maximum(_dot(sides, sides), 1e-300)).clip(0, 1)
    gaps = offsets - along[..., None] * sides
    side = _dot(gaps, gaps).argmin(axis=-1)[..., None]
    share = np.take_along_axis(along, side, axis=-1)
    on_side = (np.arange(3) == side) * (1 - share) + (np.arange(3) == (side + 1) % 3) * share
    # Each side spans, with the point, the area that is the weight of the corner across from it.
    normal = np.cross(sides[..., 0, :], sides[..., 1, :])
    areas = np.roll(_dot(np.cross(sides, offsets), normal[..., None, :]), -1, axis=-1)
    inside = (areas > 0).all(axis=-1, keepdims=True)
    weights = np.where(inside, areas / np.where(inside, areas.sum(axis=-1, keepdims=True), 1), on_side)
    gap = np.einsum("...c,...ci->...i", weights, offsets)
    return weights, np.sqrt(_dot(gap, gap))
