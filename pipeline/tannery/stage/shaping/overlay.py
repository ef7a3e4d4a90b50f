"""What Shape mode draws over the picture: its cursors, and the label beside them."""

from __future__ import annotations

import functools

from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QCursor, QFont, QFontMetrics, QImage, QPainter, QPixmap

from tannery.ui import glyphs, theme

GLOW, EXTREME, HELD = "#14a0ff", "#ff1808", "#9a9a9a"
_GLYPHS = {
    "move": "arrow_all",
    "horizontal": "arrow_left_right",
    "vertical": "arrow_up_down",
    "scale": "arrow_expand_horizontal",
    "rotate": "rotate_360",
    "held": "lock",
}
_INK, _PAPER = QColor("#ffffff"), QColor(22, 24, 30, 215)


@functools.cache
def cursor(kind: str) -> QCursor:
    """White with a dark rim, so that it shows on any skin."""
    size = theme.lines(1.6)
    pixmap = QPixmap(size + 4, size + 4)
    pixmap.fill(Qt.GlobalColor.transparent)
    rim, fill = (QImage.fromData(glyphs.png(_GLYPHS[kind], tone, size)) for tone in ("#101010", "#ffffff"))
    painter = QPainter(pixmap)
    for x in (1, 2, 3):
        for y in (1, 2, 3):
            painter.drawImage(x, y, rim)
    painter.drawImage(2, 2, fill)
    painter.end()
    return QCursor(pixmap)


def paint_label(painter: QPainter, x: float, y: float, title: str, note: str, color: str) -> None:
    """Below and to the right of the cursor, unless that is outside the picture."""
    plain, bold = painter.font(), QFont(painter.font())
    bold.setBold(True)
    rows = [(title, bold, QColor(color).lighter(125)), *((line, plain, _INK) for line in note.splitlines())]
    line, margin, gap = theme.lines(1.05), theme.lines(0.45), theme.lines(2.2)
    width = max(QFontMetrics(font).horizontalAdvance(text) for text, font, _ in rows) + 2 * margin
    box, room = QRectF(x + gap, y + gap, width, len(rows) * line + 1.5 * margin), painter.window()
    if box.right() > room.width():
        box.moveLeft(max(x - gap - width, 0))
    if box.bottom() > room.height():
        box.moveBottom(y - gap)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_PAPER)
    painter.drawRoundedRect(box, margin, margin)
    for at, (text, font, ink) in enumerate(rows):
        painter.setFont(font)
        painter.setPen(ink)
        top = 0.75 * margin + at * line + QFontMetrics(font).ascent()
        painter.drawText(box.topLeft() + QPointF(margin, top), text)
