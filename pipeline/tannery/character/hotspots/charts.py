"""Which region each place on the skin is in: by a painted map, or by derived scores."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

import numpy as np

from tannery.character import pixels
from tannery.character.deformation.skin import SkinSurface
from tannery.character.deformation.surface import Placed, Surface
from tannery.character.hotspots.regions import LEVELS, Level
from tannery.model import Array, Image

_OVERHANG = 0.02  # UVs may stray this far out of a tile


class Chart(Protocol):
    def ids(self, level: Level, triangles: Array, weights: Array) -> Array:
        """(N,) at places on the skin's triangles (N,) with weights (N, 3). 0 is no region."""


class ScoredChart:
    """Scores are blended across a triangle before they are compared, so borders do not follow edges."""

    def __init__(self, surface: Surface, scores: Mapping[Level, Mapping[int, Array]]) -> None:
        self._triangles = surface.triangles
        nothing = np.zeros(len(surface.points))
        self._ids = {level: np.array([0, *own], np.uint8) for level, own in scores.items()}
        self._scores = {
            level: np.stack([nothing, *own.values()], axis=1).astype(np.float32)
            for level, own in scores.items()
        }

    def ids(self, level: Level, triangles: Array, weights: Array) -> Array:
        corners = self._scores[level][self._triangles[triangles]]
        found: Array = self._ids[level][np.einsum("nk,nkr->nr", weights, corners).argmax(axis=1)]
        return found


class Pictures:
    """Pictures in the UVs of some of the skin's meshes. The others take after the nearest of those."""

    def __init__(self, skin: SkinSurface, pictures: Mapping[Placed, Array]) -> None:
        self._skin, self._pictures = skin, pictures
        self._uvs = {placed: picture_uvs(placed) for placed in pictures}
        self._rows = np.concatenate([skin.triangles[placed] for placed in pictures])
        self._painted = skin.part(list(pictures))

    def at(self, triangles: Array, weights: Array) -> Array:
        """(N, 3) bytes."""
        triangles, weights, surface = triangles.copy(), weights.astype(float), self._skin.surface
        if (bare := ~np.isin(triangles, self._rows)).any():
            points = np.einsum(
                "nk,nkd->nd", weights[bare], surface.points[surface.triangles[triangles[bare]]]
            )
            places = self._painted.nearest(points)
            rows = self._rows if self._painted is not surface else np.arange(len(surface.triangles))
            triangles[bare], weights[bare] = rows[places.triangles], places.weights
        found = np.zeros((len(triangles), 3), np.uint8)
        for placed, picture in self._pictures.items():
            within = triangles - self._skin.triangles[placed][0]
            own = (within >= 0) & (within < len(self._uvs[placed]))
            uvs = np.einsum("nk,nkd->nd", weights[own], self._uvs[placed][within[own]])
            size = np.array(picture.shape[1::-1])
            columns, lines = np.clip(uvs * size, 0, size - 1).astype(int).T
            texels = picture[lines, columns]
            found[own] = texels[:, :3] * (texels[:, 3:] > 127)
        return found


class PaintedChart:
    def __init__(self, maps: Pictures) -> None:
        self._maps = maps

    def ids(self, level: Level, triangles: Array, weights: Array) -> Array:
        return self._maps.at(triangles, weights)[:, LEVELS.index(level)]


def read_picture(path: Path) -> Array:
    """(H, W, 4) bytes, as they are stored."""
    return pixels.decoded(Image.at(path), False)


def picture_uvs(placed: Placed) -> Array:
    """(T, 3, 2) of the first UV set, from 0 to 1 across all the tiles that it uses."""
    uvs = np.nan_to_num(next(iter(placed.mesh.uv_sets.values()))[placed.corners], posinf=0, neginf=0)
    low = np.floor(uvs.min(axis=(0, 1)) + _OVERHANG)
    tiles = np.maximum(np.ceil(uvs.max(axis=(0, 1)) - _OVERHANG) - low, 1)
    scaled: Array = (uvs - low) / tiles
    return scaled[:, ::-1] if np.linalg.det(placed.world) < 0 else scaled
