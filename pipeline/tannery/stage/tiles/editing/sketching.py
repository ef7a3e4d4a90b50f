"""Lines, boxes and names over the picture. Places are in cells."""

from __future__ import annotations

import numpy as np
from qtpy.QtCore import QLineF, QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QPainter, QPen, QPolygonF

from tannery.model import Array
from tannery.stage.scene.camera import Camera
from tannery.tiles.level.placing import WHOLE_CELL

_PICKS = np.indices((2, 2, 2)).reshape(3, -1).T
_EDGES = np.array([(corner, corner | bit) for corner in range(8) for bit in (1, 2, 4) if not corner & bit])
# Corners of each of the SIDES. An upright one starts with its two lower corners.
FACES = np.array([[4, 5, 7, 6], [0, 1, 3, 2], [2, 3, 7, 6], [0, 1, 5, 4], [1, 5, 7, 3], [0, 4, 6, 2]])
_SHADOW = QColor(0, 0, 0, 110)
_GRID_REACH = 4  # cells


def corners_of(boxes: Array) -> Array:
    """(..., 8, 3) of boxes (..., 2, 3)."""
    corners: Array = boxes[..., _PICKS, np.arange(3)]
    return corners


def clearances(camera: Camera, points: Array) -> Array:
    """Metres by which points are far enough in front of the camera to be projected."""
    if camera.is_orthographic:
        return np.ones(points.shape[:-1])
    ahead: Array = (camera.position - points) @ camera.axes[2] - camera.near
    return ahead


def faded(color: QColor, opacity: float) -> QColor:
    return QColor(color.red(), color.green(), color.blue(), round(255 * opacity))


class Sketch:
    def __init__(self, painter: QPainter, camera: Camera, cell_size: float) -> None:
        self.painter, self._camera, self._cell_size = painter, camera, cell_size

    def lines(self, ends: Array, color: QColor, width: float = 1.5, *, dashed: bool = False) -> None:
        """`ends` is (N, 2, 3). A solid line has a dark rim, to show on any sky."""
        ends = ends * self._cell_size
        ahead = clearances(self._camera, ends)
        ends, ahead = ends[ahead.max(1) > 0], ahead[ahead.max(1) > 0]
        behind = np.maximum(-ahead, 0) / np.maximum(np.abs(ahead).sum(1, keepdims=True), 1e-12)
        seen = self._camera.project(ends + (ends[:, ::-1] - ends) * behind[..., None])
        # In the four views edges coincide, and their rims would add up to black.
        lines = [QLineF(*each) for each in np.unique(seen.reshape(-1, 4).round(2), axis=0).tolist()]
        pens = [QPen(color, width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)]
        if color.alpha() == 255 and not dashed:
            pens.insert(0, QPen(_SHADOW, width + 1.5))
        for pen in pens if lines else ():
            self.painter.setPen(pen)
            self.painter.drawLines(lines)

    def box(self, corners: Array, color: QColor, *, bold: bool = False, dashed: bool = False) -> None:
        """Of its eight `corners`. A bold one is also tinted."""
        points = corners * self._cell_size
        if bold and clearances(self._camera, points).min() > 0:
            self.painter.setPen(Qt.PenStyle.NoPen)
            self.painter.setBrush(faded(color, 0.09))
            for face in self._camera.project(points)[FACES].tolist():
                self.painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in face]))
        self.lines(corners[_EDGES], color, 2 if bold else 1.5, dashed=dashed)

    def grid(self, point: Array, axis: int, color: QColor) -> None:
        """The cells of a plane around a point of it, fading outwards."""
        corner = np.floor(point - WHOLE_CELL[0]) + WHOLE_CELL[0]
        corner[axis] = point[axis]
        across, along = np.delete(np.eye(3), axis, 0)
        steps = np.indices((2 * _GRID_REACH + 2,) * 2).reshape(2, -1).T - _GRID_REACH
        starts = corner + steps @ np.array([across, along])
        ends = np.concatenate([np.stack([starts, starts + way], 1) for way in (across, along)])
        rings = np.linalg.norm(ends.mean(1) - corner - (across + along) / 2, axis=1).astype(int)
        for ring in range(_GRID_REACH):
            self.lines(ends[rings == ring], faded(color, 0.9 * (1 - ring / _GRID_REACH)), 1)

    def handle(self, point: Array, color: QColor) -> None:
        if at := self._seen(point):
            self.painter.setPen(QPen(_SHADOW, 1.5))
            self.painter.setBrush(color)
            self.painter.drawEllipse(at, 5, 5)

    def name(self, point: Array, text: str, color: QColor) -> None:
        """Just above the point."""
        if at := self._seen(point):
            metrics = self.painter.fontMetrics()
            width, height = metrics.horizontalAdvance(text) + 10, metrics.height() + 2
            plate = QRectF(at.x() - width / 2, at.y() - height - 8, width, height)
            self.painter.setPen(Qt.PenStyle.NoPen)
            self.painter.setBrush(QColor(0, 0, 0, 150))
            self.painter.drawRoundedRect(plate, 4, 4)
            self.painter.setPen(color)
            self.painter.drawText(plate, int(Qt.AlignmentFlag.AlignCenter), text)

    def _seen(self, point: Array) -> QPointF | None:
        point = point * self._cell_size
        return QPointF(*self._camera.project(point).tolist()) if clearances(self._camera, point) > 0 else None
