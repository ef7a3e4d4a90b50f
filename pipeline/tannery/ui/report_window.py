"""A table to read, search and copy. It blocks nothing, and a new one replaces the last of its title."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from qtpy.QtCore import Qt, QUrl
from qtpy.QtGui import QDesktopServices
from qtpy.QtWidgets import (
    QApplication,
    QDialog,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QSplitter,
    QTreeWidget,
    QVBoxLayout,
)

from tannery.ui import application, tables, theme, widgets
from tannery.ui.guarding import guarded

MARKS: dict[str, tuple[str, theme.Tone]] = {
    "ok": ("check_circle_outline", "good"),
    "info": ("information_outline", "accent"),
    "warning": ("alert_outline", "warning"),
    "error": ("alert_circle_outline", "error"),
}

open_reports: dict[str, ReportWindow] = {}


@dataclass(frozen=True)
class Row:
    cells: Sequence[str]
    mark: str = ""  # one of MARKS
    file: Path | None = None


class ReportWindow(QDialog):
    def __init__(self, title: str, columns: Sequence[str]) -> None:
        shell = application.start()
        super().__init__(shell.parent_window())
        self.rows: list[Row] = []
        self.setWindowTitle(title)
        self.setWindowIcon(theme.icon("text_box_outline", "accent"))
        self.setWindowFlag(Qt.WindowType.WindowContextHelpButtonHint, False)
        self.resize(theme.lines(54), theme.lines(30))
        self.summary = widgets.label(wrap=True)
        self._search = QLineEdit()
        self._search.setPlaceholderText("Search")
        self._search.setToolTip("Show only the rows that have these words")
        self._search.setClearButtonEnabled(True)
        self._search.setFixedWidth(theme.lines(14))
        self._search.textChanged.connect(guarded(self._filter))
        self.table = QTreeWidget()
        self.table.setHeaderLabels(list(columns))
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setAlternatingRowColors(True)
        self.table.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.table.itemSelectionChanged.connect(guarded(self._show_detail))
        self._detail = QPlainTextEdit()
        self._detail.setReadOnly(True)
        self._detail.setPlaceholderText("Select a row to read all of it.")
        self._folder = widgets.button(
            "Show Folder", self._open_folder, "folder_outline", "Open the file's folder"
        )
        self._buttons = QHBoxLayout()
        self._buttons.addWidget(
            widgets.button("Copy", self.copy, "content_copy", "The selected rows, or else all")
        )
        self._buttons.addWidget(self._folder)
        self._buttons.addStretch()
        self._buttons.addWidget(widgets.button("Close", self.close))
        self.addAction(widgets.action(self, "Copy", self.copy, shortcut="Ctrl+C"))
        splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.addWidget(self.table)
        splitter.addWidget(self._detail)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([theme.lines(20), theme.lines(5)])
        top = QHBoxLayout()
        top.addWidget(self.summary, 1)
        top.addWidget(self._search)
        column = QVBoxLayout(self)
        column.addLayout(top)
        column.addWidget(splitter, 1)
        column.addLayout(self._buttons)
        shell.adopt(self)

    def fill(self, summary: str, rows: Iterable[Row]) -> None:
        self.table.clear()
        self.rows = list(rows)
        self.summary.setText(summary)
        icon = cache(lambda mark: theme.icon(*MARKS[mark]))
        for row in self.rows:
            item = tables.add_row(self.table, row.cells)
            if row.mark in MARKS:
                item.setIcon(0, icon(row.mark))
        tables.fit_columns(self.table)
        self._folder.setVisible(any(row.file for row in self.rows))
        self._filter()
        self._show_detail()

    def add_file_button(
        self, text: str, icon: str, tooltip: str, use: Callable[[list[Path]], object]
    ) -> None:
        """It acts on the files of the selected rows."""
        button = widgets.button(text, lambda: use(self._files()), icon, tooltip)
        button.setEnabled(False)
        self.table.itemSelectionChanged.connect(guarded(lambda: button.setEnabled(bool(self._files()))))
        self._buttons.insertWidget(self._buttons.count() - 2, button)
        button.show()

    def selected(self) -> list[Row]:
        numbers = sorted(index.row() for index in self.table.selectionModel().selectedRows())
        return [self.rows[number] for number in numbers]

    def copy(self) -> None:
        shown = [
            row for row, item in zip(self.rows, tables.rows(self.table), strict=True) if not item.isHidden()
        ]
        QApplication.clipboard().setText("\n".join("\t".join(row.cells) for row in self.selected() or shown))

    def _files(self) -> list[Path]:
        return [row.file for row in self.selected() if row.file]

    def _filter(self) -> None:
        words = self._search.text().casefold().split()
        for row, item in zip(self.rows, tables.rows(self.table), strict=True):
            text = " ".join([row.mark, *row.cells]).casefold()
            item.setHidden(not all(word in text for word in words))

    def _show_detail(self) -> None:
        self._detail.setPlainText("".join("\n".join(filter(None, row.cells)) for row in self.selected()[:1]))
        self._folder.setEnabled(bool(self._files()))

    def _open_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._files()[0].parent)))


def show_report(title: str, summary: str, columns: Sequence[str], rows: Iterable[Row]) -> ReportWindow:
    window = ReportWindow(title, columns)
    if old := open_reports.get(title):
        window.restoreGeometry(old.saveGeometry())
        old.hide()
        old.deleteLater()
    open_reports[title] = window
    window.fill(summary, rows)
    window.show()
    window.raise_()
    return window
