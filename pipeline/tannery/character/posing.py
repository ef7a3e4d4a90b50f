"""Bone poses: changes to a skeleton's rest pose, as matrices that deform what is bound to it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from tannery.character.subparts import PlacedMesh
from tannery.geometry.skinning import rest_matrices, skinned
from tannery.geometry.transforms import compose, from_euler, inverse, transform_points
from tannery.model import Array, Mesh, Skeleton
from tannery.wolfskin.sliders import BonePose

_LEAST_SCALE = 1e-3  # a weight past 1 must not turn a limb inside out


class Poser:
    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton = skeleton
        self._rest = skeleton.transform @ rest_matrices(skeleton)
        self._undone = inverse(self._rest)
        self.positions: Array = self._rest[:, :3, 3]  # (J, 3) in the world
        # A move is in metres, also on a rig that was made in centimetres.
        self._units = np.maximum(np.linalg.norm(self._rest[:, :3, :3], axis=1), 1e-12)
        self._still = np.tile(np.eye(4), (len(self._rest), 1, 1))
        self._carries = np.eye(len(self._rest), dtype=bool)
        for joint, parent in enumerate(skeleton.parents.tolist()):
            if parent >= 0:
                self._carries[:, joint] |= self._carries[:, parent]

    def joint(self, pose: BonePose) -> int:
        return self._skeleton.joints.index(self._skeleton.current_name(pose.joint))

    def matrices(self, poses: Mapping[BonePose, float]) -> Array:
        """(J, 4, 4) what happens in the world to a point bound to each joint. Children go with parents."""
        matrices = self._still.copy()
        for pose in sorted(poses, key=self.joint):
            joint, weight, change = self.joint(pose), poses[pose], np.eye(4)
            if any(pose.turn):
                change = compose(np.zeros(3), from_euler(np.radians(pose.turn) * weight, "XYZ"), np.ones(3))
            change[:3, :3] *= [max(1 + (scale - 1) * weight, _LEAST_SCALE) for scale in pose.scale]
            change[:3, 3] = pose.move / self._units[joint] * weight
            matrices[self._carries[joint]] = (
                matrices[joint] @ self._rest[joint] @ change @ self._undone[joint]
            )
        return matrices

    def leaders(self, posed_joints: Iterable[int]) -> Array:
        """(J,) for each joint, the first that has the same matrix however those are posed."""
        leaders = np.full(len(self._rest), -1)
        for joint in sorted(posed_joints):
            leaders[self._carries[joint]] = joint
        return np.where(leaders < 0, leaders.argmin(), leaders)


def bound_joints(placed: PlacedMesh, skeleton: Skeleton) -> Array:
    """The skeleton's index of each of `placed.joints`, or -1."""
    places = {joint: index for index, joint in enumerate(skeleton.joints)}
    return np.array([places.get(joint, -1) for joint in placed.joints], np.intp)


def posed(placed: PlacedMesh, matrices: Array) -> Mesh:
    """Its positions and shapes, through one of `Poser.matrices` for each of `placed.joints`."""
    mesh, own = replace(placed.mesh, normals=None), inverse(placed.world) @ matrices @ placed.world
    if mesh.skin:
        return skinned(mesh, own)
    shapes = {
        name: replace(shape, deltas=(shape.deltas @ own[0, :3, :3].T).astype(np.float32))
        for name, shape in mesh.shapes.items()
    }
    return replace(mesh, positions=transform_points(own[0], mesh.positions), shapes=shapes)
