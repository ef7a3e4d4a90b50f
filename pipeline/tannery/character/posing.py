"""Bone poses: changes to a skeleton's rest pose, as matrices that deform what is bound to it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tannery.character.subparts import PlacedMesh
from tannery.geometry.skinning import accumulated, rest_matrices, skinned
from tannery.geometry.transforms import compose, from_euler, inverse, transform_points
from tannery.model import Array, Mesh, Skeleton
from tannery.wolfskin.sliders import BonePose

_LEAST_SCALE = 1e-3  # a weight past 1 must not turn a limb inside out


def pose_matrices(skeleton: Skeleton, poses: Mapping[BonePose, float]) -> Array:
    """(J, 4, 4) what happens in the world to a point bound to each joint. Children go with their parents."""
    rest = skeleton.transform @ rest_matrices(skeleton)
    local = compose(skeleton.translations, skeleton.rotations, skeleton.scales)
    moved = np.zeros(len(local), bool)
    for pose, weight in poses.items():
        joint = skeleton.joints.index(skeleton.current_name(pose.joint))
        # A move is in metres, also on a rig that was made in centimetres.
        units = np.maximum(np.linalg.norm(rest[joint, :3, :3], axis=0), 1e-12)
        local[joint] = local[joint] @ compose(
            np.array(pose.move) * weight / units,
            from_euler(np.radians(pose.turn) * weight, "XYZ"),
            np.maximum(1 + (np.array(pose.scale) - 1) * weight, _LEAST_SCALE),
        )
        moved[joint] = True
    for joint, parent in enumerate(skeleton.parents.tolist()):
        moved[joint] |= parent >= 0 and moved[parent]
    matrices = skeleton.transform @ accumulated(skeleton.parents, local) @ inverse(rest)
    return np.where(moved[:, None, None], matrices, np.eye(4))


def bound_joints(placed: PlacedMesh, skeleton: Skeleton) -> Array:
    """The skeleton's index of each of `placed.joints`, or -1."""
    places = {joint: index for index, joint in enumerate(skeleton.joints)}
    return np.array([places.get(joint, -1) for joint in placed.joints], np.intp)


def posed(placed: PlacedMesh, matrices: Array) -> Mesh:
    """Its positions and shapes, through one of `pose_matrices` for each of `placed.joints`."""
    mesh, own = replace(placed.mesh, normals=None), inverse(placed.world) @ matrices @ placed.world
    if mesh.skin:
        return skinned(mesh, own)
    shapes = {
        name: replace(shape, deltas=(shape.deltas @ own[0, :3, :3].T).astype(np.float32))
        for name, shape in mesh.shapes.items()
    }
    return replace(mesh, positions=transform_points(own[0], mesh.positions), shapes=shapes)
