"""Finished characters, of a DNA or of a list."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from qtpy.QtWidgets import QCheckBox, QComboBox, QLineEdit, QMenu, QSpinBox, QToolButton

from tannery.assets.storing import assets_in
from tannery.character.build import assemble, write_character
from tannery.character.conversion import HOST_FORMATS
from tannery.character.list_build import ListBuild, build_list
from tannery.character.merging.finishing import finish
from tannery.errors import TanneryError, suggest
from tannery.project.files import require_folder
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.project.project import Project
from tannery.ui import progress, theme, widgets, wording
from tannery.ui.actions import common
from tannery.ui.form_dialog import FormDialog
from tannery.ui.guarding import guarded
from tannery.ui.report_window import Row, show_report
from tannery.ui.tasks import Task
from tannery.ui.waiting import wait_for
from tannery.wolfskin import Library
from tannery.wolfskin.dna_list import name_of
from tannery.wolfskin.list_reader import read_list
from tannery.wolfskin.listing import LIST_ENDING
from tannery.wolfskin.values import split_words

_TITLE = "Build Characters"


@dataclass(frozen=True)
class _Order:
    project: Project
    source: Path
    folder: Path
    ending: str
    clips: list[Path]
    level: int | None
    sheet: bool
    morphs: list[str]
    hiding: bool
    merge: bool
    dds: bool


def build(start: Path | None = None) -> None:
    """`start` is the DNA or list that the dialog opens with."""
    project = common.project()
    dialog = FormDialog("build", "Build", "hammer_wrench")
    source = dialog.browse("source", "file", common.DNAS_AND_LISTS, start)
    into = dialog.browse("folder", "folder")
    suggested = ""
    dialog.browse("clips", "files", common.ASSETS)
    endings, sheet = dialog.child(QComboBox, "format"), dialog.child(QCheckBox, "sheet")
    endings.addItems([".glb", *HOST_FORMATS])
    dds = dialog.child(QCheckBox, "dds")
    endings.currentIndexChanged.connect(guarded(lambda: dds.setEnabled(not endings.currentIndex())))
    _offer_sliders(dialog, project)

    def is_list() -> bool:
        return source.text().strip(' "').lower().endswith(LIST_ENDING)

    def follow_source() -> None:
        nonlocal suggested
        if into.text() == suggested:
            # Each list has a contact sheet, and so a folder of its own.
            name = name_of(Path(source.text().strip(' "').replace("\\", "/"))) if is_list() else ""
            into.setText(suggested := wording.short(project.root / "build" / name))
        endings.setEnabled(not is_list())
        endings.setCurrentIndex(0 if is_list() else endings.currentIndex())
        sheet.setEnabled(is_list())

    def read() -> _Order:
        path, morphs = common.dna_or_list(dialog, "built"), split_words(dialog.text("morphs"))
        known = _sliders(project, path) if morphs else []
        for name in (name for name in morphs if name not in known):
            raise TanneryError(f"there is no slider '{name}'", fix=suggest(name, known))
        require_folder(folder := dialog.path("folder", "a folder for the characters"))
        if dialog.paths("clips"):
            dialog.path("clips", "clips, or a folder of them", existing=True)
        clips = list(dict.fromkeys(file for place in dialog.paths("clips") for file in assets_in(place)))
        level = dialog.child(QSpinBox, "level").value()
        return _Order(
            project,
            path,
            folder,
            endings.currentText(),
            clips,
            None if level < 0 else level,
            sheet.isChecked(),
            morphs,
            hiding=dialog.child(QCheckBox, "hiding").isChecked(),
            merge=dialog.child(QCheckBox, "merge").isChecked(),
            dds=dds.isEnabled() and dds.isChecked(),
        )

    source.textChanged.connect(guarded(follow_source))
    follow_source()
    if (order := dialog.ask(read)) and is_list():
        _build_list(order, overwrite=False)
    elif order:
        common.generate("Building", partial(_build_one, order), partial(notify, "info"))


def _sliders(project: Project, source: Path) -> list[str]:
    library = Library(project)
    if source.name.lower().endswith(LIST_ENDING):
        return list(wait_for("Reading the list", lambda: read_list(library, source)).config.sliders)
    return list(library.snapshot().config_of(library.item(source)).sliders)


def _offer_sliders(dialog: FormDialog, project: Project) -> None:
    field, button = dialog.child(QLineEdit, "morphs"), dialog.child(QToolButton, "morphs_browse")
    menu = QMenu(button)

    def add(*names: str) -> None:
        field.setText(" ".join(dict.fromkeys([*split_words(field.text()), *names])))

    def show() -> None:
        try:
            names = _sliders(project, common.dna_or_list(dialog, "built"))
        except TanneryError as error:
            dialog.show_problem(error)
            return
        menu.clear()
        menu.addAction(every := widgets.action(menu, "All" if names else "No sliders", partial(add, *names)))
        every.setEnabled(bool(names))
        menu.addSeparator()
        menu.addActions([widgets.action(menu, name, partial(add, name)) for name in names])
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    button.setIcon(theme.icon("plus"))
    button.clicked.connect(guarded(show))


def _build_one(order: _Order, task: Task, overwrite: bool) -> str:
    solution = Library(order.project).solve(order.source)
    for warning in solution.warnings:
        notify("warning", warning)
    character = assemble(order.source, solution, order.clips, morphs=order.morphs, hiding=order.hiding)
    task.progress(0, 0, "Finishing")
    character = finish(character, order.project.settings, order.merge, order.dds, order.level)
    task.progress(0, 0, "Writing")
    output = order.folder / f"{character.name}{order.ending}"
    write_character(order.project, character, output, overwrite)
    triangles = sum(piece.final_mesh.triangle_count for piece in character.pieces if piece.final_mesh)
    return f"Built {output}: {counted(len(character.pieces), 'piece')}, {triangles:,} triangles."


def _build_list(order: _Order, overwrite: bool) -> None:
    def work(task: Task) -> ListBuild:
        return build_list(
            Library(order.project),
            order.source,
            order.folder,
            clips=order.clips,
            morphs=order.morphs,
            hiding=order.hiding,
            level=order.level,
            merge=order.merge,
            dds=order.dds,
            overwrite=overwrite,
            sheet=order.sheet,
            track=task.track,
        )

    def done(result: ListBuild) -> None:
        errors = [*(each.error for each in result.members), result.sheet_error]
        edited = [file for error in errors if (file := common.edited_by_hand(error))]
        if edited and not overwrite and common.may_replace(_TITLE, edited):
            _build_list(order, overwrite=True)
        else:
            _show(result)

    progress.run("Building", work, done)


def _show(result: ListBuild) -> None:
    rows = [
        Row(
            [each.name, each.status, wording.for_artists(str(each.error or " ".join(each.warnings)))],
            "error" if each.error else "warning" if each.warnings else "ok",
            each.output,
        )
        for each in result.members
    ]
    rows += [Row([path.name, "contact sheet", ""], "ok", path) for path in result.sheets]
    rows += [
        Row([path.name, "left over", "It is no longer in the list."], "warning", path)
        for path in result.leftovers
    ]
    if result.sheet_error:
        rows.append(Row(["Contact sheet", "failed", wording.for_artists(str(result.sheet_error))], "error"))
    counts = Counter(each.status for each in result.members)
    summary = f"{counts['built']:,} built, {counts['unchanged']:,} unchanged, {counts['failed']:,} failed."
    show_report(_TITLE, summary, ["Character", "Result", "Notes"], rows)
