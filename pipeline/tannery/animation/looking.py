"""Turns a neck and a head toward a point, on top of any pose."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tannery.animation.rotations import IDENTITY, eased
from tannery.geometry.skinning import accumulated, rest_matrices
from tannery.geometry.transforms import from_euler, inverse, quaternions, rotation_matrices, slerp
from tannery.model import Array, Skeleton

# From where the chest faces.
MOST_TURN, MOST_TILT = math.radians(75), math.radians(40)
# Further round than this it gives up by degrees, or the head would flick over as a point passes behind it.
_OUT_OF_SIGHT = math.radians(140)


def looking_at(
    skeleton: Skeleton, local: Array, neck: Sequence[int], point: Array, weight: float = 1.0
) -> Array:
    """`local` (J, 4, 4) with the joints of `neck`, which ends in the head, sharing the turn.

    The point is in the space that `skeleton.transform` leads to, where the rest pose faces +Z.
    """
    rest = skeleton.transform @ rest_matrices(skeleton)
    world = skeleton.transform @ accumulated(skeleton.parents, local)
    head, chest = neck[-1], int(skeleton.parents[neck[0]])
    facing = _turn(world[chest], rest[chest]) if chest >= 0 else np.eye(3)
    x, y, z = facing.T @ (point - world[head, :3, 3])
    around, up = math.atan2(x, z), math.atan2(y, math.hypot(x, z))
    weight *= float(eased(np.array((math.pi - abs(around)) / (math.pi - _OUT_OF_SIGHT))))
    angles = np.array([-np.clip(up, -MOST_TILT, MOST_TILT), np.clip(around, -MOST_TURN, MOST_TURN), 0])
    wanted = facing @ rotation_matrices(from_euler(angles, "XYZ"))
    whole = quaternions(wanted @ _turn(world[head], rest[head]).T)
    share = rotation_matrices(slerp(IDENTITY, whole, np.array([weight / len(neck)])))
    turned = local.copy()
    for joint in neck:
        # The shares have one axis, so those above a joint leave its own as it is.
        own = world[joint, :3, :3]
        turned[joint, :3, :3] = local[joint, :3, :3] @ inverse(own) @ share @ own
    return turned


def _turn(now: Array, rest: Array) -> Array:
    """(3, 3) the rotation between two matrices, whatever their scales."""
    left, _, right = np.linalg.svd(now[:3, :3] @ inverse(rest[:3, :3]))
    turn: Array = left @ right
    return turn
