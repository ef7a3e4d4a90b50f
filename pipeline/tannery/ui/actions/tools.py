"""Opening the tools' windows."""

from __future__ import annotations

from tannery.ui.tool_window import show


def wolfskin() -> None:
    show("wolfskin")


def node_editor() -> None:
    show("node_editor")


def validate() -> None:
    from tannery.ui.node_editor.window import NodeEditorWindow

    window = show("node_editor")
    assert isinstance(window, NodeEditorWindow)
    window.show_findings()


def automator() -> None:
    show("automator")
