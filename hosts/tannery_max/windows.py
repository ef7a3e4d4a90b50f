"""Tannery's Qt windows in 3ds Max. They are children of its main window, and so have its theme and scale."""

from __future__ import annotations

from collections.abc import Callable

import qtmax
from pymxs import runtime as rt
from qtpy.QtWidgets import QWidget

from tannery.ui.shell import Shell

EVENTS = ("filePostOpen", "filePostMerge", "systemPostNew", "systemPostReset", "sceneUndo", "sceneRedo")


class MaxShell(Shell):
    # Held, because PySide takes the widgets below a wrapper for deleted once that is collected.
    _window: QWidget | None = None

    def start(self, scene_changed: Callable[[], object]) -> None:
        def changed(*_details: object) -> None:
            scene_changed()

        owner = rt.Name("tanneryWindows")
        rt.callbacks.removeScripts(id=owner)
        for event in EVENTS:
            rt.callbacks.addScript(rt.Name(event), changed, id=owner)
        # It stops when it is garbage collected.
        self._node_events = rt.NodeEventCallback(mouseUp=True, all=changed)

    def parent_window(self) -> QWidget | None:
        if self._window is None:
            self._window = qtmax.GetQMaxMainWindow()
        return self._window

    def adopt(self, window: QWidget) -> None:
        """Or Delete in a list of ours would delete the scene's selection."""
        qtmax.DisableMaxAcceleratorsOnFocus(window, True)


def create_shell() -> Shell:
    return MaxShell()
