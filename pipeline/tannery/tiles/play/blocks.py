"""A level's triles as boxes, in cells, and boxes as one of the four views has them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tannery.geometry.transforms import transform_points
from tannery.model import Array
from tannery.tiles.kit import Kit
from tannery.tiles.level.model import COLLISIONS, Cell, Level, Placed
from tannery.tiles.level.placing import art_matrix
from tannery.tiles.views import TURNS, view_axes

EPSILON = 1e-6
_WHOLE_CELL = np.array([[-0.5, 0, -0.5], [0.5, 1, 0.5]])
_THINNEST = 1 / 64  # so that a flat plane is still seen from its side
_DECIMALS = 5  # meshes hold single floats, and neighbours' edges must meet exactly


@dataclass(frozen=True, eq=False)
class Blocks:
    cells: Array  # (N, 3)
    boxes: Array  # (N, 2, 3)
    collisions: Array  # (N,) of COLLISIONS

    @staticmethod
    def of(level: Level, kit: Kit) -> Blocks:
        triles, grid = level.kit.values(), level.grid
        shapes = [kit[each.asset].box / level.cell_size if each.asset else _WHOLE_CELL for each in triles]
        own = np.array(shapes, np.float64).reshape(-1, 2, 3)
        own[:, 0] = np.minimum(own[:, 0], own[:, 1] - _THINNEST)
        turned = np.sort(np.einsum("tij,kcj->ktci", TURNS, own), axis=2)
        boxes = turned[grid.kinds, grid.turns] + (grid.cells + grid.offsets)[:, None]
        return Blocks(
            grid.cells,
            boxes.round(_DECIMALS),
            np.array([each.collision for each in triles], np.array(COLLISIONS).dtype)[grid.kinds],
        )

    def changed(self, changes: Mapping[Cell, Placed | None], level: Level, kit: Kit) -> Blocks:
        """With some cells filled or emptied, and no work in Python for the others."""
        filled = {cell: placed for cell, placed in changes.items() if placed}
        new, cells = Blocks.of(Level(level.cell_size, level.kit, filled), kit), np.array(list(changes))
        kept = ((self.cells < cells.min(0)) | (self.cells > cells.max(0))).any(axis=1)
        kept[~kept] = [tuple(cell) not in changes for cell in self.cells[~kept].tolist()]
        return Blocks(*(np.concatenate([old[kept], vars(new)[name]]) for name, old in vars(self).items()))


def veils(blocks: Blocks, level: Level, kit: Kit) -> Array:
    """(N, 2, 3) around what is drawn and does not collide."""
    boxes = [blocks.boxes[blocks.collisions == "immaterial"]]
    for art in level.art:
        corners = np.stack(np.meshgrid(*kit[art.asset].box.T), axis=-1).reshape(-1, 3)
        corners = transform_points(art_matrix(art, level.cell_size), corners) / level.cell_size
        boxes.append(np.array([[corners.min(0), corners.max(0)]]))
    return np.concatenate(boxes)


def in_view(boxes: Array, view: int) -> Array:
    """Boxes (..., 2, 3) along the view's right, up and towards the camera."""
    return np.sort(boxes @ view_axes(view).T, axis=-2)


def overlaps(boxes: Array, box: Array) -> Array:
    """(N,) flags for boxes (N, 2, n) that share more than a side with a box (2, n)."""
    flags: Array = ((boxes[:, 0] < box[1] - EPSILON) & (boxes[:, 1] > box[0] + EPSILON)).all(axis=1)
    return flags
