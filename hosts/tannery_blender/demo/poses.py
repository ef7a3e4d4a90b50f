"""Standing poses for portraits.

A pose says where hands and feet go and how the spine turns, in the armature's space. Only joint
positions are read from the rig, so bone axes and roll, which importers choose freely, do not matter.
"""

from dataclasses import dataclass, field, replace
from math import acos, atan, radians
from typing import Any

import bpy
from mathutils import Euler, Matrix, Quaternion, Vector

from .face import SHAPE_KEYS
from .skeleton import ANKLE, DIGITS, ELBOW, HAND_ACROSS, HAND_ALONG, HAND_BACK, HIP, KNEE, SHOULDER, WRIST

Triple = tuple[float, float, float]
Curl = tuple[float, float, float, float, float]

# Degrees at each joint, from thumb to little finger.
OPEN: Curl = (-5, -3, -2, 0, 2)
RELAXED: Curl = (12, 12, 18, 24, 30)
FIST: Curl = (38, 68, 72, 72, 72)
PEACE: Curl = (45, -4, -4, 72, 72)
POINT: Curl = (35, -3, 68, 72, 72)


@dataclass(frozen=True)
class Arm:
    """Given for the left side and mirrored for the right. It moves with the chest."""

    wrist: Triple  # from the shoulder
    elbow: Triple  # which way it points
    fingers: Triple
    palm: Triple
    curl: Curl = RELAXED
    shrug: float = -3.0


@dataclass(frozen=True)
class Foot:
    """Given for the left side and mirrored for the right."""

    x: float
    y: float
    toe_out: float = 12.0
    heel_up: float = 0.0


@dataclass(frozen=True)
class Pose:
    """Pairs are left, then right. Turns are degrees: bowing, leaning to the left, and turning to the left."""

    arms: tuple[Arm, Arm]
    feet: tuple[Foot, Foot]
    shift: Triple  # of the pelvis, in metres
    hips: Triple
    chest: Triple
    head: Triple
    facing: float
    face: dict[str, float] = field(default_factory=dict)


HANG = Arm((0.125, -0.04, -0.385), (0.3, 1, 0), (0.25, -0.2, -1), (-1, 0.25, -0.2))
HANG_WIDE = replace(HANG, wrist=(0.18, -0.05, -0.36))
WAVE = Arm((0.21, -0.11, 0.09), (0.5, 0, -1), (0.35, -0.05, 1), (0, -1, 0), OPEN, 10)
ON_HIP = Arm((0.095, -0.025, -0.265), (1, 0.3, 0), (-0.62, -0.3, -0.7), (-0.3, 1, -0.1), FIST, 2)
ON_BROAD_HIP = replace(ON_HIP, wrist=(0.15, -0.035, -0.255))
PEACE_SIGN = Arm((0.15, -0.17, 0.05), (0.5, 0, -1), (0.2, -0.1, 1), (0, -1, 0), PEACE, 5)
CHEER = Arm((0.17, -0.14, 0.075), (0.7, 0, -1), (0.05, -0.15, 1), (-0.5, -1, 0), FIST, 8)
PRESENT = Arm((0.23, -0.17, -0.15), (0.2, 0.5, -1), (0.9, -0.5, 0.2), (0, -0.3, 1), (0, 4, 6, 9, 12))
LECTURE = Arm((0.17, -0.19, 0.0), (0.5, 0.1, -1), (0.15, -0.2, 1), (-0.5, -1, 0), POINT, 4)
SWING_FORWARD = Arm((0.1, -0.22, -0.22), (0.6, 0.6, -1), (-0.2, -1, 0.1), (-1, 0, 0), (28, 45, 50, 55, 58))
SWING_BACK = Arm((0.19, 0.04, -0.34), (0.3, 1, 0.2), (0.25, -0.1, -1), (-1, 0, -0.2))
FLARE = Arm((0.17, 0.0, -0.365), (0, 1, 0), (1, -0.1, -0.55), (-0.5, 0, -1), (5, 4, 8, 12, 16))

