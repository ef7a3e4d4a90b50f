"""Watches a few files for one feature of the window, and answers on the main thread."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from qtpy.QtCore import QObject, QTimer

from tannery.link.watching import Watcher
from tannery.ui.guarding import guarded

_POLL_SECONDS = 0.25


class Poller(QObject):
    def __init__(self, parent: QObject, root: Path, on_change: Callable[[], object]) -> None:
        super().__init__(parent)
        self._root, self._on_change = root, on_change
        self._watcher: Watcher | None = None
        self._timer = QTimer(self)
        self._timer.setInterval(round(_POLL_SECONDS * 1000))
        self._timer.timeout.connect(guarded(self._look))

    def follow(self, files: Iterable[Path], since: float) -> None:
        """A new one counts as changed if it was written `since`."""
        self._watcher = self._watcher or Watcher(self._root, events=False, poll_seconds=_POLL_SECONDS)
        self._watcher.follow(files, since)
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        if self._watcher:
            self._watcher.close()
        self._watcher = None

    def _look(self) -> None:
        if self._watcher and self._watcher.wait(0):
            self._on_change()
