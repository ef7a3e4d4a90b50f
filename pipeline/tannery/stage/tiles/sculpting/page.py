"""The Sculpt tab's tools and colours."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from qtpy.QtCore import QSize, Qt
from qtpy.QtGui import QColor, QIcon, QPixmap
from qtpy.QtWidgets import (
    QButtonGroup,
    QColorDialog,
    QComboBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from tannery.tiles.sculpting import Color
from tannery.ui import dialogs, theme, widgets
from tannery.ui.guarding import guarded

# Each has an icon, and what it does.
TOOLS = {
    "Push/Pull": (
        "arrow_expand_vertical",
        "Drag over faces, or double-click a whole surface. Then drag them in or out, or press + and -.",
    ),
    "Add": ("plus_box_outline", "Drag over a surface to add a layer of trixels. Shift carves."),
    "Carve": ("minus_box_outline", "Drag over a surface to carve a layer away. Shift adds."),
    "Paint": ("brush", "Drag to paint. Ctrl-click takes a colour."),
    "Fill": (
        "format_color_fill",
        "Click to fill the trixels that adjoin in one colour. Ctrl-click takes one.",
    ),
    "Pick": ("eyedropper", "Click a trixel to paint with its colour."),
}
BRUSHES = ("Add", "Carve", "Paint")
_WIDEST_BRUSH = 16
_LEAST_OPACITY = 16


class SculptPage(QWidget):
    def __init__(self, extrude: Callable[[int], object]) -> None:
        super().__init__()
        self.color: Color = (214, 92, 74, 255)
        self._colors: list[Color] = []
        self.subjects = QComboBox()
        self.subjects.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.subjects.setToolTip(widgets.tip("Show one asset alone, to reach all its sides"))
        self.brush = QSpinBox()
        self.brush.setRange(1, _WIDEST_BRUSH)
        self.brush.setToolTip(widgets.tip("Trixels across ([ and ])"))
        self.pull = widgets.button("Pull", lambda: extrude(1), "arrow_expand_up", "One trixel out (+)")
        self.push = widgets.button("Push", lambda: extrude(-1), "arrow_collapse_down", "One trixel in (-)")
        self.mix = widgets.button("Mix...", self._mix, tooltip="Any colour. With less alpha it is glass.")
        self.swatches = QListWidget()
        self.swatches.setViewMode(QListWidget.ViewMode.IconMode)
        self.swatches.setMovement(QListWidget.Movement.Static)
        self.swatches.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.swatches.setIconSize(QSize(1, 1) * theme.lines(1.4))
        self.swatches.setGridSize(QSize(1, 1) * theme.lines(1.9))
        self.swatches.setStyleSheet("QListWidget::item:selected { border: 2px solid palette(text); }")
        self.swatches.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.swatches.itemClicked.connect(guarded(self._take_swatch))
        self.advice, self.note = widgets.label(tone="muted", wrap=True), widgets.label(wrap=True)
        self.tools = QButtonGroup(self)
        self._lay_out()
        self.tools.buttonToggled.connect(guarded(self._show_tool))
        self.use("Push/Pull")
        self._show_color()

    @property
    def tool(self) -> str:
        return list(TOOLS)[self.tools.checkedId()]

    def use(self, tool: str) -> None:
        self.tools.button(list(TOOLS).index(tool)).setChecked(True)

    def take(self, color: Color) -> None:
        self.color = color
        self._show_color()
        if self.tool != "Fill":
            self.use("Paint")

    def offer(self, colors: Sequence[Color]) -> None:
        if list(colors) != self._colors:
            self._colors = list(colors)
            self.swatches.clear()
            for color in colors:
                item = QListWidgetItem(_swatch(color), "", self.swatches)
                item.setToolTip(QColor(*color).name())
                item.setSizeHint(QSize(1, 1) * theme.lines(1.8))
            self._show_color()

    def _lay_out(self) -> None:
        grid = QGridLayout()
        for index, (name, (icon, advice)) in enumerate(TOOLS.items()):
            button = QToolButton()
            button.setText(name)
            button.setIcon(theme.icon(icon))
            button.setToolTip(widgets.tip(advice))
            button.setCheckable(True)
            button.setAutoRaise(True)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self.tools.addButton(button, index)
            grid.addWidget(button, *divmod(index, 3))
        # The keys stay with the picture.
        for each in (*self.tools.buttons(), self.pull, self.push, self.mix, self.subjects):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        steps = QHBoxLayout()
        steps.addWidget(self.pull)
        steps.addWidget(self.push)
        form = QFormLayout()
        form.addRow("Show", self.subjects)
        form.addRow(grid)
        form.addRow(self.advice)
        form.addRow("Faces", steps)
        form.addRow("Brush", self.brush)
        form.addRow("Colour", self.mix)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(form)
        column.addWidget(self.swatches, 1)
        column.addWidget(self.note)

    def _show_tool(self) -> None:
        self.advice.setText(TOOLS[self.tool][1])
        self.brush.setEnabled(self.tool in BRUSHES)

    def _show_color(self) -> None:
        self.mix.setIcon(_swatch(self.color))
        self.swatches.setCurrentRow(self._colors.index(self.color) if self.color in self._colors else -1)

    def _take_swatch(self) -> None:
        self.take(self._colors[self.swatches.currentRow()])

    def _mix(self) -> None:
        dialog = QColorDialog(self.window())
        dialog.setOption(QColorDialog.ColorDialogOption.ShowAlphaChannel)
        dialog.setCurrentColor(QColor(*self.color))
        if dialogs.run(dialog):
            new = dialog.currentColor()
            self.take((new.red(), new.green(), new.blue(), max(new.alpha(), _LEAST_OPACITY)))


def _swatch(color: Color) -> QIcon:
    pixmap = QPixmap(theme.lines(2), theme.lines(2))
    pixmap.fill(QColor(*color))
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
