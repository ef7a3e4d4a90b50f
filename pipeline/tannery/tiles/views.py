"""Quarter turns about Y, and the four views. A turn is anticlockwise from above, and takes +Z to +X."""

from __future__ import annotations

import numpy as np

from tannery.model import Array

_TURN = np.array([[0, 0, 1], [0, 1, 0], [-1, 0, 0]])
TURNS = np.array([np.linalg.matrix_power(_TURN, count) for count in range(4)])  # (4, 3, 3)
# View 0 has its camera on +Z, and each next one is a turn further.
VIEW_NAMES = ("front", "right", "back", "left")


def view_axes(view: int) -> Array:
    """(3, 3) whole rows: right, up, and towards the camera."""
    axes: Array = TURNS[view % 4].T
    return axes


def turned(cells: Array, turns: int) -> Array:
    """An (X, Y, Z) array as it stands after that many turns."""
    return np.rot90(cells, turns, axes=(2, 0))
