"""Objects mode: art objects, decals, volumes and the start, under the mouse."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from qtpy.QtCore import Qt
from qtpy.QtGui import QKeyEvent, QPainter

from tannery.model import Array
from tannery.stage.tiles.bench import Bench, Mode
from tannery.stage.tiles.editing import aiming, markers
from tannery.stage.tiles.editing.aiming import Ray
from tannery.stage.tiles.editing.objects_page import ObjectsPage
from tannery.stage.tiles.editing.selection import Selection
from tannery.stage.tiles.editing.sketching import Sketch
from tannery.stage.tool import Pointer
from tannery.tiles import editing
from tannery.tiles.editing import Thing
from tannery.tiles.level.model import ArtObject, Decal, Start, Volume
from tannery.tiles.views import view_axes
from tannery.tiles.voxels import SIDES

_KEY, _LEFT = Qt.Key, Qt.MouseButton.LeftButton
# Right, up, and towards the camera.
_NUDGES: dict[int, tuple[int, int, int]] = {
    _KEY.Key_Left: (-1, 0, 0),
    _KEY.Key_Right: (1, 0, 0),
    _KEY.Key_Up: (0, 1, 0),
    _KEY.Key_Down: (0, -1, 0),
    _KEY.Key_PageUp: (0, 0, -1),
    _KEY.Key_PageDown: (0, 0, 1),
}
_HANDLE_REACH = 9  # pixels


@dataclass(eq=False)
class _Drag:
    thing: Thing  # as it was
    at: Pointer
    point: Array
    side: int | None = None  # of a volume, which is being stretched
    has_moved: bool = False


class ObjectsMode(Mode):
    title, icon = "Objects", "shape_outline"
    hint = "Drag to move, and Shift-drag to lift. Ctrl-click sets it down there. R turns, arrows nudge."
    keys = (_KEY.Key_R, _KEY.Key_Delete)

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.selection = Selection(bench)
        self.form = ObjectsPage(self.page, bench, self.selection)
        self._drag: _Drag | None = None

    def begin(self) -> None:
        self.bench.scenery.shows_invisible = True

    def end(self) -> None:
        self.bench.scenery.shows_invisible, self._drag = False, None

    def press(self, at: Pointer) -> bool:
        if at.button != _LEFT or at.ctrl:
            return False
        chosen, ray = self.selection.thing, Ray.through(self.bench, at)
        if chosen and (handle := self._handle_at(at)):
            self._drag = _Drag(chosen, at, handle[1], handle[0])
            return True
        is_on_chosen = chosen and ray.meets(markers.box_of(chosen, self.bench.draft))
        thing = chosen if is_on_chosen else self._thing_at(at)
        # A volume may cover the whole picture, and the camera has to be dragged somewhere.
        if not thing or (not is_on_chosen and (at.shift or isinstance(thing, Volume))):
            return False
        self.selection.choose(thing)
        middle = markers.box_of(thing, self.bench.draft).mean(0)
        self._drag = _Drag(thing, at, ray.origin + ray.direction * ((middle - ray.origin) @ ray.direction))
        return True

    def drag(self, at: Pointer) -> None:
        if not (drag := self._drag):
            return
        drag.has_moved |= abs(at.x - drag.at.x) + abs(at.y - drag.at.y) > 3
        if not drag.has_moved:
            return
        ray, step = Ray.through(self.bench, at), self.selection.step
        if isinstance(drag.thing, Volume) and drag.side is not None:
            if (by := ray.along(drag.point, drag.side // 2)) is not None:
                volume = editing.stretched(drag.thing, drag.side, round(by / step) * step, step)
                self.selection.change("Resize", volume, drag)
        elif (way := self._way(drag, ray)) is not None:
            self.selection.change("Move", editing.moved(drag.thing, np.rint(way / step) * step), drag)

    def release(self, at: Pointer) -> None:
        drag, self._drag = self._drag, None
        if drag and not drag.has_moved and drag.side is None:
            self.selection.choose(self._thing_at(at) or self.selection.thing)

    def click(self, at: Pointer) -> bool:
        if at.button != _LEFT:
            return False
        if not (at.ctrl and (thing := self.selection.thing)):
            self.selection.choose(self._thing_at(at))
            return True
        layers = editing.cell_of(editing.place_of(thing))
        if aim := aiming.on_surface(self.bench, at) or aiming.on_layer(self.bench, at, layers):
            self.selection.change("Move", aiming.set_down(thing, aim, self.selection.step))
        return True

    def key(self, event: QKeyEvent) -> bool:
        key, held, selection = event.key(), event.modifiers(), self.selection
        if not (thing := selection.thing):
            return False
        if held & Qt.KeyboardModifier.ControlModifier:
            if key != _KEY.Key_D:
                return False
            selection.copy()
        elif key == _KEY.Key_Escape:
            drag, self._drag = self._drag, None
            selection.change("Move", drag.thing, drag) if drag else selection.choose(None)
        elif key in (_KEY.Key_Delete, _KEY.Key_Backspace):
            selection.remove()
        elif key == _KEY.Key_R:
            selection.change(
                "Turn", editing.turned(thing, -1 if held & Qt.KeyboardModifier.ShiftModifier else 1)
            )
        elif key in _NUDGES:
            axes = view_axes(round(self.bench.window.view.camera.azimuth / 90))
            selection.change("Move", editing.moved(thing, _NUDGES[key] @ axes * selection.step))
        else:
            return False
        return True

    def paint(self, painter: QPainter) -> None:
        draft = self.bench.draft
        if thing := self.selection.thing:
            sketch = Sketch(painter, self.bench.window.view.camera, draft.level.cell_size)
            markers.mark(sketch, thing, draft, bold=True)
            for point in self._handles().values():
                sketch.handle(point, markers.COLORS[Volume])

    def _way(self, drag: _Drag, ray: Ray) -> Array | None:
        if drag.at.shift:
            by = ray.along(drag.point, 1)
            return None if by is None else np.array([0, by, 0])
        axis = aiming.plane_axis(self.bench.window.view.camera)
        if isinstance(drag.thing, Decal):
            # It stays on its wall, unless that is seen edge-on.
            own = int(np.ptp(markers.outline(drag.thing, self.bench.draft), axis=0).argmin())
            axis = own if abs(ray.direction[own]) > 0.2 else axis
        point = ray.on_plane(axis, drag.point[axis])
        return None if point is None else point - drag.point

    def _handles(self) -> dict[int, Array]:
        """By side. Not those that could only be pulled towards the camera."""
        if not isinstance(volume := self.selection.thing, Volume):
            return {}
        box, back = np.array([volume.low, volume.high]), self.bench.window.view.camera.axes[2]
        points = box.mean(0) + SIDES * np.ptp(box, axis=0) / 2
        return {side: point for side, point in enumerate(points) if abs(back[side // 2]) < 0.95}

    def _handle_at(self, at: Pointer) -> tuple[int, Array] | None:
        def distance(handle: tuple[int, Array]) -> float:
            seen = self.bench.window.view.project(handle[1] * self.bench.draft.level.cell_size)
            return float(np.linalg.norm(seen - (at.x, at.y)))

        nearest = min(self._handles().items(), key=distance, default=None)
        return nearest if nearest and distance(nearest) <= _HANDLE_REACH else None

    def _thing_at(self, at: Pointer) -> Thing | None:
        draft, ray = self.bench.draft, Ray.through(self.bench, at)
        level = draft.level
        if ray.meets(markers.box_of(level.start, draft)):
            return editing.found(level, Start, "Start")
        if thing := self._art_at(at):
            return thing
        met = [volume for volume in level.volumes if ray.meets(markers.box_of(volume, draft))]
        return min(met, key=lambda each: np.subtract(each.high, each.low).prod(), default=None)

    def _art_at(self, at: Pointer) -> Thing | None:
        """Through the invisible triles that it is filled with."""
        level, scenery = self.bench.draft.level, self.bench.scenery
        scenery.shows_invisible = False
        pick = scenery.pick(*self.bench.window.view.camera.ray(at.x, at.y))
        scenery.shows_invisible = True
        if pick and pick.art:
            return editing.found(level, ArtObject, pick.art)
        return editing.found(level, Decal, pick.decal) if pick and pick.decal else None
