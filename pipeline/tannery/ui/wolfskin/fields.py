"""The parts that the item and DNA pages are made of."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from qtpy.QtCore import QSize, Qt
from qtpy.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPixmap, QWheelEvent
from qtpy.QtWidgets import (
    QColorDialog,
    QComboBox,
    QDoubleSpinBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QSizePolicy,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from tannery.project.project import Project
from tannery.ui import dialogs, theme, widgets
from tannery.ui.guarding import guarded
from tannery.wolfskin import Color, Value, ValueType
from tannery.wolfskin.values import parse_value, value_to_text

_DECIMALS = 6
IMAGES = "Images (*.png *.jpg *.jpeg *.tga *.tif *.tiff *.psd *.exr)"
_EXAMPLES = {"color": "#aa3322", "texture": "an image's path", "number": "0.5", "vector": "1 0.5 0"}


class Choice(QComboBox):
    """Scrolling a page past it does not change it."""

    def __init__(self, choices: Iterable[tuple[str, Any]], tooltip: str, name: str = "") -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setToolTip(widgets.tip(tooltip))
        self.setAccessibleName(name)
        self.values: list[Any] = []
        for text, value in choices:
            self.addItem(text)
            self.values.append(value)

    @property
    def value(self) -> Any:
        return self.values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self.values.index(value) if value in self.values else -1)

    def on_choice(self, listener: Callable[[Any], object]) -> None:
        self.activated.connect(guarded(lambda: listener(self.value)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Number(QSpinBox):
    """Scrolling a page past it does not change it."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Decimal(QDoubleSpinBox):
    """It shows no idle zeros. Scrolling a page past it does not change it."""

    def __init__(self, value: float = 0.0, least: float = -1e9, most: float = 1e9, unit: str = "") -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setDecimals(_DECIMALS)
        self.setRange(least, most)
        self.setSingleStep(0.1)
        self.setSuffix(unit)
        self.setValue(value)
        self.setMinimumWidth(theme.lines(3.5))

    def textFromValue(self, value: float) -> str:
        text = f"{value + 0.0:.{_DECIMALS}f}".rstrip("0").rstrip(".")
        return text.replace(".", self.locale().decimalPoint())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Note(QLabel):
    """One line that takes whatever room is left, and ends in dots if that is too little."""

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setMinimumWidth(theme.lines(2))

    def paintEvent(self, _event: QPaintEvent) -> None:
        painter = QPainter(self)
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)
        painter.end()


class Sheet(QWidget):
    """A grid that is made again only when its shape changes, so that an edit keeps the keyboard's focus."""

    def __init__(self) -> None:
        super().__init__()
        self.updaters: list[Callable[[], object]] = []
        self._shape: object = None
        self._body: QWidget | None = None
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)

    def fill(self, shape: object, build: Callable[[QGridLayout], object]) -> None:
        if shape != self._shape or not self._body:
            if self._body:
                self._body.hide()
                self._body.deleteLater()
            self._shape, self._body, self.updaters = shape, QWidget(), []
            grid = QGridLayout(self._body)
            grid.setContentsMargins(0, 0, 0, 0)
            grid.setVerticalSpacing(theme.lines(0.25))
            build(grid)
            self._column.addWidget(self._body)
            self._body.show()
        for update in self.updaters:
            update()


class ValueField(QWidget):
    """A parameter's value, typed or picked. `changed` gets None when it is emptied."""

    def __init__(
        self, project: Project, kind: ValueType, name: str, changed: Callable[[Value | None], object]
    ):
        super().__init__()
        self._project, self._kind, self._changed = project, kind, changed
        self._value: Value | None = None
        self.text = QLineEdit()
        self.text.setAccessibleName(name)
        self.text.setPlaceholderText("Not set")
        self.text.setToolTip(f"Such as {_EXAMPLES[kind]}")
        self.text.editingFinished.connect(guarded(self._typed))
        icon = "palette_outline" if kind == "color" else "folder_outline"
        self._pick = icon_button(icon, f"Choose {name}", self._pick_value)
        self.setLayout(row(self.text, self._pick))
        self._pick.setVisible(kind in ("color", "texture"))

    def show_value(self, value: Value | None) -> None:
        if value != self._value or not self.text.isModified():
            self.text.setText("" if value is None else value_to_text(value, self._project.root))
        self._value = value
        if self._kind == "color":
            self._pick.setIcon(swatch(value) if isinstance(value, Color) else theme.icon("palette_outline"))

    def typed(self) -> Value | None:
        """Also what has not been handed over yet. Raises if that cannot be read."""
        if not self.text.isModified():
            return self._value
        text = self.text.text().strip()
        return parse_value(text, self._kind, self._project.resolve) if text else None

    def _typed(self) -> None:
        if self.text.isModified():
            text = self.text.text().strip()
            self.text.setModified(False)
            self.show_value(self._value)
            self._changed(parse_value(text, self._kind, self._project.resolve) if text else None)

    def _pick_value(self) -> None:
        if self._kind == "texture":
            if texture := choose_texture(
                self, self._value if isinstance(self._value, Path) else self._project.root
            ):
                self._changed(texture)
            return
        start = QColor.fromRgbF(*self._value) if isinstance(self._value, Color) else QColor("white")
        dialog = QColorDialog(start, self.window())
        dialog.setOption(QColorDialog.ColorDialogOption.ShowAlphaChannel)
        dialog.setCurrentColor(start)
        if dialogs.run(dialog):
            color = dialog.currentColor()
            self._changed(Color(color.redF(), color.greenF(), color.blueF(), color.alpha() / 255))


def choose_texture(parent: QWidget, start: Path) -> Path | None:
    folder = start.parent if start.is_file() else start
    return next(iter(dialogs.open_files(parent.window(), "Choose a Texture", folder, IMAGES)), None)


def swatch(color: Color) -> QIcon:
    pixmap = QPixmap(theme.lines(2), theme.lines(2))
    pixmap.fill(QColor.fromRgbF(*color))
    return QIcon(pixmap)


def icon_button(icon: str, tooltip: str, on_click: Callable[[], object]) -> QToolButton:
    button = QToolButton()
    button.setIcon(theme.icon(icon))
    button.setIconSize(QSize(theme.lines(1.1), theme.lines(1.1)))
    button.setAutoRaise(True)
    button.setToolTip(widgets.tip(tooltip))
    button.setAccessibleName(tooltip)
    button.clicked.connect(guarded(on_click))
    return button


def heading(text: str = "", scale: float = 1.0) -> QLabel:
    label = widgets.label(text)
    font = label.font()
    font.setBold(True)
    font.setPixelSize(round(label.fontInfo().pixelSize() * scale))
    label.setFont(font)
    return label


def row(*parts: QWidget | None) -> QHBoxLayout:
    """None takes up the room that is left."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(part)
    return layout
