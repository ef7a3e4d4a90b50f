"""The progress of the newest running task, and a button that cancels it."""

from __future__ import annotations

from qtpy.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from tannery.ui import theme, widgets
from tannery.ui.tasks import Task, running


class TaskBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tasks: list[Task] = []
        self._label, self._bar = widgets.label(), QProgressBar()
        self._bar.setFixedSize(theme.lines(10), theme.lines(0.6))
        self._bar.setTextVisible(False)
        self.cancel_button = widgets.button("Cancel", self._cancel)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self._label, self._bar, self.cancel_button):
            row.addWidget(widget)
        self.hide()

    def start(self, task: Task) -> Task:
        self.tasks.append(task)
        task.progressed.connect(self._progressed)
        task.finished.connect(self._show_newest)
        task.start()
        self._show_newest()
        return task

    def _progressed(self, label: str, done: int, total: int) -> None:
        if self.tasks and self.sender() is self.tasks[-1] and not self.tasks[-1].is_cancelled:
            self._label.setText(f"{label}: {done:,} of {total:,}")
            self._bar.setRange(0, total)
            self._bar.setValue(done)

    def _show_newest(self) -> None:
        self.tasks = [task for task in self.tasks if task in running]
        self.setVisible(bool(self.tasks))
        if self.tasks:
            task = self.tasks[-1]
            self._label.setText("Cancelling..." if task.is_cancelled else f"{task.label}...")
            self.cancel_button.setEnabled(not task.is_cancelled)
            self._bar.setRange(0, 0)

    def _cancel(self) -> None:
        self.tasks[-1].cancel()
        self._show_newest()
