"""What the windows ask of the program that they run in. A host's is `create_shell()` in its `windows`."""

from __future__ import annotations

from collections.abc import Callable

from qtpy.QtCore import QRect
from qtpy.QtGui import QGuiApplication
from qtpy.QtWidgets import QApplication, QWidget

from tannery.ui import screens, theme


class Shell:
    """As it is, it serves for no host at all."""

    def start(self, scene_changed: Callable[[], object]) -> None:
        """Makes Qt run, and calls back in the main thread after the scene or its selection has changed."""
        if not QApplication.instance():
            self._application = screens.new_application()
            theme.use_colors(theme.DARK)

    def parent_window(self) -> QWidget | None:
        return None

    def adopt(self, window: QWidget) -> None:
        """Prepares a window or a dialog that is about to show for the first time."""

    def work_area(self) -> QRect:
        """Where the artist is looking. Notifications go in its bottom right corner."""
        window = self.parent_window() or QApplication.activeWindow()
        # They would cover a small dialog's fields.
        while window and window.isModal() and (owner := window.parentWidget()):
            window = owner.window()
        if window and window.isVisible() and not window.isMinimized():
            return window.geometry().intersected(window.screen().availableGeometry())
        return QGuiApplication.primaryScreen().availableGeometry()
