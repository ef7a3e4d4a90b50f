"""maya.OpenMayaUI. The main window is a real one, which never shows."""

from qtpy.QtWidgets import QMainWindow
from qtpy.shiboken import getCppPointer

from maya._engine.interface import state


class _Pointer:
    """SWIG's, which has to be turned into a number."""

    def __init__(self, widget):
        self._address = getCppPointer(widget)[0]

    def __int__(self):
        return self._address


class MQtUtil:
    @staticmethod
    def mainWindow():
        if state["batch"]:
            return None
        if state["widget"] is None:
            state["widget"] = QMainWindow(objectName="MayaWindow")
        return _Pointer(state["widget"])
