"""Asks the disk and source control about the assets' files, in the background."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from qtpy.QtCore import QObject, Signal

from tannery.errors import TanneryError
from tannery.project.files import file_digest
from tannery.project.source_control import FileStatus, operations
from tannery.ui import wording
from tannery.ui.node_editor.rows import Row
from tannery.ui.tasks import Task


@dataclass
class FileFacts:
    statuses: dict[Path, FileStatus] = field(default_factory=dict)
    missing: set[Path] = field(default_factory=set)
    newer: set[Path] = field(default_factory=set)  # changed on disk since the scene got them
    trouble: str = ""  # why source control did not answer


class Holders(QObject):
    """One question at a time, since a server may take long to say that it is away."""

    learned = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.facts = FileFacts()
        self.is_busy = False
        self._waiting: Sequence[Row] | None = None

    def ask(self, rows: Sequence[Row]) -> None:
        self._waiting = rows
        if not self.is_busy:
            self._ask_next()

    def _ask_next(self) -> None:
        rows, self._waiting = self._waiting, None
        self.is_busy = rows is not None
        if rows is not None:
            task = Task("Asking source control", lambda _: _facts(rows), self._learn)
            task.finished.connect(self._ask_next)
            task.start()

    def _learn(self, facts: FileFacts) -> None:
        self.facts = facts
        self.learned.emit()


def _facts(rows: Sequence[Row]) -> FileFacts:
    files = {row.path: row.digest for row in rows if row.path}
    facts = FileFacts(missing={path for path in files if not path.is_file()})
    present = [path for path in files if path not in facts.missing]
    try:
        facts.newer = {path for path in present if files[path] and files[path] != file_digest(path)}
        facts.statuses = {status.path: status for status in operations.status(present, lambda _: ())}
    except TanneryError as error:
        facts.trouble = wording.for_artists(str(error))
    return facts
