"""Finds the corners of a solid's flat surfaces. No other step of meshing looks at every cell.

A corner is one number, so that sorting puts those of a line in a row. From the highest bits down it has its
side, depth, line, place along the line, and four flags for the faces around it.
"""

from __future__ import annotations

import numpy as np

from tannery.model import Array
from tannery.tiles.meshing.frames import AXES, BACKWARDS, FRAMES
from tannery.tiles.meshing.limits import MAX_SIDE, check_triangles
from tannery.tiles.meshing.ranges import batches, looked_up

BITS = MAX_SIDE.bit_length()
MASK = (1 << BITS) - 1
FLAG_BITS = 4  # from the lowest: above its line, before and after it; then the same below
_BATCH_AREA = 1 << 20


def _flag_table() -> Array:
    """(256, 6) for each filling of the eight cells around a point, and each side: 0 if it is no corner."""
    cells = ((np.arange(256)[:, None] >> np.arange(8)) & 1).reshape(256, 2, 2, 2)
    table = np.zeros((256, 6), np.uint8)
    for side in range(6):
        seen = np.flip(cells, tuple(1 + np.flatnonzero(BACKWARDS[side]))).transpose(0, *(1 + AXES[side]))
        faces = (seen[:, 1] > seen[:, 0]).reshape(256, 4).astype(int)
        table[:, side] = (faces @ [1, 2, 4, 8]) * (faces @ [1, -1, -1, 1] != 0)
    return table


_FLAGS = _flag_table()
_IS_VERTEX = _FLAGS.any(axis=1)
_BEHIND = np.array([0x0F, 0xF0, 0x33, 0xCC, 0x55, 0xAA], np.uint8)  # for each side, the bits of four cells
# Their type is spelt out, because numpy 1 on Windows would take 32 bits.
_WEIGHTS = (np.array([1 << 2 * BITS, 1 << BITS, 1], np.int64) @ FRAMES) << FLAG_BITS  # (6, 3) of x, y and z
_SIDE_BITS = np.arange(6, dtype=np.int64) << 3 * BITS + FLAG_BITS


def corners_of(solid: Array, cover: Array | None = None) -> list[Array]:
    """Sorted, in batches of whole planes, for (X, Y, Z) flags. It has no faces against `cover`."""
    found, flags = _vertices(solid) if cover is None else _uncovered_vertices(solid, cover)
    shape = np.array(solid.shape)
    corners = np.array(np.unravel_index(found, shape + 2)).T @ _WEIGHTS.T
    corners += _SIDE_BITS - (BACKWARDS * _WEIGHTS) @ shape
    corners += flags
    corners = corners[flags > 0]
    check_triangles(len(corners) // 2)
    corners.sort()
    if 6 * solid.size < _BATCH_AREA:
        return [corners] if len(corners) else []
    planes = corners >> 2 * BITS + FLAG_BITS
    sides = planes >> BITS
    area_before = sides * solid.size + (planes & MASK) * shape[AXES[:, 1:]].prod(axis=1)[sides]
    return [corners[batch] for batch in batches(area_before, _BATCH_AREA)]


def _vertices(solid: Array) -> tuple[Array, Array]:
    """The indices (V,) of the points that are a corner of any surface, and their flags (V, 6) by side."""
    fillings = _fillings(solid)
    is_vertex = looked_up(_IS_VERTEX, fillings)
    # Every vertex is a corner of two rectangles or more.
    check_triangles(int(np.count_nonzero(is_vertex)))
    found = is_vertex.nonzero()[0]
    return found, _FLAGS.take(fillings[found], axis=0)


def _uncovered_vertices(solid: Array, cover: Array) -> tuple[Array, Array]:
    """As `_vertices`. Each side has the solid's own cells behind its faces, and both kinds in front."""
    own, covering = _fillings(solid), _fillings(cover)
    is_vertex = np.zeros(len(own), bool)
    for side, behind in enumerate(_BEHIND):
        is_vertex |= looked_up(_FLAGS[:, side] > 0, own | covering & ~behind)
    check_triangles(int(np.count_nonzero(is_vertex)) // 2)
    found = is_vertex.nonzero()[0]
    return found, _FLAGS[own[found, None] | covering[found, None] & ~_BEHIND, np.arange(6)]


def _fillings(solid: Array) -> Array:
    """The eight cells around each lattice point as bits, flat, in a box that is two larger each way."""
    x, y, z = solid.shape
    padded = np.zeros((x + 2, y + 2, z + 2), np.uint8)
    padded[1:-1, 1:-1, 1:-1] = solid
    fillings, layer = padded.reshape(-1), (y + 2) * (z + 2)
    for stride, factor in ((1, 2), (z + 2, 4), (layer, 16)):
        fillings[:-stride] += fillings[stride:] * np.uint8(factor)
    return fillings
