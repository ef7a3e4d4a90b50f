"""A part's meshes at one level of detail, as triangles in the world."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tannery.character.subparts import PlacedMesh, placed_levels
from tannery.geometry.topology import corner_faces
from tannery.geometry.triangulation import triangulate
from tannery.model import Array, Asset, Piece


@dataclass(frozen=True, eq=False)
class Level:
    """What engines get of one piece or LOD, at rest."""

    piece: Piece
    placed: PlacedMesh
    points: Array  # (V, 3)
    corners: Array  # (T, 3) anticlockwise in the world, even if the piece is mirrored
    faces: Array  # (T,)

    @property
    def triangles(self) -> Array:
        """(T, 3) vertices."""
        vertices: Array = self.placed.mesh.corner_vertices[self.corners]
        return vertices

    def weights(self, joints: dict[str, int]) -> Array:
        """(V, len(joints) + 1) normalised. The last column is for what follows none of `joints`."""
        mesh, renames = self.placed.mesh, self.placed.renames
        columns = np.array([joints.get(renames.get(name, name), -1) for name in self.placed.joints] or [-1])
        table = np.zeros((mesh.vertex_count, len(joints) + 1), np.float32)
        if mesh.skin:
            np.add.at(table, (mesh.skin.vertices, columns[mesh.skin.groups]), mesh.skin.values)
        else:
            table[:, columns[0]] = 1
        table[table.sum(axis=1) <= 0, -1] = 1
        shares: Array = table / table.sum(axis=1, keepdims=True)
        return shares


def level_count(asset: Asset) -> int:
    return 1 + max((len(piece.lods) for piece in asset.pieces), default=0)


def levels_at(asset: Asset, lod: int) -> list[Level]:
    """A piece with fewer LODs gives its last."""
    chains: dict[PlacedMesh, list[tuple[Piece, PlacedMesh]]] = {}
    for piece, placed, first in placed_levels(asset):
        chains.setdefault(first, []).append((piece, placed))
    return [_level(*chain[min(lod, len(chain) - 1)]) for chain in chains.values()]


def _level(piece: Piece, placed: PlacedMesh) -> Level:
    mesh, world = piece.evaluated or placed.mesh, placed.world
    shaped = sum((s.weight * s.deltas for s in mesh.shapes.values() if s.weight), mesh.positions)
    points = np.asarray(shaped, np.float64) @ world[:3, :3].T + world[:3, 3]
    corners, faces = triangulate(mesh), corner_faces(mesh.face_sizes - 2)
    is_finite = np.isfinite(points).all(axis=1)
    sound = is_finite[mesh.corner_vertices[corners]].all(axis=1)
    corners = corners[sound, :: -1 if np.linalg.det(world) < 0 else 1]
    return Level(
        piece, replace(placed, mesh=mesh), np.where(is_finite[:, None], points, 0), corners, faces[sound]
    )
