"""Thumbnails, drawn in the background when something that shows one is painted."""

from __future__ import annotations

from collections import OrderedDict
from pathlib import Path

from qtpy.QtCore import QObject, QTimer, Signal
from qtpy.QtGui import QIcon, QPixmap

from tannery.character.thumbnails import thumbnail
from tannery.errors import TanneryError
from tannery.project.project import Project
from tannery.ui import guarding, theme
from tannery.ui.tasks import Task
from tannery.wolfskin import Library

_AT_ONCE = 4
_KEPT = 1000


class Thumbnails(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._library: Library | None = None
        self._icons: OrderedDict[Path, QIcon] = OrderedDict()
        self._fresh: set[Path] = set()
        self._wanted: dict[Path, None] = {}
        self._task: Task | None = None
        self._stand_in = theme.icon("cube_outline", "muted")
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._draw_some)

    def open(self, project: Project | None) -> None:
        self._library = Library(project) if project else None
        self._icons.clear()
        self.expire()

    def expire(self) -> None:
        """The old pictures show until each has been looked at again."""
        if self._task:
            self._task.cancel()
        self._fresh.clear()
        self.changed.emit()

    def icon(self, path: Path) -> QIcon:
        if path not in self._fresh:
            self._wanted[path] = None
            if not self._task:
                self._timer.start(0)
        if path not in self._icons:
            return self._stand_in
        self._icons.move_to_end(path)
        return self._icons[path]

    def _draw_some(self) -> None:
        # The rest are forgotten. Those that still show ask again, so rows that scrolled past cost nothing.
        paths, self._wanted = list(self._wanted)[:_AT_ONCE], {}
        if paths and not self._task and (library := self._library):
            self._task = Task(
                "Thumbnails", lambda _: {path: _png(library, path) for path in paths}, self._keep
            )
            self._task.finished.connect(self._finished)
            self._task.start()

    def _keep(self, drawn: dict[Path, bytes | None]) -> None:
        for path, data in drawn.items():
            pixmap = QPixmap()
            self._icons[path] = QIcon(pixmap) if data and pixmap.loadFromData(data) else self._stand_in
            self._fresh.add(path)
        while len(self._icons) > _KEPT:
            self._fresh.discard(self._icons.popitem(last=False)[0])

    def _finished(self) -> None:
        self._task, self._wanted = None, {}
        self.changed.emit()


def _png(library: Library, path: Path) -> bytes | None:
    try:
        return thumbnail(library, path)
    except (TanneryError, OSError):
        return None  # The item's page tells what is wrong.
    except Exception as error:
        guarding.report_bug(error)
        return None
