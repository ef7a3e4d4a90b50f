"""A list of database entries. Only the rows in view cost anything."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from qtpy.QtCore import QAbstractListModel, QMimeData, QModelIndex, QRect, Qt, QUrl, Signal
from qtpy.QtGui import QKeyEvent, QMouseEvent, QPainter
from qtpy.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QTableView,
)

from tannery.ui import theme, widgets
from tannery.ui.wolfskin.thumbnails import Thumbnails
from tannery.wolfskin.index import Entry

KIND_ICONS = {
    "dna": "dna",
    "item": "hanger",
    "config": "file_tree",
    "generator": "dice_multiple_outline",
    "list": "account_group_outline",
}
KIND_NAMES = {"dna": "DNA", "item": "Item", "config": "Config", "generator": "Generator", "list": "List"}
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled


class Rows(QTableView):
    """A table, since Qt's list lays out every row."""

    chosen = Signal()
    glanced = Signal()  # by a click of the left button

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.thumbnails = thumbnails
        self.entries: Sequence[Entry] = ()
        self.unsaved: Collection[Path] = ()
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self))
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(theme.lines(3.2))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        thumbnails.changed.connect(self._paint_again)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        selected = self.selected()
        self._model.beginResetModel()
        self.entries = entries
        self._model.endResetModel()
        if selected:
            words = selected[0].words
            for row in (row for row, entry in enumerate(entries) if entry.words == words):
                self.selectRow(row)

    def selected(self) -> list[Entry]:
        return [self.entries[index.row()] for index in self.selectionModel().selectedIndexes()]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.chosen.emit()
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self.glanced.emit()

    def _paint_again(self) -> None:
        self.viewport().update()


class _Model(QAbstractListModel):
    def __init__(self, rows: Rows) -> None:
        super().__init__(rows)
        self._rows = rows

    def rowCount(self, _parent: Any = None) -> int:
        return len(self._rows.entries)

    def flags(self, _index: Any) -> Any:
        return _FLAGS

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        entry = self._rows.entries[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return widgets.tip(entry.error or f"{entry.path}\n{' '.join(entry.tags)}".strip())
        return entry.name if role == Qt.ItemDataRole.DisplayRole else None

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(self._rows.entries[index.row()].path)) for index in indexes])
        return data


class _Painter(QStyledItemDelegate):
    def __init__(self, rows: Rows) -> None:
        super().__init__(rows)
        self._rows = rows
        self._icons = {kind: theme.icon(name, "accent") for kind, name in KIND_ICONS.items()}
        self._broken = theme.icon("alert_circle_outline", "error")

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        entry, box, palette = self._rows.entries[index.row()], option.rect, option.palette
        ground, text = palette.base().color(), palette.text().color()
        if option.state & QStyle.StateFlag.State_Selected:
            ground, text = palette.highlight().color(), palette.highlightedText().color()
            painter.fillRect(box, ground)
        gap = box.height() // 14
        side = box.height() - 2 * gap
        tile = QRect(box.left() + gap, box.top() + gap, side, side)
        painter.fillRect(tile, theme.mix(palette.base().color(), palette.text().color(), 0.13))
        if entry.kind in ("dna", "item") and not entry.error:
            self._rows.thumbnails.icon(entry.path).paint(painter, tile)
        else:
            icon = self._broken if entry.error else self._icons[entry.kind]
            icon.paint(painter, tile.adjusted(side // 5, side // 5, -side // 5, -side // 5))
        left, metrics = tile.right() + 3 * gap, option.fontMetrics
        kind = entry.slot if entry.kind == "item" else KIND_NAMES[entry.kind]
        details = (
            "Cannot be read" if entry.error else "  ·  ".join(filter(None, [kind, " ".join(entry.tags)]))
        )
        name = entry.name + " *" * (entry.path in self._rows.unsaved)
        baseline = box.center().y() - metrics.descent()
        for words, color in ((name, text), (details, theme.mix(ground, text, 0.65))):
            painter.setPen(color)
            fitting = metrics.elidedText(words, Qt.TextElideMode.ElideRight, box.right() - left - gap)
            painter.drawText(left, baseline, fitting)
            baseline += metrics.height() + gap // 2
