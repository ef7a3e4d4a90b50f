"""Looks at assets one at a time, so that the host and the window get their turns in between."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from qtpy.QtCore import QObject, QTimer, Signal
from qtpy.QtWidgets import QApplication

from tannery.errors import TanneryError
from tannery.project.batch_tasks import explained
from tannery.ui import guarding
from tannery.ui.node_editor.file_source import FileSource
from tannery.ui.node_editor.rows import Details, Problem, Row, sentence
from tannery.ui.node_editor.scene_source import SceneSource
from tannery.ui.tasks import Task

_MS_BETWEEN_ASSETS = 10
_MS_BEHIND_A_DIALOG = 200


class Survey(QObject):
    """What it knows of an asset stays until it has looked again, so that nothing flickers."""

    learned = Signal()

    def __init__(self, parent: QObject, source: SceneSource | FileSource) -> None:
        super().__init__(parent)
        self.edited: dict[Hashable, bool] = {}
        self.details: dict[Hashable, Details] = {}
        self._source = source
        self._rows: dict[Hashable, Row] = {}
        # Dictionaries, as ordered sets.
        self._to_compare: dict[Hashable, None] = {}
        self._to_read: dict[Hashable, None] = {}
        self._task: Task | None = None
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(guarding.guarded(self._step))

    @property
    def is_busy(self) -> bool:
        return bool(self._to_compare or self._to_read or self._task)

    def follow(self, rows: Iterable[Row]) -> None:
        """Forgets the assets that have gone, and compares those that are new or have other nodes."""
        before, self._rows = self._rows, {row.key: row for row in rows}
        for table in (self.edited, self.details, self._to_compare, self._to_read):
            for key in table.keys() - self._rows.keys():
                del table[key]
        self.compare(row for row in self._rows.values() if before.get(row.key) != row)

    def compare(self, rows: Iterable[Row]) -> None:
        """Finds out whether they have edits, ahead of those that are waiting."""
        keys = (row.key for row in rows if row.asset and row.key in self._rows)
        self._to_compare = dict.fromkeys(keys) | self._to_compare
        self._go_on()

    def read(self, rows: Iterable[Row]) -> None:
        """Finds out their details, in place of those that are waiting."""
        self._to_read = dict.fromkeys(row.key for row in rows if row.key in self._rows)
        self._go_on()

    def stop(self) -> None:
        self._to_compare, self._to_read = {}, {}

    def _go_on(self) -> None:
        if self.is_busy and not self._task and not self._timer.isActive():
            self._timer.start(_MS_BETWEEN_ASSETS)

    def _step(self) -> None:
        # The command that asks may be halfway through changing the scene.
        if QApplication.activeModalWidget():
            self._timer.start(_MS_BEHIND_A_DIALOG)
            return
        if not (waiting := self._to_read or self._to_compare):
            return
        row, source = self._rows[next(iter(waiting))], self._source
        del waiting[row.key]
        try:
            if waiting is self._to_read:
                self._start_reading(row)
            elif isinstance(source, SceneSource):
                self.edited[row.key] = source.has_edits(row)
                self.learned.emit()
        except Exception as error:
            if not isinstance(source, SceneSource) or source.holds(row):
                self._failed(row, error)
        finally:
            self._go_on()

    def _start_reading(self, row: Row) -> None:
        work = self._source.read(row)
        self._task = Task(
            f"Checking {row.name}",
            lambda _: work(),
            lambda details: self._learn(row, details),
            lambda error: self._failed(row, error),
        )
        self._task.finished.connect(self._task_ended)
        self._task.start()

    def _task_ended(self) -> None:
        self._task = None
        self._go_on()

    def _learn(self, row: Row, details: Details) -> None:
        if row.key in self._rows:
            self.details[row.key] = details
            self.learned.emit()

    def _failed(self, row: Row, error: BaseException) -> None:
        """As a problem of the asset: a notification would come again at every look."""
        if not isinstance(error, TanneryError | OSError):
            guarding.report_bug(error)
        self.edited.setdefault(row.key, True)
        self._learn(
            row, Details((), (Problem(row.name, True, sentence(f"it cannot be read: {explained(error)}")),))
        )
