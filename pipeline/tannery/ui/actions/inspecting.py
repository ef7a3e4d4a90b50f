"""Reports on files: what one holds, what is wrong with them, and what uses one."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from qtpy.QtWidgets import QCheckBox

from tannery import references
from tannery.assets.description import describe, description_lines
from tannery.errors import TanneryError
from tannery.project.plurals import counted
from tannery.project.project import project_for
from tannery.tiles.level.checking import Checker, files_to_check
from tannery.ui import progress, wording
from tannery.ui.actions import common
from tannery.ui.form_dialog import FormDialog
from tannery.ui.report_window import Row, show_report
from tannery.ui.tasks import Task


def asset_info() -> None:
    selected = common.selected_file()
    for file in (
        [selected] if selected else common.pick_files("Asset Info", common.ASSETS_AND_GLTF, many=False)
    ):
        progress.run("Reading", partial(_describe, file), partial(_show_info, file), writes=False)


def _describe(file: Path, _task: Task) -> list[Row]:
    report = describe(file, project_for(file))
    pairs = (line.partition(": ") for line in description_lines(report))
    rows = [Row([what, wording.for_artists(facts)], file=file) for what, _, facts in pairs]
    return rows + [Row(["warning", warning], "warning", file) for warning in report["warnings"]]


def _show_info(file: Path, rows: list[Row]) -> None:
    show_report("Asset Info", wording.short(file), ["Part", "Details"], rows)


def check_project() -> None:
    root = common.project().root

    def work(task: Task) -> tuple[int, list[Row]]:
        checker, files = Checker(), files_to_check(root)
        found = {
            str(each.error): each for file in task.track(files, "Checking") for each in checker.check(file)
        }
        problems = sorted(found.values(), key=lambda each: each.severity != "error")
        return len(files), [_problem_row(each.severity, each.error) for each in problems]

    def show(result: tuple[int, list[Row]]) -> None:
        count, rows = result
        summary = f"Found {wording.tally(row.mark for row in rows)} in {counted(count, 'file')}."
        show_report("Check Project", summary, ["File", "Place", "Problem"], rows)

    progress.run("Checking the project", work, show, writes=False)


def where_used() -> None:
    project = common.project()
    dialog = FormDialog("where_used", "Find", "file_link_outline")
    dialog.browse("source", "file", "All files (*)", common.selected_file())
    dialog.browse("source", "folder", button="browse_folder")
    if not (path := dialog.ask(lambda: dialog.path("source", "a file or a folder"))):
        return
    indirect = dialog.child(QCheckBox, "indirect").isChecked()

    def show(uses: list[references.Use]) -> None:
        users = len({use.file for use in uses})
        summary = f"{wording.short(path)} is used by {counted(users, 'file') if users else 'nothing'}."
        rows = [
            Row([wording.short(use.file), _place(use.place), wording.short(use.used)], file=use.file)
            for use in uses
        ]
        show_report("Where Used", summary, ["File", "Place", "Uses"], rows)

    progress.run(
        "Looking for uses",
        lambda task: references.where_used(project, path, indirect=indirect, track=task.track),
        show,
        writes=False,
    )


def _problem_row(severity: str, error: TanneryError) -> Row:
    text = wording.for_artists(str(TanneryError(error.cause, fix=error.fix)))
    return Row(
        [wording.short(error.file) if error.file else "", _place(error.place), text], severity, error.file
    )


def _place(place: int | str | None) -> str:
    return f"line {place}" if isinstance(place, int) else place or ""
