"""Words over the picture of a play-test."""

from __future__ import annotations

from qtpy.QtCore import QRect, Qt
from qtpy.QtGui import QColor, QFont, QPainter

from tannery.ui import theme

# The same under any theme, since the sky is what they stand against.
_PAPER, _INK = QColor(15, 18, 28, 205), QColor(250, 250, 245)
_LONGEST = 600  # characters


def paint_caption(painter: QPainter, picture: QRect, text: str, height: float, size: float = 1.0) -> None:
    """`height` is the share of the free room that is above it."""
    painter.save()
    font, pad = QFont(painter.font()), theme.lines(0.5 * size)
    font.setPixelSize(max(theme.lines(0.8 * size), 1))
    painter.setFont(font)
    text = text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."
    flags = int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextWordWrap)
    room = picture.adjusted(4 * pad, 2 * pad, -4 * pad, -2 * pad)
    words = painter.boundingRect(room, flags, text)
    words.moveTop(room.top() + max(round((room.height() - words.height()) * height), 0))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_PAPER)
    painter.drawRoundedRect(words.adjusted(-2 * pad, -pad, 2 * pad, pad), pad, pad)
    painter.setPen(_INK)
    painter.drawText(words, flags, text)
    painter.restore()
