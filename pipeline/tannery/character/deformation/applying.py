"""Turns summed offsets into meshes, skeletons and assets."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from tannery.geometry.skinning import rest_matrices
from tannery.geometry.topology import corner_faces, face_normals
from tannery.geometry.transforms import inverse, normalized
from tannery.model import Array, Asset, Clip, Mesh, Piece, Skeleton, Track


def summed(weighted: Iterable[tuple[float, Mapping[Mesh, Array]]]) -> dict[Mesh, Array]:
    total: dict[Mesh, Array] = {}
    for weight, offsets in weighted:
        for mesh, own in offsets.items():
            total[mesh] = total.get(mesh, 0) + own * np.float32(weight)
    return total


def moved_mesh(mesh: Mesh, offsets: Array) -> Mesh:
    """Normals turn with the surface, so hard edges and authored normals stay what they are."""
    if not offsets.any():
        return mesh
    moved = replace(mesh, positions=(mesh.positions + offsets).astype(np.float32))
    if mesh.normals is None:
        return moved
    # Corners with one position and one normal turn as one, also across a seam that splits their vertex.
    keys = np.hstack([mesh.positions[mesh.corner_vertices], np.round(mesh.normals, 3)]).astype(np.float32) + 0
    fans = np.unique(np.ascontiguousarray(keys).view("V24").ravel(), return_inverse=True)[1]
    faces = corner_faces(mesh.face_sizes)

    def fan_normals(shape: Mesh) -> Array:
        sums = [np.bincount(fans, axis[faces]) for axis in normalized(face_normals(shape)).T]
        return normalized(np.stack(sums, axis=1))

    before, after = fan_normals(mesh), fan_normals(moved)
    axes = np.cross(before, after)[fans]
    cosines = np.einsum("ni,ni->n", before, after)[fans, None]
    swing = np.cross(axes, mesh.normals)
    turned = normalized(mesh.normals + swing + np.cross(axes, swing) / np.maximum(1 + cosines, 1e-6))
    normals = np.where(axes.any(axis=1, keepdims=True), turned, mesh.normals)
    return replace(moved, normals=normals.astype(np.float32))


def moved_skeleton(skeleton: Skeleton, offsets: Array) -> Skeleton:
    """`offsets` (J, 3) are in the skeleton's space. No joint turns, so that every clip still fits."""
    if not offsets.any():
        return skeleton
    is_child = skeleton.parents >= 0
    above = np.where(is_child[:, None, None], rest_matrices(skeleton)[skeleton.parents], np.eye(4))
    relative = offsets - offsets[skeleton.parents] * is_child[:, None]
    moves = np.einsum("jab,jb->ja", inverse(above)[:, :3, :3], relative)
    return replace(skeleton, translations=skeleton.translations + moves)


def moved_asset(asset: Asset, offsets: Mapping[Mesh, Array], skeleton: Skeleton | None = None) -> Asset:
    """`skeleton` is the asset's own, moved. Attachments go by their offsets alone, not by their joint."""

    def mesh(source: Mesh) -> Mesh:
        return moved_mesh(source, offsets[source]) if source in offsets else source

    asset = replace(asset, pieces=tuple(piece.with_meshes(mesh) for piece in asset.pieces))
    if not asset.skeleton or not skeleton or skeleton is asset.skeleton:
        return asset
    undoing = inverse(rest_matrices(skeleton)) @ rest_matrices(asset.skeleton)
    by_joint = dict(zip(skeleton.joints, undoing, strict=True))

    def held(piece: Piece) -> Piece:
        if piece.parent is not None or piece.joint not in by_joint:
            return piece
        return replace(piece, transform=by_joint[piece.joint or ""] @ piece.transform)

    clips = tuple(moved_clip(clip, asset.skeleton, skeleton) for clip in asset.clips)
    return replace(asset, pieces=tuple(map(held, asset.pieces)), skeleton=skeleton, clips=clips)


def moved_clip(clip: Clip, before: Skeleton, after: Skeleton) -> Clip:
    """Keyed translations would otherwise put the joints back where they were."""
    moves = dict(zip(after.joints, after.translations - before.translations, strict=True))

    def shifted(track: Track) -> Track:
        if track.kind != "joint" or track.path != "translation" or track.target not in moves:
            return track
        values = track.values.copy()
        keys = values[:, 1] if track.interpolation == "CUBICSPLINE" else values
        keys += moves[track.target]
        return replace(track, values=values)

    return replace(clip, tracks=tuple(map(shifted, clip.tracks)))
