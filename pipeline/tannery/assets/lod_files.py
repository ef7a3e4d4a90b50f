"""Changes the levels of detail in an asset's file, with no host."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from tannery import gamex
from tannery.assets import storing
from tannery.assets.textures import TexturePlan
from tannery.dcc_helpers.headless import convert_image
from tannery.errors import TanneryError, suggest
from tannery.lods.levels import Plan, Refresh, has_faces, with_distances
from tannery.model import Asset, Piece
from tannery.model.asset import UniqueNames
from tannery.project.notifications import notify
from tannery.project.project import project_for


def change_file(
    path: Path, plan: Plan, distances: Sequence[float | None] | None, meshes: Collection[str]
) -> tuple[Asset, bool]:
    """The asset, and whether its file changed. With no `meshes` named, it changes all of them."""

    def change(piece: Piece, names: UniqueNames) -> Piece:
        piece = plan.applied(piece, names)
        return piece if distances is None else with_distances(piece, distances)

    return change_meshes(path, meshes, change)


def change_meshes(
    path: Path,
    meshes: Collection[str],
    change: Callable[[Piece, UniqueNames], Piece],
    before_writing: Callable[[], object] = lambda: None,
) -> tuple[Asset, bool]:
    """As `change_file`. An exception from `before_writing` leaves the file as it is."""
    file = gamex.read(path)
    if file.version is None or not gamex.is_gamex_name(path):
        raise TanneryError("this is not a Gamex asset", path, fix="Make it one with 'tannery ingest'.")
    known = [piece.name for piece in file.asset.pieces if has_faces(piece)]
    if unknown := [name for name in meshes if name not in known]:
        raise TanneryError(f"it has no mesh '{unknown[0]}'", path, fix=suggest(unknown[0], known))
    if not known:
        return file.asset, False
    names = UniqueNames(level.name for level in file.asset.levels())

    def changed(piece: Piece) -> Piece:
        return change(piece, names) if piece.name in (meshes or known) else piece

    project = project_for(path)
    refresh = Refresh(project.settings)
    asset = refresh.asset(replace(file.asset, pieces=tuple(map(changed, file.asset.pieces))))
    before_writing()
    textures = TexturePlan(project, path.parent, convert_image)
    written = storing.store(project, path, asset, textures, file.digest, overwrite=False)[2]
    for warning in [*(f"{note}." for note in file.notes), *refresh.warnings]:
        notify("warning", f"{path}: {warning}")
    return asset, bool(written)
