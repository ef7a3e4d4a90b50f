"""Placeholders: what the others see here, and this project cannot show."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QPainter, QPen

from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.stage.tool import Tool
from tannery.ui import theme

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

_INK, _PAPER = QColor(255, 184, 77), QColor(22, 24, 30, 215)
_HEIGHT = 1.75
_MOST_LABELS = 40


@dataclass(frozen=True)
class Sign:
    name: str
    failure: TanneryError
    x: float
    z: float
    has_figure: bool = True  # if not, it hangs over a character that is there

    @property
    def text(self) -> str:
        return f"{self.name}: cannot be shown here"


class Signs(Tool):
    def __init__(self, window: StageWindow) -> None:
        self.shown: list[Sign] = []
        self._window = window
        self._told: set[str] = set()
        window.add_tool(self)

    def show(self, signs: list[Sign]) -> None:
        """Each cause is told once, for as long as it lasts."""
        if signs == self.shown:
            return
        causes = {str(sign.failure) for sign in signs}
        for cause in sorted(causes - self._told):
            notify("warning", f"The room shows something that you cannot see. {cause}")
        self.shown, self._told = signs, causes
        self._window.viewport.update()

    def paint(self, painter: QPainter) -> None:
        camera, labels = self._window.view.camera, list[tuple[str, QPointF]]()
        for sign in self.shown[:_MOST_LABELS]:
            ends = np.array([[sign.x, 0, sign.z], [sign.x, _HEIGHT, sign.z]])
            if ((camera.position - ends) @ camera.axes[2]).min() <= 0.1:
                continue
            feet, top = (QPointF(*point) for point in camera.project(ends).tolist())
            if sign.has_figure:
                _figure(painter, feet, top)
            if 0 <= top.x() <= camera.size[0] and feet.y() > 0:
                labels.append((sign.text, top))
        _label(painter, labels, camera.size[0])


def _label(painter: QPainter, labels: list[tuple[str, QPointF]], room: int) -> None:
    """Above their points, inside the picture and clear of one another."""
    line, taken = theme.lines(1.5), list[QRectF]()
    for text, top in labels:
        width = painter.fontMetrics().horizontalAdvance(text) + theme.lines(1)
        left = max(min(top.x() - width / 2, room - width), 0)
        box = QRectF(left, max(top.y() - 1.5 * line, 0), width, line)
        while any(box.intersects(other) for other in taken):
            box.translate(0, 1.1 * line)
        taken.append(box)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_PAPER)
        painter.drawRoundedRect(box, line / 4, line / 4)
        painter.setPen(_INK)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _figure(painter: QPainter, feet: QPointF, top: QPointF) -> None:
    head = (feet.y() - top.y()) / 7
    painter.setPen(QPen(_INK, 1.5, Qt.PenStyle.DashLine))
    painter.setBrush(QColor(_INK.red(), _INK.green(), _INK.blue(), 36))
    painter.drawEllipse(top + QPointF(0, head / 2), head / 2, head / 2)
    middle = (top.x() + feet.x()) / 2
    painter.drawRoundedRect(
        QRectF(middle - 0.9 * head, top.y() + 1.15 * head, 1.8 * head, 5.85 * head), head / 2, head / 2
    )
