"""What the cursor points at in a level. Places are in cells."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tannery.model import Array
from tannery.stage.scene.camera import Camera
from tannery.stage.tiles.bench import Bench
from tannery.stage.tool import Pointer
from tannery.tiles import editing
from tannery.tiles.editing import T, cell_of
from tannery.tiles.level.model import Cell, Decal
from tannery.tiles.level.placing import WHOLE_CELL

_FARTHEST = 400  # cells from the camera's target: near the horizon, a pixel is miles
_LEVEL_GAZE = 4.0  # degrees, under which a floor is seen edge-on


@dataclass(frozen=True, eq=False)
class Ray:
    origin: Array
    direction: Array
    centre: Array  # of the view

    @staticmethod
    def through(bench: Bench, at: Pointer) -> Ray:
        camera, cell_size = bench.window.view.camera, bench.draft.level.cell_size
        origin, direction = camera.ray(at.x, at.y)
        return Ray(origin / cell_size, direction, camera.target / cell_size)

    def on_plane(self, axis: int, at: float) -> Array | None:
        if abs(self.direction[axis]) < 1e-6:
            return None
        reach = (at - self.origin[axis]) / self.direction[axis]
        point: Array = self.origin + reach * self.direction
        point[axis] = at
        return point if reach > 0 and np.abs(point - self.centre).max() < _FARTHEST else None

    def along(self, point: Array, axis: int) -> float | None:
        """How far from a point, along an axis, it passes closest."""
        across = np.eye(3)[axis] - self.direction * self.direction[axis]
        if (square := across @ across) < 1e-3:
            return None
        return float(np.clip((self.origin - point) @ across / square, -_FARTHEST, _FARTHEST))

    def meets(self, box: Array) -> bool:
        reaches = (box - self.origin) / np.where(np.abs(self.direction) < 1e-12, 1e-12, self.direction)
        return bool(max(reaches.min(0).max(), 0) <= reaches.max(0).min())


@dataclass(frozen=True, eq=False)
class Aim:
    """A point on a surface, or on the plane that serves where there is none."""

    point: Array
    normal: Array
    trile: Cell | None = None  # the one that is hit

    @property
    def axis(self) -> int:
        return int(np.abs(self.normal).argmax())

    @property
    def free(self) -> Cell:
        """The cell that lies against it."""
        outward = np.eye(3)[self.axis] * np.sign(self.normal[self.axis])
        return cell_of(self.point + outward * 0.01 if self.trile is None else self.trile + outward)

    def slid_to(self, cell: Cell) -> Aim:
        """On the parallel plane against which that cell lies."""
        return Aim(self.point + np.subtract(cell, self.free), self.normal)

    def in_layer(self, cell: Cell, ray: Ray) -> Cell | None:
        """Where a drag that began here, on that cell, has got to."""
        if (point := ray.on_plane(self.axis, self.point[self.axis])) is None:
            return None
        # An offset trile is hit outside its own cell.
        shift = np.subtract(cell, cell_of(self.point))
        return cell_of(cell_of(point) + shift)


def plane_axis(camera: Camera) -> int:
    """Across which things are put and moved: up, unless the camera is level."""
    return 1 if abs(camera.elevation) > _LEVEL_GAZE else int(np.abs(camera.axes[2]).argmax())


def on_surface(bench: Bench, at: Pointer) -> Aim | None:
    if not (pick := bench.scenery.pick(*bench.window.view.camera.ray(at.x, at.y))):
        return None
    return Aim(pick.point / bench.draft.level.cell_size, pick.normal, pick.cell)


def on_layer(bench: Bench, at: Pointer, layers: Cell) -> Aim | None:
    """On the floor or the far side of a layer of cells. `layers` has one for each axis."""
    camera = bench.window.view.camera
    axis = plane_axis(camera)
    is_behind = axis != 1 and camera.axes[2, axis] < 0
    point = Ray.through(bench, at).on_plane(axis, layers[axis] + WHOLE_CELL[int(is_behind), axis])
    return None if point is None else Aim(point, np.eye(3)[axis] * (-1 if is_behind else 1))


def set_down(thing: T, aim: Aim, step: float) -> T:
    """Snapped to `step`, but for the axis on which it touches. By a wall, only a decal hangs on it."""
    if aim.axis != 1 and not isinstance(thing, Decal):
        return editing.set_down(thing, np.array(aim.free, np.float64), aim.normal)
    is_snapped = (np.arange(3) != aim.axis) & (abs(aim.normal[aim.axis]) > 0.999)
    point = np.where(is_snapped, np.rint(aim.point / step) * step, aim.point.round(4))
    return editing.set_down(thing, point, aim.normal)


def middle(bench: Bench) -> Aim:
    """Where new things appear."""
    camera, level = bench.window.view.camera, bench.draft.level
    at = Pointer(camera.size[0] / 2, camera.size[1] / 2)
    aim = on_surface(bench, at) or on_layer(bench, at, cell_of(level.start.position))
    return aim or Aim(camera.target / level.cell_size, np.eye(3)[1])
