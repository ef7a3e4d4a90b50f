"""Pushing, pulling and painting trixels. An edit gives new voxels, or the same ones if nothing changes."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from tannery.errors import TanneryError
from tannery.model import Array
from tannery.tiles.voxels import SIDES, Voxels

Color = tuple[int, int, int, int]
LONGEST_GROWN = 256  # voxels, to which pulling enlarges an art object's box
_LONGEST_STROKE = 1024


@dataclass(frozen=True, eq=False)
class Faces:
    """Exposed faces that look the same way."""

    side: int
    cells: Array  # (N, 3)

    @property
    def axis(self) -> int:
        return self.side // 2

    @property
    def plane(self) -> tuple[int, int]:
        return self.side, int(self.cells[0, self.axis])

    def has(self, other: Faces) -> bool:
        return other.side == self.side and bool((self.cells == other.cells[0]).all(1).any())

    def corners(self, voxels: Voxels) -> Array:
        """(N, 4, 3) in metres."""
        square = np.insert(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]), self.axis, 1 - self.side % 2, axis=1)
        corners: Array = (self.cells[:, None] + square - voxels.pivot) * voxels.size
        return corners

    def strips(self, voxels: Voxels) -> Array:
        """(n, 4, 3) the same area, with each row of faces as one."""
        flat = np.delete(self.cells, self.axis, 1)
        order = np.lexsort(flat.T[::-1])
        begins = (np.diff(flat[order], axis=0, prepend=[[-2, -2]]) != (0, 1)).any(1)
        corners = self.corners(voxels)[order]
        return np.concatenate([corners[begins, :2], corners[np.roll(begins, -1), 2:]], axis=1)

    def rim(self, voxels: Voxels) -> Array:
        """(n, 2, 3) the edges that only one of the faces has."""
        flat, corners = np.delete(self.cells, self.axis, 1) + 1, self.corners(voxels)
        flags = np.zeros(flat.max(0, initial=0) + 2, bool)
        flags[tuple(flat.T)] = True
        beyond = flat[:, None] + [[0, -1], [1, 0], [0, 1], [-1, 0]]
        edges = np.stack([corners, np.roll(corners, -1, axis=1)], axis=2)
        rim: Array = edges[~flags[beyond[..., 0], beyond[..., 1]]]
        return rim


def face_at(voxels: Voxels, point: Array, normal: Array) -> Faces | None:
    """The one face at a point of the surface, both in the voxels' own space."""
    side = int(np.argmax(SIDES @ normal))
    cell = np.floor(point / voxels.size + voxels.pivot - SIDES[side] / 2).astype(int)
    cell = np.clip(cell, 0, np.subtract(voxels.cells.shape, 1))
    return Faces(side, cell[None]) if voxels.cells[tuple(cell)] else None


def cell_in_plane(voxels: Voxels, face: Faces, origin: Array, direction: Array) -> Array | None:
    """The cell of the face's layer where a ray meets its plane, which may be outside the box."""
    axis = face.axis
    if abs(direction[axis]) < 1e-9:
        return None
    reach = (face.corners(voxels)[0, 0, axis] - origin[axis]) / direction[axis]
    place = (origin + reach * direction) / voxels.size + voxels.pivot
    cell: Array = np.floor(np.clip(place, -1e6, 1e6)).astype(int)
    cell[axis] = face.cells[0, axis]
    return cell


def rectangle(voxels: Voxels, face: Faces, corner: Array) -> Faces:
    """The exposed faces of one layer between a face and another cell."""
    layer = _in_layer(face, _exposed_in_layer(voxels, face))
    low, high = np.minimum(face.cells[0], corner), np.maximum(face.cells[0], corner)
    return Faces(face.side, layer[((layer >= low) & (layer <= high)).all(1)])


