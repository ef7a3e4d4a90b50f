"""What the hosts share in showing a body shape: fitting its offsets to a mesh, and noticing it baked in."""

from __future__ import annotations

import numpy as np

from tannery.dcc_helpers.interface import VertexOffsets
from tannery.geometry.topology import same_faces
from tannery.geometry.transfer import nearest_vertices
from tannery.model import Array, Json, Mesh
from tannery.model.fingerprint import fingerprint

_PROBES = 32
_CAPACITY = 32
# A slider asks for the same pairs of meshes again and again.
_nearest: dict[str, tuple[Array, Array]] = {}


def offsets_on(mesh: Mesh, offsets: VertexOffsets | None) -> Array | None:
    """(V, 3), or None if no vertex moves. Another mesh than theirs follows the nearest surface."""
    if offsets is None or not mesh.vertex_count or not len(offsets.mesh.face_sizes):
        return None
    source, moves = offsets.mesh, offsets.moves
    if not same_faces(source, mesh):
        key = fingerprint([source.positions, source.face_sizes, source.corner_vertices, mesh.positions])
        found = _nearest.pop(key) if key in _nearest else nearest_vertices(source, mesh.positions)
        _nearest[key] = vertices, shares = found
        if len(_nearest) > _CAPACITY:
            del _nearest[next(iter(_nearest))]
        moves = np.einsum("vc,vcx->vx", shares, moves[vertices])
    return moves.astype(np.float32) if moves.any() else None


def shape_note(points: Array, moves: Array | None, was_baked: bool) -> Json | None:
    """For a host that leaves no trace when it bakes a deformer: where some vertices are, and are shown."""
    note: Json = {"baked": True} if was_baked else {}
    if moves is not None:
        lengths = np.linalg.norm(moves, axis=1)
        moving = np.flatnonzero(lengths >= lengths.max() / 4)
        rows = moving[:: -(-len(moving) // _PROBES)]
        note["probes"] = np.stack([points[rows], points[rows] + moves[rows]]).astype(float).round(7).tolist()
    return note or None


def has_shaped_points(note: Json, points: Array) -> bool:
    """Once the deformer is gone: whether it was baked rather than removed. Vertex order does not matter."""
    if "probes" not in note or not len(points):
        return False
    neutral, shaped = (
        np.array([np.linalg.norm(points - probe, axis=1).min() for probe in probes])
        for probes in note["probes"]
    )
    return bool((shaped < neutral).sum() > (neutral < shaped).sum())
