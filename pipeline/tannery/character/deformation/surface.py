"""Meshes as one welded surface in the world, and points that ride on it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from tannery.character.deformation.nearest import WELD, NearestSearch
from tannery.geometry.closest import Closest
from tannery.geometry.skinning import world_matrices
from tannery.geometry.transforms import inverse, normalized, transform_points
from tannery.geometry.triangulation import triangulate
from tannery.model import Array, Asset, Mesh

Sparse = Any  # SciPy has no type annotations


@dataclass(frozen=True, eq=False)
class Placed:
    name: str
    mesh: Mesh
    world: Array

    @cached_property
    def points(self) -> Array:
        positions = np.nan_to_num(self.mesh.positions.astype(np.float64), posinf=0, neginf=0)
        return transform_points(self.world, positions)

    @cached_property
    def corners(self) -> Array:
        """(T, 3)"""
        return triangulate(self.mesh)

    @cached_property
    def triangles(self) -> Array:
        """(T, 3) vertices."""
        triangles: Array = self.mesh.corner_vertices[self.corners]
        return triangles

    def to_world(self, offsets: Array) -> Array:
        turned: Array = offsets @ self.world[:3, :3].T
        return turned

    def to_own(self, offsets: Array) -> Array:
        turned: Array = (offsets @ inverse(self.world)[:3, :3].T).astype(np.float32)
        return turned


def placed_meshes(asset: Asset) -> list[Placed]:
    """The final meshes of LOD 0 that have faces."""
    worlds = world_matrices(asset)
    meshes = ((piece.name, piece.final_mesh) for piece in asset.pieces)
    return [Placed(name, mesh, worlds[name]) for name, mesh in meshes if mesh and len(mesh.face_sizes)]


@dataclass(frozen=True, eq=False)
class Surface:
    points: Array  # (P, 3)
    triangles: Array  # (T, 3)

    @cached_property
    def size(self) -> float:
        return max(float(np.ptp(self.points, axis=0).max()), WELD)

    @cached_property
    def edges(self) -> Array:
        """(3 T, 2), once for each triangle that has them."""
        edges: Array = self.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
        return edges

    @cached_property
    def _face_normals(self) -> Array:
        a, b, c = (self.points[corner] for corner in self.triangles.T)
        normals: Array = np.cross(b - a, c - a)
        return normals

    @cached_property
    def areas(self) -> Array:
        """(P,) each point's share."""
        shares = np.linalg.norm(self._face_normals, axis=1) / 6
        return np.bincount(self.triangles.ravel(), np.repeat(shares, 3), len(self.points))

    @cached_property
    def normals(self) -> Array:
        faces, bins = np.repeat(normalized(self._face_normals), 3, axis=0), self.triangles.ravel()
        return normalized(np.stack([np.bincount(bins, axis, len(self.points)) for axis in faces.T], axis=1))

    @cached_property
    def nearest(self) -> NearestSearch:
        return NearestSearch(self.points, self.triangles)

    def carrier(self, places: Closest) -> Sparse:
        """(N, P) takes values at the surface's points to the N places."""
        starts = np.arange(len(places.triangles) + 1) * 3
        entries = places.weights.ravel().copy(), self.triangles[places.triangles].ravel(), starts
        return sparse.csr_matrix(entries, (len(places.triangles), len(self.points)))

    def heights(self, points: Array, places: Closest) -> tuple[Array, Array]:
        """(N,) how far outside the surface each point is, and (N, 3) the way out."""
        carrier = self.carrier(places)
        gaps, normals = points - carrier @ self.points, normalized(carrier @ self.normals)
        heights = np.copysign(places.distances, np.einsum("ni,ni->n", gaps, normals))
        apart = np.abs(heights) > WELD
        normals[apart] = gaps[apart] / heights[apart, None]
        return heights, normals


def welded(meshes: Sequence[Placed]) -> tuple[Surface, list[Array]]:
    """One point for each position, so that no seam can crack, and each mesh's (V,) points."""
    positions = np.concatenate([placed.points for placed in meshes])
    # Exact copies go first, as a heap of them would make a great many pairs.
    distinct, copies = np.unique(np.ascontiguousarray(positions).view("V24"), return_inverse=True)
    distinct = distinct.view(np.float64).reshape(-1, 3)
    groups = islands(len(distinct), KDTree(distinct).query_pairs(WELD, output_type="ndarray"))
    groups = groups[copies.ravel()]
    points = np.zeros((groups.max() + 1, 3))
    points[groups] = positions
    own = np.split(groups, np.cumsum([len(placed.points) for placed in meshes])[:-1])
    triangles = [
        # A mirror turns faces inside out.
        ids[placed.triangles][:, :: -1 if np.linalg.det(placed.world) < 0 else 1]
        for ids, placed in zip(own, meshes, strict=True)
    ]
    return Surface(points, np.concatenate(triangles)), own


def islands(count: int, edges: Array) -> Array:
    """(count,) a number for each connected set of points."""
    graph = sparse.coo_matrix((np.ones(len(edges), bool), tuple(edges.T)), (count, count))
    labels: Array = connected_components(graph, directed=False)[1]
    return labels
