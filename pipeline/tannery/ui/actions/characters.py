"""Loading a DNA, and making items of meshes."""

from __future__ import annotations

from pathlib import Path

from qtpy.QtWidgets import QCheckBox, QComboBox, QLabel, QTreeWidget

from tannery.character.item_making import propose_for_assets
from tannery.console import characters
from tannery.console.session import current_scene
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.project.paths import files_in
from tannery.project.project import Project
from tannery.ui import dialogs, progress, tables, wording
from tannery.ui.actions import assets, common
from tannery.ui.form_dialog import FormDialog
from tannery.ui.guarding import guarded
from tannery.ui.tasks import Task
from tannery.wolfskin import Library
from tannery.wolfskin.config import EQUIPPABLE_SLOTS
from tannery.wolfskin.guessing import Guesses, ItemProposal, apply_proposals

_GUESS = "Guess"


def load_dna() -> None:
    for dna in common.pick_files("Load DNA", "DNAs (*.item.wsk);;Wolfskin files (*.wsk)", many=False):
        with progress.busy():
            parts = characters.load_dna(dna)
        notify("info", f"Loaded {dna.name.partition('.')[0]}, with {wording.count(len(parts), 'part')}.")


def make_items() -> None:
    project = common.project()
    if not (
        files := _exported_selection()
        if common.has_selection()
        else common.pick_files("Make Items", common.ASSETS)
    ):
        return
    dialog = _ItemsDialog(project, files)
    proposals = dialog.ask(dialog.ticked)
    dialog.stop()

    def tell(written: list[Path]) -> None:
        notify(
            "info", f"Saved {', '.join(path.name for path in written)}." if written else "No item changed."
        )

    if proposals:
        progress.run(
            "Saving items", lambda task: apply_proposals(Library(project), proposals, task.track), tell
        )


def _exported_selection() -> list[Path]:
    scene = current_scene()
    selection = scene.host.selection()
    chosen = scene.assets_of(selection)
    if not any(asset.pieces for asset in chosen):
        raise TanneryError("no mesh is selected", fix="Select meshes, or select nothing to choose files.")
    if new := [asset for asset in chosen if not asset.path]:
        names = wording.listed([each.name for each in new])
        text = f"An item needs its mesh in a file, and these have none yet:\n\n{names}"
        if not dialogs.ask(None, "Make Items", text, ["Export Them"]):
            return []
        assets.export(scene, new)
    return [asset.path for asset in current_scene().assets_of(selection) if asset.path and asset.pieces]


class _ItemsDialog(FormDialog):
    """It guesses again whenever a choice changes."""

    def __init__(self, project: Project, files: list[Path]) -> None:
        super().__init__("items", "Make Items", "tshirt_crew_outline", width=44, height=28)
        self._project, self._files = project, files
        self._configs = [None, *files_in(project.root, (".config.wsk",))]
        self._proposals: tuple[ItemProposal, ...] = ()
        self._task: Task | None = None
        self._config, self._slot = self.child(QComboBox, "config"), self.child(QComboBox, "slot")
        self._as_one, self._table = self.child(QCheckBox, "as_one"), self.child(QTreeWidget, "items")
        self._about = self.child(QLabel, "about")
        self._config.addItems([wording.short(config) if config else _GUESS for config in self._configs])
        self._config.setCurrentIndex(int(len(self._configs) == 2))
        self._config.currentIndexChanged.connect(guarded(self._list_slots))
        self._slot.activated.connect(guarded(self._guess))
        self._as_one.toggled.connect(guarded(self._guess))
        self._list_slots()

    def ticked(self) -> list[ItemProposal]:
        if not (numbers := tables.ticked(self._table)):
            raise TanneryError("Tick the items to make")
        return [self._proposals[number] for number in numbers]

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def _list_slots(self) -> None:
        self._slot.clear()
        self._slot.addItem(_GUESS)
        try:
            if config := self._configs[self._config.currentIndex()]:
                slots = Library(self._project).config(config).slots.values()
                self._slot.addItems([slot.name for slot in slots if slot.kind in EQUIPPABLE_SLOTS][1:])
        except TanneryError as error:
            self.show_problem(error)
        self._guess()

    def _guess(self) -> None:
        self.stop()
        project, files, config = self._project, self._files, self._configs[self._config.currentIndex()]
        slot, as_one = (
            self._slot.currentText() if self._slot.currentIndex() else None,
            self._as_one.isChecked(),
        )
        self._table.clear()
        self.main_button.setEnabled(False)
        self._about.setText("Reading the hints...")

        def work(task: Task) -> Guesses:
            return propose_for_assets(
                Library(project), files, config=config, slot=slot, as_one=as_one, track=task.track
            )

        def failed(error: BaseException) -> None:
            if not task.is_cancelled:
                self._about.clear()
                self.show_problem(error)

        task = self._task = Task("Reading the hints", work, self._show, failed).start()

    def _show(self, guesses: Guesses) -> None:
        self._proposals = guesses.items
        for item in guesses.items:
            parts = [
                f"{each.mesh.name.partition('.')[0]} [{' '.join(each.tags)}]".removesuffix(" []")
                for each in item.versions
            ]
            parts += [path.name.partition(".")[0] for path in item.equips.values()]
            name = f"Add to {item.name}" if item.exists else item.name
            tables.add_row(self._table, [name, item.slot, ", ".join(parts)], ticked=True)
        tables.fit_columns(self._table)
        self.main_button.setEnabled(bool(guesses.items))
        notes = [f"{mesh.name} is in {item.name} already." for mesh, item in guesses.placed.items()]
        self._about.setText(wording.for_artists(wording.listed([*map(str, guesses.warnings), *notes])))
        self.show_problem(
            wording.listed([f"{each.mesh.name}: {each.cause}. {each.fix}" for each in guesses.unplaced])
        )
