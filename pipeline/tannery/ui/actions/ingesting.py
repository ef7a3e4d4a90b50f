"""Scenes into assets. Those that need Blender are read by one in a process of its own."""

from __future__ import annotations

from pathlib import Path

from tannery.assets.ingest import BLENDER_FORMATS, GLTF_FORMATS, Ingest
from tannery.project.files import require_folder
from tannery.project.notifications import Notification, notify
from tannery.project.plurals import counted
from tannery.project.source_control import one_command
from tannery.ui import dialogs, progress, wording
from tannery.ui.actions import common
from tannery.ui.form_dialog import FormDialog
from tannery.ui.tasks import Task

_SCENES = f"Scenes ({' '.join('*' + ending for ending in (*BLENDER_FORMATS, *GLTF_FORMATS))})"


def ingest() -> None:
    project = common.project()
    dialog = FormDialog("ingest", "Ingest", "package_variant")
    dialog.browse("scenes", "files", _SCENES)
    dialog.browse("folder", "folder", start=project.resolve(project.settings.asset_folder))

    def read() -> tuple[list[Path], Path]:
        dialog.path("scenes", "the scenes", existing=True)
        require_folder(folder := dialog.path("folder", "a folder for the assets"))
        return dialog.paths("scenes"), folder

    if answer := dialog.ask(read):
        _run(*answer, overwrite=False)


def _run(scenes: list[Path], folder: Path, overwrite: bool) -> None:
    def work(task: Task) -> tuple[Ingest, list[Notification]]:
        run = Ingest(folder, overwrite)
        with common.holding_back("file_taken") as refusals, one_command():
            for scene in task.track(scenes, "Ingesting"):
                run.add(scene)
        return run, refusals

    def done(result: tuple[Ingest, list[Notification]]) -> None:
        run, refusals = result
        written = counted(len(run.written), "file")
        notify(
            "info", f"Wrote {written} into {wording.short(folder)}; {len(run.unchanged):,} were up to date."
        )
        if files := common.files_of(refusals):
            text = (
                f"These exist already, and differ:\n\n{common.named(files)}\n\nReplacing them keeps backups."
            )
            if dialogs.ask(None, "Ingest Scenes", text, ["Keep Them", "Replace"]) == "Replace":
                _run(scenes, folder, overwrite=True)

    progress.run("Ingesting", work, done)
