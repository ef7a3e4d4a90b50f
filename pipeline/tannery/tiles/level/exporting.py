"""A level as one glTF file for an engine. docs/levels.md specifies what it holds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tannery import gamex
from tannery.errors import TanneryError
from tannery.model import Array
from tannery.project import history
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.project.project import Project
from tannery.project.tracking import Track, untracked
from tannery.tiles.kit import Kit
from tannery.tiles.level import level_name
from tannery.tiles.level.checking import read_sound_kit, script_problems
from tannery.tiles.level.enclosing import enclosed
from tannery.tiles.level.model import Clause, Level, Script
from tannery.tiles.level.reading import read_level_file
from tannery.tiles.level.scene_writer import SceneWriter
from tannery.tiles.scripts.registry import ROLES, Role, available, clauses_of, entry_of


@dataclass(frozen=True)
class ExportReport:
    output: Path
    triles: int  # that are drawn
    enclosed: int  # that are left out, but for their collision
    art_objects: int
    decals: int
    triangles: int  # of all that is drawn

    def __str__(self) -> str:
        triles = counted(self.triles, "trile")
        triles += f" ({self.enclosed:,} enclosed left out)" if self.enclosed else ""
        others = (self.art_objects, "art object"), (self.decals, "decal"), (self.triangles, "triangle")
        return ", ".join([triles, *(counted(count, word) for count, word in others if count)])


def export_level(
    project: Project,
    level_path: Path,
    output: Path,
    *,
    plain: bool = False,
    keep_enclosed: bool = False,
    overwrite: bool = False,
    track: Track = untracked,
) -> ExportReport:
    """`plain` gives each trile a node, in place of EXT_mesh_gpu_instancing."""
    if gamex.is_gamex_name(output):
        raise TanneryError("an exported level is not a source asset", output, fix="Name it without '.gamex'.")
    if output.suffix.lower() != ".glb":
        raise TanneryError("a level is exported as binary glTF", output, fix="End the name in .glb.")
    file = read_level_file(level_path)
    level, kit = replace(file.level, scripts=_spelt_out(file.level.scripts)), read_sound_kit(file, track)
    for problem in script_problems(file):
        notify("warning", problem)
    dropped = np.zeros(len(level.triles), bool) if keep_enclosed else _always_enclosed(level, kit)
    writer = SceneWriter(level, kit, level_name(level_path), plain)
    history.save_generated(project, {output: writer.write(~dropped, track)}, overwrite)
    return ExportReport(
        output, writer.triles, int(dropped.sum()), len(level.art), len(level.decals), writer.triangles
    )


def _spelt_out(scripts: tuple[Script, ...]) -> tuple[Script, ...]:
    """With every default and in one letter case, so that an engine needs to know neither."""
    registry = available() if scripts else {}

    def whole(role: Role, clause: Clause) -> Clause:
        if not (entry := entry_of(registry, role, clause)):
            return clause
        optional = {key: each.default for key, each in entry.parameters.items() if not each.required}
        defaults = {key: value for key, value in optional.items() if value is not None}
        return Clause(entry.name, {**defaults, **clause.arguments, **entry.bound(clause)[0]})

    def rewritten(script: Script) -> Script:
        when, if_, do = (tuple(whole(role, each) for each in clauses_of(script, role)) for role in ROLES)
        return replace(script, triggers=when, conditions=if_, actions=do)

    return tuple(map(rewritten, scripts))


def _always_enclosed(level: Level, kit: Kit) -> Array:
    """A cell that a script changes may become a way in."""
    cells = level.grid.cells
    stays = np.ones(len(cells), bool)
    for low, high in _scripted_boxes(level):
        stays &= ((cells < low) | (cells > high)).any(axis=1)
    if stays.all():
        return enclosed(level, kit)
    triles = {(x, y, z): level.triles[x, y, z] for x, y, z in cells[stays].tolist()}
    flags = np.zeros(len(cells), bool)
    flags[stays] = enclosed(replace(level, triles=triles), kit)
    return flags


def _scripted_boxes(level: Level) -> Iterator[Array]:
    """(2, 3) the first and the last cell."""
    volumes = {volume.name: volume for volume in level.volumes}
    for action in (action for script in level.scripts for action in script.actions):
        name, arguments = action.name, action.arguments
        if name == "fill_volume" and (volume := volumes.get(str(arguments.get("volume")))):
            yield np.subtract([volume.low, volume.high], (0, 0.5, 0))
        elif name == "set_trile":
            cell = [arguments.get(axis, 0) for axis in "xyz"]
            if not any(isinstance(each, str) for each in cell):
                yield np.array([cell, cell], np.float64)
