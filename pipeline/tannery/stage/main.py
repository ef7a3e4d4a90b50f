"""Runs the Stage's window until it is closed."""

from __future__ import annotations

import signal
from collections.abc import Sequence
from pathlib import Path

from qtpy.QtWidgets import QApplication

from tannery.console import session
from tannery.project.project import project_folder
from tannery.stage.window import StageWindow
from tannery.ui import launcher, projects, tasks


def run(files: Sequence[Path] = ()) -> None:
    """In the project of the first file, or of the current folder, or else the last one."""
    launcher._start_qt()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    folder = next(filter(None, map(project_folder, [*files, Path.cwd()])), None)
    projects.switch_to(folder) if folder else projects.ensure_open()
    if library := session.current_library():
        window = StageWindow(library)
        window.show()
        for file in files:
            window.open(file)
        QApplication.exec_()  # type: ignore[call-arg]
    tasks.stop_all()
