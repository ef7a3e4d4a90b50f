"""Searching and filtering the database: the window's left side, and the dialog that picks items."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from qtpy.QtCore import Qt
from qtpy.QtGui import QKeyEvent
from qtpy.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from tannery.project.paths import fold
from tannery.project.plurals import counted
from tannery.ui import dialogs, theme, widgets
from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.database import Database
from tannery.ui.wolfskin.rows import KIND_NAMES, Rows
from tannery.wolfskin.index import Entry, name_of


class Browser(QWidget):
    def __init__(self, database: Database, only: Callable[[Entry], bool] | None = None) -> None:
        super().__init__()
        self._database, self._only = database, only
        self._all: list[Entry] = []
        self.search = QLineEdit()
        self.search.setPlaceholderText("Search names, tags and folders")
        self.search.setToolTip("Shows what has all of these words (Ctrl+F)")
        self.search.setClearButtonEnabled(True)
        self.search.addAction(theme.icon("magnify", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.kind, self.slot, self.config = QComboBox(), QComboBox(), QComboBox()
        self.rows = Rows(database.thumbnails)
        self.count = widgets.label(tone="muted", wrap=True)
        column, filters = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(0, 0, 0, 0)
        for box, what in ((self.kind, "kind"), (self.slot, "slot"), (self.config, "config")):
            box.setToolTip(f"Shows the files of one {what}")
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.currentIndexChanged.connect(guarded(self._filter))
            filters.addWidget(box)
        column.addWidget(self.search)
        column.addLayout(filters)
        column.addWidget(self.rows)
        column.addWidget(self.count)
        self.search.textChanged.connect(guarded(self._filter))
        self.search.returnPressed.connect(self._choose_first)
        database.changed.connect(self._take_entries)
        self._take_entries()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.search.hasFocus():
            self.rows.setFocus()
            self.rows.selectRow(0)
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _choose_first(self) -> None:
        if not self.rows.selected():
            self.rows.selectRow(0)
        self.rows.chosen.emit()

    def _take_entries(self) -> None:
        self._all = list(filter(self._only, self._database.entries.values()))
        slots = sorted({entry.slot for entry in self._all if entry.kind == "item"} - {""}, key=fold)
        configs = [entry.path for entry in self._all if entry.kind == "config"]
        kinds = [(f"{name}s", kind) for kind, name in KIND_NAMES.items()]
        _offer(self.kind, "All kinds", [*kinds, ("Unreadable", "unreadable")])
        _offer(self.slot, "All slots", zip(slots, slots, strict=True))
        _offer(self.config, "All configs", ((name_of(path), str(path)) for path in configs))
        self.kind.setHidden(self._only is not None)
        self.slot.setHidden(self._only is not None and len(slots) < 2)
        self.config.setHidden(len(configs) < 2)
        self._filter()

    def _filter(self) -> None:
        found = self._all
        if kind := self.kind.currentData():
            found = [entry for entry in found if entry.kind == kind or (entry.error and kind == "unreadable")]
        if slot := self.slot.currentData():
            found = [entry for entry in found if entry.slot == slot]
        if config := self.config.currentData():
            found = [entry for entry in found if str(entry.config) == config]
        for word in fold(self.search.text()).split():
            found = [entry for entry in found if word in entry.words]
        self.rows.show_entries(found)
        self.count.setText(self._summary(len(found)))

    def _summary(self, shown: int) -> str:
        if not self._database.project:
            return "No project is open."
        if not self._database.is_read:
            return "Reading..." if self._database.is_reading else "Not read yet. Press Refresh."
        if not (total := len(self._all)):
            return (
                "There is nothing to choose from yet." if self._only else "Nothing here yet. Start with New."
            )
        if shown == total:
            return counted(total, "file")
        return f"{shown:,} of {total:,}" if shown else "Nothing matches. Clear the search or the filters."


def _offer(box: QComboBox, everything: str, choices: Iterable[tuple[str, str]]) -> None:
    chosen = box.currentData()
    box.blockSignals(True)
    box.clear()
    for text, value in ((everything, ""), *choices):
        box.addItem(text, value)
    box.setCurrentIndex(max(box.findData(chosen), 0))
    box.blockSignals(False)


def pick_items(
    parent: QWidget, database: Database, config: Path, slots: Collection[str], many: bool
) -> list[Path]:
    dialog = QDialog(parent)
    dialog.setWindowTitle(f"Choose for {next(iter(slots))}" if len(slots) == 1 else "Choose Items")
    dialog.resize(theme.lines(26), theme.lines(32))
    browser = Browser(database, lambda entry: entry.slot in slots and entry.config == config)
    if many:
        browser.rows.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    choose = buttons.addButton("Choose", QDialogButtonBox.ButtonRole.AcceptRole)
    choose.setEnabled(False)
    for signal in (browser.rows.selectionModel().selectionChanged, browser.rows.model().modelReset):
        signal.connect(guarded(lambda: choose.setEnabled(browser.rows.selectionModel().hasSelection())))
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    browser.rows.chosen.connect(choose.click)
    browser.rows.doubleClicked.connect(guarded(choose.click))
    column = QVBoxLayout(dialog)
    column.addWidget(browser)
    column.addWidget(buttons)
    browser.search.setFocus()
    return [entry.path for entry in browser.rows.selected()] if dialogs.run(dialog) else []
