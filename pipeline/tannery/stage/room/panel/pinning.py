"""The mouse and the notes: pinning a new one, and choosing one by its pin."""

from __future__ import annotations

from typing import TYPE_CHECKING

from qtpy.QtCore import Qt
from qtpy.QtGui import QKeyEvent, QPainter

from tannery.stage.room.panel import anchors, labels
from tannery.stage.room.panel.labels import Board
from tannery.stage.room.panel.notebook import Notebook
from tannery.stage.room.panel.notes import ask_for_text
from tannery.stage.room.panel.pins import Pin, Pins
from tannery.stage.tool import Pointer, Tool
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

_HINT = "Click a character or the ground to pin a note there. Esc gives up."


class Pinning(Tool):
    def __init__(self, window: StageWindow, notebook: Notebook) -> None:
        self._window, self._book = window, notebook
        self.pins = Pins()
        tip = "Pin a note to a character or the ground"
        self.action = window.add_action("Pin a Note", self._toggle, "map_marker_plus", tip, "N", menu="Room")
        self.action.setIconText("Pin")
        self.action.setCheckable(True)
        notebook.changed.connect(guarded(self._show_state))
        self._show_state()

    def stop(self) -> None:
        if self.action.isChecked():
            self.action.trigger()

    def hover(self, at: Pointer) -> bool:
        return self.action.isChecked()

    def click(self, at: Pointer) -> bool:
        if at.button != Qt.MouseButton.LeftButton:
            return False
        if not self.action.isChecked():
            if (key := self.pins.under(at.x, at.y)) is not None:
                self._book.choose(key)
            return key is not None
        if hit := self._window.view.pick(at.x, at.y):
            self.stop()
            # Now, since the character may walk on while the note is typed.
            anchor = anchors.fasten(hit.actor, hit.point)
            title = f"Note on {hit.actor.name if hit.actor else 'the Ground'}"
            if text := ask_for_text(self._window, title, "Pin"):
                self._book.add(anchor, text)
        return True

    def key(self, event: QKeyEvent) -> bool:
        if is_ours := self.action.isChecked() and event.key() == Qt.Key.Key_Escape:
            self.stop()
        return is_ours

    def paint_on(self, painter: QPainter, board: Board, with_text: bool) -> None:
        book, camera, pins = self._book, self._window.view.camera, []
        shown = [each for each in book.entries.values() if not each.is_resolved or each is book.chosen]
        for entry, place in reversed(list(zip(shown, book.places(shown), strict=True))):
            if place is not None and (at := labels.on_screen(camera, place)) is not None:
                is_chosen = entry is book.chosen
                pins.append(
                    Pin(entry.key, entry.number, at, entry.text, entry.author, entry.colour, is_chosen)
                )
        self.pins.paint(painter, board, pins, with_text)

    def _toggle(self) -> None:
        self._window.show_hint(_HINT * self.action.isChecked())
        if self.action.isChecked():
            self._window.viewport.setCursor(Qt.CursorShape.CrossCursor)
            self._window.viewport.setFocus()
        else:
            self._window.viewport.unsetCursor()

    def _show_state(self) -> None:
        if not self._book.is_open:
            self.stop()
        self.action.setEnabled(self._book.is_open)
        self._window.viewport.update()
