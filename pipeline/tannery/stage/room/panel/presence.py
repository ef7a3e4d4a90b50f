"""The others in the picture: their cameras, and what they point at."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from qtpy.QtCore import QPointF, QRectF, Qt
from qtpy.QtGui import QColor, QPainter, QPen

from tannery.model import Array
from tannery.stage.room.panel import labels
from tannery.stage.room.panel.labels import Board
from tannery.stage.scene.camera import Camera
from tannery.ui import theme

if TYPE_CHECKING:
    from tannery.stage.room.panel.company import Guest

_FRUSTUM_LINES = 3.2  # deep, on the screen, however far away it is
_ASPECT = 1.5
_SAME_PLACE = 0.04  # of the camera's distance


def aim(camera: Camera, eye: Array, target: Array) -> None:
    x, y, z = (eye - target).tolist()
    camera.target, camera.distance = target.copy(), math.hypot(x, y, z)
    camera.azimuth = camera.elevation = 0.0
    # By way of its own moves, which keep it within its limits.
    camera.orbit(math.degrees(math.atan2(x, z)), math.degrees(math.atan2(y, math.hypot(x, z))))
    camera.zoom(1)


def paint_camera(painter: QPainter, board: Board, camera: Camera, guest: Guest) -> QRectF | None:
    """Gives where its name is. The name of one that is out of sight waits at the picture's edge."""
    if not guest.view:
        return None
    eye, target = guest.view
    if camera.distance_to(eye) < _SAME_PLACE * camera.distance:
        return labels.draw_tag(painter, board, QPointF(camera.size[0] / 2, 0), guest.name, guest.colour)
    if (at := labels.on_screen(camera, eye)) is None:
        edge = labels.at_the_edge(camera, eye, 0) + QPointF(0, theme.lines(1.1))
        painter.setOpacity(0.7)
        box = labels.draw_tag(painter, board, edge, guest.name, guest.colour)
        painter.setOpacity(1)
        return box
    theirs = Camera(camera.size)
    aim(theirs, eye, target)
    depth = theme.lines(_FRUSTUM_LINES) * camera.distance_to(eye) / camera.focal_length
    up = math.tan(math.radians(theirs.fov) / 2)
    shape = np.array([[-_ASPECT, 1], [_ASPECT, 1], [_ASPECT, -1], [-_ASPECT, -1]]) * up
    corners = eye + depth * np.c_[shape, -np.ones(4)] @ theirs.axes
    painter.setPen(QPen(_faint(guest.colour), 1, Qt.PenStyle.DashLine))
    labels.draw_line(painter, camera, corners.mean(axis=0), target)
    for pen in (QPen(labels.PAPER, 3.5), QPen(guest.colour, 1.6)):
        painter.setPen(pen)
        for corner, after in zip(corners, np.roll(corners, 1, axis=0), strict=True):
            labels.draw_line(painter, camera, eye, corner)
            labels.draw_line(painter, camera, corner, after)
    seen = camera.project(np.r_[corners, eye[None]])
    board.taken.append(outline := QRectF(*seen.min(axis=0).tolist(), *np.ptp(seen, axis=0).tolist()))
    return labels.draw_tag(painter, board, QPointF(at.x(), outline.top()), guest.name, guest.colour)


def paint_pointer(painter: QPainter, board: Board, camera: Camera, guest: Guest) -> None:
    if guest.pointer is None:
        return
    has_beam = False
    if guest.view and not guest.is_me and labels.on_screen(camera, guest.view[0]) is not None:
        has_beam = True
        painter.setPen(QPen(_faint(guest.colour), 2))
        labels.draw_line(painter, camera, guest.view[0], guest.pointer)
    if (at := labels.on_screen(camera, guest.pointer)) is None:
        edge = labels.at_the_edge(camera, guest.pointer, 0) + QPointF(0, theme.lines(1.1))
        labels.draw_tag(painter, board, edge, f"{guest.name} points this way", guest.colour)
        return
    radius = theme.lines(0.7)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (QPen(labels.PAPER, 5), QPen(guest.colour, 2.5)):
        painter.setPen(pen)
        painter.drawEllipse(at, radius, radius)
        painter.drawEllipse(at, 1.0, 1.0)
    board.taken.append(QRectF(at.x() - radius, at.y() - radius, 2 * radius, 2 * radius))
    if not (guest.is_me or has_beam):
        labels.draw_tag(painter, board, at - QPointF(0, radius), guest.name, guest.colour)


def paint_following(painter: QPainter, board: Board, guest: Guest) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(guest.colour, 4))
    painter.drawRect(board.area)
    at = QPointF(board.area.center().x(), 0)
    labels.draw_tag(painter, board, at, f"Following {guest.name}", guest.colour)


def _faint(colour: QColor) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), 130)
