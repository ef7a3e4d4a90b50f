"""Small pieces that the Automator's panels are built from."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from qtpy.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QSize, Qt
from qtpy.QtGui import QMouseEvent, QPainter, QPaintEvent
from qtpy.QtWidgets import (
    QApplication,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QScrollArea,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from tannery.ui import theme, widgets
from tannery.ui.guarding import guarded

MOTION_FILES = "Motion (*.bvh *.glb *.gltf *.fbx *.blend)"


class _Roomy(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, theme.lines(1.45))


class Rows(QTreeWidget):
    """A flat table that says what to do while it is empty. Its `wide` column takes the spare room."""

    def __init__(self, name: str, columns: Sequence[str], when_empty: str, wide: int = 0) -> None:
        super().__init__()
        self.when_empty = when_empty
        self.setObjectName(name)
        self.setAccessibleName(name)
        self.setHeaderLabels(list(columns))
        self.setItemDelegate(_Roomy(self))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setAllColumnsShowFocus(True)
        self.setMinimumHeight(theme.lines(4))
        self.header().setStretchLastSection(False)
        # Columns that fit themselves would measure every row again for each cell that changes.
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.header().setSectionResizeMode(wide, QHeaderView.ResizeMode.Stretch)
        self._fitted = [column for column in range(len(columns)) if column != wide]

    @property
    def row(self) -> int:
        """-1 if there is none."""
        return self.currentIndex().row()

    def fill(self, rows: Sequence[Sequence[str]], current: int = -1) -> list[QTreeWidgetItem]:
        """Silently. Rows are reused, since one of them may be in the middle of a click."""
        self.blockSignals(True)
        while self.topLevelItemCount() > len(rows):
            self.takeTopLevelItem(len(rows))
        self.addTopLevelItems([QTreeWidgetItem() for _ in rows[self.topLevelItemCount() :]])
        items = [item for at in range(len(rows)) if (item := self.topLevelItem(at))]
        for item, texts in zip(items, rows, strict=True):
            for column, text in enumerate(texts):
                item.setText(column, text)
        for column in self._fitted:
            texts = [self.headerItem().text(column), *(row[column] for row in rows)]
            longest = max(map(self.fontMetrics().horizontalAdvance, texts))
            self.setColumnWidth(column, longest + theme.lines(1 if column else 2.8))
        self.setCurrentIndex(self.model().index(current, 0))
        self.blockSignals(False)
        return items

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.topLevelItemCount():
            painter, margin = QPainter(self.viewport()), theme.lines(0.8)
            painter.setPen(theme.color("muted"))
            write_centred(painter, self.viewport(), self.when_empty, margin)
            painter.end()


def write_centred(painter: QPainter, widget: QWidget, text: str, margin: int) -> None:
    flags = int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextWordWrap)
    painter.drawText(widget.rect().adjusted(margin, 0, -margin, 0), flags, text)


def tool(
    text: str, icon: str, tooltip: str, on_click: Callable[[], object], named: bool = False
) -> QToolButton:
    """Only its icon shows, unless it is `named`."""
    button = QToolButton()
    button.setText(text)
    button.setIcon(theme.icon(icon))
    button.setIconSize(QSize(theme.lines(1.15), theme.lines(1.15)))
    button.setToolTip(widgets.tip(tooltip))
    button.setAutoRaise(True)
    if named:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.pressed.connect(guarded(lambda: finish_typing(button.window())))
    button.clicked.connect(guarded(on_click))
    return button


def heading(text: str = "") -> QLabel:
    label = widgets.label(text)
    font = label.font()
    font.setBold(True)
    label.setFont(font)
    return label


def row(*members: QWidget | None) -> QHBoxLayout:
    """None is the spare room."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(theme.lines(0.25))
    for member in members:
        layout.addWidget(member) if member else layout.addStretch()
    return layout


def form(parent: QWidget | None = None) -> QFormLayout:
    layout = QFormLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    return area


def say(label: QLabel, text: str) -> None:
    label.setText(text)
    label.setVisible(bool(text))


def finish_typing(window: QWidget) -> None:
    """A field gives its value when it loses the focus, and a shortcut or a tool button does not take that."""
    if (focused := QApplication.focusWidget()) and window.isAncestorOf(focused):
        focused.clearFocus()
        focused.setFocus()


def place(event: QMouseEvent) -> QPointF:
    return event.position() if hasattr(event, "position") else event.localPos()
