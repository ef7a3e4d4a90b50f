"""A dialog that stays open, with the reason, for as long as what was entered is refused."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from tannery.errors import TanneryError
from tannery.ui import application, dialogs, theme, widgets, wording
from tannery.ui.guarding import reporting

T = TypeVar("T")


class CheckedDialog(QDialog):
    def __init__(self, parent: QWidget | None, verb: str, width: float, height: float = 0) -> None:
        """`verb` is on the main button, and sizes are in lines. The fields go into `body`."""
        application.start()
        super().__init__(parent)
        self._read: Callable[[], Any] = lambda: None
        self._answer: Any = None
        self.setWindowFlag(Qt.WindowType.WindowContextHelpButtonHint, False)
        self.body = QVBoxLayout()
        self.problem = widgets.label(tone="error", wrap=True)
        self.problem.hide()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.main_button = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.setContentsMargins(*[theme.lines(0.9)] * 4)
        column.setSpacing(theme.lines(0.8))
        column.addLayout(self.body, 1)
        column.addWidget(self.problem)
        column.addWidget(buttons)
        self.main_button.setDefault(True)
        self.setMinimumWidth(theme.lines(width))
        self._height = theme.lines(height)

    def ask(self, read: Callable[[], T]) -> T | None:
        """What `read` makes of the fields, or None after Cancel. It raises TanneryError to refuse them."""
        self._read = read
        self.resize(self.minimumWidth(), self._height or self._needed_height())
        return self._answer if dialogs.run(self) else None

    def accept(self) -> None:
        with reporting():
            try:
                self._answer = self._read()
            except TanneryError as error:
                self.show_problem(error)
            else:
                super().accept()

    def show_problem(self, problem: object) -> None:
        text = wording.for_artists(str(problem))
        # A file's name keeps its case.
        if isinstance(problem, TanneryError) and not (problem.file or problem.place):
            text = text[:1].upper() + text[1:]
        self.problem.setText(text)
        self.problem.setVisible(bool(self.problem.text()))
        self.resize(self.width(), max(self.height(), self._needed_height()))

    def _needed_height(self) -> int:
        if layout := self.layout():
            layout.invalidate()
        wrapped = self.heightForWidth(max(self.minimumWidth(), self.width() * self.isVisible()))
        return wrapped if wrapped > 0 else self.sizeHint().height()
