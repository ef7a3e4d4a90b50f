"""Creating and editing generators."""

from __future__ import annotations

import os
from pathlib import Path

from tannery.errors import TanneryError, suggest
from tannery.project.paths import PathLike
from tannery.wolfskin import xml_edit
from tannery.wolfskin.config import EQUIPPABLE_SLOTS
from tannery.wolfskin.document import Document
from tannery.wolfskin.generator import WEIGHT_DECIMALS, Generator
from tannery.wolfskin.generator_reader import read_generator
from tannery.wolfskin.library import Library
from tannery.wolfskin.limits import FORMAT_VERSION
from tannery.wolfskin.reader import BOOLS, GENERATOR_TAG, attribute
from tannery.wolfskin.xml_tree import Node


class GeneratorDocument(Document):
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
        text = f"{weight:.{WEIGHT_DECIMALS}f}".rstrip("0").rstrip(".")
        # One that is too small to write is left for the reader to refuse, and does not pass for 0.
        text = str(weight) if weight and text == "0" else text
        weighted = {} if text == "1" else {"weight": text}
        given = self._attributes(slot, value)
        with self._checked_edit():
            if nodes := self._nodes(slot, given):
                self.text = xml_edit.set_attributes(self.text, nodes[0], {"weight": weighted.get("weight")})
            else:
                root = self._root()
                ends = [at for at, node in enumerate(root.children, 1) if attribute(node, "slot") == slot]
                markup = xml_edit.element("Choice" if given else "Empty", {"slot": slot, **given, **weighted})
                self.text = xml_edit.insert(self.text, root, max(ends, default=len(root.children)), markup)

    def remove_choice(self, slot: str, value: bool | PathLike | None) -> bool:
        """False if there was none."""
        with self._checked_edit():
            return self._remove(self._nodes(slot, self._attributes(slot, value)))

    def clear_slot(self, slot: str) -> None:
        """Also one that the config no longer has."""
        if not self._remove([node for node in self._root().children if attribute(node, "slot") == slot]):
            self._attributes(slot, None)  # a typo should not pass for a slot without choices

    def _remove(self, nodes: list[Node]) -> bool:
        # From the end, so that the offsets of the others stay true.
        for node in reversed(nodes):
            self.text = xml_edit.remove(self.text, node)
        return bool(nodes)

    def _attributes(self, slot: str, value: bool | PathLike | None) -> dict[str, str]:
        slots, project = self.generator.config.slots, self.library.project
        if slot not in slots:
            raise TanneryError(f"there is no slot '{slot}'", self.path, fix=suggest(slot, slots))
        if value is None:
            return {}
        text = str(value).lower() if isinstance(value, bool) else os.fspath(value)
        if slots[slot].kind in EQUIPPABLE_SLOTS:
            return {"item": project.relative(project.resolve(text))}
        return {"value": text}

    def _nodes(self, slot: str, given: dict[str, str]) -> list[Node]:
        """However their paths and bools are spelled."""
        is_bool = self.generator.config.slots[slot].kind == "BoolSlot"

        def meaning(item: str = "", value: str = "") -> Path | str | bool:
            if item:
                return self.library.project.resolve(item)
            return BOOLS.get(value.lower(), value) if is_bool else value

        wanted = meaning(**given)
        return [
            node
            for node in self._root().find_all("Choice" if given else "Empty")
            if attribute(node, "slot") == slot
            and meaning(attribute(node, "item"), attribute(node, "value")) == wanted
        ]
