"""3ds Max's qtmax. The main window is a real one, which never shows."""

import functools

from qtpy.QtWidgets import QMainWindow


@functools.cache
def GetQMaxMainWindow():
    return QMainWindow(objectName="QmaxApplicationWindow")


def DisableMaxAcceleratorsOnFocus(widget, disable, /):
    widget.setProperty("NoMaxAccelerators", disable)
