"""The joints that skin and cloth follow, and what they say about motion."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tannery.geometry.skinning import rest_matrices
from tannery.geometry.transforms import transform_points
from tannery.model import Array, Asset

_SWING = 0.6  # radians that a joint turns in ordinary motion


class Rig:
    """J joints of the skins' skeletons. Tables have one more column, for whatever follows none of them."""

    def __init__(self, skins: Sequence[Asset]) -> None:
        pivots: dict[str, Array] = {}
        parents: dict[str, str] = {}
        for skeleton in (skin.skeleton for skin in skins if skin.skeleton):
            places = transform_points(skeleton.transform, rest_matrices(skeleton)[:, :3, 3])
            for name, parent, place in zip(skeleton.joints, skeleton.parents, places, strict=True):
                if name not in pivots and parent >= 0:
                    parents[name] = skeleton.joints[parent]
                pivots.setdefault(name, place)
        self.joints = {name: number for number, name in enumerate(pivots)}
        self.pivots: Array = np.array(list(pivots.values())).reshape(-1, 3)
        # Ones for each joint with itself, its parent and its children.
        self.kinship: Array = np.eye(len(pivots) + 1, dtype=np.float32)
        self._carriers = self.kinship[:, :-1].copy()
        for child, parent in ((self.joints[name], self.joints[above]) for name, above in parents.items()):
            self.kinship[child, parent] = self.kinship[parent, child] = 1
            self._carriers[child] += self._carriers[parent]

    def drifts(self, points: Array, differences: Array) -> Array:
        """(N,) how far two things at each of `points` part, whose weights differ by (N, J + 1)."""
        from scipy.spatial.distance import cdist

        levers = np.abs(differences @ self._carriers) * cdist(points, self.pivots)
        found: Array = _SWING * levers.max(axis=1, initial=0)
        return found
