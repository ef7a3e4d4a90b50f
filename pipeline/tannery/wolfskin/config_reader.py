"""A config's XML into a Config, with every problem in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from tannery.errors import suggest
from tannery.wolfskin.attributes import read_attributes
from tannery.wolfskin.config import (
    EQUIPPABLE_SLOTS,
    RULE_ATTRIBUTES,
    SLIDER_SLOTS,
    VERSIONED_SLOTS,
    Config,
    Rule,
    Slot,
    SlotKind,
)
from tannery.wolfskin.hint_reader import read_hints
from tannery.wolfskin.reader import CONFIG_TAG, ReferringReader, attribute
from tannery.wolfskin.references import References
from tannery.wolfskin.region_reader import read_regions
from tannery.wolfskin.shaping_reader import check_sliders, read_slider
from tannery.wolfskin.tags import config_tag_problems
from tannery.wolfskin.values import VALUE_TYPES, ValueType, split_words
from tannery.wolfskin.xml_tree import Node

_SLOT_KINDS: dict[str, SlotKind] = {kind: kind for kind in get_args(SlotKind)}
TESTED_SLOTS: dict[str, tuple[SlotKind, ...]] = {
    "RequireTagFromEnum": ("EnumSlot",),
    "Bonus": VERSIONED_SLOTS,
    "IfTagReject": VERSIONED_SLOTS,
    "IfTrueReject": ("BoolSlot",),
    "IfEmptyReject": EQUIPPABLE_SLOTS,
    "IfNotEmptyReject": EQUIPPABLE_SLOTS,
}
_SECTIONS = ("Slots", "Rules", "Regions", "Hints", "Attributes")


def read_config(root: Node, path: Path, references: References) -> Config:
    return _ConfigReader(path, references).read(root)


class _ConfigReader(ReferringReader):
    def __init__(self, path: Path, references: References) -> None:
        super().__init__(path, references)
        self._project = references.project
        self._slider_nodes: dict[str, Node] = {}
        self._slots: dict[str, Slot] = {}
        self._parameter_lines: dict[str, int] = {}

    def read(self, root: Node) -> Config:
        self.require_root(root, CONFIG_TAG)
        self.check_attributes(root, (), ("version",))
        self._check_sections(root)
        self._read_hierarchy(root)
        check_sliders(self, self._slots, self._slider_nodes)
        rules = tuple(self._read_rules(root))
        regions = read_regions(self, root.find_all("Regions"))
        with self.confined():
            hints = tuple(read_hints(self, root.find_all("Hints"), self._slots, self._project))
            attributes = read_attributes(self, root.find_all("Attributes"), self._slots)
        self.problems += config_tag_problems(Config(self.path, self._slots, rules, hints))
        problems = self.problems_by_line()
        return Config(self.path, self._slots, rules, hints, problems, self.blocker, attributes, regions)

    def _check_sections(self, root: Node) -> None:
        first_lines: dict[str, int] = {}
        for section in self.children(root, _SECTIONS, closed=True):
            self.check_attributes(section, ())
            if section.tag in first_lines:
                fix = f"Merge it with the one on line {first_lines[section.tag]}."
                self.warn(section, f"there is a second <{section.tag}>", fix)
            first_lines.setdefault(section.tag, section.line)

    def _read_hierarchy(self, root: Node) -> None:
        tops = [
            node
            for section in root.find_all("Slots")
            for node in self.children(section, _SLOT_KINDS, closed=True)
        ]
        if [node.tag for node in tops] != ["FolderSlot"]:
            fix = "Put one <FolderSlot> in <Slots>, and every other slot inside it."
            self.block(tops[-1] if tops else root, "a config needs exactly one top slot, a folder", fix)
        for node in tops:
            self._read_slot(node, ())

    def _read_slot(self, node: Node, folders: tuple[str, ...]) -> None:
        name, kind = attribute(node, "slot"), _SLOT_KINDS[node.tag]
        if kind in SLIDER_SLOTS:
            self._slider_nodes.setdefault(name, node)
            self._add(node, Slot(name, kind, node.line, folders, slider=read_slider(self, node)))
            return
        required = ("slot", "values") if kind == "EnumSlot" else ("slot",)
        self.check_attributes(node, required, ("skin",) if kind == "ItemSlot" else ())
        holds = {"FolderSlot": tuple(_SLOT_KINDS), "MaterialSlot": ("Parameter",)}.get(kind, ())
        children = self.children(node, holds, closed=True)
        values = self.words(node, "values") if kind == "EnumSlot" else ()
        if kind == "EnumSlot" and attribute(node, "values") and not values:
            self.block(node, f"the enum '{name}' has no values", 'List them, as in values="Small Large".')
        parameters = dict(self._read_parameters(children)) if kind == "MaterialSlot" else {}
        with self.confined():
            skin = kind == "ItemSlot" and self.boolean(node, "skin")
        self._add(node, Slot(name, kind, node.line, folders, values, parameters, skin))
        for child in children if kind == "FolderSlot" else ():
            self._read_slot(child, (*folders, name))

    def _add(self, node: Node, slot: Slot) -> None:
        if slot.name in self._slots:
            fix = f"Rename it, or the one on line {self._slots[slot.name].line}."
            self.block(node, f"there is a second slot named '{slot.name}'", fix)
        elif slot.name:
            self._slots[slot.name] = slot

    def _read_parameters(self, nodes: list[Node]) -> Iterator[tuple[str, ValueType]]:
        for node in nodes:
            self.check_leaf(node, ("name", "type"))
            name, written = attribute(node, "name"), attribute(node, "type")
            value_type = next((known for known in VALUE_TYPES if known == written), None)
            if written and not value_type:
                self.block(node, f"there is no parameter type '{written}'", suggest(written, VALUE_TYPES))
            if name in self._parameter_lines:
                fix = f"Rename it, or the one on line {self._parameter_lines[name]}: overrides go by name."
                self.block(node, f"there is a second parameter named '{name}'", fix)
            elif name and value_type:
                self._parameter_lines[name] = node.line
                yield name, value_type

    def _read_rules(self, root: Node) -> Iterator[Rule]:
        previous = None
        for section in root.find_all("Rules"):
            for node in self.children(section, RULE_ATTRIBUTES, closed=True):
                rule = self._read_rule(node)
                # Further apart, the same rule may meet other selectable versions.
                if rule == previous:
                    self.warn(node, "this rule repeats the one before it", "Remove one.")
                yield rule
                previous = rule

    def _read_rule(self, node: Node) -> Rule:
        self.check_leaf(node, RULE_ATTRIBUTES[node.tag])
        written = {name: attribute(node, name) for name in RULE_ATTRIBUTES[node.tag]}
        self.slot(node, "slot", self._slots, TESTED_SLOTS[node.tag])
        if "rejectSlot" in written:
            self.slot(node, "rejectSlot", self._slots, VERSIONED_SLOTS)
        tag, reject_tag = written.get("tag", ""), written.get("rejectTag", "")
        for text in (tag, reject_tag):
            if text and split_words(text) != [text]:
                self.block(node, f"'{text}' is not one tag", "Write one rule for each tag.")
        points = written.get("points") or "0"
        if not re.fullmatch(r"[+-]?[0-9]{1,9}", points):
            self.block(node, f"'{points}' is not a number of points", "Write a whole number such as 1 or -2.")
            points = "0"
        reject_slot = written.get("rejectSlot", "")
        return Rule(node.tag, written["slot"], tag, reject_slot, reject_tag, int(points), node.line)
