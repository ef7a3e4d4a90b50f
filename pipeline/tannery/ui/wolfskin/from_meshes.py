"""Items from the selected meshes: new ones are exported, and the hints' guesses are shown before saving."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QAbstractItemView, QCheckBox, QTreeWidget, QTreeWidgetItem

from tannery import gamex
from tannery.assets.exporter import Exporter
from tannery.assets.storing import asset_path
from tannery.character.item_making import propose_for_assets
from tannery.console.session import current_scene
from tannery.dcc_helpers import host_is_running
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.ui import application, dialogs, progress, theme, widgets
from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.creating import free_path
from tannery.ui.wolfskin.edit_dialog import EditDialog
from tannery.ui.wolfskin.latest import Latest
from tannery.ui.wolfskin.new_items import slot_choice, sound_configs
from tannery.ui.wolfskin.plain_words import plain
from tannery.wolfskin import Config
from tannery.wolfskin.guessing import Guesses, apply_proposals
from tannery.wolfskin.guessing.homes import likely_slot, mesh_folder
from tannery.wolfskin.guessing.proposals import ITEM_SUFFIX, ItemProposal
from tannery.wolfskin.index import name_of

if TYPE_CHECKING:
    from tannery.ui.wolfskin.window import WolfskinWindow

_MOST_ROWS_IN_VIEW = 12


def make_items(window: WolfskinWindow) -> None:
    configs, library = sound_configs(window), window.library
    if (meshes := _selected_files(window, configs)) is None:
        start = library.project.resolve(library.project.settings.asset_folder)
        start = start if start.is_dir() else library.project.root
        meshes = dialogs.open_files(window, "Choose Meshes", start, f"Assets (*{gamex.SUFFIX})", many=True)
    if not meshes:
        return
    review = Review(window, configs, meshes)
    if not (proposals := review.ask(review.chosen)):
        return

    def show(written: list[Path]) -> None:
        application.events().files_changed.emit()
        notify("info", f"Saved {counted(len(written), 'item')}.")
        window.open_file(proposals[0].path)

    window.run("Making items", lambda task: apply_proposals(library, proposals, task.track), show)


def _selected_files(window: WolfskinWindow, configs: list[Config]) -> list[Path] | None:
    """None if no mesh is selected. Those that have no file yet get one, in their slot's folder."""
    if not host_is_running():
        return None
    scene, project = current_scene(), window.library.project
    if not (assets := [asset for asset in scene.assets_of(scene.host.selection()) if asset.pieces]):
        return None
    if new := [asset for asset in assets if not asset.path]:
        intro = "These meshes have no file yet. Each is exported to the folder of the slot that you choose."
        dialog = EditDialog(
            window, "Export New Meshes", intro, "Export", scrolls=len(new) > _MOST_ROWS_IN_VIEW
        )
        choices = [slot_choice(configs, ["ItemSlot"]) for _ in new]

        def fill_blanks(slot: tuple[Path, str]) -> None:
            for blank in (each for each in choices if not each.value):
                blank.show_value(slot)

        for asset, choice in zip(new, choices, strict=True):
            file = asset_path(project.root, asset.name)
            guesses = ((config.path, likely_slot(file, config)) for config in configs)
            choice.show_value(next((guess for guess in guesses if guess in choice.values), None))
            choice.setToolTip("Meshes that have no slot yet take this one too")
            choice.on_choice(fill_blanks)
            dialog.add(asset.name, choice)

        def require_slots() -> None:
            if not all(choice.value for choice in choices):
                raise TanneryError("a mesh has no slot", fix="Choose one for each.")

        if not dialog.run(require_slots):
            return []
        folders = [
            mesh_folder(project, window.library.config(each.value[0]), each.value[1]) for each in choices
        ]
        with progress.busy():
            for asset, folder in zip(new, folders, strict=True):
                Exporter(scene, folder).export([asset])
        application.events().scene_changed.emit()
        application.events().files_changed.emit()
    # An export that was refused has said why.
    return [path for asset in assets if (path := asset.path or scene.path_of(asset.pieces[0]))]


