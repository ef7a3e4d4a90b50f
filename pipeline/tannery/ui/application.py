"""Qt, started once in whichever host is running, and the events that all windows share."""

from __future__ import annotations

import functools
import importlib

from qtpy.QtCore import QObject, Signal

from tannery.console import session
from tannery.dcc_helpers import current_host, host_is_running
from tannery.ui.shell import Shell


class Events(QObject):
    project_changed = Signal()
    # Or may have. It comes often, so a window waits a moment and then looks, if it is showing.
    scene_changed = Signal()
    # A tool has written, moved or removed files of the project.
    files_changed = Signal()


@functools.cache
def events() -> Events:
    return Events()


@functools.cache
def start() -> Shell:
    """Call it before making any widget."""
    from tannery.ui import toasts

    shell: Shell = Shell()
    if host_is_running():
        shell = importlib.import_module(f"tannery_{current_host().name}.windows").create_shell()
    shell.start(lambda: events().scene_changed.emit())
    session.on_project_opened.append(lambda: events().project_changed.emit())
    toasts.start(shell)
    return shell
