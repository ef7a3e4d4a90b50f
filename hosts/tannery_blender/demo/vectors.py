"""Small array helpers that the modelling code shares."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]

LEFT = np.array([1.0, 0.0, 0.0])
FRONT = np.array([0.0, -1.0, 0.0])
UP = np.array([0.0, 0.0, 1.0])
MIRROR = np.array([-1.0, 1.0, 1.0])


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float64)


def xyz(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Floats:
    """Broadcast three coordinates into points (..., 3)."""
    return np.stack(np.broadcast_arrays(floats(x), floats(y), floats(z)), axis=-1)


def length(vectors: ArrayLike) -> Floats:
    return floats(np.linalg.norm(floats(vectors), axis=-1))


def unit(vectors: ArrayLike) -> Floats:
    return floats(vectors) / length(vectors)[..., None]


def ramp(values: ArrayLike, start: float, end: float) -> Floats:
    """Ease from 0 at `start` to 1 at `end`, which may be the smaller."""
    share = np.clip((floats(values) - start) / (end - start), 0.0, 1.0)
    return floats(share * share * (3 - 2 * share))


def bell(values: ArrayLike, centre: float, width: float) -> Floats:
    return floats(np.exp(-(((floats(values) - centre) / width) ** 2)))


def swell(values: ArrayLike, centre: float, reach: float) -> Floats:
    """A bell that is exactly 0 from `reach` on."""
    return ramp(abs(floats(values) - centre), reach, 0)


def mix(first: ArrayLike, second: ArrayLike, share: ArrayLike) -> Floats:
    """Blend two arrays of vectors (..., k) by one share (...) for each vector."""
    return floats(first) + (floats(second) - floats(first)) * floats(share)[..., None]


def look_up(table: ArrayLike, keys: ArrayLike) -> Floats:
    """Interpolate a table whose first column holds ascending keys, giving its other columns."""
    columns = floats(table).T
    return np.stack([np.interp(floats(keys), columns[0], column) for column in columns[1:]], axis=-1)


def spline(controls: ArrayLike, count: int) -> Floats:
    """Sample a Catmull-Rom curve through the rows of `controls`."""
    rows = floats(controls)
    padded = np.vstack([2 * rows[0] - rows[1], rows, 2 * rows[-1] - rows[-2]])
    along = np.linspace(0, len(rows) - 1, count)
    span = np.minimum(along.astype(int), len(rows) - 2)
    t = (along - span)[:, None]
    a, b, c, d = (padded[span + offset] for offset in range(4))
    return floats(b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))))


def circle(count: int, squareness: float = 2.0, phase: float = 0.0) -> tuple[Floats, Floats]:
    """The cosines and sines of a superellipse; `phase` is in steps."""
    angles = (np.arange(count) + phase) * 2 * np.pi / count
    cos, sin = np.cos(angles), np.sin(angles)
    radius = (np.abs(cos) ** squareness + np.abs(sin) ** squareness) ** (-1 / squareness)
    return cos * radius, sin * radius
