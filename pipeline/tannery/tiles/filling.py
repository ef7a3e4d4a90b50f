"""Gives an art object its collision, as invisible triles in the cells that it takes up."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from tannery.errors import TanneryError
from tannery.geometry.raster import counted
from tannery.geometry.transforms import normalized, transform_points
from tannery.geometry.triangulation import triangulate
from tannery.model import Array
from tannery.tiles.editing import with_kind_found, with_triles, without_triles
from tannery.tiles.kit import Art, Kit
from tannery.tiles.level.model import ArtObject, Cell, Level, Placed, Trile
from tannery.tiles.level.placing import art_matrix

_PARTS = 4  # to a cell's side
_LEAST_PARTS = 8  # of a cell's 64: half a thin wall counts, and a twig does not
_MOST_CELLS = 250_000
_POINTS_AT_ONCE = 1 << 20


def filled(level: Level, kit: Kit, art: ArtObject) -> Level:
    """Cells that have a trile keep it."""
    cells = [cell for cell in cells_of(art, kit[art.asset], level.cell_size) if cell not in level.triles]
    if not cells:
        return level
    level, name = with_kind_found(level, "invisible", Trile(None))
    return with_triles(level, dict.fromkeys(cells, Placed(name)))


def emptied(level: Level, kit: Kit, art: ArtObject) -> Level:
    """Only invisible triles go."""
    cells = [cell for cell in cells_of(art, kit[art.asset], level.cell_size) if cell in level.triles]
    return without_triles(level, [cell for cell in cells if not level.kit[level.triles[cell].trile].asset])


def cells_of(art: ArtObject, shape: Art, cell_size: float) -> list[Cell]:
    """Those of which it fills an eighth; or, of a very slight object, the fullest."""
    placed = art_matrix(art, cell_size)
    parts = [
        transform_points(placed @ matrix, mesh.positions)[mesh.corner_vertices[triangulate(mesh)]]
        for piece, matrix in shape.parts
        if (mesh := piece.final_mesh) and len(mesh.face_sizes)
    ]
    if not parts:
        return []
    triangles = np.concatenate(parts).astype(np.float64) / cell_size + (0.5, 0, 0.5)
    low = np.floor(triangles.min((0, 1))) - 1
    size = np.ceil(triangles.max((0, 1))) + 1 - low
    if not size.prod() <= _MOST_CELLS:
        cause = f"the art object '{art.name}' spans over {_MOST_CELLS:,} cells"
        raise TanneryError(cause, fix="Place invisible triles where the player goes.")
    x, y, z = size.astype(int)
    skin = np.zeros((x * _PARTS, y * _PARTS, z * _PARTS), bool)
    _mark(skin, (triangles - low) * _PARTS)
    shares = ndimage.binary_fill_holes(skin).reshape(x, _PARTS, y, _PARTS, z, _PARTS).sum((1, 3, 5))
    cells = np.argwhere(shares >= np.clip(shares.max(), 1, _LEAST_PARTS)) + low.astype(int)
    return [(x, y, z) for x, y, z in cells.tolist()]


def _mark(skin: Array, triangles: Array) -> None:
    # From the corner between the two shorter edges, so that a sliver takes few points.
    opposite = np.linalg.norm(np.roll(triangles, 1, 1) - np.roll(triangles, 2, 1), axis=2).argmax(1)
    triangles = np.take_along_axis(triangles, ((opposite[:, None] + np.arange(3)) % 3)[..., None], 1)
    edges = triangles[:, 1:] - triangles[:, :1]
    # A little inside, since faces often lie exactly between two cells.
    origins = triangles[:, 0] - 0.01 * normalized(np.cross(edges[:, 0], edges[:, 1]))
    steps = np.ceil(2 * np.linalg.norm(edges, axis=2)).astype(np.int64) + 1
    counts = steps.prod(1)
    ends = np.flatnonzero(np.diff(np.cumsum(counts) // _POINTS_AT_ONCE)) + 1
    for batch in np.split(np.arange(len(counts)), ends):
        within, index = counted(0 * batch, counts[batch])
        which = batch[within]
        shares = (np.stack(np.divmod(index, steps[which, 1]), 1) + 0.5) / steps[which]
        shares /= np.maximum(shares.sum(1, keepdims=True) * 1.001, 1)
        points = origins[which] + np.einsum("nk,nkd->nd", shares, edges[which])
        skin[tuple(points.astype(int).T)] = True
