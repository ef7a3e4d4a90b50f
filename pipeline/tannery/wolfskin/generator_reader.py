"""A generator's XML into a Generator, checked against its config and items, with every problem in it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from tannery.errors import TanneryError, suggest
from tannery.project.paths import PathLike
from tannery.project.project import Project
from tannery.wolfskin.config import EQUIPPABLE_SLOTS, Config, Slot
from tannery.wolfskin.generator import WEIGHT_DECIMALS, Choice, Generator
from tannery.wolfskin.item import Item, Setting
from tannery.wolfskin.priority import SlotValue, flatten
from tannery.wolfskin.range_reader import RANGE_TAGS, read_ranges
from tannery.wolfskin.reader import GENERATOR_TAG, ReferringReader, attribute
from tannery.wolfskin.references import References
from tannery.wolfskin.snapshot import Snapshot
from tannery.wolfskin.xml_tree import Node, parse_xml

if TYPE_CHECKING:
    from tannery.wolfskin.library import Library

_WEIGHT = re.compile(rf"(?=\.?[0-9])([0-9]{{0,9}})(?:\.([0-9]{{0,{WEIGHT_DECIMALS}}}))?")


def read_generator(library: Library, path: PathLike, text: str | None = None) -> Generator:
    """Raises only if the file or its config cannot be read at all; its `problems` have the rest."""
    files, resolved = library.snapshot(), library.project.resolve(path)
    root = files.root(resolved) if text is None else parse_xml(text, resolved)
    return generator_in(root, resolved, files, library.project)


def generator_in(root: Node, path: Path, files: Snapshot, project: Project) -> Generator:
    return _GeneratorReader(path, References(project, path)).read(root, files)


class _GeneratorReader(ReferringReader):
    def read(self, root: Node, files: Snapshot) -> Generator:
        self.require_root(root, GENERATOR_TAG)
        config = self._read_config(root, files.config)
        found: dict[str, dict[SlotValue | None, Choice]] = {}
        first_nodes: dict[str, Node] = {}
        self.children(root, ("Choice", "Empty", *RANGE_TAGS), closed=True)
        ranges = read_ranges(self, root.find_all(*RANGE_TAGS), config.slots)
        for node in root.find_all("Choice", "Empty"):
            self.check_leaf(node, ("slot",), ("weight", *(("value", "item") if node.tag == "Choice" else ())))
            if not (slot := self.slot(node, "slot", config.slots)):
                continue
            if not (choice := self._read_choice(node, slot, config, files)):
                continue
            first_nodes.setdefault(slot.name, node)
            if (first := found.setdefault(slot.name, {}).setdefault(choice.value, choice)) is not choice:
                fix = f"Remove this, and raise the weight of the one on line {first.line}."
                self.block(node, f"'{slot.name}' has this choice twice", fix)
        for name, node in first_nodes.items():
            if not any(choice.weight for choice in found[name].values()):
                fix = "Give one a weight, or remove them all to leave the slot unset."
                self.block(node, f"every choice for '{name}' has the weight 0", fix)
        choices = {name: tuple(found[name].values()) for name in config.slots if name in found}
        return Generator(self.path, config, choices, self.problems_by_line(), self.blocker, ranges)

    def _read_choice(self, node: Node, slot: Slot, config: Config, files: Snapshot) -> Choice | None:
        weight = self._read_weight(node)
        with self.confined():
            value, overrides = self._read_value(node, slot, config, files)
            defect = self.blocker
        # A choice that is switched off cannot spoil a draw.
        if defect and weight:
            self._blockers.append(defect)
        return None if defect else Choice(value, weight, node.line, overrides)

    def _read_weight(self, node: Node) -> int:
        text = attribute(node, "weight") if "weight" in node.attributes else "1"
        if not (parts := _WEIGHT.fullmatch(text)):
            fix = f"Write a number from 0 to 999999999 with up to {WEIGHT_DECIMALS} decimals, such as 0.5."
            self.block(node, f"'{text}' is not a weight", fix)
            return 1
        return int(parts[1] + (parts[2] or "").ljust(WEIGHT_DECIMALS, "0"))

    def _read_value(
        self, node: Node, slot: Slot, config: Config, files: Snapshot
    ) -> tuple[SlotValue | None, dict[str, SlotValue]]:
        takes_items = slot.kind in EQUIPPABLE_SLOTS
        wanted, other = ("item", "value") if takes_items else ("value", "item")
        text = attribute(node, wanted)
        if slot.name == config.top:
            self.block(node, f"'{slot.name}' is the DNA's own slot", "Choose for the slots within it.")
        elif slot.slider:
            fix = f'Write <Range slot="{slot.name}" min="..." max="..."/>.'
            self.block(node, f"the {slot.kind} '{slot.name}' is drawn from a range", fix)
        elif node.tag == "Empty":
            if not takes_items:
                self.block(node, f"the {slot.kind} '{slot.name}' is never empty", "Choose one of its values.")
        elif not text or other in node.attributes:
            fix = (
                f'Write only {wanted}="...".'
                + f' For no item, write <Empty slot="{slot.name}"/>.' * takes_items
            )
            self.block(node, f"a choice for the {slot.kind} '{slot.name}' is made with '{wanted}'", fix)
        elif takes_items:
            return self._read_item(node, slot, config, files)
        elif slot.kind == "BoolSlot":
            return self.boolean(node, "value"), {}
        elif text in slot.values:
            return text, {}
        else:
            self.block(node, f"'{text}' is not a value of '{slot.name}'", suggest(text, slot.values))
        return None, {}

    def _read_item(
        self, node: Node, slot: Slot, config: Config, files: Snapshot
    ) -> tuple[SlotValue | None, dict[str, SlotValue]]:
        written = attribute(node, "item")
        path = self._locate(node, written, "item", needed=True)
        if not self.blocker and path.suffix.lower() != ".wsk":
            self.block(node, f"'{written}' is not an item", "Name an .item.wsk file.")
        if self.blocker:
            return None, {}
        setting = Setting(slot.name, path, self.path, node.line)
        outfit = flatten(config, Item(self.path, config.path, config.top, settings=(setting,)), files.item)
        for error in outfit.errors[:1]:
            self._block_for(node, written, error)
        below = {name: value for name, value in outfit.values.items() if name not in (config.top, slot.name)}
        return outfit.values.get(slot.name), below

    def _block_for(self, node: Node, written: str, error: TanneryError) -> None:
        if error.file == self.path:
            self.block(node, error.cause, error.fix)
        else:
            self.block(node, f"the item '{written}' is unusable: {error}", None)
