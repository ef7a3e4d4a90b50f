"""Where parallel lines cross triangles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tannery.geometry.raster import counted
from tannery.model import Array

_PAIRS_AT_ONCE = 1 << 18
_COLUMNS = 512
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


def crossings(points: Array, corners: Array, direction: Array) -> Crossings:
    """For the whole lines through points (N, 3) along a unit `direction`, and finite triangles (T, 3, 3)."""
    found = [(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0), np.zeros(0, bool), np.zeros((0, 2)))]
    if len(points) and len(corners):
        frame = _frame(direction)
        x, y, z = frame @ points.T
        xs, ys, zs = (frame @ corners.transpose(2, 1, 0).reshape(3, -1)).reshape(3, 3, -1)
        (ax, bx), (ay, by), (az, bz) = xs[1:] - xs[0], ys[1:] - ys[0], zs[1:] - zs[0]
        areas = ax * by - ay * bx
        # Edge-on triangles get weights that no test passes.
        per_area = 1 / np.where(np.abs(areas) > 1e-30, areas, np.nan)
        ux, uy, vx, vy = by * per_area, -bx * per_area, -ay * per_area, ax * per_area
        for rows, near in _in_boxes(x, y, xs, ys):
            dx, dy = x[rows] - xs[0][near], y[rows] - ys[0][near]
            u, v = dx * ux[near] + dy * uy[near], dx * vx[near] + dy * vy[near]
            met = np.flatnonzero((np.minimum(u, v) >= -_OVERLAP) & (u + v <= 1 + _OVERLAP))
            rows, near, u, v = rows[met], near[met], u[met], v[met]
            depths = zs[0][near] + u * az[near] + v * bz[near]
            found.append((rows, near, depths - z[rows], areas[near] > 0, np.stack([u, v], axis=1)))
    return Crossings(*(np.concatenate(column) for column in zip(*found, strict=True)))


def _frame(direction: Array) -> Array:
    """Right-handed, with the direction as its last row."""
    x, y, z = direction.tolist()
    sign = 1.0 if z >= 0 else -1.0
    a = -1 / (sign + z)
    return np.array(
        [[1 + sign * x * x * a, sign * x * y * a, -sign * x], [x * y * a, sign + y * y * a, -y], [x, y, z]]
    )


def _in_boxes(x: Array, y: Array, xs: Array, ys: Array) -> Iterator[tuple[Array, Array]]:
    """Batches of points and triangles, among which is each point in a triangle's box.

    The points are sorted into strips and along each, so that a box's share of a strip is one run of them.
    """
    left, right, low, high = xs.min(axis=0), xs.max(axis=0), ys.min(axis=0), ys.max(axis=0)
    x0, y0, width, height = x.min(), y.min(), max(np.ptp(x), 1e-9), max(np.ptp(y), 1e-9)
    strips = int(np.clip(2 * height / max((high - low).mean(), 1e-9), 1, np.sqrt(len(x)) + 1))

    def column(values: Array) -> Array:
        return _bins(values - x0, width, _COLUMNS)

    def strip(values: Array) -> Array:
        return _bins(values - y0, height, strips)

    keys = strip(y) * _COLUMNS + column(x)
    order = np.argsort(keys)
    before = np.zeros(strips * _COLUMNS + 1, np.intp)
    np.cumsum(np.bincount(keys, minlength=strips * _COLUMNS), out=before[1:])
    in_view = (right >= x0) & (left <= x0 + width) & (high >= y0) & (low <= y0 + height)
    owners, rows = counted(strip(low), (strip(high) - strip(low) + 1) * in_view)
    firsts = before[rows * _COLUMNS + column(left)[owners]]
    counts = before[rows * _COLUMNS + column(right)[owners] + 1] - firsts
    ends = np.flatnonzero(np.diff(np.cumsum(counts) // _PAIRS_AT_ONCE)) + 1
    for batch in map(slice, [0, *ends], [*ends, None]):
        runs, places = counted(firsts[batch], counts[batch])
        yield order[places], owners[batch][runs]


def _bins(values: Array, extent: float, count: int) -> Array:
    bins: Array = (values * (count / extent)).clip(0, count - 1).astype(np.intp)
    return bins
