"""Questions that have to be answered before work goes on. Anything else is a notification."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from tannery.project import paths
from tannery.ui import application, widgets


def run(dialog: QDialog) -> bool:
    """Shows a modal dialog, over the host's window if it has no parent, and says if it was accepted."""
    shell = application.start()
    if not dialog.parentWidget() and (parent := shell.parent_window()):
        dialog.setParent(parent, dialog.windowFlags() | Qt.WindowType.Dialog)
    shell.adopt(dialog)
    try:
        return bool(dialog.exec_() == QDialog.DialogCode.Accepted)
    finally:
        dialog.deleteLater()


def ask(parent: QWidget | None, title: str, text: str, answers: Sequence[str]) -> str | None:
    """The first answer is the default. Cancel is added, and gives None."""
    box = QMessageBox(QMessageBox.Icon.Question, title, "", QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    buttons = [box.addButton(widgets.literal(each), QMessageBox.ButtonRole.AcceptRole) for each in answers]
    box.setDefaultButton(buttons[0])
    run(box)
    clicked = box.clickedButton()
    return next((answer for answer, button in zip(answers, buttons, strict=True) if button is clicked), None)


def open_files(parent: QWidget | None, title: str, start: Path, kinds: str, many: bool = False) -> list[Path]:
    """`kinds` is such as "Assets (*.gamex.glb)"."""
    dialog = QFileDialog(parent, title, str(start), kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if many else QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def save_file(parent: QWidget | None, title: str, start: Path, kinds: str) -> Path | None:
    """It has asked before it gives a file that exists."""
    dialog = QFileDialog(parent, title, str(start.parent), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(start.name)
    return next(iter(_chosen(dialog)), None)


def choose_folder(parent: QWidget | None, title: str, start: Path) -> Path | None:
    dialog = QFileDialog(parent, title, str(start))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return next(iter(_chosen(dialog)), None)


def _chosen(dialog: QFileDialog) -> list[Path]:
    return [paths.resolve(name) for name in dialog.selectedFiles()] if run(dialog) else []
