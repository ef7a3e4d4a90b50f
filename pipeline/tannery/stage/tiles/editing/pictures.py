"""An asset's small picture, for the palette and under the cursor. The GPU's picture stays as it is."""

from __future__ import annotations

from functools import lru_cache, partial
from weakref import WeakKeyDictionary

import numpy as np
from qtpy.QtCore import QRectF
from qtpy.QtGui import QIcon, QImage, QPainter, QPixmap

from tannery.character.drawing import Surface, surfaces_of, texels_of
from tannery.geometry.color import to_srgb
from tannery.geometry.raster import rasterise
from tannery.geometry.transforms import transform_points
from tannery.model import Array
from tannery.stage.scene.camera import Camera
from tannery.stage.tiles.editing.sketching import clearances, corners_of
from tannery.tiles.kit import Art

_LIGHT = np.array([[0.55, 0.4], [1.0, 0.3], [0.8, 0.6]])  # by axis: facing along it, and against it
_LARGEST_TEXTURE = 1024
_THUMBNAIL, _LARGEST_GHOST = 96, 192  # pixels
_MOST_GHOST_FACES = 20_000
_thumbnails: WeakKeyDictionary[Art, QIcon] = WeakKeyDictionary()


def thumbnail(art: Art) -> QIcon:
    if art not in _thumbnails:
        camera = Camera((_THUMBNAIL, _THUMBNAIL), azimuth=32, elevation=26, fov=10)
        box = art.box
        if voxels := art.voxels:
            # With its whole cell, so that a slab is seen to be low.
            box = (np.array([(0, 0, 0), voxels.cells.shape]) - voxels.pivot) * voxels.size
        camera.frame(box[None])
        pixmap = QPixmap.fromImage(_drawn(art, np.eye(4), camera, np.zeros(2), _THUMBNAIL, _THUMBNAIL))
        _thumbnails[art] = icon = QIcon(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return _thumbnails[art]


class Ghost:
    """A faint picture of a trile where it would go."""

    def __init__(self) -> None:
        self._shown: object = None
        self._image = QImage()

    def paint(self, painter: QPainter, art: Art, matrix: Array, camera: Camera) -> None:
        corners = transform_points(matrix, corners_of(art.box))
        faces = sum(len(mesh.face_sizes) for piece, _ in art.parts if (mesh := piece.final_mesh))
        seen = camera.project(corners)
        low, side = seen.min(0), float(np.ptp(seen, axis=0).max())
        if faces > _MOST_GHOST_FACES or side < 1 or clearances(camera, corners).min() <= 0:
            return
        if self._shown != (wanted := (art, seen.tobytes())):
            self._shown = wanted
            self._image = _drawn(art, matrix, camera, low, side, min(round(side), _LARGEST_GHOST))
        painter.setOpacity(0.7)
        painter.drawImage(QRectF(low[0], low[1], side, side), self._image)
        painter.setOpacity(1)


def image_of(pixels: Array) -> QImage:
    """Of (H, W, 4) bytes."""
    height, width, _ = pixels.shape
    image = QImage(np.ascontiguousarray(pixels).data, width, height, 4 * width, QImage.Format.Format_RGBA8888)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


@lru_cache(maxsize=2)
def _surfaces(art: Art) -> list[Surface]:
    return list(surfaces_of(art.asset, {}, partial(texels_of, size=_LARGEST_TEXTURE)))


def _drawn(art: Art, matrix: Array, camera: Camera, low: Array, side: float, size: int) -> QImage:
    """The square of the camera's picture that starts at `low`, in `size` pixels."""
    pixels, surfaces = np.zeros((size, size, 4), np.uint8), _surfaces(art)
    if not surfaces:
        return image_of(pixels)
    points = np.concatenate([each.points for each in surfaces]) @ matrix[:3, :3].T + matrix[:3, 3]
    flat = (camera.project(points) - low) * size / side
    seen, weights = rasterise(np.dstack([flat, (points - points[0, 0]) @ camera.axes[2]]), size)
    first = 0
    for surface in surfaces:
        own = (seen >= first) & (seen < first + len(surface.points))
        which, first = seen[own] - first, first + len(surface.points)
        places = np.nan_to_num(np.einsum("nk,nkd->nd", weights[own], surface.uvs[which]) % 1)
        limits = np.array(surface.texels.shape[1::-1])
        columns, rows = np.minimum(places * limits, limits - 1).astype(int).T
        texels, normals = surface.texels[rows, columns], surface.normals[which, 0] @ matrix[:3, :3].T
        light = (normals**2 * np.where(normals > 0, *_LIGHT.T)).sum(1, keepdims=True)
        pixels[own] = np.c_[to_srgb(texels[:, :3] * light), texels[:, 3]].clip(0, 1) * 255
    return image_of(pixels)
