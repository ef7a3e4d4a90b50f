"""What a drag does. Each is one undo step, and works from the voxels as they were when it began."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from tannery.errors import TanneryError
from tannery.stage.tiles.sculpting.target import Target, aim
from tannery.stage.tool import Pointer
from tannery.tiles import sculpting
from tannery.tiles.sculpting import Color, Faces
from tannery.tiles.voxels import SIDES

Select = Callable[[Target, Faces], None]
_LEAST_STEP = 6.0  # pixels of a drag for one trixel
_MOST_DABS = 12  # between two places of the mouse


class Gesture:
    def __init__(self, target: Target, faces: Faces) -> None:
        self.target, self.faces, self.before = target, faces, target.voxels

    def move(self, at: Pointer) -> None:
        """Also for the press."""


class Framing(Gesture):
    def __init__(self, target: Target, face: Faces, select: Select) -> None:
        super().__init__(target, face)
        self._select = select
        select(target, face)

    def move(self, at: Pointer) -> None:
        if (corner := self.target.cell_under(at, self.before, self.faces)) is not None:
            self._select(self.target, sculpting.rectangle(self.before, self.faces, corner))


class Pulling(Gesture):
    """Along the faces' normal; or up and down, if that points at the camera."""

    def __init__(self, target: Target, faces: Faces, at: Pointer, select: Select) -> None:
        super().__init__(target, faces)
        self._start, self._select, self._steps = at, select, 0
        centre = faces.corners(self.before).mean((0, 1))
        ends = target.pixels(
            centre + np.r_[[SIDES[faces.side]], np.eye(3), np.zeros((1, 3))] * self.before.size
        )
        way, width = ends[0] - ends[-1], np.linalg.norm(ends[1:-1] - ends[-1], axis=1).max()
        if np.linalg.norm(way) < width / 4:
            way = np.array([0, -width])
        length = max(float(np.linalg.norm(way)), 1e-9)
        self._per_pixel = way / length / max(length, _LEAST_STEP)

    def move(self, at: Pointer) -> None:
        steps = round(float(self._per_pixel @ (at.x - self._start.x, at.y - self._start.y)))
        if steps != self._steps:
            self._steps = steps
            voxels, faces = sculpting.extruded(self.before, self.faces, steps, may_grow=self.target.may_grow)
            # A drag may pass through all that there is on its way back.
            if voxels.cells.any():
                self.target.write("Push and Pull", voxels, self)
                self._select(self.target, faces)


class Brushing(Gesture):
    """Adds or carves one layer, in the plane where it began."""

    def __init__(self, target: Target, face: Faces, steps: int, width: int) -> None:
        super().__init__(target, face)
        self._steps, self._width, self._last = steps, width, face.cells[0]
        self._covered = face.cells[:0]

    def move(self, at: Pointer) -> None:
        if (cell := self.target.cell_under(at, self.before, self.faces)) is None:
            return
        fresh = sculpting.brushed(self.before, self.faces, self._last, cell, self._width)
        covered, self._last = np.unique(np.r_[self._covered, fresh.cells], axis=0), cell
        if len(covered) > len(self._covered):
            self._covered, faces = covered, Faces(self.faces.side, covered)
            voxels, _ = sculpting.extruded(self.before, faces, self._steps, may_grow=self.target.may_grow)
            if voxels is not self.before:
                self.target.write("Add Trixels" if self._steps > 0 else "Carve", voxels, self)


class Painting(Gesture):
    """Whatever is seen of the piece that it began on, in any of its copies."""

    def __init__(self, target: Target, face: Faces, at: Pointer, color: Color, width: int) -> None:
        super().__init__(target, face)
        self._last, self._color, self._width = at, color, width
        self._touched: tuple[Target, Faces] | None = None  # by the last dab

    def move(self, at: Pointer) -> None:
        last, self._last = self._last, at
        count = min(math.ceil(math.hypot(at.x - last.x, at.y - last.y) / 3), _MOST_DABS)
        places = np.linspace((last.x, last.y), (at.x, at.y), max(count, 1) + 1)[1:]
        voxels, dabs = self.target.voxels, []
        for x, y in places.tolist():
            before, self._touched = self._touched, self._own_face_at(Pointer(x, y))
            if self._touched:
                copy, face = self._touched
                # A quick stroke's dabs lie apart.
                start = before[1] if before and before[0].is_same(copy) else face
                start = start if start.plane == face.plane else face
                dabs.append(sculpting.brushed(voxels, face, start.cells[0], face.cells[0], self._width).cells)
        if dabs:
            self.target.write("Paint", sculpting.painted(voxels, np.concatenate(dabs), self._color), self)

    def _own_face_at(self, at: Pointer) -> tuple[Target, Faces] | None:
        try:
            found = aim(self.target.bench, at)
        except TanneryError:
            return None
        own = self.target.path, self.target.piece_name
        return found if found and (found[0].path, found[0].piece_name) == own else None
