"""What the pages of configs, generators and lists share: edits tried on a copy, and the file's problems."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar, cast

from qtpy.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.ui import theme
from tannery.ui.tasks import Task
from tannery.ui.wolfskin.edit_dialog import EditDialog
from tannery.ui.wolfskin.editor import Desk, Editor
from tannery.ui.wolfskin.plain_words import plain
from tannery.ui.wolfskin.row_panel import Row, RowPanel
from tannery.wolfskin import repairs
from tannery.wolfskin.document import Document
from tannery.wolfskin.problems import Problem

D = TypeVar("D", bound=Document)
T = TypeVar("T")
# Reading a file reads each that it names, which past this many takes long enough to notice.
_MOST_ENTRIES_AT_ONCE = 150


class DraftEditor(Editor):
    def __init__(self, desk: Desk, document: Document) -> None:
        super().__init__(desk, document)
        self.problems = RowPanel(["Problem"], "", "")
        self.problems.tree.setHeaderHidden(True)
        self.problems.intro.hide()
        self.problems.filter.hide()
        self.problems.column.setContentsMargins(0, 0, 0, 0)
        self.problems.column.setDirection(QVBoxLayout.Direction.RightToLeft)
        self.problems.strip.setDirection(QVBoxLayout.Direction.TopToBottom)
        self.problems.button(
            "Remove Entry",
            self._repair,
            "trash_can_outline",
            "Take the entry that has this problem out of the file",
            lambda: self.problems.current and self.problems.current[1] in repairs.removable_lines(document),
        )
        self.problems.hide()
        self.column = QVBoxLayout(self)
        self.column.addWidget(self.problems)

    def show_problems(self, problems: Sequence[Problem]) -> None:
        rows = []
        for at, problem in enumerate(problems):
            error, is_own = problem.error, problem.error.file == self.document.path
            words = plain(error) if is_own or not error.file else f"{error.file.name}: {plain(error)}"
            key = at, error.place if is_own else None
            rows.append(Row(key, (words,), "alert_circle_outline", problem.severity))
        self.problems.fill(rows)
        self.problems.setFixedHeight(theme.lines(1.6 * min(len(rows), 4) + 0.5))
        self.problems.setVisible(bool(rows))

    def add_tabs(self, *tabs: tuple[QWidget, str, str]) -> QTabWidget:
        """Each with its title and icon."""
        widget = QTabWidget()
        widget.setDocumentMode(True)
        for tab, title, icon in tabs:
            widget.addTab(tab, theme.icon(icon, "muted"), title)
        self.column.addWidget(widget, 1)
        return widget

    def background(self, label: str, work: Callable[[Task], T], on_done: Callable[[T], object]) -> Task:
        """It ends with the page."""
        task = self.desk.run(label, work, on_done)
        self.destroyed.connect(task.cancel)
        return task

    def _repair(self) -> None:
        self.edit("Remove Entry", lambda: repairs.remove_line(self.document, self.problems.current[1]))


class Drafts(Generic[D]):
    """A page's way to read and change its document. A change that fails halfway leaves no trace."""

    def __init__(self, editor: DraftEditor, names_files: bool = False) -> None:
        self._editor, self._names_files = editor, names_files
        self._reading: Task | None = None

    def copy(self) -> D:
        return cast(D, copy.copy(self._editor.document))

    def change(
        self,
        label: str,
        change: Callable[[D], object],
        then: Callable[[], object] | None = None,
        entries: int = 0,
    ) -> None:
        """One undo step, or a notification. `entries` is how many it adds."""
        draft, before = self.copy(), self._editor.document.text

        def work() -> TanneryError | None:
            try:
                change(draft)
            except TanneryError as error:
                return error
            return None

        def done(error: TanneryError | None) -> None:
            if self._editor.document.text != before:
                self.change(label, change, then, entries)
                return
            if error:
                other = f"{error.file.name}: " if error.file and error.file != draft.path else ""
                notify("error", f"{label} did not work. {other}{plain(error)}")
            self._take(label, before if error else draft.text)
            if then and not error:
                then()

        self._run(label, work, done, entries)

    def ask(self, dialog: EditDialog, change: Callable[[D], object]) -> bool:
        """The dialog's title names the undo step."""

        def apply() -> None:
            change(draft := self.copy())
            self._take(dialog.windowTitle(), draft.text)

        return dialog.run(apply)

    def read(self, read: Callable[[D], T], show: Callable[[T], object]) -> None:
        """Only the newest reading is shown. One that fails becomes the page's problem."""
        draft = self.copy()

        def work() -> T | TanneryError:
            try:
                return read(draft)
            except TanneryError as error:
                return error

        def done(result: T | TanneryError) -> None:
            if isinstance(result, TanneryError):
                self._editor.show_problems([Problem("error", result)])
            else:
                show(result)

        if self._reading:
            self._reading.cancel()
        self._reading = self._run("Reading", work, done)

    def _run(
        self, label: str, work: Callable[[], T], done: Callable[[T], object], entries: int = 0
    ) -> Task | None:
        if self._names_files and self._editor.document.text.count("/>") + entries > _MOST_ENTRIES_AT_ONCE:
            return self._editor.background(label, lambda _task: work(), done)
        done(work())
        return None

    def _take(self, label: str, text: str) -> None:
        self._editor.edit(label, lambda: setattr(self._editor.document, "text", text))
