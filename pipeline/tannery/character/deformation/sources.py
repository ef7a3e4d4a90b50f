"""Reads the files that the map commands work on."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tannery.assets.file_cache import FileCache
from tannery.character.deformation.surface import placed_meshes
from tannery.errors import TanneryError
from tannery.model import Asset
from tannery.project.notifications import notify


def read_meshes(path: Path) -> Asset:
    file = FileCache().read_bound(path)
    for note in file.notes:
        notify("warning", f"{path}: {note}.")
    if not placed_meshes(file.asset):
        raise TanneryError("it holds no mesh", path, fix="Name a body or a garment.")
    # Nodes of a plain glTF file may share a mesh, and each needs offsets of its own.
    return replace(file.asset, pieces=tuple(piece.with_meshes(replace) for piece in file.asset.pieces))


@contextlib.contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Gives errors about geometry the file that it came from."""
    try:
        yield
    except TanneryError as error:
        if error.file:
            raise
        raise TanneryError(error.cause, path, error.place, error.fix) from error
