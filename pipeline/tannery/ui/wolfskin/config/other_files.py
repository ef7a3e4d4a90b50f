"""Says which items and generators still use a name that the config has lost, and updates them."""

from __future__ import annotations

from pathlib import Path

from qtpy.QtWidgets import QHBoxLayout, QWidget

from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.ui import application, widgets
from tannery.ui.tasks import Task
from tannery.ui.wolfskin.config.session import ConfigSession
from tannery.wolfskin.index import name_of
from tannery.wolfskin.names import Rename, files_naming, follow_renames

_MOST_NAMED = 3


class OtherFiles(QWidget):
    def __init__(self, session: ConfigSession) -> None:
        super().__init__()
        self._session = session
        self._task: Task | None = None
        self._asked: list[Rename] = []
        self.stale: dict[Rename, list[Path]] = {}
        self.words = widgets.label("", "warning", wrap=True)
        about = "Save those files with the new name. Undo does not take this back: rename again instead"
        self._update = widgets.button("Update Them", self._follow, "file_sync_outline", about)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.words, 1)
        row.addWidget(self._update)
        application.events().files_changed.connect(self._search_again)
        self.hide()

    def refresh(self) -> None:
        if self._session.renames != self._asked:
            self._search_again()
        else:
            self._show(self.stale)

    def _search_again(self) -> None:
        page, config = self._session.page, self._session.config
        library, renames = page.document.library, self._session.renames
        self._asked = renames
        if self._task:
            self._task.cancel()
        self._show({rename: files for rename, files in self.stale.items() if rename in renames})
        if renames:
            self._task = page.background(
                "Searching other files",
                lambda task: files_naming(library, config, renames, task.track),
                self._show,
            )

    def _show(self, stale: dict[Rename, list[Path]]) -> None:
        self.stale = stale
        lines = [_line(rename, files) for rename, files in list(stale.items())[:_MOST_NAMED]]
        lines += [f"And {counted(len(stale) - _MOST_NAMED, 'more name')}."] * (len(stale) > _MOST_NAMED)
        can_follow, is_saved = any(rename.new for rename in stale), not self._session.page.document.modified
        lines += ["Save the config, then press Update Them."] * (can_follow and not is_saved)
        self.words.setText("\n".join(lines))
        self._update.setVisible(can_follow)
        self._update.setEnabled(is_saved)
        self.setVisible(bool(stale))

    def _follow(self) -> None:
        page, config, renames = self._session.page, self._session.config, list(self.stale)
        library = page.document.library

        def work(task: Task) -> None:
            updated = follow_renames(library, config, renames, task.track)
            notify("info", f"Updated {counted(len(updated), 'file')}.")

        # Should the user undo the rename after this, the files have to follow back.
        for rename in (rename for rename in renames if rename.new):
            self._session.note_rename(rename.kind, rename.new, rename.old)
        self._update.setEnabled(False)
        page.desk.run("Updating files", work).finished.connect(application.events().files_changed)


def _line(rename: Rename, files: list[Path]) -> str:
    names = ", ".join(map(name_of, files[:_MOST_NAMED])) + ", ..." * (len(files) > _MOST_NAMED)
    fate = f"is now {rename.new}" if rename.new else "is gone"
    uses = f"{counted(len(files), 'other file')} still use{'s' * (len(files) == 1)}"
    return f"The {rename.kind} {rename.old} {fate}, but {uses} it: {names}"
