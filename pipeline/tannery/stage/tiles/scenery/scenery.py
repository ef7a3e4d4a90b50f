"""A level, lit for one hour and culled for whichever camera looks at it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from tannery.model import Array
from tannery.stage.scene.camera import Camera
from tannery.stage.scene.surroundings import Rgb
from tannery.stage.tiles.scenery.layout import Layout
from tannery.stage.tiles.scenery.picking import Pick, first_pick
from tannery.tiles.culling import Culler, Sight
from tannery.tiles.daylight import daylight
from tannery.tiles.kit import Kit
from tannery.tiles.level.model import Level

if TYPE_CHECKING:
    from tannery.stage.actor import Actor
    from tannery.stage.tiles.scenery.drawing import Drawing

_EMPTY_LEVEL = np.array([[-5.5, 0, -5.5], [5.5, 6, 5.5]])  # cells
_LEAST_TURN = 1e-3  # any less, and the sides that come into view are too thin to draw well
# Dark by day and pale by night, to stand out from what it is seen through.
_SILHOUETTES = np.array([[0.022, 0.012, 0.07], [0.5, 0.56, 0.9]])


def look(camera: Camera, view: float) -> None:
    """From one of the four views, or with a fraction from between two."""
    view = round(view) if abs(view - round(view)) < _LEAST_TURN else view
    camera.is_orthographic, camera.elevation = True, 0.0
    camera.azimuth = (90.0 * view + 180) % 360 - 180


def sight_of(camera: Camera, cell_size: float) -> Sight:
    slopes, eye = np.array(camera.size) / 2 / camera.focal_length, camera.position / cell_size
    if camera.is_orthographic:
        return Sight(camera.axes, eye, slopes * camera.distance / cell_size)
    return Sight(camera.axes, eye, slopes, camera.near / cell_size)


class Scenery:
    """It can be made on any thread, and needs a GPU only once a View draws it."""

    def __init__(self, level: Level, kit: Kit) -> None:
        self.hour = level.start.hour
        self.is_culled = True
        self.silhouetted: Actor | None = None
        self.drawn = 0  # triles, in the last picture
        self.shows_invisible = False  # as ghosts, which can be picked
        self._drawing: Drawing | None = None
        self._chosen_for: tuple[object, ...] = ()
        self._adopt(Layout(level, kit))

    def show(self, level: Level, kit: Kit) -> None:
        """Only assets that are new to it are prepared. A decal's picture is read again if it has changed."""
        self._adopt(Layout(level, kit, self._layout))

    @property
    def tint(self) -> Rgb:
        red, green, blue = daylight(self.hour).tint.clip(0, 1).tolist()
        return red, green, blue

    @property
    def silhouette_color(self) -> Rgb:
        red, green, blue = _SILHOUETTES[round(daylight(self.hour).darkness)].tolist()
        return red, green, blue

    def pick(self, origin: Array, direction: Array) -> Pick | None:
        origin, direction = np.array([origin, direction], np.float64)
        return first_pick(self._layout, origin, direction, self.shows_invisible)

    def objects(self, camera: Camera) -> Any:
        from tannery.stage.tiles.scenery.drawing import Drawing

        self._drawing = drawing = self._drawing or Drawing()
        cell_size = self._layout.level.cell_size
        sight = sight_of(camera, cell_size)
        key = self.is_culled, self.shows_invisible, sight.near, *sight.eye, *sight.spread, *sight.axes[2]
        if key != self._chosen_for:
            drawing.choose(self._layout, *self._chosen(sight), sight)
            self._chosen_for = key
        drawing.light(daylight(self.hour), camera, self.box, cell_size, self.is_culled)
        return drawing.group

    def _chosen(self, sight: Sight) -> tuple[Array, Array]:
        """The instances to draw, and their sets of sides."""
        layout = self._layout
        is_trile, flags = layout.rows >= 0, np.ones(len(layout.rows), bool)
        if self.is_culled:
            flags[is_trile] = self._culler.visible(sight)[layout.rows[is_trile]]
            flags[~is_trile] = sight.holds(layout.boxes[~is_trile])
        self.drawn = int((flags & is_trile & ~layout.is_ghost).sum())
        instances = np.flatnonzero(flags if self.shows_invisible else flags & ~layout.is_ghost)
        rows, sides = layout.rows[instances], np.zeros((3, len(instances)), np.uint32)
        sides[:, rows >= 0] = self._culler.sides(sight, rows[rows >= 0])
        return instances, sides

    def _adopt(self, layout: Layout) -> None:
        level = layout.level
        self._layout, self._culler = layout, Culler(level, layout.kit)
        self._chosen_for = ()
        self.total = int(((layout.rows >= 0) & ~layout.is_ghost).sum())  # triles, but for the invisible ones
        corners = layout.boxes.reshape(-1, 3) if len(layout.boxes) else _EMPTY_LEVEL
        self.box: Array = np.array([[each.min(), each.max()] for each in corners.T]).T * level.cell_size
