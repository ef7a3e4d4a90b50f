"""Ctrl+C in the terminal that started the Stage."""

from __future__ import annotations

import signal
from collections.abc import Callable

from qtpy.QtCore import QObject, QTimer
from qtpy.QtWidgets import QApplication

from tannery.stage.window import StageWindow
from tannery.ui.guarding import guarded

_LOOK_MS = 200


class Interrupter(QObject):
    """It is File > Quit. While a dialog is open, such as Quit's question, it ends the Stage unasked."""

    def __init__(self, window: Callable[[], StageWindow | None]) -> None:
        super().__init__()
        self._window, self._is_asked = window, False
        # Python hears of a signal only while it runs, which an idle Qt loop never lets it.
        self._timer = QTimer(self)
        self._timer.timeout.connect(guarded(self._look))
        self._timer.start(_LOOK_MS)
        signal.signal(signal.SIGINT, self._hear)

    def _hear(self, *_: object) -> None:
        self._is_asked = True
        # So that the next one ends a Stage that hangs.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def _look(self) -> None:
        if not self._is_asked:
            return
        self._is_asked, window = False, self._window()
        if window and not QApplication.activeModalWidget():
            signal.signal(signal.SIGINT, self._hear)
            # Not from here: a timer is silent until its slot has returned.
            QTimer.singleShot(0, window.close)
            return
        try:
            if window:
                window.shut()
        finally:
            signal.raise_signal(signal.SIGINT)
