"""Splits a mesh's vertices where their corners differ, as a GPU needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tannery.model import Array, Mesh

_BATCH_ROWS = 1 << 16


@dataclass(frozen=True)
class RenderVertices:
    """R render vertices. The first V are the mesh's own, in order; their copies follow."""

    vertices: Array  # (R,) the vertex that each one is a copy of
    corners: Array  # (R,) a corner that has its values; any corner for a vertex that is in no face
    of_corner: Array  # (C,) each corner's render vertex


def split_vertices(mesh: Mesh, corner_values: Sequence[Array]) -> RenderVertices:
    """`corner_values` are (C, n) float32 arrays, compared bit for bit."""
    corner_vertices = mesh.corner_vertices
    used, first_uses = np.unique(corner_vertices, return_index=True)
    firsts = np.zeros(mesh.vertex_count, np.intp)
    firsts[used] = first_uses
    bits = [values.view(np.int32) for values in corner_values]
    models = firsts[corner_vertices]
    differs = np.zeros(len(corner_vertices), bool)
    for values in bits:
        for column in (values != np.take(values, models, axis=0)).T:
            differs |= column
    others = np.flatnonzero(differs)
    leaders, classes = equal_rows(
        np.column_stack([corner_vertices[others], *(rows[others] for rows in bits)])
    )
    of_corner = corner_vertices.copy()
    of_corner[others] = mesh.vertex_count + classes
    copies = others[leaders]
    return RenderVertices(
        np.r_[: mesh.vertex_count, corner_vertices[copies]], np.r_[firsts, copies], of_corner
    )


def shading_fans(split: RenderVertices, normals: Array, vertex_count: int) -> Array:
    """(R,) one number for the copies of a vertex that share a normal (R, 3), as those along a UV seam do."""
    fans = split.vertices.copy()
    bits = normals.view(np.int32)
    apart = vertex_count + np.flatnonzero((bits[vertex_count:] != bits[fans[vertex_count:]]).any(axis=1))
    leaders, classes = equal_rows(np.column_stack([fans[apart], bits[apart]]))
    fans[apart] = apart[leaders][classes]
    return fans


def equal_rows(rows: Array) -> tuple[Array, Array]:
    """The first row of each class of equal rows (N, n), in order of appearance, and each row's class."""
    rows = np.ascontiguousarray(rows)
    keys = rows.view(f"V{rows.shape[1] * rows.itemsize}").reshape(-1)
    # Not by np.unique, which holds three more copies of the rows.
    order = keys.argsort(kind="stable")
    is_leader = np.ones(len(keys), bool)
    for start in range(1, len(keys), _BATCH_ROWS):
        batch = keys[order[start - 1 : start + _BATCH_ROWS]]
        is_leader[start : start + _BATCH_ROWS] = batch[1:] != batch[:-1]
    leaders = order[is_leader]
    appearance = np.argsort(leaders)
    classes = np.empty_like(order)
    classes[order] = np.argsort(appearance)[is_leader.cumsum() - 1]
    return leaders[appearance], classes
