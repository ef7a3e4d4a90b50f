"""Tannery's Qt windows in Blender, which has no Qt: one of its timers gives Qt its turns."""

from __future__ import annotations

import atexit
import functools
import sys
import time
from collections.abc import Callable

import bpy
from qtpy.compat import isalive
from qtpy.QtCore import QEvent, QRect, Qt, QTimer
from qtpy.QtWidgets import QApplication, QWidget

from tannery.ui import application, registry, screens, tasks, tool_window
from tannery.ui.guarding import guarded, reporting
from tannery.ui.shell import Shell
from tannery_blender import calls, changes, look, main_thread, rna, stacking, undo

_SECONDS_BETWEEN_TURNS = 0.008
_SECONDS_WHILE_NOTHING_SHOWS = 0.1
_MS_FOR_THE_MENU_TO_CLOSE = 60
_MS_BETWEEN_LOOKS = 100
_SECONDS_FOR_WORK_TO_STOP = 10

_is_pumping = False


class BlenderShell(Shell):
    timer: QTimer | None = None
    # Another add-on's Qt keeps the look that it has.
    _owns_qt = False

    def start(self, scene_changed: Callable[[], object]) -> None:
        if not QApplication.instance():
            if sys.platform == "darwin":
                # Or Qt would take over Blender's menu bar and its Quit.
                QApplication.setAttribute(Qt.ApplicationAttribute.AA_PluginApplication)
            self._application, self._owns_qt = screens.new_application(), True
            QApplication.setQuitOnLastWindowClosed(False)
            look.follow()
        self._scene_changed = scene_changed
        # Qt's own timer, since Blender's stand still behind a dialog, and in bpy as a module.
        self.timer = QTimer()
        self.timer.timeout.connect(guarded(self._look))
        listen()
        if rna.BACKGROUND:
            atexit.register(self._end)

    def adopt(self, window: QWidget) -> None:
        stacking.keep_above_blender(window)

    def work_area(self) -> QRect:
        window, active = calls.artists_window(), QApplication.activeWindow()
        if rna.BACKGROUND or not window:
            return super().work_area()
        area = on_screen(window.x, window.y, window.width, window.height)
        is_elsewhere = active and not active.screen().geometry().intersects(area)
        return super().work_area() if area.isEmpty() or is_elsewhere else area

    def _end(self) -> None:
        """bpy as a module never exits while it holds a timer. Qt's own objects are deleted just after."""
        stop_listening()
        self.timer = None

    def _look(self) -> None:
        if self._owns_qt:
            look.follow()
        if QApplication.activeModalWidget():
            main_thread.run_waiting()
        if changes.take():
            self._scene_changed()


@functools.cache
def create_shell() -> BlenderShell:
    return BlenderShell()


def on_screen(x: int, y: int, width: int, height: int) -> QRect:
    """Blender counts device pixels, up from the desktop's bottom. Qt scales each screen about its corner."""

    def pixels(area: QRect, ratio: float) -> QRect:
        return QRect(area.topLeft(), area.size() * ratio)

    if sys.platform == "darwin":
        screen = QApplication.primaryScreen()
        top = screen.geometry().height() - y - height
        return QRect(x, top, width, height).intersected(screen.availableVirtualGeometry())
    places = {each: pixels(each.geometry(), each.devicePixelRatio()) for each in QApplication.screens()}
    desktop = functools.reduce(QRect.united, places.values())
    area = QRect(x, desktop.height() - y - height, width, height)
    for screen, place in places.items():
        if place.contains(area.center()):
            scale = 1 / screen.devicePixelRatio()
            corner = place.topLeft() + (area.topLeft() - place.topLeft()) * scale
            return QRect(corner, area.size() * scale).intersected(screen.availableGeometry())
    return QRect()


def run(command_id: str) -> None:
    application.start()
    with undo.one_step():
        registry.run(command_id)


def run_soon(command_id: str) -> None:
    application.start()
    calls.remember_window()
    QTimer.singleShot(_MS_FOR_THE_MENU_TO_CLOSE, lambda: run(command_id))


def pump() -> float:
    """A modal dialog stays in here until it is answered, and Blender waits."""
    global _is_pumping
    if not _is_pumping:
        _is_pumping = True
        try:
            # Blender drops a timer that raises.
            with reporting(), calls.in_window(calls.artists_window()), undo.one_step():
                QApplication.processEvents()
                # Qt leaves these to an event loop of its own, and there is none.
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        finally:
            _is_pumping = False
    is_showing = any(window.isVisible() for window in QApplication.topLevelWindows())
    return _SECONDS_BETWEEN_TURNS if is_showing else _SECONDS_WHILE_NOTHING_SHOWS


def listen() -> None:
    if timer := create_shell().timer:
        timer.start(_MS_BETWEEN_LOOKS)
        changes.watch(True)
        if not bpy.app.timers.is_registered(pump):
            bpy.app.timers.register(pump, persistent=True)


def stop_listening() -> None:
    """The windows ask about unsaved work, though it is too late to keep Blender from quitting."""
    # Menus that a script registered are only removed as Python ends, after Qt has.
    if not (timer := create_shell().timer) or not isalive(timer):  # type: ignore[no-untyped-call]
        return
    for window in tool_window.open_windows.values():
        if window.isVisible() and not rna.BACKGROUND:
            window.close()
    for task in tasks.running:
        task.cancel()
    deadline = time.monotonic() + _SECONDS_FOR_WORK_TO_STOP
    while tasks.running and time.monotonic() < deadline:
        QApplication.processEvents()
        main_thread.run_waiting()
        time.sleep(_SECONDS_BETWEEN_TURNS)
    for widget in QApplication.topLevelWidgets():
        if type(widget).__module__.startswith("tannery."):
            widget.hide()
    timer.stop()
    changes.watch(False)
    if bpy.app.timers.is_registered(pump):
        bpy.app.timers.unregister(pump)
