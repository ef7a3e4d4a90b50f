"""What a ray meets first, on actors as they are shaped and posed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tannery.geometry.transforms import inverse
from tannery.model import Array, Mesh
from tannery.stage.scene.costume import Level
from tannery.stage.scene.posed import Posed

if TYPE_CHECKING:
    from tannery.stage.actor import Actor

# Of a box's size, since boxes are made from a sample of the vertices.
_MARGIN = 0.15


@dataclass(frozen=True, eq=False)
class Hit:
    """On the ground, it has only a point."""

    point: Array  # (3,) in the world
    actor: Actor | None = None
    slot: str = ""
    mesh: Mesh | None = None  # whole and neutral, as in `actor.parts`
    face: int = -1
    weights: Array | None = None  # one for each corner of the face, in its order; they sum to 1
    uv: Array | None = None  # (2,) in the first UV set


def first_hit(shown: Mapping[Actor, Sequence[Level]], origin: Array, direction: Array) -> Hit | None:
    nearest, found = np.inf, None
    rays = []
    for actor in shown:
        own = inverse(actor.placement)
        start, way = own[:3, :3] @ origin + own[:3, 3], own[:3, :3] @ direction
        rays.append((_entry(actor.posed().box, start, way), actor, start, way))
    for entry, actor, start, way in sorted(rays, key=lambda ray: ray[0]):
        if entry >= nearest:
            break
        for level in shown[actor]:
            crossing = _crossing(level, actor.posed(), start, way)
            if crossing and crossing[0] < nearest:
                nearest, triangle, shares = crossing
                found = _hit(actor, level, triangle, shares, origin + nearest * direction)
    if found or origin[1] * direction[1] >= 0:
        return found
    return Hit((origin - origin[1] / direction[1] * direction) * [1, 0, 1])


def _entry(box: Array, start: Array, way: Array) -> float:
    """How far along the ray the box begins; infinite if it is missed."""
    margin = _MARGIN * np.ptp(box, axis=0).max()
    ends = (box + np.array([[-margin], [margin]]) - start) / np.where(way == 0, 1e-30, way)
    near, far = max(ends.min(axis=0).max(), 0), ends.max(axis=0).min()
    return float(near) if near <= far else np.inf


def _crossing(level: Level, posed: Posed, start: Array, way: Array) -> tuple[float, int, Array] | None:
    """The distance, the triangle and its corners' shares. Seen along the ray, this is a flat problem."""
    across = np.cross(way, np.eye(3)[np.abs(way).argmin()])
    x, y, depth = np.array([across, np.cross(way, across), way]) @ (posed.points(level) - start).T
    corners = level.surface.triangles.T
    xs, ys = x[corners], y[corners]
    sides = xs[[1, 2, 0]] * ys[[2, 0, 1]] - xs[[2, 0, 1]] * ys[[1, 2, 0]]
    totals = sides.sum(axis=0)
    is_drawn = totals > 0 if posed.is_mirrored(level) else totals < 0
    for slot, run in level.surface.runs.items():
        if level.paints[slot].finish.double_sided:
            is_drawn[run.start : run.stop] = totals[run.start : run.stop] != 0
    inside = np.flatnonzero((sides * totals >= 0).all(axis=0) & is_drawn & level.shown())
    shares = sides[:, inside] / totals[inside]
    depths = (shares * depth[corners[:, inside]]).sum(axis=0)
    if not (depths > 0).any():
        return None
    best = np.where(depths > 0, depths, np.inf).argmin()
    return float(depths[best]), int(inside[best]), shares[:, best]


def _hit(actor: Actor, level: Level, triangle: int, shares: Array, point: Array) -> Hit:
    surface, mesh = level.surface, level.mesh
    face, rows = int(surface.faces[triangle]), surface.triangles[triangle]
    first = int(mesh.face_sizes[:face].sum())
    vertices = mesh.corner_vertices[first : first + mesh.face_sizes[face]]
    corners = (vertices == surface.vertices[rows][:, None]).argmax(axis=1)
    uv = None if surface.uvs is None else shares @ surface.uvs[rows]
    return Hit(point, actor, level.slot, mesh, face, np.bincount(corners, shares, len(vertices)), uv)
