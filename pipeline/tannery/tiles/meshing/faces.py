"""Rectangles as faces that share their vertices, with or without T-junctions."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tannery.model import Array
from tannery.tiles.meshing.frames import AXES, Rectangles
from tannery.tiles.meshing.limits import check_triangles
from tannery.tiles.meshing.ranges import ranges

# A quad's corners, anticlockwise from its top left: how far down and right each one is.
_QUAD = np.array([[0, 1, 1, 0], [0, 0, 1, 1]], np.float32)


@dataclass(frozen=True, eq=False)
class Faces:
    points: Array  # (V, 3) in voxels
    sizes: Array  # (F,)
    corner_vertices: Array  # (C,)
    corner_rectangles: Array  # (C,)
    shares: Array  # (2, C) how far down and right in its rectangle each corner is, from 0 to 1


def quads_of(rectangles: Rectangles, solids: Array, shape: tuple[int, ...]) -> Faces:
    """One for each rectangle of a box of cells. Those of different `solids` (N,) share no vertex."""
    lattice = (shape[0] + 1, shape[1] + 1, shape[2] + 1)
    firsts, down, right = rectangles.in_array(lattice)
    firsts += solids * (lattice[0] * lattice[1] * lattice[2])
    down, right = down * rectangles.sizes[0], right * rectangles.sizes[1]
    spots = np.array([firsts, firsts + down, firsts + down + right, firsts + right], np.int32).T.reshape(-1)
    used = np.unique(spots)
    count = len(rectangles)
    return Faces(
        np.array(np.unravel_index(used, (2, *lattice))[1:], np.int32).T,
        np.full(count, 4, np.int32),
        used.searchsorted(spots).astype(np.int32),
        np.arange(count, dtype=np.int32).repeat(4),
        np.tile(_QUAD, count),
    )


def without_t_junctions(quads: Faces, rectangles: Rectangles, solids: Array) -> Faces:
    """A quad that has other vertices on its edges becomes triangles through them. No vertex is added."""
    corners = quads.corner_vertices.reshape(-1, 4)
    vertex_solids = np.empty(len(quads.points), np.int8)
    vertex_solids[corners] = solids[:, None]
    # Sorted along an axis, the vertices of an edge are all those from one of its ends to the other.
    x, y, z = quads.points.T
    lines = (x, y, z), (y, z, x), (z, x, y)
    orders = np.array([np.lexsort((*keys, vertex_solids)) for keys in lines], np.int32)
    ranks = np.empty_like(orders)
    np.put_along_axis(ranks, orders, np.arange(orders.size, dtype=np.int32).reshape(3, -1), axis=1)
    # Two ways from the top left to the bottom right: down and then right, and right and then down.
    axes = AXES[:, [1, 2, 2, 1]].astype(np.int8)[rectangles.sides]
    starts = ranks[axes, corners[:, [0, 1, 0, 3]]]
    spans = ranks[axes, corners[:, [1, 2, 3, 2]]] - starts
    totals = np.abs(spans).sum(axis=1)
    check_triangles(int(totals.sum()) - 2 * len(totals))

    split, whole = (totals > 4).nonzero()[0], (totals == 4).repeat(4)
    counts, steps, starts = np.abs(spans[split]), np.sign(spans[split]), starts[split]
    # The first way has neither end, and the second has both.
    firsts = starts + steps * [1, 1, 0, 1]
    counts += [0, -1, 1, 0]
    vertices = orders.take(ranges(firsts.reshape(-1), counts.reshape(-1), steps.reshape(-1)))
    owners = split.repeat(totals[split])
    travel = np.abs(quads.points[vertices] - quads.points[corners[owners, 0]])
    offsets = np.take_along_axis(travel, AXES[rectangles.sides[owners], 1:], axis=1).T
    triangles = _strips(offsets.sum(axis=0), counts[:, :2].sum(axis=1), totals[split]).reshape(-1)
    shares = (offsets / rectangles.sizes[:, owners]).astype(np.float32)
    return Faces(
        quads.points,
        np.repeat(np.array([4, 3], np.int32), [len(totals) - len(split), len(triangles) // 3]),
        np.concatenate([quads.corner_vertices[whole], vertices[triangles]]),
        np.concatenate([quads.corner_rectangles[whole], owners.astype(np.int32)[triangles]]),
        np.concatenate([quads.shares[:, whole], shares[:, triangles]], axis=1),
    )


def _strips(distances: Array, first_counts: Array, totals: Array) -> Array:
    """(T, 3) indices of the outlines' points, which come by their first way and then by their second.

    Each triangle joins the next point to the latest of each way. Once both ways have left the top left
    corner no three such points are in line, so every triangle has an area.
    """
    starts = totals.cumsum() - totals
    on_first = np.arange(len(distances)) < (starts + first_counts).repeat(totals)
    turns = distances + 2
    turns[starts + first_counts], turns[starts], turns[starts + first_counts + 1] = 0, 1, 2
    order = np.lexsort((turns, starts.repeat(totals)))
    places = np.arange(len(order))
    latest_first = np.maximum.accumulate(places * on_first[order])
    latest_second = np.maximum.accumulate(places * ~on_first[order])
    tips = ranges(starts + 2, totals - 2)
    triangles: Array = order[np.stack([latest_first[tips - 1], tips, latest_second[tips - 1]], axis=1)]
    return triangles
