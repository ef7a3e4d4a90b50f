"""Between actors and motions: any take as a clip for an actor, and pairs of clips to compare. No Qt."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from tannery.animation.clips import from_clip, to_asset
from tannery.animation.contacts import foot_contacts
from tannery.animation.humanoid import body_of
from tannery.animation.joint_map import joint_map_file, read_joint_map
from tannery.animation.motion import Motion
from tannery.animation.motion_files import animation_names
from tannery.animation.placing import placed
from tannery.animation.public_files import read_motion
from tannery.animation.retargeting import retarget
from tannery.animation.rotations import GROUND, spans
from tannery.automator.running import process_job
from tannery.errors import TanneryError, as_tannery_error
from tannery.geometry.transforms import decompose, inverse
from tannery.model import Array, Skeleton
from tannery.project.notifications import notify
from tannery.project.tracking import Track, untracked
from tannery.stage.actor import Actor

_ARROW = " \N{RIGHTWARDS ARROW} "


@dataclass(frozen=True)
class Take:
    path: Path
    clip: str | None = None

    @property
    def name(self) -> str:
        return f"{self.path.name}: {self.clip}" if self.clip else self.path.name


@dataclass(frozen=True, eq=False)
class Pair:
    name: str
    titles: tuple[str, str]
    motions: tuple[Motion, Motion]

    @cached_property
    def figures(self) -> str:
        """How far each goes and turns, on its own skeleton."""
        ways, turns = [], []
        for motion in self.motions:
            body = body_of(motion)
            path, headings = motion.world.positions[:, body.hips] * GROUND, np.degrees(body.heading(motion))
            ways.append(f"{np.linalg.norm(path[-1] - path[0]):.2f}")
            turns.append(str(round(headings[-1] - headings[0])))
        return f"Travel {_ARROW.join(ways)} m     Turn {_ARROW.join(turns)}\N{DEGREE SIGN}"


@dataclass(frozen=True, eq=False)
class Trail:
    """What a motion leaves on the ground."""

    path: Array  # (F, 3) under the hips
    prints: Array  # (N, 2, 3) the heel and the toe of each stance


def rig_of(actor: Actor) -> Motion:
    if not actor.skeleton:
        raise TanneryError("it has no skeleton", actor.source, fix="Select a character.")
    return replace(Motion.at_rest(actor.skeleton), joint_map=read_joint_map(joint_map_file(actor.source)))


def pose_of(actor: Actor) -> Motion:
    """As it is now, in its own space."""
    rig = rig_of(actor)
    joints = np.concatenate([actor.without_gaze().joints[:-1], rig.skeleton.transform[None]])
    translations, rotations, _ = decompose(inverse(joints[rig.skeleton.parents]) @ joints[:-1])
    return replace(rig, translations=translations[None], rotations=rotations[None])


def read_any(take: Take) -> tuple[Motion, list[Take]]:
    """And the file's takes: where it has several and none is named, the motion is that of the first."""
    try:
        return read_motion(take.path, clip=take.clip), [take]
    except TanneryError:
        if take.clip or len(names := animation_names(take.path)) < 2:
            raise
    return read_motion(take.path, clip=names[0]), [Take(take.path, name) for name in names]


def fitted(take: Motion, actor: Actor, keep_distance: bool = False) -> Motion:
    """A clip of its own skeleton as its builds would have it. Any other is retargeted."""
    rig, neutral, figure = rig_of(actor), actor.costume.skeleton, actor.costume.figure
    if neutral and _is_alike(take.skeleton, neutral):
        asset = to_asset(replace(take, skeleton=neutral))
        clip = (figure.on(rig.skeleton, asset) if figure else asset).clips[0]
        return replace(from_clip(rig.skeleton, clip, take.fps), joint_map=rig.joint_map)
    try:
        body_of(rig)
    except TanneryError as error:
        raise as_tannery_error(error, actor.source, "animated") from None
    return retarget(take, rig, keep_distance=keep_distance).motion


def job_pairs(path: Path, track: Track = untracked) -> list[Pair]:
    """Each clip without the job's corrections, and with them. Nothing is written."""
    results = process_job(path, track=track)
    pairs = [
        Pair(result.name, ("Before", "After"), (result.base, result.motion))
        for result in results
        if result.base and result.motion
    ]
    errors = [result.error for result in results if result.error]
    if not pairs:
        raise errors[0] if errors else TanneryError("the job has no clip", path, fix="Add one.")
    for error in errors:
        notify("warning", error)
    return pairs


def file_pair(first: Path, second: Path) -> Pair:
    (before, [one, *_]), (after, [other, *_]) = read_any(Take(first)), read_any(Take(second))
    return Pair(f"{one.name} and {other.name}", (one.name, other.name), (before, after))


def side_by_side(pair: Pair, actor: Actor) -> list[tuple[Motion, Trail]]:
    """On the actor, both from the origin along +Z. The shorter waits at its end, so that they loop as one."""
    shown, seconds = [], max(motion.duration for motion in pair.motions)
    for take in pair.motions:
        motion = fitted(take, actor, keep_distance=True)
        motion = placed(motion, body_of(motion), np.zeros(3), 0.0)
        frames = np.arange(max(round(seconds * motion.fps), 1) + 1)
        held = replace(motion.at(frames), fps=frames[-1] / seconds if seconds else motion.fps)
        shown.append((held, _trail(motion)))
    return shown


def _trail(motion: Motion) -> Trail:
    body, ground = body_of(motion), motion.world.positions * GROUND
    prints = [
        ground[(first + last) // 2, [leg.end, leg.sole[-1]]]
        for leg in body.legs
        for first, last in spans(foot_contacts(motion, body, leg))
    ]
    return Trail(ground[:, body.hips], np.reshape(prints, (-1, 2, 3)))


def _is_alike(first: Skeleton, second: Skeleton) -> bool:
    return (
        first.joints == second.joints
        and np.allclose(first.translations, second.translations, atol=1e-4)
        and np.allclose(np.abs((first.rotations * second.rotations).sum(axis=1)), 1, atol=1e-4)
    )
