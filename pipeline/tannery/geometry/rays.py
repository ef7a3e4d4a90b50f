"""Where parallel lines cross triangles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tannery.geometry.raster import counted
from tannery.model import Array

_PAIRS_AT_ONCE = 1 << 18
_COLUMNS, _MOST_STRIPS = 256, 200  # their product fits in 16 bits
_STRIPS_PER_BOX = 2
# Of a triangle's size, so that no line slips between two that share an edge.
_OVERLAP = 1e-4


@dataclass(frozen=True)
class Crossings:
    """One row for each line and triangle that meet, in no order."""

    points: Array  # (N,)
    triangles: Array  # (N,)
    distances: Array  # (N,) from the point along the direction; negative behind it
    facing: Array  # (N,) whether the triangle's front looks along the direction
    places: Array  # (N, 2) the weights of the triangle's second and third corners


def spread_axes(count: int) -> Array:
    """(count, 3) unit vectors that, with their opposites, cover the sphere evenly."""
    heights, turns = (np.arange(count) + 0.5) / count, np.arange(count) * np.pi * (3 - np.sqrt(5))
    radii = np.sqrt(1 - heights**2)
    return np.stack([radii * np.cos(turns), heights, radii * np.sin(turns)], axis=1)


def by_axis(corners: Array) -> Array:
    """The same triangles (T, 3, 3) in single precision, laid out as `crossings` reads them fastest."""
    return np.asfortranarray(corners, np.float32)


def crossings(points: Array, corners: Array, direction: Array) -> Crossings:
    """For the whole lines through points (N, 3) along a unit `direction`, and finite triangles (T, 3, 3).

    The work is done in the precision of `corners`.
    """
    real = corners.dtype
    found = [(*np.zeros((2, 0), np.intp), np.zeros(0, real), np.zeros(0, bool), np.zeros((0, 2), real))]
    if len(points) and len(corners):
        frame = _frame(direction).astype(real)
        seen = frame @ points.T.astype(real, copy=False)
        flat = (frame @ corners.T.reshape(3, -1)).reshape(3, 3, -1)
        for rows, near in _in_boxes(seen[:2], flat[:2]):
            (x0, x1, x2), (y0, y1, y2) = flat[:2].take(near, axis=2)
            ax, bx, ay, by = x1 - x0, x2 - x0, y1 - y0, y2 - y0
            dx, dy, areas = seen[0].take(rows) - x0, seen[1].take(rows) - y0, ax * by - ay * bx
            # Edge-on triangles get weights that no test passes.
            with np.errstate(all="ignore"):
                u, v = (dx * by - dy * bx) / areas, (dy * ax - dx * ay) / areas
                [met] = ((np.minimum(u, v) >= -_OVERLAP) & (u + v <= 1 + _OVERLAP)).nonzero()
            rows, near, u, v = rows.take(met), near.take(met), u.take(met), v.take(met)
            z0, z1, z2 = flat[2].take(near, axis=1)
            distances = z0 - seen[2].take(rows) + u * (z1 - z0) + v * (z2 - z0)
            found.append((rows, near, distances, areas.take(met) > 0, np.array([u, v]).T))
    return Crossings(*(found[1] if len(found) == 2 else map(np.concatenate, zip(*found, strict=True))))


def _frame(direction: Array) -> Array:
    """Right-handed, with the direction as its last row."""
    x, y, z = direction.tolist()
    sign = 1.0 if z >= 0 else -1.0
    a = -1 / (sign + z)
    return np.array(
        [[1 + sign * x * x * a, sign * x * y * a, -sign * x], [x * y * a, sign + y * y * a, -y], [x, y, z]]
    )


def _in_boxes(points: Array, corners: Array) -> Iterator[tuple[Array, Array]]:
    """Batches of points (2, N) and triangles (2, 3, T), among which is each point in a triangle's box.

    The points are sorted into strips and along each, so that a box's share of a strip is one run of them.
    """
    start, end = points.min(axis=1, keepdims=True), points.max(axis=1, keepdims=True)
    low, high = corners.min(axis=1), corners.max(axis=1)
    [in_view] = ((high >= start) & (low <= end)).all(axis=0).nonzero()
    if not len(in_view):
        return
    low, high = low.take(in_view, axis=1), high.take(in_view, axis=1)
    extent, typical = np.maximum(end - start, 1e-9), max(float((high[1] - low[1]).mean()), 1e-9)
    wanted = _STRIPS_PER_BOX * float(extent[1, 0]) / typical
    strips = int(min(max(wanted, 1), 2 * points.shape[1] ** 0.5, _MOST_STRIPS))
    last = np.array([[_COLUMNS - 1], [strips - 1]], points.dtype)
    per_length = (last + 1) / extent

    def cells(places: Array) -> Array:
        found: Array = np.minimum(np.maximum((places - start) * per_length, 0), last).astype(np.int32)
        return found

    (columns, rows), (left, bottom), (right, top) = cells(points), cells(low), cells(high)
    # Numpy sorts 16 bits in linear time.
    keys = (rows * _COLUMNS + columns).astype(np.uint16)
    order = keys.argsort(kind="stable")
    before = np.zeros(strips * _COLUMNS + 1, np.intp)
    np.bincount(keys, minlength=strips * _COLUMNS).cumsum(out=before[1:])
    owners, rows = counted(bottom, top - bottom + 1)
    rows *= _COLUMNS
    firsts = before.take(rows + left.take(owners))
    counts = before.take(rows + (right + 1).take(owners)) - firsts
    [filled] = (counts > 0).nonzero()
    owners, firsts, counts = in_view.take(owners.take(filled)), firsts.take(filled), counts.take(filled)
    ends = counts.cumsum().searchsorted(np.arange(_PAIRS_AT_ONCE, counts.sum(), _PAIRS_AT_ONCE))
    for batch in map(slice, [0, *ends], [*ends, None]):
        runs, places = counted(firsts[batch], counts[batch])
        yield order.take(places), owners[batch].take(runs)
