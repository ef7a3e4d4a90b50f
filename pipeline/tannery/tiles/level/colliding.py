"""The boxes that a level's triles collide as, in cells: for play, the editor's overlay and the export."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace

import numpy as np

from tannery.geometry.raster import counted
from tannery.model import Array
from tannery.tiles.kit import Kit
from tannery.tiles.level.model import COLLISIONS, Cell, Level, Placed, Trile
from tannery.tiles.level.placing import WHOLE_CELL
from tannery.tiles.views import TURNS

DECIMALS = 5  # meshes hold single floats, and neighbours' edges must meet exactly
_THINNEST = 1 / 256  # so that a flat plane is still seen from its side


def shape_of(trile: Trile, kit: Kit, cell_size: float) -> Array:
    """(B, 2, 3) about its pivot. An immaterial one needs no more than the box around it."""
    if not trile.asset:
        return WHOLE_CELL[None]
    art = kit[trile.asset]
    boxes: Array = (art.box[None] if trile.collision == "immaterial" else art.shape) / cell_size
    boxes[:, 0] = np.minimum(boxes[:, 0], boxes[:, 1] - _THINNEST)
    return boxes


@dataclass(frozen=True, eq=False)
class Shapes:
    """Of a level's kit."""

    boxes: Array  # (4, B, 2, 3) by turn; trile after trile
    ends: Array  # (K + 1,) of each trile's boxes
    bounds: Array  # (4, K, 2, 3)

    @staticmethod
    def of(level: Level, kit: Kit) -> Shapes:
        shapes = [shape_of(trile, kit, level.cell_size) for trile in level.kit.values()]
        bounds = np.reshape([(shape[:, 0].min(0), shape[:, 1].max(0)) for shape in shapes], (-1, 2, 3))
        boxes = np.concatenate([bounds[:0], *shapes])
        return Shapes(_turned(boxes), np.cumsum([0, *map(len, shapes)]), _turned(bounds))


@dataclass(frozen=True, eq=False)
class Colliders:
    """A row for each placed trile. Its boxes are made only when asked for, since it may have many."""

    shapes: Shapes
    cells: Array  # (N, 3)
    kinds: Array
    turns: Array
    pivots: Array  # (N, 3)
    bounds: Array  # (N, 2, 3)
    collisions: Array  # (N,) of COLLISIONS

    @staticmethod
    def of(level: Level, kit: Kit) -> Colliders:
        return Colliders._placed(level, Shapes.of(level, kit))

    @staticmethod
    def _placed(level: Level, shapes: Shapes) -> Colliders:
        grid = level.grid
        pivots = grid.cells + grid.offsets
        bounds = (shapes.bounds[grid.turns, grid.kinds] + pivots[:, None]).round(DECIMALS)
        collisions = np.array([each.collision for each in level.kit.values()], np.array(COLLISIONS).dtype)
        return Colliders(shapes, grid.cells, grid.kinds, grid.turns, pivots, bounds, collisions[grid.kinds])

    @property
    def box_counts(self) -> Array:
        counts: Array = np.diff(self.shapes.ends)[self.kinds]
        return counts

    def boxes(self, rows: Array) -> tuple[Array, Array]:
        """(B, 2, 3) of those triles, and the row of each."""
        firsts, ends = self.shapes.ends[self.kinds[rows]], self.shapes.ends[self.kinds[rows] + 1]
        which, boxes = counted(firsts, ends - firsts)
        rows = rows[which]
        return (self.shapes.boxes[self.turns[rows], boxes] + self.pivots[rows, None]).round(DECIMALS), rows

    def changed(self, changes: Mapping[Cell, Placed | None], level: Level) -> Colliders:
        """With some cells filled or emptied, and no work in Python for the others."""
        filled = {cell: placed for cell, placed in changes.items() if placed}
        new, cells = Colliders._placed(replace(level, triles=filled), self.shapes), np.array(list(changes))
        kept = ((self.cells < cells.min(0)) | (self.cells > cells.max(0))).any(axis=1)
        kept[~kept] = [tuple(cell) not in changes for cell in self.cells[~kept].tolist()]
        columns = ([getattr(self, each.name)[kept], getattr(new, each.name)] for each in fields(self)[1:])
        return Colliders(self.shapes, *map(np.concatenate, columns))


def _turned(boxes: Array) -> Array:
    return np.sort(boxes @ TURNS.transpose(0, 2, 1)[:, None], axis=2)
