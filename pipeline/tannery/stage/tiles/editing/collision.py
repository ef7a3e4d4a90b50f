"""Tints each trile by how it collides. Nearer ones hide farther ones, as they do in play."""

from __future__ import annotations

import numpy as np
from qtpy.QtGui import QImage

from tannery.geometry.raster import rasterise
from tannery.model import Array
from tannery.stage.scene.camera import Camera
from tannery.stage.tiles.editing.aiming import CELL
from tannery.stage.tiles.editing.pictures import image_of
from tannery.stage.tiles.editing.sketching import FACES, clearances, corners_of
from tannery.tiles.kit import Kit
from tannery.tiles.level.model import COLLISIONS, Collision, Level
from tannery.tiles.views import TURNS
from tannery.tiles.voxels import SIDES

LABELS: dict[Collision, tuple[str, str]] = {
    "immaterial": ("Immaterial", "The player goes through it, and collides with what is behind it"),
    "none": ("None", "The player goes through it, and it hides what is behind it"),
    "top": ("Top only", "The player stands on it, and passes it from the sides and from below"),
    "all": ("All sides", "It stops the player from every side"),
}
INKS: dict[Collision, tuple[int, int, int, int]] = {
    "immaterial": (0, 0, 0, 0),
    "none": (150, 160, 175, 170),
    "top": (255, 214, 30, 190),
    "all": (255, 30, 70, 150),
}
_LEDGE = 0.16  # of a side, that shows the top's colour
_LONGEST_SIDE = 640  # pixels
_MOST_FACES = 30_000  # the nearest
_TOP = 2
_SHADES = np.array([0.8, 1.0, 0.92])  # by axis


def picture(level: Level, kit: Kit, camera: Camera) -> QImage:
    """To be stretched over the camera's picture."""
    scale = min(1.0, _LONGEST_SIDE / max(camera.size))
    width, height = (max(round(side * scale), 1) for side in camera.size)
    quads, kinds, sides = _faces(level, kit, camera)
    corners = np.dstack([camera.project(quads) * scale, (quads - camera.target) @ camera.axes[2]])
    seen, weights = rasterise(corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3), (height, width))
    pixels, covered = np.zeros((height, width, 4), np.uint8), seen >= 0
    face, half = np.divmod(seen[covered], 2)
    up = weights[covered, 2] + half * weights[covered, 1]
    is_ledge = (sides[face] == _TOP) | ((sides[face] // 2 != 1) & (up > 1 - _LEDGE))
    inks = np.array([INKS[each] for each in COLLISIONS], np.uint8)[kinds[face]]
    inks[(kinds[face] == COLLISIONS.index("top")) & ~is_ledge] = 0
    inks[:, :3] = inks[:, :3] * _SHADES[sides[face] // 2, None]
    pixels[covered] = inks
    faces = seen // 2
    is_rim = (faces != np.roll(faces, -1, 0)) | (faces != np.roll(faces, -1, 1))
    pixels[is_rim, :3] //= 2
    return image_of(pixels)


def _faces(level: Level, kit: Kit, camera: Camera) -> tuple[Array, Array, Array]:
    """(F, 4, 3) corners in metres, with each face's index in COLLISIONS and in SIDES."""
    grid, size, triles = level.grid, level.cell_size, level.kit.values()
    shapes = np.array([kit[each.asset].box / size if each.asset else CELL for each in triles])
    shapes = np.sort(np.einsum("tij,kej->ktei", TURNS, shapes.reshape(-1, 2, 3)), axis=2)
    kinds = np.array([COLLISIONS.index(each.collision) for each in triles], int)[grid.kinds]
    rows = np.flatnonzero(kinds != COLLISIONS.index("immaterial"))
    within = shapes[grid.kinds[rows], grid.turns[rows]] + grid.offsets[rows, None]
    cells, kinds = grid.cells[rows], kinds[rows]
    is_whole = np.isclose(within, CELL, atol=1e-4).all((1, 2))
    span = np.ptp(cells, axis=0) + 3 if len(cells) else np.ones(3, int)
    strides = np.array([span[1] * span[2], span[2], 1])
    keys, boxes = cells @ strides, (within + cells[:, None]) * size
    towards = camera.axes[2:] if camera.is_orthographic else camera.position - boxes.mean(1)
    shows = (towards @ SIDES.T > 1e-9) & ~(
        is_whole[:, None] & np.isin(keys[:, None] + SIDES @ strides, keys[is_whole])
    )
    which, sides = np.nonzero(shows)
    quads = np.take_along_axis(corners_of(boxes[which]), FACES[sides][..., None], 1)
    flat = camera.project(quads)
    is_in_view = (flat.max(1) > 0).all(1) & (flat.min(1) < camera.size).all(1)
    kept = np.flatnonzero(is_in_view & (clearances(camera, quads).min(1) > 0))
    kept = kept[np.argsort(-quads[kept, 0] @ camera.axes[2])[:_MOST_FACES]]
    return quads[kept], kinds[which[kept]], sides[kept]
