"""Keeping Qt's windows above Blender's, and not above other programs'. Blender gives out no handle."""

from __future__ import annotations

import ctypes
import functools
import os
import sys
from typing import Any

from qtpy.QtCore import QEvent, QObject, Qt, QTimer
from qtpy.QtGui import QGuiApplication, QWindow
from qtpy.QtWidgets import QWidget

_GWLP_HWNDPARENT = -8
_GW_OWNER = 4


def keep_above_blender(window: QWidget) -> None:
    """Wayland has no way to."""
    platform = QGuiApplication.platformName()
    if window.parentWidget():
        return
    if platform in ("windows", "xcb"):
        window.installEventFilter(_Owning(window))
    elif platform == "cocoa" and window.windowType() == Qt.WindowType.Window:
        window.setWindowFlag(Qt.WindowType.Tool)


class _Owning(QObject):
    """Qt sets a window's owner whenever it shows, so this does too."""

    def eventFilter(self, window: Any, event: QEvent) -> bool:
        is_showing = event.type() == QEvent.Type.Show
        # The system's own file dialogs leave Qt's unseen.
        if is_showing and not window.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen):
            if sys.platform == "win32":
                # Qt drops an owner that is not its own, just after this event.
                QTimer.singleShot(
                    0, self, lambda: own_on_windows(ctypes.WinDLL("user32"), int(window.winId()))
                )
            elif window.windowHandle() and (owner := _x11_window_of_blender()):
                window.windowHandle().setTransientParent(_foreign(owner))
        return False


def own_on_windows(user32: Any, window: int) -> None:
    handle, number = ctypes.c_void_p, ctypes.c_int
    user32.FindWindowExW.argtypes = [handle, handle, ctypes.c_wchar_p, ctypes.c_wchar_p]
    user32.GetWindow.argtypes = [handle, ctypes.c_uint]
    user32.GetWindowThreadProcessId.argtypes = [handle, handle]
    user32.SetWindowLongPtrW.argtypes = [handle, number, handle]
    user32.FindWindowExW.restype = user32.GetWindow.restype = handle
    found, process = None, ctypes.c_ulong()
    # From front to back. Preferences and the like have an owner, and would take ours along as they close.
    while found := user32.FindWindowExW(None, found, "GHOST_WindowClass", None):
        user32.GetWindowThreadProcessId(found, ctypes.pointer(process))
        if process.value == os.getpid() and not user32.GetWindow(found, _GW_OWNER):
            user32.SetWindowLongPtrW(window, _GWLP_HWNDPARENT, found)
            return


@functools.cache
def _foreign(window: int) -> QWindow:
    return QWindow.fromWinId(window)


def _x11_window_of_blender() -> int | None:
    """This process's oldest window that is not Qt's. Through xcb, since an error in Xlib ends the process."""
    xcb, pointer, number = ctypes.CDLL("libxcb.so.1"), ctypes.c_void_p, ctypes.c_uint32
    for name in ("connect", "get_setup", "intern_atom_reply", "get_property_reply", "get_property_value"):
        getattr(xcb, f"xcb_{name}").restype = pointer
    xcb.xcb_setup_roots_iterator.restype = _Screens
    free, connection = ctypes.CDLL(None).free, pointer(xcb.xcb_connect(None, None))

    def numbers(window: int, name: bytes) -> list[int]:
        asked = xcb.xcb_intern_atom(connection, 0, len(name), name)
        if not (atom := pointer(xcb.xcb_intern_atom_reply(connection, asked, None))):
            return []
        asked = xcb.xcb_get_property(
            connection, 0, window, ctypes.cast(atom, ctypes.POINTER(number))[2], 0, 0, 4096
        )
        free(atom)
        if not (reply := pointer(xcb.xcb_get_property_reply(connection, asked, None))):
            return []
        count = xcb.xcb_get_property_value_length(reply) // ctypes.sizeof(number)
        values = list((number * count).from_address(xcb.xcb_get_property_value(reply)))
        free(reply)
        return values

    try:
        if xcb.xcb_connection_has_error(connection):
            return None
        root = xcb.xcb_setup_roots_iterator(pointer(xcb.xcb_get_setup(connection))).first[0]
        own = (
            each
            for each in numbers(root, b"_NET_CLIENT_LIST")
            if numbers(each, b"_NET_WM_PID") == [os.getpid()]
        )
        return next((each for each in own if not QWidget.find(each)), None)
    finally:
        xcb.xcb_disconnect(connection)


class _Screens(ctypes.Structure):
    """xcb_screen_iterator_t. A screen begins with its root window."""

    _fields_ = (("first", ctypes.POINTER(ctypes.c_uint32)), ("left", ctypes.c_int), ("index", ctypes.c_int))
