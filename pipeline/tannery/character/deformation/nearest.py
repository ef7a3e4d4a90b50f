"""Nearest points on a dense surface, several times as fast as an exact search."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from tannery.geometry.closest import Closest, closest_points, on_triangles
from tannery.model import Array

WELD = 2e-6  # metres
_COARSE = 4000  # triangles; long ones would mislead the walk
_SEEDS = 2
_FAN = 8
_STEPS = 6


class NearestSearch:
    """Starts at the triangles with the nearest middles, and walks downhill from the best."""

    def __init__(self, points: Array, triangles: Array) -> None:
        self._triangles, self._corners = triangles, points[triangles]
        self._tree = KDTree(self._corners.sum(axis=1) / 3, balanced_tree=False, compact_nodes=False)
        self._by_point = np.argsort(triangles.ravel(), kind="stable")
        self._counts = np.bincount(triangles.ravel(), minlength=len(points))
        self._starts = np.cumsum(self._counts) - self._counts
        self._points, self._used = points, np.flatnonzero(self._counts)

    def __call__(self, points: Array) -> Closest:
        """A point that is one of the surface's own, as in a LOD or a trimmed skin, gets just that one."""
        distances, own = self._own.query(points, distance_upper_bound=WELD)
        apart = np.isinf(distances)
        corners = self._by_point[self._starts[self._used[np.where(apart, 0, own)]]]
        found = Closest(corners // 3, np.eye(3)[corners % 3], distances)
        if apart.any():
            other = self.walk(points[apart])
            found.triangles[apart], found.weights[apart] = other.triangles, other.weights
            found.distances[apart] = other.distances
        return found

    @cached_property
    def _own(self) -> KDTree:
        return KDTree(self._points[self._used], balanced_tree=False, compact_nodes=False)

    def walk(self, points: Array) -> Closest:
        if len(self._corners) < _COARSE:
            return closest_points(points, self._corners)
        count = len(points)
        found = Closest(np.zeros(count, np.intp), np.zeros((count, 3)), np.full(count, np.inf))
        rows, candidates = np.arange(count), self._tree.query(points, _SEEDS)[1]
        for _ in range(_STEPS):
            weights, distances = on_triangles(points[rows, None], self._corners[candidates])
            best = np.arange(len(rows)), distances.argmin(axis=1)
            better = distances[best] < found.distances[rows] - 1e-9
            rows, best = rows[better], (best[0][better], best[1][better])
            found.triangles[rows], found.weights[rows] = candidates[best], weights[best]
            found.distances[rows] = distances[best]
            # Within a face there is nowhere further down.
            rows = rows[(found.weights[rows] == 0).any(axis=1)]
            if not len(rows):
                break
            hubs = self._triangles[found.triangles[rows], found.weights[rows].argmax(axis=1), None]
            candidates = self._by_point[self._starts[hubs] + np.arange(_FAN) % self._counts[hubs]] // 3
        return found
