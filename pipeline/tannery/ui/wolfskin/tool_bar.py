"""The Wolfskin editor's commands and their keys."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from qtpy.QtCore import QSize, Qt
from qtpy.QtGui import QAction, QKeySequence
from qtpy.QtWidgets import QMenu, QToolBar, QToolButton

from tannery.console.session import current_project
from tannery.ui import theme, widgets
from tannery.ui.wolfskin import creating, from_meshes, new_items
from tannery.ui.wolfskin.editor import Editor
from tannery.ui.wolfskin.pages import commit_typing
from tannery.ui.wolfskin.rows import KIND_ICONS

if TYPE_CHECKING:
    from tannery.ui.wolfskin.window import WolfskinWindow

_NEW = (
    ("dna", "DNA...", new_items.new_dna, "A whole character"),
    ("item", "Item...", new_items.new_item, "An empty item for any slot, such as a colour or an outfit"),
    ("config", "Config...", creating.new_config, "The slots and rules of a kind of character"),
    ("generator", "Generator...", creating.new_generator, "A recipe for a crowd"),
    ("list", "List...", creating.new_list, "A list of DNAs"),
)


class ToolBar(QToolBar):
    def __init__(self, window: WolfskinWindow) -> None:
        super().__init__("Wolfskin")
        self._window, pages = window, window.pages
        self.setMovable(False)
        self.toggleViewAction().setVisible(False)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setIconSize(QSize(theme.lines(1.2), theme.lines(1.2)))
        self._add_new_menu()
        tip = "Make items of the meshes that are selected in the scene, or of mesh files"
        self._add("Make Items...", partial(from_meshes.make_items, window), "auto_fix", tip)
        self.addSeparator()
        self._save = self._add("Save", self._on_page(pages.save), "content_save", "Save this file", "Ctrl+S")
        tip = "Save this file under another name"
        self._save_as = self._add("Save As...", self._on_page(pages.save_as), "content_save_edit", tip)
        tip = "Save every file that has changes"
        self._save_all = self._add("Save All", self._save_every_page, "content_save_all", tip, "Ctrl+Shift+S")
        self.addSeparator()
        self._undo = self._add("Undo", self._on_page(lambda page: page.history.undo()), "undo", "", "Ctrl+Z")
        self._redo = self._add("Redo", self._on_page(lambda page: page.history.redo()), "redo")
        self._redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        self.addSeparator()
        self._add("Refresh", window.read_again, "refresh", "Look for files that have changed", "F5")
        window.addAction(widgets.action(self, "Search", self._search, shortcut="Ctrl+F"))
        window.addAction(widgets.action(self, "Close", self._close_page, shortcut="Ctrl+W"))

    def refresh(self) -> None:
        page = self._window.pages.editor
        self.setEnabled(current_project() is not None)
        self._save.setEnabled(page is not None)
        self._save_as.setEnabled(page is not None)
        self._save_all.setEnabled(bool(self._window.pages.unsaved()))
        self._undo.setEnabled(page is not None and page.history.canUndo())
        self._redo.setEnabled(page is not None and page.history.canRedo())
        undone, redone = (page.history.undoText(), page.history.redoText()) if page else ("", "")
        self._undo.setToolTip(widgets.tip(f"Undo {undone} (Ctrl+Z)"))
        self._redo.setToolTip(widgets.tip(f"Redo {redone} (Ctrl+Shift+Z)"))

    def _add_new_menu(self) -> None:
        button = QToolButton()
        button.setText("New")
        button.setIcon(theme.icon("plus"))
        button.setToolTip("Make a new file")
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.new_menu = QMenu(button)
        self.new_menu.setToolTipsVisible(True)
        for kind, text, function, tip in _NEW:
            make = partial(function, self._window)
            self.new_menu.addAction(widgets.action(self, text, make, KIND_ICONS[kind], tip))
        button.setMenu(self.new_menu)
        self.addWidget(button)

    def _add(self, text: str, run: Callable[[], object], icon: str, tip: str = "", key: str = "") -> QAction:
        self.addAction(action := widgets.action(self, text, run, icon, tip, key))
        return action

    def _on_page(self, work: Callable[[Editor], object]) -> Callable[[], object]:
        def run() -> None:
            if page := self._window.pages.editor:
                commit_typing(page)
                work(page)

        return run

    def _save_every_page(self) -> None:
        commit_typing(self._window)
        all(map(self._window.pages.save, self._window.pages.unsaved()))

    def _search(self) -> None:
        self._window.browser.search.setFocus()
        self._window.browser.search.selectAll()

    def _close_page(self) -> None:
        if page := self._window.pages.currentWidget():
            self._window.pages.close_page(page)
