"""Writes derived hotspots out as a file and its maps, for people to edit and paint."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import ndimage

from tannery import gamex
from tannery.character import pixels
from tannery.character.deformation.surface import Placed
from tannery.character.hotspots import file_format
from tannery.character.hotspots.charts import Pictures, picture_uvs
from tannery.character.hotspots.finding import derived, files_for, meshes_in, skins_of
from tannery.character.hotspots.picking import Layout
from tannery.character.hotspots.regions import LEVELS, HotspotFile, SkinMap
from tannery.character.part import Part
from tannery.character.workshop import Workshop
from tannery.errors import TanneryError
from tannery.geometry.raster import rasterise
from tannery.model import Array
from tannery.project import history, paths
from tannery.project.files import digest, file_digest
from tannery.project.notifications import notify
from tannery.project.project import Project
from tannery.project.source_control import one_command
from tannery.project.tracking import Track, untracked
from tannery.wolfskin import Solution
from tannery.wolfskin.reader import HOTSPOTS_SUFFIX

FOLDER = "hotspots"  # beside the config
_BLEED = 1 / 128  # of the map's side
_MOST_MISREAD = 0.1  # of a mesh's triangles


@dataclass(frozen=True)
class Written:
    file: HotspotFile
    changed: bool


def write_derived(
    project: Project,
    solutions: Sequence[Solution],
    size: int = 1024,
    overwrite: bool = False,
    track: Track = untracked,
) -> list[Written]:
    """One set for each body among the characters. None is written if one is refused."""
    workshop, bodies = Workshop(), dict[tuple[Path, ...], Solution]()
    for solution in solutions:
        skins = (mesh.path for mesh in solution.meshes.values() if mesh.skin)
        bodies.setdefault((solution.trace.config.path, *skins), solution)
    sets: dict[HotspotFile, dict[Path, bytes]] = {}
    for solution in track(list(bodies.values()), "Deriving"):
        file, contents = _derived_set(project, workshop, solution, size, {made.path for made in sets})
        sets[file] = contents
    files = {path: data for contents in sets.values() for path, data in contents.items()}
    for path, data in files.items():
        if not overwrite and file_digest(path) not in (None, digest(data)):
            fix = "To replace it with derived hotspots, pass --overwrite."
            raise TanneryError(
                "this exists already, and may hold hand work", path, fix=fix, refusal="hand_work"
            )
    with one_command():
        changed = history.save_all(project, files)
    return [Written(file, any(path in changed for path in contents)) for file, contents in sets.items()]


def _derived_set(
    project: Project, workshop: Workshop, solution: Solution, size: int, taken: set[Path]
) -> tuple[HotspotFile, dict[Path, bytes]]:
    config = solution.trace.config
    if not (skins := skins_of(workshop.shelf.parts(solution))):
        fix = 'Equip a body in a slot with skin="true".'
        raise TanneryError("the character has no skin to put hotspots on", solution.trace.item.path, fix=fix)
    layout = derived(workshop, solution)
    if not layout.regions:
        fix = "Add a <SliderSlot> with a modifier."
        raise TanneryError(f"no slider moves {skins[0].solved.path.name}", config.path, fix=fix)
    path = _home(project, solution, [part.solved.path for part in skins], taken)
    meshes = list(_unwrapped(layout, skins))
    if not meshes:
        fix = "Unwrap it, and export it. Derived hotspots work without UVs."
        raise TanneryError("the body has no UVs to paint a map in", skins[0].solved.path, fix=fix)
    entries, contents = [], {}
    for number, (source, placed) in enumerate(meshes, 1):
        ending = f"_{number}_{paths.file_name(placed.name)}" if len(meshes) > 1 else ""
        picture = paths.resolve(f"{path.name[: -len(HOTSPOTS_SUFFIX)]}{ending}.png", path.parent)
        contents[picture] = pixels.as_png(picture.stem, _map(layout, placed, source, size)).data or b""
        entries.append(SkinMap(source, picture, placed.name if len(layout.skin.meshes) > 1 else ""))
    file = HotspotFile(path, config.path, tuple(entries), tuple(layout.regions))
    return file, contents | {path: file_format.encode(project, file)}


def _home(project: Project, solution: Solution, meshes: list[Path], taken: set[Path]) -> Path:
    """The file that the body has already, or else one that no other body has."""
    config = solution.trace.config
    for file in files_for(project, config, meshes)[:1]:
        if any(skin.mesh not in meshes for skin in file.skins):
            line = next(skin.line for skin in file.skins if skin.mesh in meshes)
            cause = f"{meshes[0].name} has these hotspots already, and shares them with another body"
            fix = "For a set of its own, remove this <Skin> first."
            raise TanneryError(cause, file.path, line, fix)
        if file.path not in taken:
            return file.path
    name, number = gamex.asset_name(meshes[0]), 1
    path = paths.resolve(f"{FOLDER}/{name}{HOTSPOTS_SUFFIX}", config.path.parent)
    while path in taken or _is_anothers(project, path):
        number += 1
        path = paths.resolve(f"{name}_{number}{HOTSPOTS_SUFFIX}", path.parent)
    return path


def _is_anothers(project: Project, path: Path) -> bool:
    try:
        return any(skin.mesh.is_file() for skin in file_format.read(project, path).skins)
    except TanneryError:
        return False


def _unwrapped(layout: Layout, skins: Sequence[Part]) -> Iterator[tuple[Path, Placed]]:
    for part in skins:
        meshes = meshes_in(layout.skin, skins, part.solved.path)
        yield from ((part.solved.path, placed) for placed in meshes if placed.mesh.uv_sets)


def _map(layout: Layout, placed: Placed, source: Path, size: int) -> Array:
    """(size, size, 4) bytes."""
    rows = layout.skin.triangles[placed]

    def ids(triangles: Array, weights: Array) -> Array:
        return np.stack([layout.chart.ids(level, triangles, weights) for level in LEVELS], axis=1)

    seen, weights = rasterise(np.pad(picture_uvs(placed) * size, ((0, 0), (0, 0), (0, 1))), size)
    picture = np.zeros((size, size, 4), np.uint8)
    picture[..., 3] = 255
    for band in pixels.bands(size, size):
        inside = seen[band] >= 0
        picture[band][inside, :3] = ids(rows[seen[band][inside]], weights[band][inside])
    # A click on a seam reads a texel just outside its island.
    distances, (lines, columns) = ndimage.distance_transform_edt(seen < 0, return_indices=True)
    near = distances <= max(_BLEED * size, 2)
    picture[near] = picture[lines[near], columns[near]]
    middles = np.full((len(rows), 3), 1 / 3)
    misread = (Pictures(layout.skin, {placed: picture}).at(rows, middles) != ids(rows, middles)).any(axis=1)
    if misread.mean() > _MOST_MISREAD:
        cause = f"its map is wrong on {misread.mean():.0%} of the faces"
        fix = "Try a larger --size, or unwrap it so that only mirrored faces overlap."
        notify("warning", TanneryError(cause, source, f"mesh '{placed.name}'", fix))
    return picture
