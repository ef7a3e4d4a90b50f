"""New DNAs and empty items."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from qtpy.QtWidgets import QWidget

from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.project.paths import file_name, files_in
from tannery.project.project import Project
from tannery.ui.guarding import guarded
from tannery.ui.waiting import wait_for
from tannery.ui.wolfskin.creating import NewFile
from tannery.ui.wolfskin.edit_dialog import EditDialog
from tannery.ui.wolfskin.fields import Choice
from tannery.wolfskin import Config, Item, ItemDocument
from tannery.wolfskin.config import EQUIPPABLE_SLOTS
from tannery.wolfskin.guessing.proposals import ITEM_SUFFIX
from tannery.wolfskin.index import name_of, read_entry

if TYPE_CHECKING:
    from tannery.ui.wolfskin.window import WolfskinWindow


def new_dna(window: WolfskinWindow) -> None:
    targets = [(name_of(config.path), (config.path, config.top)) for config in sound_configs(window)]
    form = NewFile(window, "New DNA", "A DNA is the recipe for one character.", "Eve", ITEM_SUFFIX)
    _create(window, form, "Config", Choice(targets, "The slots and rules that it follows"))


def new_item(window: WolfskinWindow) -> None:
    slots = slot_choice(sound_configs(window), EQUIPPABLE_SLOTS)
    if not slots.count():
        raise TanneryError("the config has no slot for an item", fix="Add one on the config's page.")
    form = NewFile(window, "New Item", "An item fills one slot of a character.", "Auburn", ITEM_SUFFIX)
    _create(window, form, "Slot", slots)


def ask_for_target(page: QWidget, item: Item) -> tuple[Path, str] | None:
    window: WolfskinWindow = page.window()  # type: ignore[assignment]
    intro = "DNAs that have this item in its old slot will need another one there."
    dialog = EditDialog(page, "Change Slot", intro, "Change")
    choice = slot_choice(sound_configs(window), EQUIPPABLE_SLOTS, with_top=True)
    choice.show_value((item.config, item.slot))
    dialog.add("Slot", choice)
    return dialog.ask(lambda: choice.value)


def sound_configs(window: WolfskinWindow) -> list[Config]:
    library, database = window.library, window.database
    if database.is_read:
        paths = database.configs()
    else:
        paths = wait_for("Looking for configs", lambda: _readable_configs(library.project))
    configs = [library.config(path) for path in paths]
    for path in (page.document.path for page in window.pages.unsaved() if page.document.path in paths):
        notify("warning", f"Your changes to {name_of(path)} count here only once you save it.")
    if sound := [config for config in configs if not config.blocker]:
        return sound
    blockers = (config.blocker for config in configs if config.blocker)
    raise next(blockers, TanneryError("the project has no config", fix="Make one with New > Config."))


def slot_choice(configs: list[Config], kinds: Collection[str], with_top: bool = False) -> Choice:
    """Its values are a config's path and a slot."""
    targets = (
        (f"{name} ({name_of(config.path)})" if len(configs) > 1 else name, (config.path, name))
        for config in configs
        for name, slot in config.slots.items()
        if slot.kind in kinds and (with_top or slot.folders)
    )
    return Choice(targets, "The slot that it fills")


def _readable_configs(project: Project) -> list[Path]:
    return [path for path in files_in(project.root, (".config.wsk",)) if not read_entry(project, path).error]


def _create(window: WolfskinWindow, form: NewFile, label: str, target: Choice) -> None:
    library = window.library

    def suggest_folder() -> None:
        config, slot = target.value
        usual = "dna" if label == "Config" else f"items/{file_name(slot)}"
        if not form.place.isModified():
            form.place.setText(library.project.relative(window.database.folder_for(config, slot, usual)))

    def create(path: Path) -> ItemDocument:
        config, slot = target.value
        document = ItemDocument.create(library, path, config, slot)
        if library.config(config).slots[slot].kind == "MaterialSlot":
            document.add_version()
        return document

    form.add(label, target)
    target.currentIndexChanged.connect(guarded(suggest_folder))
    suggest_folder()
    form.run_creating(create)
