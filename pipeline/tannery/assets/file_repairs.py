"""Validation of an asset's file, and the repairs that are safe with no host."""

from __future__ import annotations

from pathlib import Path

from tannery.assets import lod_files
from tannery.assets.file_cache import FileCache
from tannery.assets.validation import Finding, validate
from tannery.errors import TanneryError
from tannery.lods.levels import has_faces
from tannery.model import Asset
from tannery.project.project import project_for


def can_repair(asset: Asset, finding: Finding) -> bool:
    """Not a name, which other pieces and clips refer to, nor a hand-made level."""
    meshes = {piece.name for piece in asset.pieces if has_faces(piece)}
    return bool(finding.fix) and finding.check != "naming" and finding.piece in meshes


def repair(path: Path, finding: Finding) -> None:
    """The file may have changed since, so it is checked again. Generated levels follow the repair."""
    asset = FileCache().read_bound(path).asset
    same = (each for each in validate(asset, project_for(path).settings) if str(each) == str(finding))
    if not (fix := next((each.fix for each in same if can_repair(asset, each)), None)):
        raise TanneryError("it has changed since it was checked", path, fix="Look at its problems again.")
    lod_files.change_meshes(path, [finding.piece or ""], lambda piece, _names: fix.apply(piece))
