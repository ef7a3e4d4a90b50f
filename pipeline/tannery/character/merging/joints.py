"""The joints of a merged character: new ones for what moves by itself, and none that nothing needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

import numpy as np

from tannery.assets.binding import used_joints
from tannery.errors import suggest
from tannery.geometry.transforms import decompose, inverse
from tannery.model import Array, Asset, Clip, Skeleton, Track
from tannery.model.asset import UniqueNames
from tannery.project.notifications import notify


def with_carriers(character: Asset) -> tuple[Asset, dict[str, str]]:
    """The character with a joint to carry each piece that is not skinned, and those joints by piece.

    A piece that a clip moves becomes a joint, and so does each piece above it. There are none if nothing
    can move.
    """
    rigid = {piece.name: piece for piece in character.pieces if not piece.is_skinned}
    tracks = [track for clip in character.clips for track in clip.tracks]
    moving = {track.target for track in tracks if track.kind == "piece" and track.path != "shape"} & set(
        rigid
    )
    for piece in reversed(rigid.values()):
        if piece.name in moving and piece.parent in rigid:
            moving.add(piece.parent)
    if not character.skeleton and not moving:
        return character, {}
    empty = np.zeros((0, 3))
    skeleton = character.skeleton or Skeleton(
        "Skeleton", (), np.zeros(0, np.int32), empty, np.zeros((0, 4)), empty, np.zeros(0)
    )
    unique = UniqueNames((*skeleton.joints, skeleton.name))
    carriers: dict[str, str] = {}
    ground = None
    for piece in rigid.values():
        joint = carriers.get(piece.parent or "", piece.joint)
        if joint is None or joint not in skeleton.joints:
            if not piece.final_mesh and piece.name not in moving:
                continue
            if ground is None:
                ground = unique.take("Static")
                skeleton = _with_joint(skeleton, ground, None, inverse(skeleton.transform))
            joint = ground
        carriers[piece.name] = unique.take(piece.name) if piece.name in moving else joint
        if piece.name in moving:
            skeleton = _with_joint(skeleton, carriers[piece.name], joint, piece.transform)
    if ground and any(track.kind == "skeleton" for track in tracks):
        notify(
            "warning", f"Merged, the loose parts of '{character.name}' follow clips that move its skeleton."
        )

    def retargeted(track: Track) -> Track:
        is_moved = track.kind == "piece" and track.path != "shape" and track.target in moving
        return replace(track, kind="joint", target=carriers[track.target]) if is_moved else track

    clips = tuple(replace(clip, tracks=tuple(map(retargeted, clip.tracks))) for clip in character.clips)
    return replace(character, skeleton=skeleton, clips=clips), carriers


def _with_joint(skeleton: Skeleton, name: str, parent: str | None, matrix: Array) -> Skeleton:
    translation, rotation, scale = decompose(matrix)
    return replace(
        skeleton,
        joints=(*skeleton.joints, name),
        parents=np.array([*skeleton.parents, skeleton.joints.index(parent) if parent else -1], np.int32),
        translations=np.vstack([skeleton.translations, translation]),
        rotations=np.vstack([skeleton.rotations, rotation]),
        scales=np.vstack([skeleton.scales, scale]),
        lengths=np.append(skeleton.lengths, 0.1),
    )


def without_unused_joints(character: Asset, patterns: Sequence[str]) -> Asset:
    """Joints stay if they carry anything, match a pattern, or lie above one that does."""
    if not (skeleton := character.skeleton):
        return character
    needed = set(used_joints(replace(character, clips=())))
    for pattern in patterns:
        # Only * and ? are wild: brackets are common in joints' names.
        wanted = skeleton.current_name(pattern).casefold().replace("[", "[[]")
        found = [joint for joint in skeleton.joints if fnmatchcase(joint.casefold(), wanted)]
        if not found and not {"*", "?"} & set(pattern):
            cause = f"keep_joints names '{pattern}', which the skeleton '{skeleton.name}' lacks"
            notify("warning", f"{cause}. {suggest(pattern, skeleton.joints)}")
        needed.update(found)
    kept = np.array([joint in needed for joint in skeleton.joints])
    for joint in reversed(range(len(kept))):
        if kept[joint] and skeleton.parents[joint] >= 0:
            kept[skeleton.parents[joint]] = True
    if kept.all() or not kept.any():
        return character
    joints = tuple(joint for joint, stays in zip(skeleton.joints, kept, strict=True) if stays)
    skeleton = replace(
        skeleton,
        joints=joints,
        parents=np.append(np.cumsum(kept) - 1, -1)[skeleton.parents[kept]].astype(np.int32),
        translations=skeleton.translations[kept],
        rotations=skeleton.rotations[kept],
        scales=skeleton.scales[kept],
        lengths=skeleton.lengths[kept],
        renames={old: new for old, new in skeleton.renames.items() if new in joints},
        joint_properties={name: found for name, found in skeleton.joint_properties.items() if name in joints},
        host_data={},
    )
    pieces = (
        piece.with_meshes(lambda mesh: replace(mesh, skin=mesh.skin and mesh.skin.relabelled(joints)))
        for piece in character.pieces
    )
    clips = tuple(_clip_on(skeleton, clip) for clip in character.clips)
    return replace(character, pieces=tuple(pieces), skeleton=skeleton, skeleton_path=None, clips=clips)


def _clip_on(skeleton: Skeleton, clip: Clip) -> Clip:
    """As long as before, even if only dropped joints were keyed at its end."""
    tracks = [track for track in clip.tracks if track.kind != "joint" or track.target in skeleton.joints]
    if not tracks:
        rest = skeleton.translations[:1].astype(np.float32)
        tracks = [Track("joint", skeleton.joints[0], "translation", np.zeros(1, np.float32), rest)]
    if max(float(track.times[-1]) for track in tracks) < clip.duration:
        values = np.concatenate([tracks[0].values, tracks[0].values[-1:]])
        if tracks[0].interpolation == "CUBICSPLINE":
            values[-2, 2] = values[-1, 0] = 0
        tracks[0] = replace(
            tracks[0], times=np.append(tracks[0].times, np.float32(clip.duration)), values=values
        )
    return replace(clip, tracks=tuple(tracks))
