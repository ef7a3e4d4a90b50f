"""Where a prop sits in a hand."""

from __future__ import annotations

import numpy as np

from tannery.animation.humanoid import SIDES, Limb, body_of
from tannery.animation.motion import Motion
from tannery.animation.rotations import rejected
from tannery.errors import TanneryError, suggest
from tannery.geometry.skinning import rest_matrices
from tannery.geometry.transforms import inverse, normalized
from tannery.model import Array

HANDS = {f"{side}_hand": side for side in SIDES}
# Of the forearm's length: how far the grip is beyond the wrist, and off the bones toward the palm.
_REACH, _DEPTH = 0.33, 0.1


def socket(rig: Motion, name: str) -> tuple[int, Array]:
    """A joint, and (4, 4) a prop's place relative to it. `name` is one of `HANDS`, or any joint's.

    In a hand, the prop's +Y comes out on the thumb's side, and its +Z points as the fingers do.
    """
    skeleton = rig.skeleton
    rest, place = skeleton.transform @ rest_matrices(skeleton), np.eye(4)
    if name in HANDS:
        if not (arm := next((arm for arm in body_of(rig).arms if arm.side == HANDS[name]), None)):
            raise TanneryError(
                f"the hands of the skeleton '{skeleton.name}' are not recognised",
                fix="Name them in a mapping file (humanoid.toml).",
            )
        joint, place = arm.end, _grip(arm, rest[:, :3, 3])
    elif name in skeleton.joints:
        joint = skeleton.joints.index(name)
        place[:3, 3] = rest[joint, :3, 3]
    else:
        fix = suggest(name, skeleton.joints)
        raise TanneryError(f"the skeleton '{skeleton.name}' has no joint '{name}'", fix=fix)
    return joint, inverse(rest[joint]) @ place


def handle(box: Array) -> Array:
    """(4, 4) brings a prop's handle to the origin.

    That is its own origin; but one that was made far from there, such as a hat, is held by its lower rim.
    """
    size, matrix = np.ptp(box, axis=0), np.eye(4)
    if np.abs(np.clip(0, box[0], box[1])).max() > size.max() / 10:
        matrix[:3, 3] = -np.array([box[:, 0].mean(), box[0, 1], box[0, 2]])
    return matrix


def _grip(arm: Limb, points: Array) -> Array:
    wrist, knuckles = points[arm.end], {name: points[chain[0]] for name, chain in arm.fingers.items()}
    length = np.linalg.norm(forearm := wrist - points[arm.middle])
    along = normalized(knuckles["middle"] - wrist if "middle" in knuckles else forearm)
    # Without fingers: in a T-pose, an A-pose and with arms down, thumbs point forward.
    has_width = {"index", "ring"} <= knuckles.keys()
    thumbward = knuckles["index"] - knuckles["ring"] if has_width else np.array([0, 1e-3, 1])
    up = normalized(rejected(thumbward, along))
    across, place = np.cross(up, along), np.eye(4)
    place[:3, :3] = np.column_stack([across, up, along])
    place[:3, 3] = wrist + length * (_REACH * along + _DEPTH * across * (1 if arm.side == "right" else -1))
    return place
