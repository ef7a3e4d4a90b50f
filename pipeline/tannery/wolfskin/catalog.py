"""Every item of one config in a project."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.paths import files_in
from tannery.project.tracking import Track, untracked
from tannery.wolfskin.config import EQUIPPABLE_SLOTS, Config
from tannery.wolfskin.item import Item
from tannery.wolfskin.priority import flatten
from tannery.wolfskin.reader import ITEM_TAG
from tannery.wolfskin.snapshot import Snapshot

SUFFIX = ".wsk"


@dataclass(frozen=True)
class Catalog:
    config: Config
    items: Mapping[str, tuple[Item, ...]]  # by slot, in one order on every platform; each can be equipped
    unusable: Mapping[Path, TanneryError]  # this config's other items, and files that cannot be read at all

    @property
    def dnas(self) -> tuple[Item, ...]:
        return self.items[self.config.top]


def wolfskin_files(folder: Path) -> list[Path]:
    """Sorted as text, since Windows compares paths in another way."""
    return sorted(files_in(folder, (SUFFIX,)), key=Path.as_posix)


def read_catalog(files: Snapshot, config: Config, root: Path, track: Track = untracked) -> Catalog:
    if config.blocker:
        raise config.blocker.with_traceback(None)
    items: dict[str, list[Item]] = {
        name: [] for name, slot in config.slots.items() if slot.kind in EQUIPPABLE_SLOTS
    }
    unusable = {}
    for path in track(wolfskin_files(root), "Reading"):
        try:
            if files.root(path).tag != ITEM_TAG or (item := files.item(path)).config != config.path:
                continue
        except TanneryError as error:
            unusable[path] = error
            continue
        if errors := [item.blocker] if item.blocker else flatten(config, item, files.item).errors:
            unusable[path] = errors[0]
        else:
            items[item.slot].append(item)
    return Catalog(config, {slot: tuple(found) for slot, found in items.items()}, unusable)
