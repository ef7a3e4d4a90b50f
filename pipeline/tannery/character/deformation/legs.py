"""Finds the cloth that hangs around both legs, and the soles under the feet."""

from __future__ import annotations

import numpy as np
from scipy.spatial import KDTree

from tannery.character.deformation.surface import Surface, islands
from tannery.model import Array

# As shares of the body's height.
_SHORTEST_LEGS = 0.15
_WAIST = 0.14  # above the crotch, where the blend starts
_LOWEST_GUSSET = 0.12  # below the crotch; trousers that hang lower still are a robe
_SOLE = 0.012
_SEWN_ON = 0.03


class Legs:
    def __init__(self, body: Surface) -> None:
        low, high = body.points.min(axis=0), body.points.max(axis=0)
        self.floor, self._height = low[1], high[1] - low[1]
        # Just beside the middle, where no vertex is.
        self._middle = (low[0] + high[0]) / 2 + 1e-4 * self._height
        cuts = self._cuts(body.points, body.triangles)[1].reshape(-1, 3)
        # Feet may touch.
        cuts = cuts[cuts[:, 1] > low[1] + _SHORTEST_LEGS * self._height / 2]
        crotch = cuts[cuts[:, 1].argmin()] if len(cuts) else low
        self._crotch = crotch if crotch[1] > low[1] + _SHORTEST_LEGS * self._height else None

    @property
    def exist(self) -> bool:
        return self._crotch is not None

    def below_waist(self, garment: Surface) -> Array:
        """(P,) 0 down to the waist and 1 from the crotch on. On a body with no legs, all is 1."""
        level = np.inf if self._crotch is None else self._crotch[1]
        down = (1 - (garment.points[:, 1] - level) / (_WAIST * self._height + 1e-12)).clip(0, 1)
        # Slowly at first, so that a waistband moves as the shirt over it does.
        eased: Array = (down * down * (3 - 2 * down)) ** 3
        return eased

    def robe_blend(self, garment: Surface) -> Array:
        """(P,) `below_waist`, in cloth that spans the gap between the legs."""
        points, blend = garment.points, np.zeros(len(garment.points))
        if self._crotch is None:
            return blend
        _, level, depth = self._crotch
        down = self.below_waist(garment)
        # Only below the waist, so that sleeves are apart from the skirt.
        labels = islands(len(points), garment.edges[(down[garment.edges] > 0).all(axis=1)])
        triangles, cuts = self._cuts(points, garment.triangles)
        owners = labels[triangles[np.arange(len(triangles)), points[triangles, 1].argmin(axis=1)]]
        drops = level - cuts[..., 1].min(axis=1)
        beneath = (drops > 0) & ((cuts[:, 0, 2] > depth) != (cuts[:, 1, 2] > depth))
        gussets = owners[beneath & (drops < _LOWEST_GUSSET * self._height)]
        hangs = np.isin(labels, owners[drops > 0]) & ~np.isin(labels, gussets)
        hangs |= np.isin(labels, owners[drops > _LOWEST_GUSSET * self._height])
        if hangs.any():
            # Pockets and trims go with what they are sewn on.
            apart = KDTree(points[hangs]).query(points)[0] > _SEWN_ON * self._height
            hangs |= (np.bincount(labels, apart) == 0)[labels] & ~np.isin(labels, gussets)
        blend[hangs] = down[hangs]
        return blend

    def soles(self, garment: Surface) -> Array:
        """(P,) 1 on and under the floor, and 0 from a little above it."""
        if self._crotch is None:
            return np.zeros(len(garment.points))
        shares: Array = (1.25 - (garment.points[:, 1] - self.floor) / (_SOLE * self._height)).clip(0, 1)
        return shares

    def _cuts(self, points: Array, triangles: Array) -> tuple[Array, Array]:
        """The triangles that cross the body's middle, and (N, 2, 3) the lines in which they do."""
        sides = points[:, 0] > self._middle
        triangles = triangles[sides[triangles].sum(axis=1) % 3 > 0]
        following = np.roll(triangles, -1, axis=1)
        crossing = sides[triangles] != sides[following]
        starts, ends = points[triangles[crossing]], points[following[crossing]]
        shares = (self._middle - starts[:, :1]) / (ends - starts)[:, :1]
        return triangles, (starts + shares * (ends - starts)).reshape(-1, 2, 3)
