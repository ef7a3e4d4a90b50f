"""Carries weights and values by face to a mesh with other faces, by the nearest surface."""

from __future__ import annotations

import numpy as np

from tannery.geometry.closest import closest_points
from tannery.geometry.topology import corner_faces, face_normals, face_starts, same_faces
from tannery.geometry.triangulation import triangulate
from tannery.model import Array, Mesh, Weights


def nearest_vertices(source: Mesh, points: Array) -> tuple[Array, Array]:
    """The vertices (N, 3) around the nearest place on the surface to each point, and their shares (N, 3)."""
    triangles = source.corner_vertices[triangulate(source)]
    nearest = closest_points(points, source.positions[triangles])
    return triangles[nearest.triangles], nearest.weights


def carried_weights(weights: Weights, source: Mesh, target: Mesh) -> Weights:
    if same_faces(source, target):
        return weights
    dense, (corners, shares) = weights.dense(source.vertex_count), nearest_vertices(source, target.positions)
    table = sum(dense[corners[:, side]] * shares[:, side, None] for side in range(3))
    rows, columns = np.nonzero(np.asarray(table) > 1e-6)
    return Weights.of(weights.names, rows, columns, np.asarray(table)[rows, columns])


def carried_faces(values: Array, source: Mesh, target: Mesh) -> Array:
    """One value for each face."""
    if same_faces(source, target) or (values == values[0]).all():
        return np.resize(values, len(target.face_sizes))
    corners = triangulate(source)
    sums = np.add.reduceat(target.positions[target.corner_vertices], face_starts(target.face_sizes))
    triangles = source.positions[source.corner_vertices[corners]]
    nearest = closest_points(sums / target.face_sizes[:, None], triangles, face_normals(target))
    carried: Array = values[corner_faces(source.face_sizes)[corners[nearest.triangles, 0]]]
    return carried
