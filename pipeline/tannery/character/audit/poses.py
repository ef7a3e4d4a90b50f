"""The few frames of a clip that differ most, and what they do to a skeleton."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tannery.assets.binding import listed
from tannery.assets.clip_shares import clips_of
from tannery.assets.file_cache import FileCache
from tannery.errors import TanneryError
from tannery.geometry.sampling import frame_rate, sample
from tannery.geometry.skinning import accumulated, rest_matrices
from tannery.geometry.transforms import compose, inverse, normalized, rotation_matrices
from tannery.model import Array, Asset, Clip, Skeleton

_MAX_CANDIDATES = 2000
_SAME_POSE = 0.01  # of the skeleton's longest chain of bones


@dataclass(frozen=True, eq=False)
class Pose:
    """By joint name. With no clip, it is the rest pose."""

    clip: str = ""
    frame: int = 0
    rotations: dict[str, Array] = field(default_factory=dict)
    moves: dict[str, Array] = field(default_factory=dict)  # from rest, so a shaped body keeps its build
    scales: dict[str, Array] = field(default_factory=dict)  # likewise

    def __str__(self) -> str:
        return f"{self.clip}, frame {self.frame}" if self.clip else "at rest"


REST = Pose()


def read_clips(path: Path) -> Asset:
    asset = FileCache().read_bound(path).asset
    if not asset.skeleton or not clips_of(asset, None):
        raise TanneryError("it holds no clip of a skeleton", path, fix="Name a clip, or a folder of them.")
    return Asset(asset.name, (), asset.skeleton, asset.skeleton_path, tuple(clips_of(asset, None)))


def telling_poses(clips: Asset, count: int) -> list[Pose]:
    """Of each clip, up to `count` frames: each in turn the furthest from rest and from those before it."""
    skeleton = clips.skeleton
    return [pose for clip in clips.clips if skeleton for pose in _of_clip(skeleton, clip, count)]


def _of_clip(skeleton: Skeleton, clip: Clip, count: int) -> list[Pose]:
    places = {joint: index for index, joint in enumerate(skeleton.joints)}
    if not (tracks := [track for track in clip.tracks if track.kind == "joint" and track.target in places]):
        return []
    rate, start = frame_rate(tracks), min(float(track.times[0]) for track in tracks)
    last = round((clip.duration - start) * rate)
    frames = np.unique(np.linspace(0, last, min(last + 1, _MAX_CANDIDATES)).round())
    # Row 0 is the rest pose.
    rest = {"translation": skeleton.translations, "rotation": skeleton.rotations, "scale": skeleton.scales}
    values = {path: np.tile(own, (len(frames) + 1, 1, 1)) for path, own in rest.items()}
    for track in tracks:
        values[track.path][1:, places[track.target]] = sample(track, start + frames / rate)
    if not all(np.isfinite(own).all() for own in values.values()):
        raise TanneryError(f"the clip '{clip.name}' has keys that are not numbers", fix="Repair them.")
    rotations, moves = normalized(values["rotation"]), values["translation"] - skeleton.translations
    scales = values["scale"] / np.where(skeleton.scales == 0, 1, skeleton.scales)
    # A joint counts by how far its turn carries the end of its limb. Travel and heading change no fit.
    levers = _levers(skeleton)
    bends = np.arange(len(levers)) > _hub(skeleton)
    turns = rotation_matrices(rotations).reshape(len(rotations), -1, 9) * levers[:, None]
    features = np.concatenate([turns, moves, scales * levers[:, None]], axis=2)[:, bends]
    features = features.reshape(len(features), -1)
    distances, chosen = np.linalg.norm(features - features[0], axis=1), list[int]()
    while len(chosen) < count and distances.max() > _SAME_POSE * levers.max():
        chosen.append(row := int(distances.argmax()))
        distances = np.minimum(distances, np.linalg.norm(features - features[row], axis=1))
    keyed = {track.target: places[track.target] for track in tracks}
    return [
        Pose(
            clip.name,
            int(frames[row - 1]),
            *({joint: own[row, at] for joint, at in keyed.items()} for own in (rotations, moves, scales)),
        )
        for row in sorted(chosen)
    ]


def _levers(skeleton: Skeleton) -> Array:
    """(J,) the longest chain of bones from each joint."""
    heads, levers = rest_matrices(skeleton)[:, :3, 3], np.maximum(skeleton.lengths, 1e-3)
    for joint, parent in reversed(list(enumerate(skeleton.parents))):
        if parent >= 0:
            levers[parent] = max(levers[parent], levers[joint] + np.linalg.norm(heads[joint] - heads[parent]))
    return levers


def _hub(skeleton: Skeleton) -> int:
    """The hips: the first joint at which the skeleton branches, or else its root."""
    branching = np.flatnonzero(np.bincount(skeleton.parents[skeleton.parents >= 0]) > 1)
    return int(branching[0]) if len(branching) else 0


def require_fit(poses: Sequence[Pose], skeleton: Skeleton | None) -> None:
    """What has no skeleton stays at rest."""
    for pose in poses if skeleton else ():
        assert skeleton
        missing = [joint for joint in pose.rotations if skeleton.current_name(joint) not in skeleton.joints]
        if len(missing) > len(pose.rotations) / 2:
            cause = f"the clip '{pose.clip}' animates another rig: '{skeleton.name}' lacks {listed(missing)}"
            raise TanneryError(cause, fix="Use a clip of that skeleton, or 'tannery retarget' it.")


def skin_matrices(skeleton: Skeleton | None, pose: Pose) -> Array:
    """(J + 1, 4, 4) from rest to the pose, turned to face forward. The last is for what follows no joint."""
    if not skeleton or not pose.clip:
        return np.tile(np.eye(4), (len(skeleton.joints) + 1 if skeleton else 1, 1, 1))
    places = {joint: index for index, joint in enumerate(skeleton.joints)}
    moved, turned, scaled = skeleton.translations.copy(), skeleton.rotations.copy(), skeleton.scales.copy()
    for joint, rotation in pose.rotations.items():
        if (index := places.get(skeleton.current_name(joint))) is not None:
            turned[index] = rotation
            moved[index] += pose.moves[joint]
            scaled[index] *= pose.scales[joint]
    posed = skeleton.transform @ accumulated(skeleton.parents, compose(moved, turned, scaled))
    matrices = posed @ inverse(skeleton.transform @ rest_matrices(skeleton))
    x, _, z = matrices[_hub(skeleton), :3, 2]
    heading = np.arctan2(x, z)
    back = np.eye(4)
    back[:3, :3] = rotation_matrices(np.array([0, -np.sin(heading / 2), 0, np.cos(heading / 2)]))
    return np.concatenate([back @ matrices, np.eye(4)[None]])


def joint_steps(skeleton: Skeleton | None) -> Array:
    """(J + 1, J + 1) how many bones lie between two joints. The last row, for no joint, is 0."""
    count = len(skeleton.joints) if skeleton else 0
    lines = np.eye(count, dtype=np.float32)  # each joint and its ancestors
    for joint, parent in enumerate(skeleton.parents if skeleton else ()):
        if parent >= 0:
            lines[joint] += lines[parent]
    depths = lines.sum(axis=1)
    return np.pad(depths[:, None] + depths - 2 * lines @ lines.T, (0, 1))
