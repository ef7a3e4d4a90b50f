"""Baking and applying deformation maps, and the lookup UV set."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from qtpy.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit, QVBoxLayout

from tannery import gamex
from tannery.character.deformation.asset_files import apply_maps, store_lookup
from tannery.character.deformation.bake_files import Baked, Bakery
from tannery.character.deformation.markings import LOOKUP_SET
from tannery.character.discovery import discover
from tannery.errors import TanneryError
from tannery.project.files import require_folder
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.project.source_control import one_command
from tannery.ui import preferences, progress, wording
from tannery.ui.actions import common
from tannery.ui.form_dialog import FormDialog
from tannery.ui.guarding import guarded
from tannery.ui.report_window import Row, show_report
from tannery.ui.tasks import Task
from tannery.ui.tick_list import TickList
from tannery.ui.wolfskin.latest import Latest
from tannery.ui.wolfskin.plain_words import FITS
from tannery.wolfskin import DeformationMap

_MAPS = "Deformation maps (*.dmap)"
_SIZES = [str(2**power) for power in range(6, 13)]
_SIZE, _ROBE_SIZE = "1024", "256"
_BODY_KEY = "maps.body"


def bake_maps() -> None:
    dialog = FormDialog("bake", "Bake", "grid", 36)
    body = dialog.browse("body", "file", common.ASSETS, common.selected_file())
    target, folder = dialog.browse("target", "file", common.ASSETS), dialog.browse("folder", "folder")
    size, robe = dialog.child(QComboBox, "resolution"), dialog.child(QCheckBox, "robe")
    shapes, reading = TickList("Choose a body that has blend shapes."), Latest(dialog)
    shapes.setToolTip("The body's blend shapes. Each ticked one becomes a map")
    dialog.child(QVBoxLayout, "shapes").addWidget(shapes)
    size.addItems(_SIZES)
    size.setCurrentText(_SIZE)
    robe.toggled.connect(guarded(lambda: size.setCurrentText(_ROBE_SIZE if robe.isChecked() else _SIZE)))
    target.textChanged.connect(guarded(lambda: shapes.setEnabled(not dialog.text("target"))))
    # A body's maps and its cage's have the same names.
    _suggest(folder, [body], lambda: f"maps/{_stem(body)}")

    def follow_body() -> None:
        shapes.offer((), True)
        for path in filter(Path.is_file, dialog.paths("body")[:1]):
            reading.run(partial(discover, path), lambda found: shapes.offer(found.shapes, True))

    def read() -> Callable[[Task], list[Baked]]:
        source = dialog.path("body", "a body", existing=True)
        copy = dialog.path("target", "a reshaped copy", existing=True) if dialog.text("target") else None
        if not (names := shapes.ticked) and not copy:
            raise TanneryError(
                "there is nothing to bake", fix="Tick a blend shape, or choose a reshaped copy."
            )
        require_folder(output := dialog.path("folder", "a folder for the maps"))
        options = int(size.currentText()), robe.isChecked(), dialog.child(QCheckBox, "halve").isChecked()

        def work(task: Task) -> list[Baked]:
            bakery = Bakery(source, *options)
            offsets = {gamex.asset_name(copy): bakery.target(copy)} if copy else bakery.shapes(names)
            return bakery.write(offsets, output, task.track, several=True)

        return work

    body.textChanged.connect(guarded(follow_body))
    follow_body()
    if work := dialog.ask(read):
        progress.run("Baking", work, _show_baked)


def apply_map() -> None:
    dialog = FormDialog("apply_map", "Apply", "human_edit", 36)
    asset = dialog.browse("asset", "file", common.ASSETS, common.selected_file())
    skin_map, fit = dialog.browse("map", "file", _MAPS), dialog.child(QComboBox, "fit")
    dialog.browse("robe", "file", _MAPS)
    _browse_body(dialog)
    output = dialog.browse("output", "save", f"{common.ASSETS};;For engines (*.glb)")
    _suggest(output, [asset, skin_map], lambda: f"shaped/{_stem(asset)}_{_stem(skin_map)}{gamex.SUFFIX}")
    fit.addItems(list(FITS.values()))

    def read() -> Callable[[Task, bool], str]:
        source, skins = dialog.path("asset", "a garment or a body", existing=True), _body(dialog)
        robe = dialog.path("robe", "a robe map", existing=True) if dialog.text("robe") else None
        effect = DeformationMap(dialog.path("map", "a map", existing=True), robe)
        if (result := dialog.path("output", "a file for the result")) in (source, *skins):
            raise TanneryError("sources are never altered", result, fix="Choose another name.")
        maps, how = [(dialog.child(QDoubleSpinBox, "weight").value(), effect)], list(FITS)[fit.currentIndex()]
        keeps = dialog.child(QCheckBox, "keep_skeleton").isChecked()

        def work(_task: Task, overwrite: bool) -> str:
            furthest = apply_maps(maps, source, skins, result, how, keeps, overwrite)
            return f"Wrote {wording.short(result)}, moved by up to {furthest * 1000:.1f} mm."

        return work

    if work := dialog.ask(read):
        common.generate("Applying the Map", work, partial(notify, "info"))


def write_lookup() -> None:
    dialog = FormDialog("lookup", "Write", "vector_square_edit")
    dialog.browse("assets", "files", common.ASSETS, common.selected_file())
    _browse_body(dialog)

    def read() -> Callable[[Task], list[Row]]:
        dialog.path("assets", "garments", existing=True)
        garments, skins = dialog.paths("assets"), _body(dialog)
        replaces = dialog.child(QCheckBox, "replace").isChecked()

        def work(task: Task) -> list[Row]:
            with one_command():
                return [
                    row
                    for path in task.track(garments, "Fitting")
                    for row in _looked_up(path, skins, replaces)
                ]

        return work

    def show(rows: list[Row]) -> None:
        summary = f"Import a garment, move the UVs of its set {LOOKUP_SET}, and export it."
        show_report("Lookup UVs", summary, ["File", "Mesh", "Result"], rows)

    if work := dialog.ask(read):
        progress.run("Writing Lookup UVs", work, show)


def _looked_up(path: Path, skins: list[Path], replaces: bool) -> list[Row]:
    file = wording.short(path)
    try:
        given, kept = store_lookup(path, skins, replaces)
    except TanneryError as error:
        return [Row([file, "", wording.for_artists(str(error))], "error", path)]
    rows = [Row([file, mesh, "Written"], "ok", path) for mesh in given]
    return rows + [Row([file, mesh, "It keeps the set that it had"], "info", path) for mesh in kept]


def _show_baked(maps: list[Baked]) -> None:
    rows = []
    for made in maps:
        texels = f"{made.box[0]} x {made.box[1]}{', halved' * made.halved}{', by place' * made.by_place}"
        figures = texels, f"{made.bytes / 1000:,.0f} kB", f"{made.worst_error * 1000:.2f} mm"
        rows.append(Row([made.shape, wording.short(made.path), *figures], "ok", made.path))
    summary = f"Baked {counted(len(maps), 'map')}. Use them as modifiers, on a config's Sliders tab."
    show_report("Deformation Maps", summary, ["Shape", "Map", "Texels", "Size", "Largest error"], rows)


def _browse_body(dialog: FormDialog) -> None:
    last = Path(preferences.text(_BODY_KEY))
    is_here = last.is_file() and common.project().contains(last)
    dialog.browse("body", "files", common.ASSETS, last if is_here else None)


def _body(dialog: FormDialog) -> list[Path]:
    preferences.put(_BODY_KEY, str(dialog.path("body", "the neutral body", existing=True)))
    return dialog.paths("body")


def _stem(field: QLineEdit) -> str:
    return Path(field.text().strip(' "').replace("\\", "/")).name.partition(".")[0]


def _suggest(field: QLineEdit, sources: list[QLineEdit], text: Callable[[], str]) -> None:
    """It follows the sources until the artist types something else."""
    suggested = ""

    def follow() -> None:
        nonlocal suggested
        if field.text() == suggested:
            field.setText(suggested := text() if all(map(_stem, sources)) else "")

    for source in sources:
        source.textChanged.connect(guarded(follow))
    follow()
