"""Cuts every flat surface into the fewest rectangles that there can be.

Each concave corner needs a cut. A chord, which joins two of them, serves both; so the best partition has
the most chords that do not meet. Those are found by matching the level chords with the upright ones. Once
the upright ones are cut, it only remains to stack equal runs of faces.

All planes are done at once. A key is a corner without its flags, and a turned key has columns for lines.
"""

from __future__ import annotations

import numpy as np

from tannery.model import Array
from tannery.tiles.meshing import corners
from tannery.tiles.meshing.corners import BITS, FLAG_BITS, MASK
from tannery.tiles.meshing.frames import Rectangles
from tannery.tiles.meshing.limits import check_crossings, check_triangles
from tannery.tiles.meshing.matching import independent_rows
from tannery.tiles.meshing.ranges import ranges

_TURNED = 1 << 3 * BITS + 3
_NEXT_LINE = 1 << BITS
_ALL_FLAGS = np.arange(1 << FLAG_BITS)
_ABOVE_BEFORE, _ABOVE_AFTER, _BELOW_BEFORE, _BELOW_AFTER = (_ALL_FLAGS >> bit & 1 == 1 for bit in range(4))
_TURNED_FLAGS = _ABOVE_BEFORE + 2 * _BELOW_BEFORE + 4 * _ABOVE_AFTER + 8 * _BELOW_AFTER
_STARTS_EDGE = _ABOVE_AFTER != _BELOW_AFTER
_STARTS_CUT = _ABOVE_AFTER & _BELOW_AFTER


def rectangles_of(solid: Array, cover: Array | None = None) -> Rectangles:
    """The surface of (X, Y, Z) flags, by side and from near to far, less what touches `cover`."""
    found = [np.zeros((6, 0), np.int64)]
    for batch in corners.corners_of(solid, cover):
        found.append(_stacked(_run_ends(batch)))
        check_triangles(2 * sum(rows.shape[1] for rows in found))
    return Rectangles(np.concatenate(found, axis=1))


def _turned(keys: Array) -> Array:
    swap = (keys ^ keys >> BITS) & MASK
    turned: Array = keys ^ (swap * (_NEXT_LINE + 1) + _TURNED)
    return turned


def _run_ends(level: Array) -> Array:
    """Sorted keys: the start and the end of each run of faces in a row, with the chords cut."""
    upright = _turned(level >> FLAG_BITS) << FLAG_BITS | _TURNED_FLAGS[level & 15]
    upright.sort()
    both = np.concatenate([level, upright])
    keys, flags = both >> FLAG_BITS, both & 15
    # Whatever leaves a corner along its line goes no further than the next corner.
    lengths = keys[1:] - keys[:-1]
    edges = _STARTS_EDGE[flags].nonzero()[0]
    walls = ranges(_turned(keys[edges]), lengths[edges], _NEXT_LINE)
    walls.sort()
    concave = _STARTS_CUT[flags].nonzero()[0]
    chords = concave[walls[walls.searchsorted(keys[concave], "right")] >= keys[concave + 1]]
    starts, lengths = _upright_cuts(keys[chords], lengths[chords])
    cuts = ranges(starts, lengths, _NEXT_LINE)
    ends: Array = np.concatenate([walls[: walls.searchsorted(_TURNED)], cuts, cuts])
    ends.sort()
    return ends


def _upright_cuts(starts: Array, lengths: Array) -> tuple[Array, Array]:
    """The top ends and the lengths of the upright chords to cut, from all chords."""
    count = int(starts.searchsorted(_TURNED))
    lefts, rights = starts[:count], starts[:count] + lengths[:count]
    tops, heights = _turned(starts[count:]), lengths[count:]
    if not count or not len(tops):
        return tops, heights
    points = ranges(tops, heights + 1, _NEXT_LINE)
    nearest = lefts.searchsorted(points, "right") - 1
    meets = (nearest >= 0) & (points <= rights[nearest])
    if not meets.any():
        return tops, heights
    check_crossings(int(np.count_nonzero(meets)))
    uprights = np.arange(len(tops)).repeat(heights + 1)[meets]
    chosen = independent_rows(uprights, nearest[meets], len(tops), count)
    return tops[chosen], heights[chosen]


def _stacked(ends: Array) -> Array:
    """The rows of `Rectangles`: runs with the same ends in consecutive lines are one."""
    starts = ends[::2]
    # Side, depth, left, width and line, so that a stack is a run of consecutive numbers.
    runs = (starts >> 2 * BITS << BITS | starts & MASK) << BITS | ends[1::2] - starts
    runs = runs << BITS | starts >> BITS & MASK
    runs.sort()
    breaks = np.ones(len(runs) + 1, bool)
    breaks[1:-1] = runs[1:] - runs[:-1] != 1
    firsts = breaks.nonzero()[0]
    rows: Array = runs[firsts[:-1]] >> np.array([[4], [3], [0], [2], [0], [1]]) * BITS & MASK
    rows[4] = firsts[1:] - firsts[:-1]
    return rows
