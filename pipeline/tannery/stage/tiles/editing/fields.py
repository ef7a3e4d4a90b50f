"""Fields that tell only of the user's own edits."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from qtpy.QtCore import QLocale, Qt
from qtpy.QtGui import QValidator, QWheelEvent
from qtpy.QtWidgets import QAbstractSpinBox, QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit, QWidget

from tannery.ui import theme, widgets
from tannery.ui.automator import parts
from tannery.ui.guarding import guarded


class Number(QDoubleSpinBox):
    def __init__(
        self,
        on_edit: Callable[[float], object],
        low: float,
        high: float,
        step: float = 1.0,
        decimals: int = 4,
    ) -> None:
        super().__init__()
        self.setLocale(QLocale.c())
        self.setDecimals(decimals)
        self.setRange(low, high)
        self.setSingleStep(step)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumWidth(theme.lines(3))
        self.setCorrectionMode(QAbstractSpinBox.CorrectionMode.CorrectToNearestValue)
        self.valueChanged.connect(guarded(lambda: on_edit(self.value())))

    def put(self, value: float) -> None:
        self.blockSignals(True)
        self.setValue(value)
        self.blockSignals(False)

    def typed(self) -> float:
        """Also what is not entered yet, since a dialog's button may not take the focus."""
        self.interpretText()
        return self.value()

    def textFromValue(self, value: float) -> str:
        text = f"{value:.{self.decimals()}f}"
        return text.rstrip("0").rstrip(".") if self.decimals() else text

    def validate(self, text: str, place: int) -> tuple[QValidator.State, str, int]:
        """Half the world's keypads have a comma."""
        return super().validate(text.replace(",", "."), place)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past it must not change it."""
        super().wheelEvent(event) if self.hasFocus() else event.ignore()


class Numbers(QWidget):
    """`on_edit` gets all of them. Those that were not touched keep the digits that do not show."""

    def __init__(
        self,
        on_edit: Callable[[list[float]], object],
        low: float,
        high: float,
        step: float = 1.0,
        names: Sequence[str] = ("X", "Y (up)", "Z"),
    ) -> None:
        super().__init__()
        self._on_edit, self._values = on_edit, [0.0] * len(names)
        self.each = [Number(partial(self._edited, index), low, high, step) for index in range(len(names))]
        self.setLayout(row := parts.row())
        for number, name in zip(self.each, names, strict=True):
            number.setToolTip(f"{name}, in cells")
            row.addWidget(number, 1)

    def put(self, values: Sequence[float]) -> None:
        self._values = list(values)
        for number, value in zip(self.each, values, strict=True):
            number.put(value)

    def _edited(self, index: int, value: float) -> None:
        self._values[index] = value
        self._on_edit(list(self._values))


class Name(QLineEdit):
    def __init__(self, on_edit: Callable[[str], object]) -> None:
        super().__init__()
        self._on_edit, self._shown = on_edit, ""
        self.setMaxLength(100)
        self.editingFinished.connect(guarded(self._finished))

    def put(self, name: str) -> None:
        self.setText(name)
        self.setCursorPosition(0)
        self._shown = self.text()

    def _finished(self) -> None:
        typed = self.text()
        if typed != self._shown:
            # It stays so if the new one is refused.
            self.setText(self._shown)
            self._on_edit(typed.strip())


def choice(texts: Sequence[str], on_edit: Callable[[int], object]) -> QComboBox:
    box = QComboBox()
    box.addItems(list(texts))
    box.activated.connect(guarded(lambda: on_edit(box.currentIndex())))
    return box


def flag(text: str, tooltip: str, on_edit: Callable[[bool], object] = bool) -> QCheckBox:
    box = QCheckBox(text)
    box.setToolTip(widgets.tip(tooltip))
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.clicked.connect(guarded(lambda: on_edit(box.isChecked())))
    return box
