"""The Wolfskin editor: the database on the left, and the open files on the right."""

from __future__ import annotations

from collections.abc import Callable, Collection
from pathlib import Path

from qtpy.QtCore import QEvent, Qt, QTimer
from qtpy.QtGui import QIcon
from qtpy.QtWidgets import QApplication, QSplitter, QStackedWidget, QVBoxLayout, QWidget

from tannery.console.session import current_library
from tannery.errors import TanneryError
from tannery.model.asset import unique_name
from tannery.project.paths import file_name
from tannery.ui import application, theme, widgets
from tannery.ui.guarding import guarded, reporting
from tannery.ui.tool_window import ToolWindow
from tannery.ui.wolfskin.browser import Browser, pick_items
from tannery.ui.wolfskin.database import Database
from tannery.ui.wolfskin.file_menu import FileMenu
from tannery.ui.wolfskin.pages import Pages, commit_typing, path_of
from tannery.ui.wolfskin.scene_link import SceneLink
from tannery.ui.wolfskin.tool_bar import ToolBar
from tannery.wolfskin import ItemDocument, Library
from tannery.wolfskin.dna import Genes, dna_text
from tannery.wolfskin.index import name_of

_LOOK_AT_OPEN_FILES_EVERY_MS = 1000
_WELCOME = "Click a file in the database to open it.\n\nNew makes a DNA, an item or a config."


class WolfskinWindow(ToolWindow):
    name, title, icon = "wolfskin", "Wolfskin Editor", "hanger"
    size_in_lines = (84, 50)

    def __init__(self) -> None:
        super().__init__()
        self.database = Database(self.task_bar)
        self.browser, self.pages = Browser(self.database), Pages(self)
        self._empty = widgets.label(_WELCOME, "muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._right = QStackedWidget()
        self._right.addWidget(self._empty)
        self._right.addWidget(self.pages)
        self.tool_bar = ToolBar(self)
        self.addToolBar(self.tool_bar)
        self._lay_out()
        rows = self.browser.rows
        rows.setDragEnabled(True)
        self.file_menu = FileMenu(rows, self.pages)
        rows.glanced.connect(guarded(lambda: self._open_selected(glance=True)))
        rows.doubleClicked.connect(guarded(self._open_selected))
        rows.chosen.connect(guarded(self._open_selected))
        self.pages.changed.connect(self._show_state)
        self.database.changed.connect(self._follow_files)
        application.events().files_changed.connect(self.read_again)
        self._watch = QTimer(self)
        self._watch.timeout.connect(self._follow_open_files)
        self._watch.start(_LOOK_AT_OPEN_FILES_EVERY_MS)
        self._show_state()

    @property
    def library(self) -> Library:
        if not (library := current_library()):
            raise TanneryError("no project is open", fix="Open one from the Tannery menu.")
        return library

    def open_file(self, path: Path) -> None:
        self.pages.open(self.library.project.resolve(path))

    def open_genes(self, config: Path, genes: Genes, name: str) -> None:
        read = self.library.config(config)
        folder = self.database.folder_for(config, read.top, "dna")
        taken = {name_of(path) for path in (*folder.glob("*.wsk"), *map(path_of, self.pages.all()))}
        path = folder / f"{unique_name(file_name(name), taken)}.item.wsk"
        text = dna_text(read, genes, self.library.project.root)
        self.pages.open_document(ItemDocument(self.library, path, text))

    def pick_items(self, config: Path, slots: Collection[str], many: bool = False) -> list[Path]:
        return pick_items(self, self.database, config, slots, many)

    def may_be_used(self, config: Path) -> bool:
        database = self.database
        users = (each for each in database.entries.values() if each.config == config and each.path != config)
        return database.is_reading or not database.is_read or any(users)

    def thumbnail(self, path: Path) -> QIcon:
        return self.database.thumbnails.icon(path)

    def thumbnails_changed(self, listener: Callable[[], object]) -> None:
        self.database.thumbnails.changed.connect(listener)

    def read_again(self) -> None:
        self.database.read()
        self._follow_files()

    def project_changed(self) -> None:
        library = current_library()
        # Only the console changes the project without asking. Those edits can still be saved.
        for page in reversed(self.pages.all()):
            if page not in self.pages.unsaved():
                self.pages.drop(page)
        self.database.open(library.project if library else None)
        self._empty.setText(_WELCOME if library else "Open a project from the Tannery menu.")
        self._show_state()

    def may_close(self) -> bool:
        commit_typing(self)
        if not self.pages.may_discard(self.pages.unsaved()):
            return False
        for page in self.pages.unsaved():
            self.pages.drop(page)
        return True

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.database.is_read:
            self.database.read()

    def _lay_out(self) -> None:
        splitter, body, gap = QSplitter(), QWidget(), theme.lines(0.4)
        splitter.addWidget(self.browser)
        splitter.addWidget(self._right)
        splitter.setHandleWidth(gap)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([theme.lines(19), theme.lines(65)])
        splitter.setChildrenCollapsible(False)
        column = QVBoxLayout(body)
        column.setContentsMargins(gap, gap, gap, 0)
        column.addWidget(splitter)
        self.setCentralWidget(body)

    def _open_selected(self, glance: bool = False) -> None:
        for entry in self.browser.rows.selected():
            self.pages.open(entry.path, glance)

    def _follow_open_files(self) -> None:
        if self.isVisible():
            self._follow_files(refresh=False)

    def _follow_files(self, refresh: bool = True) -> None:
        # A page that has a dialog open is in the middle of something.
        if current_library() and not QApplication.activeModalWidget():
            with reporting():
                self.pages.follow_disk()
                if refresh:
                    self.pages.refresh()
                SceneLink.follow_files()

    def _show_state(self) -> None:
        self._right.setCurrentWidget(self.pages if self.pages.count() else self._empty)
        self.browser.rows.unsaved = {page.document.path for page in self.pages.unsaved()}
        self.browser.rows.viewport().update()
        self.setWindowModified(bool(self.browser.rows.unsaved))
        self.tool_bar.refresh()
