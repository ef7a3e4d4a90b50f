"""3ds Max's qtmax. The main window is a real one, which never shows."""

import functools

from qtpy.QtWidgets import QMainWindow
from qtpy.shiboken import wrapInstance

from fakes.main_window import new_address


@functools.cache
def _address():
    return new_address("QmaxApplicationWindow")


def GetQMaxMainWindow():
    return wrapInstance(_address(), QMainWindow)


def DisableMaxAcceleratorsOnFocus(widget, disable, /):
    widget.setProperty("NoMaxAccelerators", disable)
