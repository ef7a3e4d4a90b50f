"""What one view shows of the triles that collide: a flat picture of rectangles, each of the nearest trile."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from tannery.model import Array
from tannery.tiles.play.blocks import EPSILON, Blocks, in_view

_HAIR = 1e-3


class Rectangle(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    def meets(self, other: Rectangle) -> bool:
        return (
            self.left < other.right - EPSILON
            and other.left < self.right - EPSILON
            and self.bottom < other.top - EPSILON
            and other.bottom < self.top - EPSILON
        )

    def within(self, other: Rectangle) -> Rectangle:
        left, right = max(self.left, other.left), min(self.right, other.right)
        return Rectangle(left, right, max(self.bottom, other.bottom), min(self.top, other.top))

    def without(self, other: Rectangle) -> list[Rectangle]:
        if not self.meets(other):
            return [self]
        hole = self.within(other)
        parts = (
            self._replace(right=hole.left),
            self._replace(left=hole.right),
            hole._replace(bottom=self.bottom, top=hole.bottom),
            hole._replace(bottom=hole.top, top=self.top),
        )
        return [part for part in parts if min(part.right - part.left, part.top - part.bottom) > EPSILON]

    def is_under(self, covers: Iterable[Rectangle]) -> bool:
        bare = [self]
        for cover in covers:
            bare = [rest for part in bare for rest in part.without(cover)]
        return not bare


class Block(NamedTuple):
    outline: Rectangle
    back: float
    front: float  # the greater: depth grows towards the camera
    collision: str


class Patch(NamedTuple):
    """A part of a block that nothing hides."""

    area: Rectangle
    block: Block


class Sight:
    """It is worked out a cell at a time, as it is asked for. Triles wholly nearer than `cut` are left out."""

    def __init__(self, blocks: Blocks, view: int, cut: float = math.inf) -> None:
        self.cut = cut
        boxes = in_view(blocks.boxes, view)
        kept = (blocks.collisions != "immaterial") & (boxes[:, 0, 2] < cut - EPSILON)
        self._boxes, self._collisions = boxes[kept], blocks.collisions[kept]
        self._layers: dict[int, tuple[Array, Array]] = {}
        self._rows: dict[tuple[int, int], list[Block]] = {}
        self._patches: dict[tuple[int, int], list[Patch]] = {}
        self._holds: dict[Patch, bool] = {}

    def blocks(self, area: Rectangle) -> list[Block]:
        """Hidden ones too."""
        return [one for place in _places(area) for one in self._row(place) if one.outline.meets(area)]

    def patches(self, area: Rectangle) -> list[Patch]:
        return [one for place in _places(area) for one in self._seen(place) if one.area.meets(area)]

    def solids(self, area: Rectangle) -> list[Patch]:
        """Each reaches up to its trile's top, even if that is hidden: there is no standing on less."""
        under = area._replace(bottom=area.bottom - 1)
        grown = (
            Patch(part._replace(top=block.outline.top), block)
            for part, block in self.patches(under)
            if block.collision == "all"
        )
        return [solid for solid in grown if solid.area.meets(area)]

    def floors(self, area: Rectangle) -> list[Patch]:
        """What can be stood on, with its top from the area's bottom to its top."""
        return [floor for floor in self._tops(area) if self._is_floor(floor)]

    def _tops(self, area: Rectangle) -> list[Patch]:
        band = area._replace(bottom=area.bottom - _HAIR)
        ledges = [
            one
            for one in self.patches(band)
            if one.block.collision == "top" and one.area.top >= one.block.outline.top - EPSILON
        ]
        tops = ledges + self.solids(band)
        return [one for one in tops if area.bottom - EPSILON <= one.area.top <= area.top + EPSILON]

    def _is_floor(self, start: Patch) -> bool:
        """A top with another trile on it holds only in line with an open one: a wall's face is no ladder."""
        if start not in self._holds:
            line, waiting, holds = {start}, [start], False
            while waiting and not holds:
                patch = waiting.pop()
                holds = self._holds.get(patch, False) or not self._is_buried(patch)
                left, right, _, top = patch.area
                beside = set(self._tops(Rectangle(left - _HAIR, right + _HAIR, top, top))) - line
                line |= beside
                waiting += beside
            self._holds.update(dict.fromkeys(line, holds))
        return self._holds[start]

    def _is_buried(self, patch: Patch) -> bool:
        strip = patch.area._replace(bottom=patch.area.top, top=patch.area.top + _HAIR)
        burying = ("all",) if patch.block.collision == "all" else ("all", "top")
        flush = patch.block.front - EPSILON
        above = self.patches(strip)
        return strip.is_under(
            area for area, block in above if block.collision in burying and block.front >= flush
        )

    def _seen(self, place: tuple[int, int]) -> list[Patch]:
        if place not in self._patches:
            across, up = place
            bare, patches = [Rectangle(across - 0.5, across + 0.5, up, up + 1)], []
            for block in self._nearest_first(place):
                outline = block.outline
                patches += [Patch(part.within(outline), block) for part in bare if part.meets(outline)]
                if not (bare := [rest for part in bare for rest in part.without(outline)]):
                    break
            self._patches[place] = patches
        return self._patches[place]

    def _row(self, place: tuple[int, int]) -> list[Block]:
        if place not in self._rows:
            self._rows[place] = list(self._nearest_first(place))
        return self._rows[place]

    def _nearest_first(self, place: tuple[int, int]) -> Iterator[Block]:
        """All that reach into a cell of the picture."""
        boxes, collisions = self._layer(place[1])
        for row in np.flatnonzero((boxes[:, 0, 0] < place[0] + 0.5) & (boxes[:, 1, 0] > place[0] - 0.5)):
            (left, bottom, back), (right, top, front) = boxes[row].tolist()
            yield Block(Rectangle(left, right, bottom, top), back, front, str(collisions[row]))

    def _layer(self, up: int) -> tuple[Array, Array]:
        if up not in self._layers:
            rows = np.flatnonzero((self._boxes[:, 0, 1] < up + 1) & (self._boxes[:, 1, 1] > up))
            collisions = self._collisions[rows]
            # Of two that are as near, the firmer is seen.
            rows = rows[np.lexsort((collisions != "all", collisions == "none", -self._boxes[rows, 1, 2]))]
            self._layers[up] = self._boxes[rows], self._collisions[rows]
        return self._layers[up]


def _places(area: Rectangle) -> Iterator[tuple[int, int]]:
    for across in range(math.floor(area.left + 0.5), math.ceil(area.right + 0.5)):
        for up in range(math.floor(area.bottom), math.ceil(area.top)):
            yield across, up
