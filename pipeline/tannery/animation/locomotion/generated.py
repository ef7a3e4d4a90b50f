"""The gait for a project that has no takes: one take in which a mannequin shuffles, walks and runs."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tannery.animation.humanoid import body_of
from tannery.animation.ik import Target, plant_feet
from tannery.animation.mannequin import ANKLE_HEIGHT, HALF_STANCE, TOE, actor_skeleton, euler, with_flat_toes
from tannery.animation.motion import Motion, rotated
from tannery.animation.rotations import eased, smoothed, yaw
from tannery.geometry.transforms import quaternion_product
from tannery.model import Array

FPS = 30.0
_STANDING_SECONDS = 0.9
_FULL_STEP = 0.6
# Each step's metres, seconds, and from 0 to 1 how much of a run it is. The last one closes the feet.
_Steps = tuple[tuple[float, float, float], ...]
_SHUFFLE: _Steps = (*[(0.1, 0.36, 0.0)] * 3, (0, 0.36, 0))
_ONE_STEP: _Steps = ((0.4, 0.44, 0), (0, 0.42, 0))
_WALK: _Steps = ((0.48, 0.44, 0), (0.62, 0.46, 0), (0.62, 0.46, 0), (0.48, 0.46, 0), (0, 0.44, 0))
_RUN: _Steps = (
    (0.45, 0.38, 0.15),
    (0.7, 0.34, 0.55),
    (0.92, 1 / 3, 0.85),
    *[(1.1, 1 / 3, 1.0)] * 5,
    (0.95, 1 / 3, 0.85),
    (0.7, 0.33, 0.5),
    (0.42, 0.34, 0.15),
    (0, 0.4, 0),
)


@dataclass(frozen=True)
class _Footfall:
    side: int  # 1 is left, -1 right
    lifts: float  # seconds
    lands: float
    length: float  # of the swing
    place: float
    run: float


@functools.cache
def generated_take() -> Motion:
    """Along +Z. Each gait comes twice, from standing to standing, and is led by each foot in turn."""
    return take_of((_SHUFFLE, _ONE_STEP, _WALK, _RUN))


def take_of(gaits: Sequence[_Steps], leads: Sequence[int] = (1, -1)) -> Motion:
    bouts = _bouts(gaits, leads)
    falls = [fall for bout in bouts for fall in bout]
    times = np.arange(round((falls[-1].lands + _STANDING_SECONDS) * FPS)) / FPS
    motion = replace(Motion.at_rest(actor_skeleton(), len(times), FPS), name="Generated gait")
    body = body_of(motion)
    run = np.interp(times, [fall.lands - 0.15 for fall in falls], [fall.run for fall in falls])
    run = smoothed(run, 0.15, FPS)
    feet, places, lifts = zip(
        *(_foot(times, [fall for fall in falls if fall.side == side]) for side in (1, -1)), strict=True
    )
    along, bounce = _hips_path(times, bouts)
    speed = np.gradient(along) * FPS
    lean = 0.035 * speed + 0.035 * smoothed(np.gradient(speed) * FPS, 0.25, FPS)
    # Positive while the left foot leads, and while it is the one in the air.
    stride = smoothed(places[0] - places[1], 0.12, FPS) / (_FULL_STEP + 0.15 * run)
    swinging = smoothed(lifts[0] - lifts[1], 0.25, FPS)
    height = (1 - run) * (0.968 - 0.035 * stride**2) + run * (0.925 + 0.03 * bounce)
    hips = np.stack([-0.035 * swinging * (1 - 0.7 * run), height, along], axis=-1)
    facing = quaternion_product(yaw(-0.1 * stride), euler(lean, 0, -0.05 * swinging))
    motion = _upper_body(motion, stride, run, lean).with_world(body.hips, hips, facing)
    return with_flat_toes(plant_feet(motion, body, feet), body, lifts)


def _bouts(gaits: Sequence[_Steps], leads: Sequence[int]) -> list[list[_Footfall]]:
    bouts, time, place = [], 0.0, 0.0
    for steps in gaits:
        for lead in leads:
            time, before, bout = time + _STANDING_SECONDS, 0.0, []
            for number, (metres, seconds, run) in enumerate(steps):
                time, place = time + seconds, place + metres
                lifts = time - seconds * (0.8 + 0.6 * run)
                bout.append(_Footfall(lead * (-1) ** number, lifts, time, before + metres, place, run))
                before = metres
            bouts.append(bout)
    return bouts


def _hips_path(times: Array, bouts: list[list[_Footfall]]) -> tuple[Array, Array]:
    """How far along they are: over a foot in the middle of its stance. And -1 there, 1 in between."""
    from scipy.interpolate import PchipInterpolator

    knots = [(0.0, 0.0)]
    for bout in bouts:
        knots.append((bout[0].lifts - 0.12, knots[-1][1]))
        knots += [
            ((fall.lands + again.lifts) / 2, fall.place + 0.07 * fall.run)
            for fall, again in zip(bout, bout[2:], strict=False)
        ]
        knots.append((bout[-1].lands + 0.05, bout[-1].place))
    when, where = np.array([*knots, (times[-1], knots[-1][1])]).T
    phase = np.interp(times, when, np.arange(len(when)))
    return smoothed(PchipInterpolator(when, where)(times), 0.12, FPS), -np.cos(2 * np.pi * phase)


def _foot(times: Array, falls: list[_Footfall]) -> tuple[Target, Array, Array]:
    """The ankle, how far along it is, and from 0 to 1 how high in its swing."""
    places, lifts, heights, pitches = np.zeros((4, len(times)))
    for fall in falls:
        swing = np.clip((times - fall.lifts) / (fall.lands - fall.lifts), 0, 1)
        places += fall.length * eased(swing)
        lifts += (lift := np.sin(np.pi * swing) ** 2)
        # A runner's heel kicks up behind.
        kick = 13 * swing**1.6 * (1 - swing) ** 2.2
        heights += 0.05 * lift + 0.24 * fall.run**2 * kick
        heel_up = eased(1 + (times - fall.lifts) / (0.2 - 0.08 * fall.run)) * (1 - eased(swing * 1.2))
        toe_up = eased(swing * 2 - 1) * (1 - eased((times - fall.lands) / 0.08))
        size = min(fall.length / (2 * _FULL_STEP), 1)
        pitches += (0.7 * heel_up - 0.22 * (1 - 0.6 * fall.run) * toe_up) * size + 0.7 * fall.run**2 * kick
    flat = yaw(np.full(len(times), 0.1 * falls[0].side))
    turns = quaternion_product(flat, euler(pitches, 0, 0))
    roll = (rotated(flat, TOE) - rotated(turns, TOE)) * (pitches > 0)[:, None]
    across = np.full(len(times), falls[0].side * HALF_STANCE)
    return Target(np.stack([across, ANKLE_HEIGHT + heights, places], axis=-1) + roll, turns), places, lifts


def _upper_body(motion: Motion, stride: Array, run: Array, lean: Array) -> Motion:
    twist = (0.1 + 0.03 * run) * stride
    turns = {
        "Spine": euler(0.4 * lean, twist, 0),
        "Spine1": euler(0, twist, 0),
        "Head": euler(-lean, 0.1 * stride - 2 * twist, 0),
    }
    elbow = 0.25 + 1.25 * np.sqrt(np.maximum(run, 0) + 0.01) - 0.125
    for name, side in (("Left", 1), ("Right", -1)):
        turns[f"{name}Arm"] = euler(0.06 + 0.2 * run + (0.38 + 0.15 * run) * side * stride, 0, -1.33 * side)
        turns[f"{name}ForeArm"] = euler(0, -side * (elbow + 0.1 * stride**2 - 0.18 * side * stride), 0)
        turns[f"{name}UpLeg"], turns[f"{name}Leg"] = euler(-0.12, 0, 0), euler(0.24, 0, 0)
    rotations = motion.rotations.copy()
    for name, turn in turns.items():
        rotations[:, motion.joint(name)] = turn
    return replace(motion, rotations=rotations)
