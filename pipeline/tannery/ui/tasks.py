"""Long work on another thread. It touches no widget and no scene, and its result comes to the main thread."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from qtpy.QtCore import QObject, Qt, Signal

from tannery.ui.guarding import report, reporting

T = TypeVar("T")
_SECONDS_BETWEEN_REPORTS = 0.05

running: list[Task] = []


class Cancelled(BaseException):
    """Not an Exception, so that work which goes on past its errors still stops."""


class Task(QObject):
    """`work` gets the task, for `track`, `progress` and `is_cancelled`. Once cancelled, it has no result."""

    progressed = Signal(str, int, int)  # label, done, total
    finished = Signal()  # however it went
    _ended = Signal()

    def __init__(
        self,
        label: str,
        work: Callable[[Task], T],
        on_done: Callable[[T], object] | None = None,
        on_error: Callable[[BaseException], object] = report,
    ) -> None:
        super().__init__()
        self.label = label
        self.is_cancelled = False
        self._on_done, self._on_error = on_done, on_error
        self._result: Any = None
        self._error: BaseException | None = None
        self._reported = 0.0
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._run, args=(work,), name=f"Tannery: {label}", daemon=True)

    def start(self) -> Task:
        running.append(self)
        self._thread.start()
        return self

    def cancel(self) -> None:
        self.is_cancelled = True

    def stop_if_cancelled(self) -> None:
        if self.is_cancelled:
            raise Cancelled

    def progress(self, done: int, total: int, label: str = "") -> None:
        """Raises Cancelled, so call it only where the work may stop."""
        self.stop_if_cancelled()
        if done == total or time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            self.progressed.emit(label or self.label, done, total)

    def track(self, items: Sequence[T], label: str) -> Iterator[T]:
        for done, item in enumerate(items):
            self.progress(done, len(items), label)
            yield item

    def _run(self, work: Callable[[Task], object]) -> None:
        try:
            self._result = work(self)
        except BaseException as error:
            self._error = error
        self._ended.emit()

    def _deliver(self) -> None:
        self._thread.join()
        running.remove(self)
        # Its traceback holds this task. Freed by the collector, in whichever thread, PySide2 can crash.
        error, self._error = self._error, None
        with reporting():
            if error and not isinstance(error, Cancelled):
                self._on_error(error)
            elif self._on_done and not self.is_cancelled:
                self._on_done(self._result)
        self.finished.emit()


def stop_all(seconds: float = 30) -> None:
    """Before the program ends, so that no work is cut off in the middle of a step."""
    deadline = time.monotonic() + seconds
    for task in running:
        task.cancel()
    for task in running:
        task._thread.join(max(0, deadline - time.monotonic()))
