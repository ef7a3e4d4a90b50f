"""Opening the tools' windows."""

from __future__ import annotations

from tannery.ui.tool_window import show


def wolfskin() -> None:
    show("wolfskin")


def node_editor() -> None:
    show("node_editor")


def automator() -> None:
    show("automator")
