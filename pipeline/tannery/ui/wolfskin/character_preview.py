"""The picture of a shaped and dressed character, which can be turned."""

from __future__ import annotations

import functools
import io
from typing import TYPE_CHECKING

from qtpy.QtCore import Qt
from qtpy.QtGui import QMouseEvent, QWheelEvent
from qtpy.QtWidgets import QVBoxLayout

from tannery.character.drawing import View
from tannery.character.thumbnails import Subject, solution_subject
from tannery.errors import TanneryError
from tannery.ui import theme
from tannery.ui.wolfskin.fields import icon_button, row
from tannery.ui.wolfskin.plain_words import plain
from tannery.ui.wolfskin.preview import Preview
from tannery.wolfskin import Solution

if TYPE_CHECKING:
    from tannery.character.portrait import Portraits

_DEGREES_PER_LINE = 12
_HEAD, _CLOSEST = 0.3, 0.1  # of the character's height
_ZOOM_PER_NOTCH = 0.8
_MOST_PIXELS = 720


@functools.cache
def _portraits() -> Portraits:
    """All pages share it. Imported late, so that the window need not wait for SciPy."""
    from tannery.character.portrait import Portraits

    return Portraits()


class CharacterPreview(Preview):
    def __init__(self) -> None:
        super().__init__()
        self._solution: Solution | None = None
        self._turn, self._share, self._held_at = 0.0, 1.0, 0.0
        self._drawing.delivers_all = True
        self._close = icon_button("face_recognition", "Look closely at the head", self._toggle_close)
        self._close.setCheckable(True)
        self.setToolTip(
            "The character as it is built, in simple light. Drag to turn it, and scroll to come closer"
        )
        column = QVBoxLayout(self)
        column.addLayout(row(None, self._close))
        column.addStretch()

    def show_solution(self, solution: Solution | None, draft: bool = False) -> None:
        """A `draft` is coarser, and keeps up with a drag."""
        before, self._solution = self._solution, solution
        self._close.setVisible(bool(solution and solution.meshes))
        if not solution or not solution.meshes:
            self.draw(solution_subject(solution) if solution else Subject())
            return
        side = max(min(self.width(), self.height()), theme.lines(26)) * self.devicePixelRatioF()
        size = min(round(side), _MOST_PIXELS) // (2 if draft else 1)
        view = View(self._turn, self._share)
        if not before:
            self._show("Dressing...")
        self._key = ""
        self._drawing.run(functools.partial(_drawn, solution, size, view), self._take)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held_at = event.position().x()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            before, self._held_at = self._held_at, event.position().x()
            self._turn += (self._held_at - before) * _DEGREES_PER_LINE / theme.lines(1)
            self.show_solution(self._solution, draft=True)

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self._draw_again()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(self._share * _ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120))

    def _toggle_close(self) -> None:
        self._zoom(_HEAD if self._close.isChecked() else 1.0)

    def _zoom(self, share: float) -> None:
        self._share = min(max(share, _CLOSEST), 1.0)
        self._close.setChecked(self._share < 1)
        self._draw_again()

    def _draw_again(self) -> None:
        self.show_solution(self._solution)

    def _take(self, drawn: tuple[bytes | str, str]) -> None:
        self._show(drawn[0])
        self.caption = drawn[1]


def _drawn(solution: Solution, size: int, view: View) -> tuple[bytes | str, str]:
    """The picture or why there is none, and a caption."""
    try:
        picture = _portraits().draw(solution, size, view)
    except TanneryError as error:
        sketch, about = (
            Preview.sketch(solution_subject(solution), size),
            error.file and f"{error.file.name}: ",
        )
        return sketch, f"Shown as modelled. {about or ''}{plain(error)}" if isinstance(sketch, bytes) else ""
    if not picture:
        return "Nothing to show", ""
    picture.save(stream := io.BytesIO(), "PNG", compress_level=0)
    return stream.getvalue(), ""
