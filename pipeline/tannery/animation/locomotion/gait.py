"""A character's takes, cut into steps, and the best order of steps for any distance."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tannery.animation.contacts import foot_contacts
from tannery.animation.edits.foot_lock import lock_feet
from tannery.animation.edits.resampling import resample
from tannery.animation.humanoid import ORDINARY_LEG, Humanoid, body_of
from tannery.animation.locomotion.generated import FPS, generated_take
from tannery.animation.locomotion.splicing import FADE, chained, in_space, on_ground, on_hips
from tannery.animation.motion import Motion, rotated
from tannery.animation.placing import moved
from tannery.animation.retargeting import retarget
from tannery.animation.rotations import GROUND, angle_of, change, spans, speeds
from tannery.errors import TanneryError
from tannery.geometry.transforms import quaternion_inverse
from tannery.model import Array
from tannery.project.notifications import notify

# Metres and seconds, for a person of ordinary size. Costs are seconds.
_GRAIN = 0.05
_STILL = 0.12
_LONGEST_STEP_SECONDS = 1.2
_MOST_VEER = np.radians(25)
_LOWEST_HIPS = 0.8  # of their standing height; any lower is a crouch
# For each generated second, so that real takes win; but not so that real walks win over running.
_COST_BESIDE_RUNS, _COST_BESIDE_WALKS = 1.8, 1.15
_RUNNING = 2.0
_JOIN_COST, _MISMATCH_COST = 0.05, 4.0
_LOOK_AHEAD = 0.2  # seconds for which a difference of speed counts as one of place
_SAME_POSE = np.radians(3)


@dataclass(frozen=True, eq=False)
class Mark:
    """A frame of a take on which steps begin and end: standing, or with one foot half way through the air."""

    take: Motion
    frame: int
    support: int | None  # the leg that it is on; None for standing
    spot: complex  # of that foot's toe, or else under the hips


@dataclass(frozen=True, eq=False)
class Step:
    start: Mark
    end: Mark
    is_generated: bool

    @property
    def frames(self) -> int:
        return self.end.frame - self.start.frame

    @property
    def travel(self) -> complex:
        return self.end.spot - self.start.spot

    @property
    def seconds(self) -> float:
        return self.frames / FPS


class Gait:
    """For one skeleton, and one thread at a time. A generated gait supplies whatever the takes lack."""

    def __init__(self, rig: Motion, takes: Sequence[Motion] = ()) -> None:
        """`rig` only shows the skeleton. Of the takes, of any skeleton, steps straight ahead are used."""
        self.body = body_of(rig)
        self.size = self.body.leg_length(rig) / ORDINARY_LEG
        self.grain = _GRAIN * self.size
        generated = on_hips(retarget(generated_take(), rig).motion, self.body)
        self._standing_height = float(generated.world.positions[0, self.body.hips, 1])
        _, turn, scale = generated.pose(0).above(self.body.hips)
        # From a move in the world to one of the hips' own translation.
        self.to_hips = (rotated(quaternion_inverse(turn), np.eye(3)) / scale).T
        self.steps = list(self._steps_of(generated, True))
        for take in takes:
            try:
                self.steps += self._steps_of(self._prepared(take, rig), False)
            except TanneryError as error:
                notify("warning", f"'{take.name}' is not used for running: {error}")
        self.marks = list(dict.fromkeys(step.end for step in self.steps))
        self._rows = {mark: row for row, mark in enumerate(self.marks)}
        self._ends = np.array([self._rows[step.end] for step in self.steps])
        self._grains = np.array([max(1, round(step.travel.real / self.grain)) for step in self.steps])
        paces = [step.travel.real / step.seconds for step in self.steps if not step.is_generated]
        has_runs = max(paces, default=0) > _RUNNING * self.size
        self._generated_cost = _COST_BESIDE_RUNS if has_runs else _COST_BESIDE_WALKS
        self._costs = self._step_costs()
        # By grains still to go and by mark: the least cost of stopping just there, and the step to take.
        self._to_go = np.array([[0 if mark.support is None else np.inf for mark in self.marks]])
        self._choices = np.zeros((1, len(self.marks)), int)

    def cost(self, mark: Mark | None, steps: Sequence[Step]) -> float:
        """Of the steps and their joins, from a mark or else from standing."""
        total = 0.0
        for step in steps:
            total += self._costs[self._rows[mark], self.steps.index(step)] if mark else self._own_cost(step)
            mark = step.end
        return total

    def openings(self, most: int) -> Iterator[list[Step]]:
        """The first steps of each start from standing, from one of them up to `most`."""
        following = {step.start: step for step in self.steps}
        for first in (step for step in self.steps if step.start.support is None):
            steps = [first]
            yield steps
            while len(steps) < most and steps[-1].end in following:
                yield (steps := [*steps, following[steps[-1].end]])

    def stop_after(self, mark: Mark, metres: float, miss_cost: float) -> list[Step] | None:
        """The cheapest way to a stop about that far on. `miss_cost` is for each square metre of error."""
        if mark.support is None:
            return []
        self._extend(round((max(metres, 0) + 6 * self.size) / self.grain))
        row = self._rows[mark]
        costs = self._to_go[:, row] + miss_cost * (np.arange(len(self._to_go)) * self.grain - metres) ** 2
        grains, steps = int(costs.argmin()), []
        if np.isinf(costs[grains]):
            return None
        while grains:
            choice = self._choices[grains, row]
            steps.append(self.steps[choice])
            grains, row = grains - self._grains[choice], self._ends[choice]
        return steps

    def _extend(self, grains: int) -> None:
        known = len(self._to_go)
        if grains < known:
            return
        more = ((0, grains + 1 - known), (0, 0))
        self._to_go, self._choices = np.pad(self._to_go, more), np.pad(self._choices, more)
        for left in range(known, grains + 1):
            after = left - self._grains
            totals = self._costs + np.where(after < 0, np.inf, self._to_go[np.maximum(after, 0), self._ends])
            self._choices[left], self._to_go[left] = totals.argmin(axis=1), totals.min(axis=1)

    def _own_cost(self, step: Step) -> float:
        return step.seconds * (self._generated_cost if step.is_generated else 1)

    def _step_costs(self) -> Array:
        """(marks, steps) of going on from a mark with a step, which is dearer the less they are alike."""
        starts = [step.start for step in self.steps]
        ours, theirs = (np.array([self._looks(mark) for mark in marks]) for marks in (self.marks, starts))
        costs = _JOIN_COST + _MISMATCH_COST * ((ours[:, None] - theirs) ** 2).sum(axis=-1)
        for row, mark in enumerate(self.marks):
            costs[row, [mark.support is None or start.support != mark.support for start in starts]] = np.inf
            costs[row, [start is mark for start in starts]] = 0
        result: Array = costs + [self._own_cost(step) for step in self.steps]
        return result

    def _looks(self, mark: Mark) -> Array:
        """Where hips, feet and hands are around the mark, as seen from its spot."""
        joints = [self.body.hips, *(limb.end for limb in (*self.body.legs, *self.body.arms))]
        weights = np.array([2, 0.7, 0.7, 0.4, 0.4])[: len(joints), None]
        around = np.clip(mark.frame + np.array([-FADE, 0, FADE]), 0, mark.take.frame_count - 1)
        before, now, after = mark.take.world.positions[around][:, joints] - in_space(mark.spot)
        drift = (after - before) * _LOOK_AHEAD * FPS / (2 * FADE)
        drift[1:] *= 0.5
        looks: Array = (np.array([now, drift]) * weights).ravel() / self.size
        return looks

    def _prepared(self, take: Motion, rig: Motion) -> Motion:
        """On the character, with its planted feet still, and going along +Z."""
        take = _repeated_if_a_cycle(resample(take, FPS))
        motion = lock_feet(on_hips(retarget(take, rig).motion, self.body))
        path = on_ground(motion.world.positions[:, self.body.hips])
        return moved(motion, self.body, np.zeros(3), -float(np.angle(path[-1] - path[0])), np.zeros(3))

    def _steps_of(self, take: Motion, is_generated: bool) -> Iterator[Step]:
        hips, headings = take.world.positions[:, self.body.hips], self.body.heading(take, 0.3)
        for start, end in itertools.pairwise(_marks(take, self.body, self.size)):
            step, during = Step(start, end, is_generated), slice(start.frame, end.frame + 1)
            way = on_ground(hips[end.frame] - hips[start.frame]) + 0.3 * self.size
            if (
                start.support != end.support
                and (FADE if None in (start.support, end.support) else 2 * FADE - 2) <= step.frames
                and step.frames <= _LONGEST_STEP_SECONDS * FPS * (2 if end.support is None else 1)
                and max(np.abs(headings[during]).max(), abs(np.angle(way))) < _MOST_VEER
                and np.abs(hips[during, 1] / self._standing_height - 1).max() < 1 - _LOWEST_HIPS
            ):
                yield step


def _marks(take: Motion, body: Humanoid, size: float) -> list[Mark]:
    positions, count = take.world.positions, take.frame_count
    planted = [foot_contacts(take, body, leg) for leg in body.legs]
    hips, marks = positions[:, body.hips] * GROUND, []
    for first, last in spans(planted[0] & planted[1] & (speeds(hips, FPS) < _STILL * size)):
        middle = (first + last) // 2
        # It has settled a moment after it stops, and is still settled a moment before it starts.
        for frame in (min(first + 6, middle), max(last - 3, middle)):
            marks.append(Mark(take, frame, None, complex(on_ground(hips[frame]))))
    for support, swinging in ((0, 1), (1, 0)):
        ankle, other = (positions[:, body.legs[leg].end] for leg in (support, swinging))
        for first, last in spans(~planted[swinging]):
            frames = np.arange(first, last + 1)
            frames = frames[planted[support][frames] & (frames >= FADE) & (frames < count - FADE)]
            # Of a swing that the take cuts short, the middle is where the feet pass.
            middle_z = (other[first, 2] + other[last, 2]) / 2 if first > 0 and last < count - 1 else None
            gaps = np.abs(other[frames, 2] - (ankle[frames, 2] if middle_z is None else middle_z))
            if len(frames) and gaps.min() < 0.35 * size:
                frame = int(frames[gaps.argmin()])
                toe = positions[frame, body.legs[support].sole[-1]]
                marks.append(Mark(take, frame, support, complex(on_ground(toe))))
    return sorted(marks, key=lambda mark: mark.frame)


def _repeated_if_a_cycle(take: Motion) -> Motion:
    """So that the step across its seam is there too."""
    body = body_of(take)
    legs = [joint for leg in body.legs for joint in (leg.upper, leg.middle)]
    if take.duration > 3 or angle_of(change(*take.rotations[[0, -1]][:, legs])).max() > _SAME_POSE:
        return take
    take = on_hips(take, body)
    travel = np.diff(take.world.positions[[0, -1], body.hips], axis=0)[0] * GROUND
    laps = [moved(take, body, lap * travel, 0, np.zeros(3)).frames(slice(-1)) for lap in range(3)]
    return chained(laps)
