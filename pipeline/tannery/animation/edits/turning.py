"""Turns a clip to an exact angle, bending its path to match."""

from __future__ import annotations

import numpy as np

from tannery.animation.adjustment import MAX_ADDED_FOOT_SPEED, Adjustment
from tannery.animation.contacts import foot_contacts, size_factor
from tannery.animation.curve_blend import progress
from tannery.animation.edits.checks import require_clip, require_number
from tannery.animation.edits.curves import steadied
from tannery.animation.humanoid import Humanoid, Limb, body_of
from tannery.animation.ik import Target, plant_feet
from tannery.animation.motion import Motion, rotated
from tannery.animation.placing import carrier
from tannery.animation.rotations import GROUND, lengths, smoothed, spans, yaw
from tannery.geometry.transforms import quaternion_product
from tannery.model import Array

_LEAST_TURN = np.radians(25)  # any less may be just the swing of the hips
_SHARP = np.radians(60)  # in a second
_MOST_TWIST = np.radians(45)  # added between the hips and a foot
_MOST_SPIN = np.radians(360)  # added to a foot in a second
_UNNOTICED_SLIDE = 0.005
_STEP_SECONDS = 0.35


def turn_to(motion: Motion, degrees: float) -> Adjustment:
    """Makes the hips turn exactly `degrees` to the left from the first frame to the last; 270 is not -90.

    The difference is hidden in the steps where the clip already turns, and what follows goes off unchanged in
    the new direction. A clip that goes straight is bent into an arc.
    """
    require_number("the turn", degrees, -3600, 3600)
    require_clip(motion)
    body = body_of(motion)
    headings = body.heading(motion)
    extra = float(np.radians(degrees) - (headings[-1] - headings[0]))
    planted = [foot_contacts(motion, body, leg) for leg in body.legs]
    shares = _shares(motion, body, ~(planted[0] & planted[1]))
    return bent(motion, extra, shares)


def bent(motion: Motion, extra: float, shares: Array) -> Adjustment:
    """Turned `extra` radians further left in the steps. `shares` (F,) rise from 0 to 1 as that is done."""
    body = body_of(motion)
    planted = [foot_contacts(motion, body, leg) for leg in body.legs]
    bend = _Bend(motion, body, extra * shares)
    top = carrier(motion, body)
    whole = bend.carried(top, np.arange(motion.frame_count))
    feet, faults = [], []
    for leg, flags in zip(body.legs, planted, strict=True):
        times = _foot_times(motion.world.positions[:, leg.end], flags, shares)
        feet.append(bend.carried(leg.end, times))
        faults += bend.faults(leg, flags, times, size_factor(motion, body))
    result = motion.with_world(top, whole.positions, whole.rotations)
    result = plant_feet(result, body, feet, [0, motion.frame_count - 1])
    if not faults:
        return Adjustment(result)
    fits, fault = min(faults)
    added = abs(np.degrees(extra))
    warning = f"Turning by {added:.0f} degrees more or less, {fault}. About {added * fits:.0f} would fit."
    return Adjustment(result, (warning,), fits)


def _shares(motion: Motion, body: Humanoid, stepping: Array) -> Array:
    """(F,) from 0 to 1, how much of the added turn has been made."""
    weights = stepping[1:] + 1e-6
    headings = steadied(body.heading(motion), 0.6, motion.fps)
    if np.abs(np.diff(headings)).max() * motion.fps < _SHARP:
        # A gentle curve only shows once the swing of the hips, which takes a whole stride, is gone.
        headings = steadied(headings, 1.1, motion.fps)
    total = headings[-1] - headings[0]
    if abs(total) > _LEAST_TURN:
        rates = np.diff(headings) * np.sign(total) * smoothed(weights, _STEP_SECONDS, motion.fps)
        weights = np.maximum(rates / max(rates.max(), 1e-12) - 0.25, 0)
        # A mere veer must get none, or it would swing the whole walk up to the real turn.
        runs = [weights[first : last + 1] for first, last in spans(weights > 0)]
        largest = max((run.sum() for run in runs), default=0)
        for run in runs:
            run *= run.sum() > 0.6 * largest
    return progress(smoothed(weights, _STEP_SECONDS, motion.fps))


def _foot_times(path: Array, planted: Array, shares: Array) -> Array:
    """(F,) the frame whose share of the turn a foot has: one for a whole stance, catching up in each step."""
    frames = np.arange(len(path), dtype=float)
    if planted.all():
        return frames
    times, fixed = frames.copy(), planted.copy()
    fixed[[0, -1]] = True
    for first, last in spans(planted):
        times[first : last + 1] = 0 if first == 0 else last if last == frames[-1] else (first + last) / 2
    travelled = np.r_[0, np.cumsum(lengths(np.diff(path, axis=0)) + 1e-9)]
    # The turn is what has to be spread over a step: by time alone, a foot could snap round on one frame.
    rising = shares + 1e-6 * frames
    reached = np.interp(travelled, travelled[fixed], np.interp(times[fixed], frames, rising))
    caught_up: Array = np.where(fixed, times, np.interp(reached, rising, frames))
    return caught_up


class _Bend:
    """For each frame, the rigid move that puts the body on the bent path."""

    def __init__(self, motion: Motion, body: Humanoid, turns: Array) -> None:
        self.motion, self.turns = motion, turns
        self.old = motion.world.positions[:, body.hips] * GROUND
        moves = rotated(yaw((turns[1:] + turns[:-1]) / 2), np.diff(self.old, axis=0))
        self.new = np.cumsum(np.r_[self.old[:1], moves], axis=0)

    def _at(self, values: Array, times: Array) -> Array:
        from scipy.interpolate import make_interp_spline

        result: Array = make_interp_spline(np.arange(len(values)), values, k=1)(times)
        return result

    def carried(self, joint: int, times: Array) -> Target:
        """The joint on each frame, moved as the body is at that frame's time."""
        world, turns = self.motion.world, yaw(self._at(self.turns, times))
        offsets = rotated(turns, world.positions[:, joint] - self._at(self.old, times))
        return Target(
            self._at(self.new, times) + offsets, quaternion_product(turns, world.rotations[:, joint])
        )

    def faults(self, leg: Limb, planted: Array, times: Array, size: float) -> list[tuple[float, str]]:
        """What would show, each with the share of the turn at which it would not."""
        turns = self._at(self.turns, times)
        # A step that only points another way is no quicker.
        own = rotated(
            yaw((turns[1:] + turns[:-1]) / 2), np.diff(self.motion.world.positions[:, leg.end], axis=0)
        )
        added = lengths(np.diff(self.carried(leg.end, times).positions, axis=0) - own)
        slide, speed = float(added.sum() * planted.all()), float(added.max() * self.motion.fps)
        twist, foot = float(np.abs(turns - self.turns).max()), f"the {leg.side} foot"
        spin = float(np.abs(np.diff(turns)).max()) * self.motion.fps
        limits = [
            (slide, _UNNOTICED_SLIDE * size, f"{foot} takes no step, so it slides {slide * 100:.1f} cm"),
            (speed, MAX_ADDED_FOOT_SPEED * size, f"{foot} gains {speed:.1f} m/s"),
            (spin, _MOST_SPIN, f"{foot} spins {np.degrees(spin):.0f} degrees a second faster"),
            (twist, _MOST_TWIST, f"{foot} is twisted {np.degrees(twist):.0f} degrees from the hips"),
        ]
        return [(limit / value, fault) for value, limit, fault in limits if value > limit]
