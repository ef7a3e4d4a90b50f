"""An outfit in the pose and from the side that show most of a cut, with the cut marked."""

from __future__ import annotations

import io

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw

from tannery.character.audit.measuring import Measure
from tannery.character.audit.outfits import Outfit, Slots
from tannery.character.audit.poses import skin_matrices
from tannery.geometry.raster import rasterise
from tannery.geometry.transforms import normalized
from tannery.model import Array

SIZE = 320
# Apart in lightness too, for those who see no red. The report's key has the same colours.
INNER, OUTER, OTHER, MARK = (244, 196, 110), (112, 152, 208), (200, 202, 206), (226, 20, 70)
_PAPER = (246, 247, 249)
_LIGHT = np.array([-0.35, -0.5, 0.79])
_CLOSEST = 60  # pixels of the audit across a close-up


def pictures(outfit: Outfit, slots: Slots, worst: Measure) -> tuple[bytes, bytes]:
    """Two PNG files: the whole character, and a close-up."""
    scene = _Scene(outfit, slots, worst)
    whole = _square(scene.corners[..., :2].reshape(-1, 2), 1.08)
    close = _square(worst.pixels[:, ::-1] + 0.5, 1.5)
    overview = scene.draw(*whole)
    low = (close[0] - whole[0]) * SIZE / whole[1]
    ImageDraw.Draw(overview).rectangle([*low, *(low + close[1] * SIZE / whole[1])], outline=(90, 96, 106))
    return _png(overview), _png(scene.draw(*close))


def _square(points: Array, margin: float) -> tuple[Array, float]:
    """Its corner and its side."""
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    side = max(float((high - low).max()) * margin, _CLOSEST)
    return (low + high - side) / 2, side


class _Scene:
    def __init__(self, outfit: Outfit, slots: Slots, worst: Measure) -> None:
        self._pixels, self._surfaces = worst.pixels, list(outfit.worn.values())
        self._inner = list(outfit.worn).index(slots[0])
        self._colors = np.array([{slots[0]: INNER, slots[1]: OUTER}.get(slot, OTHER) for slot in outfit.worn])
        rows, axes = [], worst.view.axes
        for index, surface in enumerate(self._surfaces):
            points, normals = surface.posed(skin_matrices(surface.skeleton, worst.pose))
            smooth = np.zeros_like(points)
            np.add.at(smooth, surface.triangles, normals[:, None])
            own = np.arange(len(normals))
            corners = surface.triangles
            placed = (points @ axes.T / outfit.pixel)[corners]
            rows.append((placed, (normalized(smooth) @ axes.T)[corners], np.full(len(own), index), own))
        self.corners, self._normals, self._owners, self._numbers = map(
            np.concatenate, zip(*rows, strict=True)
        )

    def draw(self, corner: Array, side: float) -> Pillow.Image:
        size = 2 * SIZE  # for smooth edges
        has_holes = any(surface.masks for surface in self._surfaces)
        placed = (self.corners - (*corner, 0)) * size / side
        seen, weights = rasterise(placed, size, self._is_solid if has_holes else None)
        covered = np.nonzero(seen >= 0)
        seen = seen[covered]
        normals = np.nan_to_num(normalized(np.einsum("nk,nkd->nd", weights[covered], self._normals[seen])))
        normals *= np.where(normals[:, 2:] < -0.2, -1, 1)
        light = 0.42 + 0.45 * np.maximum(normals @ _LIGHT, 0) + 0.17 * np.abs(normals[:, 2])
        colors = self._colors[self._owners[seen]]
        cells = np.floor((np.stack(covered, axis=1) + 0.5) * side / size + corner[::-1]).astype(np.int64)
        colors[self._is_marked(cells) & (self._owners[seen] == self._inner)] = MARK
        picture = np.full((size, size, 3), _PAPER, np.uint8)
        picture[covered] = (colors * light[:, None]).clip(0, 255)
        return Pillow.fromarray(picture).reduce(2)

    def _is_marked(self, cells: Array) -> Array:
        """A cell wider all round, so that the mark ends at the cut itself and not at the coarser grid."""
        around = np.mgrid[-1:2, -1:2].reshape(2, -1).T
        marked = (self._pixels[:, None] + around) @ (1 << 32, 1)
        return np.isin(cells @ (1 << 32, 1), marked)

    def _is_solid(self, triangles: Array, weights: Array) -> Array:
        solid = np.ones(len(triangles), bool)
        for index, surface in enumerate(self._surfaces):
            own = self._owners[triangles] == index
            solid[own] = surface.is_solid(self._numbers[triangles[own]], weights[own])
        return solid


def _png(picture: Pillow.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()
