"""Importing, exporting and restoring."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from tannery import gamex
from tannery.assets.exporter import Exporter
from tannery.assets.importer import Importer
from tannery.assets.review import SceneFinding, review
from tannery.assets.storing import assets_in
from tannery.console.session import current_scene, resolve_path, resolve_paths, selected_assets
from tannery.errors import TanneryError
from tannery.project import history, paths
from tannery.project.history import SavedVersion
from tannery.project.paths import PathLike
from tannery.project.project import project_for


def import_assets(paths: PathLike | Iterable[PathLike], *, discard_edits: bool = False) -> list[Path]:
    """Imports files or folders of assets, or updates them in place. Returns the files now in the scene.

    An asset with unexported edits is kept; with `discard_edits` they go to a recovery file instead.
    """
    given = resolve_paths(paths)
    files = [file for path in given for file in assets_in(path)]
    scene = current_scene()
    with scene.host.transaction("Import Assets"):
        imported = Importer(scene, discard_edits).import_files(files)
        if assets := [asset for path in imported if (asset := scene.asset_at(path))]:
            scene.host.select([node for asset in assets for node in asset.nodes if node not in scene.levels])
    return imported


def export_selected(folder: PathLike | None = None, *, overwrite: bool = False) -> list[Path]:
    """Writes the selected assets that changed, and returns the files written. New assets go to `folder`.

    `overwrite` also replaces a file that changed on disk or that belongs to another asset, keeping a backup.
    """
    scene = current_scene()
    return Exporter(
        scene, None if folder is None else resolve_path(folder, existing=False), overwrite
    ).export(selected_assets(scene))


def save_as(path: PathLike, *, overwrite: bool = False) -> list[Path]:
    """Writes the one selected asset to a new file, which is its file from then on."""
    scene = current_scene()
    assets = scene.assets_of(scene.host.selection())
    assets = [asset for asset in assets if asset.pieces] or assets
    if len(assets) != 1:
        raise TanneryError(f"{len(assets)} assets are selected", fix="Select the one to save.")
    target = as_asset_path(resolve_path(path, existing=False))
    return Exporter(scene, target.parent, overwrite).export(assets, target)


def as_asset_path(typed: Path) -> Path:
    if gamex.is_gamex_name(typed):
        return typed
    name = typed.stem if typed.suffix.lower() in (".glb", ".gamex") else typed.name
    return paths.resolve(name + gamex.SUFFIX, typed.parent)


def validate_selected() -> list[SceneFinding]:
    """What exporting the selection would find. Each finding has `select()`, and many can `fix()`."""
    scene = current_scene()
    return [finding for asset in selected_assets(scene) for finding in review(scene, asset)]


def saved_versions(path: PathLike) -> list[SavedVersion]:
    """The backups and recovery files of an asset, newest first."""
    asset = resolve_path(path)
    return history.saved_versions(project_for(asset), asset)


def restore(version: SavedVersion | PathLike) -> None:
    """Brings a saved version, or an asset's newest, into the scene. The next export writes it."""
    from tannery.tiles.restoring import with_own_textures

    if not isinstance(version, SavedVersion):
        asset = resolve_path(version)
        version = history.choose_version(project_for(asset), asset, 1)
    Importer(current_scene()).restore(with_own_textures(project_for(version.original), version))
