"""Levels of detail, of the selected meshes or of files. The reducer runs in the background."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from qtpy.QtWidgets import QComboBox, QLabel

from tannery.assets import lod_editing
from tannery.assets.lod_files import change_file
from tannery.console.lods import tell_of_levels
from tannery.console.session import current_scene
from tannery.errors import TanneryError, as_tannery_error
from tannery.lods import levels
from tannery.lods.reducers import available_reducers
from tannery.lods.status import statuses
from tannery.model import Piece
from tannery.model.asset import UniqueNames
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.project.source_control import one_command
from tannery.ui import progress
from tannery.ui.actions import common
from tannery.ui.form_dialog import FormDialog
from tannery.ui.guarding import reporting
from tannery.ui.tasks import Task

_TITLE = "Generate LODs"
_AS_IT_IS = "As each mesh has it"
_BORDERS = {_AS_IT_IS: None, "Keep them": True, "Reduce them too": False}


@dataclass(frozen=True)
class _Wish:
    plan: levels.Plan
    distances: list[float | None] | None

    def applied(self, piece: Piece, names: UniqueNames) -> Piece:
        piece = self.plan.applied(piece, names)
        return piece if self.distances is None else levels.with_distances(piece, self.distances)


def generate_lods() -> None:
    if common.has_selection():
        _in_scene()
    elif (files := common.pick_files(_TITLE, common.ASSETS)) and (wish := _ask(counted(len(files), "file"))):
        progress.run("Generating LODs", lambda task: _in_files(task, files, wish))


def _ask(subject: str) -> _Wish | None:
    dialog = FormDialog("lods", "Generate", "triangle_outline", width=28)
    dialog.child(QLabel, "about").setText(f"For {subject}. Hand-made levels stay.")
    reducer, borders = dialog.child(QComboBox, "reducer"), dialog.child(QComboBox, "borders")
    reducer.addItems([_AS_IT_IS, *available_reducers()])
    borders.addItems(list(_BORDERS))

    def read() -> _Wish:
        shares = _numbers(
            dialog.text("ratios"), "none", "Type each level's share, such as 50% 25%", shares=True
        )
        ratios = None if shares is None else [each for each in shares if each is not None]
        metres = _numbers(dialog.text("distances"), "auto", "Type each level's metres, such as 10 25")
        chosen = reducer.currentText() if reducer.currentIndex() else None
        plan = levels.Plan(ratios, chosen, _BORDERS[borders.currentText()]).checked()
        return _Wish(plan, metres and list(levels.checked_distances(metres)))

    return dialog.ask(read)


def _numbers(text: str, blank: str, help_text: str, shares: bool = False) -> list[float | None] | None:
    """A comma parts numbers, except in such as 0,5."""
    words = re.sub(r"\b0,(?=\d)", "0.", re.sub(r"\s*(%|m\b)", r"\1", text.lower())).replace(",", " ").split()

    def number(word: str) -> float:
        value = float(word.rstrip("%m"))
        # Nobody means 50 times the triangles.
        return value / 100 if "%" in word or (shares and value > 1) else value

    try:
        return [None if word == blank else number(word) for word in words] or None
    except ValueError:
        raise TanneryError(help_text) from None


def _in_scene() -> None:
    scene = current_scene()
    selection = scene.host.selection()
    chosen = [
        (asset, meshes)
        for asset in scene.assets_of(selection)
        if (meshes := lod_editing.chosen_meshes(scene, asset, selection))
    ]
    if not chosen:
        raise TanneryError("no mesh is selected", fix="Select meshes, or select nothing to choose files.")
    count = sum(len(meshes) for _, meshes in chosen)
    if not (wish := _ask(counted(count, "selected mesh", "selected meshes"))):
        return
    with progress.busy():
        changes = [lod_editing.LodChange(scene, asset, meshes, wish.applied) for asset, meshes in chosen]

    def work(task: Task) -> None:
        for change in task.track(changes, "Generating LODs"):
            change.build()

    def show(_none: None) -> None:
        now = current_scene()
        with progress.busy(), now.host.transaction(_TITLE):
            for change in changes:
                with reporting():
                    change.check_unchanged(now)
                    with now.host.transaction(_TITLE):
                        tell_of_levels(change.show(now))
                    for warning in change.refresh.warnings:
                        notify("warning", warning)

    progress.run("Generating LODs", work, show, writes=False)


def _in_files(task: Task, files: list[Path], wish: _Wish) -> None:
    with one_command():
        for file in task.track(files, "Generating LODs"):
            try:
                asset, _ = change_file(file, wish.plan, wish.distances, ())
            except Exception as error:
                notify("error", as_tannery_error(error, file, "given LODs"))
                continue
            if rows := [row for piece in asset.pieces for row in statuses(piece)]:
                tell_of_levels(rows)
            else:
                notify("warning", TanneryError("it holds no mesh", file))
