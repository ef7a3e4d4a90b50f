"""Notifications that stack at the bottom right. They take no focus, and errors stay until dismissed."""

from __future__ import annotations

import functools
from collections import deque

from qtpy.QtCore import QPoint, QPropertyAnimation, Qt, QTimer, Signal
from qtpy.QtGui import QPainter, QPaintEvent, QRegion
from qtpy.QtWidgets import QGraphicsOpacityEffect, QHBoxLayout, QLabel, QToolButton, QVBoxLayout, QWidget

from tannery.project import notifications
from tannery.project.notifications import Notification
from tannery.project.plurals import counted
from tannery.ui import theme, widgets, wording
from tannery.ui.guarding import guarded
from tannery.ui.report_window import MARKS, Row, open_reports, show_report
from tannery.ui.shell import Shell

HISTORY = "Notifications"
LIFE_MS = {"info": 5000, "warning": 12000}
FADE_MS = 400
MOST_SHOWN = 4
_MOST_LETTERS = 280
_LONGEST_WORD = 36
_URGENCY = ("error", "warning", "info")


class _Card(QWidget):
    def __init__(self, tone: theme.Tone) -> None:
        super().__init__()
        self._tone = tone

    def paintEvent(self, event: QPaintEvent) -> None:
        window, text = self.palette().window().color(), theme.color("text")
        painter = QPainter(self)
        painter.fillRect(self.rect(), theme.mix(window, text, 0.3))
        painter.fillRect(self.rect().adjusted(1, 1, -1, -1), self.palette().base())
        painter.fillRect(0, 0, theme.lines(0.25), self.height(), theme.color(self._tone))
        painter.end()


