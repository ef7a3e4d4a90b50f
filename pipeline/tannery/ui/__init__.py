"""The artists' windows and commands. `registry`, `preferences` and `glyphs` load no Qt, for start-up."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tannery.errors import TanneryError

if TYPE_CHECKING:
    from qtpy.QtWidgets import QMainWindow


def show(name: str) -> QMainWindow:
    """Opens the window "wolfskin", "node_editor" or "automator", and returns it."""
    require_qt()
    from tannery.ui import tool_window

    return tool_window.show(name)


def require_qt() -> None:
    try:
        import qtpy.QtWidgets  # noqa: F401
    except ImportError as error:
        fix = "In Blender, run 'tannery install blender' again. Elsewhere, install Tannery's 'ui' extra."
        raise TanneryError(f"the windows need Qt, which cannot be loaded ({error})", fix=fix) from error
