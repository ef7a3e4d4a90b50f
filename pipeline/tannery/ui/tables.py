"""Rows of plain text in a QTreeWidget."""

from __future__ import annotations

from collections.abc import Sequence

from qtpy.QtCore import QSize, Qt
from qtpy.QtWidgets import QTreeWidget, QTreeWidgetItem

from tannery.ui import theme, widgets

_WIDEST_COLUMN = 22


def add_row(table: QTreeWidget, cells: Sequence[str], ticked: bool | None = None) -> QTreeWidgetItem:
    row = QTreeWidgetItem(table, [cell.replace("\n", " ") for cell in cells])
    for column, cell in enumerate(cells):
        row.setToolTip(column, widgets.tip(cell))
    width = table.fontMetrics().horizontalAdvance(row.text(0)) + theme.lines(1.8)
    row.setSizeHint(0, QSize(width, theme.lines(1.5)))
    if ticked is not None:
        row.setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
    return row


def rows(table: QTreeWidget) -> list[QTreeWidgetItem]:
    return [row for index in range(table.topLevelItemCount()) if (row := table.topLevelItem(index))]


def ticked(table: QTreeWidget) -> list[int]:
    return [index for index, row in enumerate(rows(table)) if row.checkState(0) == Qt.CheckState.Checked]


def tick_all(table: QTreeWidget, state: bool) -> None:
    for row in rows(table):
        row.setCheckState(0, Qt.CheckState.Checked if state else Qt.CheckState.Unchecked)


def current(table: QTreeWidget) -> int:
    """The chosen row's number, or -1."""
    return table.currentIndex().row()


def choose_first(table: QTreeWidget) -> None:
    table.setCurrentIndex(table.model().index(0, 0))


def fit_columns(table: QTreeWidget) -> None:
    """The last one takes what is left."""
    for column in range(table.columnCount() - 1):
        table.resizeColumnToContents(column)
        table.setColumnWidth(
            column, min(table.columnWidth(column) + theme.lines(1), theme.lines(_WIDEST_COLUMN))
        )
