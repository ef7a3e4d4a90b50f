"""Puts the Qt windows inside a fake host."""

import importlib
from contextlib import contextmanager
from unittest import mock

from qtpy.QtCore import QCoreApplication, QEvent

from tannery.ui import application, registry, tool_window


@contextmanager
def windows_in(host):
    """Use it inside `running_maya` or `running_max`. Yields the host's shell."""
    shell = importlib.import_module(f"tannery_{host.name}.windows").create_shell()
    shell.start(lambda: application.events().scene_changed.emit())
    with mock.patch.object(application, "start", lambda: shell), mock.patch.object(registry, "on_change", []):
        try:
            yield shell
        finally:
            # Before the host's window goes, and takes them along.
            while tool_window.open_windows:
                window = tool_window.open_windows.popitem()[1]
                window.hide()
                window.deleteLater()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
