"""The assets that a level places, and what their shapes hide."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from tannery import gamex
from tannery.geometry.transforms import is_identity, transform_points
from tannery.model import Array, Asset, Piece
from tannery.project.tracking import Track, untracked
from tannery.tiles.art import voxels_of
from tannery.tiles.level.model import Level
from tannery.tiles.voxels import Voxels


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

    def filling(self, cell_size: float) -> Array | None:
        """Its opaque trixels (n, n, n), if its voxels' box is exactly one cell."""
        if not (voxels := self.voxels):
            return None
        side = len(voxels.cells)
        fits = voxels.cells.shape == (side,) * 3 and voxels.pivot == (side / 2, 0, side / 2)
        return voxels.opaque if fits and np.isclose(voxels.size * side, cell_size) else None


Kit = Mapping[Path, Art]


def read_art(path: Path) -> Art:
    file = gamex.read(path)
    return Art(file.asset, file.digest)


def read_kit(level: Level, known: Kit | None = None, track: Track = untracked) -> Kit:
    """Every asset of the level. Those that are `known` are not read again."""
    known = known or {}
    return {path: known.get(path) or read_art(path) for path in track(level.assets, "Reading triles")}
