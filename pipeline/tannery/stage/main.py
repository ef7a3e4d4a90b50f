"""Runs the Stage until its window is closed."""

from __future__ import annotations

import signal
from collections.abc import Callable, Sequence
from pathlib import Path

from qtpy import QT5
from qtpy.QtCore import QObject, Qt, Signal
from qtpy.QtWidgets import QApplication

from tannery.console import session
from tannery.project.project import project_folder
from tannery.stage.interrupting import Interrupter
from tannery.stage.window import StageWindow
from tannery.ui import application, launcher, projects, tasks, tool_window, welcome
from tannery.ui.collecting import collecting_here
from tannery.ui.guarding import guarded, reporting


class Program(QObject):
    """Keeps a window on the open project."""

    ended = Signal()

    def __init__(self, prepare: Callable[[StageWindow], None] | None = None) -> None:
        """`prepare` gets the first window, before it is shown."""
        super().__init__()
        self._prepare = prepare
        self.window: StageWindow | None = None
        self._files: Sequence[Path] = ()

    def begin(self, files: Sequence[Path], here: Path) -> bool:
        """In the files' project, or else the one `here`, or else the last. False if the user gave up."""
        self._files = files
        if folder := next(filter(None, map(project_folder, [*files, here])), None):
            projects.switch_to(folder)
        else:
            with reporting():
                projects.reopen_last()
        self._follow_project()
        # Later, since the command that opens a project belongs to the window that it replaces.
        application.events().project_changed.connect(
            self._project_changed, Qt.ConnectionType.QueuedConnection
        )
        return bool(self.window) or self._welcome()

    def _welcome(self) -> bool:
        before = set(tasks.running)
        with reporting():
            welcome.choose_project(show_demo=False)
        # The demo is made in the background, and may fail or be cancelled.
        making = set(tasks.running) - before
        for task in making:
            task.finished.connect(guarded(self._welcome_again))
        return bool(making or session.current_project())

    def _welcome_again(self) -> None:
        if not session.current_project() and not self._welcome():
            self.ended.emit()

    def _project_changed(self) -> None:
        with reporting():
            self._follow_project()

    def _follow_project(self) -> None:
        library, old = session.current_library(), self.window
        if not library or (old and old.library is library):
            return
        self.window = None
        if old:
            old.shut()
            old.world.remove(old.world.actors)
        self.window = window = StageWindow(library)
        # So that it is asked about unsaved work before another project opens.
        tool_window.open_windows[window.name] = window
        window.closed.connect(self._closed)
        prepare, self._prepare = self._prepare, None
        try:
            if prepare:
                prepare(window)
        except BaseException:
            self.window = None
            window.shut()
            self.ended.emit()
            raise
        window.show()
        window.open(*self._files)
        self._files = ()

    def _closed(self) -> None:
        if self.window:
            application.events().project_changed.disconnect(self._project_changed)
            self.ended.emit()


def run(files: Sequence[Path] = (), prepare: Callable[[StageWindow], None] | None = None) -> None:
    # Qt 5 is blurred on fine screens without it.
    if QT5:
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_EnableHighDpiScaling)
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_UseHighDpiPixmaps)
    launcher.start_qt()
    # Python's own handler would wait for Qt's loop to end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    QApplication.setQuitOnLastWindowClosed(False)
    program = Program(prepare)
    program.ended.connect(QApplication.exit)
    with collecting_here():
        if program.begin(files, Path.cwd()):
            Interrupter(lambda: program.window).setParent(program)
            QApplication.exec_()  # type: ignore[call-arg]
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        tasks.stop_all()
