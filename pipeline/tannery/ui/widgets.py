"""Small widgets in which users' text stays text, and whose clicks report their errors."""

from __future__ import annotations

import html
from collections.abc import Callable

from qtpy.QtCore import QObject, Qt
from qtpy.QtGui import QAction, QKeySequence, QPalette
from qtpy.QtWidgets import QLabel, QPushButton

from tannery.ui import theme
from tannery.ui.guarding import guarded


def tip(text: str) -> str:
    """For a tooltip, which Qt would otherwise read as HTML whenever it looks like that."""
    return f"<span style='white-space: pre-wrap'>{html.escape(text)}</span>" if text else ""


def literal(text: str) -> str:
    """For a button, a tab, a menu or a group box, where & marks a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", tone: theme.Tone | None = None, *, wrap: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    if tone:
        set_tone(widget, tone)
    return widget


def set_tone(widget: QLabel, tone: theme.Tone) -> None:
    palette = widget.palette()
    palette.setColor(QPalette.ColorRole.WindowText, theme.color(tone))
    widget.setPalette(palette)


def button(text: str, on_click: Callable[[], object], icon: str = "", tooltip: str = "") -> QPushButton:
    widget = QPushButton(literal(text))
    widget.setAutoDefault(False)
    widget.setToolTip(tip(tooltip))
    if icon:
        widget.setIcon(theme.icon(icon))
    widget.clicked.connect(guarded(on_click))
    return widget


def action(
    parent: QObject,
    text: str,
    on_trigger: Callable[[], object],
    icon: str = "",
    tooltip: str = "",
    shortcut: str = "",
) -> QAction:
    made = QAction(literal(text), parent)
    made.setToolTip(tip(f"{tooltip or text} ({shortcut})" if shortcut else tooltip or text))
    if icon:
        made.setIcon(theme.icon(icon))
    if shortcut:
        made.setShortcut(QKeySequence(shortcut))
        # The host's own window is the parent, and keeps its shortcuts.
        made.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
    made.triggered.connect(guarded(on_trigger))
    return made
