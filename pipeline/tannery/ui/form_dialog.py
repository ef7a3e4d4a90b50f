"""A dialog around a Qt Designer form. What is wrong with an answer shows in it, and it stays open."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, TypeVar

from qtpy.QtCore import QObject, Qt
from qtpy.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QToolButton, QVBoxLayout

from tannery.console.session import resolve_path
from tannery.errors import TanneryError
from tannery.project.paths import is_folder
from tannery.ui import application, dialogs, forms, theme, widgets, wording
from tannery.ui.guarding import guarded, reporting

T = TypeVar("T")
W = TypeVar("W", bound=QObject)
Browsing = Literal["file", "files", "folder", "save"]
_FORMS = Path(__file__).with_name("actions") / "forms"
_BETWEEN_PATHS = " | "  # no name on Windows has this


class FormDialog(QDialog):
    def __init__(self, form: str | Path, verb: str, icon: str, width: float = 32, height: float = 0) -> None:
        """`form` names one of the commands' forms, `verb` is on the main button, and sizes are in lines."""
        application.start()
        super().__init__()
        self._form = forms.load(form if isinstance(form, Path) else _FORMS / f"{form}.ui", self)
        self._read: Callable[[], Any] = lambda: None
        self._answer: Any = None
        self.setWindowTitle(self._form.windowTitle())
        self.setWindowIcon(theme.icon(icon, "accent"))
        self.setWindowFlag(Qt.WindowType.WindowContextHelpButtonHint, False)
        self.problem = widgets.label(tone="error", wrap=True)
        self.problem.hide()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.main_button = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        if layout := self._form.layout():
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(theme.lines(0.6))
        column = QVBoxLayout(self)
        column.setContentsMargins(*[theme.lines(0.9)] * 4)
        column.setSpacing(theme.lines(0.8))
        column.addWidget(self._form, 1)
        column.addWidget(self.problem)
        column.addWidget(buttons)
        self.main_button.setDefault(True)
        self.setMinimumWidth(theme.lines(width))
        self._height = theme.lines(height)

    def child(self, kind: type[W], name: str) -> W:
        return forms.child(self._form, kind, name)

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
        self.problem.setText(wording.for_artists(str(problem)))
        self.problem.setVisible(bool(self.problem.text()))
        self.resize(self.width(), max(self.height(), self._needed_height()))

    def browse(
        self, name: str, mode: Browsing, kinds: str = "", start: Path | None = None, button: str = "browse"
    ) -> QLineEdit:
        """Makes a line edit a field for paths, with the tool button `<name>_<button>` beside it."""
        field, tool = self.child(QLineEdit, name), self.child(QToolButton, f"{name}_{button}")
        if start:
            field.setText(wording.short(start))

        def choose() -> None:
            now = next(iter(self.paths(name)), resolve_path(".", existing=False))
            folder = now if is_folder(now) else now.parent
            if mode == "folder":
                chosen = [dialogs.choose_folder(self, field.toolTip(), folder)]
            elif mode == "save":
                chosen = [
                    dialogs.save_file(self, "Save As", now / "Take.bvh" if now == folder else now, kinds)
                ]
            else:
                chosen = [*dialogs.open_files(self, field.toolTip(), folder, kinds, mode == "files")]
            if text := _BETWEEN_PATHS.join(wording.short(path) for path in chosen if path):
                field.setText(text)

        tool.setIcon(theme.icon("folder_outline" if mode == "folder" else "file_search_outline"))
        tool.clicked.connect(guarded(choose))
        return field

    def text(self, name: str) -> str:
        return self.child(QLineEdit, name).text().strip()

    def paths(self, name: str) -> list[Path]:
        # Explorer's "Copy as path" adds quotes.
        typed = (each.strip().strip('"') for each in self.text(name).split(_BETWEEN_PATHS))
        return [resolve_path(each, existing=False) for each in typed if each]

    def path(self, name: str, what: str, *, existing: bool = False) -> Path:
        """`what` is such as "a take"."""
        if not (found := self.paths(name)):
            self.child(QLineEdit, name).setFocus()
            raise TanneryError(f"Choose {what}")
        if existing and (missing := [path for path in found if not path.exists()]):
            raise TanneryError("it does not exist", missing[0], fix=f"Choose {what}.")
        return found[0]

    def _needed_height(self) -> int:
        if layout := self.layout():
            layout.invalidate()
        wrapped = self.heightForWidth(max(self.minimumWidth(), self.width() * self.isVisible()))
        return wrapped if wrapped > 0 else self.sizeHint().height()
