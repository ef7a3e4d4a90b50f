"""The preview: a stick figure over a ground grid, seen by a camera that follows its hips."""

from __future__ import annotations

import math

import numpy as np
from qtpy.QtCore import QLineF, QPointF, Qt
from qtpy.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPalette, QPen, QWheelEvent
from qtpy.QtWidgets import QVBoxLayout, QWidget

from tannery.automator.survey import StickFigure
from tannery.model import Array
from tannery.ui import theme, widgets
from tannery.ui.automator import parts
from tannery.ui.automator.state import JobState

SIDE_TONES: tuple[theme.Tone, ...] = ("text", "good", "warning")  # middle, left, right
_START = (0.7, 0.25, 1.0)
_GRID_CELLS, _TRAIL_FRAMES, _TRAIL_POINTS = 7, 240, 80
_DISTANCE = 4.0  # in heights of the figure


class SkeletonView(QWidget):
    def __init__(self, state: JobState) -> None:
        super().__init__()
        self._state = state
        self.yaw, self.pitch, self.zoom = _START
        self._grabbed = QPointF()
        self.setMinimumSize(theme.lines(14), theme.lines(10))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setToolTip("Drag to orbit, scroll to zoom, and double-click to reset the view")
        self.caption = widgets.label()
        self._back = parts.tool(
            "Back to Take", "close", "Show the take again", lambda: state.show(None), True
        )
        self._back.setCursor(Qt.CursorShape.ArrowCursor)
        column = QVBoxLayout(self)
        column.addLayout(parts.row(self.caption, None, self._back))
        column.addStretch()
        state.moved.connect(self._follow)
        state.take_changed.connect(self._follow)

    def _follow(self) -> None:
        shown, survey = self._state.shown, self._state.survey
        caption = shown.label if shown else survey.found.path.name if survey else ""
        if caption != self.caption.text():
            widgets.set_tone(self.caption, "accent" if shown else "muted")
            self.caption.setText(caption)
            self.caption.setMinimumWidth(1)
        self._back.setVisible(shown is not None)
        self.update()

    def _pose(self) -> tuple[StickFigure, int] | None:
        state = self._state
        if not state.shown:
            if not (survey := state.survey):
                return None
            return survey.figure, survey.clamped((state.frame, state.frame))[0] - survey.first
        # A step may have changed the frame rate.
        first, last = state.shown.frames or (0, 0)
        share = min(max((state.frame - first) / max(last - first, 1), 0), 1)
        return state.shown.figure, round(share * (len(state.shown.figure.positions) - 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), self.palette().color(QPalette.ColorRole.Base))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if pose := self._pose():
            self._draw(painter, *pose)
        else:
            painter.setPen(theme.color("muted"))
            parts.write_centred(painter, self, self._state.reading.problem, theme.lines(2))
        painter.end()

    def _draw(self, painter: QPainter, figure: StickFigure, frame: int) -> None:
        joints, flat = figure.positions[frame], np.array([1.0, 0.0, 1.0])
        target = joints[figure.hips] * flat
        # It rises with a climb or a fall, but not with each step's bounce.
        level, height = joints[figure.hips, 1], figure.height
        target[1] = np.clip(0.52 * height, level - 0.3 * height, level + 0.3 * height)
        base, text = self.palette().color(QPalette.ColorRole.Base), theme.color("text")

        def draw(ends: Array, color: QColor, width: float) -> None:
            seen = self._projected(ends, target, height).reshape(-1, 4)
            painter.setPen(QPen(color, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            for line in seen[np.isfinite(seen).all(axis=1)].tolist():
                painter.drawLine(QLineF(*line))

        draw(_grid(target, height), theme.mix(base, text, 0.13), 1)
        trail = figure.positions[max(frame - _TRAIL_FRAMES, 0) : frame + _TRAIL_FRAMES, figure.hips] * flat
        trail = trail[:: max(len(trail) // _TRAIL_POINTS, 1)]
        draw(np.stack([trail[:-1], trail[1:]], axis=1), theme.mix(base, theme.color("accent"), 0.6), 1)
        bones, thickness = joints[figure.bones], theme.lines(1) / 5
        draw(bones * flat, theme.mix(base, text, 0.17), thickness)
        is_left_nearer = joints[figure.bones[:, 1]] @ self._axes()[2] @ np.array([0, 1, -1])[figure.sides] > 0
        for side in (2, 0, 1) if is_left_nearer else (1, 0, 2):
            draw(bones[figure.sides == side], theme.color(SIDE_TONES[side]), thickness)

    def _axes(self) -> Array:
        """The camera's right, up and backward."""
        sin, cos, rise, run = (
            math.sin(self.yaw),
            math.cos(self.yaw),
            math.sin(self.pitch),
            math.cos(self.pitch),
        )
        return np.array([[cos, 0, -sin], [-sin * rise, run, -cos * rise], [sin * run, rise, cos * run]])

    def _projected(self, points: Array, target: Array, height: float) -> Array:
        """Pixels (..., 2), or NaN for what is behind the camera."""
        local = (points - target) @ self._axes().T / height
        depth = 1 - local[..., 2:] / _DISTANCE
        scale = (
            0.68 * self.zoom * min(self.height(), 1.3 * self.width()) / np.where(depth > 0.1, depth, np.nan)
        )
        pixels: Array = local[..., :2] * scale * (1, -1) + (self.width() / 2, self.height() / 2)
        return pixels

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = parts.place(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shift, self._grabbed = (parts.place(event) - self._grabbed) / theme.lines(7), parts.place(event)
        self.yaw -= shift.x()
        self.pitch = min(max(self.pitch + shift.y(), -0.3), math.pi / 2)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.yaw, self.pitch, self.zoom = _START
        self._grabbed = parts.place(event)
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom = min(max(self.zoom * 1.001 ** event.angleDelta().y(), 0.15), 6)
        self.update()


def _grid(around: Array, height: float) -> Array:
    """(N, 2, 3) lines on the ground. They stay put as the figure passes, half a metre apart for a person."""
    cell = 2.0 ** round(math.log2(height / 3.5))
    reach, lines = _GRID_CELLS * cell / 2, []
    for axis, other in ((0, 2), (2, 0)):
        ends = np.zeros((_GRID_CELLS, 2, 3))
        ends[:, :, axis] = (np.ceil((around[axis] - reach) / cell) + np.arange(_GRID_CELLS))[:, None] * cell
        ends[:, :, other] = around[other] + np.array([-reach, reach])
        lines.append(ends)
    return np.concatenate(lines)
