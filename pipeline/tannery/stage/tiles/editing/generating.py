"""Writes files in the background, and asks before it replaces someone's work."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from tannery.errors import TanneryError
from tannery.project.source_control import one_command
from tannery.ui import application, dialogs, wording
from tannery.ui.guarding import report
from tannery.ui.tasks import Task

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

T = TypeVar("T")


def generate(
    window: StageWindow,
    label: str,
    work: Callable[[Task, bool], T],
    on_done: Callable[[T], object],
    overwrite: bool = False,
) -> Task:
    """`work` is run again, and told to overwrite, if a file is in its way and the artist agrees."""

    def run(task: Task) -> T:
        with one_command():
            return work(task, overwrite)

    def done(result: T) -> None:
        application.events().files_changed.emit()
        on_done(result)

    def failed(error: BaseException) -> None:
        if overwrite or not (
            isinstance(error, TanneryError) and error.refusal in ("hand_work", "file_taken")
        ):
            report(error)
            return
        cause = wording.for_artists(str(TanneryError(error.cause, error.file)))
        text = f"{cause}\n\nReplacing it, and any others like it, keeps backups."
        if dialogs.ask(window, label, text, ["Keep It", "Replace"]) == "Replace":
            generate(window, label, work, on_done, overwrite=True)

    return window.task_bar.start(Task(label, run, done, failed))
