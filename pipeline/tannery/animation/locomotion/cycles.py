"""Poses on the spot for a character that is steered: standing, walking, running, crouching and in the air."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tannery.animation.humanoid import ORDINARY_LEG, Humanoid, body_of
from tannery.animation.ik import Target, plant_feet
from tannery.animation.locomotion.generated import FPS, take_of
from tannery.animation.locomotion.splicing import chained, on_hips
from tannery.animation.mannequin import euler
from tannery.animation.motion import Motion
from tannery.animation.retargeting import retarget
from tannery.animation.rotations import GROUND
from tannery.geometry.transforms import normalized, quaternion_product
from tannery.model import Array

# A step's metres, its frames, and how much of a run it is.
_WALK, _RUN = (0.62, 14, 0.0), (1.1, 10, 1.0)
_PHASES = 40
_BRISK = 1.35  # times its own pace, up to which a walk only gets quicker
_CROUCH, _STOOP = 0.2, 0.35  # of a leg's length; radians
# Radians forward of the leading and the trailing thigh, each with its knee's bend; and the arms' swing.
_HOP = ((0.75, 1.35, 0.55, 1.25, 0.7, 0.7), (0.35, 0.5, 0.25, 0.45, 0.35, 0.35))  # rising, and falling
_LEAP = ((1.05, 1.35, -0.35, 0.9, -0.6, 0.8), (0.65, 0.45, 0.05, 1.3, -0.2, 0.4))

Pose = tuple[Array, Array]  # translations (J, 3) and rotations (J, 4)


class Cycles:
    """For one skeleton, from the generated gait. At phase 0 the left foot is under the hips."""

    def __init__(self, rig: Motion) -> None:
        body = body_of(rig)
        self.size = body.leg_length(rig) / ORDINARY_LEG
        (walk, walk_stride), (run, run_stride) = (_cycle(rig, body, step) for step in (_WALK, _RUN))
        self.strides = walk_stride, run_stride  # metres for two steps
        self.speeds = walk_stride * FPS / (2 * _WALK[1]), run_stride * FPS / (2 * _RUN[1])
        stance = on_hips(retarget(_steady(_WALK).frames(slice(8)), rig).motion, body).pose(0)
        stance = _shifted(stance, body, stance.world.positions[:, body.hips] * GROUND)
        upright = chained([stance, walk, run])
        air = on_hips(retarget(_air_poses(), rig).motion, body)
        air = air.with_world(body.hips, stance.world.positions[:, body.hips].repeat(air.frame_count, 0))
        table = chained([upright, _crouched(upright, body, _CROUCH * body.leg_length(rig)), air])
        self._translations, self._rotations = table.translations, table.rotations
        self._crouched, self._air = upright.frame_count, 2 * upright.frame_count

    def cadence(self, speed: float) -> float:
        """The cycles in a second that keep a planted foot still. Below a walk, steps only get shorter."""
        stride = float(np.interp(speed, (_BRISK * self.speeds[0], self.speeds[1]), self.strides))
        return max(speed, self.speeds[0]) / stride

    def on_ground(self, speed: float, phase: float, crouch: float = 0.0) -> Pose:
        """`phase` is in cycles, and `crouch` from 0 to 1."""
        walk, run = self.speeds
        level = float(np.interp(speed, (0, walk, _BRISK * walk, run), (0, 1, 1, 2)))
        frame, share = divmod(phase % 1 * _PHASES, 1)
        rows, weights = [0], [max(1 - level, 0)]
        for first, weight in ((1, 1 - abs(level - 1)), (1 + _PHASES, max(level - 1, 0))):
            rows += [first + int(frame) % _PHASES, first + (int(frame) + 1) % _PHASES]
            weights += [weight * (1 - share), weight * share]
        rows += [row + self._crouched for row in rows]
        return self._mixed(rows, np.outer([1 - crouch, crouch], weights).ravel())

    def in_air(self, speed: float, falling: float, left_leads: bool) -> Pose:
        """`falling` goes from 0 on the way up to 1 on the way down."""
        leap, first = min(speed / self.speeds[1], 1) ** 0.7, self._air + 4 * (not left_leads)
        return self._mixed(
            range(first, first + 4), np.outer([1 - leap, leap], [1 - falling, falling]).ravel()
        )

    def _mixed(self, rows: Sequence[int], weights: Array) -> Pose:
        return _mean(self._translations[list(rows)], self._rotations[list(rows)], weights)


def blended(first: Pose, second: Pose, share: float) -> Pose:
    translations, rotations = map(np.array, zip(first, second, strict=True))
    return _mean(translations, rotations, np.array([1 - share, share]))


def _mean(translations: Array, rotations: Array, weights: Array) -> Pose:
    signs = np.where((rotations * rotations[weights.argmax()]).sum(axis=-1, keepdims=True) < 0, -1, 1)
    return np.tensordot(weights, translations, 1), normalized(np.tensordot(weights, rotations * signs, 1))


@functools.cache
def _steady(step: tuple[float, int, float]) -> Motion:
    metres, frames, run = step
    return take_of([(*[(metres, frames / FPS, run)] * 9, (0, 0.4, 0))], leads=[1])


def _cycle(rig: Motion, body: Humanoid, step: tuple[float, int, float]) -> tuple[Motion, float]:
    """Two steps from the middle of a steady gait, with their travel taken out; and that travel."""
    take, frames = on_hips(retarget(_steady(step), rig).motion, body), 2 * step[1]
    hips, foot = take.world.positions[:, body.hips], take.world.positions[:, body.legs[0].end]
    ahead, first = foot[:, 2] - hips[:, 2], take.frame_count // 2 - frames
    passing = first + int(np.argmax((ahead[first:-1] > 0) & (ahead[first + 1 :] <= 0)))
    start = passing + ahead[passing] / (ahead[passing] - ahead[passing + 1])
    shares = np.arange(_PHASES) / _PHASES
    cycle, travel = take.at(start + frames * shares), (hips[passing + frames] - hips[passing]) * GROUND
    way = shares[:, None] * travel
    middle = (cycle.world.positions[:, body.hips] - way).mean(axis=0) * GROUND
    return _shifted(cycle, body, way + middle), float(travel[2])


def _shifted(motion: Motion, body: Humanoid, back: Array) -> Motion:
    return motion.with_world(body.hips, motion.world.positions[:, body.hips] - back)


def _crouched(motion: Motion, body: Humanoid, depth: float) -> Motion:
    """The feet stay where they are."""
    world = motion.world
    feet = [Target(world.positions[:, leg.end], world.rotations[:, leg.end]) for leg in body.legs]
    hips = world.positions[:, body.hips] - [0, depth, 0.35 * depth]
    stooped = quaternion_product(euler(_STOOP, 0, 0), world.rotations[:, body.hips])
    return plant_feet(motion.with_world(body.hips, hips, stooped), body, feet, range(motion.frame_count))


@functools.cache
def _air_poses() -> Motion:
    """A hop and a leap, each rising and falling; led by the left foot, and then by the right."""
    angles = np.array([*_HOP, *_LEAP] * 2).T
    left_leads = np.arange(8) < 4
    motion = _steady(_WALK).frames(np.zeros(8, int))
    rotations = motion.rotations.copy()
    rotations[:, motion.joint("Spine")] = euler(0.14, 0, 0)
    for name, side in (("Left", 1), ("Right", -1)):
        thigh, knee, arm = np.where(left_leads == (side == 1), angles[[0, 1, 4]], angles[[2, 3, 5]])
        turns = {
            "UpLeg": euler(-thigh, 0, 0.04 * side),
            "Leg": euler(knee, 0, 0),
            "Foot": euler(0.35, 0, 0),
            "Arm": quaternion_product(euler(-arm, 0, 0), euler(0, 0, -1.1 * side)),
            "ForeArm": euler(0, -1.1 * side, 0),
        }
        for joint, turn in turns.items():
            rotations[:, motion.joint(name + joint)] = turn
    return replace(motion, rotations=rotations)