class Toast(_Card):
    dismissed = Signal()

    def __init__(self, notification: Notification) -> None:
        glyph, tone = MARKS[notification.level]
        super().__init__(tone)
        self.notification = notification
        text = wording.for_artists(notification.text)
        mark, self.repeats = QLabel(), widgets.label(tone="muted")
        mark.setPixmap(theme.icon(glyph, tone).pixmap(theme.lines(1.3)))
        self.label = widgets.label(_fitted(text), wrap=True)
        self.label.setToolTip(widgets.tip(text[: _MOST_LETTERS * 8]))
        close = _flat_button("Dismiss", "Dismiss")
        close.setIcon(theme.icon("close", "muted"))
        close.clicked.connect(guarded(self.dismissed.emit))
        row = QHBoxLayout(self)
        row.setContentsMargins(*map(theme.lines, (0.8, 0.5, 0.3, 0.5)))
        row.addWidget(mark, 0, Qt.AlignmentFlag.AlignTop)
        row.addWidget(self.label, 1)
        row.addWidget(self.repeats, 0, Qt.AlignmentFlag.AlignTop)
        row.addWidget(close, 0, Qt.AlignmentFlag.AlignTop)
        self._life = QTimer(self)
        self._life.setSingleShot(True)
        self._life.timeout.connect(self._fade_away)

    def count(self, times: int) -> None:
        self.repeats.setText(f"{times:,}\N{MULTIPLICATION SIGN}" if times > 1 else "")
        if self.notification.level in LIFE_MS:
            self._life.start(LIFE_MS[self.notification.level])

    def _fade_away(self) -> None:
        # Anywhere on the stack, or the one being read would move.
        if self.window().underMouse():
            self._life.start(LIFE_MS["info"] // 4)
            return
        self.setGraphicsEffect(effect := QGraphicsOpacityEffect(self))
        fade = QPropertyAnimation(effect, b"opacity", self)
        fade.setDuration(FADE_MS)
        fade.setStartValue(1.0)
        fade.setEndValue(0.0)
        fade.finished.connect(self.dismissed)
        fade.start()


class ToastStack(QWidget):
    _heard = Signal()

    def __init__(self, shell: Shell) -> None:
        kind = Qt.WindowType
        super().__init__(shell.parent_window(), kind.Tool)
        self.setWindowFlag(kind.FramelessWindowHint)
        self.setWindowFlag(kind.WindowDoesNotAcceptFocus)
        # With no parent, the first click in the host would bury it.
        self.setWindowFlag(kind.WindowStaysOnTopHint, shell.parent_window() is None)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_AlwaysShowToolTips)
        self.setWindowTitle("Tannery")
        self.setFixedWidth(theme.lines(26))
        self.toasts: dict[Notification, Toast] = {}
        self._shell = shell
        self._arrived: deque[Notification] = deque()
        self._live: dict[Notification, int] = {}  # oldest first, and how often each came
        self._skipped = 0
        self._footer, self.more = _Card("muted"), widgets.label(tone="muted")
        row = QHBoxLayout(self._footer)
        row.setContentsMargins(*map(theme.lines, (0.8, 0.15, 0.3, 0.15)))
        row.addWidget(self.more, 1)
        for text, tooltip, on_click in (
            ("History", "Read and copy all recent messages", show_history),
            ("Dismiss All", "They stay in the history", self.dismiss_all),
        ):
            row.addWidget(button := _flat_button(text, tooltip))
            button.clicked.connect(guarded(on_click))
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(theme.lines(0.3))
        self._column.addWidget(self._footer)
        self._heard.connect(self._take_in, Qt.ConnectionType.QueuedConnection)
        shell.adopt(self)

    def hear(self, notification: Notification) -> None:
        """From any thread."""
        self._arrived.append(notification)
        self._heard.emit()

    def dismiss_all(self) -> None:
        self._live.clear()
        self._arrange()

    def _take_in(self) -> None:
        if not self._arrived:
            return
        while self._arrived:
            notification = self._arrived.popleft()
            self._live[notification] = self._live.get(notification, 0) + 1
            if toast := self.toasts.get(notification):
                toast.count(self._live[notification])
        self._arrange()
        if (history := open_reports.get(HISTORY)) and history.isVisible() and not history.selected():
            history.fill(*_history())

    def _dismiss(self, notification: Notification) -> None:
        self._live.pop(notification, None)
        self._arrange()

    def _arrange(self) -> None:
        """The most urgent and newest show. Other errors wait their turn; the rest is left to the history."""
        ranked = [each for level in _URGENCY for each in reversed(self._live) if each.level == level]
        errors = [each for each in ranked if each.level == "error"]
        passing = ranked[len(errors) :]
        # One place is kept from errors, or a few old ones would hide all news.
        shown = errors[: MOST_SHOWN - bool(passing)]
        room = MOST_SHOWN - len(shown)
        shown += passing[:room]
        for notification in passing[room:]:
            del self._live[notification]
        self._skipped = self._skipped + len(passing[room:]) if shown else 0
        for notification in self.toasts.keys() - set(shown):
            toast = self.toasts.pop(notification)
            self._column.removeWidget(toast)
            toast.hide()
            toast.deleteLater()
        for notification in [each for each in self._live if each in shown and each not in self.toasts]:
            toast = self.toasts[notification] = Toast(notification)
            toast.count(self._live[notification])
            toast.dismissed.connect(guarded(functools.partial(self._dismiss, notification)))
            self._column.insertWidget(self._column.count() - 1, toast)
            toast.show()
        waiting = len(self._live) - len(shown)
        counts = [counted(waiting, "more error")] * bool(waiting)
        counts += [f"{self._skipped:,} {'other' if waiting else 'more'}"] * bool(self._skipped)
        self.more.setText(", ".join(counts))
        self._footer.setVisible(len(shown) > 1 or bool(errors))
        self._place()

    def _place(self) -> None:
        if not self.toasts:
            self.hide()
            return
        self._column.invalidate()
        self.setFixedHeight(self._column.totalHeightForWidth(self.width()))
        self._column.setGeometry(self.rect())
        corner = QPoint(self.width() + theme.lines(1), self.height() + theme.lines(2))
        self.move(self._shell.work_area().bottomRight() - corner)
        # The host shows through the gaps, and gets the clicks there.
        cards = [card for card in (*self.toasts.values(), self._footer) if not card.isHidden()]
        self.setMask(functools.reduce(QRegion.united, [QRegion(card.geometry()) for card in cards]))
        self.show()


@functools.cache
def start(shell: Shell) -> ToastStack:
    stack = ToastStack(shell)
    notifications.displays.append(stack.hear)
    return stack


def show_history() -> None:
    summary, rows = _history()
    show_report(HISTORY, summary, ["Time", "Message"], rows)


def _history() -> tuple[str, list[Row]]:
    rows = [
        Row([f"{each.time:%H:%M:%S}", wording.for_artists(each.text)], each.level, each.file)
        for each in reversed(notifications.history())
    ]
    return (
        f"{counted(len(rows), 'message')}, newest first." if rows else "There is no message yet.",
        rows,
    )


def _flat_button(text: str, tooltip: str) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setToolTip(tooltip)
    button.setAutoRaise(True)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button


def _fitted(text: str) -> str:
    """Short, and with places to break in a long path."""
    cut = text[:_MOST_LETTERS] + "..." * (len(text) > _MOST_LETTERS)
    return " ".join(
        "\N{ZERO WIDTH SPACE}".join(
            word[at : at + _LONGEST_WORD] for at in range(0, len(word), _LONGEST_WORD)
        )
        for word in cut.split()
    )
