"""Loading a DNA, and making items of meshes."""

from __future__ import annotations

from tannery.console import characters
from tannery.project.notifications import notify
from tannery.ui import progress, tool_window, wording
from tannery.ui.actions import common


def load_dna() -> None:
    for dna in common.pick_files("Load DNA", "DNAs (*.item.wsk);;Wolfskin files (*.wsk)", many=False):
        with progress.busy():
            parts = characters.load_dna(dna)
        notify("info", f"Loaded {dna.name.partition('.')[0]}, with {wording.count(len(parts), 'part')}.")


def make_items() -> None:
    # The editor is slow to import, and loading a DNA does not need it.
    from tannery.ui.wolfskin import from_meshes
    from tannery.ui.wolfskin.window import WolfskinWindow

    common.project()
    window = tool_window.show(WolfskinWindow.name)
    assert isinstance(window, WolfskinWindow)
    from_meshes.make_items(window)
