"""Where a mesh that has no file yet should go, so that the hints find its slot afterwards."""

from __future__ import annotations

from pathlib import Path

from tannery.project.paths import file_name, fold
from tannery.project.project import Project
from tannery.wolfskin.config import Config
from tannery.wolfskin.guessing.names import read_name, without_word
from tannery.wolfskin.hints import SlotFolderHint, SlotNameHint


def likely_slot(mesh: Path, config: Config) -> str | None:
    """By the file's name alone: a name hint, or a slot that it starts or ends with."""
    name = read_name(mesh, config)
    for hint in config.hints:
        if isinstance(hint, SlotNameHint) and (hint.matches(name.stem) or hint.matches(name.whole)):
            return hint.slot
    slots = (slot.name for slot in config.slots.values() if slot.kind == "ItemSlot")
    return next(
        (slot for slot in slots if fold(slot) == fold(name.stem) or without_word(name.stem, slot)), None
    )


def mesh_folder(project: Project, config: Config, slot: str) -> Path:
    folders = (hint.folder for hint in config.hints if isinstance(hint, SlotFolderHint) and hint.slot == slot)
    return next(folders, project.resolve(Path(project.settings.asset_folder, file_name(slot))))
