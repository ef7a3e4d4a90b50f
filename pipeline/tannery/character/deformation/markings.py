"""What an artist can put on a mesh to steer its fit."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tannery.model import Array, Asset, Mesh

LOOKUP_SET = "DeformLookup"
ROBE = "DeformRobe"
RIGID = "DeformRigid"


def stored_lookup(mesh: Mesh) -> Array | None:
    """(C, 2)"""
    name = _spelling(LOOKUP_SET, mesh.uv_sets)
    return mesh.uv_sets[name] if name else None


def with_lookup(mesh: Mesh, uvs: Array) -> Mesh:
    name = _spelling(LOOKUP_SET, mesh.uv_sets) or LOOKUP_SET
    return replace(mesh, uv_sets={**mesh.uv_sets, name: uvs.astype(np.float32)})


def painted(mesh: Mesh, marking: str) -> Array | None:
    """(V,) from 0 to 1: a vertex group, or else the red of a colour set, which every host can paint."""
    values = np.zeros(mesh.vertex_count)
    if mesh.groups and (name := _spelling(marking, mesh.groups.names)):
        own = mesh.groups.groups == mesh.groups.names.index(name)
        values[mesh.groups.vertices[own]] = mesh.groups.values[own]
    elif name := _spelling(marking, mesh.color_sets):
        colors = mesh.color_sets[name]
        vertices = mesh.corner_vertices if colors.domain == "corner" else np.arange(mesh.vertex_count)
        np.maximum.at(values, vertices, np.nan_to_num(colors.values[:, 0]))
    else:
        return None
    return np.nan_to_num(values).clip(0, 1)


def without_markings(asset: Asset) -> Asset:
    """For engines. A mesh that has none stays the same object."""

    def stripped(mesh: Mesh) -> Mesh:
        uv_sets = {key: own for key, own in mesh.uv_sets.items() if not _spelling(key, [LOOKUP_SET])}
        colors = {key: own for key, own in mesh.color_sets.items() if not _spelling(key, [ROBE, RIGID])}
        if len(uv_sets) == len(mesh.uv_sets) and len(colors) == len(mesh.color_sets):
            return mesh
        return replace(mesh, uv_sets=uv_sets, color_sets=colors)

    return replace(asset, pieces=tuple(piece.with_meshes(stripped) for piece in asset.pieces))


def _spelling(name: str, names: Iterable[str]) -> str | None:
    return next((other for other in names if other.casefold() == name.casefold()), None)
