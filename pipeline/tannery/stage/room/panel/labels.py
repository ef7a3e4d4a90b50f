"""Labels over the picture, and finding each a place of its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from qtpy.QtCore import QPointF, QRectF, QSizeF, Qt
from qtpy.QtGui import QColor, QFont, QFontMetrics, QPainter

from tannery.model import Array
from tannery.stage.actor import Actor
from tannery.stage.scene.camera import Camera
from tannery.ui import theme

INK, PAPER, DARK_INK = QColor("#ffffff"), QColor(22, 24, 30, 225), QColor("#14161c")
_NEAR = 0.05
_FARTHEST_RING = 4
_FARTHEST_ROW = 8
_MOST_SPARED = 12


def on_screen(camera: Camera, point: Array) -> QPointF | None:
    if _depth(camera, point) < _NEAR:
        return None
    x, y = camera.project(point).tolist()
    return QPointF(x, y) if 0 <= x <= camera.size[0] and 0 <= y <= camera.size[1] else None


def at_the_edge(camera: Camera, point: Array, margin: float) -> QPointF:
    """Where the way to a point that is out of sight leaves the picture."""
    way = (camera.axes[:2] @ (point - camera.position)) * [1, -1]
    way = way if np.abs(way).max() > 1e-6 else np.array([0.0, 1.0])
    half = np.array(camera.size) / 2
    x, y = (half + way / (np.abs(way) / np.maximum(half - margin, 1)).max()).tolist()
    return QPointF(x, y)


def draw_line(painter: QPainter, camera: Camera, start: Array, end: Array) -> None:
    """The part that is in front of the camera."""
    near, far = sorted((start, end), key=lambda point: _depth(camera, point))
    first, last = _depth(camera, near), _depth(camera, far)
    if last > _NEAR:
        near = near + (far - near) * (_NEAR - first) / (last - first) if first < _NEAR else near
        painter.drawLine(*(QPointF(*camera.project(point).tolist()) for point in (near, far)))


def _depth(camera: Camera, point: Array) -> float:
    return float((camera.position - point) @ camera.axes[2])


def bold(font: QFont) -> QFont:
    made = QFont(font)
    made.setBold(True)
    return made


def draw_tag(painter: QPainter, board: Board, at: QPointF, text: str, colour: QColor) -> QRectF:
    """A name on its colour, centred above a place if there is room."""
    font = bold(painter.font())
    metrics = QFontMetrics(font)
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, theme.lines(16))
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + theme.lines(0.9), theme.lines(1.3))
    box.moveCenter(at - QPointF(0, theme.lines(1.1)))
    box = board.settle(box)
    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(box, theme.lines(0.3), theme.lines(0.3))
    painter.setFont(font)
    painter.setPen(DARK_INK)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()
    return box


class Board:
    """What is covered so far in one picture."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.area = QRectF(0, 0, *size).adjusted(2, 2, -2, -2)
        self.taken: list[QRectF] = []
        self._spared: list[QRectF] = []

    def spare(self, camera: Camera, actors: Sequence[Actor]) -> None:
        """Text keeps off them where it can. In a crowd it cannot."""
        for actor in actors if len(actors) <= _MOST_SPARED else ():
            (_, low, _), (_, high, _) = actor.box.tolist()
            x, _, z = actor.centre.tolist()
            ends, side = np.array([[x, low, z], [x, high, z]]), camera.axes[0] * actor.radius
            if min(_depth(camera, end) for end in ends) > _NEAR:
                seen = camera.project(np.r_[ends - side, ends + side])
                self._spared.append(QRectF(*seen.min(axis=0).tolist(), *np.ptp(seen, axis=0).tolist()))

    def settle(self, box: QRectF) -> QRectF:
        """At the nearest free place, or else where it is."""
        step = QSizeF(box.width() + 2, box.height() + 2)
        tried = (
            self._inside(box.translated(across * step.width(), down * step.height()))
            for across, down in _spiral()
        )
        self.taken.append(found := next(filter(self._is_free, tried), self._inside(box)))
        return found

    def beside(self, at: QPointF, size: QSizeF, gap: float, first: int = 0) -> tuple[int, QRectF] | None:
        """A free place near a point, and its number. Trying the last one `first` keeps it from hopping."""
        places = [
            QRectF(QPointF(x, at.y() - size.height() / 2 + row * size.height() * 0.55), size)
            for row in sorted(range(-_FARTHEST_ROW, _FARTHEST_ROW + 1), key=abs)
            for x in (at.x() + gap, at.x() - gap - size.width())
        ]
        for spared in (self._spared, []):
            for number in (first, *range(len(places))):
                box = places[number]
                is_clear = self.area.contains(box) and not any(map(box.intersects, spared))
                if is_clear and self._is_free(box.adjusted(-2, -2, 2, 2)):
                    self.taken.append(box)
                    return number, box
        return None

    def _is_free(self, box: QRectF) -> bool:
        return not any(box.intersects(other) for other in self.taken)

    def _inside(self, box: QRectF) -> QRectF:
        x = max(min(box.left(), self.area.right() - box.width()), self.area.left())
        y = max(min(box.top(), self.area.bottom() - box.height()), self.area.top())
        return QRectF(QPointF(x, y), box.size())


def _spiral() -> Iterator[tuple[int, int]]:
    """Up and down come before sideways, since tags are wide."""
    span = range(-_FARTHEST_RING, _FARTHEST_RING + 1)
    yield from sorted(((x, y) for y in span for x in span), key=lambda at: 1.5 * at[0] ** 2 + at[1] ** 2)
