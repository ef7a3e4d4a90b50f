"""The open files, a tab for each: opening, saving, closing, and following what others do to them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from qtpy.QtCore import Qt, QUrl, Signal
from qtpy.QtGui import QDesktopServices
from qtpy.QtWidgets import QApplication, QTabBar, QTabWidget, QVBoxLayout, QWidget

from tannery.errors import TanneryError
from tannery.ui import application, dialogs, theme, widgets, wording
from tannery.ui.guarding import guarded, reporting
from tannery.ui.waiting import wait_for
from tannery.ui.wolfskin.config.page import ConfigPage
from tannery.ui.wolfskin.creating import require_findable
from tannery.ui.wolfskin.editor import Desk, Editor
from tannery.ui.wolfskin.fields import icon_button
from tannery.ui.wolfskin.generator_page import GeneratorPage
from tannery.ui.wolfskin.item_page import ItemPage
from tannery.ui.wolfskin.list_page import ListPage
from tannery.ui.wolfskin.rows import KIND_ICONS
from tannery.wolfskin import ConfigDocument, GeneratorDocument, ItemDocument, ListDocument
from tannery.wolfskin.document import Document
from tannery.wolfskin.index import Entry, name_of, read_entry

_DOCUMENTS: dict[str, type[Document]] = {
    "item": ItemDocument,
    "config": ConfigDocument,
    "generator": GeneratorDocument,
    "list": ListDocument,
}
_PAGES: dict[str, Callable[[Desk, Any], Editor]] = {
    "item": ItemPage,
    "config": ConfigPage,
    "generator": GeneratorPage,
    "list": ListPage,
}


class BrokenPage(QWidget):
    def __init__(self, entry: Entry, error: TanneryError) -> None:
        super().__init__()
        self.entry, path = entry, entry.path
        message = widgets.label(wording.for_artists(str(error)), wrap=True)
        message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        tip = "This page follows the file, and opens it once it is repaired or restored"
        show = widgets.button("Show in Folder", lambda: show_in_folder(path), "folder_outline", tip)
        column = QVBoxLayout(self)
        column.addStretch()
        title = widgets.label(f"{name_of(path)} cannot be opened", "error")
        column.addWidget(title, 0, Qt.AlignmentFlag.AlignCenter)
        column.addWidget(message)
        column.addWidget(show, 0, Qt.AlignmentFlag.AlignCenter)
        column.addStretch()


class Pages(QTabWidget):
    changed = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        # Browsing reuses one tab, until that is edited.
        self._glance: QWidget | None = None
        # PySide2 deletes a tab's button unless it is the child of a bar that Python holds.
        self._bar = self.tabBar()
        self.setDocumentMode(True)
        self.setMovable(True)
        self.currentChanged.connect(guarded(self.refresh))

    @property
    def editor(self) -> Editor | None:
        page = self.currentWidget()
        return page if isinstance(page, Editor) else None

    def all(self) -> list[QWidget]:
        return [page for index in range(self.count()) if (page := self.widget(index))]

    def unsaved(self) -> list[Editor]:
        return [page for page in self.all() if isinstance(page, Editor) and page.document.modified]

    def page_of(self, path: Path) -> QWidget | None:
        return next((page for page in self.all() if path_of(page) == path), None)

    def open(self, path: Path, glance: bool = False) -> None:
        commit_typing(self)
        if not (page := self.page_of(path)):
            page = self._add(self._read(path))
            self.setCurrentWidget(page)
            if glance:
                if self._glance:
                    self.drop(self._glance)
                self._glance = page
        elif page is self._glance and not glance:
            self._glance = None
        self.setCurrentWidget(page)

    def open_document(self, document: Document) -> Editor:
        page = self._page_for(document)
        self.setCurrentWidget(self._add(page))
        return page

    def refresh(self) -> None:
        """The other pages are refreshed when their turn comes."""
        if self.editor:
            with reporting():
                self.editor.refresh()
        self._update_marks()

    def follow_disk(self) -> None:
        """A page with edits keeps them, and saving it asks."""
        for page in self.all():
            if isinstance(page, BrokenPage):
                if self._entry(page.entry.path) != page.entry:
                    self._replace(page, self._read(page.entry.path))
            elif isinstance(page, Editor) and not page.document.modified:
                try:
                    if page.document.changed_on_disk():
                        self._reload(page)
                except TanneryError as error:
                    self._replace(page, BrokenPage(self._entry(page.document.path), error))

    def save(self, page: Editor) -> bool:
        commit_typing(page)
        document, overwrite = page.document, False
        if not document.modified:
            return True
        if document.is_new:
            return self.save_as(page)
        if document.changed_on_disk():
            text = f"{document.path.name} was changed or removed outside this window since you opened it."
            answers = ["Save a Copy...", "Overwrite", "Discard My Changes"]
            answer = dialogs.ask(self, "Changed Elsewhere", text, answers)
            if answer == "Discard My Changes":
                self._reload(page)
                return True
            if answer != "Overwrite":
                return answer is not None and self.save_as(page)
            overwrite = True
        if not page.may_save():
            return False
        wait_for(f"Saving {name_of(document.path)}", lambda: document.save(overwrite=overwrite))
        self._saved()
        return True

    def save_as(self, page: Editor) -> bool:
        commit_typing(page)
        old, library = page.document, self._desk.library
        ending = f".{_kind(old)}.wsk"
        if not (chosen := dialogs.save_file(self, "Save As", old.path, f"Wolfskin files (*{ending})")):
            return False
        path = (
            chosen if chosen.name.lower().endswith(ending) else library.project.resolve(f"{chosen}{ending}")
        )
        require_findable(library.project, path)
        if (other := self.page_of(path)) and other is not page and other in self.unsaved():
            raise TanneryError("this file is open, with changes", path, fix="Save or close it first.")
        # The dialog has asked about the name that was typed, and no other.
        copy = type(old)(library, path, old.text)
        wait_for(f"Saving {name_of(path)}", lambda: copy.save(overwrite=path == chosen))
        if other and other is not page:
            self.drop(other)
        old.path = path
        old.reload()
        self._saved()
        return True

    def may_discard(self, pages: list[Editor]) -> bool:
        """Saves them, or has leave to drop their edits. A generated DNA that is untouched is no work."""
        if not (pages := [page for page in pages if not page.document.is_new or page.history.count()]):
            return True
        names = ", ".join(name_of(page.document.path) for page in pages)
        answer = dialogs.ask(self, "Unsaved Changes", f"Save your changes to {names}?", ["Save", "Discard"])
        return all(map(self.save, pages)) if answer == "Save" else answer == "Discard"

    def close_page(self, page: QWidget) -> None:
        commit_typing(page)
        if self.may_discard([each for each in self.unsaved() if each is page]):
            self.drop(page)

    def drop(self, page: QWidget) -> None:
        if page is self._glance:
            self._glance = None
        if isinstance(page, Editor):
            page.history.blockSignals(True)
        self.removeTab(self.indexOf(page))
        page.deleteLater()
        self._update_marks()

    def _entry(self, path: Path) -> Entry:
        return read_entry(self._desk.library.project, path)

    def _read(self, path: Path) -> QWidget:
        entry = self._entry(path)
        try:
            return self._page_for(_DOCUMENTS[entry.kind].open(self._desk.library, path))
        except TanneryError as error:
            return BrokenPage(entry, error)

    def _page_for(self, document: Document) -> Editor:
        page = _PAGES[_kind(document)](self._desk, document)
        page.changed.connect(self._update_marks)
        page.history.indexChanged.connect(self._update_marks)
        return page

    def _add(self, page: QWidget, index: int = -1) -> QWidget:
        close = icon_button("close", "Close (Ctrl+W)", lambda: self.close_page(page))
        close.setParent(self._bar)
        close.setFixedSize(theme.lines(1.1), theme.lines(1.1))
        # A generator and its list have the same name.
        kind = _kind(page.document) if isinstance(page, Editor) else self._entry(path_of(page)).kind
        if isinstance(page, ItemPage) and page.is_dna:
            kind = "dna"
        at = self.insertTab(index, page, theme.icon(KIND_ICONS[kind], "muted"), "")
        self._bar.setTabButton(at, QTabBar.ButtonPosition.RightSide, close)
        self._update_marks()
        return page

    def _replace(self, old: QWidget, new: QWidget) -> None:
        self._add(new, self.indexOf(old))
        if self.currentWidget() is old:
            self.setCurrentWidget(new)
        self.drop(old)

    def _reload(self, page: Editor) -> None:
        page.document.reload()
        page.history.blockSignals(True)
        page.history.clear()
        page.history.blockSignals(False)
        page.show_text(page.document.text)

    def _saved(self) -> None:
        self._update_marks()
        application.events().files_changed.emit()

    def _update_marks(self) -> None:
        unsaved = self.unsaved()
        if self._glance in unsaved:
            self._glance = None
        for index, page in enumerate(self.all()):
            self.setTabText(index, widgets.literal(name_of(path_of(page))) + " *" * (page in unsaved))
            self.setTabToolTip(index, widgets.tip(str(path_of(page))))
        self.changed.emit()


def show_in_folder(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(path.parent)))


def path_of(page: QWidget) -> Path:
    assert isinstance(page, Editor | BrokenPage)
    return page.document.path if isinstance(page, Editor) else page.entry.path


def commit_typing(within: QWidget) -> None:
    """A field hands over what was typed when it loses the focus, which a shortcut or a tool button leaves."""
    if (field := QApplication.focusWidget()) and within.isAncestorOf(field):
        field.clearFocus()
        field.setFocus()


def _kind(document: Document) -> str:
    return next(kind for kind, known in _DOCUMENTS.items() if isinstance(document, known))
