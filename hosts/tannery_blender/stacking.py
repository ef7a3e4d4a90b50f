"""Keeping Qt's windows above Blender's, and not above other programs'. Blender gives out no handle."""

from __future__ import annotations

import ctypes
import os
import sys
from typing import Any

from qtpy.QtCore import QEvent, QObject, Qt, QTimer
from qtpy.QtGui import QGuiApplication
from qtpy.QtWidgets import QWidget

_GWLP_HWNDPARENT = -8
_GW_OWNER = 4
_XA_WINDOW = 33
_XA_WM_TRANSIENT_FOR = 68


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
    """Qt resets a window's owner whenever it shows, just after the event."""

    def eventFilter(self, window: Any, event: QEvent) -> bool:
        is_showing = event.type() == QEvent.Type.Show
        # The system's own file dialogs leave Qt's unseen.
        if is_showing and not window.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen):
            QTimer.singleShot(0, self, lambda: _own(int(window.winId())))
        return False


def _own(window: int) -> None:
    if sys.platform == "win32":
        own_on_windows(ctypes.WinDLL("user32"), window)
    else:
        _own_on_x11(window)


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


def _own_on_x11(window: int) -> None:
    """By this process's oldest window that is not Qt's. With xcb, since an error in Xlib ends the process."""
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
            return
        root = xcb.xcb_setup_roots_iterator(pointer(xcb.xcb_get_setup(connection))).first[0]
        own = (
            each
            for each in numbers(root, b"_NET_CLIENT_LIST")
            if numbers(each, b"_NET_WM_PID") == [os.getpid()]
        )
        if owner := next((each for each in own if not QWidget.find(each)), None):
            value = ctypes.byref(number(owner))
            xcb.xcb_change_property(connection, 0, window, _XA_WM_TRANSIENT_FOR, _XA_WINDOW, 32, 1, value)
            # The server may drop a request whose sender has gone, so this waits for an answer.
            numbers(window, b"WM_TRANSIENT_FOR")
    finally:
        xcb.xcb_disconnect(connection)


class _Screens(ctypes.Structure):
    """xcb_screen_iterator_t. A screen begins with its root window."""

    _fields_ = (("first", ctypes.POINTER(ctypes.c_uint32)), ("left", ctypes.c_int), ("index", ctypes.c_int))
