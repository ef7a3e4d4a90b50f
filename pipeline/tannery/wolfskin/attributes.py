"""A config's <Attributes>: the groups of tags that randomising rolls, its chances, and what is inherited."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from tannery.errors import TanneryError
from tannery.wolfskin.range_reader import RANGE_TAGS, read_ranges
from tannery.wolfskin.ranges import Ranges
from tannery.wolfskin.values import split_words
from tannery.wolfskin.xml_tree import Node

if TYPE_CHECKING:
    from tannery.wolfskin.config import Slot
    from tannery.wolfskin.reader import Reader

_USUAL_CHANCES = {"BoolSlot": 50, "FolderSlot": 80}


@dataclass(frozen=True)
class Attribute:
    """A group of tags, of which one is rolled. An enum's attribute has the slot's name and values."""

    name: str
    tags: tuple[str, ...]
    weights: tuple[int, ...]
    priority: int = 1
    required: bool = False
    line: int = 0

    @cached_property
    def tag_set(self) -> frozenset[str]:
        return frozenset(self.tags)


@dataclass(frozen=True)
class Inheritance:
    blend: bool = False
    mutation: int = 0  # percent


@dataclass(frozen=True)
class Attributes:
    groups: tuple[Attribute, ...] = ()  # every enum too; the last is the first to be dropped
    chances: Mapping[str, int] = field(default_factory=dict)
    inherited: Mapping[str, Inheritance] = field(default_factory=dict)  # no folders
    blocker: TanneryError | None = None  # rules out randomising, but not solving
    ranges: Ranges = field(default_factory=Ranges)

    @property
    def tag_lines(self) -> dict[str, int]:
        """Each tag that is rolled, with its line."""
        return {tag: group.line for group in self.groups for tag in group.tags}

    def chance(self, slot: Slot) -> int:
        """In percent, that a bool is true or that another slot stays empty."""
        return self.chances.get(slot.name, _USUAL_CHANCES.get(slot.kind, 0))


def read_attributes(reader: Reader, sections: list[Node], slots: Mapping[str, Slot]) -> Attributes:
    with reader.confined():
        return _SectionReader(reader, slots).read(sections)


class _SectionReader:
    def __init__(self, reader: Reader, slots: Mapping[str, Slot]) -> None:
        self._reader = reader
        self._slots = slots
        self._groups: dict[str, Attribute] = {}
        self._chances: dict[str, int] = {}
        self._inherited: dict[str, Inheritance] = {}
        self._first_lines: dict[str, int] = {}
        self._tag_owners = {value: slot.name for slot in slots.values() for value in slot.values}

    def read(self, sections: list[Node]) -> Attributes:
        readers = {"Attribute": self._attribute, "Chance": self._chance, "Inherit": self._inherit}
        known = [*readers, *RANGE_TAGS]
        nodes = [node for section in sections for node in self._reader.children(section, known, closed=True)]
        for node in (node for node in nodes if node.tag in readers):
            readers[node.tag](node)
        ranges = read_ranges(self._reader, (node for node in nodes if node.tag in RANGE_TAGS), self._slots)
        for slot in self._slots.values():
            if slot.values and slot.name not in self._groups:
                weights = (1,) * len(slot.values)
                self._groups[slot.name] = Attribute(slot.name, slot.values, weights, line=slot.line)
        groups = sorted(self._groups.values(), key=lambda group: (not group.required, -group.priority))
        return Attributes(tuple(groups), self._chances, self._inheritances(), self._reader.blocker, ranges)

    def _inheritances(self) -> dict[str, Inheritance]:
        """Sliders are always inherited, so naming one says nothing about the other slots."""
        named = {name: how for name, how in self._inherited.items() if not self._slots[name].slider}
        usual = {name: Inheritance() for name in self._parts(None)}
        sliders = {
            name: Inheritance(True, self._inherited.get(name, Inheritance()).mutation)
            for name in usual
            if self._slots[name].slider
        }
        return (named or usual) | sliders

    def _attribute(self, node: Node) -> None:
        of_enum = "slot" in node.attributes
        needed = ("slot",) if of_enum else ("name", "tags")
        self._reader.check_leaf(node, needed, ("weights", "priority", "required"))
        if of_enum:
            slot = self._reader.slot(node, "slot", self._slots, ("EnumSlot",))
            name, tags = (slot.name, slot.values) if slot else ("", ())
        else:
            name, tags = " ".join(self._reader.words(node, "name")), self._reader.words(node, "tags")
            self._check_group(node, name, tags)
        if name and tags and self._is_first(node, name):
            priority = self._whole(node, _text(node, "priority") or "1", "priority", least=1)
            required = self._reader.boolean(node, "required")
            weights = self._weights(node, tags)
            self._groups[name] = Attribute(name, tags, weights, priority, required, node.line)

    def _check_group(self, node: Node, name: str, tags: tuple[str, ...]) -> None:
        if name in self._slots:
            is_enum = self._slots[name].kind == "EnumSlot"
            fix = f'Write slot="{name}" in place of name and tags.' if is_enum else "Rename the attribute."
            self._reader.block(node, f"there is also a slot named '{name}'", fix)
        if _text(node, "tags") and not tags:
            self._reader.block(node, f"'{name}' has no tags", 'List them, as in tags="Plain Fancy".')
        for tag in tags:
            if (owner := self._tag_owners.setdefault(tag, name)) != name:
                self._reader.block(node, f"the tag '{tag}' already belongs to '{owner}'", "Rename one.")

    def _weights(self, node: Node, tags: tuple[str, ...]) -> tuple[int, ...]:
        words = split_words(_text(node, "weights")) or ["1"] * len(tags)
        weights = tuple(self._whole(node, word, "weight", least=0) for word in words)
        if len(weights) != len(tags):
            cause = f"the number of weights is {len(weights)}, and of tags {len(tags)}"
            self._reader.block(node, cause, f"Give one whole number for each of: {', '.join(tags)}.")
        elif not any(weights):
            self._reader.block(node, "every weight is 0, so nothing can be rolled", "Raise one.")
        return weights

    def _chance(self, node: Node) -> None:
        slot = self._reader.slot(node, "slot", self._slots)
        if slot and (slot.kind == "EnumSlot" or slot.slider or not slot.folders):
            fix = f'Write <Attribute slot="{slot.name}" weights="..."/>.' if slot.folders else "Remove this."
            fix = f'Write <Range slot="{slot.name}" min="..." max="..."/>.' if slot.slider else fix
            self._reader.block(node, f"'{slot.name}' is never empty", fix)
            return
        is_bool = slot.kind == "BoolSlot" if slot else "true" in node.attributes
        event = "true" if is_bool else "empty"
        self._reader.check_leaf(node, ("slot", event))
        if slot and self._is_first(node, slot.name):
            self._chances[slot.name] = self._percent(node, event)

    def _inherit(self, node: Node) -> None:
        self._reader.check_leaf(node, ("slot",), ("blend", "mutation"))
        inheritance = Inheritance(self._reader.boolean(node, "blend"), self._percent(node, "mutation"))
        slot = self._reader.slot(node, "slot", self._slots)
        if not slot or not self._is_first(node, slot.name):
            return
        if inheritance.blend and slot.kind != "MaterialSlot" and not slot.slider:
            cause = f"the {slot.kind} '{slot.name}' has no parameters to blend"
            self._reader.block(node, cause, "Remove 'blend': it is for a MaterialSlot.")
        if slot.kind == "FolderSlot":
            self._inherited = dict.fromkeys(self._parts(slot), inheritance) | self._inherited
        else:
            self._inherited[slot.name] = inheritance

    def _parts(self, folder: Slot | None) -> list[str]:
        return [
            name
            for name, slot in self._slots.items()
            if (slot.kind in ("ItemSlot", "MaterialSlot") or slot.slider)
            and (not folder or slot.is_within(folder))
        ]

    def _is_first(self, node: Node, name: str) -> bool:
        what = f"<{node.tag}> for '{name}'"
        if line := self._first_lines.get(what):
            self._reader.block(node, f"there is a second {what}", f"Remove it, or the one on line {line}.")
            return False
        self._first_lines[what] = node.line
        return True

    def _whole(self, node: Node, text: str, what: str, least: int) -> int:
        if re.fullmatch(r"[0-9]{1,9}", text) and int(text) >= least:
            return int(text)
        self._reader.block(node, f"'{text}' is not a {what}", f"Write a whole number, {least} or more.")
        return 1

    def _percent(self, node: Node, name: str) -> int:
        text = _text(node, name) or "0%"
        # The sign is needed, since 1 could mean always or hardly ever.
        if (match := re.fullmatch(r"([0-9]{1,3})\s*%", text)) and int(match[1]) <= 100:
            return int(match[1])
        fix = f'Write a whole percentage from 0% to 100%, as in {name}="25%".'
        self._reader.block(node, f"'{text}' is not a chance", fix)
        return 0


def _text(node: Node, name: str) -> str:
    return node.attributes.get(name, "").strip()
