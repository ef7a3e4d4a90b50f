"""The searchable table of assets."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from qtpy.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal
from qtpy.QtGui import QColor
from qtpy.QtWidgets import QAbstractItemView, QHeaderView, QLineEdit, QTreeView, QVBoxLayout, QWidget

from tannery import gamex
from tannery.ui import theme, widgets
from tannery.ui.node_editor.marks import Mark
from tannery.ui.node_editor.rows import Row

COLUMNS = ("Asset", "File", "State", "Source Control")
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class AssetTable(QAbstractTableModel):
    def __init__(self, parent: QWidget, marks: Callable[[Row], tuple[Mark, Mark]]) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []
        self._marks = marks
        self._icon = functools.cache(lambda name, color: theme.icon(name, QColor(color)))

    def rowCount(self, parent: Any = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Any = _ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return COLUMNS[section] if role == _Role.DisplayRole else None

    def mark(self, row: Row, column: int) -> Mark:
        if column == 0:
            is_skeleton = row.asset and not row.asset.pieces
            return Mark(row.name, row.name, "bone" if is_skeleton else "cube_outline", "text")
        if column == 1:
            return Mark(row.place.removesuffix(gamex.SUFFIX), str(row.path or ""))
        return self._marks(row)[column - 2]

    def data(self, index: Any, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole, _Role.DecorationRole, _Role.ForegroundRole):
            return None
        mark = self.mark(self.rows[index.row()], index.column())
        if role == _Role.DecorationRole:
            return self._icon(mark.icon, theme.color(mark.tone).name()) if mark.icon else None
        if role == _Role.ForegroundRole:
            return theme.color(mark.tone)
        return mark.text if role == _Role.DisplayRole else widgets.tip(mark.tooltip)


class AssetList(QWidget):
    picked = Signal()  # by the artist, and not by `show_rows`

    def __init__(self, marks: Callable[[Row], tuple[Mark, Mark]]) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self._chosen: list[Hashable] = []
        self._is_filling = False
        self._when_empty = ""
        self.search = QLineEdit()
        self.search.setPlaceholderText("Search by name, folder, state or holder")
        self.search.setToolTip(widgets.tip("Shows the assets that have all of these words (Ctrl+F)"))
        self.search.setClearButtonEnabled(True)
        self.search.addAction(theme.icon("magnify", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textChanged.connect(self._fill)
        self.table = AssetTable(self, marks)
        self.view = self._new_view()
        self.note = widgets.label("", "muted", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        QVBoxLayout(self.view.viewport()).addWidget(self.note)
        column = QVBoxLayout(self)
        column.addWidget(self.search)
        column.addWidget(self.view)

    def _new_view(self) -> QTreeView:
        view = QTreeView()
        view.setModel(self.table)
        view.setRootIsDecorated(False)
        view.setUniformRowHeights(True)
        view.setAlternatingRowColors(True)
        view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        view.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        view.selectionModel().selectionChanged.connect(self._selection_changed)
        header = view.header()
        header.setStretchLastSection(False)
        for column, lines in ((0, 10.5), (2, 8), (3, 9.5)):
            header.resizeSection(column, theme.lines(lines))
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._fill)
        return view

    def show_rows(self, rows: list[Row], chosen: Sequence[Row] | None, when_empty: str) -> None:
        """Without `chosen`, the selection stays."""
        keys = self._chosen if chosen is None else [row.key for row in chosen]
        self._when_empty = when_empty
        if rows != self.rows or set(keys) != set(self._chosen) or not rows:
            self.rows, self._chosen = rows, keys
            self._fill()

    def chosen(self) -> list[Row]:
        """Also those that the search hides, since the host still has them selected."""
        rows = {row.key: row for row in self.rows} if self._chosen else {}
        return [rows[key] for key in self._chosen if key in rows]

    def show_marks(self) -> None:
        """States and holders come in after the rows, and the search and the order may depend on them."""
        may_depend = self.search.text() or self.view.header().sortIndicatorSection() >= COLUMNS.index("State")
        if may_depend and self._rows_to_show() != self.table.rows:
            self._fill()
        self.view.viewport().update()

    def _rows_to_show(self) -> list[Row]:
        table, header = self.table, self.view.header()
        words = self.search.text().casefold().replace("\\", "/").split()

        def matches(row: Row) -> bool:
            name, place, *marks = (table.mark(row, column).text.casefold() for column in range(len(COLUMNS)))
            # Marks match from a word's start, or "changed" would find "Unchanged".
            starts = " " + " ".join(marks).replace("\\", "/")
            return all(word in name or word in place or f" {word}" in starts for word in words)

        column = header.sortIndicatorSection()
        return sorted(
            filter(matches, self.rows) if words else self.rows,
            key=lambda row: table.mark(row, column).text.casefold(),
            reverse=header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )

    def _fill(self, *_arguments: object) -> None:
        table, rows = self.table, self._rows_to_show()
        self._is_filling = True
        if rows != table.rows:
            table.beginResetModel()
            table.rows = rows
            table.endResetModel()
        self._show_chosen()
        self._is_filling = False
        self.note.setText("No asset matches the search." if self.rows else self._when_empty)
        self.note.setVisible(not rows)

    def _show_chosen(self) -> None:
        selection, keys, model = QItemSelection(), set(self._chosen), self.view.selectionModel()
        flags = QItemSelectionModel.SelectionFlag
        indices = [self.table.index(at, 0) for at, row in enumerate(self.table.rows) if row.key in keys]
        for index in indices:
            selection.select(index, self.table.index(index.row(), len(COLUMNS) - 1))
        model.select(selection, flags.ClearAndSelect)
        if indices:
            model.setCurrentIndex(indices[0], flags.NoUpdate)

    def _selection_changed(self, *_arguments: object) -> None:
        if not self._is_filling:
            spans = self.view.selectionModel().selection()
            places = (
                at
                for each in range(spans.count())
                for at in range(spans.at(each).top(), spans.at(each).bottom() + 1)
            )
            self._chosen = [self.table.rows[at].key for at in dict.fromkeys(places)]
            self.picked.emit()
