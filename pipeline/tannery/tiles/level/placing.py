"""Where a level's things stand, in metres."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tannery.model import Array, Asset, Image, Material, Mesh, Piece, Texture
from tannery.tiles.kit import Art, Kit
from tannery.tiles.level.model import ArtObject, Decal, Level
from tannery.tiles.views import TURNS

WHOLE_CELL = np.array([[-0.5, 0, -0.5], [0.5, 1, 0.5]])
_DECAL_LIFT = 0.002  # cells, so that a decal does not flicker in what it lies on
_MOST_LAYERS, _DECALS_COMPARED = 16, 1000
_TOUCHING = 1e-3  # cells


@dataclass(frozen=True, eq=False)
class Batch:
    """All triles of one name in the kit, or one art object. A trile and an art object may share a name."""

    name: str
    path: Path
    art: Art
    matrices: Array  # (N, 4, 4)
    rows: Array | None = None  # (N,) of the level's grid; None for an art object


def batches(level: Level, kit: Kit, rows: Array | None = None) -> list[Batch]:
    """Triles in the kit's order, then art objects. `rows` are indices or flags that pick from the grid."""
    matrices = level.grid.matrices(level.cell_size)
    triles = [
        Batch(name, trile.asset, kit[trile.asset], matrices[own], own)
        for (name, trile), own in zip(level.kit.items(), rows_by_trile(level, rows), strict=True)
        if trile.asset and len(own)
    ]
    return triles + [
        Batch(art.name, art.asset, kit[art.asset], art_matrix(art, level.cell_size)[None])
        for art in level.art
    ]


def rows_by_trile(level: Level, rows: Array | None = None) -> list[Array]:
    """Rows of the grid, for each trile of the kit."""
    kinds = level.grid.kinds
    chosen = np.arange(len(kinds))
    if rows is not None:
        chosen = chosen[rows] if len(rows) else chosen[:0]
    chosen = chosen[np.argsort(kinds[chosen], kind="stable")]
    return np.split(chosen, np.searchsorted(kinds[chosen], np.arange(len(level.kit))))[1:]


def trile_boxes(level: Level, kit: Kit) -> Array:
    """(K, 4, 2, 3) by trile of the kit and turn, in cells. An invisible one fills its cell."""
    boxes = [
        kit[each.asset].box / level.cell_size if each.asset else WHOLE_CELL for each in level.kit.values()
    ]
    return np.sort(np.reshape(boxes, (-1, 1, 2, 3)) @ TURNS.transpose(0, 2, 1), axis=2)


def art_matrix(art: ArtObject, cell_size: float) -> Array:
    """The asset keeps its size in metres, whatever the cell's."""
    return _matrix(_about(1, art.turn) * art.scale, np.multiply(art.position, cell_size))


def decal_matrix(decal: Decal, cell_size: float) -> Array:
    """For the quad of `decal_asset`."""
    stretch = np.diag([decal.size[0] * cell_size, decal.size[1] * cell_size, 1.0])
    basis = _about(1, decal.turn) @ _about(0, decal.tilt) @ stretch
    return _matrix(basis, np.multiply(decal.position, cell_size))


def lifted_decal_matrices(level: Level) -> Array:
    """(D, 4, 4) for programs that draw by depth alone: each stands a little off what it lies on."""
    matrices = _decal_matrices(level.decals, level.cell_size)
    lifts = (1 + decal_layers(level.decals)) * _DECAL_LIFT * level.cell_size
    matrices[:, :3, 3] += matrices[:, :3, 2] * lifts[:, None]
    return matrices


def decal_layers(decals: Sequence[Decal]) -> Array:
    """(D,) from 0. A decal lies on top of the earlier ones in its plane that it overlaps."""
    matrices = _decal_matrices(decals, 1)
    places, sides = matrices[:, :3, 3], matrices[:, :3, :2]
    axes = matrices[:, :3, :3] / np.linalg.norm(matrices[:, :3, :3], axis=1, keepdims=True)
    layers = np.zeros(len(decals), int)
    for row in range(1, len(decals)):
        earlier = np.arange(max(row - _DECALS_COMPARED, 0), row)
        earlier = earlier[abs((places[earlier] - places[row]) @ axes[row, :, 2]) < _TOUCHING]
        # Along this one's width, height and normal.
        away = (places[earlier] - places[row]) @ axes[row]
        halves = abs(axes[row].T @ sides[earlier]).sum(2) / 2
        gaps = abs(away[:, :2]) - halves[:, :2] - np.divide(decals[row].size, 2)
        is_under = (gaps < -_TOUCHING).all(1) & (halves[:, 2] < _TOUCHING)
        layers[row] = min(layers[earlier[is_under]].max(initial=-1) + 1, _MOST_LAYERS)
    return layers


def decal_asset(decal: Decal) -> Asset:
    """A square metre about the origin that faces +Z, cut out by its picture's alpha."""
    image, name = Image.at(decal.image), decal.image.stem
    textures = {
        parameter: Texture(image, channel, wrap=("clamp", "clamp"), nearest=True)
        for parameter, channel in (("DiffuseTexture", "rgb"), ("OpacityTexture", "a"))
    }
    values = {"AlphaMode": "MASK", "Roughness": 1.0, "DoubleSided": decal.double_sided}
    mesh = Mesh(
        np.array([[-0.5, -0.5, 0], [0.5, -0.5, 0], [0.5, 0.5, 0], [-0.5, 0.5, 0]], np.float32),
        np.array([4], np.int32),
        np.arange(4, dtype=np.int32),
        normals=np.tile(np.array([0, 0, 1], np.float32), (4, 1)),
        uv_sets={"UVMap": np.array([[0, 1], [1, 1], [1, 0], [0, 0]], np.float32)},
    )
    material = Material(f"{name}_both_sides" if decal.double_sided else name, values, textures)
    return Asset(decal.name, (Piece(decal.name, mesh, (material,)),))


def _decal_matrices(decals: Sequence[Decal], cell_size: float) -> Array:
    return np.array([decal_matrix(decal, cell_size) for decal in decals]).reshape(-1, 4, 4)


def _about(axis: int, degrees: float) -> Array:
    # Rounded, so that quarter turns are exact.
    cos, sin = (round(float(part(np.radians(degrees))), 15) for part in (np.cos, np.sin))
    others = [(axis + 1) % 3, (axis + 2) % 3]
    turn = np.eye(3)
    turn[np.ix_(others, others)] = [[cos, -sin], [sin, cos]]
    return turn


def _matrix(basis: Array, place: Array) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = basis, place
    return matrix
