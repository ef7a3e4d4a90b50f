"""Which triangle each pixel sees."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from tannery.model import Array

# Pixels tested at once, which bounds the memory that large triangles take.
_BATCH = 1 << 17


def rasterise(
    triangles: Array, size: int, is_solid: Callable[[Array, Array], Array] | None = None
) -> tuple[Array, Array]:
    """(size, size) the nearest triangle or -1, and (size, size, 3) the weights of its corners.

    `triangles` is (T, 3, 3): column, row, and a depth that grows toward the eye. `is_solid` gets (N,)
    triangles with (N, 3) weights, and cuts holes.
    """
    seen, weights = np.full(size * size, -1), np.zeros((size * size, 3), np.float32)
    depths = np.full(size * size, -np.inf, np.float32)
    triangles = np.where(np.isfinite(triangles).all(axis=(1, 2), keepdims=True), triangles, 0)
    origin = triangles[:, 0]
    first, second = triangles[:, 1] - origin, triangles[:, 2] - origin
    areas = first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]
    low = np.clip(np.ceil(triangles[..., :2].min(axis=1) - 0.5), 0, size).astype(np.int64)
    spans = np.clip(np.floor(triangles[..., :2].max(axis=1) + 0.5), 0, size).astype(np.int64) - low
    counts = spans.prod(axis=1) * (areas != 0)
    batches = np.flatnonzero(np.diff(np.cumsum(counts) // _BATCH)) + 1
    for batch in np.split(np.arange(len(triangles)), batches):
        which = np.repeat(batch, counts[batch])
        steps = np.arange(len(which)) - np.repeat(np.cumsum(counts[batch]) - counts[batch], counts[batch])
        rows, columns = np.stack(np.divmod(steps, spans[which, 0])) + low[which].T[::-1]
        x, y = columns + 0.5 - origin[which, 0], rows + 0.5 - origin[which, 1]
        v = (x * second[which, 1] - y * second[which, 0]) / areas[which]
        w = (y * first[which, 0] - x * first[which, 1]) / areas[which]
        shares = np.stack([1 - v - w, v, w], axis=1)
        kept = np.flatnonzero((v >= -1e-5) & (w >= -1e-5) & (v + w <= 1 + 1e-5))
        if is_solid:
            kept = kept[is_solid(which[kept], shares[kept])]
        which, shares, pixels = which[kept], shares[kept], (rows * size + columns)[kept]
        depth = (triangles[which, :, 2] * shares).sum(axis=1).astype(np.float32)
        np.maximum.at(depths, pixels, depth)
        front = depth == depths[pixels]
        seen[pixels[front]], weights[pixels[front]] = which[front], shares[front]
    return seen.reshape(size, size), weights.reshape(size, size, 3)
