"""Tints each trile by how it collides. Nearer ones hide farther ones, as they do in play."""

from __future__ import annotations

import numpy as np
from qtpy.QtGui import QImage

from tannery.geometry.raster import rasterise
from tannery.model import Array
from tannery.stage.scene.camera import Camera
from tannery.stage.tiles.editing.pictures import image_of
from tannery.stage.tiles.editing.sketching import FACES, clearances, corners_of
from tannery.tiles.kit import Kit
from tannery.tiles.level.colliding import Colliders
from tannery.tiles.level.model import COLLISIONS, Collision, Level
from tannery.tiles.level.placing import WHOLE_CELL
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
_LEDGE = 0.16  # cells of a side that show the top's colour
_LONGEST_SIDE = 640  # pixels
_MOST_BOXES, _MOST_FACES = 60_000, 30_000  # the nearest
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
    under_top = (1 - up) * np.ptp(quads[..., 1], axis=1)[face] / level.cell_size
    is_ledge = (sides[face] == _TOP) | ((sides[face] // 2 != 1) & (under_top < _LEDGE))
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
    colliders, size = Colliders.of(level, kit), level.cell_size
    rows = np.flatnonzero(colliders.collisions != "immaterial")
    cells, bounds, counts = colliders.cells[rows], colliders.bounds[rows], colliders.box_counts[rows]
    is_whole = (counts == 1) & np.isclose(bounds - cells[:, None], WHOLE_CELL, atol=1e-4).all((1, 2))
    span = np.ptp(cells, axis=0) + 3 if len(cells) else np.ones(3, int)
    strides = np.array([span[1] * span[2], span[2], 1])
    keys = cells @ strides
    is_open = np.ones((len(colliders.cells), len(SIDES)), bool)
    is_open[rows] = ~(is_whole[:, None] & np.isin(keys[:, None] + SIDES @ strides, keys[is_whole]))
    rows = rows[(is_open[rows] & _facing(camera, bounds * size)).any(1) | (counts > 1)]
    rows = rows[_nearest_in_view(camera, corners_of(colliders.bounds[rows] * size))]
    boxes, rows = colliders.boxes(rows[np.cumsum(colliders.box_counts[rows]) <= _MOST_BOXES])
    which, sides = np.nonzero(is_open[rows] & _facing(camera, boxes * size))
    quads = np.take_along_axis(corners_of(boxes[which] * size), FACES[sides][..., None], 1)
    kept = _nearest_in_view(camera, quads)
    kept = kept[clearances(camera, quads[kept]).min(1) > 0][:_MOST_FACES]
    kinds = (colliders.collisions[rows[which[kept]], None] == np.array(COLLISIONS)).argmax(1)
    return quads[kept], kinds, sides[kept]


def _facing(camera: Camera, boxes: Array) -> Array:
    """(N, 6) flags by side."""
    towards = camera.axes[2:] if camera.is_orthographic else camera.position - boxes.mean(1)
    flags: Array = towards @ SIDES.T > 1e-9
    return flags


def _nearest_in_view(camera: Camera, corners: Array) -> Array:
    """Indices into (N, corners, 3), in order."""
    flat = camera.project(corners)
    kept = np.flatnonzero((flat.max(1) > 0).all(1) & (flat.min(1) < camera.size).all(1))
    ordered: Array = kept[np.argsort(-corners[kept, 0] @ camera.axes[2])]
    return ordered
