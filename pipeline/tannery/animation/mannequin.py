"""A plain rig for takes that are made by code."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tannery.animation.humanoid import Humanoid
from tannery.animation.motion import Motion, rotated
from tannery.animation.rotations import IDENTITY
from tannery.geometry.transforms import from_euler
from tannery.model import Array, Skeleton

# Each joint's parent and offset in a T-pose. Those of the left side are mirrored for the right.
_JOINTS = {
    "Hips": ("", 0, 0.98, 0),
    "Spine": ("Hips", 0, 0.1, 0),
    "Spine1": ("Spine", 0, 0.18, 0),
    "Neck": ("Spine1", 0, 0.24, 0),
    "Head": ("Neck", 0, 0.1, 0),
    "LeftShoulder": ("Spine1", 0.03, 0.19, 0),
    "LeftArm": ("LeftShoulder", 0.15, 0, 0),
    "LeftForeArm": ("LeftArm", 0.28, 0, 0),
    "LeftHand": ("LeftForeArm", 0.25, 0, 0),
    "LeftUpLeg": ("Hips", 0.09, -0.05, 0),
    "LeftLeg": ("LeftUpLeg", 0, -0.43, 0),
    "LeftFoot": ("LeftLeg", 0, -0.42, 0),
    "LeftToeBase": ("LeftFoot", 0, -0.06, 0.14),
}
ANKLE_HEIGHT, HALF_STANCE = 0.08, 0.09
TOE = np.array(_JOINTS["LeftToeBase"][1:])


def actor_skeleton() -> Skeleton:
    joints = _JOINTS | {
        name.replace("Left", "Right"): (parent.replace("Left", "Right"), -x, y, z)
        for name, (parent, x, y, z) in _JOINTS.items()
        if name.startswith("Left")
    }
    names, count = tuple(joints), len(joints)
    parents = np.array([names.index(parent) if parent else -1 for parent, *_ in joints.values()], np.int32)
    offsets = np.array([offset for _, *offset in joints.values()], float)
    return Skeleton(
        "Actor",
        names,
        parents,
        offsets,
        np.tile(IDENTITY, (count, 1)),
        np.ones((count, 3)),
        np.full(count, 0.05),
    )


def euler(x: Array | float, y: Array | float, z: Array | float) -> Array:
    return from_euler(np.stack(np.broadcast_arrays(x, y, z), axis=-1).astype(float), "YZX")


def with_flat_toes(motion: Motion, body: Humanoid, lifts: tuple[Array, ...]) -> Motion:
    """They stay on the ground while the heel rises."""
    rotations = motion.rotations.copy()
    for leg, lift in zip(body.legs, lifts, strict=True):
        pitch = -np.arcsin(rotated(motion.world.rotations[:, leg.end], np.array([0.0, 0, 1]))[:, 1])
        rotations[:, leg.toe] = euler(-np.maximum(pitch, 0) * (1 - lift), 0, 0)
    return replace(motion, rotations=rotations)
