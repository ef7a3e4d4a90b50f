"""Sharing this camera, borrowing another's, and pointing."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from qtpy.QtCore import QObject, QRectF, Qt, Signal
from qtpy.QtGui import QKeyEvent, QPainter

from tannery.model import Array
from tannery.project.notifications import notify
from tannery.stage.room.panel import presence
from tannery.stage.room.panel.company import Company, Guest
from tannery.stage.room.panel.labels import Board
from tannery.stage.tool import Pointer, Tool
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature

_CATCH_UP = 0.45  # of the way left, at each tick
_ARRIVED = 1e-3  # of the camera's distance
_HINT = "The others see what your mouse is on. Press P or Esc to stop pointing."


class Looking(QObject, Tool):
    changed = Signal()

    def __init__(self, feature: RoomFeature, company: Company) -> None:
        super().__init__(feature)
        self._window, self._company = feature.window, company
        self.followed: int | None = None
        self.tags: dict[int, QRectF] = {}  # each person's name, as last painted
        self._put_at = np.zeros((2, 3))  # where following has left the camera
        self._cursor: Pointer | None = None
        self._has_cursor_moved = False
        tip = "Show the others what your mouse is on"
        self.point = self._window.add_action("Point", self._toggle, "cursor_pointer", tip, "P", menu="Room")
        self.point.setCheckable(True)
        self.point.setEnabled(False)
        feature.entered.connect(guarded(lambda: self.point.setEnabled(True)))
        feature.ticked.connect(guarded(self._tick))
        feature.left.connect(guarded(self._forget))

    def see_through(self, guest: Guest) -> None:
        self.follow(None)
        if guest.view:
            self._move_camera(np.array(guest.view))

    def follow(self, guest: Guest | None) -> None:
        self.followed, self._put_at = guest.id if guest else None, self._view()
        self._window.viewport.update()
        self.changed.emit()

    def stop_pointing(self) -> None:
        if self.point.isChecked():
            self.point.trigger()

    def hover(self, at: Pointer) -> bool:
        self._cursor, self._has_cursor_moved = at, True
        return self.point.isChecked()

    def leave(self) -> None:
        self._cursor, self._has_cursor_moved = None, True

    def press(self, at: Pointer) -> bool:
        return at.button == Qt.MouseButton.LeftButton and self._tagged(at) is not None

    def release(self, at: Pointer) -> None:
        if guest := self._tagged(at):
            self.see_through(guest)

    def click(self, at: Pointer) -> bool:
        """Whoever points may well click on the thing, and does not mean to send anyone running."""
        return self.point.isChecked()

    def key(self, event: QKeyEvent) -> bool:
        if event.key() != Qt.Key.Key_Escape or not (self.point.isChecked() or self.followed is not None):
            return False
        self.stop_pointing()
        self.follow(None)
        return True

    def paint_on(self, painter: QPainter, board: Board) -> None:
        camera, self.tags = self._window.view.camera, {}
        for guest in self._company.others:
            if guest.id == self.followed:
                presence.paint_following(painter, board, guest)
            elif tag := presence.paint_camera(painter, board, camera, guest):
                self.tags[guest.id] = tag
        for guest in self._company.guests.values():
            presence.paint_pointer(painter, board, camera, guest)

    def _tagged(self, at: Pointer) -> Guest | None:
        under = [peer for peer, box in self.tags.items() if box.contains(at.x, at.y)]
        return self._company.guests.get(under[0]) if under else None

    def _toggle(self) -> None:
        self._has_cursor_moved = True
        self._window.show_hint(_HINT * self.point.isChecked())

    def _forget(self) -> None:
        self.stop_pointing()
        self.point.setEnabled(False)
        self.follow(None)

    def _tick(self) -> None:
        if self.followed is not None:
            self._keep_up(self._company.guests.get(self.followed))
        self._company.tell_camera(*self._view())
        if self._has_cursor_moved:
            self._has_cursor_moved = False
            at = self._cursor if self.point.isChecked() else None
            hit = self._window.view.pick(at.x, at.y) if at else None
            self._company.tell_pointer(hit.point if hit else None)

    def _keep_up(self, guest: Guest | None) -> None:
        view = self._view()
        if not (guest and guest.is_here and guest.view):
            self.follow(None)
            notify("info", "Your camera is your own again.")
        elif not np.array_equal(view, self._put_at):
            self.follow(None)
        elif (gap := np.abs(guest.view - view).max()) > _ARRIVED * self._window.view.camera.distance:
            is_close = gap < 10 * _ARRIVED * self._window.view.camera.distance
            self._move_camera(view + (guest.view - view) * (1 if is_close else _CATCH_UP))

    def _view(self) -> Array:
        """(2, 3) the eye and its target."""
        camera = self._window.view.camera
        return np.array([camera.position, camera.target])

    def _move_camera(self, view: Array) -> None:
        presence.aim(self._window.view.camera, *view)
        self._put_at = self._view()
        self._window.viewport.redraw()
