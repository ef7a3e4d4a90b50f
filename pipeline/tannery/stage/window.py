"""The Stage's window. It stays with one project: another project gets a new window."""

from __future__ import annotations

import importlib
import importlib.util
from collections.abc import Callable
from pathlib import Path

from qtpy.QtCore import QSize, Qt, Signal
from qtpy.QtGui import QAction, QCloseEvent
from qtpy.QtWidgets import QMenu, QSplitter, QToolBar, QVBoxLayout, QWidget

from tannery.stage.tool import Tool
from tannery.stage.view import View
from tannery.stage.viewport import Viewport
from tannery.stage.world import World
from tannery.ui import theme, widgets
from tannery.ui.guarding import reporting
from tannery.ui.tasks import Task
from tannery.ui.tool_window import ToolWindow
from tannery.wolfskin import Library

FEATURES = ("reloading", "linking", "shaping.tool")
_MENUS = ("File", "Edit", "View", "Character", "Animation")


class StageWindow(ToolWindow):
    name, title, icon = "stage", "Tannery Stage", "drama_masks"
    size_in_lines = (84, 50)

    changed = Signal()  # the actors or the selection, or may have
    closed = Signal()  # for good: stop threads and sockets

    def __init__(self, library: Library, features: tuple[str, ...] = FEATURES) -> None:
        """Each of the `features` is a module of this package with `attach(window)`."""
        super().__init__()
        self.library, self.project = library, library.project
        self.world = World(library)
        self.view = View(self.world)
        self.viewport = Viewport(self.view)
        # Each may ask about unsaved work, and keeps the window open with False.
        self.close_checks: list[Callable[[], bool]] = []
        self.attached: dict[str, object] = {}  # what each feature's `attach` gave
        self.menus = {title: QMenu(f"&{title}", self) for title in _MENUS}
        for menu in self.menus.values():
            menu.setToolTipsVisible(True)
            self.menuBar().addMenu(menu)
        self.toolbar = QToolBar("Tools")
        self.toolbar.setMovable(False)
        self.toolbar.setIconSize(QSize(1, 1) * theme.lines(1.25))
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.addToolBar(self.toolbar)
        self._hint = widgets.label(tone="muted")
        self.statusBar().addWidget(self._hint, 1)
        self.setCentralWidget(self.viewport)
        self.world.on_change.append(self._world_changed)
        for feature in features:
            if importlib.util.find_spec(f"tannery.stage.{feature.partition('.')[0]}"):
                with reporting():
                    self.attached[feature] = importlib.import_module(f"tannery.stage.{feature}").attach(self)

    def open(self, path: Path) -> Task:
        """In the background."""

        def show(prepared) -> None:
            self.view.frame(self.world.add(prepared))

        return self.run(f"Opening {path.name}", lambda task: self.world.prepare(path, task.track), show)

    def add_action(
        self,
        text: str,
        on_trigger: Callable[[], object],
        icon: str = "",
        tooltip: str = "",
        shortcut: str = "",
        *,
        menu: str = "Character",
        toolbar: bool = False,
    ) -> QAction:
        """`menu` is File, Edit, View, Character or Animation."""
        action = widgets.action(self, text, on_trigger, icon, tooltip, shortcut)
        self.menus[menu].addAction(action)
        if toolbar:
            self.toolbar.addAction(action)
        return action

    def add_tool(self, tool: Tool) -> None:
        self.viewport.tools.insert(0, tool)

    def show_hint(self, text: str = "") -> None:
        """In the status bar, until the next one. With no text, the usual hint is back."""
        self._hint.setText(text)

    def may_close(self) -> bool:
        return all(check() for check in self.close_checks)

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        if event.isAccepted():
            self.closed.emit()

    def _world_changed(self, *_what: object) -> None:
        self.viewport.redraw()
        self.changed.emit()
