"""A dialog around a Qt Designer form."""

from __future__ import annotations

from pathlib import Path
from typing import Literal, TypeVar

from qtpy.QtCore import QObject
from qtpy.QtWidgets import QLineEdit, QToolButton

from tannery.console.session import resolve_path
from tannery.errors import TanneryError
from tannery.project.paths import is_folder
from tannery.ui import dialogs, forms, theme, wording
from tannery.ui.checked_dialog import CheckedDialog
from tannery.ui.guarding import guarded

W = TypeVar("W", bound=QObject)
Browsing = Literal["file", "files", "folder", "save"]
_FORMS = Path(__file__).with_name("actions") / "forms"
_BETWEEN_PATHS = " | "  # no name on Windows has this


class FormDialog(CheckedDialog):
    def __init__(self, form: str | Path, verb: str, icon: str, width: float = 32, height: float = 0) -> None:
        """`form` names one of the commands' forms, `verb` is on the main button, and sizes are in lines."""
        super().__init__(None, verb, width, height)
        self._form = forms.load(form if isinstance(form, Path) else _FORMS / f"{form}.ui", self)
        self.setWindowTitle(self._form.windowTitle())
        self.setWindowIcon(theme.icon(icon, "accent"))
        if layout := self._form.layout():
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(theme.lines(0.6))
        self.body.addWidget(self._form)

    def child(self, kind: type[W], name: str) -> W:
        return forms.child(self._form, kind, name)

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
