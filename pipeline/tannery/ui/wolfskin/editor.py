"""What every page of the Wolfskin editor shares: one document, its undo history, and its window's help."""

from __future__ import annotations

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Protocol, TypeVar

from qtpy import PYSIDE2
from qtpy.QtCore import Signal
from qtpy.QtGui import QIcon, QUndoCommand
from qtpy.QtWidgets import QWidget

from tannery.ui.guarding import reporting
from tannery.ui.tasks import Task
from tannery.wolfskin import Library
from tannery.wolfskin.dna import Genes
from tannery.wolfskin.document import Document

if PYSIDE2:
    from qtpy.QtWidgets import QUndoStack
else:
    from qtpy.QtGui import QUndoStack

T = TypeVar("T")


class Desk(Protocol):
    """The window, as its pages see it."""

    @property
    def library(self) -> Library: ...

    def run(
        self, label: str, work: Callable[[Task], T], on_done: Callable[[T], object] | None = None
    ) -> Task:
        """In the background, with progress and Cancel."""

    def open_file(self, path: Path) -> None:
        """Shows the page of any Wolfskin file."""

    def open_genes(self, config: Path, genes: Genes, name: str) -> None:
        """Shows a DNA that has no file, such as a counterexample."""

    def pick_items(self, config: Path, slots: Collection[str], many: bool = False) -> list[Path]:
        """Asks the user, with search and thumbnails. It is empty if they cancel."""

    def may_be_used(self, config: Path) -> bool:
        """False if no other file is known to follow it."""

    def thumbnail(self, path: Path) -> QIcon:
        """Of an item or a DNA. It may be a stand-in at first: paint again on `thumbnails_changed`."""

    def thumbnails_changed(self, listener: Callable[[], object]) -> None:
        """`listener` is a widget's method."""


class Editor(QWidget):
    """A page shows its document in `refresh`, and changes it only through `edit`. The window saves it."""

    changed = Signal()

    def __init__(self, desk: Desk, document: Document) -> None:
        super().__init__()
        self.desk, self.document = desk, document
        self.history = QUndoStack(self)

    def refresh(self) -> None:
        """Shows the document as it is now. The window calls it first, and when other files have changed."""
        raise NotImplementedError

    def may_save(self) -> bool:
        """The place for a last question, such as about the DNAs that a rule change alters."""
        return True

    def edit(self, label: str, change: Callable[[], object]) -> None:
        """One undo step. A change that the document refuses is a notification, and the page snaps back."""
        before = after = self.document.text
        with reporting():
            change()
            after = self.document.text
        if after == before:
            self.show_text(before)
        else:
            self.history.push(_Edit(self, label, before, after))

    def show_text(self, text: str) -> None:
        self.document.text = text
        with reporting():
            self.refresh()
        self.changed.emit()


class _Edit(QUndoCommand):
    def __init__(self, editor: Editor, label: str, before: str, after: str) -> None:
        super().__init__(label)
        self._editor, self._before, self._after = editor, before, after

    def redo(self) -> None:
        self._editor.show_text(self._after)

    def undo(self) -> None:
        self._editor.show_text(self._before)