def brushed(voxels: Voxels, face: Faces, start: Array, end: Array, width: int) -> Faces:
    """The exposed faces of one layer under a square brush that goes straight from one cell to another."""
    flags = _exposed_in_layer(voxels, face)
    count = min(int(np.abs(end - start).max()) + 1, _LONGEST_STROKE)
    centres = np.delete(np.rint(np.linspace(start, end, count)).astype(int), face.axis, 1)
    under = (centres[:, None] + np.indices((width, width)).reshape(2, -1).T - (width - 1) // 2).reshape(-1, 2)
    is_under = np.zeros_like(flags)
    is_under[tuple(under[((under >= 0) & (under < flags.shape)).all(1)].T)] = True
    return Faces(face.side, _in_layer(face, flags & is_under))


def surface(voxels: Voxels, face: Faces) -> Faces:
    """All faces of one plane that adjoin a face."""
    flags = _exposed_in_layer(voxels, face)
    return Faces(face.side, _in_layer(face, _joined(flags, np.delete(face.cells[0], face.axis))))


def patch_of_color(voxels: Voxels, cell: Array) -> Array:
    """(N, 3) cells of one colour that adjoin a cell, inside and out."""
    alike = (voxels.palette == voxels.palette[voxels.cells[tuple(cell)]]).all(1)
    alike[0] = False
    return np.argwhere(_joined(alike[voxels.cells], cell))


def extruded(voxels: Voxels, faces: Faces, steps: int, *, may_grow: bool = False) -> tuple[Voxels, Faces]:
    """Pulls faces out by `steps`, or pushes them in by a negative count. Also gives where they then are.

    What is pulled has the colour of its face. It stops at the box, unless that `may_grow`.
    """
    if not len(faces.cells) or not steps:
        return voxels, faces
    way, axis = SIDES[faces.side], faces.axis
    if steps > 0 and may_grow:
        voxels, faces = _with_room(voxels, faces, steps)
    layer, length = int(faces.cells[0, axis]), voxels.cells.shape[axis]
    ahead = length - 1 - layer if way[axis] > 0 else layer
    steps = min(max(steps, ahead - length), ahead)
    counts = np.arange(1, steps + 1) if steps > 0 else np.arange(0, steps, -1)
    swept = tuple(np.moveaxis(faces.cells + counts[:, None, None] * way, -1, 0))
    cells = voxels.cells.copy()
    cells[swept] = np.where(cells[swept], cells[swept], cells[tuple(faces.cells.T)]) if steps > 0 else 0
    if np.array_equal(cells, voxels.cells):
        return voxels, faces
    after = replace(voxels, cells=cells)
    moved = Faces(faces.side, faces.cells + steps * way)
    if not 0 <= moved.cells[0, axis] < length:
        return after, Faces(faces.side, moved.cells[:0])
    is_there = _exposed_in_layer(after, moved)[tuple(np.delete(moved.cells, axis, 1).T)]
    return after, Faces(faces.side, moved.cells[is_there])


def painted(voxels: Voxels, cells: Array, color: Color) -> Voxels:
    """A trixel has one colour, on all its faces. Empty cells stay empty."""
    at = tuple(cells.T)
    rows = voxels.cells[at]
    if (voxels.palette[rows[rows > 0]] == color).all():
        return voxels
    new = voxels.cells.copy()
    new[at] = 0
    palette, row = _with_color(voxels.palette, new, color)
    new[at] = np.where(rows, row, 0)
    return replace(voxels, cells=new, palette=palette)


def color_at(voxels: Voxels, cell: Array) -> Color:
    red, green, blue, alpha = voxels.palette[voxels.cells[tuple(cell)]].tolist()
    return red, green, blue, alpha


def used_colors(voxels: Voxels) -> list[Color]:
    rows = np.flatnonzero(np.bincount(voxels.cells.ravel())[1:]) + 1
    return list(dict.fromkeys(map(tuple, voxels.palette[rows].tolist())))


def _with_color(palette: Array, cells: Array, color: Color) -> tuple[Array, int]:
    if len(same := np.flatnonzero((palette[1:] == color).all(1))):
        return palette, int(same[0]) + 1
    free = np.flatnonzero(np.bincount(cells.ravel(), minlength=256)[1:] == 0)
    if not len(free):
        raise TanneryError("this piece has 255 colours already", fix="Paint with one of those.")
    palette = palette.copy()
    palette[free[-1] + 1] = color
    return palette, int(free[-1]) + 1


def _with_room(voxels: Voxels, faces: Faces, steps: int) -> tuple[Voxels, Faces]:
    axis, length = faces.axis, voxels.cells.shape[faces.axis]
    end = int(faces.cells[0, axis] + SIDES[faces.side, axis] * steps)
    more = min(max(end + 1 - length, -end), LONGEST_GROWN - length)
    if more <= 0:
        return voxels, faces
    padding = np.zeros((3, 2), int)
    padding[axis, 1 - faces.side % 2] = more
    x, y, z = (voxels.pivot + padding[:, 0]).tolist()
    grown = replace(voxels, cells=np.pad(voxels.cells, padding), pivot=(x, y, z))
    return grown, Faces(faces.side, faces.cells + padding[:, 0])


def _joined(flags: Array, start: Array) -> Array:
    labels = ndimage.label(flags)[0]
    joined: Array = flags & (labels == labels[tuple(start)])
    return joined


def _in_layer(face: Faces, flags: Array) -> Array:
    return np.insert(np.argwhere(flags), face.axis, face.cells[0, face.axis], axis=1)


def _exposed_in_layer(voxels: Voxels, face: Faces) -> Array:
    layers, at = np.moveaxis(voxels.cells, face.axis, 0), int(face.cells[0, face.axis])
    before = at + SIDES[face.side, face.axis]
    flags: Array = layers[at] > 0
    return flags & (layers[before] == 0) if 0 <= before < len(layers) else flags
