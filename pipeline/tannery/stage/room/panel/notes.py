"""The list of notes, and what can be done to one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from qtpy.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt
from qtpy.QtGui import QAction, QKeyEvent, QKeySequence, QShortcut
from qtpy.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QListWidgetItem,
    QPlainTextEdit,
    QToolBar,
    QVBoxLayout,
    QWidget,
)

from tannery.rooms.review.note import checked_text
from tannery.stage.room.panel.notebook import Entry, Notebook
from tannery.stage.room.panel.parts import button_row, wrapping_list
from tannery.ui import dialogs, theme, widgets
from tannery.ui.checked_dialog import CheckedDialog
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature

_LISTED_LETTERS = 110


def ask_for_text(parent: QWidget, title: str, verb: str, text: str = "") -> str | None:
    dialog, field = CheckedDialog(parent, verb, 24, 12), QPlainTextEdit()
    dialog.setWindowTitle(title)
    field.setPlainText(text)
    field.selectAll()
    field.setPlaceholderText("What should be looked at here?")
    field.setTabChangesFocus(True)
    dialog.body.addWidget(field)
    dialog.main_button.setToolTip("Ctrl+Enter")
    for keys in ("Ctrl+Return", "Ctrl+Enter"):
        QShortcut(QKeySequence(keys), dialog).activated.connect(dialog.accept)
    field.setFocus()
    return dialog.ask(lambda: checked_text(field.toPlainText()))


class NotesSection(QWidget):
    def __init__(self, feature: RoomFeature, notebook: Notebook, pin: QAction, files: list[QAction]) -> None:
        super().__init__()
        self._window, self._book = feature.window, notebook
        self._listed: list[Entry] = []
        self.list = wrapping_list()
        self.list.setMinimumHeight(theme.lines(7))
        self.list.itemSelectionChanged.connect(guarded(self._choose))
        self.list.itemActivated.connect(guarded(self._go))
        self.empty = widgets.label("No notes yet. Click Pin, and then a character or the ground.", "muted")
        self.empty.setWordWrap(True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        QVBoxLayout(self.list.viewport()).addWidget(self.empty)
        self.go = widgets.action(self, "Go To", self._go, "crosshairs_gps", "Bring this note's pin into view")
        self.edit = widgets.action(self, "Edit...", self._edit, "pencil_outline", "Change this note's words")
        tip = "Mark this note as dealt with, or open it again"
        self.resolve = widgets.action(self, "Resolved", self._resolve, "check_circle_outline", tip)
        self.resolve.setCheckable(True)
        self.delete = widgets.action(self, "Delete", self._delete, "delete_outline", "Delete this note")
        self._for_one = [self.go, self.edit, self.resolve, self.delete]
        self.list.addActions(self._for_one)
        self.list.installEventFilter(self)
        self.with_text = QCheckBox("Text on pins")
        self.with_text.setToolTip("Show the notes' words in the picture, and not only their numbers")
        self.with_text.setChecked(True)
        self.with_text.toggled.connect(guarded(self._window.viewport.update))
        last, bar = QHBoxLayout(), QToolBar()
        bar.setIconSize(QSize(1, 1) * theme.lines(1.15))
        bar.addActions(files)
        last.addWidget(self.with_text, 1)
        last.addWidget(bar)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(theme.lines(0.2))
        column.addLayout(button_row([pin, None], self._for_one))
        column.addWidget(self.list, 1)
        column.addLayout(last)
        self.section = feature.sections.add("Notes", self, stretch=1)
        notebook.changed.connect(guarded(self._fill))
        self._fill()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Here Del is for the note. The window's would take the selected characters off everyone's Stage."""
        if not isinstance(event, QKeyEvent) or event.key() != Qt.Key.Key_Delete:
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self.delete.trigger()
        return True

    def _fill(self) -> None:
        book, blocker = self._book, QSignalBlocker(self.list)
        if (entries := list(book.entries.values())) != self._listed:
            self._listed, scrolled = entries, self.list.verticalScrollBar().value()
            self.list.clear()
            for entry in entries:
                self.list.addItem(_row(entry))
            self.list.doItemsLayout()
            self.list.verticalScrollBar().setValue(scrolled)
        row = entries.index(book.chosen) if book.chosen else -1
        if [row] != [index.row() for index in self.list.selectedIndexes()]:
            self.list.clearSelection()
            self.list.setCurrentRow(row)
        blocker.unblock()
        self.empty.setVisible(not entries)
        still_open = sum(not entry.is_resolved for entry in entries)
        self.section.note.setText(f"{still_open:,} open{', not saved' * book.is_unsaved}" * bool(entries))
        for action in self._for_one:
            action.setEnabled(bool(book.chosen))
        self.resolve.setChecked(bool(book.chosen and book.chosen.is_resolved))

    def _choose(self) -> None:
        self._book.choose(next((self._listed[each.row()].key for each in self.list.selectedIndexes()), None))

    def _go(self) -> None:
        if entry := self._book.chosen:
            self._book.go_to(entry)

    def _edit(self) -> None:
        entry = self._book.chosen
        if entry and (text := ask_for_text(self._window, f"Edit Note {entry.number}", "Change", entry.text)):
            self._book.edit(entry, text)

    def _resolve(self) -> None:
        if entry := self._book.chosen:
            self._book.resolve(entry, not entry.is_resolved)

    def _delete(self) -> None:
        if entry := self._book.chosen:
            text = f"Delete note {entry.number}, by {entry.author}{', for everyone' * self._book.is_shared}?"
            if dialogs.ask(self._window, "Delete Note", text, ["Delete"]):
                self._book.remove(entry)


def _row(entry: Entry) -> QListWidgetItem:
    words = " ".join(entry.text.split())
    words = words[:_LISTED_LETTERS] + "..." * (len(words) > _LISTED_LETTERS)
    about = f"{entry.author}, on {entry.about}"
    row = QListWidgetItem(f"{entry.number}  {about}\n{words}")
    row.setToolTip(widgets.tip(f"{about}{' (resolved)' * entry.is_resolved}\n{entry.text}"))
    row.setIcon(theme.icon("check", "muted") if entry.is_resolved else theme.icon("map_marker", entry.colour))
    if entry.is_resolved:
        row.setForeground(theme.color("muted"))
    return row
