"""A ready-made toolbar with what Maya has on its shelf. MAXScript cannot make one, so it is Qt's."""

from __future__ import annotations

import functools

import qtmax
from qtpy.QtCore import Qt
from qtpy.QtWidgets import QMainWindow, QToolBar, QToolButton

from tannery.ui import preferences, registry, widgets
from tannery.ui.guarding import guarded

NAME = "TanneryToolbar"
_PLACE = "max.toolbar"
_HIDDEN = "hidden"
_AREAS = {
    "top": Qt.ToolBarArea.TopToolBarArea,
    "left": Qt.ToolBarArea.LeftToolBarArea,
    "right": Qt.ToolBarArea.RightToolBarArea,
    "bottom": Qt.ToolBarArea.BottomToolBarArea,
}


def fill() -> None:
    if not (window := qtmax.GetQMaxMainWindow()):
        return
    bar = window.findChild(QToolBar, NAME) or _new_bar(window)
    for old in bar.actions():
        bar.removeAction(old)
        old.deleteLater()
    for command in (command for command in registry.commands() if command.on_shelf):
        tooltip = f"{command.label.removesuffix('...')}: {command.tooltip}"
        run = functools.partial(registry.run, command.id)
        bar.addAction(action := widgets.action(bar, command.label, run, command.icon, tooltip))
        # Jobs all have the same icon.
        if command.group == "Jobs" and isinstance(button := bar.widgetForAction(action), QToolButton):
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)


def _new_bar(window: QMainWindow) -> QToolBar:
    """Max has restored its layout before this bar exists, so the bar remembers its own side."""
    bar, place = QToolBar("Tannery", window), preferences.text(_PLACE)
    bar.setObjectName(NAME)
    area = _AREAS.get(place, _AREAS["top"])
    # Max's main toolbar fills the first row.
    window.addToolBarBreak(area)
    window.addToolBar(area, bar)
    bar.setVisible(place != _HIDDEN)

    def remember() -> None:
        side = next((name for name, each in _AREAS.items() if each == window.toolBarArea(bar)), "top")
        preferences.put(_PLACE, _HIDDEN if bar.isHidden() else side)

    bar.toggleViewAction().triggered.connect(guarded(remember))
    bar.topLevelChanged.connect(guarded(remember))
    return bar
