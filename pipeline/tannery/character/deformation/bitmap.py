"""A deformation map in memory, and how it is sampled."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from tannery.character.deformation.surface import Surface
from tannery.model import Array

MAX_DENSITY = 1 << 16
MAX_TEXELS = 1 << 25
MIDDLE = 1e-5  # metres from X = 0, within which a point is its own mirror image
MIRROR = np.array([-1.0, 1.0, 1.0])


@dataclass(frozen=True, eq=False)
class Cage:
    surface: Surface
    uvs: Array  # (T, 3, 2)


@dataclass(frozen=True, eq=False)
class Bitmap:
    density: int  # texels to one unit of UV
    corner: tuple[int, int]  # the column and row of the box's first texel
    texels: Array  # (rows, columns, 3) int16; all is zero outside
    step: float  # metres to one unit of a texel
    halved: bool  # it holds the side of +X only
    landmarks: Array  # (N, 5) U, V, X, Y, Z on the neutral body, by which to know its layout
    cage: Cage | None = None  # of a robe map, or of a map by place

    @property
    def by_place(self) -> bool:
        """It is in UVs of its own, on its copy of the neutral body, and a skin reads it where they touch."""
        return self.cage is not None and not len(self.landmarks)

    def sample(self, uvs: Array) -> Array:
        """(N, 3) in metres."""
        if not self.texels.size:
            return np.zeros((len(uvs), 3))
        places, weights = footprints(uvs * self.density - self.corner, self.texels.shape[:2])
        values: Array = np.einsum("nk,nkd->nd", weights, self.texels.reshape(-1, 3)[places]) * self.step
        return values

    def offsets(self, surface: Surface, uvs: Array) -> Array:
        """(P, 3) for a surface with UVs (T, 3, 2). Each point is sampled once, whatever seams meet there."""
        own = point_uvs(surface, uvs)
        if not self.halved:
            return self.sample(own)
        sides = surface.points[:, 0]
        other = np.flatnonzero(sides < -MIDDLE)
        distances, twins = KDTree(surface.points).query(surface.points[other] * MIRROR)
        own[other] = own[twins]
        if len(lone := other[distances > 10 * MIDDLE]):
            places = surface.nearest(surface.points[lone] * MIRROR)
            own[lone] = np.einsum("nk,nkd->nd", places.weights, uvs[places.triangles])
        offsets = self.sample(own)
        offsets[:, 0] *= np.sign(sides) * (np.abs(sides) > MIDDLE)
        return offsets


def point_uvs(surface: Surface, uvs: Array) -> Array:
    """(P, 2) from the triangle that is furthest toward +X, which a halved map is sure to hold."""
    reach = np.repeat(surface.points[surface.triangles, 0].max(axis=1), 3)
    order = np.argsort(-reach, kind="stable")
    points, firsts = np.unique(surface.triangles.ravel()[order], return_index=True)
    own = np.zeros((len(surface.points), 2))
    own[points] = uvs.reshape(-1, 2)[order[firsts]]
    return own


def footprints(places: Array, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """(N, 4) flat texels and their bilinear weights, for columns and rows (N, 2). None is outside `shape`."""
    places = np.clip(places - 0.5, -2, max(shape) + 1)
    first = np.floor(places).astype(np.int64)
    across, down = (places - first).T[..., None]
    columns, rows = first[:, :1] + [0, 1, 0, 1], first[:, 1:] + [0, 0, 1, 1]
    weights = np.where([0, 1, 0, 1], across, 1 - across) * np.where([0, 0, 1, 1], down, 1 - down)
    inside = (columns >= 0) & (columns < shape[1]) & (rows >= 0) & (rows < shape[0])
    return (rows * shape[1] + columns) * inside, weights * inside
