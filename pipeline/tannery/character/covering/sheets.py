"""From the probes back to the vertices and faces of the skin's meshes."""

from __future__ import annotations

import numpy as np

from tannery.character.covering.probes import Probes
from tannery.geometry.closest import closest_points
from tannery.geometry.topology import corner_faces, face_normals, face_starts
from tannery.geometry.transfer import carried_faces
from tannery.geometry.transforms import inverse
from tannery.geometry.triangulation import triangulate
from tannery.model import Array, Mesh


def vertex_tucks(probes: Probes, depths: Array, slack: Array) -> list[Array]:
    """(V, 3) for each sheet, in its mesh's own space, so that each probe sinks by `depths` (P,).

    A vertex goes at most `slack` (P,) deeper than its own probe has to.
    """
    sunk = depths.copy()
    for sheet in probes.sheets:
        # A probe within a large triangle can only go down with the corners.
        deep = depths[sheet.probes] > 0
        corners, weights = (
            sheet.vertex_probes[sheet.level.triangles[sheet.triangles[deep]]],
            sheet.weights[deep],
        )
        lacking = np.maximum(depths[sheet.probes[deep]] - (depths[corners] * weights).sum(axis=1), 0)
        shares = weights / (weights**2).sum(axis=1, keepdims=True)
        np.maximum.at(sunk, corners, depths[corners] + lacking[:, None] * shares)
    offsets = probes.normals * -np.minimum(sunk, depths + slack)[:, None]
    return [
        (offsets[sheet.vertex_probes] @ inverse(sheet.level.placed.world)[:3, :3].T).astype(np.float32)
        for sheet in probes.sheets
    ]


def cage_faces(cage: Mesh, final: Mesh, hidden: Array) -> Array:
    """(F,) the faces of a cage of which modifiers make only `hidden` ones."""
    if not hidden.any() or not len(cage.face_sizes):
        return np.zeros(len(cage.face_sizes), bool)
    gone = carried_faces(hidden, final, cage).copy()
    sums = np.add.reduceat(final.positions[final.corner_vertices], face_starts(final.face_sizes))
    corners = triangulate(cage)
    centres, triangles = sums / final.face_sizes[:, None], cage.positions[cage.corner_vertices[corners]]
    nearest = closest_points(centres[~hidden], triangles, face_normals(final)[~hidden])
    gone[corner_faces(cage.face_sizes - 2)[nearest.triangles]] = False
    return gone
