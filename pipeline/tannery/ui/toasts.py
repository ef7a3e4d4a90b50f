"""Notifications that stack at the bottom right. They take no focus, and errors stay until dismissed."""

from __future__ import annotations

import functools

from qtpy.QtCore import QPoint, Qt, QTimer, Signal
from qtpy.QtWidgets import QFrame, QHBoxLayout, QLabel, QToolButton, QVBoxLayout, QWidget

from tannery.project import notifications
from tannery.project.notifications import Notification
from tannery.ui import theme, widgets
from tannery.ui.shell import Shell

LOOKS: dict[str, tuple[str, theme.Tone]] = {
    "info": ("information_outline", "accent"),
    "warning": ("alert_outline", "warning"),
    "error": ("alert_circle_outline", "error"),
}
_SECONDS = {"info": 5, "warning": 12}
_MOST_SHOWN = 5
_MOST_LETTERS = 400


class Toast(QFrame):
    dismissed = Signal()

    def __init__(self, notification: Notification) -> None:
        super().__init__()
        self.notification = notification
        glyph, tone = LOOKS[notification.level]
        self.setFrameShape(QFrame.Shape.StyledPanel)
        mark, close = QLabel(), QToolButton()
        mark.setPixmap(theme.icon(glyph, tone).pixmap(theme.lines(1.3)))
        close.setIcon(theme.icon("close", "muted"))
        close.setAutoRaise(True)
        close.clicked.connect(self.dismissed)
        row = QHBoxLayout(self)
        row.addWidget(mark, 0, Qt.AlignmentFlag.AlignTop)
        row.addWidget(widgets.label(notification.text[:_MOST_LETTERS], wrap=True), 1)
        row.addWidget(close, 0, Qt.AlignmentFlag.AlignTop)


class ToastStack(QWidget):
    _heard = Signal(object)

    def __init__(self, shell: Shell) -> None:
        flags = (
            Qt.WindowType.Tool | Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowDoesNotAcceptFocus
        )
        super().__init__(shell.parent_window(), flags)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setFixedWidth(theme.lines(24))
        self._shell, self._column = shell, QVBoxLayout(self)
        self._heard.connect(self._add, Qt.ConnectionType.QueuedConnection)

    def hear(self, notification: Notification) -> None:
        """From any thread."""
        self._heard.emit(notification)

    def _add(self, notification: Notification) -> None:
        toast = Toast(notification)
        toast.dismissed.connect(toast.deleteLater)
        if seconds := _SECONDS.get(notification.level):
            timer = QTimer(toast)
            timer.timeout.connect(toast.dismissed)
            timer.start(seconds * 1000)
        self._column.addWidget(toast)
        self.adjustSize()
        self.move(self._shell.work_area().bottomRight() - QPoint(self.width(), self.height()))
        self.show()


@functools.cache
def start(shell: Shell) -> ToastStack:
    stack = ToastStack(shell)
    notifications.displays.append(stack.hear)
    return stack
