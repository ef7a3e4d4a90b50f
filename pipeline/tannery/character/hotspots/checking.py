"""Whether a hotspots file fits its config, its bodies and its maps."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from tannery.character.hotspots import file_format
from tannery.character.hotspots.finding import files_for, painted, unknown_sliders
from tannery.character.hotspots.picking import Layout
from tannery.character.hotspots.regions import CHANNELS, LEVELS, HotspotFile
from tannery.character.part import Part
from tannery.errors import TanneryError
from tannery.model import Asset
from tannery.wolfskin import Library, Problem, SolvedMesh
from tannery.wolfskin.config import Config

# Of the skin's triangles. A soft brush leaves a little of many values along each border.
_STRAY = 0.005


def hotspot_problems(library: Library, path: Path, read: Callable[[Path], Asset | None]) -> list[Problem]:
    """`read` gives None for a mesh that cannot be read, which is a problem of its own."""
    file = file_format.read(library.project, path)
    problems = list(file.problems)
    if file.blocker:
        return problems
    config = library.config(file.config)
    problems += [Problem("error", error) for error in unknown_sliders(file, config)]
    warnings = [*_unreached(file, config), *_rivals(library, file, config)]
    layouts = []
    for mesh in dict.fromkeys(skin.mesh for skin in file.skins):
        if mesh.is_file() and (asset := read(mesh)):
            try:
                layouts.append(painted(file, [Part(SolvedMesh("", mesh, skin=True), asset)]))
            except TanneryError as error:
                return [*problems, Problem("error", error)]
    if layouts:
        warnings += _paint_problems(file, layouts)
    return problems + [Problem("warning", warning) for warning in warnings]


def _unreached(file: HotspotFile, config: Config) -> Iterator[TanneryError]:
    """A slider whose modifiers all have tags may be for another body."""
    reached = {term.slider for region in file.regions for term in region.terms}
    for name, slider in config.sliders.items():
        is_for_all = any(not modifier.tags for modifier in slider.modifiers)
        if name not in reached and is_for_all and not config.blend_of(name):
            fix = f'Add <X slot="{name}"/> or <Y slot="{name}"/> to a wedge.'
            yield TanneryError(f"no region moves the slider '{name}'", file.path, fix=fix)


def _rivals(library: Library, file: HotspotFile, config: Config) -> Iterator[TanneryError]:
    for skin in file.skins:
        for other in files_for(library.project, config, [skin.mesh], lambda _: None)[:1]:
            if other.path != file.path:
                cause = f"{library.project.relative(other.path)} is for {skin.mesh.name} too"
                yield TanneryError(cause, file.path, skin.line, "Only one is used: remove one <Skin>.")


def _paint_problems(file: HotspotFile, layouts: list[Layout]) -> Iterator[TanneryError]:
    for level in LEVELS:
        ids = np.concatenate([layout.sampled(level) for layout in layouts])
        counts, regions = np.bincount(ids, minlength=256), [r for r in file.regions if r.level == level]
        for region in (region for region in regions if not counts[region.id]):
            fix = f"Paint it with {CHANNELS[level]} at {region.id}, and large enough to cover a face."
            yield TanneryError(
                f"the region '{region.name}' is nowhere on the skin", file.path, region.line, fix
            )
        counts[[0, *(region.id for region in regions)]] = 0
        if counts.sum() > 10 * _STRAY * len(ids) or counts.max() > _STRAY * len(ids):
            cause = f"the map has {CHANNELS[level]} at {counts.argmax()}, which is no {level} region's id"
            fix = "Add that region, or paint with a hard brush and save without loss or a colour profile."
            yield TanneryError(cause, file.path, file.skins[0].line, fix)