SMILE = {"Smile": 1.0}
POSES = (
    Pose(
        arms=(HANG, WAVE),
        feet=(Foot(0.085, 0), Foot(0.15, -0.04, 22)),
        shift=(0.025, 0, -0.012),
        hips=(0, -4, 0),
        chest=(-2, 4, 0),
        head=(-2, -7, 2),
        facing=-13,
        face=SMILE,
    ),
    Pose(
        arms=(ON_HIP, ON_HIP),
        feet=(Foot(0.16, 0, 18), Foot(0.16, 0, 18)),
        shift=(0, -0.008, -0.008),
        hips=(0, 0, 0),
        chest=(-5, 0, 0),
        head=(-2, 4, 12),
        facing=-18,
    ),
    Pose(
        arms=(PEACE_SIGN, FLARE),
        feet=(Foot(0.13, 0.08, -8, 32), Foot(0.06, 0, 6)),
        shift=(-0.025, 0, -0.008),
        hips=(0, 5, 0),
        chest=(0, -3, 0),
        head=(0, 9, 4),
        facing=-8,
        face=SMILE,
    ),
    Pose(
        arms=(HANG_WIDE, LECTURE),
        feet=(Foot(0.11, 0, 16), Foot(0.12, -0.03, 18)),
        shift=(0.01, 0, -0.008),
        hips=(0, -2, 0),
        chest=(-3, 2, 4),
        head=(-4, -4, -10),
        facing=12,
        face={"BrowsUp": 1.0},
    ),
    Pose(
        arms=(SWING_FORWARD, SWING_BACK),
        feet=(Foot(0.095, 0.17, 6, 30), Foot(0.095, -0.15, 6)),
        shift=(0, -0.01, -0.022),
        hips=(2, 0, 6),
        chest=(1, 0, -5),
        head=(-3, 3, 20),
        facing=-32,
        face=SMILE,
    ),
    Pose(
        arms=(ON_BROAD_HIP, HANG_WIDE),
        feet=(Foot(0.07, 0, 10), Foot(0.16, -0.06, 28)),
        shift=(0.035, 0, -0.016),
        hips=(0, -6, 0),
        chest=(-2, 4, 0),
        head=(1, -6, -12),
        facing=18,
    ),
    Pose(
        arms=(CHEER, CHEER),
        feet=(Foot(0.15, 0, 16), Foot(0.15, 0, 16)),
        shift=(-0.012, 0, -0.014),
        hips=(0, 2, 0),
        chest=(-5, -3, 0),
        head=(-6, -5, 0),
        facing=6,
        face={"Smile": 1.0, "Blink": 1.0},
    ),
    Pose(
        arms=(ON_HIP, PRESENT),
        feet=(Foot(0.14, -0.04, 22), Foot(0.08, 0, 10)),
        shift=(-0.022, 0, -0.012),
        hips=(0, 4, 0),
        chest=(-2, -3, 0),
        head=(-2, 6, -14),
        facing=-12,
        face=SMILE,
    ),
)


def strike_pose(armature: bpy.types.Object, index: int) -> None:
    """Put a `Human` armature, modelled or imported, into one of the poses, which repeat."""
    pose = POSES[index % len(POSES)]
    rig = _Rig(armature)
    rig.turn("root", _turn((0, 0, pose.facing)))
    rig.shift("pelvis", pose.shift)
    hips, chest = _turn(pose.hips), _turn(pose.chest)
    for step, name in enumerate(("pelvis", "spine_01", "spine_02", "spine_03")):
        rig.aim(name, hips.slerp(chest, step / 3))
    rig.aim("neck_01", chest.slerp(_turn(pose.head), 0.5))
    rig.aim("head", _turn(pose.head))
    for side, arm, foot in zip("lr", pose.arms, pose.feet, strict=True):
        _pose_arm(rig, side, arm, chest)
        _pose_leg(rig, side, foot)
    _pull_face(armature, pose.face)
    context: Any = bpy.context
    context.view_layer.update()


class _Rig:
    """Poses bones, parents first, tracking how each has moved from rest as if the root had not."""

    def __init__(self, armature: Any) -> None:
        self._bones = armature.pose.bones
        self._moves: dict[str, Any] = {"root": Matrix.Identity(4)}
        for bone in self._bones:
            bone.rotation_mode = "QUATERNION"
            bone.matrix_basis = Matrix.Identity(4)

    def rest(self, name: str) -> Any:
        return self._bones[name].bone.head_local

    def joint(self, name: str) -> Any:
        """Where a joint is, now that its parent is posed."""
        bone = self._bones[name]
        return self._moves[bone.parent.name] @ (self.rest(name) + self._axes(name) @ bone.location)

    def shift(self, name: str, offset: Triple) -> None:
        self._bones[name].location = self._axes(name).inverted() @ Vector(offset)

    def turn(self, name: str, rotation: Any) -> None:
        """Rotate a bone relative to its parent, about the axes that the armature has at rest."""
        self._bones[name].rotation_quaternion = self._axes(name).inverted() @ rotation @ self._axes(name)

    def aim(self, name: str, rotation: Any) -> None:
        """Give a bone this rotation from rest, whatever its parent's is."""
        self.turn(name, self._moves[self._bones[name].parent.name].to_quaternion().inverted() @ rotation)
        about_rest = rotation.to_matrix().to_4x4() @ Matrix.Translation(-self.rest(name))
        self._moves[name] = Matrix.Translation(self.joint(name)) @ about_rest

    def reach(self, upper: str, lower: str, end: str, target: Any, bend: Any, rest_hinge: Any) -> Any:
        """Two-bone IK, with the middle joint pointing towards `bend`. Returns the lower bone's rotation."""
        first, second = self.rest(lower) - self.rest(upper), self.rest(end) - self.rest(lower)
        line = target - self.joint(upper)
        span = min(line.length, 0.9995 * (first.length + second.length))
        angle = acos((first.length_squared + span**2 - second.length_squared) / (2 * first.length * span))
        hinge = bend.cross(line)
        to_middle = Quaternion(hinge, -angle) @ line.normalized() * first.length
        self.aim(upper, _between((first, rest_hinge), (to_middle, hinge)))
        rotation = _between((second, rest_hinge), (line.normalized() * span - to_middle, hinge))
        self.aim(lower, rotation)
        return rotation

    def _axes(self, name: str) -> Any:
        return self._bones[name].bone.matrix_local.to_quaternion()


