"""Shows a View, and shares the mouse and keys between the tools and the camera."""

from __future__ import annotations

import time

import numpy as np
from qtpy.QtCore import QEvent, Qt, Signal
from qtpy.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from qtpy.QtWidgets import QApplication, QWidget

from tannery.stage.tool import Pointer, Tool
from tannery.stage.view import View
from tannery.ui import theme
from tannery.ui.guarding import report, reporting

_DEGREES_PER_PIXEL = 0.35
_ZOOM_PER_NOTCH, _ZOOM_PER_PIXEL = 1.15, 1.005
_NOTCH = 120
_BUTTON, _HELD = Qt.MouseButton, Qt.KeyboardModifier
_SLOW_FRAME_SECONDS, _LONGEST_REST = 0.25, 1.0


class Viewport(QWidget):
    """It renders only after `redraw`, and once however often that is called."""

    drawn = Signal()

    def __init__(self, view: View) -> None:
        super().__init__()
        self.view = view
        self.tools: list[Tool] = []  # the newest first
        self.frames_drawn = 0
        self._image = QImage()
        self._is_stale = True
        self._failure = ""
        self._rests_until = 0.0
        self._pressed: Pointer | None = None
        self._last = Pointer(0, 0)
        self._holder: Tool | None = None
        self._is_camera_drag = self._is_camera_only = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    @property
    def is_resting(self) -> bool:
        """After a very slow frame. What moves by itself should wait, or each click would take several."""
        return time.monotonic() < self._rests_until

    @property
    def is_pressed(self) -> bool:
        return self._pressed is not None

    def redraw(self) -> None:
        self._is_stale = True
        self.update()

    def image(self) -> QImage:
        """What is on stage now, in the screen's own pixels."""
        if self._is_stale or self._image.devicePixelRatio() != self.devicePixelRatioF():
            self._fit_view()
            pixels = np.ascontiguousarray(self.view.picture())
            self._is_stale = False
            height, width, _ = pixels.shape
            self._image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBX8888).copy()
            self._image.setDevicePixelRatio(self.devicePixelRatioF())
            self.frames_drawn += 1
            self.drawn.emit()
        return self._image

    def paintEvent(self, event: QPaintEvent) -> None:
        try:
            began = time.monotonic()
            self.image()
            if (took := time.monotonic() - began) > _SLOW_FRAME_SECONDS:
                self._rests_until = began + took + min(took, _LONGEST_REST)
            self._failure = ""
        except Exception as error:
            # The notification's own paint would fail again, for ever.
            if str(error) != self._failure:
                report(error)
            self._failure = str(error)
        painter = QPainter(self)
        painter.fillRect(self.rect(), self.palette().base())
        painter.drawImage(self.rect(), self._image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.color("text"))
        for tool in reversed(self.tools):
            painter.save()
            with reporting():
                tool.paint(painter)
            painter.restore()
        painter.end()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_view()
        self.redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._pressed:
            return
        self._pressed = self._last = at = _pointer(event, event.button())
        self._is_camera_drag, self._is_camera_only = False, bool(event.modifiers() & _HELD.AltModifier)
        with reporting():
            if not self._is_camera_only:
                self._holder = next((tool for tool in self.tools if tool.press(at)), None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at = _pointer(event, event.button())
        with reporting():
            if event.modifiers() & _HELD.AltModifier or not any(each.double_click(at) for each in self.tools):
                self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = _pointer(event, self._pressed.button if self._pressed else _BUTTON.NoButton)
        with reporting():
            if self._holder:
                self._holder.drag(at)
            elif not self._pressed:
                self._hover(at)
            elif self._is_camera_drag or _is_far(at, self._pressed):
                if not self._is_camera_drag:
                    self._is_camera_drag = True
                    self._leave(self.tools)
                self._move_camera(at, at.x - self._last.x, at.y - self._last.y)
                self._last = at

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._pressed or event.button() != self._pressed.button:
            return
        at, holder = _pointer(event, event.button()), self._holder
        self._pressed = self._holder = None
        with reporting():
            if holder:
                holder.release(at)
            elif not (self._is_camera_drag or self._is_camera_only):
                any(tool.click(at) for tool in self.tools)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._holder:
            with reporting():
                self.view.zoom(_ZOOM_PER_NOTCH ** (event.angleDelta().y() / _NOTCH))
            self.redraw()

    def leaveEvent(self, event: QEvent) -> None:
        if not self._holder:
            with reporting():
                self._leave(self.tools)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        with reporting():
            event.setAccepted(any(tool.key(event) for tool in self.tools))

    def _fit_view(self) -> None:
        self.view.resize((max(self.width(), 1), max(self.height(), 1)), self.devicePixelRatioF())

    def _hover(self, at: Pointer) -> None:
        for index, tool in enumerate(self.tools):
            if tool.hover(at):
                self._leave(self.tools[index + 1 :])
                return

    def _leave(self, tools: list[Tool]) -> None:
        for tool in tools:
            tool.leave()

    def _move_camera(self, at: Pointer, right: float, down: float) -> None:
        if at.ctrl or (at.button == _BUTTON.RightButton and self._is_camera_only):
            self.view.zoom(_ZOOM_PER_PIXEL ** (right - down))
        elif at.shift or at.button == _BUTTON.MiddleButton:
            self.view.pan(right, down)
        else:
            self.view.orbit(-right * _DEGREES_PER_PIXEL, down * _DEGREES_PER_PIXEL)
        self.redraw()


def _pointer(event: QMouseEvent, button: Qt.MouseButton) -> Pointer:
    place = event.position()
    held = event.modifiers()
    shift, ctrl = bool(held & _HELD.ShiftModifier), bool(held & _HELD.ControlModifier)
    return Pointer(place.x(), place.y(), button, shift, ctrl)


def _is_far(at: Pointer, start: Pointer) -> bool:
    return abs(at.x - start.x) + abs(at.y - start.y) > QApplication.startDragDistance() / 2
