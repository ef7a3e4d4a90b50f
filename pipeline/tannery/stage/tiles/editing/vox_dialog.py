"""Asks what a MagicaVoxel file is to become, and makes that."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from qtpy.QtWidgets import QRadioButton

from tannery.assets.storing import asset_path
from tannery.project import paths
from tannery.project.notifications import notify
from tannery.stage.tiles.editing import fields
from tannery.tiles import converting
from tannery.tiles.converting import LARGEST_SIZE, SMALLEST_SIZE
from tannery.tiles.draft import Draft
from tannery.tiles.slicing import MAX_SIDE
from tannery.tiles.vox.pieces import Pivot
from tannery.tiles.voxels import TRILE_SIDE, VOXEL_SIZE
from tannery.ui import dialogs, widgets, wording
from tannery.ui.automator import parts
from tannery.ui.checked_dialog import CheckedDialog
from tannery.ui.guarding import guarded
from tannery.ui.tasks import Task

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow


@dataclass(frozen=True)
class Conversion:
    vox: Path
    folder: Path
    is_sliced: bool
    side: int
    cell_size: float
    voxel_size: float
    pivot: Pivot
    watertight: bool
    is_placed: bool  # the triles, in the open level

    def run(self, window: StageWindow, task: Task, overwrite: bool) -> Path:
        """Gives the level or the asset."""
        project, vox, track = window.project, self.vox, task.track
        if self.is_sliced:
            sliced = converting.slice_file(
                project,
                vox,
                self.output,
                side=self.side,
                cell_size=self.cell_size,
                watertight=self.watertight,
                overwrite=overwrite,
                track=track,
            )
            notify("info", f"{vox.name}: {sliced}.")
            return sliced.level
        meshed = converting.mesh_file(
            project,
            vox,
            self.output,
            voxel_size=self.voxel_size,
            pivot=self.pivot,
            watertight=self.watertight,
            overwrite=overwrite,
            track=track,
        )
        notify("info", f"{vox.name}: {meshed}.")
        return meshed.path

    @property
    def output(self) -> Path:
        stem = self.vox.stem
        return (
            paths.resolve(paths.file_name(stem), self.folder)
            if self.is_sliced
            else asset_path(self.folder, stem)
        )


class VoxDialog(CheckedDialog):
    def __init__(self, window: StageWindow, vox: Path, draft: Draft | None, is_sliced: bool) -> None:
        super().__init__(window, "Add" if draft else "Open", 26)
        self.setWindowTitle(vox.name)
        self._vox, self._project = vox, window.project
        beside = (vox.parent, *([draft.path.parent] if draft else []))
        self._folder = next(filter(self._project.contains, beside), self._project.root)
        self.sliced, self.whole = (
            QRadioButton("Slice it into triles"),
            QRadioButton("Keep it as one art object"),
        )
        (self.sliced if is_sliced else self.whole).setChecked(True)
        self.side = fields.Number(float, 1, MAX_SIDE, decimals=0)
        self.cell_size = fields.Number(float, SMALLEST_SIZE, LARGEST_SIZE, 0.25)
        self.voxel_size = fields.Number(float, SMALLEST_SIZE, LARGEST_SIZE, 0.01, 6)
        self.side.put(TRILE_SIDE)
        self.cell_size.put(draft.level.cell_size if draft else 1.0)
        # In a level, a voxel is as large as a trixel.
        self.voxel_size.put(draft.level.cell_size / TRILE_SIDE if draft else VOXEL_SIZE)
        self.placed = fields.flag(
            "Also place them as in the model", "In the middle of the view, unless the level is empty"
        )
        self.watertight = fields.flag(
            "Watertight", "No corner lies on another face's edge. It takes more triangles"
        )
        self.stands = fields.flag("Pivot under its middle", "Or else at the origin of MagicaVoxel's scene")
        self.stands.setChecked(True)
        self._where = widgets.label(tone="muted", wrap=True)
        form = parts.form()
        form.addRow(self.sliced)
        form.addRow("Trixels a side", self.side)
        form.addRow("Cell size (m)", self.cell_size)
        form.addRow("", self.placed)
        self.placed.setHidden(not draft)
        self.cell_size.setReadOnly(bool(draft))
        form.addRow(self.whole)
        form.addRow("Voxel size (m)", self.voxel_size)
        form.addRow("", self.stands)
        self.body.addLayout(form)
        self.body.addWidget(self.watertight)
        self.body.addLayout(row := parts.row(self._where, widgets.button("Folder...", self._choose_folder)))
        row.setStretch(0, 1)
        self.sliced.toggled.connect(guarded(self._show))
        self._show()

    def conversion(self) -> Conversion:
        return Conversion(
            self._vox,
            self._folder,
            self.sliced.isChecked(),
            round(self.side.typed()),
            self.cell_size.typed(),
            self.voxel_size.typed(),
            "floor" if self.stands.isChecked() else "scene",
            self.watertight.isChecked(),
            self.placed.isChecked(),
        )

    def _choose_folder(self) -> None:
        self._folder = dialogs.choose_folder(self, "Write It To", self._folder) or self._folder
        self._show()

    def _show(self) -> None:
        for field in (self.side, self.placed):
            field.setEnabled(self.sliced.isChecked())
        self.cell_size.setEnabled(self.sliced.isChecked() and not self.cell_size.isReadOnly())
        for field in (self.voxel_size, self.stands):
            field.setEnabled(not self.sliced.isChecked())
        output = self.conversion().output
        verb = "Writes into" if self.sliced.isChecked() else "Replaces" if output.exists() else "Writes"
        self._where.setText(f"{verb} {wording.short(output)}")
