"""See-through triangles of every asset in one table, so that one call can draw them in any order."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tannery.model import Array
from tannery.stage.tiles.scenery.coats import TRIANGLE, Coat
from tannery.stage.tiles.scenery.layout import Layout
from tannery.tiles.culling import Sight

_MOST_TEXELS = 1 << 24  # in a buffer that every GPU can bind


class Glazing:
    def __init__(self, coats: list[Coat]) -> None:
        self.coats = coats
        step = math.ceil(math.sqrt(sum(coat.pixels.size // 4 for coat in coats) / _MOST_TEXELS))
        pictures = [np.ascontiguousarray(coat.pixels[::step, ::step]).view(np.uint32) for coat in coats]
        self.texels: Array = np.concatenate(
            [np.zeros(0, np.uint32), *(each.reshape(-1) for each in pictures)]
        )
        self.triangles: Array = np.concatenate([np.zeros(0, TRIANGLE), *(coat.triangles for coat in coats)])
        self._firsts: dict[Coat, int] = {}
        first = texel = 0
        for coat, picture in zip(coats, pictures, strict=True):
            self._firsts[coat] = first
            self.triangles["texels"][first : first + len(coat.triangles)] = texel, *picture.shape[1::-1]
            first, texel = first + len(coat.triangles), texel + picture.size

    def back_to_front(
        self, layout: Layout, shown: Sequence[tuple[Coat, Array, Array]], sight: Sight
    ) -> Array:
        """(n, 3) an instance's two words, and a triangle. A coat comes with words and sides to skip."""
        uses, depths = [np.zeros((0, 3), np.uint32)], [np.zeros((2, 0))]
        for coat, words, closed in shown:
            which, triangles = np.nonzero(~closed[:, None] >> coat.triangles["side"] & 1)
            instances = words[which, 0]
            middles = (coat.points.min(1) + coat.points.max(1))[triangles] / 2
            places = layout.places[instances]
            middles = np.einsum("nij,nj->ni", layout.matrices[instances, :3, :3], middles) + places
            # Cell by cell is the true order of triles, however large their faces are.
            wholes = np.where(layout.rows[instances, None] >= 0, places + np.array([0, 0.5, 0]), middles)
            uses.append(np.c_[words[which], triangles + self._firsts[coat]].astype(np.uint32))
            depths.append(np.array([_nearness(middles, sight), _nearness(wholes, sight)]))
        ordered: Array = np.concatenate(uses)[np.lexsort(np.concatenate(depths, axis=1))]
        return ordered


def _nearness(points: Array, sight: Sight) -> Array:
    away = points - sight.eye
    # Summed by hand, so that a point's result does not depend on how many others there are.
    parts = away * sight.axes[2] if sight.near is None else -away * away
    nearness: Array = parts[:, 0] + parts[:, 1] + parts[:, 2]
    return nearness
