"""The keys of a play-test. While it listens, they are no shortcuts."""

from __future__ import annotations

from qtpy.QtCore import QEvent, QObject, Qt, Signal
from qtpy.QtGui import QKeyEvent
from qtpy.QtWidgets import QWidget

from tannery.stage.tool import latin_key
from tannery.tiles.play import Controls

_KEY, _TYPE, _HELD = Qt.Key, QEvent.Type, Qt.KeyboardModifier
_MEANINGS = {
    int(key): meaning
    for meaning, keys in {
        "left": (_KEY.Key_Left, _KEY.Key_A),
        "right": (_KEY.Key_Right, _KEY.Key_D),
        "use": (_KEY.Key_Up, _KEY.Key_W),
        "drop": (_KEY.Key_Down, _KEY.Key_S),
        "jump": (_KEY.Key_Space,),
        "turn left": (_KEY.Key_Q,),
        "turn right": (_KEY.Key_E,),
        "restart": (_KEY.Key_R,),
        "stop": (_KEY.Key_Escape,),
    }.items()
    for key in keys
}
_WAYS = {"left": -1, "right": 1}


class Keys(QObject):
    changed = Signal()  # what is held
    pressed = Signal(str)  # a meaning

    def __init__(self, widget: QWidget, parent: QObject) -> None:
        super().__init__(parent)
        self._widget = widget
        self._down: list[int] = []

    @property
    def controls(self) -> Controls:
        """Of left and right, the later wins."""
        held = [_MEANINGS[key] for key in self._down]
        move = next((_WAYS[each] for each in reversed(held) if each in _WAYS), 0)
        return Controls(move, jump="jump" in held, drop="drop" in held, use="use" in held)

    def listen(self, is_on: bool) -> None:
        self._down = []
        (self._widget.installEventFilter if is_on else self._widget.removeEventFilter)(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (_TYPE.FocusOut, _TYPE.WindowDeactivate, _TYPE.Hide):
            # Their release would go to someone else.
            self._down = []
            self.changed.emit()
        if not isinstance(event, QKeyEvent) or (key := latin_key(event)) not in _MEANINGS:
            return False
        is_down = event.type() != _TYPE.KeyRelease
        if is_down and event.modifiers() & (_HELD.ControlModifier | _HELD.MetaModifier | _HELD.AltModifier):
            return False
        event.accept()
        # A repeated press to walk counts, since the first may have come before the game began.
        is_new = not event.isAutoRepeat() or (is_down and _MEANINGS[key] in _WAYS and key not in self._down)
        if is_new and event.type() != _TYPE.ShortcutOverride:
            self._down = [other for other in self._down if other != key] + [key] * is_down
            self.changed.emit()
            if is_down:
                self.pressed.emit(_MEANINGS[key])
        return True
