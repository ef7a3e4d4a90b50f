"""Qt Designer forms, which a technical artist can rearrange as long as their widgets keep their names."""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import TypeVar

import qtpy
from qtpy.QtCore import QBuffer, QByteArray, QObject, Qt
from qtpy.QtWidgets import QLabel, QWidget

from tannery.errors import TanneryError
from tannery.project.files import read_bytes

T = TypeVar("T", bound=QObject)
_MAX_BYTES = 1 << 20
_FIX = "Correct the form in Qt Designer, or install Tannery again."


def load(path: Path, parent: QWidget | None = None) -> QWidget:
    """The form's top widget. Its labels show plain text, whatever is put in them later."""
    # qtpy wraps this module for PySide alone, which is all that hosts have.
    loader = importlib.import_module(f"{qtpy.API_NAME}.QtUiTools").QUiLoader()
    source = QBuffer()
    source.setData(QByteArray(read_bytes(path, _MAX_BYTES)))
    try:
        form: QWidget | None = loader.load(source, parent)
    except RuntimeError:
        form = None
    if form is None:
        raise TanneryError(f"the form cannot be read ({loader.errorString()})", path, fix=_FIX)
    form.setProperty("form_file", str(path))
    for label in form.findChildren(QLabel):
        label.setTextFormat(Qt.TextFormat.PlainText)
    return form


def child(form: QWidget, kind: type[T], name: str) -> T:
    """A widget or a layout of a loaded form."""
    if (found := form.findChild(kind, name)) is None:
        raise TanneryError(
            f"the form has no {kind.__name__} '{name}'", Path(form.property("form_file")), fix=_FIX
        )
    return found
