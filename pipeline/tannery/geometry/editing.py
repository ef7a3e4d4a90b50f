"""Changes to a mesh that keep all of its channels in step."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tannery.geometry import topology
from tannery.geometry.normals import corner_normals
from tannery.geometry.transforms import inverse, normalized, transform_points
from tannery.model import Array, Attribute, Mesh, Weights


def transformed(mesh: Mesh, matrix: Array) -> Mesh:
    """The mesh through `matrix`. A mirror also turns the faces over, so that they still face outward."""
    linear = matrix[:3, :3]
    normals = None if mesh.normals is None else normalized(mesh.normals @ inverse(matrix)[:3, :3])
    mesh = replace(
        mesh,
        positions=transform_points(matrix, mesh.positions),
        normals=None if normals is None else normals.astype(np.float32),
        shapes={
            name: replace(shape, deltas=(shape.deltas @ linear.T).astype(np.float32))
            for name, shape in mesh.shapes.items()
        },
    )
    if np.linalg.det(linear) >= 0:
        return mesh
    return _picked(mesh, np.arange(len(mesh.face_sizes)), topology.reversed_corners(mesh.face_sizes))


def without_faces(mesh: Mesh, faces: Array) -> Mesh:
    """The vertices all stay, in their order."""
    kept = np.ones(len(mesh.face_sizes), bool)
    kept[faces] = False
    return _picked(mesh, np.flatnonzero(kept), np.flatnonzero(np.repeat(kept, mesh.face_sizes)))


def only_faces(mesh: Mesh, kept: Array) -> Mesh:
    """Just the faces that `kept` (F,) flags, shaded as before, and the vertices that they use."""
    mesh = replace(mesh, normals=corner_normals(mesh), custom_normals=True)
    mesh = without_faces(mesh, np.flatnonzero(~kept))
    rows = np.unique(mesh.corner_vertices)
    places = np.full(mesh.vertex_count, -1, np.int32)
    places[rows] = np.arange(len(rows))
    sides = topology.edge_keys(topology.corner_edges(mesh))

    def edges(pairs: Array | None) -> Array | None:
        return None if pairs is None else topology.edge_set(places[pairs[is_side(pairs)]])

    def is_side(pairs: Array) -> Array:
        return np.isin(topology.edge_keys(pairs), sides)

    def attribute(found: Attribute | None) -> Attribute | None:
        if found and found.edges is not None:
            left = is_side(found.edges)
            return Attribute("edge", found.values[left], places[found.edges[left]]) if left.any() else None
        return replace(found, values=found.values[rows]) if found and found.domain == "vertex" else found

    def weights(table: Weights) -> Weights:
        left = places[table.vertices] >= 0
        return Weights(table.names, places[table.vertices[left]], table.groups[left], table.values[left])

    return replace(
        mesh,
        positions=mesh.positions[rows],
        corner_vertices=places[mesh.corner_vertices],
        color_sets={
            name: replace(colors, values=colors.values[rows]) if colors.domain == "vertex" else colors
            for name, colors in mesh.color_sets.items()
        },
        hard_edges=edges(mesh.hard_edges),
        seams=edges(mesh.seams),
        loose_edges=None,
        edge_creases=attribute(mesh.edge_creases),
        vertex_creases=attribute(mesh.vertex_creases),
        attributes={name: left for name, found in mesh.attributes.items() if (left := attribute(found))},
        skin=mesh.skin and weights(mesh.skin),
        groups=mesh.groups and weights(mesh.groups),
        shapes={name: replace(shape, deltas=shape.deltas[rows]) for name, shape in mesh.shapes.items()},
    )


def _picked(mesh: Mesh, faces: Array, corners: Array) -> Mesh:
    rows = {"face": faces, "corner": corners}

    def pick(values: Array, domain: str) -> Array:
        return values[rows[domain]] if domain in rows else values

    def pick_attribute(attribute: Attribute) -> Attribute:
        return replace(attribute, values=pick(attribute.values, attribute.domain))

    return replace(
        mesh,
        face_sizes=mesh.face_sizes[faces],
        corner_vertices=mesh.corner_vertices[corners],
        normals=None if mesh.normals is None else mesh.normals[corners],
        uv_sets={name: uvs[corners] for name, uvs in mesh.uv_sets.items()},
        color_sets={
            name: replace(colors, values=pick(colors.values, colors.domain))
            for name, colors in mesh.color_sets.items()
        },
        face_materials=None if mesh.face_materials is None else mesh.face_materials[faces],
        flat_faces=None if mesh.flat_faces is None else mesh.flat_faces[faces],
        attributes={name: pick_attribute(attribute) for name, attribute in mesh.attributes.items()},
    )
