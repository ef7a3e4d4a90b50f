"""Making, opening and saving jobs, with the questions that keep work from being lost."""

from __future__ import annotations

from pathlib import Path

from qtpy.QtWidgets import QWidget

from tannery import gamex
from tannery.automator.job import SUFFIX, job_name
from tannery.automator.job_document import JobDocument
from tannery.console.session import current_project
from tannery.errors import TanneryError
from tannery.project import paths
from tannery.project.source_control import warn_of_holders
from tannery.ui import application, dialogs
from tannery.ui.automator import parts
from tannery.ui.automator.state import JobState
from tannery.ui.tasks import Task
from tannery.ui.waiting import wait_for

_JOBS = f"Automator jobs (*{SUFFIX})"


class JobFiles:
    def __init__(self, window: QWidget, state: JobState) -> None:
        self._window, self._state = window, state

    def new(self) -> None:
        if not self.may_leave():
            return
        for take in dialogs.open_files(self._window, "Choose a Take", self._folder(), parts.MOTION_FILES):
            project = current_project()
            folder = take.parent if not project or project.contains(take) else self._folder()
            if path := self._ask_path("Name the New Job", folder / f"{gamex.asset_name(take)}{SUFFIX}"):
                self._save_first(JobDocument.new(path, take))

    def browse(self) -> None:
        for path in dialogs.open_files(self._window, "Open a Job", self._folder(), _JOBS):
            self.open(path)

    def open(self, path: Path) -> None:
        if self.may_leave():
            self._state.open(JobDocument.open(path))
            self._state.task_bar.start(Task("Asking source control", lambda _: warn_of_holders([path])))

    def save(self) -> bool:
        """False if the user backs out."""
        parts.finish_typing(self._window)
        document = self._state.document
        if overwrite := document.changed_outside():
            question = f"'{job_name(document.path)}' was changed outside this window since you opened it."
            answers = ["Save a Copy...", "Overwrite", "Discard Mine"]
            answer = (
                dialogs.ask(self._window, "Save Job", question, answers) if document.modified else answers[2]
            )
            if answer == answers[2]:
                self._state.reload()
                return True
            if answer != answers[1]:
                return answer is not None and self.save_as()
        _write(document, overwrite)
        self._state.changed.emit()
        application.events().files_changed.emit()
        return True

    def save_as(self) -> bool:
        parts.finish_typing(self._window)
        document = self._state.document
        start = document.path.with_name(f"{job_name(document.path)} copy{SUFFIX}")
        if path := self._ask_path("Save the Job As", start):
            self._save_first(document.copy_to(path))
        return path is not None

    def may_leave(self) -> bool:
        """Asks about unsaved work. What is discarded stays on show until something takes its place."""
        parts.finish_typing(self._window)
        if not self._state.is_open or not self._state.document.modified:
            return True
        question = f"Save the changes to '{job_name(self._state.document.path)}'?"
        answer = dialogs.ask(self._window, "Automator", question, ["Save", "Discard"])
        return self.save() if answer == "Save" else answer is not None

    def follow_disk(self) -> None:
        """A job with no edits follows its file. One that no longer reads is dealt with on saving."""
        state = self._state
        try:
            if state.is_open and not state.document.modified and state.document.changed_outside():
                state.reload()
        except TanneryError:
            return

    def _save_first(self, document: JobDocument) -> None:
        _write(document, overwrite=True)
        self._state.open(document)
        application.events().files_changed.emit()

    def _ask_path(self, title: str, start: Path) -> Path | None:
        if not (typed := dialogs.save_file(self._window, title, start, _JOBS)):
            return None
        if typed.name.lower().endswith(SUFFIX):
            return typed
        # The dialog has only asked about the name as it was typed.
        path = paths.resolve(typed.name.removesuffix(".toml").removesuffix(".job") + SUFFIX, typed.parent)
        question = f"There is already a job '{job_name(path)}' in that folder."
        return None if path.exists() and not dialogs.ask(self._window, title, question, ["Replace"]) else path

    def _folder(self) -> Path:
        project = current_project()
        return self._state.folder if self._state.is_open else project.root if project else Path.home()


def _write(document: JobDocument, overwrite: bool) -> None:
    wait_for(f"Saving {job_name(document.path)}", lambda: document.save(overwrite=overwrite))
