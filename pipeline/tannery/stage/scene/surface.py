"""A mesh as a GPU takes it: whole and neutral, so that every character who wears it can share it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tannery.gamex.render_vertices import equal_rows, split_vertices
from tannery.geometry.normals import NormalTurner, corner_normals
from tannery.geometry.rays import spread_axes
from tannery.geometry.skinning import strongest
from tannery.geometry.topology import corner_faces
from tannery.geometry.triangulation import triangulate
from tannery.model import Array, Mesh

MAX_UV_SETS = 4
MAX_INFLUENCES = 8
FULL_WEIGHT = 0xFFFF
_SHADOW_SPOTS = 256
_EVEN_STEPS = np.array([0.7548777, 0.5698403])  # their multiples fill a square evenly
_OUTLINE_AXES = 13


class Surface:
    """R render vertices, from the lowest up, and T triangles, by material slot.

    A row of `table` has the position, the normal, the UV sets, a colour and the influences. An influence is
    a joint's index in the high half of a word, and its weight in the low half.
    """

    def __init__(self, mesh: Mesh, joints: tuple[str, ...]) -> None:
        self.mesh = mesh
        self.is_stand_in = False  # a draft, whose vertices and faces are only near those of `mesh`
        self.uv_sets = list(mesh.uv_sets)[:MAX_UV_SETS]
        columns = [corner_normals(mesh), *(mesh.uv_sets[name] for name in self.uv_sets)]
        if colors := next(iter(mesh.color_sets.values()), None):
            columns.append(
                colors.values[mesh.corner_vertices] if colors.domain == "vertex" else colors.values
            )
        columns = [np.ascontiguousarray(values, np.float32) for values in columns]
        split = split_vertices(mesh, columns)
        # In this order a morph of the face, or of the feet, is one short run of rows.
        used = np.flatnonzero(np.bincount(split.of_corner))
        order = used[np.argsort(mesh.positions[split.vertices[used], 1], kind="stable")]
        row_of = np.zeros(len(split.vertices), np.uint32)
        row_of[order] = np.arange(len(order))
        self.vertices: Array = split.vertices[order].astype(np.int32)  # (R,) of `mesh`

        faces = corner_faces(mesh.face_sizes - 2)
        slots = np.zeros(len(faces), int) if mesh.face_materials is None else mesh.face_materials[faces]
        by_slot = np.argsort(slots, kind="stable")
        self.faces: Array = faces[by_slot].astype(np.int32)  # (T,) of `mesh`
        self.triangles: Array = row_of[split.of_corner[triangulate(mesh)[by_slot]]]  # (T, 3)
        found = zip(*np.unique(slots[by_slot], return_index=True, return_counts=True), strict=True)
        self.runs = {int(slot): range(first, first + count) for slot, first, count in found}

        floats = [mesh.positions[self.vertices], *(values[split.corners[order]] for values in columns)]
        influences = _influences(mesh, joints)[self.vertices]
        self.table: Array = np.c_[np.hstack(floats).astype(np.float32).view(np.uint32), influences]
        self.color_column = 6 + 2 * len(self.uv_sets) if colors else 0
        self.influence_column = self.table.shape[1] - influences.shape[1]
        self.spots = self._spots()
        reach = self.positions @ spread_axes(_OUTLINE_AXES).T.astype(np.float32)
        ends = [*reach.argmin(0), *reach.argmax(0), *self.positions.argmin(0), *self.positions.argmax(0)]
        # Rows that are enough for a bounding box, in any pose.
        self.outline: Array = np.unique(np.r_[ends, self.triangles[self.spots[:, 0], 0]]).astype(np.intp)

    @property
    def positions(self) -> Array:
        return self.table[:, :3].view(np.float32)

    @property
    def normals(self) -> Array:
        return self.table[:, 3:6].view(np.float32)

    @property
    def uvs(self) -> Array | None:
        return self.table[:, 6:8].view(np.float32) if self.uv_sets else None

    def blended(self, matrices: Array, rows: Array | slice) -> Array:
        """(n, 3, 4) each row's mix of its joints' matrices (J, 4, 4)."""
        words = self.table[rows, self.influence_column :]
        weights = (words & FULL_WEIGHT).astype(np.float32) / FULL_WEIGHT
        flat = matrices[:, :3].reshape(-1, 12).astype(np.float32)
        mixed: Array = (weights[:, None] @ np.take(flat, words >> 16, axis=0)).reshape(-1, 3, 4)
        return mixed

    def turner(self) -> NormalTurner:
        _, fans = equal_rows(np.c_[self.vertices.view(np.uint32), self.table[:, 3:6]])
        return NormalTurner(self.positions, self.triangles, fans)

    def _spots(self) -> Array:
        """(n, 4) evenly spread points, which cast the shadow: a triangle, an area, two corners' shares."""
        a, b, c = self.positions[self.triangles.T]
        areas = np.nan_to_num(np.linalg.norm(np.cross(b - a, c - a), axis=1)) / 2
        upward = np.argsort(self.triangles[:, 0], kind="stable")
        sums = np.cumsum(areas[upward], dtype=np.float64)
        picks = upward[np.searchsorted(sums, (np.arange(_SHADOW_SPOTS) + 0.5) / _SHADOW_SPOTS * sums[-1])]
        share = sums[-1] / _SHADOW_SPOTS
        inside = np.arange(_SHADOW_SPOTS)[:, None] * _EVEN_STEPS % 1
        inside = np.where(inside.sum(axis=1, keepdims=True) > 1, 1 - inside, inside)
        # On a small triangle, its first corner will do, at a third of the work.
        inside[areas[picks] < share / 4] = 0
        numbers = np.c_[np.full(_SHADOW_SPOTS, share), inside].astype(np.float32)
        spots: Array = np.c_[picks.astype(np.uint32), numbers.view(np.uint32)]
        return spots


def _influences(mesh: Mesh, joints: tuple[str, ...]) -> Array:
    """(V, n). Joint 0 of a rigid mesh is its own; an unweighted vertex has the one after the last."""
    if not mesh.skin:
        return np.full((mesh.vertex_count, 1), FULL_WEIGHT, np.uint32)
    skin = mesh.skin.relabelled(joints)
    groups, values = strongest(
        replace(skin, values=np.maximum(skin.values, 0)), mesh.vertex_count, MAX_INFLUENCES
    )
    totals = values.sum(axis=1, keepdims=True)
    groups[totals[:, 0] == 0, 0] = len(joints)
    weights = (values / np.where(totals > 0, totals, 1) * FULL_WEIGHT).astype(np.uint32)
    weights[:, 0] += FULL_WEIGHT - weights.sum(axis=1, dtype=np.uint32)
    words: Array = groups.astype(np.uint32) << 16 | weights
    return words
