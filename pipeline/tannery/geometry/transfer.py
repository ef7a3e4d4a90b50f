"""Carries weights and values by face to a mesh with other faces, by the nearest surface."""

from __future__ import annotations

import numpy as np

from tannery.geometry.closest import closest_points
from tannery.geometry.topology import corner_faces, face_normals, face_starts, same_faces
from tannery.geometry.triangulation import triangulate
from tannery.model import Array, Mesh, Weights


def carried_weights(weights: Weights, source: Mesh, target: Mesh) -> Weights:
    if same_faces(source, target):
        return weights
    triangles = source.corner_vertices[triangulate(source)]
    nearest = closest_points(target.positions, source.positions[triangles])
    dense, corners = weights.dense(source.vertex_count), triangles[nearest.triangles]
    table = sum(dense[corners[:, side]] * nearest.weights[:, side, None] for side in range(3))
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
