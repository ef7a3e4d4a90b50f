"""A MagicaVoxel file as one asset, or as triles and a level: the two jobs that every front end offers."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tannery import gamex
from tannery.assets.fixes import tidy_name
from tannery.assets.storing import asset_path
from tannery.errors import TanneryError
from tannery.model import Asset
from tannery.project import paths
from tannery.project.files import require_folder
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.project.project import Project
from tannery.project.tracking import Track, untracked
from tannery.tiles.art import asset_of
from tannery.tiles.level import SUFFIX
from tannery.tiles.level.model import Level, Placed, Trile
from tannery.tiles.level.writing import level_text
from tannery.tiles.sealing import Outputs
from tannery.tiles.slicing import MAX_SIDE, sliced, start_on
from tannery.tiles.vox import VoxScene, read_vox
from tannery.tiles.vox.objects import Block, joined, shown_objects, without_overlaps
from tannery.tiles.vox.pieces import Pivot, scene_asset, short_name
from tannery.tiles.voxels import TRILE_SIDE, VOXEL_SIZE, Voxels

SMALLEST_SIZE, LARGEST_SIZE = 0.001, 100.0  # metres
MAX_KIT_TRIANGLES = 4_000_000


@dataclass(frozen=True)
class MeshReport:
    path: Path
    objects: int
    voxels: int
    overlapping: int  # voxels that were left out, as a later object has their cells
    hidden: int  # objects that were left out
    triangles: int
    not_kept: tuple[str, ...]
    written: tuple[Path, ...]  # none if all was up to date

    def __str__(self) -> str:
        counts = (self.objects, "object"), (self.voxels, "voxel"), (self.triangles, "triangle")
        text = ", ".join(counted(*count) for count in counts)
        left_out = (self.hidden, "hidden object"), (self.overlapping, "overlapping voxel")
        rest = " and ".join(counted(*count) for count in left_out if count[0])
        return f"{text} ({rest} left out)" if rest else text


@dataclass(frozen=True)
class SliceReport:
    level: Path
    triles: tuple[Path, ...]
    cells: int
    triangles: int  # of each trile once
    not_kept: tuple[str, ...]
    written: tuple[Path, ...]

    def __str__(self) -> str:
        return f"{counted(len(self.triles), 'trile')} in {counted(self.cells, 'cell')}"


def mesh_file(
    project: Project,
    vox: Path,
    output: Path,
    *,
    voxel_size: float = VOXEL_SIZE,
    watertight: bool = False,
    merge: bool = False,
    keep_overlaps: bool = False,
    pivot: Pivot = "scene",
    layers: Collection[str] = (),
    hidden: bool = False,
    overwrite: bool = False,
    track: Track = untracked,
) -> MeshReport:
    """Without `overwrite`, refuses with "hand_work" or "file_taken" to replace what it did not make."""
    _require_size(voxel_size, "a voxel")
    if not gamex.is_gamex_name(output) or not gamex.asset_name(output):
        fix = f"Name it {output.name.partition('.')[0] or vox.stem}{gamex.SUFFIX}."
        raise TanneryError(f"an asset's file is its name and then {gamex.SUFFIX}", output, fix=fix)
    require_folder(output.parent)
    scene = read_vox(vox)
    shown = shown_objects(scene, layers, hidden)
    objects = shown if keep_overlaps or merge else without_overlaps(scene, shown)
    asset = scene_asset(
        scene,
        gamex.asset_name(output),
        objects,
        voxel_size=voxel_size,
        watertight=watertight,
        merge=merge,
        pivot=pivot,
        track=track,
    )
    outputs = Outputs(project, vox, output, overwrite)
    outputs.add_asset(output, asset)
    triangles = _triangles(asset)
    del asset  # Saving needs its memory for the old file.
    written = _save(outputs, scene)
    voxels = _voxel_count([joined(scene, list(shown.values()))] if merge else objects.values())
    overlapping = _voxel_count(shown.values()) - voxels
    unseen = len(shown_objects(scene, layers, hidden=True)) - len(shown)
    return MeshReport(output, len(objects), voxels, overlapping, unseen, triangles, scene.not_kept, written)


def slice_file(
    project: Project,
    vox: Path,
    folder: Path,
    *,
    side: int = TRILE_SIDE,
    cell_size: float = 1.0,
    watertight: bool = False,
    layers: Collection[str] = (),
    hidden: bool = False,
    overwrite: bool = False,
    track: Track = untracked,
) -> SliceReport:
    """The level is named after the file, and each trile also after its first cell. Refuses as `mesh_file`."""
    _require_size(cell_size, "a cell")
    if not 1 <= side <= MAX_SIDE:
        raise TanneryError(f"a trile cannot be {side} trixels a side", fix=f"Choose from 1 to {MAX_SIDE}.")
    require_folder(folder)
    scene = read_vox(vox)
    blocks = list(shown_objects(scene, layers, hidden).values())
    try:
        slices = sliced(blocks, scene.palette, side)
    except TanneryError as error:
        raise TanneryError(error.cause, vox, fix=error.fix) from None
    stem = tidy_name(short_name(vox.stem)) or "Trile"
    names = {cell: "_".join([stem, *map(str, cell)]) for cell in slices.triles}
    files = {cell: asset_path(folder, name) for cell, name in names.items()}
    path = paths.resolve(paths.file_name(vox.stem) + SUFFIX, folder)
    outputs, triangles = Outputs(project, vox, path, overwrite), 0
    for cell in track(list(names), "Meshing triles"):
        voxels = Voxels.trile(slices.triles[cell], scene.palette, cell_size)
        asset = asset_of(names[cell], voxels, watertight=watertight)
        outputs.add_asset(files[cell], asset)
        if (triangles := triangles + _triangles(asset)) > MAX_KIT_TRIANGLES:
            cause = f"its triles have more triangles together than the limit of {MAX_KIT_TRIANGLES:,}"
            raise TanneryError(cause, vox, fix="Fill its cavities, smooth it, or slice a part of it.")
    kit = {names[cell]: Trile(file) for cell, file in files.items()}
    triles = {cell: Placed(names[first], turns) for cell, (first, turns) in slices.placed.items()}
    outputs.add_level(path, level_text(Level(cell_size, kit, triles, start=start_on(slices)), path))
    written = _save(outputs, scene)
    return SliceReport(path, tuple(files.values()), len(triles), triangles, scene.not_kept, written)


def _require_size(metres: float, what: str) -> None:
    if not SMALLEST_SIZE <= metres <= LARGEST_SIZE:
        fix = f"Choose from {SMALLEST_SIZE:g} to {LARGEST_SIZE:g} metres."
        raise TanneryError(f"{what} cannot be {metres:g} m a side", fix=fix)


def _save(outputs: Outputs, scene: VoxScene) -> tuple[Path, ...]:
    written = tuple(outputs.save())
    if scene.not_kept:
        notify("warning", f"{scene.path}: not kept: {'; '.join(scene.not_kept)}.")
    return written


def _voxel_count(blocks: Iterable[Block]) -> int:
    return sum(int(np.count_nonzero(block.cells)) for block in blocks)


def _triangles(asset: Asset) -> int:
    return sum(piece.mesh.triangle_count for piece in asset.pieces if piece.mesh)
