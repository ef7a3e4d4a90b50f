"""Turns the mouse and keys into edits of trixels. An edit shows in every copy of the asset."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
from qtpy.QtCore import QLineF, QPointF, Qt
from qtpy.QtGui import QColor, QKeyEvent, QPainter, QPen, QPolygonF

from tannery import gamex
from tannery.errors import TanneryError
from tannery.project.plurals import counted
from tannery.stage.tiles.bench import Bench, Mode
from tannery.stage.tiles.sculpting import gestures
from tannery.stage.tiles.sculpting.page import BRUSHES, SculptPage
from tannery.stage.tiles.sculpting.subjects import Subjects
from tannery.stage.tiles.sculpting.target import Target, aim
from tannery.stage.tool import Pointer
from tannery.tiles import sculpting
from tannery.tiles.sculpting import Faces
from tannery.ui.guarding import guarded

_KEY = Qt.Key
_STEPS = {_KEY.Key_Plus: 1, _KEY.Key_Equal: 1, _KEY.Key_Minus: -1}
_WIDTHS = {_KEY.Key_BracketRight: 1, _KEY.Key_BracketLeft: -1}
_SELECTED, _HOVERED = QColor(255, 196, 64), QColor(255, 255, 255)
_MOST_COLORS = 255


class SculptMode(Mode):
    title, icon = "Sculpt", "brush"
    hint = "Right-drag to orbit, middle-drag to pan, scroll to zoom."
    keys = (*_STEPS, *_WIDTHS, _KEY.Key_Escape)
    page: SculptPage

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.page = SculptPage(self._extrude)
        self.subjects = Subjects(bench, self.page.subjects)
        self.selected: tuple[Target, Faces] | None = None
        self._hovered: tuple[Target, Faces] | None = None
        self._gesture: gestures.Gesture | None = None
        self._is_current = self._is_editing = False
        bench.changed.connect(guarded(self._follow_draft))
        bench.chosen_changed.connect(guarded(self._show_unplaced))
        self.page.tools.buttonToggled.connect(guarded(self._deselect))

    def begin(self) -> None:
        self._is_current = True
        self._follow_draft()
        self._show_unplaced()

    def end(self) -> None:
        self._is_current, self._gesture = False, None
        self.subjects.show(None)
        self._deselect()

    def hover(self, at: Pointer) -> bool:
        try:
            self._hovered = found = aim(self.bench, at)
            self.page.note.setText(self._reach(found[0]) if found else "")
        except TanneryError as error:
            self._hovered = None
            self.page.note.setText(f"{error.cause[0].upper()}{error.cause[1:]}.")
        if self._hovered and self.page.tool in BRUSHES:
            target, face = self._hovered
            cell, width = face.cells[0], self.page.brush.value()
            self._hovered = target, sculpting.brushed(target.voxels, face, cell, cell, width)
        self.bench.window.viewport.update()
        return True

    def leave(self) -> None:
        self._hovered = None
        self.bench.window.viewport.update()

    def press(self, at: Pointer) -> bool:
        if at.button != Qt.MouseButton.LeftButton or not (found := aim(self.bench, at)):
            return False
        self._hovered, self._gesture = None, self._begun(*found, at)
        self.drag(at)
        return True

    def drag(self, at: Pointer) -> None:
        if gesture := self._gesture:
            # Taken out meanwhile, so that an error ends the drag and is told once.
            self._gesture, self._is_editing = None, True
            try:
                gesture.move(at)
            finally:
                self._is_editing = False
            self._gesture = gesture

    def release(self, at: Pointer) -> None:
        self._gesture = None
        self._offer_colors()

    def click(self, at: Pointer) -> bool:
        self._deselect()
        return True

    def double_click(self, at: Pointer) -> bool:
        if self.page.tool != "Push/Pull" or not (found := aim(self.bench, at)):
            return False
        self._select(found[0], sculpting.surface(found[0].voxels, found[1]))
        return True

    def key(self, event: QKeyEvent) -> bool:
        key = _KEY(event.key())
        if key in _STEPS and not self._gesture:
            self._extrude(_STEPS[key])
        elif key in _WIDTHS:
            self.page.brush.stepBy(_WIDTHS[key])
        elif key == _KEY.Key_Escape:
            self._deselect()
        return key in self.keys

    def paint(self, painter: QPainter) -> None:
        for marked, color in ((self.selected, _SELECTED), (self._hovered, _HOVERED)):
            if marked:
                _mark(painter, *marked, color)

    def _begun(self, target: Target, face: Faces, at: Pointer) -> gestures.Gesture | None:
        page, tool, width = self.page, self.page.tool, self.page.brush.value()
        if tool == "Pick" or at.ctrl:
            page.take(sculpting.color_at(target.voxels, face.cells[0]))
        elif tool == "Fill":
            cells = sculpting.patch_of_color(target.voxels, face.cells[0])
            target.write("Fill", sculpting.painted(target.voxels, cells, page.color))
        elif tool == "Paint":
            return gestures.Painting(target, face, at, page.color, width)
        elif tool in BRUSHES:
            return gestures.Brushing(target, face, 1 if (tool == "Add") != at.shift else -1, width)
        elif self.selected and self.selected[0].is_same(target) and self.selected[1].has(face):
            return gestures.Pulling(*self.selected, at, self._select)
        else:
            return gestures.Framing(target, face, self._select)
        return None

    def _extrude(self, steps: int) -> None:
        if self.selected:
            target, faces = self.selected
            voxels, faces = sculpting.extruded(target.voxels, faces, steps, may_grow=target.may_grow)
            if voxels is target.voxels:
                self.page.note.setText("It cannot grow any further: a trile keeps to its cell.")
            target.write("Pull" if steps > 0 else "Push", voxels)
            self._select(target, faces)

    def _select(self, target: Target, faces: Faces) -> None:
        self.selected = (target, faces) if len(faces.cells) else None
        self._show_selection()

    def _deselect(self) -> None:
        self.selected = self._hovered = None
        self._show_selection()

    def _show_selection(self) -> None:
        for button in (self.page.pull, self.page.push):
            button.setEnabled(self.selected is not None)
        self.bench.window.viewport.update()

    def _follow_draft(self) -> None:
        """After an undo or a reload, the faces that were in hand may be gone."""
        if self._is_current and not self._is_editing:
            self._gesture = None
            self._deselect()
            self.subjects.refresh()
            self._offer_colors()

    def _show_unplaced(self) -> None:
        """A new trile is nowhere to be seen yet."""
        level, name = self.bench.draft.level, self.bench.chosen_trile
        if self._is_current and name in level.kit and not self._copies({name}):
            self.subjects.show(level.kit[name].asset)

    def _offer_colors(self) -> None:
        draft, colors = self.bench.draft, dict[sculpting.Color, None]()
        for path in sorted(draft.level.assets, key=lambda each: each != self.subjects.alone):
            with suppress(TanneryError):
                if voxels := draft.kit[path].voxels:
                    colors |= dict.fromkeys(sculpting.used_colors(voxels))
            if len(colors) >= _MOST_COLORS:
                break
        self.page.offer(sorted(list(colors)[:_MOST_COLORS], key=_rainbow))

    def _copies(self, triles: set[str]) -> int:
        grid = self.bench.draft.level.grid
        return int(np.isin(grid.kinds, [row for row, name in enumerate(grid.names) if name in triles]).sum())

    def _reach(self, target: Target) -> str:
        level = self.bench.draft.level
        count = self._copies({name for name, trile in level.kit.items() if trile.asset == target.path})
        count += sum(art.asset == target.path for art in level.art)
        return f"{gamex.asset_name(target.path)} is placed {counted(count, 'time')} here."


def _rainbow(color: sculpting.Color) -> tuple[int, int]:
    own = QColor(*color)
    return (own.hsvHue() // 30 if own.hsvSaturation() > 40 else -1), own.lightness()


def _mark(painter: QPainter, target: Target, faces: Faces, color: QColor) -> None:
    quads = target.pixels(faces.strips(target.voxels))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color.red(), color.green(), color.blue(), 90))
    for quad in quads.tolist():
        painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in quad]))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    edges = [QLineF(*ends) for ends in target.pixels(faces.rim(target.voxels)).reshape(-1, 4).tolist()]
    for pen in (QPen(QColor(0, 0, 0, 140), 3), QPen(color, 1.5)) if edges else ():
        painter.setPen(pen)
        painter.drawLines(edges)
