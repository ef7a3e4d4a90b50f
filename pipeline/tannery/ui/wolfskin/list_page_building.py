"""Building a list from its page."""

from __future__ import annotations

from pathlib import Path

from tannery.assets.storing import assets_in
from tannery.character.list_build import ListBuild, build_list
from tannery.project.notifications import notify
from tannery.ui import application
from tannery.ui.tasks import Task
from tannery.ui.wolfskin.edit_dialog import EditDialog, required
from tannery.ui.wolfskin.editor import Editor
from tannery.ui.wolfskin.plain_words import plain
from tannery.wolfskin.dna_list import name_of

_MOST_NAMED = 5
_MOST_LEVEL = 99


def ask_and_build(page: Editor) -> None:
    library, path = page.document.library, page.document.path
    project = library.project
    dialog = EditDialog(page, "Build List", "Only the characters that have changed are built again.", "Build")
    folder = dialog.folder("Folder", project.root / "build" / name_of(path), "Where the files go", project)
    clips = dialog.folder("Clips", None, "A clip, or a folder of them, for everyone to carry", project)
    level = dialog.whole("Level of detail", -1, -1, _MOST_LEVEL, "Build one level alone")
    level.setSpecialValueText("All")
    sheet = dialog.check("Render a contact sheet", True, "One picture of everyone. It needs Blender")
    overwrite = dialog.check("Replace builds that were edited by hand", False, "Otherwise they are kept")

    def start() -> None:
        target, with_sheet, replace = (
            project.resolve(required(folder)),
            sheet.isChecked(),
            overwrite.isChecked(),
        )
        carried = assets_in(project.resolve(clips.text().strip())) if clips.text().strip() else []
        only = None if level.value() < 0 else level.value()

        def work(task: Task) -> ListBuild:
            return build_list(
                library,
                path,
                target,
                clips=carried,
                level=only,
                overwrite=replace,
                sheet=with_sheet,
                track=task.track,
            )

        task = page.desk.run("Building", work, lambda built: _report(built, target))
        task.finished.connect(application.events().files_changed)

    dialog.run(start)


def _report(built: ListBuild, folder: Path) -> None:
    failures = [f"{member.name}: {plain(member.error)}" for member in built.members if member.error]
    warnings = [f"{member.name}: {warning}" for member in built.members for warning in member.warnings]
    warnings += [plain(built.sheet_error)] if built.sheet_error else []
    warnings += [f"{left.name} is no longer in the list, and its build stays." for left in built.leftovers]
    made, kept = (
        sum(member.status == status for member in built.members) for status in ("built", "unchanged")
    )
    notify("info", f"{made:,} built, {kept:,} unchanged and {len(failures):,} failed, in {folder}.")
    if failures:
        notify("error", _some(failures))
    if warnings:
        notify("warning", _some(warnings))


def _some(lines: list[str]) -> str:
    more = len(lines) - _MOST_NAMED
    return "\n".join(lines[:_MOST_NAMED]) + f"\nAnd {more:,} more." * (more > 0)
