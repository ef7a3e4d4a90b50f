"""The viewport's tool while a level is open. It hands the mouse and keys to the current mode."""

from __future__ import annotations

from typing import TYPE_CHECKING

from qtpy.QtCore import QEvent, QObject, Qt
from qtpy.QtGui import QImage, QKeyEvent, QPainter

from tannery.stage.tiles.bench import Bench, Mode
from tannery.stage.tiles.editing import collision, markers
from tannery.stage.tiles.editing.sketching import Sketch
from tannery.stage.tool import Pointer, Tool

if TYPE_CHECKING:
    from tannery.stage.tiles.editing.editor import Editor

_MOST_MARKED = 300  # volumes


class Hand(Tool):
    def __init__(self, editor: Editor) -> None:
        self._editor, self._viewport = editor, editor.window.viewport
        self._pressed: Mode | None = None
        self._collision, self._collision_frame = QImage(), -1
        self._viewport.installEventFilter(_OwnKeys(self, self._viewport))

    @property
    def mode(self) -> Mode | None:
        return None if self._editor.is_suspended else self._editor.mode

    def hover(self, at: Pointer) -> bool:
        return bool(self.mode and self.mode.hover(at))

    def leave(self) -> None:
        if self.mode:
            self.mode.leave()

    def press(self, at: Pointer) -> bool:
        self._editor.turning.finish()
        # One that only waits for a click, as for a room's note, has let the press through.
        if any(tool.hover(at) for tool in self._viewport.tools[: self._viewport.tools.index(self)]):
            return False
        self._pressed = self.mode
        return bool(self.mode and self.mode.press(at))

    def drag(self, at: Pointer) -> None:
        if self.mode and self.mode is self._pressed:
            self.mode.drag(at)

    def release(self, at: Pointer) -> None:
        if self.mode and self.mode is self._pressed:
            self.mode.release(at)

    def click(self, at: Pointer) -> bool:
        return bool(self.mode and self.mode.click(at))

    def double_click(self, at: Pointer) -> bool:
        return bool(self.mode and self.mode.double_click(at))

    def key(self, event: QKeyEvent) -> bool:
        return bool(self.mode and self.mode.key(event))

    def paint(self, painter: QPainter) -> None:
        bench, panel = self._editor.bench, self._editor.panel
        if not (bench and self.mode):
            return
        level, is_shown = bench.draft.level, not bench.stand_in
        if is_shown and panel.collision.isChecked():
            self._paint_collision(painter, bench)
        if is_shown and panel.markers.isChecked() and self.mode.edits:
            sketch = Sketch(painter, bench.window.view.camera, level.cell_size)
            painter.save()
            painter.setOpacity(0.75)
            for volume in level.volumes[:_MOST_MARKED]:
                markers.mark(sketch, volume, bench.draft)
            markers.mark(sketch, level.start, bench.draft)
            painter.restore()
        self.mode.paint(painter)

    def _paint_collision(self, painter: QPainter, bench: Bench) -> None:
        if self._collision_frame != self._viewport.frames_drawn:
            self._collision_frame = self._viewport.frames_drawn
            self._collision = collision.picture(bench.draft.level, bench.draft.kit, bench.window.view.camera)
        painter.drawImage(self._viewport.rect(), self._collision)


class _OwnKeys(QObject):
    """Keeps a mode's keys from being taken as the Stage's shortcuts."""

    def __init__(self, hand: Hand, parent: QObject) -> None:
        super().__init__(parent)
        self._hand = hand

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            mode, is_plain = self._hand.mode, not event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if mode and is_plain and event.key() in mode.keys:
                event.accept()
                return True
        return False
