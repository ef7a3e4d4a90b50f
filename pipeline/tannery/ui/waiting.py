"""Work whose outcome the next step needs, such as a save, which may wait for a source control server."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from qtpy.QtCore import QEventLoop, Qt
from qtpy.QtWidgets import QApplication, QDialog, QProgressBar, QVBoxLayout

from tannery.ui import application, theme, widgets
from tannery.ui.tasks import Task

T = TypeVar("T")
_SECONDS_UNNOTICED = 0.25


def wait_for(label: str, work: Callable[[], T]) -> T:
    """Runs it on another thread. Windows go on painting, but take no input that could change its data."""
    outcome: Future[T] = Future()

    def run(_task: Task) -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    task = Task(label, run).start()
    if not wait([outcome], _SECONDS_UNNOTICED).done:
        notice, loop = _Notice(label), QEventLoop()
        task.finished.connect(loop.quit)
        notice.show()
        loop.exec_()
        notice.hide()
        notice.deleteLater()
    try:
        return outcome.result()
    finally:
        # An error's traceback holds this frame, and the cycle would leave the task to the collector.
        outcome = Future()


class _Notice(QDialog):
    def __init__(self, label: str) -> None:
        flags = Qt.WindowType.Dialog | Qt.WindowType.CustomizeWindowHint | Qt.WindowType.WindowTitleHint
        super().__init__(QApplication.activeWindow(), flags)
        self.setWindowTitle("Tannery")
        self.setModal(True)
        self.setMinimumWidth(theme.lines(22))
        bar, column = QProgressBar(), QVBoxLayout(self)
        bar.setRange(0, 0)
        bar.setTextVisible(False)
        column.addWidget(widgets.label(f"{label}...", wrap=True))
        column.addWidget(bar)
        application.start().adopt(self)

    def reject(self) -> None:
        """A check-out cannot be stopped half-way."""
