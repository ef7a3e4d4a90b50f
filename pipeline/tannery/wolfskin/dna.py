"""DNAs that have no file yet, and the sets that they are drawn from."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tannery.project import paths
from tannery.wolfskin import xml_edit
from tannery.wolfskin.catalog import Catalog
from tannery.wolfskin.config import Config
from tannery.wolfskin.item import Item, Setting
from tannery.wolfskin.limits import FORMAT_VERSION
from tannery.wolfskin.priority import SlotValue
from tannery.wolfskin.reader import ITEM_TAG
from tannery.wolfskin.values import setting_text

# What a DNA sets: an enum's value, a bool, a number or an item's path, by slot.
Genes = Mapping[str, str | bool | float | Path]


@dataclass(frozen=True)
class Space:
    """The DNAs that take one option for each slot. None, or having no entry, leaves a slot unset."""

    config: Config
    options: Mapping[str, tuple[SlotValue | None, ...]]

    @property
    def combinations(self) -> int:
        return math.prod(map(len, self.options.values()))


def space_of(catalog: Catalog) -> Space:
    """Every DNA that a config's items allow."""
    options: dict[str, tuple[SlotValue | None, ...]] = {}
    for name, slot in catalog.config.slots.items():
        if slot.kind == "EnumSlot":
            options[name] = (None, *slot.values[1:])
        elif slot.kind == "BoolSlot":
            options[name] = (None, True)
        elif name != catalog.config.top and not slot.slider:
            options[name] = (None, *catalog.items[name])
    return Space(catalog.config, options)


def genes_of(values: Mapping[str, SlotValue | None]) -> dict[str, str | bool | float | Path]:
    return {
        slot: value.path if isinstance(value, Item) else value
        for slot, value in values.items()
        if value is not None
    }


def genes_json(genes: Genes, root: Path) -> dict[str, str | bool | float]:
    return {
        slot: paths.relative(value, root) if isinstance(value, Path) else value
        for slot, value in genes.items()
    }


def dna_item(config: Config, genes: Genes, path: Path) -> Item:
    """What reading `dna_text` from `path` would give. The genes are trusted to fit the config."""
    slots = [slot for slot in config.slots if slot in genes]
    settings = tuple(Setting(slot, genes[slot], path, line) for line, slot in enumerate(slots, 2))
    return Item(path, config.path, config.top, settings=settings)


def dna_text(config: Config, genes: Genes, root: Path) -> str:
    head = {"version": str(FORMAT_VERSION), "config": paths.relative(config.path, root), "slot": config.top}
    lines = [xml_edit.element(ITEM_TAG, head).removesuffix("/>") + ">"]
    for slot in (slot for slot in config.slots if slot in genes):
        if isinstance(value := genes[slot], Path):
            given = {"item": paths.relative(value, root)}
        else:
            given = {"value": setting_text(value)}
        lines.append("  " + xml_edit.element("Set", {"slot": slot, **given}))
    return "\n".join([*lines, f"</{ITEM_TAG}>", ""])
