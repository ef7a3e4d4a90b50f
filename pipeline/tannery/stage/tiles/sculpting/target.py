"""The piece of voxels under the cursor, where it stands in the level."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from tannery.errors import TanneryError
from tannery.geometry.transforms import transform_points
from tannery.model import Array, Piece
from tannery.stage.tiles.bench import Bench
from tannery.stage.tool import Pointer
from tannery.tiles import sculpting
from tannery.tiles.kit import Art
from tannery.tiles.remeshing import editable_voxels, with_voxels
from tannery.tiles.sculpting import Faces
from tannery.tiles.voxels import Voxels


@dataclass(frozen=True, eq=False)
class Target:
    bench: Bench
    path: Path
    piece_name: str
    matrix: Array

    @property
    def voxels(self) -> Voxels:
        """As they are now. Raises for a piece that cannot be sculpted."""
        found = _voxels(self._piece)
        if isinstance(found, TanneryError):
            raise TanneryError(found.cause, self.path, fix=found.fix)
        return found

    @property
    def may_grow(self) -> bool:
        """A trile keeps to its cell."""
        return all(trile.asset != self.path for trile in self.bench.draft.level.kit.values())

    def is_same(self, other: Target) -> bool:
        is_one_piece = (self.path, self.piece_name) == (other.path, other.piece_name)
        return is_one_piece and np.array_equal(self.matrix, other.matrix)

    def write(self, label: str, voxels: Voxels, gesture: object = None) -> None:
        if voxels is self.voxels:
            return
        if not voxels.cells.any():
            raise TanneryError("that would leave nothing of it", self.path, fix="Erase it in Place instead.")
        draft = self.bench.draft
        art = Art(with_voxels(draft.kit[self.path].asset, self._piece, voxels))
        draft.edit(label, kit={**draft.kit, self.path: art}, gesture=gesture)

    def cell_under(self, at: Pointer, voxels: Voxels, face: Faces) -> Array | None:
        """In the plane of that face."""
        origin, direction = self.bench.window.view.camera.ray(at.x, at.y)
        undo = np.linalg.inv(self.matrix)
        return sculpting.cell_in_plane(voxels, face, transform_points(undo, origin), undo[:3, :3] @ direction)

    def pixels(self, points: Array) -> Array:
        return self.bench.window.view.project(transform_points(self.matrix, points))

    @property
    def _piece(self) -> Piece:
        art = self.bench.draft.kit.get(self.path)
        if not art or not (piece := art.asset.piece(self.piece_name)):
            raise TanneryError(f"it no longer has '{self.piece_name}'", self.path)
        return piece


def aim(bench: Bench, at: Pointer) -> tuple[Target, Faces] | None:
    """The face under the cursor. Raises for one that cannot be sculpted."""
    pick = bench.scenery.pick(*bench.window.view.camera.ray(at.x, at.y))
    if not pick or not pick.path or pick.decal is not None:
        return None
    target = Target(bench, pick.path, pick.piece, pick.matrix)
    point = transform_points(np.linalg.inv(pick.matrix), pick.point)
    face = sculpting.face_at(target.voxels, point, pick.normal @ pick.matrix[:3, :3])
    return (target, face) if face else None


@lru_cache(maxsize=8)
def _voxels(piece: Piece) -> Voxels | TanneryError:
    try:
        return editable_voxels(piece)
    except TanneryError as error:
        return error
