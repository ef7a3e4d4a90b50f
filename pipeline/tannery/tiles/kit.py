"""The assets that a level places, and what their shapes hide."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from tannery import gamex
from tannery.errors import TanneryError
from tannery.geometry.transforms import is_identity, transform_points
from tannery.model import Array, Asset, Image, Material, Piece
from tannery.project.notifications import notify
from tannery.project.tracking import Track, untracked
from tannery.tiles.art import piece_of, voxels_of
from tannery.tiles.boxing import boxes_of
from tannery.tiles.level.model import Level
from tannery.tiles.voxels import Voxels

UNREAD = "unread"  # the digest of a stand-in, which is never saved


@dataclass(frozen=True, eq=False)
class Art:
    """Any static asset. One that is not of voxels works too, but hides nothing and cannot be sculpted."""

    asset: Asset
    digest: str | None = None  # of the file that it was read from or saved as

    @cached_property
    def parts(self) -> list[tuple[Piece, Array]]:
        """Each piece that has a mesh, and its matrix within the asset."""
        matrices: dict[str | None, Array] = {None: np.eye(4)}
        for piece in self.asset.pieces:
            matrices[piece.name] = matrices[piece.parent] @ piece.transform
        return [(piece, matrices[piece.name]) for piece in self.asset.pieces if piece.final_mesh]

    @cached_property
    def box(self) -> Array:
        """(2, 3) in metres."""
        meshes = [(piece.final_mesh, matrix) for piece, matrix in self.parts]
        points = [transform_points(matrix, mesh.positions) for mesh, matrix in meshes if mesh]
        every = np.concatenate(points) if sum(map(len, points)) else np.zeros((1, 3))
        return np.array([every.min(0), every.max(0)], np.float64)

    @cached_property
    def voxels(self) -> Voxels | None:
        """If it is one piece of voxels, at its origin."""
        if len(self.parts) != 1 or not is_identity(self.parts[0][1]):
            return None
        return voxels_of(self.parts[0][0])

    @cached_property
    def shape(self) -> Array:
        """(B, 2, 3) in metres: the boxes that it collides as."""
        if not (voxels := self.voxels):
            return self.box[None]
        boxes: Array = (boxes_of(voxels.cells > 0) - np.array(voxels.pivot)) * voxels.size
        return boxes

    def filling(self, cell_size: float) -> Array | None:
        """Its opaque trixels (n, n, n), if its voxels' box is exactly one cell."""
        if not (voxels := self.voxels):
            return None
        side = len(voxels.cells)
        fits = voxels.cells.shape == (side,) * 3 and voxels.pivot == (side / 2, 0, side / 2)
        if not (fits and np.isclose(voxels.size * side, cell_size)):
            return None
        # Someone may have made the material see-through in a host.
        first = next(iter(self.parts[0][0].materials), None)
        opaque: Array = voxels.opaque & (not first or first.value("AlphaMode") == "OPAQUE")
        return opaque


Kit = Mapping[Path, Art]


def read_art(path: Path) -> Art:
    if path.suffix.lower() == ".vox":
        fix = "Make assets of it with Import MagicaVoxel File, 'tannery tiles mesh' or 'tannery tiles slice'."
        raise TanneryError("a level places assets, not MagicaVoxel files", path, fix=fix)
    file = gamex.read(path)
    return Art(file.asset, file.digest)


def read_kit(level: Level, track: Track = untracked) -> Kit:
    return {path: read_art(path) for path in track(level.assets, "Reading triles")}


def read_art_or_stand_in(path: Path, cell_size: float) -> Art:
    """A file that cannot be read is warned of and shows as a pink block, so that its level still opens."""
    try:
        return read_art(path)
    except TanneryError as error:
        notify("warning", error)
    pink = np.tile(np.array([255, 0, 255, 255], np.uint8), (256, 1))
    block = piece_of(gamex.asset_name(path), Voxels.trile(np.ones((1, 1, 1), np.uint8), pink, cell_size))
    return Art(Asset(block.name, (replace(block, host_data={}),)), UNREAD)


def image_files(asset: Asset) -> list[Path]:
    files = (texture.image.path for material in asset.materials() for texture in material.textures.values())
    return [file for file in dict.fromkeys(files) if file]


def with_images(asset: Asset, images: Mapping[Image, Image]) -> Asset:
    def changed(material: Material) -> Material:
        textures = {
            name: replace(texture, image=images.get(texture.image, texture.image))
            for name, texture in material.textures.items()
        }
        return replace(material, textures=textures)

    return asset.with_materials(changed) if images else asset
