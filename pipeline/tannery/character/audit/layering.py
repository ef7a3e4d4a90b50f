"""Which of two parts is meant to be the inner one."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tannery.character.audit.poses import REST, skin_matrices
from tannery.character.audit.surfaces import Surface
from tannery.character.audit.views import VIEWS, sight_of
from tannery.model import Array

_PATCH = 6  # pixels across
_SAMPLES = 4000
_WHOLLY = 0.8
_SEEN = 0.2


class Layering:
    """Goes by which part is nearer the skin in more places, or without a skin by which is seen less."""

    def __init__(self, skins: Sequence[Surface], pixel: float) -> None:
        from scipy.spatial import KDTree

        self._pixel, self._has_skin = pixel, bool(skins)
        self._heights: dict[Surface, Array] = {}
        if skins:
            self._points, self._normals = map(np.concatenate, zip(*map(_samples, skins), strict=True))
            self._tree = KDTree(self._points)
            cells = np.floor(self._points / (_PATCH * pixel)).astype(np.int64) @ (1 << 40, 1 << 20, 1)
            self._patches = np.unique(cells, return_inverse=True)[1]

    def is_inside(self, first: Surface, second: Surface) -> bool:
        return self._is_lower(first, second) if self._has_skin else self._is_mostly_behind(first, second)

    def _is_lower(self, first: Surface, second: Surface) -> bool:
        own, other = self._lowest(first), self._lowest(second)
        shared = np.isfinite(own) & np.isfinite(other)
        if not shared.any():
            return bool(own.min() <= other.min())
        below = float((own[shared] <= other[shared]).mean())
        extents = int(np.isfinite(own).sum()), int(np.isfinite(other).sum())
        # A part that lies wholly on a larger one, and is not just buried there, was made to be seen.
        if shared.sum() >= _WHOLLY * min(extents) and min(extents) < _WHOLLY * max(extents):
            return below > 1 - _SEEN if extents[0] < extents[1] else below >= _SEEN
        return below >= 0.5

    def _lowest(self, surface: Surface) -> Array:
        """Over each patch of skin."""
        if surface not in self._heights:
            points, normals = _samples(surface)
            _, nearest = self._tree.query(points)
            # A lining is left out, since nobody minds how deep it goes.
            outward = np.einsum("nd,nd->n", normals, self._normals[nearest]) > 0
            points, nearest = points[outward], nearest[outward]
            heights = np.einsum("nd,nd->n", points - self._points[nearest], self._normals[nearest])
            self._heights[surface] = np.full(self._patches.max() + 1, np.inf)
            np.minimum.at(self._heights[surface], self._patches[nearest], heights)
        return self._heights[surface]

    def _is_mostly_behind(self, first: Surface, second: Surface) -> bool:
        posed = [(own, own.posed(skin_matrices(own.skeleton, REST))) for own in (first, second)]
        votes = 0.0
        for view in VIEWS:
            own, other = (sight_of(*each, view, 2 * self._pixel) for each in posed)
            covered = np.argwhere(own.triangles >= 0)
            gaps = other.at(covered + own.corner)[1] - own.depths[tuple(covered.T)]
            votes += np.sign(gaps[np.abs(gaps) < _PATCH]).sum()
        return votes >= 0


def _samples(surface: Surface) -> tuple[Array, Array]:
    """Points with their normals: one on every triangle, and more on the large ones."""
    corners = surface.points[surface.triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.maximum(np.linalg.norm(normals, axis=1), 1e-20)
    owners = np.repeat(np.arange(len(areas)), np.ceil(areas / areas.sum() * _SAMPLES).astype(int))
    shares = np.random.default_rng(0).dirichlet((1, 1, 1), len(owners))
    return np.einsum("nk,nkd->nd", shares, corners[owners]), (normals / areas[:, None])[owners]
