"""Rows under a strip of buttons and a filter. Filling it again keeps the user's place."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from qtpy.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from qtpy.QtGui import QHelpEvent, QIcon, QKeyEvent, QKeySequence, QPalette
from qtpy.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from tannery.project.paths import fold
from tannery.ui import theme, widgets
from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.editor import Desk

_PLACE = Qt.ItemDataRole.UserRole


@dataclass(frozen=True)
class Row:
    key: Any  # hashable, and unique in its panel
    cells: tuple[str, ...]
    icon: str = ""
    tone: theme.Tone = "text"
    tip: str = ""
    parent: Hashable = None  # the key of an earlier row
    picture: Path | None = None  # whose thumbnail stands for the icon
    links: tuple[int, ...] = ()  # the columns that a click follows


class RowPanel(QWidget):
    selected = Signal()
    activated = Signal()  # by a double click or Enter

    def __init__(
        self,
        columns: Sequence[str],
        intro: str,
        empty: str,
        *,
        many: bool = False,
        tree: QTreeWidget | None = None,
    ) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self._items: dict[Hashable, QTreeWidgetItem] = {}
        self._conditions: list[tuple[QPushButton, Callable[[], object]]] = []
        self._keys: list[tuple[QKeySequence, QPushButton]] = []
        self.tree = tree or QTreeWidget()
        self.tree.setHeaderLabels(list(columns))
        self.tree.setUniformRowHeights(True)
        self.tree.setAlternatingRowColors(True)
        self.tree.setExpandsOnDoubleClick(False)
        self.tree.setIconSize(QSize(theme.lines(1.2), theme.lines(1.2)))
        self.tree.setItemDelegate(delegate := _Delegate(self))
        self._delegate = delegate
        if many:
            self.tree.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.tree.itemSelectionChanged.connect(self._follow_selection)
        self.tree.itemDoubleClicked.connect(guarded(self.activated.emit))
        self.tree.installEventFilter(self)
        self.empty = widgets.label(empty, "muted", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        QVBoxLayout(self.tree.viewport()).addWidget(self.empty)
        self.filter = QLineEdit()
        self.filter.setPlaceholderText("Filter")
        self.filter.setToolTip("Show only the rows that have these words")
        self.filter.setClearButtonEnabled(True)
        self.filter.setMaximumWidth(theme.lines(11))
        self.filter.textChanged.connect(self._apply_filter)
        self.intro = widgets.label(intro, "muted", wrap=True)
        self.strip, self.column = QHBoxLayout(), QVBoxLayout(self)
        self.column.setContentsMargins(0, theme.lines(0.5), 0, 0)
        self.strip.addStretch()
        self.strip.addWidget(self.filter)
        self.column.addWidget(self.intro)
        self.column.addLayout(self.strip)
        self.column.addWidget(self.tree, 1)

    @property
    def chosen(self) -> list[Any]:
        """The keys of the selected rows that show."""
        return [self.row_of(item).key for item in self.tree.selectedItems() if not item.isHidden()]

    @property
    def current(self) -> Any:
        return next(iter(self.chosen), None)

    def row_of(self, item: QTreeWidgetItem) -> Row:
        return self.rows[int(item.data(0, _PLACE))]

    def item_of(self, key: Hashable) -> QTreeWidgetItem:
        return self._items[key]

    def button(
        self,
        text: str,
        on_click: Callable[[], object],
        icon: str,
        tooltip: str,
        when: Callable[[], object] | None = None,
        key: str = "",
    ) -> QPushButton:
        """Without `when`, it needs a selected row. `key` works while the rows have the focus."""
        button = widgets.button(text, on_click, icon, f"{tooltip} ({key})" if key else tooltip)
        self._conditions.append((button, when or (lambda: self.chosen)))
        if key:
            self._keys.append((QKeySequence(key), button))
        self.add_to_strip(button)
        return button

    def add_to_strip(self, widget: QWidget) -> None:
        self.strip.insertWidget(self.strip.count() - 2, widget)

    def offer_editing(
        self, thing: str, add: Callable[[], object], edit: Callable[[], object], remove: Callable[[], object]
    ) -> None:
        self.button(f"Add {thing.title()}...", add, "plus", f"Add a new {thing}", lambda: True)
        editing = self.button("Edit...", edit, "pencil_outline", f"Change the selected {thing}", key="F2")
        self.button("Remove", remove, "trash_can_outline", f"Remove the selected {thing}", key="Del")
        self.activated.connect(editing.click)

    def offer_moving(self, move: Callable[[int], object], can_move: Callable[[int], bool]) -> None:
        def offer(text: str, step: int) -> None:
            icon, tooltip = f"arrow_{text.lower()}", f"Move it {text.lower()}"
            self.button(
                text,
                lambda: move(step),
                icon,
                tooltip,
                lambda: self.chosen and can_move(step),
                f"Ctrl+{text}",
            )

        offer("Up", -1)
        offer("Down", 1)

    def show_pictures(self, desk: Desk, lines: float) -> None:
        """Only the rows that are painted ask for a thumbnail."""
        self._delegate.desk = desk
        self.tree.setIconSize(QSize(theme.lines(lines), theme.lines(lines)))
        desk.thumbnails_changed(self._paint_again)

    def fill(self, rows: Sequence[Row]) -> None:
        if list(rows) != self.rows:
            chosen, scrolled = self.chosen, self.tree.verticalScrollBar().value()
            closed = {key for key, item in self._items.items() if item.childCount() and not item.isExpanded()}
            self.tree.blockSignals(True)
            self._rebuild(rows)
            for key in closed & self._items.keys():
                self._items[key].setExpanded(False)
            self._select_again(set(chosen))
            self.tree.blockSignals(False)
            self.tree.doItemsLayout()
            self.tree.verticalScrollBar().setValue(scrolled)
        self.empty.setVisible(not rows)
        self._follow_selection()

    def select(self, key: Hashable) -> None:
        if item := self._items.get(key):
            if item.isHidden():
                self.filter.clear()
            self.tree.clearSelection()
            self.tree.setCurrentItem(item)
            item.setSelected(True)
            self.tree.scrollToItem(item)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.activated.emit()
            return True
        held = "Ctrl+" if event.modifiers() & Qt.KeyboardModifier.ControlModifier else ""
        pressed = QKeySequence(held + QKeySequence(event.key()).toString())
        for button in (button for keys, button in self._keys if keys == pressed):
            button.click()
            return True
        return False

    def _rebuild(self, rows: Sequence[Row]) -> None:
        was_empty = not self.rows
        self.tree.clear()
        self.rows, self._items = list(rows), {}
        icon = functools.cache(_icon)
        tops = []
        for place, row in enumerate(rows):
            item = self._items[row.key] = QTreeWidgetItem(list(row.cells))
            item.setData(0, _PLACE, place)
            if row.icon:
                item.setIcon(0, icon(row.icon, "muted" if row.tone == "text" else row.tone))
            if row.parent is None:
                tops.append(item)
            else:
                self._items[row.parent].addChild(item)
        self.tree.addTopLevelItems(tops)
        self.tree.setRootIsDecorated(len(tops) < len(rows))
        self.tree.expandAll()
        for column in range(self.tree.columnCount() - 1):
            fitting = max(self.tree.sizeHintForColumn(column), self.tree.header().sectionSizeHint(column))
            width = min(fitting + theme.lines(1.5), theme.lines(26))
            self.tree.setColumnWidth(
                column, width if was_empty else max(width, self.tree.columnWidth(column))
            )
        if self.filter.text():
            self._hide_others()

    def _select_again(self, keys: set[Hashable]) -> None:
        """In runs of siblings, since Qt takes seconds over thousands of single rows."""
        selection, runs = QItemSelection(), groupby(self.rows, lambda row: (row.key in keys, row.parent))
        for run in (list(rows) for (is_chosen, _), rows in runs if is_chosen):
            first, last = (self._items[row.key] for row in (run[0], run[-1]))
            if selection.isEmpty():
                self.tree.setCurrentItem(first)
            selection.select(self.tree.indexFromItem(first), self.tree.indexFromItem(last))
        flags = QItemSelectionModel.SelectionFlag
        self.tree.selectionModel().select(selection, flags.ClearAndSelect | flags.Rows)

    def _hide_others(self) -> None:
        words, shown = fold(self.filter.text()).split(), set()
        for row in self.rows:
            if row.parent in shown or all(word in fold(" ".join(row.cells)) for word in words):
                shown.add(row.key)
        for row in reversed(self.rows):
            self._items[row.key].setHidden(row.key not in shown)
            if row.key in shown:
                shown.add(row.parent)

    def _apply_filter(self) -> None:
        self._hide_others()
        self._follow_selection()

    def _follow_selection(self) -> None:
        for button, when in self._conditions:
            button.setEnabled(bool(when()))
        self.selected.emit()

    def _paint_again(self) -> None:
        self.tree.viewport().update()


def _icon(name: str, tone: theme.Tone) -> QIcon:
    icon = theme.icon(name, tone)
    on_highlight = theme.icon(name, QApplication.palette().color(QPalette.ColorRole.HighlightedText))
    icon.addPixmap(on_highlight.pixmap(on_highlight.availableSizes()[0]), QIcon.Mode.Selected)
    return icon


class _Delegate(QStyledItemDelegate):
    """Works out only what is on screen: thumbnails, tones and tooltips."""

    def __init__(self, panel: RowPanel) -> None:
        super().__init__(panel)
        self._panel = panel
        self.desk: Desk | None = None

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        row = self._row(index)
        is_link = index.column() in row.links
        if is_link or row.tone == "muted":
            palette, font = option.palette, option.font
            palette.setColor(QPalette.ColorRole.Text, theme.color("accent" if is_link else "muted"))
            font.setUnderline(is_link)
            option.palette, option.font = palette, font
        if self.desk and row.picture and index.column() == 0:
            option.icon = self.desk.thumbnail(row.picture)

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        desk, self.desk = self.desk, None
        size = super().sizeHint(option, index)
        self.desk = desk
        return QSize(size.width(), self._panel.tree.iconSize().height() + theme.lines(0.35))

    def helpEvent(
        self,
        event: QHelpEvent,
        view: QAbstractItemView,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> bool:
        if not index.isValid():
            return False
        text = "\n".join(filter(None, (index.data(), self._row(index).tip)))
        QToolTip.showText(event.globalPos(), widgets.tip(text), view)
        return True

    def _row(self, index: QModelIndex | QPersistentModelIndex) -> Row:
        return self._panel.rows[int(index.sibling(index.row(), 0).data(_PLACE))]
