"""Where a skin's triangles lie in a map."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tannery.character.deformation.bitmap import MIDDLE
from tannery.character.deformation.markings import LOOKUP_SET, stored_lookup
from tannery.character.deformation.surface import Placed
from tannery.geometry.closest import Closest, closest_points
from tannery.geometry.raster import rasterise
from tannery.model import Array

UNWRAP_FIX = f"Give it a UV set named '{LOOKUP_SET}' in which no faces overlap, and export it."
MAX_TILES = 16
_PROBE_SIZE = 256
_MOST_SHARED = 0.02  # of the area: real layouts have a few folded faces
_LANDMARKS = 192
# As shares of the body's size. Another figure with the same UVs is nearer, and another layout is further.
_NEAR = 0.12


class NoLayout(Exception):
    """Its text follows "the mesh"."""


def layout(placed: Placed) -> Array:
    """(T, 3, 2). Where both sides share their UVs, that of -X gets -U."""
    mesh = placed.mesh
    uvs = stored_lookup(mesh)
    uvs = next(iter(mesh.uv_sets.values()), None) if uvs is None else uvs
    if uvs is None:
        raise NoLayout("has no UVs")
    triangles: Array = uvs[placed.corners].astype(np.float64)
    if not (np.abs(triangles) <= MAX_TILES).all():
        raise NoLayout(f"has UVs more than {MAX_TILES} tiles from the origin")
    if (_areas(triangles) == 0).mean() > 0.5:
        raise NoLayout("has UVs with no area")
    if _overlaps(triangles):
        triangles[placed.points[placed.triangles, 0].mean(axis=1) < -MIDDLE, :, 0] *= -1
        if _overlaps(triangles):
            raise NoLayout("has UVs that overlap")
    return triangles[:, ::-1] if np.linalg.det(placed.world) < 0 else triangles


def _overlaps(uvs: Array) -> bool:
    low = uvs.min(axis=(0, 1))
    # Off the grid, so that an edge between two faces runs through no pixel's centre.
    pixels = (uvs - low) * ((_PROBE_SIZE - 1.37) / np.ptp(uvs, axis=(0, 1)).max()) + [0.213, 0.419]
    if _areas(pixels).sum() > 2 * _PROBE_SIZE**2:
        return True
    depths = np.broadcast_to(np.arange(len(uvs))[:, None, None], (len(uvs), 3, 1))
    last, first = (rasterise(np.dstack([pixels, depths * way]), _PROBE_SIZE)[0] for way in (1, -1))
    return bool((first != last).sum() > _MOST_SHARED * (first >= 0).sum())


def overlaps_any(uvs: Array, others: Sequence[Array]) -> bool:
    inside = located(uvs[:: len(uvs) // 500 + 1].mean(axis=1), np.concatenate(others)).distances < 1e-9
    return bool(inside.mean() > _MOST_SHARED)


def located(wanted: Array, uvs: Array) -> Closest:
    """The nearest places in a layout (T, 3, 2) to UVs (N, 2)."""
    return closest_points(np.pad(wanted, ((0, 0), (0, 1))), np.pad(uvs, ((0, 0), (0, 0), (0, 1))))


def landmarks(corners: Array, uvs: Array, most: int = _LANDMARKS) -> Array:
    """(N, 5) the middles of triangles (T, 3, 3), spread over their layout."""
    shares, count = np.cumsum(np.sqrt(_areas(uvs))), min(most, _LANDMARKS)
    chosen = np.unique(np.searchsorted(shares, (np.arange(count) + 0.5) / count * shares[-1]))
    marks: Array = np.hstack([uvs[chosen].mean(axis=1), corners[chosen].mean(axis=1)]).astype(np.float32)
    return marks


def matches(marks: Array, corners: Array, uvs: Array) -> bool:
    """Whether triangles (T, 3, 3) have the layout in which the landmarks were taken, or a part of it."""
    if not len(marks):
        return True
    places = located(marks[:, :2], uvs)
    hit = places.distances < 1e-3
    if not hit.any():
        return False
    found = np.einsum("nk,nkd->nd", places.weights, corners[places.triangles])[hit]
    wanted = marks[hit, 2:].astype(np.float64)
    if hit.mean() > 0.9 and found.std(axis=0).any():
        # The whole body, which may be a child or a giant.
        found = found - found.mean(axis=0)
        found = found * (np.linalg.norm(wanted.std(axis=0)) / np.linalg.norm(found.std(axis=0)))
        found += wanted.mean(axis=0)
    misses = np.linalg.norm(found - wanted, axis=1)
    return bool(np.quantile(misses, 0.75) <= _NEAR * np.ptp(marks[:, 2:], axis=0).max() + MIDDLE)


def _areas(uvs: Array) -> Array:
    first, second = uvs[:, 1] - uvs[:, 0], uvs[:, 2] - uvs[:, 0]
    areas: Array = np.abs(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]) / 2
    return areas
