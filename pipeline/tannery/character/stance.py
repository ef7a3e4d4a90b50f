"""Keeps a reshaped character's feet on the ground, at rest and in its clips."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tannery.character.posing import bound_joints
from tannery.character.subparts import placed_levels
from tannery.geometry.sampling import sample
from tannery.geometry.skinning import rest_matrices, strongest
from tannery.geometry.transforms import compose, inverse, transform_points
from tannery.model import Array, Asset, Clip, Skeleton, Track

_NEAR_GROUND = 0.05  # of the character's height
_SOLE = 0.01


@dataclass(frozen=True, eq=False)
class Stance:
    soles: Array  # (N, 3) in the world
    feet: Array  # (N,) the joint that each follows most
    trunk: list[int]  # the joints that carry all feet, from the root down to the hips

    @staticmethod
    def of(assets: Sequence[Asset], skeleton: Skeleton) -> Stance | None:
        """None for what does not stand on the ground, such as a bust."""
        points, joints = [np.zeros((0, 3))], [np.zeros(0, np.intp)]
        for _, placed, first in (found for asset in assets for found in placed_levels(asset)):
            if placed is first and (skin := placed.mesh.skin):
                groups, weights = strongest(skin, placed.mesh.vertex_count, 1)
                bound = weights[:, 0] > 0
                points.append(transform_points(placed.world, placed.mesh.positions[bound]))
                joints.append(bound_joints(placed, skeleton)[groups[bound, 0]])
        heights = np.concatenate(points)[:, 1]
        if not len(heights) or abs(heights.min()) >= _NEAR_GROUND * np.ptp(heights):
            return None
        low = heights <= heights.min() + _SOLE * np.ptp(heights)
        feet = np.concatenate(joints)[low]
        lines = [_line(skeleton, foot) for foot in np.unique(feet).tolist()]
        trunk = [joint for joint in lines[0] if all(joint in line for line in lines)]
        return Stance(np.concatenate(points)[low], feet, trunk)

    def lift(self, matrices: Array) -> float:
        """How far to raise a character that `Poser.matrices` has deformed."""
        rows = matrices[:, 1].take(self.feet, axis=0)
        heights = np.einsum("ni,ni->n", rows[:, :3], self.soles) + rows[:, 3]
        return float(self.soles[:, 1].min() - heights.min())

    def grounded(self, heights: Array) -> list[int]:
        """Joints above the hips that lie on the ground, where engines expect a root to stay."""
        hips = heights[self.trunk[-1]] if self.trunk else 0
        return [joint for joint in self.trunk[:-1] if abs(heights[joint]) < _NEAR_GROUND * hips]


def joint_positions(skeleton: Skeleton) -> Array:
    """(J, 3) in the world."""
    positions: Array = (skeleton.transform @ rest_matrices(skeleton))[:, :3, 3]
    return positions


def refitted(clip: Clip, old: Skeleton, new: Skeleton, stance: Stance | None) -> Clip:
    """A clip of `old` for `new`, whose joints have moved but not turned. Longer legs take longer steps."""
    places = {joint: index for index, joint in enumerate(old.joints)}
    trunk = stance.trunk if stance else []
    ratio = _leg_ratio(old, new, stance) if stance and trunk else 1.0

    def moved(track: Track) -> Track:
        if track.path == "translation" and track.kind == "skeleton":
            return _rebased(track, old.transform[:3, 3], new.transform[:3, 3], ratio)
        if track.path != "translation" or track.kind != "joint" or track.target not in places:
            return track
        joint = places[track.target]
        return _rebased(
            track, old.translations[joint], new.translations[joint], ratio if joint in trunk else 1
        )

    result = replace(clip, tracks=tuple(map(moved, clip.tracks)))
    return _planted(clip, result, old, new, stance, ratio) if stance and trunk else result


def _line(skeleton: Skeleton, joint: int) -> list[int]:
    line = [joint]
    while (parent := int(skeleton.parents[line[0]])) >= 0:
        line.insert(0, parent)
    return line


def _leg_ratio(old: Skeleton, new: Skeleton, stance: Stance) -> float:
    before, after = (joint_positions(skeleton)[:, 1] for skeleton in (old, new))
    hips, sunk = stance.trunk[-1], (after - before)[stance.feet].mean()
    leg = before[hips] - stance.soles[:, 1].min()
    is_leg = leg > 1e-3 and hips not in stance.feet
    return max(float(1 + (after[hips] - before[hips] - sunk) / leg), 0.0) if is_leg else 1.0


def _rebased(track: Track, before: Array, after: Array, ratio: float) -> Track:
    values = track.values * ratio
    keys = values[:, 1] if track.interpolation == "CUBICSPLINE" else values
    keys += after - before * ratio
    return replace(track, values=values.astype(np.float32))


def _planted(source: Clip, clip: Clip, old: Skeleton, new: Skeleton, stance: Stance, ratio: float) -> Clip:
    """Raises the hips at each of their keys by what a change of proportions makes the lower foot miss."""
    hips = stance.trunk[-1]
    wanted = ("joint", old.joints[hips], "translation")
    track = next((track for track in clip.tracks if (track.kind, track.target, track.path) == wanted), None)
    if track is None or hips in stance.feet:
        return clip

    def clearance(skeleton: Skeleton, played: Clip) -> Array:
        rest = joint_positions(skeleton)[:, 1]
        feet = np.unique(stance.feet).tolist()
        heights = [_played(skeleton, played, foot, track.times)[:, 1, 3] - rest[foot] for foot in feet]
        lowest: Array = np.min(heights, axis=0)
        return lowest

    missed = ratio * clearance(old, source) - clearance(new, clip)
    up = inverse(_played(new, clip, int(new.parents[hips]), track.times))[:, :3, 1]
    values = track.values.copy()
    keys = values[:, 1] if track.interpolation == "CUBICSPLINE" else values
    keys += up * missed[:, None]
    return replace(clip, tracks=tuple(replace(t, values=values) if t is track else t for t in clip.tracks))


def _played(skeleton: Skeleton, clip: Clip, joint: int, times: Array) -> Array:
    """(K, 4, 4) a joint in the world; for -1, the skeleton itself."""
    tracks = {(track.target, track.path): track for track in clip.tracks if track.kind == "joint"}
    world = np.tile(skeleton.transform, (len(times), 1, 1))
    rests = {"translation": skeleton.translations, "rotation": skeleton.rotations, "scale": skeleton.scales}
    for above in _line(skeleton, joint) if joint >= 0 else ():
        values = (
            sample(track, times)
            if (track := tracks.get((skeleton.joints[above], path)))
            else np.tile(rest[above], (len(times), 1))
            for path, rest in rests.items()
        )
        world = world @ compose(*values)
    return world
