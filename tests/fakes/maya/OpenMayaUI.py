"""maya.OpenMayaUI. The main window is a real one, which never shows."""

from fakes.main_window import new_address
from maya._engine.interface import state


class _Pointer:
    """SWIG's, which has to be turned into a number."""

    def __init__(self, address):
        self._address = address

    def __int__(self):
        return self._address


class MQtUtil:
    @staticmethod
    def mainWindow():
        if state["batch"]:
            return None
        if state["widget"] is None:
            state["widget"] = new_address("MayaWindow")
        return _Pointer(state["widget"])
