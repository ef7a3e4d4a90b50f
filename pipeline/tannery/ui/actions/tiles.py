"""Voxel art into assets, and levels into the scene and the game."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from qtpy.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLabel, QSpinBox, QWidget

from tannery.assets.storing import asset_path
from tannery.console import tiles
from tannery.dcc_helpers import host_is_running
from tannery.errors import TanneryError
from tannery.project import paths
from tannery.project.files import require_folder
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.project.project import Project, find_project
from tannery.project.source_control import one_command
from tannery.tiles import converting
from tannery.tiles.converting import MeshReport, SliceReport
from tannery.tiles.level import SUFFIX, exporting, is_level_name, level_name
from tannery.tiles.vox.pieces import Pivot
from tannery.ui import application, dialogs, progress, wording
from tannery.ui.actions import assets, common
from tannery.ui.form_dialog import FormDialog
from tannery.ui.guarding import guarded, report
from tannery.ui.tasks import Task

T = TypeVar("T")
_LEVELS, _VOX = f"Levels (*{SUFFIX})", "MagicaVoxel (*.vox)"
_VOX_TITLE = "Import MagicaVoxel File"
_PIVOTS: tuple[Pivot, ...] = "scene", "floor", "center"  # as the form lists them
_OTHER_WORK = "hand_work", "file_taken"
_ASSET_FIELDS, _TRILE_FIELDS = ("voxel_size", "pivot", "merge"), ("side", "cell_size")


def import_level() -> None:
    for path in common.pick_files("Import Level", _LEVELS, many=False):
        _show_level(path)


def _show_level(path: Path) -> None:
    with progress.busy(), common.holding_back(*assets.IMPORT_QUESTIONS) as refusals:
        files = tiles.import_level(path)
    if assets.ask_about_kept("Import Level", refusals):
        # The file's version may have other pieces. The question about the rest is answered.
        with progress.busy(), common.holding_back(*assets.IMPORT_QUESTIONS):
            tiles.import_level(path)
    notify("info", f"Imported {level_name(path)}, with {counted(len(files), 'asset')}.")


def import_vox() -> None:
    project = common.project()
    dialog = FormDialog("import_vox", "Import", "cube_outline")
    source, into = dialog.browse("vox", "file", _VOX), dialog.browse("folder", "folder")
    kind, suggested = dialog.child(QComboBox, "kind"), ""

    def follow() -> None:
        nonlocal suggested
        is_sliced = bool(kind.currentIndex())
        for name in (*_ASSET_FIELDS, *_TRILE_FIELDS):
            for widget in (dialog.child(QWidget, name), *dialog.findChildren(QLabel, f"{name}_label")):
                widget.setEnabled(is_sliced == (name in _TRILE_FIELDS))
        if into.text() == suggested:
            # A model gives many triles, and so gets a folder of its own.
            own = [paths.file_name(vox.stem) for vox in dialog.paths("vox")[:1] if is_sliced]
            into.setText(
                suggested := wording.short(project.resolve(project.settings.asset_folder).joinpath(*own))
            )

    def read() -> Callable[..., MeshReport | SliceReport]:
        vox = dialog.path("vox", "a MagicaVoxel file", existing=True)
        require_folder(folder := dialog.path("folder", "a folder for the assets"))
        watertight, hidden, merge = (
            dialog.child(QCheckBox, name).isChecked() for name in ("watertight", "hidden_too", "merge")
        )
        if kind.currentIndex():
            side, size = (
                dialog.child(QSpinBox, "side").value(),
                dialog.child(QDoubleSpinBox, "cell_size").value(),
            )
            return partial(
                converting.slice_file,
                _project_of(folder),
                vox,
                folder,
                side=side,
                cell_size=size,
                watertight=watertight,
                hidden=hidden,
            )
        return partial(
            converting.mesh_file,
            _project_of(folder),
            vox,
            asset_path(folder, vox.stem),
            voxel_size=dialog.child(QDoubleSpinBox, "voxel_size").value(),
            pivot=_PIVOTS[dialog.child(QComboBox, "pivot").currentIndex()],
            merge=merge,
            watertight=watertight,
            hidden=hidden,
        )

    source.textChanged.connect(guarded(follow))
    kind.currentIndexChanged.connect(guarded(follow))
    follow()
    if convert := dialog.ask(read):
        _write(_VOX_TITLE, "Meshing voxels", convert, _converted)


def _converted(made: MeshReport | SliceReport) -> None:
    path = made.path if isinstance(made, MeshReport) else made.level
    notify("info", f"{wording.short(path)}: {made}.")
    if host_is_running() and isinstance(made, MeshReport):
        assets.import_files([path])
    elif host_is_running():
        _show_level(path)


def export_level() -> None:
    dialog = FormDialog("export_level", "Export", "cube_send")
    dialog.browse("level", "file", _LEVELS)
    dialog.browse("folder", "folder", start=common.project().root / "build")

    def read() -> Callable[..., exporting.ExportReport]:
        if not is_level_name(level := dialog.path("level", "a level", existing=True)):
            raise TanneryError("this is not a level", level, fix=f"Choose a {SUFFIX} file.")
        require_folder(folder := dialog.path("folder", "a folder for the game's file"))
        return partial(
            exporting.export_level,
            _project_of(folder),
            level,
            paths.resolve(f"{level_name(level)}.glb", folder),
            plain=not dialog.child(QCheckBox, "instanced").isChecked(),
            keep_enclosed=dialog.child(QCheckBox, "keep_enclosed").isChecked(),
        )

    def done(made: exporting.ExportReport) -> None:
        notify("info", f"Exported {wording.short(made.output)}: {made}.")

    if export := dialog.ask(read):
        _write("Export Level", "Exporting the level", export, done)


def _project_of(folder: Path) -> Project:
    return find_project(folder) or Project(folder)


def _write(
    title: str, label: str, job: Callable[..., T], on_done: Callable[[T], object], overwrite: bool = False
) -> None:
    """`job` takes `overwrite` and `track`. It runs again if it meets other work and the artist agrees."""

    def work(task: Task) -> T:
        with one_command():
            return job(overwrite=overwrite, track=task.track)

    def done(result: T) -> None:
        application.events().files_changed.emit()
        on_done(result)

    def failed(error: BaseException) -> None:
        if overwrite or not (isinstance(error, TanneryError) and error.file and error.refusal in _OTHER_WORK):
            report(error)
            return
        text = f"{wording.short(error.file)}: {error.cause}."
        text += "\n\nReplacing it, and any others like it, keeps backups."
        if dialogs.ask(None, title, text, ["Keep It", "Replace"]) == "Replace":
            _write(title, label, job, on_done, overwrite=True)

    progress.run(label, work, done, failed)
