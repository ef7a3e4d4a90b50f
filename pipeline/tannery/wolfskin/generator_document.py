"""Creating and editing generators."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from tannery.errors import TanneryError, suggest
from tannery.project.paths import PathLike
from tannery.wolfskin import xml_edit
from tannery.wolfskin.config import EQUIPPABLE_SLOTS, Slot
from tannery.wolfskin.generator import WEIGHT_DECIMALS, Generator
from tannery.wolfskin.generator_reader import read_generator
from tannery.wolfskin.library import Library
from tannery.wolfskin.limits import FORMAT_VERSION
from tannery.wolfskin.range_edits import RangeEdits
from tannery.wolfskin.reader import BOOLS, GENERATOR_TAG, attribute
from tannery.wolfskin.xml_tree import Node

_Meaning = Path | str | bool | None


class GeneratorDocument(RangeEdits):
    """A value is an enum's value, a bool or an item's path, whichever the slot takes, or None for empty."""

    root_tag = GENERATOR_TAG

    @classmethod
    def create(cls, library: Library, path: PathLike, config: PathLike) -> GeneratorDocument:
        """Without choices, written by `save`."""
        written = library.project.relative(library.config(config).path)
        text = xml_edit.element(GENERATOR_TAG, {"version": str(FORMAT_VERSION), "config": written}) + "\n"
        return cls(library, library.project.resolve(path), text)

    @property
    def generator(self) -> Generator:
        return read_generator(self.library, self.path, self.text)

    def set_choice(self, slot: str, value: bool | PathLike | None, weight: float = 1) -> None:
        """Adds the choice after the slot's others, or changes its weight."""
        self.set_choices(slot, [value], weight)

    def set_choices(self, slot: str, values: Iterable[bool | PathLike | None], weight: float = 1) -> None:
        """As `set_choice`, with one check for them all."""
        text = f"{weight:.{WEIGHT_DECIMALS}f}".rstrip("0").rstrip(".")
        # One that is too small to write is left for the reader to refuse, and does not pass for 0.
        text = str(weight) if weight and text == "0" else text
        weighted = {} if text == "1" else {"weight": text}
        found = self._slot(slot)
        nodes, wanted = self._nodes(found), self._wanted(found, values)
        present = sorted((nodes[key][0] for key in wanted if key in nodes), key=lambda node: -node.start)
        added = [
            xml_edit.element("Choice" if given else "Empty", {"slot": slot, **given, **weighted})
            for key, given in wanted.items()
            if key not in nodes
        ]
        with self._checked_edit():
            for node in present:
                self.text = xml_edit.set_attributes(self.text, node, {"weight": weighted.get("weight")})
            if added:
                self._insert(slot, added)

    def remove_choice(self, slot: str, value: bool | PathLike | None) -> bool:
        """False if there was none."""
        return self.remove_choices(slot, [value])

    def remove_choices(self, slot: str, values: Iterable[bool | PathLike | None]) -> bool:
        found = self._slot(slot)
        nodes = self._nodes(found)
        doomed = [node for key in self._wanted(found, values) for node in nodes.get(key, ())]
        with self._checked_edit():
            return self._remove(sorted(doomed, key=lambda node: node.start))

    def clear_slot(self, slot: str) -> None:
        """Also one that the config no longer has."""
        if not self._remove([node for node in self._root().children if attribute(node, "slot") == slot]):
            self._slot(slot)  # a typo should not pass for a slot without choices

    def _remove(self, nodes: list[Node]) -> bool:
        # From the end, so that the offsets of the others stay true.
        for node in reversed(nodes):
            self.text = xml_edit.remove(self.text, node)
        return bool(nodes)

    def _insert(self, slot: str, markups: list[str]) -> None:
        root = self._root()
        ends = [at for at, node in enumerate(root.children, 1) if attribute(node, "slot") == slot]
        position = max(ends, default=len(root.children))
        self.text = xml_edit.insert(self.text, root, position, markups[0])
        # The others in one step, laid out like the first.
        first = self._root().children[position]
        gap = self.text[len(self.text[: first.start].rstrip()) : first.start]
        self.text = xml_edit.replace(self.text, first, gap.join(markups))

    def _slot(self, name: str) -> Slot:
        slots = self.generator.config.slots
        if name not in slots:
            raise TanneryError(f"there is no slot '{name}'", self.path, fix=suggest(name, slots))
        return slots[name]

    def _wanted(self, slot: Slot, values: Iterable[bool | PathLike | None]) -> dict[_Meaning, dict[str, str]]:
        """The attributes that spell each value."""
        project = self.library.project
        wanted: dict[_Meaning, dict[str, str]] = {}
        for value in values:
            if value is None:
                wanted[None] = {}
                continue
            text = str(value).lower() if isinstance(value, bool) else os.fspath(value)
            takes_items = slot.kind in EQUIPPABLE_SLOTS
            given = {"item": project.relative(project.resolve(text))} if takes_items else {"value": text}
            wanted[self._meaning(slot, given)] = given
        return wanted

    def _nodes(self, slot: Slot) -> dict[_Meaning, list[Node]]:
        nodes: dict[_Meaning, list[Node]] = {}
        for node in self._root().find_all("Choice", "Empty"):
            if attribute(node, "slot") == slot.name:
                given = {key: attribute(node, key) for key in ("item", "value")}
                nodes.setdefault(None if node.tag == "Empty" else self._meaning(slot, given), []).append(node)
        return nodes

    def _meaning(self, slot: Slot, given: Mapping[str, str]) -> _Meaning:
        """However a path or a bool is spelled."""
        if item := given.get("item"):
            return self.library.project.resolve(item)
        value = given.get("value", "")
        return BOOLS.get(value.lower(), value) if slot.kind == "BoolSlot" else value
