"""Finds the clips in a long take: its starts, stops, turns, cycles and idles."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from tannery.animation.contacts import foot_contacts, size_factor
from tannery.animation.edits.curves import steadied
from tannery.animation.humanoid import body_of
from tannery.animation.motion import Motion, rotated
from tannery.animation.rotations import GROUND, lengths, smoothed, spans, speeds, yaw
from tannery.model import Array

Kind = Literal["start", "stop", "turn", "cycle", "idle"]

# Metres, seconds and degrees, for a person of ordinary size.
_AT_REST, _SWAYING, _TRAVELLING, _RUNNING = 0.1, 0.3, 0.35, 2.2
_SHORTEST_TRIP, _SPIN = 0.8, 225.0
_UP_TO_SPEED = 0.9  # of a trip's usual speed
_TURNING, _LEAST_TURN, _NAMED_TURNS = 15.0, 30.0, 45
_SHORTEST_IDLE, _GESTURING = 0.6, 0.6
_CYCLE_SECONDS, _CYCLE_TURN, _CYCLE_MISMATCH = (0.4, 2.5), 15.0, 0.08


@dataclass(frozen=True)
class Suggestion:
    kind: Kind
    first: int  # frames of the motion, both included
    last: int
    name: str  # unique within the take, such as "Turn_Right_90"
    degrees: float  # that the hips turn to the left
    metres: float  # over the ground, from the first frame to the last
    speed: float  # the average along the path, in metres a second


def suggest_ranges(motion: Motion) -> list[Suggestion]:
    """Frame ranges that would make clips, in order. They may overlap, as when someone turns while stopping.

    A turn is named after the nearest 45 degrees. Each walk or run gives its one stride that would loop best.
    """
    if motion.frame_count < 4:
        return []
    take, seen = _Take(motion), Counter[str]()
    moves, found = [*take.trips(), *take.turns()], []
    for one in sorted([*moves, *take.idles(moves)], key=lambda one: (one.first, one.last)):
        seen[one.name] += 1
        found.append(replace(one, name=f"{one.name}_{seen[one.name]}") if seen[one.name] > 1 else one)
    return found


class _Take:
    def __init__(self, motion: Motion) -> None:
        self.motion, self.fps, self.body = motion, motion.fps, body_of(motion)
        self.size = size_factor(motion, self.body)
        self.hips = motion.world.positions[:, self.body.hips] * GROUND
        self.headings = np.degrees(self.body.heading(motion))
        self.speeds = lengths(np.gradient(steadied(self.hips, 0.4, self.fps), axis=0)) * self.fps / self.size
        self.planted = [foot_contacts(motion, self.body, leg) for leg in self.body.legs]
        self.standing = self.planted[0] & self.planted[1]
        self.rates = np.gradient(steadied(self.headings, 0.6, self.fps)) * self.fps

    def _suggestion(self, kind: Kind, first: int, last: int, name: str) -> Suggestion:
        degrees = float(self.headings[last] - self.headings[first])
        metres = float(lengths(self.hips[last] - self.hips[first]))
        speed = float(self.speeds[first : last + 1].mean() * self.size)
        return Suggestion(kind, int(first), int(last), name, degrees, metres, speed)

    def trips(self) -> Iterator[Suggestion]:
        """Each stretch of travel may have a start, a cycle and a stop."""
        for first, last in spans(self.speeds > _TRAVELLING):
            pace = self.speeds[first : last + 1]
            is_spin = abs(self.headings[last] - self.headings[first]) > _SPIN
            if is_spin or lengths(self.hips[last] - self.hips[first]) < _SHORTEST_TRIP * self.size:
                continue
            usual = float(np.percentile(pace, 75))
            gait = "Run" if usual > _RUNNING else "Walk"
            quick = first + np.flatnonzero(pace >= _UP_TO_SPEED * usual)
            if first > 0:
                yield self._suggestion("start", self._rest(first, -1), quick[0], f"{gait}_Start")
            if last < len(self.speeds) - 1:
                yield self._suggestion("stop", quick[-1], self._rest(last, 1), f"{gait}_Stop")
            if stride := self._best_stride(quick[0], quick[-1]):
                yield self._suggestion("cycle", *stride, f"{gait}_Cycle")

    def _rest(self, frame: int, direction: int) -> int:
        """The nearest frame that way on which the actor stands, or else the slowest before going on."""
        frames = np.arange(frame + direction, len(self.speeds) if direction > 0 else -1, direction)
        frames = frames[np.cumsum(self.speeds[frames] > _TRAVELLING) == 0]
        resting = frames[(self.speeds[frames] < _AT_REST) & self.standing[frames]]
        return int(resting[0] if len(resting) else frames[self.speeds[frames].argmin()])

    @cached_property
    def _poses(self) -> Array:
        """(F, J, 3) as seen from the hips."""
        facing = yaw(-np.radians(steadied(self.headings, 1.0, self.fps)))[:, None]
        poses: Array = rotated(facing, self.motion.world.positions - self.hips[:, None]) / self.size
        return poses

    def _best_stride(self, first: int, last: int) -> tuple[int, int] | None:
        """From a footfall to the frame near that foot's next whose pose is most like it."""
        poses, strides, slack = self._poses, [], round(0.1 * self.fps)
        for planted in self.planted:
            falls = [fall for fall, _ in spans(planted) if max(first, 1) <= fall <= last]
            for start, fall in pairwise(falls):
                ends = np.arange(max(fall - slack, start + 1), min(fall + slack + 1, len(poses)))
                mismatches = lengths(poses[ends] - poses[start]).mean(axis=1)
                end = int(ends[mismatches.argmin()])
                is_straight = abs(self.headings[end] - self.headings[start]) < _CYCLE_TURN
                if is_straight and _CYCLE_SECONDS[0] <= (end - start) / self.fps <= _CYCLE_SECONDS[1]:
                    strides.append((float(mismatches.min()), start, end))
        return min(strides)[1:] if strides and min(strides)[0] < _CYCLE_MISMATCH else None

    def turns(self) -> Iterator[Suggestion]:
        for side, sign in (("Left", 1), ("Right", -1)):
            for first, last in spans(smoothed(self.rates, 0.1, self.fps) * sign > _TURNING):
                degrees = (self.headings[last] - self.headings[first]) * sign
                if degrees >= _LEAST_TURN and not self.standing[first : last + 1].all():
                    name = f"Turn_{side}_{round(degrees / _NAMED_TURNS) * _NAMED_TURNS}"
                    yield self._suggestion("turn", first, last, name)

    def idles(self, moves: list[Suggestion]) -> Iterator[Suggestion]:
        """Where the feet stand and the arms are calm, outside of any move."""
        limbs = self.motion.world.positions[:, [limb.end for limb in self.body.arms or self.body.legs]]
        gestures = smoothed(speeds(limbs, self.fps).max(axis=1), 0.4, self.fps) / self.size
        idle = self.standing & (self.speeds < _SWAYING) & (gestures < _GESTURING)
        for move in moves:
            idle[move.first + 1 : move.last] = False
        for first, last in spans(idle):
            if last - first >= _SHORTEST_IDLE * self.fps:
                yield self._suggestion("idle", first, last, "Idle")
