"""What one view shows of the triles that collide: a flat picture of rectangles, each of the nearest box."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import count, takewhile
from typing import NamedTuple

import numpy as np

from tannery.model import Array
from tannery.tiles.level.colliding import Colliders
from tannery.tiles.play.blocks import EPSILON, in_view

_HAIR = 1e-3

Place = tuple[int, int]  # a cell of the picture: across and up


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

    def up_to(self, top: float) -> Patch:
        return Patch(self.area._replace(top=top), self.block)


class Sight:
    """It is worked out a cell at a time, as it is asked for. Boxes wholly nearer than `cut` are left out."""

    def __init__(self, colliders: Colliders, view: int, cut: float = math.inf) -> None:
        self.cut, self._colliders, self._view = cut, colliders, view
        self._bounds = in_view(colliders.bounds, view)
        self._is_kept = (colliders.collisions != "immaterial") & (self._bounds[:, 0, 2] < cut - EPSILON)
        self._layers: dict[int, Array] = {}
        self._patches: dict[Place, list[Patch]] = {}
        self._grounds: dict[tuple[Place, float], list[Block]] = {}
        self._heights: dict[Place, set[float]] = {}
        self._holds: dict[Patch, bool] = {}

    def ground(self, sole: Rectangle) -> list[Block]:
        """What could bear feet at the sole's top, hidden or not: tops, and the faces of top-only blocks."""
        found = []
        for place in _places(sole):
            if (key := (place, sole.top)) not in self._grounds:
                boxes, collisions = self._boxes(self._row(place))
                above = boxes[:, 1, 1] - sole.top
                is_face = (collisions == "top") & (boxes[:, 0, 1] < sole.top - EPSILON) & (above > 0)
                bears = is_face | ((collisions != "none") & (abs(above) <= EPSILON))
                self._grounds[key] = list(_blocks(boxes[bears], collisions[bears]))
            found += [block for block in self._grounds[key] if block.outline.meets(sole)]
        return found

    def patches(self, area: Rectangle) -> list[Patch]:
        return [one for place in _places(area) for one in self._seen(place) if one.area.meets(area)]

    def solids(self, area: Rectangle) -> list[Patch]:
        """Each reaches up to its block's top, even if that is hidden: there is no standing on less."""
        under = area._replace(bottom=area.bottom - 1)
        grown = (
            Patch(part._replace(top=block.outline.top), block)
            for part, block in self.patches(under)
            if block.collision == "all"
        )
        return [solid for solid in grown if solid.area.meets(area)]

    def floors(self, area: Rectangle) -> list[Patch]:
        """What can be stood on, with its top from the area's bottom to its top."""
        band = area._replace(bottom=area.bottom - _HAIR)
        heights = {one.area.top for one in self.solids(band)}
        for place in _places(band):
            if any(one.block.collision == "top" and one.area.meets(band) for one in self._seen(place)):
                heights.update(self._heights_beside(place))
        lines = (top for top in sorted(heights) if area.bottom - EPSILON <= top <= area.top + EPSILON)
        return [one for top in lines for one in self._line(area.left, area.right, top) if self._is_floor(one)]

    def _heights_beside(self, place: Place) -> set[float]:
        """Of the tops in the unbroken row of cells that it is in."""
        if place not in self._heights:
            (across, up), row = place, [place]
            for way in (-1, 1):
                row += takewhile(self._seen, ((each, up) for each in count(across + way, way)))
            heights = {one.block.outline.top for each in row for one in self._seen(each)}
            self._heights.update(dict.fromkeys(row, heights))
        return self._heights[place]

    def _line(self, left: float, right: float, top: float) -> list[Patch]:
        """The solids that end at that height, and what is top-only just under it."""
        band = Rectangle(left, right, top - _HAIR, top)
        faces = (one for one in self.patches(band) if one.block.collision == "top")
        return [one.up_to(top) for one in faces if one.area.top >= top - EPSILON] + [
            one for one in self.solids(band) if abs(one.area.top - top) <= EPSILON
        ]

    def _is_floor(self, start: Patch) -> bool:
        """A wall's face holds only in line with an open top: a floor goes on past it, but it is no ladder."""
        if start not in self._holds:
            line, waiting, holds = {start}, [start], False
            while waiting and not holds:
                patch = waiting.pop()
                holds = self._holds.get(patch, False) or not self._is_buried(patch)
                left, right, _, top = patch.area
                beside = set(self._line(left - _HAIR, right + _HAIR, top)) - line
                line |= beside
                waiting += beside
            self._holds.update(dict.fromkeys(line, holds))
        return self._holds[start]

    def _is_buried(self, patch: Patch) -> bool:
        if patch.area.top < patch.block.outline.top - EPSILON:
            return True
        strip = patch.area._replace(bottom=patch.area.top, top=patch.area.top + _HAIR)
        burying = ("all",) if patch.block.collision == "all" else ("all", "top")
        flush = patch.block.front - EPSILON
        above = self.patches(strip)
        return strip.is_under(
            area for area, block in above if block.collision in burying and block.front >= flush
        )

    def _seen(self, place: Place) -> list[Patch]:
        if place not in self._patches:
            across, up = place
            bare, patches, tried = [Rectangle(across - 0.5, across + 0.5, up, up + 1)], [], set()
            for block in _blocks(*self._boxes(self._unrepeated(self._row(place)))):
                if (outline := block.outline) in tried:
                    continue
                tried.add(outline)
                patches += [Patch(part.within(outline), block) for part in bare if part.meets(outline)]
                if not (bare := [rest for part in bare for rest in part.without(outline)]):
                    break
            self._patches[place] = patches
        return self._patches[place]

    def _row(self, place: Place) -> Array:
        """The triles that reach into a cell of the picture."""
        (across, up), bounds = place, self._bounds
        if up not in self._layers:
            is_in_layer = (bounds[:, 0, 1] < up + 1) & (bounds[:, 1, 1] > up)
            self._layers[up] = np.flatnonzero(self._is_kept & is_in_layer)
        rows = self._layers[up]
        found: Array = rows[(bounds[rows, 0, 0] < across + 0.5) & (bounds[rows, 1, 0] > across - 0.5)]
        return found

    def _unrepeated(self, rows: Array) -> Array:
        """Without those that are right behind one of their own kind and turn, which hides all of them."""
        rows = rows[np.argsort(-self._bounds[rows, 1, 2], kind="stable")]
        bounds, colliders = self._bounds[rows], self._colliders
        cut_at = np.maximum(bounds[:, 1, 2], self.cut)
        keys = np.column_stack([colliders.kinds[rows], colliders.turns[rows], bounds[:, 0, :2], cut_at])
        firsts: Array = rows[np.unique(keys, axis=0, return_index=True)[1]]
        return firsts

    def _boxes(self, rows: Array) -> tuple[Array, Array]:
        """Nearest first, with their collisions."""
        boxes, rows = self._colliders.boxes(rows)
        boxes, collisions = in_view(boxes, self._view), self._colliders.collisions[rows]
        # Of two that are as near, the firmer is seen.
        order = np.lexsort((collisions != "all", collisions == "none", -boxes[:, 1, 2]))
        order = order[boxes[order, 0, 2] < self.cut - EPSILON]
        return boxes[order], collisions[order]


def _blocks(boxes: Array, collisions: Array) -> Iterator[Block]:
    for box, collision in zip(boxes, collisions, strict=True):
        (left, bottom, back), (right, top, front) = box.tolist()
        yield Block(Rectangle(left, right, bottom, top), back, front, str(collision))


def _places(area: Rectangle) -> Iterator[Place]:
    for across in range(math.floor(area.left + 0.5), math.ceil(area.right + 0.5)):
        for up in range(math.floor(area.bottom), math.ceil(area.top)):
            yield across, up
