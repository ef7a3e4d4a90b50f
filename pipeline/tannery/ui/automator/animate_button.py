"""The blue button. It paints itself, since native styles ignore a button's palette."""

from __future__ import annotations

from qtpy.QtCore import QRectF, QSize, Qt
from qtpy.QtGui import QColor, QPainter, QPaintEvent, QPalette
from qtpy.QtWidgets import QPushButton

from tannery.ui import theme

_BLUE, _WHITE = "#2470dc", "#ffffff"


class AnimateButton(QPushButton):
    def __init__(self) -> None:
        super().__init__("Animate")
        self.setToolTip("Save the job, and make every clip that has changed (Ctrl+Enter)")
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFixedSize(QSize(theme.lines(8.5), theme.lines(2.3)))
        font = self.font()
        font.setBold(True)
        self.setFont(font)

    def paintEvent(self, event: QPaintEvent) -> None:
        fill, ink = QColor(_BLUE), QColor(_WHITE)
        if not self.isEnabled():
            fill, ink = (
                theme.mix(self.palette().color(QPalette.ColorRole.Window), fill, 0.25),
                theme.color("muted"),
            )
        elif self.isDown():
            fill = fill.darker(120)
        elif self.underMouse():
            fill = fill.lighter(112)
        painter, area = QPainter(self), QRectF(self.rect()).adjusted(2, 3, -4, -3)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.color("text") if self.hasFocus() else fill)
        painter.setBrush(fill)
        painter.drawRoundedRect(area, 4, 4)
        painter.setPen(ink)
        painter.drawText(area, int(Qt.AlignmentFlag.AlignCenter), self.text())
        painter.end()
