"""New DNAs and empty items."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from qtpy.QtWidgets import QLineEdit, QWidget

from tannery.errors import TanneryError
from tannery.project.paths import file_name
from tannery.ui import application, dialogs
from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.fields import Choice, Prompt, icon_button, row
from tannery.wolfskin import Config, Item, ItemDocument
from tannery.wolfskin.config import EQUIPPABLE_SLOTS
from tannery.wolfskin.guessing.proposals import ITEM_SUFFIX
from tannery.wolfskin.index import name_of

if TYPE_CHECKING:
    from tannery.ui.wolfskin.window import WolfskinWindow


def new_dna(window: WolfskinWindow) -> None:
    targets = [(name_of(config.path), (config.path, config.top)) for config in sound_configs(window)]
    _create(window, "New DNA", "Config", Choice(targets, "The slots and rules that it follows"))


def new_item(window: WolfskinWindow) -> None:
    _create(window, "New Item", "Slot", slot_choice(sound_configs(window), EQUIPPABLE_SLOTS))


def ask_for_target(page: QWidget, item: Item) -> tuple[Path, str] | None:
    window: WolfskinWindow = page.window()  # type: ignore[assignment]
    intro = "DNAs that have this item in its old slot will need another one there."
    dialog = Prompt(page, "Change Slot", "Change", intro)
    choice = slot_choice(sound_configs(window), EQUIPPABLE_SLOTS, with_top=True)
    choice.show_value((item.config, item.slot))
    dialog.add("Slot", choice)
    return choice.value if dialogs.run(dialog) else None


def sound_configs(window: WolfskinWindow) -> list[Config]:
    if not window.database.is_read:
        raise TanneryError("the database has not been read yet", fix="Wait for it, or press Refresh.")
    configs = [window.library.config(path) for path in window.database.configs()]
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


def _create(window: WolfskinWindow, title: str, label: str, target: Choice) -> None:
    if not target.count():
        raise TanneryError("the config has no slot for an item", fix="Add one on the config's page.")
    library, project = window.library, window.library.project
    dialog, name, folder, place = Prompt(window, title, "Create"), QLineEdit(), QLineEdit(), QWidget()
    name.setToolTip("What the database lists it as")
    folder.setToolTip("Where in the project its file goes")
    folder.setAccessibleName("Folder")
    made: list[Path] = []

    def suggest_folder() -> None:
        config, slot = target.value
        usual = "dna" if label == "Config" else f"items/{file_name(slot)}"
        if not folder.isModified():
            folder.setText(project.relative(window.database.folder_for(config, slot, usual)))

    def browse() -> None:
        if chosen := dialogs.choose_folder(dialog, title, project.root):
            folder.setText(project.relative(chosen))
            folder.setModified(True)

    def create() -> None:
        path = item_path(project.resolve(folder.text().strip()), name.text())
        if not project.contains(path) or "/." in f"/{project.relative(path)}":
            fix = "Choose a folder in the project whose name starts with no dot."
            raise TanneryError("Tannery would not find it there", fix=fix)
        document = ItemDocument.create(library, path, *target.value)
        if document.changed_on_disk():
            raise TanneryError(
                f"there is already a {name_of(document.path)} there", fix="Choose another name."
            )
        if library.config(target.value[0]).slots[target.value[1]].kind == "MaterialSlot":
            document.add_version()
        document.save()
        made.append(document.path)

    place.setLayout(row(folder, icon_button("folder_outline", "Choose a folder", browse)))
    dialog.add("Name", name)
    dialog.add(label, target)
    dialog.add("In", place)
    target.currentIndexChanged.connect(guarded(suggest_folder))
    suggest_folder()
    name.setFocus()
    dialog.accepting = create
    if dialogs.run(dialog):
        application.events().files_changed.emit()
        window.open_file(made[0])


def item_path(folder: Path, name: str) -> Path:
    if not (name := name.strip()):
        raise TanneryError("it has no name", fix="Type one.")
    if file_name(name) != name:
        raise TanneryError(f"a file cannot be called '{name}'", fix=f"Try '{file_name(name)}'.")
    return folder / f"{name}{ITEM_SUFFIX}"
