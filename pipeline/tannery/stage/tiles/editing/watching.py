"""Reloads a level's files as they change."""

from __future__ import annotations

from qtpy.QtCore import QObject, QTimer
from qtpy.QtWidgets import QApplication

from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.stage.polling import Poller
from tannery.stage.tiles.bench import Bench
from tannery.ui.guarding import guarded

_RETRY_MS = 300


class Watching(QObject):
    def __init__(self, bench: Bench, since: float) -> None:
        """The files were read `since`."""
        super().__init__(bench)
        self._bench, self._since = bench, since
        self._poller = Poller(self, bench.window.project.root, self._reload)
        self._pictures = Poller(self, bench.window.project.root, bench.show_draft)
        self._later = QTimer(self)
        self._later.setSingleShot(True)
        self._later.timeout.connect(guarded(self._reload))

    def follow(self) -> None:
        draft = self._bench.draft
        self._poller.follow(draft.files, self._since)
        if draft.level.decals:
            self._pictures.follow([decal.image for decal in draft.level.decals], self._since)

    def stop(self) -> None:
        self._later.stop()
        self._poller.stop()
        self._pictures.stop()

    def _reload(self) -> None:
        # Not under a question, a save or a drag, each of which holds on to the draft as it is.
        if QApplication.activeModalWidget() or self._bench.window.viewport.is_pressed:
            self._later.start(_RETRY_MS)
            return
        if files := self._bench.draft.reload_changed():
            notify("info", f"Reloaded {files[0].name if len(files) == 1 else counted(len(files), 'file')}.")
