"""Moving a file or a folder, after showing what follows it."""

from __future__ import annotations

from pathlib import Path

from tannery import references
from tannery.console.items import carry_out
from tannery.project.moves import undo_interrupted
from tannery.ui import application, dialogs, progress, wording
from tannery.ui.actions import common
from tannery.ui.form_dialog import FormDialog
from tannery.ui.guarding import guarded
from tannery.ui.tasks import Task

_TITLE = "Move or Rename"


def move_file() -> None:
    project = common.project()
    dialog = FormDialog("move", "Continue", "file_move_outline", width=36)
    source = dialog.browse("source", "file", "All files (*)", common.selected_file())
    dialog.browse("source", "folder", button="browse_folder")
    target = dialog.browse("target", "folder", start=common.selected_file())

    def follow_source() -> None:
        if not target.isModified():
            target.setText(source.text())

    source.textChanged.connect(guarded(follow_source))

    def read() -> tuple[Path, str]:
        path = dialog.path("source", "a file or a folder", existing=True)
        dialog.path("target", "its new place")
        # Not resolved, which would lose a change of letter case and a closing slash.
        return path, dialog.text("target").strip('"')

    def work(task: Task) -> references.MovePlan:
        assert answer
        undo_interrupted(project)
        return references.move(project, *answer, dry_run=True, track=task.track)

    if answer := dialog.ask(read):
        progress.run("Looking for links", work, _confirm, writes=False)


def _confirm(plan: references.MovePlan) -> None:
    from tannery.ui.tool_window import open_windows

    text = f"Move {wording.short(plan.source)} to {wording.short(plan.target)}?\n\n"
    text += (
        f"These files follow it:\n{common.named(list(plan.edits))}"
        if plan.edits
        else "No link has to change."
    )
    if plan.warnings:
        text += "\n\n" + wording.listed([wording.for_artists(str(each)) for each in plan.warnings])
    # A window's unsaved copy would bring the old name back.
    if dialogs.ask(None, _TITLE, text, ["Move"]) and all(each.may_close() for each in open_windows.values()):
        with progress.busy():
            carry_out(plan)
        application.events().files_changed.emit()
