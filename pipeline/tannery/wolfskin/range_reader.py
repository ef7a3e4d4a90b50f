"""Reading <Range> and <Blend>, which a generator and a config's <Attributes> both hold."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING

from tannery.wolfskin.ranges import Range, Ranges
from tannery.wolfskin.spelling import Vocabulary
from tannery.wolfskin.xml_tree import Node

if TYPE_CHECKING:
    from tannery.wolfskin.config import Slot
    from tannery.wolfskin.reader import Reader

RANGE_TAGS = ("Range", "Blend")


def read_ranges(reader: Reader, nodes: Iterable[Node], slots: Mapping[str, Slot]) -> Ranges:
    by_slot: dict[str, tuple[Range, ...]] = {}
    counts: dict[str, int] = {}
    for node in nodes:
        if node.tag == "Blend":
            _read_blend(reader, node, slots, counts)
            continue
        reader.check_leaf(node, ("slot",), ("min", "max", "mean", "spread", "tags", "weight"))
        if slot := reader.slot(node, "slot", slots, ("SliderSlot", "ArchetypeSlot")):
            found = _read_range(reader, node, slot)
            check_enum_tags(reader, node, found.tags, slots)
            by_slot[slot.name] = (*by_slot.get(slot.name, ()), found)
    return Ranges(by_slot, counts)


def check_enum_tags(reader: Reader, node: Node, tags: Collection[str], slots: Mapping[str, Slot]) -> None:
    """A mistyped value would pass for a version's tag, and quietly suit nobody."""
    values = dict.fromkeys(value for slot in slots.values() for value in slot.values) if tags else {}
    for tag in (tag for tag in tags if tag not in values):
        if meant := Vocabulary(values).near_miss(tag):
            reader.warn(node, f"the tag '{tag}' is no enum's value", f"Did you mean '{meant}'?")


def _read_range(reader: Reader, node: Node, slot: Slot) -> Range:
    assert slot.slider
    least, most = slot.slider.low, slot.slider.high
    low, high = reader.number(node, "min", least), reader.number(node, "max", most)
    mean, spread = (next(iter(reader.numbers(node, name, (1,))), None) for name in ("mean", "spread"))
    weight = reader.number(node, "weight", 1.0)
    if min(low, high) < least or max(low, high) > most:
        cause = f"the range goes beyond that of '{slot.name}'"
        reader.block(node, cause, f"Keep 'min' and 'max' from {least:g} to {most:g}.")
    elif low > high:
        reader.block(node, f"the range {low:g} to {high:g} is empty", "Swap 'min' and 'max'.")
    elif mean is not None and not low <= mean <= high:
        reader.block(node, f"the mean {mean:g} is outside the range", f"Keep it from {low:g} to {high:g}.")
    if spread is not None and spread <= 0:
        reader.block(node, "the spread has to be above 0", "For one value, write it as 'min' and 'max'.")
    if weight < 0:
        reader.block(node, f"{weight:g} is not a weight", "Write 0 or more.")
    return Range(low, high, mean, spread, reader.words(node, "tags"), weight, node.line)


def _read_blend(reader: Reader, node: Node, slots: Mapping[str, Slot], counts: dict[str, int]) -> None:
    reader.check_leaf(node, ("slot", "count"))
    if not (folder := reader.slot(node, "slot", slots, ("FolderSlot",))):
        return
    text = node.attributes.get("count", "").strip()
    if not any(one.kind == "ArchetypeSlot" and one.folders[-1:] == (folder.name,) for one in slots.values()):
        reader.block(node, f"'{folder.name}' has no archetypes", "Name the folder that holds them.")
    elif folder.name in counts:
        reader.block(node, f"there is a second <Blend> for '{folder.name}'", "Remove one.")
    elif re.fullmatch(r"[0-9]{1,4}", text) and int(text):
        counts[folder.name] = int(text)
    elif text:
        reader.block(node, f"'{text}' is not a count", "Write a whole number, 1 or more.")
