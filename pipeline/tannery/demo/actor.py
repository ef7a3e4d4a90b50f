"""A take made by code: an actor who stands, walks and stops, on a rig of its own as a mocap stage has."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tannery.animation.humanoid import body_of
from tannery.animation.ik import Target, plant_feet
from tannery.animation.mannequin import ANKLE_HEIGHT, HALF_STANCE, TOE, actor_skeleton, euler, with_flat_toes
from tannery.animation.motion import Motion, rotated
from tannery.animation.rotations import UP, eased, smoothed, yaw
from tannery.geometry.transforms import quaternion_product
from tannery.model import Array

_STEP, _STEP_SECONDS, _SWING_SECONDS, _ROLL_SECONDS, _STANDING_SECONDS = 0.6, 0.55, 0.44, 0.22, 0.8


def walk(steps: int = 6, turn: float = 0.0, fps: float = 30.0) -> Motion:
    """Along +Z on an arc that turns `turn` degrees to the left. One more step closes the feet."""
    times = np.arange(round((2 * _STANDING_SECONDS + (steps + 1) * _STEP_SECONDS) * fps) + 1) / fps
    motion = replace(Motion.at_rest(actor_skeleton(), len(times), fps), name="Walk")
    body, curvature = body_of(motion), np.radians(turn) / max(steps * _STEP, _STEP)
    feet, distances, lifts = zip(*(_foot(times, steps, side, curvature) for side in (1, -1)), strict=True)
    along = smoothed((distances[0] + distances[1]) / 2, 0.45, fps)
    # Positive while the left foot leads, and while it is the one in the air.
    stride, swinging = (
        smoothed(distances[0] - distances[1], 0.15, fps) / _STEP,
        smoothed(lifts[0] - lifts[1], 0.3, fps),
    )
    pace = np.gradient(along) * fps * _STEP_SECONDS / _STEP
    hips = _on_arc(along, -0.035 * swinging, curvature) + np.outer(0.972 - 0.03 * stride**2, UP)
    motion = _upper_body(motion, stride, pace, times)
    facing = quaternion_product(
        yaw(along * curvature - 0.1 * stride), euler(0.03 * pace, 0, -0.05 * swinging)
    )
    return with_flat_toes(plant_feet(motion.with_world(body.hips, hips, facing), body, feet), body, lifts)


def _on_arc(distances: Array, leftward: Array | float, curvature: float) -> Array:
    angles = distances * curvature
    chords = distances * np.sinc(angles / (2 * np.pi))
    points: Array = rotated(yaw(angles / 2), np.outer(chords, [0, 0, 1])) + rotated(
        yaw(angles), np.outer(leftward, [1, 0, 0])
    )
    return points


def _foot(times: Array, steps: int, side: int, curvature: float) -> tuple[Target, Array, Array]:
    """The ankle, how far along the path it is, and from 0 to 1 how high in its swing."""
    distances, lifts, pitches = np.zeros((3, len(times)))
    for step in range(0 if side > 0 else 1, steps + 1 if steps else 0, 2):
        since = times - _STANDING_SECONDS - step * _STEP_SECONDS
        swing = np.clip(since / _SWING_SECONDS, 0, 1)
        length = (min(step + 1, steps) - max(step - 1, 0)) * _STEP
        distances += length * eased(swing)
        lifts += np.sin(np.pi * swing) ** 2
        # The heel peels off before the swing, and comes down first after it.
        heel_up = eased(1 + since / _ROLL_SECONDS) * (1 - eased(swing * 1.3))
        toe_up = eased(swing * 2 - 1) * (1 - eased((since - _SWING_SECONDS) / 0.12))
        pitches += (0.7 * heel_up - 0.25 * toe_up) * length / (2 * _STEP)
    flat = yaw(distances * curvature + 0.1 * side)
    turns = quaternion_product(flat, euler(pitches, 0, 0))
    roll = (rotated(flat, TOE) - rotated(turns, TOE)) * (pitches > 0)[:, None]
    positions = (
        _on_arc(distances, side * HALF_STANCE, curvature) + np.outer(ANKLE_HEIGHT + 0.05 * lifts, UP) + roll
    )
    return Target(positions, turns), distances, lifts


def _upper_body(motion: Motion, stride: Array, pace: Array, times: Array) -> Motion:
    breath = 0.012 * np.sin(times * 2.2)
    turns = {
        "Spine": euler(0.02 * pace, 0.1 * stride, 0),
        "Spine1": euler(breath, 0.1 * stride, 0),
        "Head": euler(-0.04 * pace - breath, -0.08 * stride, 0),
    }
    for name, side in (("Left", 1), ("Right", -1)):
        turns[f"{name}Arm"] = euler(0.06 + 0.42 * side * stride, 0, -1.33 * side)
        turns[f"{name}ForeArm"] = euler(0, -side * (0.25 + 0.15 * pace - 0.2 * side * stride), 0)
        turns[f"{name}Hand"] = euler(0, -0.1 * stride, 0)
        turns[f"{name}UpLeg"], turns[f"{name}Leg"] = euler(-0.12, 0, 0), euler(0.24, 0, 0)
    rotations = motion.rotations.copy()
    for name, turn in turns.items():
        rotations[:, motion.joint(name)] = turn
    return replace(motion, rotations=rotations)
