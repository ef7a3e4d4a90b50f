"""A job's take as someone annotates it: where its joints are, its contacts, speed and heading."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tannery.animation.contacts import foot_contacts
from tannery.animation.edits.curves import steadied
from tannery.animation.humanoid import body_of
from tannery.animation.joint_map import read_joint_map
from tannery.animation.motion import Motion
from tannery.animation.motion_files import animation_names, load_motion, load_skeleton
from tannery.animation.rotations import GROUND, lengths
from tannery.animation.suggestions import Suggestion
from tannery.automator.finding import Found
from tannery.automator.job import Job
from tannery.automator.planning import Planner
from tannery.automator.starter import neat_turn, suggested_clips
from tannery.automator.takes import frame_range
from tannery.errors import TanneryError
from tannery.model import Array

_STEADY_SECONDS = 0.4


@dataclass(frozen=True, eq=False)
class StickFigure:
    positions: Array  # (F, J, 3)
    bones: Array  # (B, 2) joints
    sides: Array  # (B,) 0 in the middle, 1 on the left and 2 on the right
    hips: int
    height: float


@dataclass(frozen=True, eq=False)
class Survey:
    """Curves have a value for each frame of the motion. Frame numbers are the take file's own."""

    found: Found
    motion: Motion
    figure: StickFigure
    first: int
    last: int
    speeds: Array  # metres a second
    headings: Array | None = None  # degrees to the left; None, and no contacts, unless it has two legs
    contacts: tuple[Array, ...] = ()  # of the left and the right foot
    suggestions: list[Suggestion] = field(default_factory=list)

    def clamped(self, frames: tuple[int, int] | None) -> tuple[int, int]:
        first, last = (min(max(end, self.first), self.last) for end in frames or (self.first, self.last))
        return first, last

    def turn(self, frames: tuple[int, int] | None) -> float:
        first, last = (end - self.first for end in self.clamped(frames))
        return 0.0 if self.headings is None else float(self.headings[last] - self.headings[first])

    def travel(self, frames: tuple[int, int] | None) -> float:
        start, end = (self.figure.positions[at - self.first, self.figure.hips] for at in self.clamped(frames))
        return float(lengths((end - start) * GROUND))

    def first_guesses(self, step: str, frames: tuple[int, int] | None) -> dict[str, object]:
        """Settings for a step that is added to these frames: close to what the actor did."""
        guesses: dict[str, dict[str, object]] = {
            "turn_to": {"degrees": neat_turn(self.turn(frames))},
            "travel_to": {"metres": round(self.travel(frames), 1)},
        }
        return guesses.get(step, {})


def survey(job: Job) -> Survey:
    planner = Planner({})
    found = planner.take_of(job)
    files = planner.take_files(job, found.path, None)
    motion = load_motion(found.path, files.unit, files.animation, read_joint_map(files.mapping))
    figure, (first, last) = stick_figure(motion), frame_range(motion)
    if motion.frame_count < 4:
        return Survey(found, motion, figure, first, last, np.zeros(motion.frame_count))
    path = steadied(figure.positions[:, figure.hips] * GROUND, _STEADY_SECONDS, motion.fps)
    speeds = lengths(np.gradient(path, axis=0)) * motion.fps
    try:
        body = body_of(motion)
    except TanneryError:
        return Survey(found, motion, figure, first, last, speeds)
    contacts = tuple(foot_contacts(motion, body, leg) for leg in body.legs)
    headings = np.degrees(body.heading(motion))
    return Survey(found, motion, figure, first, last, speeds, headings, contacts, suggested_clips(motion))


def animations_of(job: Job) -> list[str]:
    """Those in the take's file, or none if it cannot be read."""
    try:
        return animation_names(Planner({}).take_of(job).path)
    except TanneryError:
        return []


def rig_of(job: Job, take: Motion) -> Motion | None:
    found = Planner({}).rig_of(job)
    return load_skeleton(found.path, None, take.joint_map) if found else None


def figure_in(file: Path, take: Survey | None) -> StickFigure:
    """Of a pose or a finished clip, whose joints are recognised as the take's are."""
    return stick_figure(load_motion(file, joint_map=take.motion.joint_map if take else None))


def stick_figure(motion: Motion) -> StickFigure:
    parents, positions = motion.skeleton.parents, motion.world.positions
    sides, is_drawn = np.zeros(len(parents), int), parents >= 0
    hips = int(np.bincount(parents[is_drawn], minlength=1).argmax())
    try:
        body = body_of(motion)
    except TanneryError:
        pass
    else:
        hips = body.hips
        for limb in (*body.legs, *body.arms):
            sides[limb.upper] = 1 if limb.side == "left" else 2
        # A root that stays at the origin would trail a long bone behind the actor.
        is_drawn &= np.isin(parents, _below(parents, hips))
    for joint in np.flatnonzero(parents >= 0):
        sides[joint] = sides[joint] or sides[parents[joint]]
    ends = np.flatnonzero(is_drawn)
    seen = positions[:: max(len(positions) // 50, 1), [hips, *ends]]
    height = float(np.median(np.ptp(seen, axis=1).max(axis=1)))
    return StickFigure(positions, np.stack([parents[ends], ends], axis=1), sides[ends], hips, height or 1.0)


def _below(parents: Array, top: int) -> list[int]:
    joints = {top}
    for joint, parent in enumerate(parents.tolist()):
        if parent in joints:
            joints.add(joint)
    return sorted(joints)
