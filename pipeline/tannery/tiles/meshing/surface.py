"""The steps of meshing, joined."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tannery.geometry.topology import face_starts
from tannery.model import Array, Mesh
from tannery.tiles.meshing.atlas import Atlas, atlas_of
from tannery.tiles.meshing.faces import Faces, quads_of, without_t_junctions
from tannery.tiles.meshing.frames import Rectangles
from tannery.tiles.meshing.limits import check_shape, check_triangles
from tannery.tiles.meshing.partition import rectangles_of
from tannery.tiles.meshing.ranges import looked_up
from tannery.tiles.voxels import SIDES, Voxels

UV_SET = "UVMap"
# In texels: enough that rounding never takes an edge to the next texel, and too little to be seen.
_INSET = 1 / 64
_NORMALS = SIDES.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Surface:
    mesh: Mesh
    texels: Array  # (H, W) rows of the palette
    see_through: tuple[bool, ...]  # for each of the mesh's materials


def surface_of(voxels: Voxels, watertight: bool = False) -> Surface | None:
    """None if every cell is empty."""
    check_shape(voxels.cells.shape)
    cells = np.ascontiguousarray(voxels.cells)
    parts = _rectangles(cells, voxels.palette, watertight)
    if not (found := {see_through: part for see_through, part in enumerate(parts) if len(part)}):
        return None
    rectangles = Rectangles(np.concatenate([part.rows for part in parts], axis=1))
    check_triangles(2 * len(rectangles))
    solids = np.arange(len(found)).repeat([len(part) for part in found.values()])
    atlas = atlas_of(cells, rectangles)
    faces = quads_of(rectangles, solids, cells.shape)
    if watertight:
        faces = without_t_junctions(faces, rectangles, solids)
    owners = faces.corner_rectangles
    mesh = Mesh(
        np.ascontiguousarray((faces.points - voxels.pivot) * voxels.size, np.float32),
        faces.sizes,
        faces.corner_vertices,
        _NORMALS.take(rectangles.sides, axis=0).take(owners, axis=0),
        uv_sets={UV_SET: _uvs(faces, atlas)},
        face_materials=solids[owners[face_starts(faces.sizes)]].astype(np.int32) if len(found) > 1 else None,
        flat_faces=np.ones(len(faces.sizes), bool),
    )
    return Surface(mesh, atlas.texels, tuple(map(bool, found)))


def _rectangles(cells: Array, palette: Array, watertight: bool) -> list[Rectangles]:
    """Of the opaque cells, and of the see-through ones if there are any."""
    is_clear = palette[:, 3] < 255
    is_clear[0] = False
    if not is_clear.any() or not (clear := looked_up(is_clear, cells)).any():
        return [rectangles_of(cells > 0)]
    opaque = (cells > 0) ^ clear
    # Of two faces in one place a ray tracer finds only one, so glass is closed there only if it must be.
    return [rectangles_of(opaque), rectangles_of(clear, None if watertight else opaque)]


def _uvs(faces: Faces, atlas: Atlas) -> Array:
    shape = np.array(atlas.texels.shape)[:, None]
    starts = ((atlas.places + _INSET) / shape).astype(np.float32)
    spans = ((atlas.sizes - 2 * _INSET) / shape).astype(np.float32)
    owners = faces.corner_rectangles
    down, right = starts.take(owners, axis=1) + spans.take(owners, axis=1) * faces.shares
    return np.stack([right, down], axis=1)
