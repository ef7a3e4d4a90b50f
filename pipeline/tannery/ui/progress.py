"""A small window for long work that belongs to no tool's window. The host stays usable meanwhile."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from qtpy.QtCore import Qt, QTimer
from qtpy.QtWidgets import QApplication, QDialog, QHBoxLayout, QProgressBar, QVBoxLayout

from tannery.errors import TanneryError
from tannery.ui import application, theme, widgets
from tannery.ui.guarding import report
from tannery.ui.tasks import Task

T = TypeVar("T")
_SHOWS_AFTER_MS = 400

windows: list[ProgressWindow] = []


class ProgressWindow(QDialog):
    def __init__(self, task: Task, can_stop: bool) -> None:
        shell = application.start()
        super().__init__(shell.parent_window())
        self._task, self.can_stop = task, can_stop
        self.setWindowTitle(task.label)
        self.setWindowIcon(theme.icon("progress_clock", "accent"))
        self.setWindowFlag(Qt.WindowType.WindowContextHelpButtonHint, False)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setMinimumWidth(theme.lines(26))
        self._label, self._bar = widgets.label(f"{task.label}...", wrap=True), QProgressBar()
        self._bar.setRange(0, 0)
        self._bar.setTextVisible(False)
        self._cancel = widgets.button("Cancel", self.reject, tooltip="Stop after the present step")
        self._cancel.setEnabled(can_stop)
        if not can_stop:
            self._cancel.setToolTip("This cannot be stopped half-way")
        row = QHBoxLayout()
        row.addWidget(self._bar, 1)
        row.addWidget(self._cancel)
        column = QVBoxLayout(self)
        column.addWidget(self._label)
        column.addLayout(row)
        self._delay = QTimer(self)
        self._delay.setSingleShot(True)
        self._delay.timeout.connect(self.show)
        self._delay.start(_SHOWS_AFTER_MS)
        task.progressed.connect(self._progressed)
        shell.adopt(self)
        windows.append(self)

    def reject(self) -> None:
        if self._cancel.isEnabled():
            self._task.cancel()
            self._cancel.setEnabled(False)
            self._label.setText("Cancelling...")

    def put_away(self) -> None:
        if self in windows:
            windows.remove(self)
            self._delay.stop()
            self.hide()
            self.deleteLater()

    def _progressed(self, label: str, done: int, total: int) -> None:
        if not self._task.is_cancelled:
            self._label.setText(f"{label}: {done + 1:,} of {total:,}" if done < total > 1 else label)
            self._bar.setRange(0, total if total > 1 else 0)
            self._bar.setValue(done)


def run(
    label: str,
    work: Callable[[Task], T],
    on_done: Callable[[T], object] | None = None,
    on_error: Callable[[BaseException], object] = report,
    *,
    writes: bool = True,
    can_stop: bool = True,
) -> Task:
    """The window shows only if the work takes a while, and is gone before anything is asked."""
    # What cannot be stopped changes the working copy, and two of those would trip over each other.
    for other in windows:
        if other.windowTitle() == label or not (can_stop or other.can_stop):
            raise TanneryError(f"'{other.windowTitle()}' is still going on", fix="Try again once it is done.")

    def done(result: T) -> None:
        window.put_away()
        if on_done:
            on_done(result)

    def failed(error: BaseException) -> None:
        window.put_away()
        on_error(error)

    def finished() -> None:
        window.put_away()
        if writes:
            application.events().files_changed.emit()
        application.events().scene_changed.emit()

    task = Task(label, work, done, failed)
    window = ProgressWindow(task, can_stop)
    task.finished.connect(finished)
    return task.start()


@contextmanager
def busy() -> Iterator[None]:
    """For work on the scene, which only the main thread may do."""
    QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    try:
        yield
    finally:
        QApplication.restoreOverrideCursor()
