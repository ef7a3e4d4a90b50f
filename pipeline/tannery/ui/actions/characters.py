"""Loading and spawning a DNA, and making items of meshes."""

from __future__ import annotations

from pathlib import Path

from qtpy.QtWidgets import QSpinBox

from tannery.character import loading
from tannery.console import lists
from tannery.console.session import current_scene, library_for
from tannery.dcc_helpers import host_is_running
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.ui import progress, tool_window, wording
from tannery.ui.actions import common
from tannery.ui.form_dialog import FormDialog
from tannery.ui.waiting import wait_for


def load_dna() -> None:
    for dna in common.pick_files("Load DNA", "DNAs (*.item.wsk);;Wolfskin files (*.wsk)", many=False):
        _load(dna)


def spawn_dna() -> None:
    common.project()
    dialog = FormDialog("spawn", "Spawn", "account_question_outline")
    dialog.browse("source", "file", "Lists (*.list.wsk)")

    def read() -> tuple[int, Path]:
        path, seed = dialog.path("source", "a list", existing=True), dialog.child(QSpinBox, "seed").value()
        return seed, wait_for("Reading the list", lambda: lists.spawn_dna(path, seed))

    if spawned := dialog.ask(read):
        seed, dna = spawned
        notify("info", f"Seed {seed} gets {wording.short(dna)}.")
        if host_is_running():
            _load(dna)


def _load(dna: Path) -> None:
    name, solution = dna.name.partition(".")[0], library_for(dna).solve(dna)
    for warning in solution.warnings:
        notify("warning", warning)

    def show(prepared: loading.Prepared) -> None:
        with progress.busy():
            parts = loading.load_solution(current_scene(), solution, prepared=prepared)
        notify("info", f"Loaded {name}, with {counted(len(parts), 'part')}.")

    progress.run(f"Dressing {name}", lambda _: loading.prepare(solution), show, writes=False)


def make_items() -> None:
    # The editor is slow to import, and loading a DNA does not need it.
    from tannery.ui.wolfskin import from_meshes
    from tannery.ui.wolfskin.window import WolfskinWindow

    common.project()
    window = tool_window.show(WolfskinWindow.name)
    assert isinstance(window, WolfskinWindow)
    from_meshes.make_items(window)
