"""Levels of detail of the selected meshes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from tannery.assets import lod_editing
from tannery.console.session import current_scene, selected_assets
from tannery.errors import TanneryError
from tannery.lods import levels
from tannery.lods.status import LodStatus
from tannery.model import Piece
from tannery.model.asset import UniqueNames
from tannery.project.notifications import notify


def generate_lods(
    ratios: Sequence[float] | None = None, *, reducer: str | None = None, keep_borders: bool | None = None
) -> list[LodStatus]:
    """Gives each selected mesh a level for each ratio of its triangles. The next export writes them.

    A setting that is not given stays as the mesh has it. Hand-made levels stay; `[]` removes the others.
    """
    plan = levels.Plan(ratios, reducer, keep_borders).checked()
    rows = _change("Generate LODs", plan.applied)
    tell_of_levels(rows)
    return rows


def tell_of_levels(rows: list[LodStatus]) -> None:
    for mesh in dict.fromkeys(row.mesh for row in rows):
        counts = ", ".join(f"{row.triangles:,}" for row in rows if row.mesh == mesh)
        notify("info", f"The levels of '{mesh}' have {counts} triangles.")


def set_lod_distances(distances: Sequence[float | None]) -> list[LodStatus]:
    """Metres for each level of the selected meshes, from LOD 1 on. None asks for a suggestion."""
    metres = levels.checked_distances(distances)
    return _change("Set LOD Distances", lambda piece, _: levels.with_distances(piece, metres))


def selected_lods() -> list[LodStatus]:
    """A row for each level of each selected mesh, LOD 0 first."""
    scene = current_scene()
    selection = scene.host.selection()
    return [
        row
        for asset in selected_assets(scene)
        if (meshes := lod_editing.chosen_meshes(scene, asset, selection))
        for row in lod_editing.lod_statuses(scene, asset, meshes)
    ]


def show_lod(level: int) -> None:
    """Shows that level of the selected meshes, or of every mesh if none is selected."""
    if not isinstance(level, int | np.integer) or level < 0:
        raise TanneryError(f"there is no LOD {level!r}", fix="Give a whole number. LOD 0 is the full mesh.")
    scene = current_scene()
    selection = scene.host.selection()
    chosen = [
        node
        for asset in scene.assets_of(selection)
        for node in lod_editing.chosen_meshes(scene, asset, selection)
    ]
    with scene.host.transaction("Show LOD"):
        # A mesh that has lost its last level may still be hidden.
        noted = [node for node, note in scene.lod_notes.items() if not note.level]
        bases = chosen or dict.fromkeys([*noted, *map(scene.base_of, scene.levels)])
        visible = lod_editing.show_level(scene, bases, level)
        if chosen:
            scene.host.select(visible)


def _change(label: str, change: Callable[[Piece, UniqueNames], Piece]) -> list[LodStatus]:
    scene = current_scene()
    selection, rows = scene.host.selection(), []
    with scene.host.transaction(label):
        for asset in selected_assets(scene):
            if meshes := lod_editing.chosen_meshes(scene, asset, selection):
                rows += lod_editing.change_lods(scene, asset, meshes, change)
    return rows
