"""Tannery's Qt windows in Maya. They are children of its main window, and so have its theme and scale."""

from __future__ import annotations

from collections.abc import Callable
from typing import cast

from maya.OpenMayaUI import MQtUtil
from qtpy.QtWidgets import QApplication, QWidget
from qtpy.shiboken import wrapInstance

from maya import cmds
from tannery.errors import TanneryError
from tannery.ui.shell import Shell

# Maya has no event for "a mesh was edited". A finished drag and a finished command come closest.
EVENTS = (
    "SelectionChanged",
    "DagObjectCreated",
    "NameChanged",
    "DragRelease",
    "RecentCommandChanged",
    "Undo",
    "Redo",
    "SceneOpened",
    "NewSceneOpened",
)


class MayaShell(Shell):
    # Held, because PySide takes the widgets below a wrapper for deleted once that is collected.
    _window: QWidget | None = None

    def start(self, scene_changed: Callable[[], object]) -> None:
        if not isinstance(QApplication.instance(), QApplication):
            raise TanneryError("Maya is running without its interface", fix="Open Tannery's windows in Maya.")
        for event in EVENTS:
            # Without killWithScene, a job outlives the scene.
            cmds.scriptJob(event=(event, scene_changed))

    def parent_window(self) -> QWidget | None:
        if self._window is None and (pointer := MQtUtil.mainWindow()) is not None:
            self._window = cast(QWidget, wrapInstance(int(pointer), QWidget))
        return self._window


def create_shell() -> Shell:
    return MayaShell()
