"""Restores any file. A voxel asset's texture is laid out for its mesh, so the two come back together."""

from __future__ import annotations

from pathlib import Path

from tannery import gamex
from tannery.assets import storing
from tannery.errors import TanneryError
from tannery.model import Image, Piece
from tannery.project import history
from tannery.project.files import read_bytes
from tannery.project.project import Project
from tannery.tiles.art import is_made_for
from tannery.tiles.meshing.record import record_of


def restore_file(project: Project, version: history.SavedVersion) -> None:
    """A texture that someone has painted on stays as it is."""
    path = version.original
    made = _textures(path, are_made=True) if gamex.is_gamex_name(path) else {}
    storing.restore_file(project, version)
    for texture, piece in _textures(path, are_made=False).items() if made else ():
        for backup in history.saved_versions(project, texture) if texture in made else ():
            data = read_bytes(backup.path, gamex.MAX_FILE_BYTES)
            if is_made_for(piece, Image(texture.name, None, data)):
                history.save(project, texture, data)
                break


def _textures(path: Path, are_made: bool) -> dict[Path, Piece]:
    """The files of voxel pieces that hold, or do not hold, what was made for them."""
    try:
        return {
            image.path: piece
            for piece in gamex.read(path).asset.pieces
            if record_of(piece)
            for image in {each.image for slot in piece.materials if slot for each in slot.textures.values()}
            if image.path and is_made_for(piece, image) == are_made
        }
    except TanneryError:
        return {}
