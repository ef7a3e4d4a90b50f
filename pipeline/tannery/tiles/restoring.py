"""Restores any file. A voxel asset's texture is laid out for its mesh, so the two come back together."""

from __future__ import annotations

import contextlib
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from tannery import gamex
from tannery.assets import storing
from tannery.errors import TanneryError
from tannery.model import Asset, Image, Piece
from tannery.project import history
from tannery.project.files import read_bytes
from tannery.project.project import Project
from tannery.tiles.art import is_made_for
from tannery.tiles.kit import with_images
from tannery.tiles.meshing.record import record_of


def restore_file(project: Project, version: history.SavedVersion) -> None:
    """A texture that someone has painted on stays as it is."""
    made = _made_textures(version.original)
    storing.restore_file(project, version)
    for texture, data in _earlier_textures(project, _asset_in(version.original), made).items():
        history.save(project, texture, data)


def with_own_textures(project: Project, version: history.SavedVersion) -> history.SavedVersion:
    """For a scene. If its textures were made anew since, a recovery file that holds the ones that it had."""
    if not (made := _made_textures(version.original)):
        return version
    asset = gamex.read(version.path, version.original.parent if version.kind == "backup" else None).asset
    if not (earlier := _earlier_textures(project, asset, made)):
        return version
    images = {Image.at(path): Image(path.name, None, data) for path, data in earlier.items()}
    whole = storing.store_recovery(project, version.original, with_images(asset, images))
    return replace(version, kind="recovery", path=whole)


def _earlier_textures(project: Project, asset: Asset, replaceable: Collection[Path]) -> dict[Path, bytes]:
    found = {}
    for image, piece in _voxel_images(asset):
        if image.path and image.path in replaceable and not is_made_for(piece, image):
            for backup in history.saved_versions(project, image.path):
                data = read_bytes(backup.path, gamex.MAX_FILE_BYTES)
                if is_made_for(piece, Image(image.name, None, data)):
                    found[image.path] = data
                    break
    return found


def _made_textures(path: Path) -> set[Path]:
    """The files that hold what was made for the asset's voxels."""
    images = _voxel_images(_asset_in(path))
    return {image.path for image, piece in images if image.path and is_made_for(piece, image)}


def _voxel_images(asset: Asset) -> list[tuple[Image, Piece]]:
    return [
        (image, piece)
        for piece in asset.pieces
        if record_of(piece)
        for image in {each.image for slot in piece.materials if slot for each in slot.textures.values()}
    ]


def _asset_in(path: Path) -> Asset:
    """An empty one for any other kind of file."""
    with contextlib.suppress(TanneryError):
        if gamex.is_gamex_name(path):
            return gamex.read(path).asset
    return Asset(path.name)
