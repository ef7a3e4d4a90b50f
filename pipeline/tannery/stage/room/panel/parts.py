"""What the panel's sections are made of."""

from __future__ import annotations

from collections.abc import Sequence

from qtpy.QtCore import QSize, Qt
from qtpy.QtGui import QAction
from qtpy.QtWidgets import QHBoxLayout, QHeaderView, QListWidget, QToolButton, QTreeWidget

from tannery.ui import theme


def plain_list(columns: int) -> QTreeWidget:
    table = QTreeWidget()
    table.setColumnCount(columns)
    table.setHeaderHidden(True)
    table.setRootIsDecorated(False)
    table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    table.header().setStretchLastSection(False)
    table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    return table


def fit_rows(table: QTreeWidget, most: int) -> None:
    height = sum(table.sizeHintForRow(row) for row in range(min(table.topLevelItemCount(), most)))
    table.setFixedHeight(height + 2 * table.frameWidth() + 2)


def button_row(actions: Sequence[QAction | None], icons: Sequence[QAction] = ()) -> QHBoxLayout:
    """None is a spring. The `icons` come last, with no text."""
    row = QHBoxLayout()
    row.setSpacing(theme.lines(0.1))
    for action in (*actions, *icons):
        if action is None:
            row.addStretch()
            continue
        button = QToolButton()
        button.setDefaultAction(action)
        button.setAutoRaise(True)
        if action not in icons:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        row.addWidget(button)
    return row


def wrapping_list() -> QListWidget:
    made = QListWidget()
    made.setWordWrap(True)
    made.setAlternatingRowColors(True)
    made.setResizeMode(QListWidget.ResizeMode.Adjust)
    made.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    made.setIconSize(QSize(1, 1) * theme.lines(1.1))
    return made
