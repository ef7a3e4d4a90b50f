"""Starting Qt. Where it finds no screen it ends the process, and with it a host's unsaved work."""

from __future__ import annotations

import ctypes
import os
import sys
from pathlib import Path

from qtpy.QtCore import QLibraryInfo
from qtpy.QtWidgets import QApplication

from tannery.errors import TanneryError


def new_application() -> QApplication:
    is_chosen = sys.platform != "linux" or os.environ.get("QT_QPA_PLATFORM")
    return QApplication(["Tannery", *([] if is_chosen else ["-platform", _linux_platform()])])


def _linux_platform() -> str:
    """X11 if it can be had: Wayland lets no window choose its place."""
    if os.environ.get("DISPLAY"):
        plugins = QLibraryInfo.location(QLibraryInfo.LibraryLocation.PluginsPath)  # type: ignore[attr-defined]
        try:
            ctypes.CDLL(str(Path(plugins, "platforms/libqxcb.so")))
        except OSError as error:
            if not os.environ.get("WAYLAND_DISPLAY"):
                fix = "Install that system library. 'tannery doctor' names its package."
                raise TanneryError(f"Qt cannot draw on this screen ({error})", fix=fix) from error
        else:
            return "xcb"
    if os.environ.get("WAYLAND_DISPLAY"):
        return "wayland"
    raise TanneryError("there is no screen for the windows", fix="Run this on a desktop, or set DISPLAY.")
