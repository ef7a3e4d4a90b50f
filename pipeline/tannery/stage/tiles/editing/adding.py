"""Brings assets into the open level: from files, from MagicaVoxel, or new."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from qtpy.QtWidgets import QLineEdit

from tannery import gamex
from tannery.assets.storing import asset_path
from tannery.errors import TanneryError
from tannery.project import paths
from tannery.project.notifications import notify
from tannery.stage.tiles.bench import Bench
from tannery.stage.tiles.editing import aiming, fields
from tannery.stage.tiles.editing.generating import generate
from tannery.stage.tiles.editing.vox_dialog import VoxDialog
from tannery.tiles import editing
from tannery.tiles.art import asset_of, is_watertight
from tannery.tiles.kit import Art, Kit, read_art, read_kit
from tannery.tiles.level.model import ArtObject, Level, Trile
from tannery.tiles.level.reading import read_level
from tannery.tiles.slicing import MAX_SIDE
from tannery.tiles.voxels import TRILE_SIDE, Voxels
from tannery.ui import wording
from tannery.ui.automator import parts
from tannery.ui.checked_dialog import CheckedDialog
from tannery.ui.tasks import Task

_KINDS = f"Assets and MagicaVoxel files (*{gamex.SUFFIX} *.vox)"
_CLAY = (186, 170, 150, 255)


class Adding:
    """`on_art` hears of each art object that is added."""

    def __init__(self, bench: Bench, on_art: Callable[[ArtObject], object] | None = None) -> None:
        self._bench, self._window, self._on_art = bench, bench.window, on_art

    @property
    def _level(self) -> Level:
        return self._bench.draft.level

    def triles(self) -> None:
        self._from_files(self._window.opener.ask("Add Triles", _KINDS, many=True), as_triles=True)

    def art(self) -> None:
        self._from_files(self._window.opener.ask("Add Art Object", _KINDS), as_triles=False)

    def vox(self, path: Path, as_triles: bool) -> Task | None:
        dialog = VoxDialog(self._window, path, self._bench.draft, as_triles)
        if not (conversion := dialog.ask(dialog.conversion)):
            return None

        def work(task: Task, overwrite: bool) -> tuple[Level | None, Kit]:
            made = conversion.run(self._window, task, overwrite)
            if not conversion.is_sliced:
                return None, {made: read_art(made)}
            level = read_level(made)
            return level, read_kit(level, track=task.track)

        def add(made: tuple[Level | None, Kit]) -> None:
            level, kit = made
            self._add_triles(level, kit, conversion.is_placed) if level else self._add_art(kit)

        return generate(self._window, f"Converting {path.name}", work, add)

    def invisible(self) -> None:
        name = editing.free_name("invisible", self._level.kit)
        self._bench.edit("Add Invisible Trile", editing.with_kind(self._level, name, Trile(None)))
        self._bench.choose(name)

    def new(self) -> None:
        dialog = CheckedDialog(self._window, "Make", 20)
        dialog.setWindowTitle("New Trile")
        name, side = QLineEdit(self._free_name("block")), fields.Number(float, 1, MAX_SIDE, decimals=0)
        name.setMaxLength(100)
        name.selectAll()
        side.put(TRILE_SIDE)
        dialog.body.addLayout(form := parts.form())
        form.addRow("Name", name)
        form.addRow("Trixels a side", side)
        name.setFocus()

        def read() -> tuple[str, int]:
            editing.require_name(typed := name.text().strip(), self._level.kit, "trile")
            if self._is_taken(path := self._path_for(typed)):
                raise TanneryError("there is an asset of this name", path, fix="Choose another name.")
            return typed, round(side.typed())

        if answer := dialog.ask(read):
            cells, palette = np.ones((answer[1],) * 3, np.uint8), np.tile(np.array(_CLAY, np.uint8), (256, 1))
            voxels = Voxels.trile(cells, palette, self._level.cell_size)
            self._make("New Trile", answer[0], Trile(None), voxels, watertight=False)

    def copy(self) -> None:
        name = self._bench.chosen_trile
        trile = self._level.kit[name]
        art = self._bench.draft.kit[trile.asset] if trile.asset else None
        if not (art and art.voxels):
            fix = "Copy its asset in the program that made it."
            raise TanneryError(f"'{name}' is not of voxels, so a copy could not be sculpted", fix=fix)
        self._make("Copy Trile", self._free_name(name), trile, art.voxels, is_watertight(art.parts[0][0]))

    def _make(self, label: str, name: str, like: Trile, voxels: Voxels, watertight: bool) -> None:
        """Its file is written when the level is saved."""
        path = self._path_for(name)
        art = Art(asset_of(gamex.asset_name(path), voxels, watertight=watertight))
        self._bench.edit(label, editing.with_kind(self._level, name, replace(like, asset=path)), {path: art})
        self._bench.choose(name)

    def _path_for(self, name: str) -> Path:
        return asset_path(paths.resolve("triles", self._bench.draft.path.parent), name)

    def _is_taken(self, path: Path) -> bool:
        return path.exists() or paths.fold(str(path)) in {paths.fold(str(own)) for own in self._level.assets}

    def _free_name(self, wanted: str) -> str:
        taken = list(self._level.kit)
        while self._is_taken(self._path_for(name := editing.free_name(wanted, taken))):
            taken.append(name)
        return name

    def _from_files(self, files: Sequence[Path], as_triles: bool) -> None:
        voxes = [file for file in files if file.suffix.lower() == ".vox"]
        for vox in voxes:
            self.vox(vox, as_triles)
        if not (assets := [file for file in files if file not in voxes]):
            return

        def add(kit: Kit) -> None:
            if not as_triles:
                self._add_art(kit)
                return
            kinds: dict[str, Trile] = {}
            for path, art in kit.items():
                kinds[editing.free_name(gamex.asset_name(path), kinds)] = Trile(path)
                self._warn_of_size(path, art)
            self._add_triles(Level(kit=kinds), kit, is_placed=False)

        self._window.run(
            "Reading assets",
            lambda task: {path: self._read(path) for path in task.track(assets, "Reading")},
            add,
        )

    def _read(self, path: Path) -> Art:
        art = read_art(path)
        if art.asset.kind != "static" or not art.parts:
            raise TanneryError("a level takes only static meshes", path, fix="Choose a trile or a prop.")
        if not self._window.project.contains(path):
            notify("warning", f"{path} is outside the project, so others will not have it.")
        return art

    def _warn_of_size(self, path: Path, art: Art) -> None:
        if (cells := np.ptp(art.box, axis=0).max() / self._level.cell_size) > 1.01:
            text = f"{wording.short(path)} is {cells:.3g} cells long. It may do better as an art object."
            notify("warning", text)

    def _add_triles(self, other: Level, kit: Kit, is_placed: bool) -> None:
        bench, level, at = self._bench, self._level, None
        if not bench.is_open:
            return
        if is_first := is_placed and not level.triles:
            level, at = replace(level, start=replace(level.start, position=other.start.position)), (0, 0, 0)
        elif is_placed:
            x, _, z = other.grid.cells.max(0) // 2
            at = editing.cell_of(np.subtract(aiming.middle(bench).free, (x, 0, z)))
        bench.edit("Add Triles", editing.with_level_added(level, other, at), kit)
        bench.choose(next(name for name, trile in self._level.kit.items() if trile.asset in kit))
        if is_first:
            self._window.frame([])

    def _add_art(self, kit: Kit) -> None:
        for path in kit if self._bench.is_open else ():
            art = aiming.set_down(ArtObject(gamex.asset_name(path), path), aiming.middle(self._bench), 0.5)
            level, art = editing.with_added(self._level, art)
            self._bench.edit("Add Art Object", level, kit)
            if self._on_art:
                self._on_art(art)
