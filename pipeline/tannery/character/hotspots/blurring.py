"""Blurs values on a skin through space, so that neither seams, loose parts nor the mesh's density show."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from tannery.character.deformation.surface import Surface
from tannery.model import Array

_REACH = 3  # radii
_MOST_CELLS = 56  # along a side


def blurred(surface: Surface, values: Array, radius: float) -> Array:
    """(P,) averaged by area with a bell of that radius. The values are not negative."""
    result = np.zeros(len(values))
    if not (own := values > 1e-3 * values.max()).any():
        return result
    radius = max(radius, 1e-4 * surface.size)
    points = surface.points
    low, high = points[own].min(axis=0) - _REACH * radius, points[own].max(axis=0) + _REACH * radius
    near = np.flatnonzero(((points >= low) & (points <= high)).all(axis=1))
    cell = max(radius / 1.2, float((high - low).max()) / _MOST_CELLS)
    # Centred, so that a symmetric body gets symmetric values.
    shape = np.ceil((high - low) / cell).astype(int) + 2
    places = (points[near] - (low + high) / 2) / cell + (shape - 1) / 2
    first = places.astype(int)
    steps = np.array(list(np.ndindex(2, 2, 2)))
    x, y, z = (np.stack([1 - share, share]) for share in (places - first).T)
    shares = x[steps[:, 0]] * y[steps[:, 1]] * z[steps[:, 2]]
    strides = np.array([shape[1] * shape[2], shape[2], 1])
    cells = first @ strides + (steps @ strides)[:, None]

    def spread(amounts: Array) -> Array:
        grid = np.bincount(cells.ravel(), (shares * amounts).ravel(), shape.prod()).reshape(shape)
        grid = ndimage.gaussian_filter(grid, 0.8 * radius / cell, mode="constant", truncate=_REACH)
        sampled: Array = (grid.ravel()[cells] * shares).sum(axis=0)
        return sampled

    areas = surface.areas[near]
    result[near] = spread(areas * values[near]) / np.maximum(spread(areas), 1e-30)
    return result
