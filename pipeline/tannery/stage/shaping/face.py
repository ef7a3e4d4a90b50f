"""Which part of a character is its face, and which sliders belong to that. No config says so."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from tannery.character.deformation.surface import Placed, placed_meshes
from tannery.character.workshop import Workshop
from tannery.model import Array, Mesh, Skeleton
from tannery.wolfskin import Solution

_HEAD_JOINT = re.compile(r"head([\W_].*)?$", re.IGNORECASE)
_USUAL_HEAD = 0.14  # of the height
_SPILL = 0.4  # of its greatest move: how far a face's slider may move skin below the head
_NECK = 0.25  # of the head's height


@dataclass(frozen=True, eq=False)
class Face:
    vertices: dict[Mesh, Array]  # (V,) flags for each mesh of the skin
    sliders: frozenset[str]


def face_of(workshop: Workshop, solution: Solution) -> Face:
    parts = [part for part in workshop.shelf.parts(solution) if part.solved.skin]
    if not (meshes := [placed for part in parts for placed in placed_meshes(part.asset)]):
        return Face({}, frozenset())
    skeleton = next((part.asset.skeleton for part in parts if part.asset.skeleton), None)
    heights = np.concatenate([placed.points[:, 1] for placed in meshes])
    in_head = np.concatenate([_follows_head(placed, skeleton) for placed in meshes])
    if not in_head.any():
        in_head = heights >= heights.max() - _USUAL_HEAD * np.ptp(heights)
    below = heights < heights[in_head].min() - _NECK * np.ptp(heights[in_head])
    offsets_at, rest = workshop.skin_offsets(solution), dict.fromkeys(solution.sliders, 0.0)
    config, on_body, on_face = solution.trace.config, set[str](), set[str]()
    for name, slider in solution.sliders.items():
        low, high = (offsets_at(rest | {name: end}) for end in (slider.low, slider.high))
        travel = np.concatenate([placed.to_world(high[placed.mesh] - low[placed.mesh]) for placed in meshes])
        moves = np.nan_to_num(np.linalg.norm(travel, axis=1))
        together = config.blend_of(name) or (name,)
        if moves[below].max(initial=0) > _SPILL * moves.max():
            on_body.update(together)
        elif moves.any() or config.blend_of(name):
            on_face.update(together)
    flags = np.split(in_head, np.cumsum([placed.mesh.vertex_count for placed in meshes])[:-1])
    vertices = {placed.mesh: own for placed, own in zip(meshes, flags, strict=True)}
    return Face(vertices, frozenset(on_face - on_body))


def _follows_head(placed: Placed, skeleton: Skeleton | None) -> Array:
    if not (skeleton and (skin := placed.mesh.skin)):
        return np.zeros(placed.mesh.vertex_count, bool)
    head: set[str] = set()
    for name, parent in zip(skeleton.joints, skeleton.parents, strict=True):
        if _HEAD_JOINT.search(name) or (parent >= 0 and skeleton.joints[parent] in head):
            head.add(name)
    counts = np.array([skeleton.current_name(name) in head for name in skin.names])[skin.groups]
    whole, own = (
        np.bincount(skin.vertices, values, placed.mesh.vertex_count)
        for values in (skin.values, skin.values * counts)
    )
    flags: Array = own > whole / 2
    return flags
