"""Lines and labels at places in the world, drawn over the viewport's picture."""

from __future__ import annotations

import numpy as np
from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QPainter, QPen, QPolygonF

from tannery.animation.rotations import spans
from tannery.model import Array
from tannery.stage.view import View
from tannery.ui import theme

_NEAREST = 0.05
_MOST_POINTS = 300
_PAPER = QColor(22, 24, 30, 215)


class Chalk:
    def __init__(self, painter: QPainter, view: View) -> None:
        self._painter, self._view = painter, view

    def line(self, points: Array, color: QColor, width: float = 1.0, dashed: bool = False) -> None:
        """Through points (N, 3), but for those behind the camera. At 1, it is as wide as a pen's stroke."""
        points = points[np.linspace(0, len(points) - 1, min(len(points), _MOST_POINTS)).round().astype(int)]
        pen = QPen(color, width * theme.lines(1) / 8)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setStyle(Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        self._painter.setPen(pen)
        for first, last in spans(self._in_front(points)):
            pixels = self._view.project(points[first : last + 1]).tolist()
            self._painter.drawPolyline(QPolygonF([QPointF(x, y) for x, y in pixels]))

    def ring(self, centre: Array, radius: float, color: QColor) -> None:
        angles = np.linspace(0, 2 * np.pi, 33)
        self.line(centre + radius * np.c_[np.cos(angles), 0 * angles, np.sin(angles)], color)

    def label(self, point: Array, text: str, color: QColor) -> None:
        """Just above the point."""
        if not self._in_front(point[None])[0]:
            return
        painter, (x, y) = self._painter, self._view.project(point).tolist()
        width, height = painter.fontMetrics().horizontalAdvance(text) + theme.lines(1), theme.lines(1.5)
        box = QRectF(x - width / 2, y - 1.3 * height, width, height)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_PAPER)
        painter.drawRoundedRect(box, height / 4, height / 4)
        painter.setPen(color)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _in_front(self, points: Array) -> Array:
        camera = self._view.camera
        flags: Array = (camera.position - points) @ camera.axes[2] > _NEAREST
        return flags
