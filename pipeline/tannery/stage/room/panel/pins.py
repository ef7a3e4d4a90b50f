"""Notes in the picture: numbered pins, with their text wherever there is room for it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from qtpy.QtCore import QPointF, QRectF, QSizeF, Qt
from qtpy.QtGui import QColor, QFontMetrics, QPainter, QPen, QTextLayout, QTextOption

from tannery.stage.room.panel import labels
from tannery.stage.room.panel.labels import Board
from tannery.ui import theme

_MOST_PINS, _MOST_TEXTS = 60, 8
_WIDTH = 12
_LINES, _LINES_WHEN_CHOSEN = 3, 12


@dataclass(frozen=True)
class Pin:
    key: str
    number: int
    at: QPointF
    text: str
    author: str
    colour: QColor
    is_chosen: bool


class Pins:
    def __init__(self) -> None:
        self.heads: dict[str, QRectF] = {}  # by their notes' keys, as last painted
        self.cards: dict[str, QRectF] = {}
        self._sides: dict[str, int] = {}

    def under(self, x: float, y: float) -> str | None:
        return next((key for key, box in self.heads.items() if box.contains(x, y)), None)

    def paint(self, painter: QPainter, board: Board, pins: Sequence[Pin], with_text: bool) -> None:
        """The first have the first pick of places."""
        pins = sorted(pins, key=lambda pin: not pin.is_chosen)[:_MOST_PINS]
        size = theme.lines(1.45)
        self.heads = {
            pin.key: board.settle(QRectF(pin.at.x() - size / 2, pin.at.y() - 1.6 * size, size, size))
            for pin in pins
        }
        self.cards = {}
        board.taken += [QRectF(pin.at.x() - 3, pin.at.y() - 3, 6, 6) for pin in pins]
        for pin in pins:
            self._paint_needle(painter, pin)
        for pin in pins[:_MOST_TEXTS]:
            if with_text or pin.is_chosen:
                self._paint_card(painter, board, pin)
        for pin in reversed(pins):
            self._paint_head(painter, pin)
        self._sides = {key: side for key, side in self._sides.items() if key in self.cards}

    def _paint_needle(self, painter: QPainter, pin: Pin) -> None:
        for pen in (QPen(labels.PAPER, 3.5), QPen(pin.colour, 1.5)):
            painter.setPen(pen)
            painter.setBrush(pen.color())
            painter.drawLine(self.heads[pin.key].center(), pin.at)
            painter.drawEllipse(pin.at, 2.0, 2.0)

    def _paint_head(self, painter: QPainter, pin: Pin) -> None:
        head = self.heads[pin.key]
        painter.save()
        painter.setPen(QPen(labels.INK, 2.5) if pin.is_chosen else QPen(labels.PAPER, 1.5))
        painter.setBrush(pin.colour)
        painter.drawEllipse(head)
        font = labels.bold(painter.font())
        font.setPixelSize(theme.lines(0.8 if pin.number < 100 else 0.58))
        painter.setFont(font)
        painter.setPen(labels.DARK_INK)
        painter.drawText(head, Qt.AlignmentFlag.AlignCenter, str(pin.number))
        painter.restore()

    def _paint_card(self, painter: QPainter, board: Board, pin: Pin) -> None:
        metrics, margin, head = painter.fontMetrics(), theme.lines(0.4), self.heads[pin.key]
        title = metrics.elidedText(
            f"{pin.number}  {pin.author}", Qt.TextElideMode.ElideRight, theme.lines(_WIDTH)
        )
        rows = [title, *_wrapped(painter, pin.text, _LINES_WHEN_CHOSEN if pin.is_chosen else _LINES)]
        width = max(map(metrics.horizontalAdvance, rows))
        size = QSizeF(width + 2 * margin, len(rows) * metrics.height() + 1.5 * margin)
        if found := board.beside(head.center(), size, theme.lines(2.2), self._sides.get(pin.key, 0)):
            self._sides[pin.key], box = found
        elif pin.is_chosen:
            box = board.settle(QRectF(head.topRight() + QPointF(margin, 0), size))
        else:
            return
        self.cards[pin.key] = box
        x, y = head.center().x(), head.center().y()
        nearest = QPointF(min(max(x, box.left()), box.right()), min(max(y, box.top()), box.bottom()))
        painter.setPen(QPen(pin.colour, 1))
        painter.drawLine(head.center(), nearest)
        painter.setBrush(labels.PAPER)
        painter.drawRoundedRect(box, margin, margin)
        for number, row in enumerate(rows):
            painter.setPen(labels.INK if number else pin.colour)
            top = 0.75 * margin + number * metrics.height() + metrics.ascent()
            painter.drawText(box.topLeft() + QPointF(margin, top), row)


def _wrapped(painter: QPainter, text: str, most: int) -> list[str]:
    width, metrics = theme.lines(_WIDTH), QFontMetrics(painter.font())
    text = " ".join(text.split())
    layout, option, rows = QTextLayout(text, painter.font()), QTextOption(), list[str]()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    # Qt counts in UTF-16.
    units = text.encode("utf-16-le", "replace")
    while len(rows) < most and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        start = 2 * line.textStart()
        end = None if len(rows) == most - 1 else start + 2 * line.textLength()
        row = units[start:end].decode("utf-16-le", "replace").rstrip()
        rows.append(row if end else metrics.elidedText(row, Qt.TextElideMode.ElideRight, width))
    layout.endLayout()
    return rows
