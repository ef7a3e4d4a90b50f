"""A picture of what a page holds now, saved or not."""

from __future__ import annotations

from qtpy.QtCore import QRect, QRectF, QSize, Qt
from qtpy.QtGui import QPainter, QPaintEvent, QPixmap, QTextOption
from qtpy.QtWidgets import QWidget

from tannery.character.thumbnails import Subject
from tannery.errors import TanneryError
from tannery.ui import theme
from tannery.ui.wolfskin.latest import Latest

_SIZE_IN_LINES = 22


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picture = QPixmap()
        self._note, self._drawing = "", Latest(self)
        self._key = self.caption = ""
        self.setMinimumSize(theme.lines(6), theme.lines(6))
        self.setToolTip("A quick sketch, with plain colours and textures in place of shaders")

    def draw(self, subject: Subject) -> None:
        size = round(theme.lines(_SIZE_IN_LINES) * self.devicePixelRatioF())

        if (key := subject.key()) != self._key:
            self._key = key
            self._drawing.run(lambda: self.sketch(subject, size), self._show)

    @staticmethod
    def sketch(subject: Subject, size: int) -> bytes | str:
        try:
            return subject.png(size) or "Nothing to show"
        except TanneryError as error:
            return f"{error.file.name if error.file else 'A mesh'} cannot be read"

    def sizeHint(self) -> QSize:
        return QSize(theme.lines(16), theme.lines(16))

    def paintEvent(self, _event: QPaintEvent) -> None:
        painter, box, palette = QPainter(self), self.rect(), self.palette()
        painter.fillRect(box, theme.mix(palette.base().color(), palette.text().color(), 0.16))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        side = min(box.width(), box.height())
        square = QRect((box.width() - side) // 2, (box.height() - side) // 2, side, side)
        painter.drawPixmap(square, self.picture)
        painter.setPen(theme.color("muted"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self._note)
        painter.setPen(theme.color("warning"))
        gap, below = theme.lines(0.4), QTextOption(Qt.AlignmentFlag.AlignBottom)
        painter.drawText(QRectF(box.adjusted(gap, gap, -gap, -gap)), self.caption, below)
        painter.end()

    def _show(self, drawn: bytes | str) -> None:
        self.picture, self._note = QPixmap(), drawn if isinstance(drawn, str) else ""
        self.caption = ""
        if isinstance(drawn, bytes):
            self.picture.loadFromData(drawn)
        self.update()
