"""The menu of a right click in the database."""

from __future__ import annotations

from functools import partial

from qtpy.QtCore import QPoint, Qt
from qtpy.QtWidgets import QMenu

from tannery.ui import widgets
from tannery.ui.guarding import reporting
from tannery.ui.wolfskin.folder_view import FolderView
from tannery.ui.wolfskin.item_page import ItemPage
from tannery.ui.wolfskin.pages import Pages, show_in_folder
from tannery.ui.wolfskin.rows import Rows
from tannery.wolfskin.index import Entry, name_of


class FileMenu(QMenu):
    def __init__(self, rows: Rows, pages: Pages) -> None:
        super().__init__(rows)
        self._rows, self._pages = rows, pages
        rows.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        rows.customContextMenuRequested.connect(self._show_at)

    def _show_at(self, place: QPoint) -> None:
        if (index := self._rows.indexAt(place)).isValid():
            with reporting():
                self._fill(self._rows.entries[index.row()])
                self.popup(self._rows.viewport().mapToGlobal(place))

    def _fill(self, entry: Entry) -> None:
        self.clear()
        path, page = entry.path, self._pages.editor
        choices = [("Open", partial(self._pages.open, path), "pencil_outline")]
        view = page.view if isinstance(page, ItemPage) else None
        if page and isinstance(view, FolderView) and (slot := view.slot_for(path)):
            text = f"Equip in {name_of(page.document.path)}"
            choices.append((text, partial(view.slots.equip, slot, path), "hanger"))
        choices.append(("Show in Folder", partial(show_in_folder, path), "folder_outline"))
        for text, run, icon in choices:
            self.addAction(widgets.action(self, text, run, icon))
