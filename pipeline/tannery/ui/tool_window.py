"""What the tools' windows share: one of each, parented, in its last place, with a bar for long work."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import ClassVar, TypeVar

from qtpy.QtCore import QByteArray, Qt, QTimer
from qtpy.QtGui import QCloseEvent, QHideEvent, QShowEvent
from qtpy.QtWidgets import QMainWindow

from tannery.console.session import current_project
from tannery.errors import TanneryError, suggest
from tannery.ui import application, preferences, projects, theme
from tannery.ui.guarding import guarded, reporting
from tannery.ui.task_bar import TaskBar
from tannery.ui.tasks import Task

T = TypeVar("T")
TOOLS = {
    "wolfskin": "wolfskin.window:WolfskinWindow",
    "node_editor": "node_editor.window:NodeEditorWindow",
    "automator": "automator.window:AutomatorWindow",
}
_SCENE_SETTLES_IN_MS = 200

open_windows: dict[str, ToolWindow] = {}


class ToolWindow(QMainWindow):
    """Closing only hides it. It holds no scene node for longer than until the next `scene_changed`."""

    name: ClassVar[str]
    title: ClassVar[str]
    icon: ClassVar[str]
    size_in_lines: ClassVar[tuple[int, int]] = (70, 44)

    def __init__(self) -> None:
        shell = application.start()
        super().__init__(shell.parent_window())
        self.setWindowFlag(Qt.WindowType.Window)
        self.setObjectName(f"tannery_{self.name}")
        self.setWindowIcon(theme.icon(self.icon, "accent"))
        self.task_bar = TaskBar()
        self.statusBar().addPermanentWidget(self.task_bar)
        self.resize(*map(theme.lines, self.size_in_lines))
        self.restoreGeometry(QByteArray.fromBase64(preferences.text(f"{self.name}.geometry").encode()))
        self._scene_timer = QTimer(self)
        self._scene_timer.setSingleShot(True)
        self._scene_timer.setInterval(_SCENE_SETTLES_IN_MS)
        self._scene_timer.timeout.connect(guarded(self.scene_changed))
        application.events().scene_changed.connect(self._look_at_scene_soon)
        application.events().project_changed.connect(self._follow_project)
        shell.adopt(self)

    def project_changed(self) -> None:
        """Also called once the window is made. There may be no project."""

    def scene_changed(self) -> None:
        """Called while it shows, a moment after the host's scene or selection may have changed."""

    def may_close(self) -> bool:
        """The place to ask about unsaved work. It is also asked before another project opens."""
        return True

    def run(
        self, label: str, work: Callable[[Task], T], on_done: Callable[[T], object] | None = None
    ) -> Task:
        return self.task_bar.start(Task(label, work, on_done))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._look_at_scene_soon()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        preferences.put(f"{self.name}.geometry", bytes(self.saveGeometry().toBase64().data()).decode())

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        with reporting():
            event.setAccepted(self.may_close())

    def _look_at_scene_soon(self) -> None:
        if self.isVisible():
            self._scene_timer.start()

    def _follow_project(self) -> None:
        project = current_project()
        name = f" - {project.root.name.replace('[*]', '[*][*]')}" if project else ""
        self.setWindowTitle(f"{self.title}[*]{name}")
        with reporting():
            self.project_changed()


def show(name: str) -> ToolWindow:
    if name not in TOOLS:
        raise TanneryError(f"there is no window '{name}'", fix=suggest(name, TOOLS))
    application.start()
    projects.reopen_last()
    if name not in open_windows:
        module, _, kind = TOOLS[name].partition(":")
        open_windows[name] = getattr(importlib.import_module(f"tannery.ui.{module}"), kind)()
        open_windows[name]._follow_project()
    window = open_windows[name]
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()
    return window