class Review(EditDialog):
    def __init__(self, window: WolfskinWindow, configs: list[Config], meshes: list[Path]) -> None:
        intro = "The config's hints suggest these items. Double-click a new item's name to change it."
        super().__init__(window, "Make Items", intro, "Create", (48, 28))
        self._library, self._meshes, self._guessing = window.library, meshes, Latest(self)
        self._rows: list[tuple[QTreeWidgetItem, ItemProposal]] = []
        self._slot = slot_choice(configs, ["ItemSlot"])
        self._slot.insertItem(0, "By the hints")
        self._slot.values.insert(0, (None, None))
        self._slot.setCurrentIndex(0)
        self._slot.on_choice(lambda _: self._guess())
        self._as_one = QCheckBox("Make one item of a slot's meshes")
        self._as_one.setToolTip("They become its versions, whatever their names")
        self._as_one.clicked.connect(guarded(self._guess))
        self.tree = QTreeWidget()
        self.tree.setHeaderLabels(["Item", "Slot or tags", "Note"])
        self.tree.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.tree.setExpandsOnDoubleClick(False)
        self.tree.itemDoubleClicked.connect(self._rename)
        self.add("Slot", self._slot)
        self.form.addRow("", self._as_one)
        self.form.addRow(self.tree)
        self.tree.setFocus()
        self._guess()

    def chosen(self) -> list[ItemProposal]:
        rows = [(row, proposal) for row, proposal in self._rows if row.checkState(0) == Qt.CheckState.Checked]
        if not rows:
            raise TanneryError("no item is ticked", fix="Tick one, or cancel.")
        paths = {each.path: each.path for _, each in rows}
        for row, proposal in (pair for pair in rows if pair[0].text(0) != pair[1].name):
            path = free_path(self._library.project, proposal.path.parent, row.text(0), ITEM_SUFFIX)
            if path in paths.values():
                raise TanneryError(f"there is already a {name_of(path)} there", fix="Choose another name.")
            paths[proposal.path] = path
        return [
            replace(
                each,
                path=paths[each.path],
                equips={s: paths[p] for s, p in each.equips.items() if p in paths},
            )
            for _, each in rows
        ]

    def _rename(self, row: QTreeWidgetItem) -> None:
        if row.flags() & Qt.ItemFlag.ItemIsEditable:
            self.tree.editItem(row, 0)

    def _guess(self) -> None:
        (config, slot), as_one = self._slot.value, self._as_one.isChecked()

        def work() -> Guesses | TanneryError:
            try:
                return propose_for_assets(
                    self._library, self._meshes, config=config, slot=slot, as_one=as_one
                )
            except TanneryError as error:
                return error

        self.main_button.setEnabled(False)
        self._rows = []
        self.tree.clear()
        self._row(self.tree, "Reading the hints...", "", "").setFirstColumnSpanned(True)
        self._guessing.run(work, self._show)

    def _show(self, result: Guesses | TanneryError) -> None:
        self.show_problem(result if isinstance(result, TanneryError) else "")
        guesses = result if isinstance(result, Guesses) else Guesses()
        self.tree.clear()
        for proposal in guesses.items:
            folder = self._library.project.relative(proposal.path.parent)
            note = "Joins the item that exists" if proposal.exists else f"New, in {folder}"
            row = self._row(self.tree, proposal.name, proposal.slot, " ".join(proposal.warnings) or note)
            row.setToolTip(1, widgets.tip(proposal.reason))
            font = row.font(0)
            font.setBold(True)
            row.setFont(0, font)
            row.setCheckState(0, Qt.CheckState.Checked)
            if not proposal.exists:
                row.setFlags(row.flags() | Qt.ItemFlag.ItemIsEditable)
            for version in proposal.versions:
                self._row(row, name_of(version.mesh), " ".join(version.tags), "")
            for slot, part in proposal.equips.items():
                self._row(row, name_of(part), slot, "")
            self._rows.append((row, proposal))
        for mesh, item in guesses.placed.items():
            self._row(self.tree, name_of(mesh), "", f"Already in {name_of(item)}").setIcon(
                0, theme.icon("check", "good")
            )
        for entry in guesses.unplaced:
            note = plain(TanneryError(entry.cause, fix=entry.fix))
            self._row(self.tree, name_of(entry.mesh), "", note).setIcon(0, theme.icon("alert", "warning"))
        self.tree.expandAll()
        for column in (0, 1):
            self.tree.setColumnWidth(column, self.tree.sizeHintForColumn(column) + theme.lines(4))
        self.main_button.setEnabled(bool(self._rows))

    def _row(self, parent: QTreeWidget | QTreeWidgetItem, *texts: str) -> QTreeWidgetItem:
        row = QTreeWidgetItem(parent, list(texts))
        row.setToolTip(2, widgets.tip(texts[2]))
        return row
