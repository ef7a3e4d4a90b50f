"""A box of coloured cubes, in the model's space."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tannery.model import Array

Vector = tuple[float, float, float]

VOXEL_SIZE = 0.1  # metres, of an art object
TRILE_SIDE = 16  # trixels
# The order of a box's sides everywhere: side // 2 is its axis.
SIDES = np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]])


@dataclass(frozen=True, eq=False)
class Voxels:
    """The cube of cell `i` spans from `(i - pivot) * size` to `(i + 1 - pivot) * size`."""

    cells: Array  # (X, Y, Z) uint8 rows of the palette; 0 is empty
    palette: Array  # (256, 4) uint8: sRGB, and opacity
    size: float = VOXEL_SIZE
    pivot: Vector = (0.0, 0.0, 0.0)  # in voxels

    @staticmethod
    def trile(cells: Array, palette: Array, cell_size: float = 1.0) -> Voxels:
        """Cubic `cells` that fill one cell of a level, with the pivot in the middle of its floor."""
        side = len(cells)
        return Voxels(cells, palette, cell_size / side, (side / 2, 0.0, side / 2))

    @property
    def opaque(self) -> Array:
        """(X, Y, Z) flags."""
        rows = self.palette[:, 3] == 255
        rows[0] = False
        flags: Array = rows[self.cells]
        return flags
