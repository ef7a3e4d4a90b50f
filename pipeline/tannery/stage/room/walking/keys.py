"""The keys that steer a character. While it listens, they are no shortcuts."""

from __future__ import annotations

import math

from qtpy.QtCore import QEvent, QObject, Qt, Signal
from qtpy.QtGui import QKeyEvent
from qtpy.QtWidgets import QWidget

from tannery.stage.tool import latin_key

_KEY, _TYPE, _HELD = Qt.Key, QEvent.Type, Qt.KeyboardModifier
# Forward, plus i times to the left.
_WAYS = {
    int(key): way
    for way, keys in {
        1: (_KEY.Key_W, _KEY.Key_Up),
        -1: (_KEY.Key_S, _KEY.Key_Down),
        1j: (_KEY.Key_A, _KEY.Key_Left),
        -1j: (_KEY.Key_D, _KEY.Key_Right),
    }.items()
    for key in keys
}
_RUN, _JUMP, _STOP = int(_KEY.Key_Shift), int(_KEY.Key_Space), int(_KEY.Key_Escape)


class Keys(QObject):
    changed = Signal()
    jumped = Signal()
    escaped = Signal()

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.is_running = False
        self._widget = widget
        self._down: set[int] = set()

    @property
    def way(self) -> float | None:
        """Radians to the left of forward."""
        total = sum({_WAYS[key] for key in self._down})
        return math.atan2(total.imag, total.real) if total else None

    def listen(self, is_on: bool) -> None:
        if not is_on:
            self._down, self.is_running = set(), False
        (self._widget.installEventFilter if is_on else self._widget.removeEventFilter)(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (_TYPE.FocusOut, _TYPE.WindowDeactivate, _TYPE.Hide):
            # Their release would go to someone else.
            self._down, self.is_running = set(), False
            self.changed.emit()
        if not isinstance(event, QKeyEvent) or (key := latin_key(event)) not in (*_WAYS, _RUN, _JUMP, _STOP):
            return False
        is_down = event.type() != _TYPE.KeyRelease
        if is_down and key != _RUN and event.modifiers() & (_HELD.ControlModifier | _HELD.MetaModifier):
            return False
        event.accept()
        if event.type() != _TYPE.ShortcutOverride:
            self._take(key, is_down, event)
        return True

    def _take(self, key: int, is_down: bool, event: QKeyEvent) -> None:
        # A repeated press counts, since the first may have come before the walk began.
        if event.isAutoRepeat() and not (is_down and key in _WAYS):
            return
        self.is_running = is_down if key == _RUN else bool(event.modifiers() & _HELD.ShiftModifier)
        if key in _WAYS:
            (self._down.add if is_down else self._down.discard)(key)
        self.changed.emit()
        if is_down and key in (_JUMP, _STOP):
            (self.jumped if key == _JUMP else self.escaped).emit()
