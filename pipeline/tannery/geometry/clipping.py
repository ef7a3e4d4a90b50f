"""Cuts faces short, with new vertices on their edges."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tannery.geometry.editing import only_faces
from tannery.geometry.normals import corner_normals
from tannery.geometry.topology import corner_faces, next_corners
from tannery.geometry.transforms import normalized
from tannery.model import Array, Attribute, Mesh, Weights


def clipped(mesh: Mesh, gone: Array, reach: Callable[[Array, Array], Array]) -> Mesh:
    """Without the vertices that `gone` (V,) flags. A face that has no others goes too.

    `reach` gets the staying and the going ends (N, 3) of edges, and says what share (N,) of each stays.
    """
    vertices, following = mesh.corner_vertices, next_corners(mesh.face_sizes)
    leaves = gone[vertices]
    # Each corner gives itself if it stays, and then a new one if its edge crosses the cut.
    corners, is_cut = np.nonzero(np.stack([~leaves, leaves != leaves[following]], axis=1))
    inner = np.where(leaves[corners], following[corners], corners)
    outer = np.where(is_cut & ~leaves[corners], following[corners], corners)
    cut = np.flatnonzero(is_cut)
    edges, edge_of = np.unique(
        vertices[np.stack([inner[cut], outer[cut]], axis=1)], axis=0, return_inverse=True
    )
    own = np.arange(mesh.vertex_count)
    shares = np.r_[np.zeros(len(own)), reach(*mesh.positions[edges.T])]
    new_vertices = vertices[inner]
    new_vertices[cut] = len(own) + edge_of.reshape(-1)
    blends = {
        "vertex": (np.r_[own, edges[:, 0]], np.r_[own, edges[:, 1]], shares[:, None]),
        "corner": (inner, outer, shares[new_vertices, None]),
    }

    def mixed(values: Array, domain: str) -> Array:
        first, second, share = blends[domain]
        result: Array = (values[first] * (1 - share) + values[second] * share).astype(np.float32)
        return result

    def weights(table: Weights) -> Weights:
        dense = mixed(table.dense(mesh.vertex_count), "vertex")
        rows, groups = np.nonzero(dense)
        return Weights.of(table.names, rows, groups, dense[rows, groups])

    def nearest(found: Attribute) -> Attribute:
        return (
            replace(found, values=found.values[blends[found.domain][0]]) if found.domain in blends else found
        )

    sizes = np.bincount(corner_faces(mesh.face_sizes)[corners], minlength=len(mesh.face_sizes))
    result = replace(
        mesh,
        positions=mixed(mesh.positions, "vertex"),
        face_sizes=sizes.astype(np.int32),
        corner_vertices=new_vertices,
        normals=normalized(mixed(corner_normals(mesh), "corner")).astype(np.float32),
        uv_sets={name: mixed(uvs, "corner") for name, uvs in mesh.uv_sets.items()},
        color_sets={
            name: replace(c, values=mixed(c.values, c.domain)) for name, c in mesh.color_sets.items()
        },
        vertex_creases=mesh.vertex_creases and nearest(mesh.vertex_creases),
        attributes={name: nearest(found) for name, found in mesh.attributes.items()},
        skin=mesh.skin and weights(mesh.skin),
        groups=mesh.groups and weights(mesh.groups),
        shapes={name: replace(s, deltas=mixed(s.deltas, "vertex")) for name, s in mesh.shapes.items()},
    )
    return only_faces(result, sizes > 0)
