"""Turns the shader materials of a build into the surfaces that any glTF reader shows."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tannery.assets.engine_images import open_image
from tannery.dcc_helpers.headless import convert_image
from tannery.geometry.topology import corner_faces
from tannery.model import Array, Asset, Material
from tannery.shading.bake import Bounds, bake
from tannery.shading.binding import uv_set_of
from tannery.shading.library import Shaders

# Layouts often touch the edge of their square, and round past it.
_SLACK = 1e-3


def baked(asset: Asset, path: Path) -> Asset:
    """`path` is the asset's file, whose project has the shaders."""
    shaders = Shaders(path)
    opened = functools.cache(functools.partial(open_image, convert=convert_image))
    done: list[tuple[Material, Material]] = []

    def plain(material: Material) -> Material:
        if not material.shader:
            return material
        if fault := shaders.fault(material, path):
            raise fault
        if not any(source == material for source, _ in done):
            bounds = uv_bounds(asset, material, uv_set_of(material))
            done.append((material, bake(material, shaders.get(material.shader), opened, bounds)))
        return next(result for source, result in done if source == material)

    return asset.with_materials(plain)


def uv_bounds(asset: Asset, material: Material, uv_set: str) -> Bounds:
    """The whole UV squares that its faces reach. A graph need not repeat from one to the next."""
    uvs = np.concatenate([np.empty((0, 2)), *_uvs(asset, material, uv_set)])
    uvs = uvs[np.isfinite(uvs).all(axis=1)]
    if not len(uvs):
        uvs = np.zeros((1, 2))
    low = np.floor(uvs.min(axis=0) + _SLACK)
    high = np.maximum(np.ceil(uvs.max(axis=0) - _SLACK), low + 1)
    return (float(low[0]), float(low[1])), (float(high[0]), float(high[1]))


def _uvs(asset: Asset, material: Material, uv_set: str) -> Iterator[Array]:
    for piece in asset.levels():
        mesh = piece.final_mesh
        slots = [slot for slot, found in enumerate(piece.materials) if found == material]
        if mesh and mesh.uv_sets and slots:
            uvs = mesh.uv_sets.get(uv_set, next(iter(mesh.uv_sets.values())))
            faces = mesh.face_materials
            yield uvs if faces is None else uvs[np.isin(faces, slots)[corner_faces(mesh.face_sizes)]]
