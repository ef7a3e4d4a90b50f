"""Bone poses on a live mesh. Joints that move as one are skinned as one, by a small product of matrices."""

from __future__ import annotations

import numpy as np

from tannery.character.posing import bound_joints
from tannery.character.subparts import PlacedMesh
from tannery.geometry.transforms import inverse, transform_points
from tannery.model import Array, Skeleton


class PosedRows:
    """The `vertices` (R,) of a mesh. `leaders` are those of a Poser."""

    def __init__(self, placed: PlacedMesh, vertices: Array, skeleton: Skeleton, leaders: Array) -> None:
        mesh, bound = placed.mesh, bound_joints(placed, skeleton)
        self._hangs_from = int(bound[0]) if placed.joint and not mesh.skin else None
        if skin := mesh.skin:
            rows, joints = skin.vertices, bound[skin.groups]
            values = skin.values / np.bincount(rows, skin.values)[rows]
        else:
            rows = np.arange(mesh.vertex_count)
            joints, values = np.full_like(rows, bound[0]), np.ones(len(rows))
        known = joints >= 0
        self._joints, places = np.unique(leaders[joints[known]], return_inverse=True)
        shares = np.zeros((len(self._joints), mesh.vertex_count))
        np.add.at(shares, (places, rows[known]), values[known])
        self._to_own = inverse(placed.world)[:3, :3]
        points = np.c_[transform_points(placed.world, mesh.positions[vertices]), np.ones(len(vertices))]
        terms = (shares[:, None, vertices] * points.T).reshape(4 * len(shares), len(vertices))
        self._terms = np.ascontiguousarray(terms, np.float32)

    def write(self, offsets: Array, changes: Array, joint_offsets: Array) -> None:
        """Into `offsets` (3, R). `changes` (3, J, 4) are what each joint adds to a point in the world."""
        factors = self._to_own @ changes.take(self._joints, axis=1).reshape(3, -1)
        np.matmul(factors.astype(np.float32), self._terms, out=offsets)
        if self._hangs_from is not None:
            offsets -= (self._to_own @ joint_offsets[self._hangs_from]).astype(np.float32)[:, None]
