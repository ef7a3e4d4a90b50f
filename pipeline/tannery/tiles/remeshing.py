"""Gives a piece of an asset new voxels, and keeps all else that was done to it."""

from __future__ import annotations

from dataclasses import replace

from tannery.errors import TanneryError
from tannery.model import Asset, Material, Piece
from tannery.tiles.art import is_repainted, is_watertight, piece_of, voxels_of
from tannery.tiles.voxels import Voxels


def editable_voxels(piece: Piece) -> Voxels:
    """Raises if meshing them again would lose someone's work."""
    fix = "Go on with it in a host, or make a new one of a MagicaVoxel file."
    if not (voxels := voxels_of(piece)):
        raise TanneryError(f"'{piece.name}' is not of voxels, or its mesh was edited in a host", fix=fix)
    if is_repainted(piece):
        raise TanneryError(f"sculpting '{piece.name}' would lose the painting in its texture", fix=fix)
    if piece.lods:
        cause = f"sculpting '{piece.name}' would spoil its levels of detail"
        raise TanneryError(cause, fix="Delete them in a host first.")
    return voxels


def with_voxels(asset: Asset, old: Piece, voxels: Voxels) -> Asset:
    made = piece_of(old.name, voxels, watertight=is_watertight(old))
    new = replace(
        old,
        mesh=made.mesh and replace(made.mesh, properties=old.mesh.properties if old.mesh else {}),
        materials=tuple(slot and _like_before(slot, old) for slot in made.materials),
        host_data=old.host_data | made.host_data,
    )
    return replace(asset, pieces=tuple(new if piece is old else piece for piece in asset.pieces))


def _like_before(made: Material, old: Piece) -> Material:
    """With the name, roughness and so on that it had, and its picture under the same file name."""
    materials = [slot for slot in old.materials if slot]
    name = next((each.image.name for slot in materials for each in slot.textures.values()), None)
    textures = {
        key: replace(each, image=replace(each.image, name=name or each.image.name))
        for key, each in made.textures.items()
    }
    alike = (slot for slot in materials if not slot.shader and slot.textures.keys() == textures.keys())
    return replace(next(alike, made), textures=textures)
