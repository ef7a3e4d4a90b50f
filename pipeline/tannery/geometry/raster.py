"""Which triangle each pixel sees."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from tannery.model import Array

# Pixels filled at once, which bounds the memory that large triangles take.
_BATCH = 1 << 17


def rasterise(
    triangles: Array, size: int | tuple[int, int], is_solid: Callable[[Array, Array], Array] | None = None
) -> tuple[Array, Array]:
    """(H, W) the nearest triangle or -1, and (H, W, 3) the weights of its corners.

    `triangles` is (T, 3, 3): column, row, and a depth that grows toward the eye. `is_solid` gets (N,)
    triangles with (N, 3) weights, and cuts holes. `size` is (H, W), or a square's side.
    """
    height, width = size if isinstance(size, tuple) else (size, size)
    seen, weights = np.full(height * width, -1), np.zeros((height * width, 3), np.float32)
    depths = np.full(height * width, -np.inf, np.float32)
    triangles = np.where(np.isfinite(triangles).all(axis=(1, 2), keepdims=True), triangles, 0)
    triangles = triangles.astype(np.float64)
    origin, corner_depths = triangles[:, 0], triangles[..., 2].copy()
    first, second = triangles[:, 1] - origin, triangles[:, 2] - origin
    areas = first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]
    with np.errstate(divide="ignore", invalid="ignore"):
        # The weights of the corners, as planes over the picture: (T, 3) each for x, y and the constant.
        along_x = np.stack([first[:, 1] - second[:, 1], second[:, 1], -first[:, 1]], axis=1) / areas[:, None]
        along_y = np.stack([second[:, 0] - first[:, 0], -second[:, 0], first[:, 0]], axis=1) / areas[:, None]
        constant = [1, 0, 0] - along_x * origin[:, :1] - along_y * origin[:, 1:2]
    top = np.clip(np.ceil(triangles[..., 1].min(axis=1) - 0.5), 0, height).astype(np.int64)
    bottom = np.clip(np.floor(triangles[..., 1].max(axis=1) + 0.5), 0, height).astype(np.int64)
    # A span is one triangle's pixels in one row: those where no weight is negative.
    owners, rows = counted(top, (bottom - top) * (np.abs(areas) > 1e-12))
    slopes, starts = along_x[owners], constant[owners] + along_y[owners] * (rows[:, None] + 0.5)
    with np.errstate(divide="ignore", invalid="ignore"):
        crossings = -(starts + 1e-6) / slopes
    left = np.ceil(np.where(slopes > 0, crossings, 0).max(axis=1) - 0.5).clip(0, width).astype(np.int64)
    right = np.floor(np.where(slopes < 0, crossings, width).min(axis=1) + 0.5).clip(0, width).astype(np.int64)
    counts = np.maximum(right - left, 0)
    for batch in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(np.cumsum(counts) // _BATCH)) + 1):
        within, columns = counted(left[batch], counts[batch])
        spans = batch[within]
        which, pixels = owners[spans], rows[spans] * width + columns
        shares = starts[spans] + slopes[spans] * (columns[:, None] + 0.5)
        if is_solid:
            solid = is_solid(which, shares)
            which, shares, pixels = which[solid], shares[solid], pixels[solid]
        depth = np.einsum("nk,nk->n", corner_depths[which], shares).astype(np.float32)
        np.maximum.at(depths, pixels, depth)
        front = depth == depths[pixels]
        seen[pixels[front]], weights[pixels[front]] = which[front], shares[front]
    return seen.reshape(height, width), weights.reshape(height, width, 3)


def counted(firsts: Array, counts: Array) -> tuple[Array, Array]:
    """Runs of whole numbers end to end: which run each is in, and the number."""
    runs = np.repeat(np.arange(len(counts)), counts)
    return runs, np.arange(len(runs)) + (firsts - np.cumsum(counts) + counts)[runs]
