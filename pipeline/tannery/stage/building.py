"""The watch mode as a toggle: the Stage's characters are kept built in an engine's content folder."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

from qtpy.QtCore import QObject, Qt, Signal

from tannery.character.list_build import Member, Options
from tannery.errors import TanneryError
from tannery.link.content import ContentFolder, keep_building
from tannery.link.watching import Watcher
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.ui import dialogs, preferences, wording
from tannery.ui.guarding import guarded, reporting
from tannery.ui.tasks import Task

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

TITLE = "Keep Building for the Engine"
REPLACE = "Replace Them"


class Building(QObject):
    _began = Signal(object)  # the files that someone else wrote

    def __init__(self, window: StageWindow) -> None:
        super().__init__(window)
        self.task: Task | None = None
        self._window = window
        self._folder: Path | None = None
        self._running: list[Path] = []
        self._overwrite = False
        tooltip = "Build the characters on the Stage into a folder, and again whenever their files change"
        self.action = window.add_action(f"{TITLE}...", self._toggle, "folder_sync", tooltip, menu="File")
        self.action.setCheckable(True)
        self._began.connect(self._offer_to_replace, Qt.ConnectionType.QueuedConnection)
        window.changed.connect(guarded(self._follow))
        window.closed.connect(guarded(self._stop))

    def _sources(self) -> list[Path]:
        actors, project = self._window.world.actors, self._window.project
        dnas = (
            one
            for one in actors
            if one.solution and one.solution.trace.item.slot == one.solution.trace.config.top
        )
        return sorted({path for one in dnas if project.contains(path := one.list_path or one.source)})

    def _toggle(self) -> None:
        if self._folder:
            self._stop()
            return
        self.action.setChecked(False)
        if not self._sources():
            raise TanneryError("There is no character on the Stage", fix="Open a DNA or a list first.")
        root = self._window.project.root
        key = f"stage.content_folder.{root.as_posix()}"
        start = Path(preferences.text(key) or root)
        if folder := dialogs.choose_folder(self._window, "The Engine's Content Folder", start):
            preferences.put(key, str(folder))
            self._folder = folder
            self.action.setChecked(True)
            notify("info", f"The characters on the Stage are kept built in {folder}.")
            self._follow()

    def _stop(self) -> None:
        self._folder, self._overwrite = None, False
        self.action.setChecked(False)
        self._follow()

    def _follow(self) -> None:
        """One task at a time: the next starts when the last has ended."""
        sources = self._sources() if self._folder else []
        if self.task:
            if sources != self._running or self._overwrite:
                self.task.cancel()
        elif sources and (folder := self._folder):
            self._running, overwrite, self._overwrite = sources, self._overwrite, False
            self.task = Task(TITLE, lambda task: self._build(task, sources, folder, overwrite))
            self.task.finished.connect(guarded(self._ended))
            self.task.start()

    def _ended(self) -> None:
        task, self.task = self.task, None
        if task and task.is_cancelled:
            self._follow()
        else:
            self._stop()

    def _build(self, task: Task, sources: list[Path], folder: Path, overwrite: bool) -> None:
        project = self._window.project
        with contextlib.closing(Watcher(project.root)) as watcher:
            content = ContentFolder(project, sources, folder, Options(), watcher, overwrite)
            _tell(content.update(track=task.track))
            kept = [error.file for error in content.errors if error.refusal == "hand_work" and error.file]
            if kept and not task.is_cancelled:
                self._began.emit(kept)
            keep_building(content, _tell, lambda: task.is_cancelled, task.track)

    def _offer_to_replace(self, files: list[Path]) -> None:
        with reporting():
            names = wording.listed([file.name for file in files])
            text = f"These files were edited, or made elsewhere. Replacing them keeps backups.\n\n{names}"
            if self._folder and dialogs.ask(self._window, TITLE, text, ["Keep Them", REPLACE]) == REPLACE:
                self._overwrite = True
                self._follow()


def _tell(members: list[Member]) -> None:
    if built := [member.name for member in members if member.status == "built"]:
        who = built[0] if len(built) == 1 else counted(len(built), "character")
        notify("info", f"Built {who} for the engine.")
