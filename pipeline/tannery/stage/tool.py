"""What the mouse and keys do in the viewport, before the camera gets them."""

from __future__ import annotations

import sys
from dataclasses import dataclass

from qtpy.QtCore import Qt
from qtpy.QtGui import QKeyEvent, QPainter

_LAST_LATIN, _FIRST_SPECIAL = 0xFF, 0x01000000


def latin_key(event: QKeyEvent) -> int:
    """On Windows, the key that has a Cyrillic or Greek letter on it is still W."""
    is_other_script = _LAST_LATIN < event.key() < _FIRST_SPECIAL
    return event.nativeVirtualKey() if is_other_script and sys.platform == "win32" else event.key()


@dataclass(frozen=True)
class Pointer:
    """In the viewport's own pixels from its top left corner, as `View.pick` takes them."""

    x: float
    y: float
    button: Qt.MouseButton = Qt.MouseButton.NoButton  # the one that began the drag
    shift: bool = False
    ctrl: bool = False


class Tool:
    """The newest tool is asked first, and True keeps an event from the others. Alt is the camera's."""

    def hover(self, at: Pointer) -> bool:
        return False

    def leave(self) -> None:
        """The cursor has left, or the camera or a newer tool has it."""

    def press(self, at: Pointer) -> bool:
        """True takes the drags that follow, and the release."""
        return False

    def drag(self, at: Pointer) -> None:
        pass

    def release(self, at: Pointer) -> None:
        pass

    def click(self, at: Pointer) -> bool:
        """A press that no tool took, let go on the spot."""
        return False

    def double_click(self, at: Pointer) -> bool:
        """If no tool takes it, it is a press."""
        return False

    def key(self, event: QKeyEvent) -> bool:
        return False

    def paint(self, painter: QPainter) -> None:
        """Draws over the picture. `viewport.update()` asks for it, and renders nothing."""
