"""A character's hotspots: those of the project's file for its body, or else derived ones."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from tannery.character.deformation.skin import SkinSurface
from tannery.character.deformation.surface import Placed, placed_meshes
from tannery.character.hotspots import file_format
from tannery.character.hotspots.charts import PaintedChart, Pictures, read_picture
from tannery.character.hotspots.deriving import derive
from tannery.character.hotspots.motions import motions
from tannery.character.hotspots.picking import Hotspots, Layout
from tannery.character.hotspots.regions import HotspotFile, SkinMap
from tannery.character.memo import Memo
from tannery.character.part import Part
from tannery.character.subparts import placed_levels
from tannery.character.workshop import Workshop
from tannery.errors import TanneryError, suggest
from tannery.model import Array
from tannery.project.notifications import notify
from tannery.project.paths import files_in
from tannery.project.project import Project, project_for
from tannery.wolfskin import Solution
from tannery.wolfskin.config import Config
from tannery.wolfskin.reader import HOTSPOTS_SUFFIX
from tannery.wolfskin.sliders import DeformationMap, SolvedSlider

_BODIES = 8
_derived: WeakKeyDictionary[Workshop, Memo[Layout]] = WeakKeyDictionary()


def for_character(workshop: Workshop, solution: Solution) -> Hotspots:
    """A file that cannot be used gives a warning, and derived hotspots."""
    parts = workshop.shelf.parts(solution)
    worn = {
        mesh: cage.world
        for part in parts
        for level, cage, _ in placed_levels(part.asset)
        if (mesh := level.final_mesh)
    }
    layout, skins = None, skins_of(parts)
    if skins:
        config = solution.trace.config
        for file in files_for(project_for(solution.trace.root), config, [s.solved.path for s in skins])[:1]:
            try:
                layout = painted(file, skins)
            except TanneryError as error:
                _pass_over(error)
            else:
                for problem in (*(p.error for p in file.problems), *unknown_sliders(file, config)):
                    notify("warning", problem)
    return Hotspots(layout or (derived(workshop, solution) if skins else None), worn, draggable(solution))


def skins_of(parts: Sequence[Part]) -> list[Part]:
    return [part for part in parts if part.solved.skin and placed_meshes(part.asset)]


def draggable(solution: Solution) -> dict[str, SolvedSlider]:
    """Not archetypes, whose values are shares of a blend."""
    slots = solution.trace.config.slots
    return {name: one for name, one in solution.sliders.items() if slots[name].kind == "SliderSlot"}


def _pass_over(error: TanneryError) -> None:
    cause = f"these hotspots are not used, because {error.cause}"
    notify("warning", TanneryError(cause, error.file, error.place, error.fix))


def files_for(
    project: Project,
    config: Config,
    meshes: Sequence[Path],
    unreadable: Callable[[TanneryError], None] = _pass_over,
) -> list[HotspotFile]:
    """Those with a map for any of the meshes. One with maps for more of them comes first."""
    found = {}
    for path in files_in(project.root, (HOTSPOTS_SUFFIX,)):
        try:
            file = file_format.read(project, path)
        except TanneryError as error:
            unreadable(error)
            continue
        count = len({skin.mesh for skin in file.skins}.intersection(meshes))
        if count and (file.config == config.path or not file.config.is_file()):
            found[file] = count
    return sorted(found, key=lambda file: -found[file])


def unknown_sliders(file: HotspotFile, config: Config) -> list[TanneryError]:
    known = [name for name, slot in config.slots.items() if slot.kind == "SliderSlot"]
    return [
        TanneryError(
            f"{config.path.name} has no slider '{term.slider}'",
            file.path,
            term.line,
            suggest(term.slider, known),
        )
        for region in file.regions
        for term in region.terms
        if term.slider and term.slider not in known
    ]


def painted(file: HotspotFile, skins: Sequence[Part]) -> Layout:
    if file.blocker:
        raise file.blocker
    skin = SkinSurface([part.asset for part in skins])
    maps: dict[Placed, Array] = {}
    # A map for one piece beats one for its whole file.
    for entry in sorted(file.skins, key=lambda entry: bool(entry.piece)):
        if meshes := meshes_in(skin, skins, entry.mesh):
            maps |= dict.fromkeys(_mapped(file, entry, meshes), _picture(file, entry.map, entry.line))
    maps = {placed: maps[placed] for placed in skin.meshes if placed in maps}
    highlights = {
        wedge.highlight: Pictures(skin, dict.fromkeys(maps, _picture(file, wedge.highlight, wedge.line)))
        for region in file.regions
        for wedge in region.wedges
        if wedge.highlight and wedge.highlight.is_file()
    }
    return Layout(skin, file.regions, PaintedChart(Pictures(skin, maps)), highlights, file.path)


def meshes_in(skin: SkinSurface, skins: Sequence[Part], path: Path) -> list[Placed]:
    own = {placed.mesh for part in skins if part.solved.path == path for placed in placed_meshes(part.asset)}
    return [placed for placed in skin.meshes if placed.mesh in own]


def derived(workshop: Workshop, solution: Solution) -> Layout:
    """For a character with a skin. The sliders' values and the clothes make no difference."""
    assets = tuple(part.asset for part in skins_of(workshop.shelf.parts(solution)))
    sliders = draggable(solution)
    effects = [modifier.effect for slider in sliders.values() for modifier in slider.modifiers]
    maps = [path for one in effects if isinstance(one, DeformationMap) for path in (one.path, one.robe)]
    ranges = tuple((name, one.low, one.high, one.modifiers) for name, one in sliders.items())

    def make() -> Layout:
        skin = SkinSurface(assets)
        offsets = _travels(workshop, solution, skin, sliders)
        return Layout(skin, *derive(skin.surface, motions(skin.surface, offsets, sliders)))

    key = (assets, ranges, workshop.shelf.digests.of(*maps))
    return _derived.setdefault(workshop, Memo(_BODIES)).get(key, make)


def _travels(
    workshop: Workshop, solution: Solution, skin: SkinSurface, sliders: Mapping[str, SolvedSlider]
) -> dict[str, Array]:
    """(P, 3) from each slider's low end to its high one, with all others at 0."""
    offsets_at, rest = workshop.skin_offsets(solution), dict.fromkeys(solution.sliders, 0.0)
    travels = {}
    for name, slider in sliders.items():
        low, high = (offsets_at(rest | {name: end}) for end in (slider.low, slider.high))
        travel = travels[name] = np.zeros_like(skin.surface.points)
        for placed, points in skin.points.items():
            travel[points] = placed.to_world(np.nan_to_num(high[placed.mesh] - low[placed.mesh]))
    return travels


def _mapped(file: HotspotFile, entry: SkinMap, meshes: Sequence[Placed]) -> list[Placed]:
    named = [placed for placed in meshes if entry.piece in ("", placed.name)]
    if not named:
        fix = suggest(entry.piece, [placed.name for placed in meshes])
        raise TanneryError(f"{entry.mesh.name} has no piece '{entry.piece}'", file.path, entry.line, fix)
    if not (unwrapped := [placed for placed in named if placed.mesh.uv_sets]):
        cause = f"the mesh '{named[0].name}' has no UVs for the map"
        raise TanneryError(cause, file.path, entry.line, "Unwrap it, and export it.")
    return unwrapped


def _picture(file: HotspotFile, path: Path, line: int) -> Array:
    try:
        return read_picture(path)
    except TanneryError as error:
        raise TanneryError(
            f"'{path.name}' cannot be used: {error.cause}", file.path, line, error.fix
        ) from None
