"""A number to drag or type."""

from __future__ import annotations

import math

from qtpy.QtCore import QEvent, QPointF, Qt, Signal
from qtpy.QtGui import QMouseEvent, QWheelEvent
from qtpy.QtWidgets import QAbstractSpinBox, QSlider, QStyle, QStyleOptionSlider, QWidget

from tannery.ui import theme, widgets
from tannery.ui.wolfskin.fields import Decimal, row

_STEPS = 200


class _Track(QSlider):
    """A press anywhere takes hold of the handle. Scrolling a page past it does not change it."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        option, point = QStyleOptionSlider(), event.position().toPoint()
        self.initStyleOption(option)
        parts = QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle
        handle = self.style().subControlRect(*parts, self)
        if event.button() == Qt.MouseButton.LeftButton and not handle.contains(point):
            self.setSliderDown(True)
            along, room = point.x() - handle.width() // 2, self.width() - handle.width()
            self.setValue(QStyle.sliderValueFromPosition(0, _STEPS, along, room))
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class SliderField(QWidget):
    dragged = Signal(float)
    entered = Signal(float)  # once for a whole drag

    def __init__(self, name: str, low: float, high: float, is_share: bool) -> None:
        super().__init__()
        self._low, self._high, self._scale = low, high, 100 if is_share else 1
        self._decimals = max(0, math.ceil(-math.log10((high - low) / 1000 or 1)))
        self._dragged_to: float | None = None
        self.track, self.number = _Track(Qt.Orientation.Horizontal), Decimal()
        self.track.setRange(0, _STEPS)
        self.track.setSingleStep(_STEPS // 100)
        self.track.setPageStep(_STEPS // 10)
        self.track.setMinimumWidth(theme.lines(6))
        self.track.setAccessibleName(f"{name} slider")
        self.number.setAccessibleName(name)
        self.number.setRange(low * self._scale, high * self._scale)
        self.number.setSingleStep((high - low) * self._scale / 20)
        self.number.setSuffix("%" * is_share)
        self.number.setKeyboardTracking(False)
        self.number.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.number.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.number.setFixedWidth(theme.lines(3.8))
        about = f"{name}'s share of the blend. The others divide the rest"
        self.setToolTip(widgets.tip(about if is_share else f"{name}, from {low:g} to {high:g}"))
        self.setLayout(row(self.track, self.number))
        self.track.valueChanged.connect(self._moved)
        self.track.sliderReleased.connect(self._released)
        self.number.valueChanged.connect(self._typed)

    def show_value(self, value: float) -> None:
        """The hand that holds the handle wins."""
        if not self.track.isSliderDown():
            self.track.blockSignals(True)
            self.track.setValue(round((value - self._low) / (self._high - self._low or 1) * _STEPS))
            self.track.blockSignals(False)
            self._show_number(value)

    def give_up(self) -> None:
        """Ends a drag without entering it. The mouse no longer has the handle."""
        self._dragged_to = None
        nowhere, none = QPointF(-1, -1), Qt.MouseButton.NoButton
        kind, held = QEvent.Type.MouseButtonRelease, Qt.KeyboardModifier.NoModifier
        self.track.mouseReleaseEvent(
            QMouseEvent(kind, nowhere, nowhere, Qt.MouseButton.LeftButton, none, held)
        )

    def _show_number(self, value: float) -> None:
        self.number.blockSignals(True)
        self.number.setValue(round(value, self._decimals) * self._scale)
        self.number.blockSignals(False)

    def _moved(self, step: int) -> None:
        value = round(self._low + (self._high - self._low) * step / _STEPS, self._decimals)
        value = min(max(value, self._low), self._high) + 0.0
        self._show_number(value)
        if self.track.isSliderDown():
            self._dragged_to = value
            self.dragged.emit(value)
        else:
            self.entered.emit(value)

    def _released(self) -> None:
        value, self._dragged_to = self._dragged_to, None
        if value is not None:
            self.entered.emit(value)

    def _typed(self, number: float) -> None:
        self.entered.emit(round(number / self._scale, 9))
