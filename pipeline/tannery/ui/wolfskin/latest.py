"""Quiet background work of which only the newest request matters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from qtpy.QtCore import QObject

from tannery.ui.guarding import reporting
from tannery.ui.tasks import Task

T = TypeVar("T")


class Latest(QObject):
    """One at a time. Nothing is delivered once its parent is gone."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: tuple[Callable[[], Any], Callable[[Any], object]] | None = None
        self._deliver: Callable[[Any], object] | None = None
        self._results: list[Any] = []
        self.delivers_all = False  # also what a newer request has overtaken, so that a drag shows as it goes

    def run(self, work: Callable[[], T], on_done: Callable[[T], object]) -> None:
        self._waiting = work, on_done
        self._start()

    def _start(self) -> None:
        if self._waiting and not self._deliver:
            (work, self._deliver), self._waiting, self._results = self._waiting, None, []
            task = Task("Looking", lambda _: work(), self._results.append)
            task.finished.connect(self._finished)
            task.start()

    def _finished(self) -> None:
        deliver, self._deliver = self._deliver, None
        if deliver and self._results and (self.delivers_all or not self._waiting):
            with reporting():
                deliver(self._results[0])
        self._start()