def _turn(degrees: Triple) -> Any:
    return Euler([radians(angle) for angle in degrees]).to_quaternion()


def _sided(vector: Any, side: str) -> Any:
    return Vector((vector[0] if side == "l" else -vector[0], vector[1], vector[2]))


def _hinge(top: Any, middle: Any, end: Any, side: str) -> Any:
    """From the joints as modelled. Sliders move them, which in so straight a limb would twist it."""
    return _sided(middle - top, side).cross(_sided(end - middle, side))


def _between(rest: tuple[Any, Any], posed: tuple[Any, Any]) -> Any:
    """The rotation that takes one direction to another, and a second as near as it can."""

    def frame(main: Any, second: Any) -> Any:
        third = main.cross(second).normalized()
        return Matrix((main.normalized(), third.cross(main).normalized(), third))

    return (frame(*posed).transposed() @ frame(*rest)).to_quaternion()


def _pose_arm(rig: _Rig, side: str, arm: Arm, chest: Any) -> None:
    sign = 1 if side == "l" else -1
    wrist, elbow, fingers, palm = (
        chest @ _sided(v, side) for v in (arm.wrist, arm.elbow, arm.fingers, arm.palm)
    )
    upper, lower, hand = (f"{name}_{side}" for name in ("upperarm", "lowerarm", "hand"))
    rig.aim(f"clavicle_{side}", chest @ _turn((0, -sign * arm.shrug, 0)))
    size = (rig.rest(hand) - rig.rest(upper)).length / Vector(WRIST - SHOULDER).length
    forearm = rig.reach(
        upper, lower, hand, rig.joint(upper) + size * wrist, elbow, _hinge(SHOULDER, ELBOW, WRIST, side)
    )
    along = _sided(HAND_ALONG, side)
    grip = _between((along, _sided(-HAND_BACK, side)), (fingers, palm))
    # There is no twist bone, so the forearm takes half of the hand's roll to spare the wrist.
    relative = forearm.inverted() @ grip
    roll = Quaternion(along, 2 * atan(Vector(relative[1:]).dot(along) / relative.w))
    rig.aim(lower, forearm.slerp(forearm @ roll, 0.5))
    rig.aim(hand, grip)
    for digit, curl in zip(DIGITS, arm.curl, strict=True):
        axis = 0.3 * HAND_ACROSS - HAND_ALONG - 0.6 * HAND_BACK if digit == "thumb" else HAND_ACROSS
        for joint in (1, 2, 3):
            rig.turn(f"{digit}_0{joint}_{side}", Quaternion(_sided(axis, side), -sign * radians(curl)))


def _pose_leg(rig: _Rig, side: str, foot: Foot) -> None:
    flat = _turn((0, 0, foot.toe_out if side == "l" else -foot.toe_out))
    raised = flat @ _turn((foot.heel_up, 0, 0))
    instep = rig.rest(f"foot_{side}") - rig.rest(f"ball_{side}")
    # The heel rises about the ball of the foot, which stays on the ground.
    ankle = _sided((foot.x, foot.y, rig.rest(f"foot_{side}").z), side) - flat @ instep + raised @ instep
    knee, hinge = flat @ Vector((0, -1, 0)), _hinge(HIP, KNEE, ANKLE, side)
    rig.reach(f"thigh_{side}", f"calf_{side}", f"foot_{side}", ankle, knee, hinge)
    rig.aim(f"foot_{side}", raised)
    rig.aim(f"ball_{side}", flat)


def _pull_face(armature: Any, values: dict[str, float]) -> None:
    for part in armature.children_recursive:
        if part.type == "MESH" and part.data.shape_keys:
            for key in part.data.shape_keys.key_blocks:
                if key.name in SHAPE_KEYS:
                    key.value = values.get(key.name, 0.0)
