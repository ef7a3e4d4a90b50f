"""A host's main window. C++ made it, so a Python wrapper of it lasts only while someone holds that."""

from qtpy.QtUiTools import QUiLoader
from qtpy.shiboken import getCppPointer, invalidate


def new_address(name):
    window = QUiLoader().createWidget("QMainWindow", None, name)
    address = getCppPointer(window)[0]
    invalidate(window)
    return address
