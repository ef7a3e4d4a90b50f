"""Place mode: puts triles into cells, takes them out, and turns and offsets them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from qtpy.QtCore import Qt
from qtpy.QtGui import QColor, QKeyEvent, QPainter

from tannery.project.notifications import notify
from tannery.stage.tiles.bench import Bench, Mode
from tannery.stage.tiles.editing import aiming
from tannery.stage.tiles.editing.aiming import Aim, Ray
from tannery.stage.tiles.editing.pictures import Ghost
from tannery.stage.tiles.editing.place_page import ACTIONS, LONGEST_OFFSET, Action, PlacePage
from tannery.stage.tiles.editing.sketching import Sketch, corners_of
from tannery.stage.tool import Pointer
from tannery.tiles import editing
from tannery.tiles.level.model import Cell, Level, Placed
from tannery.tiles.level.placing import WHOLE_CELL
from tannery.tiles.views import TURNS
from tannery.tiles.voxels import TRILE_SIDE
from tannery.ui.guarding import guarded

_KEY, _LEFT = Qt.Key, Qt.MouseButton.LeftButton
_BY_KEY = {ord(key): action for action, (_, key, _) in ACTIONS.items()}
_WHITE, _RED, _YELLOW = QColor("#ffffff"), QColor("#ff6b62"), QColor("#ffd866")


@dataclass(eq=False)
class _Drag:
    aim: Aim
    first: Cell
    last: Cell
    placed: Placed | None  # in the first cell, before


class PlaceMode(Mode):
    title, icon, hint = "Place", "cube_outline", ACTIONS["Place"][2]
    keys = (_KEY.Key_R, _KEY.Key_Delete)

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.action: Action = "Place"
        self.selected: Cell | None = None  # for Adjust
        self._hand = Placed("")  # its turn and offset
        self._layers = editing.cell_of(np.subtract(self._level.start.position, (0, 0.5, 0)))
        self._at: Pointer | None = None
        self._cursor: tuple[Aim, Cell] | None = None
        self._drag: _Drag | None = None
        self._ghost = Ghost()
        self.form = PlacePage(self)
        self._drawn = guarded(self._look_again)
        bench.changed.connect(guarded(self._show))
        self._show()

    @property
    def _level(self) -> Level:
        return self.bench.draft.level

    @property
    def _axis(self) -> int:
        return aiming.plane_axis(self.bench.window.view.camera)

    @property
    def _subject(self) -> Placed:
        """What the fields show."""
        placed = self._level.triles.get(self.selected) if self.selected else None
        return placed or self._hand._replace(trile=self.bench.chosen_trile)

    def begin(self) -> None:
        self.bench.scenery.shows_invisible = True
        self.bench.window.viewport.drawn.connect(self._drawn)

    def end(self) -> None:
        self.bench.window.viewport.drawn.disconnect(self._drawn)
        self.bench.scenery.shows_invisible = False
        self._drag = self._at = self._cursor = None

    def use(self, action: Action) -> None:
        self.action, self.hint, self.selected, self._drag = action, ACTIONS[action][2], None, None
        self.bench.window.show_hint(self.hint)
        self._show()

    def take_chosen(self) -> None:
        self.use("Replace" if self.action == "Replace" else "Place")
        self.bench.window.viewport.setFocus()

    def set_turns(self, turns: int) -> None:
        self._change("Turn Trile", self._subject._replace(turns=turns % 4))

    def set_offset(self, offset: Sequence[float]) -> None:
        self._change("Offset Trile", self._subject._replace(offset=editing.vector(offset)))

    def set_layer(self, layer: float) -> None:
        self._layers = editing.cell_of(np.where(np.arange(3) == self._axis, layer, self._layers))
        self._show()

    def hover(self, at: Pointer) -> bool:
        self._at = at
        self._look_again()
        self.bench.window.viewport.update()
        return True

    def leave(self) -> None:
        self._at = self._cursor = None
        self.bench.window.viewport.update()

    def press(self, at: Pointer) -> bool:
        if at.button != _LEFT or at.shift or at.ctrl or self.action == "Pick Up":
            return False
        if not (target := self._target(at)):
            return False
        if self.action in ("Place", "Replace") and not self.bench.chosen_trile:
            return False
        (aim, cell), self._at, self._cursor = target, at, target
        self._drag = _Drag(aim, cell, cell, self._level.triles.get(cell))
        if self.action == "Adjust":
            self.selected = cell
            self._show()
        elif not self.form.rectangle.isChecked():
            self._apply([cell], self._drag)
        return True

    def drag(self, at: Pointer) -> None:
        if not (drag := self._drag):
            return
        ray, self._at = Ray.through(self.bench, at), at
        if self.action == "Adjust":
            self._slide(drag, ray)
        elif (cell := drag.aim.in_layer(drag.first, ray)) and cell != drag.last:
            passed, drag.last = editing.line(drag.last, cell), cell
            if not self.form.rectangle.isChecked():
                self._apply(passed, drag)
            self.bench.window.viewport.update()

    def release(self, at: Pointer) -> None:
        drag, self._drag = self._drag, None
        if drag and self.action != "Adjust" and self.form.rectangle.isChecked():
            self._apply(editing.block(drag.first, drag.last), drag)
        self.hover(at)

    def click(self, at: Pointer) -> bool:
        cell = aim.trile if (aim := aiming.on_surface(self.bench, at)) else None
        if at.button == Qt.MouseButton.RightButton and cell:
            self.bench.edit("Erase Triles", editing.without_triles(self._level, [cell]))
        elif at.button == _LEFT and (at.ctrl or self.action == "Pick Up") and cell:
            self._hand, self._layers = self._level.triles[cell], cell
            self.bench.choose(self._hand.trile)
            self.take_chosen()
        elif at.button == _LEFT and not self._level.kit:
            notify("info", "There is no trile to place yet. Choose Add or New above the kit.")
        elif at.button == _LEFT:
            self.selected = None
            self._show()
        return True

    def key(self, event: QKeyEvent) -> bool:
        key, held = event.key(), event.modifiers()
        if held & Qt.KeyboardModifier.ControlModifier:
            return False
        if key == _KEY.Key_Escape and (self._drag or self.selected):
            self.use(self.action)
        elif key in _BY_KEY:
            self.use(_BY_KEY[key])
        elif key == _KEY.Key_R:
            self.set_turns(self._subject.turns + (-1 if held & Qt.KeyboardModifier.ShiftModifier else 1))
        elif key in (_KEY.Key_PageUp, _KEY.Key_PageDown):
            self.form.layer.stepBy(1 if key == _KEY.Key_PageUp else -1)
        elif key in (_KEY.Key_Delete, _KEY.Key_Backspace) and self.selected:
            self.bench.edit("Erase Triles", editing.without_triles(self._level, [self.selected]))
        else:
            return False
        return True

    def paint(self, painter: QPainter) -> None:
        camera, level = self.bench.window.view.camera, self._level
        sketch, color = Sketch(painter, camera, level.cell_size), _RED if self.action == "Erase" else _WHITE
        if self.selected:
            sketch.box(corners_of(WHOLE_CELL + self.selected + self._subject.offset), _YELLOW, bold=True)
        if (drag := self._drag) and self.action != "Adjust":
            ends = np.sort([drag.first if self.form.rectangle.isChecked() else drag.last, drag.last], axis=0)
            sketch.box(corners_of(WHOLE_CELL + ends), color, bold=True)
        elif self._cursor and not drag:
            aim, cell = self._cursor
            if self.action == "Place":
                sketch.grid(aim.point, aim.axis, _WHITE)
            if self.action in ("Place", "Replace"):
                self._paint_ghost(painter, cell)
            sketch.box(corners_of(WHOLE_CELL + cell), color, bold=self.action == "Erase")
        elif not level.triles:
            sketch.grid(
                np.add(self._layers, WHOLE_CELL[0] * (np.arange(3) == self._axis)), self._axis, _WHITE
            )

    def _paint_ghost(self, painter: QPainter, cell: Cell) -> None:
        level, placed, matrix = self._level, self._subject, np.eye(4)
        if (trile := level.kit.get(placed.trile)) and trile.asset:
            matrix[:3, :3], matrix[:3, 3] = TURNS[placed.turns], np.add(cell, placed.offset) * level.cell_size
            self._ghost.paint(
                painter, self.bench.draft.kit[trile.asset], matrix, self.bench.window.view.camera
            )

    def _target(self, at: Pointer) -> tuple[Aim, Cell] | None:
        aim = aiming.on_surface(self.bench, at)
        if self.action != "Place":
            return (aim, aim.trile) if aim and aim.trile else None
        if aim:
            return aim, aim.free
        if not (aim := aiming.on_layer(self.bench, at, self._layers)):
            return None
        if aim.axis != 1 and self.form.joins.isChecked():
            view = round(self.bench.window.view.camera.azimuth / 90)
            aim = aim.slid_to(editing.joining(self._level, aim.free, view))
        return aim, aim.free

    def _apply(self, cells: list[Cell], drag: _Drag) -> None:
        level = self._level
        if self.action == "Erase":
            level = editing.without_triles(level, cells)
        elif self.bench.chosen_trile:
            # Placing goes round what is in its way, but for the cell that was clicked.
            is_replacing = self.action == "Replace"
            cells = [each for each in cells if (each in level.triles) == is_replacing or each == drag.first]
            level = editing.with_triles(level, dict.fromkeys(cells, self._subject))
        self.bench.edit(f"{self.action} Triles", level, gesture=drag)

    def _slide(self, drag: _Drag, ray: Ray) -> None:
        point = ray.on_plane(drag.aim.axis, drag.aim.point[drag.aim.axis])
        if point is not None and drag.placed and self.selected:
            offset = drag.placed.offset + np.rint((point - drag.aim.point) * TRILE_SIDE) / TRILE_SIDE
            offset = editing.vector(offset.clip(-LONGEST_OFFSET, LONGEST_OFFSET))
            self._change("Offset Trile", self._subject._replace(offset=offset), drag)

    def _change(self, label: str, placed: Placed, gesture: object = None) -> None:
        if self.selected:
            self.bench.edit(label, editing.with_triles(self._level, {self.selected: placed}), gesture=gesture)
        else:
            self._hand = placed
            self._show()

    def _look_again(self) -> None:
        if not self._drag:
            self._cursor = self._target(self._at) if self._at else None
        self.form.layer_name.setText(("Depth X", "Floor Y", "Depth Z")[self._axis])
        self.form.joins.setEnabled(self._axis != 1)
        if self.form.layer.value() != self._layers[self._axis]:
            self.form.layer.put(self._layers[self._axis])

    def _show(self) -> None:
        if self.selected not in self._level.triles:
            self.selected = None
        form, placed = self.form, self._subject
        form.buttons[self.action].setChecked(True)
        form.rectangle.setEnabled(self.action in ("Place", "Replace", "Erase"))
        form.turns.setCurrentIndex(placed.turns % 4)
        form.offset.put(placed.offset)
        form.subject.setText(
            f"of cell {str(self.selected)[1:-1]}" if self.selected else "of the trile in hand"
        )
        self._look_again()
        self.bench.window.viewport.update()
