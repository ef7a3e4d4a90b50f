"""Bakes the difference between a neutral body and a target into a map."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from scipy import ndimage, sparse
from scipy.spatial import KDTree

from tannery.character.deformation.bitmap import (
    MAX_DENSITY,
    MAX_TEXELS,
    MIDDLE,
    MIRROR,
    Bitmap,
    Cage,
    footprints,
    point_uvs,
)
from tannery.character.deformation.surface import Surface
from tannery.errors import TanneryError
from tannery.geometry.raster import rasterise
from tannery.model import Array

_STEP = 2e-5  # metres, unless the largest offset needs more
_SYMMETRY = 1e-4  # metres
_DILATION = 4  # texels
_ROUNDS = 40


class Baker:
    """For any number of shapes of one surface, with its UVs (T, 3, 2)."""

    def __init__(self, surface: Surface, uvs: Array, size: int, landmarks: Array) -> None:
        self._surface, self._uvs, self._marks = surface, uvs, landmarks
        # A layout in a small corner of the square would otherwise get few texels.
        self._density = min(size * max(int(1 / np.ptp(uvs, axis=(0, 1)).max()), 1), MAX_DENSITY)
        self.points = np.unique(surface.triangles)
        self._canvases: dict[bool, _Canvas] = {}

    def bake(self, offsets: Array, robe: bool = False, may_halve: bool = True) -> Bitmap:
        """`offsets` (P, 3) are in metres."""
        surface, uvs = self._surface, self._uvs
        halved = may_halve and self._is_symmetric(offsets)
        if halved not in self._canvases:
            kept = (surface.points[surface.triangles, 0].max(axis=1) > MIDDLE) | (not halved)
            self._canvases[halved] = _Canvas(
                Surface(surface.points, surface.triangles[kept]), uvs[kept], self._density
            )
        canvas = self._canvases[halved]
        values = canvas.painted(offsets)
        step = _step(values)
        texels = np.zeros((*canvas.shape, 3), np.int16)
        texels.reshape(-1, 3)[canvas.texels] = np.rint(values / step)
        corner, box = _cropped(texels, canvas.corner)
        return Bitmap(
            self._density, corner, box, step, halved, self._marks, Cage(surface, uvs) if robe else None
        )

    @cached_property
    def _twins(self) -> Array | None:
        points = self._surface.points[self.points]
        distances, twins = KDTree(points).query(points * MIRROR)
        return self.points[twins] if distances.max() <= _SYMMETRY and points[:, 0].max() > MIDDLE else None

    def _is_symmetric(self, offsets: Array) -> bool:
        if self._twins is None:
            return False
        own, mirrored = offsets[self.points], offsets[self._twins] * MIRROR
        return bool(np.abs(own - mirrored).max() <= min(_SYMMETRY, 0.05 * np.abs(own).max()))


def baked_by_place(surface: Surface, offsets: Array) -> Bitmap:
    """For a surface whose UVs cannot hold a shape. Each point gets a texel, and the map a copy of it."""
    # A power of two, so that the texels' centres are exact in a file.
    side = 1 << math.isqrt(len(offsets)).bit_length()
    rows, columns = np.divmod(np.arange(len(offsets)), side)
    step, texels = _step(offsets), np.zeros((side, side, 3), np.int16)
    texels[rows, columns] = np.rint(offsets / step)
    uvs = (np.stack([columns, rows], axis=1)[surface.triangles] + 0.5) / side
    corner, box = _cropped(texels, np.zeros(2, int))
    return Bitmap(side, corner, box, step, False, np.zeros((0, 5), np.float32), Cage(surface, uvs))


def _step(values: Array) -> float:
    return float(np.float32(max(_STEP, np.abs(values).max() / 32000)))


def _cropped(texels: Array, corner: Array) -> tuple[tuple[int, int], Array]:
    used = texels.any(axis=2)
    rows, columns = np.flatnonzero(used.any(axis=1)), np.flatnonzero(used.any(axis=0))
    if not len(rows):
        return (0, 0), texels[:0, :0]
    box = texels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
    return (int(corner[0] + columns[0]), int(corner[1] + rows[0])), box


class _Canvas:
    """The texels that a surface covers, and some more around its islands."""

    def __init__(self, surface: Surface, uvs: Array, density: int) -> None:
        self.corner = np.floor(uvs.min(axis=(0, 1)) * density).astype(int) - _DILATION
        places = uvs * density - self.corner
        width, height = np.ceil(places.max(axis=(0, 1))).astype(int) + _DILATION
        if int(width) * int(height) > MAX_TEXELS:
            cause = f"its map would have {width} by {height} texels, over the limit of {MAX_TEXELS:,}"
            raise TanneryError(cause, fix="Choose a smaller size.")
        self.shape = int(height), int(width)
        seen = _seen(places, self.shape)
        # A face smaller than a texel may cover none.
        columns, rows = places.reshape(-1, 2).astype(int).T
        missed = seen[rows, columns] < 0
        seen[rows[missed], columns[missed]] = np.flatnonzero(missed) // 3
        distances, nearest = ndimage.distance_transform_edt(seen < 0, return_indices=True)
        self.texels = np.flatnonzero(distances <= _DILATION)
        owners = seen[tuple(nearest.reshape(2, -1)[:, self.texels])]
        centres = np.stack([self.texels % width, self.texels // width], axis=1) + 0.5
        entries = _weights(centres, places, owners).ravel(), surface.triangles[owners].ravel()
        shape = len(owners), len(surface.points)
        self._painter = sparse.csr_matrix((*entries, np.arange(len(owners) + 1) * 3), shape)
        self._points = np.unique(surface.triangles)
        texels, shares = footprints(point_uvs(surface, uvs)[self._points] * density - self.corner, self.shape)
        self._read, texels = np.unique(np.searchsorted(self.texels, texels).ravel(), return_inverse=True)
        self._reader = sparse.csr_matrix((shares.ravel(), texels, np.arange(len(shares) + 1) * 4))

    def painted(self, offsets: Array) -> Array:
        """(N, 3) for `texels`, tuned until the points read back their own offsets, and still ones zero."""
        values: Array = self._painter @ offsets
        wanted, read = offsets[self._points], values[self._read]
        free = (self._reader.T @ (~wanted.any(axis=1)).astype(float) == 0)[:, None]
        read *= free
        gains = free / np.maximum(self._reader.T @ np.ones(len(wanted)), 0.25)[:, None]
        for _ in range(_ROUNDS):
            read += gains * (self._reader.T @ (wanted - self._reader @ read))
        values[self._read] = read
        return values


def _seen(places: Array, shape: tuple[int, int]) -> Array:
    """Each texel's triangle or -1, in squares, as a layout of several tiles is far from square."""
    side = min(max(shape), 2048)
    seen = np.full(shape, -1, np.int32)
    for top in range(0, shape[0], side):
        for left in range(0, shape[1], side):
            block = seen[top : top + side, left : left + side]
            triangles = np.pad(places - [left, top], ((0, 0), (0, 0), (0, 1)))
            block[:] = rasterise(triangles, side)[0][: block.shape[0], : block.shape[1]]
    return seen


def _weights(centres: Array, places: Array, owners: Array) -> Array:
    """(N, 3) barycentric. Outside its triangle, a texel carries the slope on for a little way."""
    sides = (places[:, 1:] - places[:, :1]).transpose(0, 2, 1)
    along = np.einsum("nij,nj->ni", np.linalg.pinv(sides, 1e-6)[owners], centres - places[owners, 0])
    weights = np.c_[1 - along.sum(axis=1), along].clip(-0.5, None)
    shares: Array = weights / weights.sum(axis=1, keepdims=True)
    return shares
