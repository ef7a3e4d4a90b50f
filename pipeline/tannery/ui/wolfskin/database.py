"""The project's Wolfskin files, kept up to date in the background."""

from __future__ import annotations

from pathlib import Path

from qtpy.QtCore import QObject, Signal

from tannery.project.project import Project
from tannery.ui.task_bar import TaskBar
from tannery.ui.tasks import Task
from tannery.ui.wolfskin.thumbnails import Thumbnails
from tannery.wolfskin.index import Entry, read_index


class Database(QObject):
    changed = Signal()

    def __init__(self, task_bar: TaskBar) -> None:
        super().__init__(task_bar)
        self.project: Project | None = None
        self.entries: dict[Path, Entry] = {}
        self.is_read = False
        self.thumbnails = Thumbnails(self)
        self._task_bar = task_bar
        self._task: Task | None = None
        self._again = False

    @property
    def is_reading(self) -> bool:
        return self._task is not None

    def open(self, project: Project | None) -> None:
        if self._task:
            self._task.cancel()
        self.project, self.entries, self.is_read = project, {}, False
        self.thumbnails.open(project)
        self.read()
        self.changed.emit()

    def read(self) -> None:
        """Only the first time shows progress: after that, it reads only the files that have changed."""
        self._again = self._task is not None
        if self._task or not (project := self.project):
            return
        known = self.entries

        def work(task: Task) -> dict[Path, Entry] | None:
            entries = read_index(project, known, task.track)
            return None if self.is_read and entries == known else entries

        self._task = Task("Reading the database", work, self._take)
        self._task.finished.connect(self._finished)
        (Task.start if self.is_read else self._task_bar.start)(self._task)

    def configs(self) -> list[Path]:
        return [entry.path for entry in self.entries.values() if entry.kind == "config" and not entry.error]

    def folder_for(self, config: Path, slot: str, usual: str) -> Path:
        """Where a slot's items are, if it has any yet."""
        fellows = (entry for entry in self.entries.values() if entry.slot == slot and entry.config == config)
        return next((entry.path.parent for entry in fellows), config.parent / usual)

    def _take(self, entries: dict[Path, Entry] | None) -> None:
        self.thumbnails.expire()
        if entries is not None:
            self.entries, self.is_read = entries, True
            self.changed.emit()

    def _finished(self) -> None:
        self._task = None
        if self._again:
            self.read()
        elif not self.is_read:
            self.changed.emit()
